"""scene-validate against the specification, with the Khronos validator as the judge."""
import json
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest

from harness import Builder, box, encode_png, khronos_errors, scene_files
from specimen import change, mutated, specimen


def errors(report):
    return {(issue["code"], issue["pointer"]) for issue in report["issues"] if issue["severity"] == "error"}


def codes(report):
    return {code for code, _ in errors(report)}


@pytest.fixture
def validate(run):
    return lambda *arguments, **options: run("scene-validate", "--json", *arguments, **{"status": None} | options)


def test_a_file_with_some_of_everything_is_valid(validate):
    file = specimen().write(Path("all.glb"))
    assert khronos_errors(file) == {} and validate(file, status=0).report["valid"]


def test_the_khronos_test_files_get_their_expected_errors(validate, corpus):
    expected = {Path(str(file).removesuffix(".report.json")): json.loads(file.read_bytes())["issues"]["messages"]
                for file in sorted((corpus / "validator").rglob("*.report.json"))}
    for (file, messages), report in zip(expected.items(), validate(*expected).reports, strict=True):
        wanted = {(message["code"], message.get("pointer", "")) for message in messages if message["severity"] == 0}
        assert report["valid"] == (not wanted) and wanted <= errors(report), file


def test_real_assets_get_the_khronos_verdict(validate, corpus):
    files = scene_files(corpus / "gltf")
    invalid = khronos_errors(*files)
    assert [report["valid"] for report in validate(*files).reports] == [file not in invalid for file in files]


def test_seeded_mutations_get_the_khronos_verdict_and_codes(validate):
    source, changes = specimen(), {}
    for seed in range(400):
        scene = Builder()
        description, scene.json, binary = mutated(source.json, bytes(source.binary), seed)
        scene.binary = bytearray(binary)
        changes[scene.write(Path(f"{seed}.glb"))] = description
    theirs = khronos_errors(*changes)
    found = []
    for (file, what), report in zip(changes.items(), validate(*changes).reports, strict=True):
        # Khronos lets some shear and some malformed PNG headers pass, although the specifications do not.
        assert codes(report) if file in theirs else codes(report) <= {"NODE_MATRIX_NON_TRS", "IMAGE_DATA_INVALID"}, what
        found += [code in codes(report) for code in {issue["code"] for issue in theirs.get(file, [])} - {"UNREADABLE"}]
    assert len(found) > 200 and np.mean(found) >= 0.95


PRIMITIVE = ("meshes", 0, "primitives", 0)
SPOILED = {
    "SKIN_NO_COMMON_ROOT": (("skins", 0, "joints"), [0, 3]),
    "SKIN_SKELETON_INVALID": (("skins", 0, "skeleton"), 1),
    "NODE_LOOP": (("nodes", 1, "children"), [1]),
    "MESH_PRIMITIVE_ATTRIBUTES_ACCESSOR_INVALID_FORMAT": ((*PRIMITIVE, "attributes", "TEXCOORD"), 2),
    "ONE_OF_MISMATCH": (("images", 0, "bufferView"), -1),
    "NODE_SKIN_NO_SCENE": (("scenes", 0, "nodes"), [2]),
    "NODE_MATRIX_NON_TRS": (("nodes", 3, "matrix", 4), 0.5),
    "ANIMATION_CHANNEL_TARGET_NODE_MATRIX": (("animations", 0, "channels", 0, "target", "node"), 3),
    "ACCESSOR_JOINTS_INDEX_OOB": (("skins", 0, "joints"), [0]),
    "ASSET_MIN_VERSION_GREATER_THAN_VERSION": (("asset", "minVersion"), "2.1"),
    "MESH_PRIMITIVE_INDEXED_SEMANTIC_CONTINUITY": ((*PRIMITIVE, "attributes", "COLOR_2"), 5),
    "KHR_MATERIALS_VARIANTS_NON_UNIQUE_VARIANT": (
        (*PRIMITIVE, "extensions", "KHR_materials_variants", "mappings"), [{"material": 0, "variants": [0]}] * 2),
    "IMAGE_MIME_TYPE_INVALID": (("images", 0, "mimeType"), "image/jpeg"),
    "TEXTURE_INVALID_IMAGE_MIME_TYPE": (("images", 0, "mimeType"), ""),
    "INVALID_GL_VALUE": (("accessors", 0, "max"), [300, 1, 0, 0]),
}


def test_rules_that_need_a_particular_change_agree_with_khronos(validate):
    for code, (path, value) in SPOILED.items():
        scene = specimen()
        change(scene.json, path, value)
        scene.write(Path(f"{code}.glb"))
    files = [Path(f"{code}.glb") for code in SPOILED]
    theirs = khronos_errors(*files)
    for code, file, report in zip(SPOILED, files, validate(*files).reports):
        wanted = {(code, issue["pointer"]) for issue in theirs[file] if issue["code"] == code}
        assert wanted and wanted <= errors(report), code


@pytest.fixture
def verdicts(validate):
    """Whether each scene is valid, once the Khronos validator has agreed."""
    def judge(scenes):
        files = [scene.write(Path(f"{index}.glb")) for index, scene in enumerate(scenes)]
        invalid = khronos_errors(*files)
        found = [report["valid"] for report in validate(*files).reports]
        assert found == [file not in invalid for file in files]
        return found

    return judge


def test_the_last_column_of_a_matrix_needs_no_padding(verdicts):
    def stored_in(size):
        scene = Builder()
        scene.add("accessors", bufferView=scene.view(bytes(size)), componentType=5121, type="MAT2", count=2)
        return scene

    assert verdicts(map(stored_in, [16, 14, 13])) == [True, True, False]


def test_a_large_scale_needs_more_digits_in_a_matrix(verdicts):
    def turned(scale, digits):
        scene, matrix = Builder(), np.eye(4)
        axes = np.array([[2, 3, 6], [3, -6, 2], [6, 2, -3]]) / 7
        matrix[:3, :3] = scale * np.round(axes * [[1], [2], [3]], digits)
        scene.node(matrix=matrix.ravel())
        return scene

    assert verdicts([turned(1, 6), turned(10, 9), turned(10, 3)]) == [True, True, False]


def test_the_chunks_before_the_pixels_of_a_png_have_their_lengths(verdicts):
    def holding(data):
        scene = Builder()
        scene.add("images", mimeType="image/png", bufferView=scene.view(data))
        return scene

    png = encode_png(np.zeros((2, 2, 3)))
    chunks = [struct.pack(">I", size) + b"sRGB" + bytes(size) + struct.pack(">I", zlib.crc32(b"sRGB" + bytes(size)))
              for size in (1, 2)]
    # The shortest is not known as a PNG, which is only a warning.
    images = [png[:33] + chunk + png[33:] for chunk in chunks] + [png[:20], png[:10]]
    assert verdicts(map(holding, images)) == [True, False, False, True]


def test_every_cut_of_a_glb_is_a_verdict_and_no_crash(validate):
    glb = specimen().glb()
    for size in [*range(24), *range(24, len(glb), 97)]:
        Path(f"{size}.glb").write_bytes(glb[:size])
    reports = validate(".", status=1).reports
    assert len(reports) > 50 and all(any(code.startswith("GLB_") for code in codes(report)) for report in reports)


@pytest.mark.parametrize("text", [b"", b"{", b'\xef\xbb\xbf{"asset":{"version":"2.0"}}', b'{"asset":"\xff"}', b"{}}",
                                  b'{"asset":{"version":"2.0"},"nodes":[{},{"a":tru}]}', b'{"a":' + b"[" * 9999 + b"}"])
def test_text_that_is_not_json_is_not_repaired(validate, text):
    Path("a.gltf").write_bytes(text)
    assert errors(validate("a.gltf", status=1).report) == {("INVALID_JSON", "")}


def test_all_the_faults_of_a_file_that_the_reader_refuses_are_reported(run, validate):
    scene = Builder()
    scene.node("a", mesh=scene.mesh(box()[0], [0, 1, 8]), translation=[1, 2])
    scene.add("nodes", children=[1], camera=4)
    run("scene-convert", stdin=scene.glb(), status=2)
    assert errors(validate(stdin=scene.glb(), status=1).report) == {
        ("ARRAY_LENGTH_NOT_IN_LIST", "/nodes/0/translation"), ("UNRESOLVED_REFERENCE", "/nodes/1/camera"),
        ("NODE_LOOP", "/nodes/1"), ("ACCESSOR_INDEX_OOB", "/meshes/0/primitives/0/indices")}


@pytest.mark.parametrize("uri, valid", [("art/oak%20bark.png", True), ("Art/Oak%20Bark.png", False),
                                        ("art\\oak bark.png", False), (".hidden/oak.png", False), ("gone.png", False)])
def test_a_resource_must_be_just_where_its_uri_says(validate, uri, valid):
    for file in Path("art/oak bark.png"), Path(".hidden/oak.png"):
        file.parent.mkdir()
        file.write_bytes(encode_png(np.zeros((2, 2, 3))))
    Path("a.gltf").write_text(json.dumps({"asset": {"version": "2.0"}, "images": [{"uri": uri}]}))
    assert errors(validate("a.gltf").report) == (set() if valid else {("IO_ERROR", "/images/0/uri")})


def test_extensions_that_khronos_passes_over_are_held_to_their_specifications(validate):
    scene = Builder()
    draco = {"KHR_draco_mesh_compression": {"bufferView": 9, "attributes": {"POSITION": 0}}}
    copies = {"TRANSLATION": scene.accessor([[0, 0, 0]] * 2), "SCALE": scene.accessor([[1, 1, 1]] * 3)}
    mesh = scene.mesh(*box(), extensions=draco)
    scene.node(mesh=mesh, extensions={"EXT_mesh_gpu_instancing": {"attributes": copies}})
    report = validate(stdin=scene.glb()).report
    assert codes(report) == {"UNRESOLVED_REFERENCE", "MESH_PRIMITIVE_UNEQUAL_ACCESSOR_COUNT"}


def test_a_recurring_fault_in_shared_data_is_one_issue(validate):
    scene = Builder()
    primitive = scene.primitive(*box(), NORMAL=[[0, 2, 0]] * 8)
    scene.node(mesh=scene.add("meshes", primitives=[primitive] * 2000))
    (issue,) = validate(stdin=scene.glb()).report["issues"]
    assert issue["code"] == "ACCESSOR_VECTOR3_NON_UNIT" and "7 more" in issue["message"]


def test_issues_come_in_one_order_on_any_number_of_threads(validate):
    scene = Builder()
    for _ in range(20_000):
        scene.node(mesh=7)
    report = validate("-j", 4, stdin=scene.glb()).report
    assert [issue["pointer"] for issue in report["issues"]] == [f"/nodes/{node}/mesh" for node in range(20_000)]


def test_a_chunk_of_unknown_type_is_only_a_warning(validate):
    glb = specimen().glb() + struct.pack("<I4sI", 4, b"MINE", 0)
    glb = glb[:8] + struct.pack("<I", len(glb)) + glb[12:]
    assert validate(stdin=glb, status=0).report["issues"][0]["code"] == "GLB_UNKNOWN_CHUNK_TYPE"
    assert not validate("--strict", stdin=glb, status=1).report["valid"]
