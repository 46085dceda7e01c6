"""scene-branches: cutting and rearranging, judged by an independent reader."""
import json
from pathlib import Path

import numpy as np
import pytest
from harness import Builder, Gltf, bounds, box, differences, khronos_errors, turn, vertices, world_matrices
from pytest import approx

TRIANGLE = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
TIMES = (None, 0.0, 0.4, 1.7)


@pytest.fixture
def edit(run):
    """Runs a subcommand on a Builder or on bytes."""
    def apply(scene, *arguments, **options):
        return run("scene-branches", *arguments, stdin=scene.glb() if isinstance(scene, Builder) else scene, **options)
    return apply


def valid(result):
    Path("checked.glb").write_bytes(result.stdout)
    assert khronos_errors(Path("checked.glb")) == {}
    return result.gltf


def position(gltf, name, time=None):
    return world_matrices(gltf, time)[gltf.index(name)][:3, 3]


def street():
    scene = Builder()
    parent = scene.node("street", translation=[0, 5, 0])
    scene.node("crate", parent, translation=[1, 0, 0], mesh=scene.mesh(*box(), name="crate"))
    scene.node("sign", parent, translation=[4, 0, 0], mesh=scene.mesh(TRIANGLE, name="sign"))
    return scene


def character():
    """A skinned mesh at (10,0,0) with a plain child. Its bone, which rises, is in another hierarchy."""
    scene = Builder()
    bone = scene.node("bone", scene.node("armature", translation=[0, 0, 2]))
    scene.animate(bone, "translation", [0, 2], [[0, 0, 0], [0, 8, 0]], name="rise")
    mesh = scene.mesh(TRIANGLE, JOINTS_0=scene.accessor([[0, 0, 0, 0]] * 3, "u2", 34962), WEIGHTS_0=[[1, 0, 0, 0]] * 3)
    body = scene.node("body", mesh=mesh, skin=scene.add("skins", joints=[bone]), translation=[10, 0, 0])
    scene.node("badge", body)
    return scene


def test_an_unknown_extension_pins_the_indices(edit):
    scene = Builder()
    for name in ("secret", "other", "target"):
        scene.node(name)
    scene.node("holder", extensions={"ACME_link": {"target": 2}})
    after = valid(edit(scene, "remove", "--select", "#0"))
    assert after.names() == [None, "other", "target", "holder"]
    assert after.node("holder")["extensions"] == {"ACME_link": {"target": 2}}


def test_an_animation_pointer_follows_its_material(edit):
    scene = Builder()
    for name in "abc":
        scene.node(name, mesh=scene.mesh(TRIANGLE, material=scene.material(name)))
    pointer = {"KHR_animation_pointer": {"pointer": "/materials/2/pbrMetallicRoughness/roughnessFactor"}}
    scene.use("KHR_animation_pointer")
    scene.add("animations", samplers=[{"input": scene.accessor([0, 1]), "output": scene.accessor([0, 1])}],
              channels=[{"sampler": 0, "target": {"path": "pointer", "extensions": pointer}}])
    after = valid(edit(scene, "remove", "--select", "a"))
    target = after["animations"][0]["channels"][0]["target"]["extensions"]["KHR_animation_pointer"]
    assert target["pointer"] == "/materials/1/pbrMetallicRoughness/roughnessFactor"
    assert "animations" not in valid(edit(scene, "extract", "--select", "a")).json


@pytest.mark.parametrize("command", [
    "remove --select crate", "detach --select crate", "reparent --select crate --parent sign", "strip --type camera",
    "transform --select crate --rotate 0,30,0", "group --select crate --name g", "rename --from crate --to box",
    "set --select crate --invisible", "extract --select socket --select face"])
def test_an_edit_elsewhere_leaves_extras_and_materials_alone(edit, command):
    scene = street()
    scene.node("socket", extras={"slot": 3})
    material = scene.material("skin", occlusionTexture={"index": scene.texture(np.zeros((1, 1, 3))), "strength": 0.3})
    primitive = scene.primitive(TRIANGLE, TEXCOORD_0=[[0, 0]] * 3, material=material,
                                targets=[{"POSITION": scene.accessor(TRIANGLE, target=34962)}])
    scene.node("face", mesh=scene.add("meshes", primitives=[primitive], extras={"targetNames": ["smile"]}))
    after = edit(scene, *command.split()).gltf
    assert after.node("socket") == {"name": "socket", "extras": {"slot": 3}}
    assert after["meshes"][after.node("face")["mesh"]]["extras"] == {"targetNames": ["smile"]}
    assert after["materials"] == scene.json["materials"]


def test_moving_one_node_changes_only_its_translation(edit):
    scene = street()
    scene.json["nodes"][1]["rotation"] = [0, 0.3826834, 0, 0.9238795]
    after = edit(scene, "transform", "--select", "crate", "--translate", "-3,0,0").gltf
    assert differences(Gltf(scene.glb()), after) == ["/nodes/1/translation/0"]
    assert after.node("crate")["translation"] == [-2, 0, 0]


@pytest.mark.parametrize("command", ["remove --select secret", "extract --select street"])
@pytest.mark.parametrize("pinned", [False, True])
def test_nothing_of_a_secret_part_is_left_in_the_bytes(edit, command, pinned):
    scene = street()
    if pinned:
        scene.json["nodes"][0]["extensions"] = {"ACME_flag": {}}
        scene.use("ACME_flag")
    points = np.array(TRIANGLE) * 123.456
    material = scene.material("secret paint", texture=scene.texture(np.full((2, 2, 3), 77), "secret picture"))
    part = scene.node("secret", mesh=scene.mesh(points, name="secret shape", TEXCOORD_0=[[0, 0]] * 3,
                                                material=material), extras={"note": "secret"})
    scene.animate(part, "scale", [0], [[2, 2, 2]], name="secret move")
    result = edit(scene, *command.split())
    valid(result)
    for trace in (b"secret", np.float32(123.456).tobytes(), b"123.45", b"PNG"):
        assert trace in scene.glb() and trace not in result.stdout


def test_an_accessor_that_many_primitives_share_is_written_once(edit):
    scene = street()
    primitive = scene.primitive(np.arange(90_000).reshape(-1, 3))
    scene.node("crowd", mesh=scene.add("meshes", primitives=[primitive] * 2000))
    assert len(edit(scene, "extract", "--select", "crowd").stdout) < 360_000 + 2000 * 50


def test_extract_keeps_the_world_position_and_only_what_is_used(edit):
    scene = street()
    scene.material("never used")
    scene.add("nodes", name="loose", camera=scene.add("cameras", type="perspective",
                                                      perspective={"yfov": 1, "znear": 1}))
    scene.add("scenes", name="second", nodes=[0])
    scene.accessor([1, 2, 3])
    after = valid(edit(scene, "extract", "--select", "crate"))
    assert after["nodes"] == [{"name": "crate", "translation": [1, 5, 0], "mesh": 0}]
    assert [len(after[kind]) for kind in ("scenes", "meshes", "accessors", "materials", "cameras")] == [1, 1, 2, 0, 0]


@pytest.mark.parametrize("flags, low", [(["--local"], [-0.5, -0.5, -0.5]), (["--center"], [-0.5, 0, -0.5])])
def test_extract_can_restart_at_the_branch_or_its_bottom_centre(edit, flags, low):
    assert bounds(edit(street(), "extract", "--select", "crate", *flags).gltf)[0] == approx(low)


def test_an_extracted_skinned_mesh_brings_its_joints_and_their_animation(edit):
    scene = character()
    scene.animate(scene.node("bird"), "scale", [0], [[2, 2, 2]], name="flap")
    after = valid(edit(scene, "extract", "--select", "body"))
    assert after.names("animations") == ["rise"]
    assert vertices(after, time=1)[0] == approx([1, 4, 2])


def test_detaching_keeps_shear(edit):
    scene = Builder()
    scene.node("child", scene.node("parent", scale=[2, 1, 1]), rotation=turn([0, 0, 1], 45), mesh=scene.mesh(TRIANGLE))
    after = valid(edit(scene, "detach", "--select", "child"))
    assert "children" not in after.node("parent")
    assert vertices(after)[0] == approx([1.4142, 0.7071, 0], abs=1e-4)


def test_a_plain_child_keeps_the_transform_that_its_skinned_parent_ignores(edit):
    assert position(edit(character(), "detach", "--select", "badge").gltf, "badge") == approx([10, 0, 0])


@pytest.mark.parametrize("command", ["reparent --parent ship", "detach", "group --name both --select ship"])
def test_an_animated_node_keeps_its_world_path(edit, command):
    scene = Builder()
    wheel, ship = scene.node("wheel", scale=[1, 2, 1]), scene.node("ship", translation=[3, 0, 0])
    ball = scene.node("ball", wheel, mesh=scene.mesh(TRIANGLE))
    scene.animate(ball, "translation", [0, 2], [[1, 0, 0], [5, 1, 0]])
    scene.animate(wheel, "rotation", [0, 2], [turn([0, 0, 1], 0), turn([0, 0, 1], 120)])
    scene.animate(ship, "rotation", [0, 1], [turn([1, 1, 0], 10), turn([0, 1, 0], 100)])
    scene.animate(ship, "translation", [0, 2], np.arange(18).reshape(6, 3), "CUBICSPLINE")
    after = valid(edit(scene, *command.split(), "--select", "ball"))
    for time in TIMES:
        assert vertices(after, time=time) == approx(vertices(Gltf(scene.glb()), time=time), abs=1e-5)


def test_what_cannot_be_kept_exactly_is_refused_with_the_reason(edit):
    scene = street()
    scene.animate(scene.node("balloon"), "scale", [0, 1], [[1, 1, 1], [3, 3, 3]])
    arguments = "reparent", "--select", "crate", "--parent", "balloon"
    assert "animated scale" in edit(scene, *arguments, status=2).error
    assert position(edit(scene, *arguments, "--keep-rest").gltf, "crate", 1) == approx([3, 15, 0])
    assert position(edit(scene, *arguments, "--keep-local").gltf, "crate") == approx([1, 0, 0])
    assert "own descendant" in edit(scene, "reparent", "--select", "street", "--parent", "crate", status=2).error


def test_a_transformed_skinned_mesh_moves_at_all_times(edit):
    after = valid(edit(character(), "transform", "--select", "body", "--translate", "0,0,5", "--scale", "2"))
    for time in TIMES:
        assert vertices(after, time=time) == approx(vertices(Gltf(character().glb()), time=time) * 2 + [0, 0, 5])


def test_a_transformed_node_moves_on_every_detail_level(edit):
    scene = Builder()
    far = scene.add("nodes", mesh=scene.mesh(*box()), translation=[0, 1, 0])
    scene.node("near", mesh=scene.mesh(TRIANGLE), extensions={"MSFT_lod": {"ids": [far]}})
    after = valid(edit(scene, "transform", "--select", "near", "--rotate", "0,0,90"))
    assert vertices(after)[0] == approx([0, 1, 0])
    assert bounds(after, level=1).mean(0) == approx([-1, 0, 0])


@pytest.mark.parametrize("scale", ["1000", "1,0,1", "-1,3,1"])
def test_a_scaled_matrix_stays_valid(edit, scale):
    scene = Builder()
    scene.node("slab", mesh=scene.mesh(TRIANGLE), matrix=[0.6, 0.8, 0, 0, -0.8, 0.6, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1])
    after = valid(edit(scene, "transform", "--scale", scale))
    assert vertices(after) == approx(vertices(Gltf(scene.glb())) * json.loads(f"[{scale}]"))


@pytest.mark.parametrize("command", [
    "transform --translate 1,0,0", "remove", "strip --type mesh", "set --invisible", "rename --to box",
    "detach --keep-local", "set --extra a=1", "group --name g"])
def test_a_root_that_two_scenes_share_changes_in_one_only(edit, command):
    scene = street()
    scene.add("scenes", nodes=[0])
    after = valid(edit(scene, *command.split(), "--select", "crate"))
    (root,) = after.roots(1)
    assert [after["nodes"][child] for child in after["nodes"][root]["children"]] == scene.json["nodes"][1:]
    assert vertices(after, scene=1) == approx(vertices(Gltf(scene.glb())))
    assert after.roots(0)[0] != root


def test_an_exclusion_reaches_inside_a_branch_that_is_cut(edit):
    scene = street()
    scene.json["nodes"][0]["mesh"] = 1
    for selection in (["--select", "street"], []):
        after = edit(scene, "extract", *selection, "--exclude", "sign").gltf
        assert after.names() == ["street", "crate"] and "mesh" in after.node("street")
    after = edit(scene, "remove", "--select", "street", "--exclude", "sign").gltf
    assert vertices(after) == approx(np.array(TRIANGLE) + [4, 5, 0])


def test_a_result_over_4_gib_is_refused_as_glb(run):
    scene = Builder()
    scene.node("root")
    for index in range(2):
        with open(f"{index}.bin", "wb") as sparse:
            sparse.truncate(2**31)
        scene.add("bufferViews", buffer=scene.add("buffers", uri=f"{index}.bin", byteLength=2**31), byteLength=2**31)
    scene.write(Path("huge.glb"))
    assert ".gltf" in run("scene-branches", "transform", "huge.glb", "--scale", "2", "-o", "out.glb", status=2).error
    assert not Path("out.glb").exists()


def test_a_hidden_ancestor_goes_on_hiding_what_is_extracted(edit):
    scene = street()
    scene.json["nodes"][0]["extensions"] = {"KHR_node_visibility": {"visible": True}}
    pointer = {"KHR_animation_pointer": {"pointer": "/nodes/0/extensions/KHR_node_visibility/visible"}}
    scene.use("KHR_node_visibility", "KHR_animation_pointer")
    hidden = edit(scene, "set", "--select", "street", "--invisible").stdout
    assert edit(edit(hidden, "extract", "--select", "crate").stdout, "stats", "--json").report["triangles"] == 0

    curve = {"input": scene.accessor([0, 1]), "output": scene.accessor([1, 0], "u1"), "interpolation": "STEP"}
    scene.add("animations", samplers=[curve],
              channels=[{"sampler": 0, "target": {"path": "pointer", "extensions": pointer}}])
    edit(scene, "split", "--select", "crate", "--out-dir", ".")
    for part in (edit(scene, "extract", "--select", "crate").stdout, Path("crate.glb").read_bytes()):
        assert [edit(part, "stats", "--json", "--time", time).report["triangles"] for time in (0, 2)] == [12, 0]
        assert Gltf(part).node("street")["extensions"] == {"KHR_node_visibility": {"visible": True}}


def test_remove_needs_a_selector(edit):
    assert "--select" in edit(street(), "remove", status=2).error


def test_strip_removes_components_and_keeps_nodes(edit):
    scene = character()
    scene.node("eye", camera=scene.add("cameras", type="perspective", perspective={"yfov": 1, "znear": 1}))
    after = valid(edit(scene, "strip", "--type", "skin,Animation,camera"))
    assert after.names() == Gltf(scene.glb()).names()
    assert not {"skins", "animations", "cameras"} & after.json.keys()
    assert after["meshes"][0]["primitives"][0]["attributes"] == {"POSITION": 0} and len(after["accessors"]) == 1
    assert "meshes" not in valid(edit(scene, "strip", "--type", "mesh", "--select", "body")).json
    assert "'lamp'" in edit(scene, "strip", "--type", "lamp", status=2).error


def test_stripping_extras_from_the_whole_file_keeps_behaviour_and_morph_names(edit):
    scene = street()
    scene.json["extras"] = scene.json["asset"]["extras"] = scene.json["scenes"][0]["extras"] = {"by": "secret"}
    scene.json["meshes"][0]["extras"] = {"by": "secret", "targetNames": []}
    scene.json["meshes"][0]["primitives"][0] |= {"extras": "secret", "material": scene.material(extras=["secret"])}
    marked = edit(scene, "set", "--select", "crate", "--mask", "2", "--extra", "by=secret").stdout
    result = edit(marked, "strip", "--type", "extras")
    assert b"secret" not in result.stdout
    assert valid(result)["meshes"][0]["extras"] == {"targetNames": []}
    assert edit(result.stdout, "stats", "--json", "--mask", "1").report["triangles"] == 1


def test_group_gives_each_child_its_own_matrix(edit):
    lift = "1,0,0,0,0,1,0,0,0,0,1,0,0,2,0,1"
    after = edit(street(), "group", "--select", "/street/*", "--name", "props", "--matrices", lift).gltf
    assert after.node("street")["children"] == [after.index("props")]
    assert [*position(after, "crate"), *position(after, "sign")] == approx([1, 7, 0, 4, 5, 0])
    assert "16 numbers" in edit(street(), "group", "--name", "props", "--matrices", "1,0,0", status=2).error


@pytest.mark.parametrize("arguments, names", [
    (["--from", "s*t", "--to", "a*z"], ["atreez", "crate", "sign"]),
    (["--from", "*r*", "--to", "*_*"], ["st_eet", "c_ate", "sign"]),
    (["--select", "type:mesh", "--to", "{name}.{n}.{index}"], ["street", "crate.1.1", "sign.2.2"])])
def test_rename_fills_in_the_pattern(edit, arguments, names):
    assert edit(street(), "rename", *arguments).gltf.names() == names


def test_rename_refuses_a_pattern_that_fits_nothing(edit):
    assert "'lamp*'" in edit(street(), "rename", "--from", "lamp*", "--to", "x", status=2).error


@pytest.mark.parametrize("settings, stats, triangles", [
    (["--select crate --invisible"], "", 1),
    (["--select crate --invisible", "--select crate --visible"], "", 13),
    (["--select street --switch none"], "", 0),
    (["--select street --switch crate"], "", 12),
    (["--select street --switch crate", "--select street --switch 1"], "", 1),
    (["--select street --switch none", "--select street --switch all"], "", 13),
    (["--select crate --mask 0b01"], "", 13),
    (["--select crate --mask 0b01"], "--mask 1", 13),
    (["--select crate --mask 0b01"], "--mask 3", 1),
    (["--select street --lod 0.2:inf,0:0.2"], "", 12),
    (["--select street --lod 0.2:inf,0:0.2"], "--lod 1", 1),
    (["--select street --lod 0.2:,:0.2", "--select street --lod none"], "", 13)])
def test_behaviour_passes_through_pipes_and_decides_what_is_drawn(edit, settings, stats, triangles):
    scene = street().glb()
    for setting in settings:
        scene = edit(scene, "set", *setting.split()).stdout
    assert edit(scene, "stats", "--json", *stats.split()).report["triangles"] == triangles


def test_a_switch_is_stored_as_node_visibility(edit):
    after = valid(edit(street(), "set", "--select", "street", "--switch", "sign"))
    assert after.node("crate")["extensions"] == {"KHR_node_visibility": {"visible": False}}
    assert "did you mean 'sign'" in edit(street(), "set", "--select", "street", "--switch", "sing", status=2).error


def test_extras_take_json_or_else_text(edit):
    scene = Builder()
    scene.node("door", extras={"kept": 1, "old": 2})
    extras = ["n=2.5", "on=true", "list=[1, 2]", 'say=a "b"=c', "code=007", "empty="]
    after = edit(scene, "set", "--remove-extra", "old", *(f"--extra={extra}" for extra in extras)).gltf
    assert after.node("door")["extras"] == {"kept": 1, "n": 2.5, "on": True, "list": [1, 2], "say": 'a "b"=c',
                                            "code": "007", "empty": ""}


@pytest.mark.parametrize("options", ["", "--visible --invisible", "--lod 2:1", "--lod 1", "--extra a",
                                     "--extra libscene=1"])
def test_set_refuses_what_makes_no_sense(edit, options):
    assert edit(street(), "set", *options.split(), status=2).error


def test_split_names_each_file_after_its_branch_and_lists_where_it_stood(edit):
    scene = street()
    for name in ("crate_2", "Crate", "../../escape", None, "crate"):
        scene.node(name, 0, mesh=1)
    edit(scene, "split", "--select", "/street/*", "--local", "--out-dir", "parts")
    parts = json.loads(Path("parts/manifest.json").read_text())["parts"]
    assert sorted(file.name for file in Path("parts").glob("*.glb")) == sorted(part["file"] for part in parts)
    assert len({part["file"].lower() for part in parts}) == 7
    assert (parts[0]["file"], parts[0]["path"], parts[0]["world"][12:]) == ("crate.glb", "/street/crate", [1, 5, 0, 1])
    crate = Gltf(Path("parts/crate.glb"))
    assert crate["nodes"] == [{"name": "crate", "mesh": 0}] and crate.names("meshes") == ["crate"]
    assert khronos_errors(*Path("parts").glob("*.glb")) == {}


def test_split_never_overwrites_its_input(run):
    street().write(Path("crate.glb"))
    run("scene-branches", "split", "crate.glb", "--select", "crate", "--out-dir", ".")
    assert Path("crate.glb").read_bytes() == street().glb()
    assert Gltf(Path("crate_2.glb")).names() == ["crate"]


def test_split_keeps_the_inputs_of_a_batch_apart(run):
    for name in ("east", "west"):
        street().write(Path(f"in/{name}.glb"))
    run("scene-branches", "split", "in", "--select", "crate", "--out-dir", "out")
    assert sorted(map(str, Path("out").rglob("*.glb"))) == ["out/east/crate.glb", "out/west/crate.glb"]


@pytest.mark.parametrize("flags", [[], ["--local"], ["--local", "--center"]])
def test_adding_the_parts_of_a_split_gives_the_geometry_back(run, examples, flags):
    town = examples / "town.glb"
    run("scene-branches", "split", town, "--select", "/town/*", "--out-dir", "parts", *flags)
    before, after = Gltf(town), valid(run("scene-branches", "add", "parts/manifest.json", stdin=Builder().glb()))
    for time in TIMES:
        assert vertices(after, time=time) == approx(vertices(before, time=time), abs=1e-5)


def test_add_grafts_a_file_into_its_parents_frame_with_its_references(edit):
    character().write(Path("character.glb"))
    after = valid(edit(street(), "add", "character.glb", "--parent", "sign"))
    assert [after.names()[child] for child in after.node("sign")["children"]] == ["armature", "body"]
    assert vertices(after, "body", time=1)[0] == approx([5, 9, 2])
    in_place = edit(street(), "add", "character.glb", "--parent", "sign", "--keep-world").gltf
    assert vertices(in_place, "body", time=1)[0] == approx([1, 4, 2])


def tagged(data):
    """A crate with an unknown extension, which also has data at the top of the file."""
    scene = Builder()
    scene.node("crate", mesh=scene.mesh(*box()), extensions={"ACME_tag": data})
    scene.json["extensions"] = {"ACME_tag": {"vendor": "acme"}}
    return scene.write(Path("tagged.glb"))


@pytest.mark.parametrize("data, into",
                         [({"kind": "loot", "mass": 2.5, "price": 100}, street), ({"target": 0}, Builder)])
def test_add_brings_an_unknown_extension_along_where_no_index_can_break(edit, data, into):
    after = valid(edit(into(), "add", tagged(data)))
    assert after["nodes"][-1]["extensions"] == {"ACME_tag": data}
    assert after.json["extensions"] == {"ACME_tag": {"vendor": "acme"}}


def test_add_refuses_an_unknown_extension_whose_number_would_mean_something_else(edit):
    message = edit(street(), "add", tagged({"target": 0}), status=2).error
    assert "/nodes/0" in message and "--drop-extension ACME_tag" in message


def test_add_names_an_unknown_extension_that_stays_behind(edit):
    scene = street()
    scene.json["scenes"][0]["extensions"] = {"ACME_sky": {}}
    scene.use("ACME_sky")
    assert "left out ACME_sky" in edit(street(), "add", scene.write(Path("sky.glb"))).stderr
