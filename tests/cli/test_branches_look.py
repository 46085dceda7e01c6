"""scene-branches: tree, stats, find, objects and diff."""
import copy
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import BIN, Builder, box
from pytest import approx

TRIANGLE = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]


@pytest.fixture
def look(run):
    return lambda scene, *arguments, **options: run("scene-branches", *arguments, stdin=scene.glb(), **options)


def yard():
    scene = Builder()
    wood = scene.material("wood", texture=scene.texture(np.zeros((1, 1, 3)), "grain"))
    crate = scene.mesh(*box(), name="crate", material=wood, TEXCOORD_0=np.zeros((8, 2)))
    root = scene.node("yard", translation=[0, 5, 0])
    low = scene.node("crate low", root, mesh=crate)
    scene.node("crate high", low, mesh=crate, translation=[0, 1, 0])
    scene.node("sign", root, mesh=scene.mesh(TRIANGLE, name="sign", material=scene.material("tin")))
    return scene


def chain(length):
    scene, link = Builder(), None
    for index in range(length):
        link = scene.node(f"link_{index}", link)
    return scene


def test_tree_is_the_default_and_shows_what_nodes_carry_and_cost(look):
    assert look(yard()).text.splitlines() == [
        "yard  (4 nodes, 25 triangles)",
        "├ crate low  (mesh 'crate', 2 nodes, 24 triangles)",
        "│ └ crate high  (mesh 'crate', 12 triangles)",
        "└ sign  (mesh 'sign', 1 triangle)"]
    assert [node["name"] for node in look(yard(), "tree", "--depth", "1", "--json").report["nodes"]] == [
        "yard", "crate low", "sign"]


def test_a_large_tree_is_folded_unless_all_is_asked_for(look):
    scene = Builder()
    root = scene.node("crowd")
    for _ in range(3000):
        scene.node("person", root)
    assert look(scene).text.splitlines()[11:] == ["└ … 2,990 more  (2,990 nodes)"]
    assert len(look(scene, "tree", "--all").text.splitlines()) == 3001


def test_a_deep_chain_is_listed_in_linear_space(look):
    scene = chain(20_000)
    assert len(look(scene, "tree", "--all").stdout) < 20_000 * 120
    assert look(scene, "find").text.splitlines()[-1] == "/link_0/**/link_19999"
    assert look(scene, "find", "--select", "link_19999").text.count("/") == 20_000


def test_names_stay_text_in_a_tree_and_a_graph(look):
    scene = Builder()
    scene.node("b\x1b[2J", scene.node('a"] \\'))
    assert "\x1b" not in look(scene).text
    graph = look(scene, "tree", "--format", "dot").text
    assert graph.startswith("digraph") and "n0 -> n1;" in graph and r'label="a\"] \\' in graph


def test_stats_count_what_is_drawn(look):
    report = look(yard(), "stats", "--json").report
    assert [report[key] for key in ("nodes", "meshes", "materials", "depth", "triangles", "drawCalls")] == [
        4, 2, 2, 2, 25, 3]
    assert report["bounds"] == {"min": [-0.5, 4.5, -0.5], "max": [1, 6.5, 1]}
    assert look(chain(1), "stats", "--json").report["bounds"] is None


def test_bounds_are_those_of_skinned_and_morphed_geometry(look):
    scene = Builder()
    skin = scene.add("skins", joints=[scene.node("bone", translation=[100, 0, 0])])
    scene.node("body", skin=skin, mesh=scene.mesh(TRIANGLE, JOINTS_0=scene.accessor([[0] * 4] * 3, "u2"),
                                                  WEIGHTS_0=[[1, 0, 0, 0]] * 3))
    primitive = scene.primitive(TRIANGLE, targets=[{"POSITION": scene.accessor([[0, -7, 0]] * 3)}])
    scene.node("face", mesh=scene.add("meshes", primitives=[primitive], weights=[1]))
    bounds = look(scene, "stats", "--json").report["bounds"]
    assert bounds["min"] + bounds["max"] == approx([0, -7, 0, 101, 1, 1])


def test_a_primitive_without_positions_is_skipped(look):
    scene = Builder()
    blank = {"attributes": {"NORMAL": scene.accessor(TRIANGLE)}}
    scene.node("thing", mesh=scene.add("meshes", primitives=[blank, scene.primitive(TRIANGLE)]))
    report = look(scene, "stats", "--json").report
    assert (report["triangles"], report["drawCalls"]) == (1, 1)


def test_find_reports_each_nodes_place_in_the_order(look):
    low, high = look(yard(), "find", "--select", "crate*", "--under", "yard", "--json").report["nodes"]
    assert low == {"index": 1, "name": "crate low", "path": "/yard/crate low", "depth": 1, "parent": 0, "next": 2,
                   "last": 2, "after": 3, "levels": 1, "world": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 5, 0, 1]}
    assert high["levels"] == 2
    (sign,) = look(yard(), "find", "--select", "sign", "--json").report["nodes"]
    assert (sign["next"], sign["after"]) == (None, None)


def test_find_prints_paths_and_exits_1_without_any(look):
    assert look(yard(), "find", "--select", "type:mesh", "--independent", "-0").text == "/yard/crate low\0/yard/sign\0"
    assert look(yard(), "find", "--select", "boat", status=1).stdout == b""
    assert look(yard(), "find", "--select", "sign", "--under", "crate low", "--json", status=1).report["nodes"] == []


def test_objects_lists_each_instanced_object_once(look):
    found = look(yard(), "objects", "--type", "mesh,texture", "--json").report["objects"]
    assert [(item["type"], item["index"], item["uses"]) for item in found] == [
        ("mesh", 0, 2), ("mesh", 1, 1), ("texture", 0, 1)]


@pytest.fixture
def diff(run):
    def compare(before, after):
        before.write(Path("a.glb"))
        after.write(Path("b.gltf"))
        result = run("scene-branches", "diff", "a.glb", "b.gltf", "--json", status=None)
        found = {(change, item["type"], item.get("path", item["name"]), *item.get("what", []))
                 for change in ("added", "removed", "moved", "changed") for item in result.report[change]}
        assert result.status == (1 if found else 0)
        return found
    return compare


def test_diff_ignores_indices_and_containers(diff):
    after = yard()
    doc = after.json
    for array in ("nodes", "meshes", "materials"):
        doc[array].reverse()
    doc["scenes"][0]["nodes"] = [3]
    for node in doc["nodes"]:
        if "children" in node:
            node["children"] = [3 - child for child in node["children"]]
        if "mesh" in node:
            node["mesh"] = 1 - node["mesh"]
    for mesh in doc["meshes"]:
        mesh["primitives"][0]["material"] = 1 - mesh["primitives"][0]["material"]
    assert diff(yard(), after) == set()


@pytest.mark.parametrize("change, expected", [
    (lambda s: s.node("cat", 1), {("added", "node", "/yard/crate low/cat")}),
    (lambda s: s.json["nodes"][3].update(translation=[1, 0, 0]), {("moved", "node", "/yard/sign", "transform")}),
    (lambda s: s.json["nodes"][3].update(children=s.json["nodes"][1].pop("children")),
     {("moved", "node", "/yard/sign/crate high", "parent")}),
    (lambda s: s.json["nodes"][1].update(name="base"), {("changed", "node", "/yard/base", "name")}),
    (lambda s: s.json["nodes"][3].update(mesh=0), {("changed", "node", "/yard/sign", "mesh")}),
    (lambda s: s.json["nodes"][0].update(extras={"a": 1}), {("changed", "node", "/yard", "extras")}),
    (lambda s: s.json["materials"][1].update(doubleSided=True), {("changed", "material", "tin", "doubleSided")}),
    (lambda s: s.material("glass", [0, 0, 1]), {("added", "material", "glass")}),
    (lambda s: s.binary.__setitem__(-1, 0), {("changed", "mesh", "sign", "primitives")}),
    (lambda s: s.json["asset"].update(copyright="us"), {("changed", "file", "", "asset")})])
def test_diff_names_just_what_changed(diff, change, expected):
    after = copy.deepcopy(yard())
    change(after)
    assert diff(yard(), after) == expected


def test_diff_works_as_a_git_diff_driver():
    def git(*arguments):
        settings = ["-c", f"diff.scene.command={BIN / 'scene-branches'} diff"]
        environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        return subprocess.run(["git", *settings, *arguments], env=environment, check=True, capture_output=True).stdout

    git("init")
    Path(".gitattributes").write_text("*.glb diff=scene\n")
    scene = yard()
    for name in ("one.glb", "two.glb"):
        scene.write(Path(name))
    git("add", ".")
    scene.node("cat")
    scene.write(Path("one.glb"))
    Path("two.glb").unlink()
    lines = [line.split() for line in git("diff").decode().splitlines()]
    assert ["added", "node", "/cat"] in lines
    assert ["removed", "material", "tin"] in lines
