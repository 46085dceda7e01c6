"""scene-validate's budgets, its rule file and its baseline."""
import json
from pathlib import Path

import numpy as np
import pytest

from harness import Builder, box
from specimen import specimen


def crates(count=2):
    """12 triangles in each, in a row from x = 0 to 2 count - 1, with a 6x4 texture."""
    scene = Builder()
    wood = scene.material("M_wood", texture=scene.texture(np.zeros((4, 6, 3))))
    mesh = scene.mesh(*box((0, 0, 0), (1, 1, 1)), "crate", material=wood, TEXCOORD_0=[[0, 2]] * 8)
    root = scene.node("root")
    for index in range(count):
        scene.node(f"crate_{index}", root, mesh=mesh, translation=[2 * index, 0, 0])
    return scene


@pytest.fixture(autouse=True)
def inputs(working_directory):
    crates().write(Path("a.glb"))


@pytest.fixture
def findings(run):
    """The errors and warnings of each input, as "CODE pointer" or "CODE pointer warning"."""
    def find(*arguments, **options):
        result = run("scene-validate", "--json", *arguments, status=None, **options)
        assert result.status == (0 if all(report["valid"] for report in result.reports) else 1), result.stderr
        return [" ".join(filter(None, (issue["code"], issue["pointer"], issue["severity"].replace("error", ""))))
                for report in result.reports for issue in report["issues"] if issue["severity"] != "info"]

    return find


TEXTURE_BYTES = 4 * (6 * 4 + 3 * 2 + 1)
GEOMETRY_BYTES = 8 * 12 + 8 * 8 + 36 * 4


@pytest.mark.parametrize("budget, met, missed, pointer", [
    ("max-triangles", 24, 23, ""), ("max-draw-calls", 2, 1, ""), ("max-materials", 1, 0, ""), ("max-nodes", 3, 2, ""),
    ("max-depth", 1, 0, ""), ("max-texture-size", 6, 5, "/images/0"), ("max-file-size", "1 MiB", "0.5kB", ""),
    ("max-file-size", len(crates().glb()), len(crates().glb()) - 1, ""),
    ("max-texture-memory", TEXTURE_BYTES, TEXTURE_BYTES - 1, ""),
    ("max-gpu-memory", TEXTURE_BYTES + GEOMETRY_BYTES, TEXTURE_BYTES + GEOMETRY_BYTES - 1, ""),
    ("max-dimensions", "3,1,1", "2.99,9,9", ""), ("min-dimensions", "3,1,1", "0,1.01,0", ""),
    ("origin", "inside", "bottom", ""), ("node-names", "root|crate_[0-9]", "crate_.*", "/nodes/0"),
    ("mesh-names", "[a-z]+", "crat", "/meshes/0"), ("material-names", "M_.*", "wood", "/materials/0"),
    ("require-node", "/root/crate_*", "socket", ""),
    ("uv-range", "0,2", "-1,1", "/meshes/0/primitives/0/attributes/TEXCOORD_0")])
def test_a_budget_holds_up_to_its_limit_as_an_option_and_as_a_key(findings, budget, met, missed, pointer):
    expected = [f"{budget.upper().replace('-', '_')} {pointer}".strip()]
    assert findings("a.glb", f"--{budget}", met) == []
    assert findings("a.glb", f"--{budget}", missed) == expected
    Path("scene-validate.toml").write_text(f"{budget} = {json.dumps(missed)}")
    assert findings("a.glb") == expected


def test_switches_pass_a_clean_scene_and_name_each_fault(findings):
    switches = ["--power-of-two", "--identity-root", "--no-unused", "--no-duplicates", "--no-degenerate", "--manifold"]
    scene = Builder()
    scene.node(mesh=scene.mesh(*box((-1, 0, -1), (1, 5, 1)), material=scene.material("one")))
    assert findings(*switches, "--origin", "bottom", stdin=scene.glb()) == []
    # Three unwelded triangles on one edge, and one in a line.
    fins = [point for tip in ([1, 0, 0], [0, 0, 1], [-1, 0, 0], [0, 2, 0]) for point in ([0, 0, 0], [0, 1, 0], tip)]
    scene.node(mesh=scene.mesh(fins), scale=[2, 2, 2])
    scene.material("twin")
    assert findings(*switches, stdin=scene.glb()) == [
        "IDENTITY_ROOT /nodes/1", "NO_UNUSED /materials/1", "NO_DUPLICATES /materials/1",
        "NO_DEGENERATE /meshes/1/primitives/0", "MANIFOLD /meshes/1/primitives/0"]
    assert findings("a.glb", "--power-of-two") == ["POWER_OF_TWO /images/0"]


def test_joints_and_extensions_have_budgets(findings):
    allowed = ["--allow-extension", "KHR_materials_*", "--allow-extension", "KHR_lights_punctual"]
    assert findings("--max-joints", 2, stdin=specimen().glb()) == []
    assert findings("--max-joints", 1, *allowed, stdin=specimen().glb()) == [
        "MAX_JOINTS /skins/0", "ALLOW_EXTENSION /extensionsUsed/0"]


def test_the_file_size_takes_in_the_files_beside_it(run, findings):
    run("scene-convert", "a.glb", "-o", "apart/a.gltf")
    size = sum(file.stat().st_size for file in Path("apart").iterdir())
    assert findings("apart", "--max-file-size", size) == [] != findings("apart", "--max-file-size", size - 1)


def test_other_formats_have_budgets_and_their_faults_are_findings(findings):
    Path("m.mtl").write_text("newmtl m\nmap_Kd gone.png\n")
    text = "v 0 0 0\nv 1 0 0\nv 0 0 1\nvt 0 0\nf 1/1 3/1 2/1\n"
    Path("face.obj").write_text("mtllib m.mtl\nusemtl m\n" + text)
    Path("bad.fbx").write_text("not a scene")
    assert findings("face.obj", "bad.fbx", "--max-triangles", 0) == [
        "MISSING_RESOURCE /images/0", "MAX_TRIANGLES", "UNREADABLE"]
    assert findings("--input-format", "obj", "--max-triangles", 0, stdin=text.encode()) == ["MAX_TRIANGLES"]


def test_a_material_library_counts_as_a_resource(findings):
    size = Path("face.obj").write_text("mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 3 2\n")
    assert findings("face.obj") == ["MISSING_RESOURCE"]
    size += Path("m.mtl").write_text("newmtl m\nKd 1 0 0\n")
    assert findings("face.obj", "--max-file-size", size) == [] != findings("face.obj", "--max-file-size", size - 1)


@pytest.mark.parametrize("name", ["a.glb", "a.fbx"])
def test_a_git_lfs_pointer_is_named_as_one(run, name):
    Path(name).write_text("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n")
    assert "git lfs pull" in run("scene-validate", name, status=1).text


def test_a_budget_that_cannot_be_measured_does_not_pass(findings):
    scene = crates()
    scene.json["nodes"][1]["mesh"] = 9
    assert findings("--max-nodes", 9, "--severity", "UNRESOLVED_REFERENCE=off", stdin=scene.glb()) == ["UNREADABLE"]


RULES = """max-triangles = 10
max-dimensions = [9, 9.5, 9]
[severity]
max-nodes = "warning"
[[override]]
path = "heroes/**/*.glb"
max-triangles = false
max-nodes = 1
[[override]]
path = ["old", "*_raw.glb"]
severity = { max-triangles = "off" }
"""


@pytest.mark.parametrize("text", [RULES, "\ufeff" + RULES.replace("\n", "\r\n\r\n")])
def test_overrides_go_by_the_path_from_the_rule_file_and_options_win(findings, text):
    expected = {"a.glb": ["MAX_TRIANGLES"], "heroes/a.glb": ["MAX_NODES warning"], "x/old/a.glb": [],
                "heroes/x/y/a.glb": ["MAX_NODES warning"], "x/heroes/a.glb": ["MAX_TRIANGLES"], "x/a_raw.glb": []}
    for name in expected:
        crates().write(Path("art", name))
    Path("art/scene-validate.toml").write_bytes(text.encode())
    assert {name: findings(f"art/{name}") for name in expected} == expected
    assert findings("a.glb", cwd="art/heroes") == ["MAX_NODES warning"]
    assert findings("art/a.glb", "--max-triangles", 24) == [] == findings("a.glb")
    assert findings("a.glb", "--rules", "art/scene-validate.toml") == ["MAX_TRIANGLES"]


@pytest.mark.parametrize("text, words", [
    ("\nmax-triangle = 5", ["line 2", "'max-triangles'"]), ("[severity]\nUNUSED_OBJEKT = 'off'", ["'UNUSED_OBJECT'"]),
    ("[severity]\nmanifold = 'fatal'", ["warning"]), ("[[overide]]\npath = 'a'", ["'override'"]),
    ("[[override]]\nmanifold = true", ["path"]), ("[[override]]\npath = 'a'\nmanifol = true", ["line 3", "'manifold'"]),
    ("max-nodes = -1", ["max-nodes"]), ("max-nodes = true", ["number"]), ("manifold = 1", ["true"]),
    ("node-names = '('", ["regular expression"]), ("max-nodes: 5", ["line 1"]), ("max-file-size = '5 MBs'", ["MiB"])])
def test_a_fault_in_the_rule_file_is_one_line_that_places_it(run, text, words):
    Path("scene-validate.toml").write_text(text)
    message = run("scene-validate", "a.glb", status=2).error
    assert all(word in message for word in ["scene-validate.toml", *words]), message


def test_a_baseline_accepts_what_is_known_and_nothing_worse(findings):
    rules = ["--max-triangles", 10, "--power-of-two", "--baseline", Path("known.json").resolve()]
    crates(3).write(Path("art/b.glb"))
    assert findings(".", *rules, "--update-baseline") == [] == findings("b.glb", *rules, cwd="art")
    crates(2).write(Path("art/b.glb"))
    assert findings(".", *rules) == []
    crates(4).write(Path("art/b.glb"))
    assert findings(".", *rules) == ["MAX_TRIANGLES"]
    assert findings("art", *rules, "--update-baseline") == [] == findings(".", *rules)
    assert findings(crates().write(Path("new.glb")), *rules) == ["MAX_TRIANGLES", "POWER_OF_TWO /images/0"]


def test_a_baseline_of_version_1_is_read(findings):
    finding = {"file": "a.glb", "code": "MAX_NODES", "pointer": "", "excess": 2}
    Path("known.json").write_text(json.dumps({"version": 1, "findings": [finding]}))
    assert findings("a.glb", "--max-nodes", 1, "--baseline", "known.json") == []


@pytest.mark.parametrize("text, cause", [
    ('{"version":2,"findings":[]}', "newer"), ('{"name":"a package"}', "not a baseline"),
    ('{"version":1,"findings":[\n<<<<<<< ours\n]}', "line 2"),
    ('{"version":1,"findings":[{"file":"a.glb","code":"MAX_NODES","excess":"2"}]}', "'excess'")])
def test_what_is_no_baseline_of_ours_is_refused_and_kept(run, text, cause):
    Path("known.json").write_text(text)
    result = run("scene-validate", "a.glb", "--baseline", "known.json", "--update-baseline", status=2)
    assert "known.json" in result.error and cause in result.error and Path("known.json").read_text() == text


def test_the_depfile_names_the_rule_file_and_what_the_input_refers_to(run):
    run("scene-convert", "a.glb", "-o", "b.gltf")
    Path("scene-validate.toml").write_text("")
    run("scene-validate", "b.gltf", "-o", "b.txt", "--depfile", "b.d")
    assert all(name in Path("b.d").read_text() for name in ("scene-validate.toml", "b.gltf", "b.bin"))
