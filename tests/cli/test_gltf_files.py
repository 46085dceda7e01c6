"""The files that a glTF refers to, on the way in and out."""
import json
import os
import struct

import numpy as np
import pytest
from harness import Builder, Gltf, box, differences, encode_png
from side_files import put

PICTURE = encode_png(np.full((2, 2, 3), 90))


def referring(path, uri, array="images"):
    item = {"uri": uri} | ({"byteLength": 4} if array == "buffers" else {})
    return put(path, json.dumps({"asset": {"version": "2.0"}, array: [item]}).encode())


def crate():
    scene = Builder()
    scene.node("crate", mesh=scene.mesh(*box()))
    return scene


@pytest.mark.parametrize("uri, file", [
    ("Textures\\Wood.PNG", "kit/textures/wood.png"),
    ("old%20wood.png", "kit/old wood.png"),
    ("100%.png", "kit/100%.png"),
    ("../textures/wood.png", "textures/wood.png"),
    ("C:\\Users\\artist\\wood.png", "kit/wood.png"),
    ("C:\\Users\\artist\\kit\\Textures\\oak\\wood.png", "kit/textures/oak/wood.png"),
])
def test_an_image_is_found_as_on_the_machine_that_saved_it(run, tmp_path, uri, file):
    put(tmp_path / file, PICTURE)
    assert run("scene-convert", referring(tmp_path / "kit/a.gltf", uri)).gltf.image(0) == PICTURE


def test_two_spellings_of_an_image_are_ambiguous(run, tmp_path):
    put(tmp_path / "wood.png", PICTURE)
    put(tmp_path / "Wood.png", PICTURE)
    assert "could be" in run("scene-convert", referring(tmp_path / "a.gltf", "WOOD.png"), status=2).error


def test_a_matrix_whose_last_column_has_no_padding_is_carried(run):
    scene = crate()
    scene.add("accessors", bufferView=scene.view(bytes(range(14))), componentType=5121, type="MAT2", count=2)
    assert differences(Gltf(scene.glb()), run("scene-convert", stdin=scene.glb()).gltf) == []


def test_a_missing_image_fails_only_where_its_bytes_are_needed(run, tmp_path):
    scene = referring(tmp_path / "a.gltf", "wood.png")
    error = run("scene-convert", scene, status=2).error
    assert "wood.png" in error and "--search-path" in error
    assert "wood.png" in run("scene-branches", "stats", scene).stderr


@pytest.mark.parametrize("array, uri", [
    ("buffers", "credentials.json"), ("buffers", ".git/index.bin"), ("buffers", "id_rsa"), ("buffers", "link.bin"),
    ("buffers", "../../../far.bin"), ("buffers", "fifo.bin"), ("images", "notes.png"),
    ("images", "https://host.invalid/a.png"),
])
def test_what_is_no_asset_of_the_input_never_ends_up_in_a_glb(run, tmp_path, array, uri):
    folder = tmp_path / "work/project/models"
    for name in ("credentials.json", ".git/index.bin", "id_rsa", "notes.png", "../../../far.bin"):
        put(folder / name, b"top secret")
    (folder / "link.bin").symlink_to("credentials.json")
    os.mkfifo(folder / "fifo.bin")
    assert uri in run("scene-convert", referring(folder / "a.gltf", uri, array), status=2, cwd=folder).error


def test_confine_allows_nothing_outside_its_folder(run, tmp_path):
    put(tmp_path / "wood.png", PICTURE)
    scene = referring(tmp_path / "kit/a.gltf", "../wood.png")
    assert "--confine" in run("scene-convert", scene, "--confine", "kit", status=2).error
    assert run("scene-convert", scene, "--confine", ".").gltf.image(0) == PICTURE


def test_a_bom_crlf_and_capitals_make_no_difference(run, tmp_path):
    text = json.dumps(json.loads(crate().gltf()), indent=2).replace("\n", "\r\n")
    result = run("scene-convert", put(tmp_path / "MODEL.GLTF", b"\xef\xbb\xbf" + text.encode())).gltf
    assert differences(Gltf(crate().glb()), result) == []


def test_a_gltf_never_overwrites_a_differing_file_beside_it(run, tmp_path):
    put(tmp_path / "in/wood.png", PICTURE)
    theirs = put(tmp_path / "out/wood.png", b"another scene's")
    run("scene-convert", referring(tmp_path / "in/a.gltf", "wood.png"), "-o", "out/a.gltf")
    assert theirs.read_bytes() == b"another scene's"
    assert Gltf(tmp_path / "out/a.gltf").image(0) == PICTURE


def test_a_gltf_writes_nothing_outside_its_folder(run, tmp_path):
    put(tmp_path / "in/wood.png", PICTURE)
    run("scene-convert", referring(tmp_path / "in/kit/a.gltf", "../wood.png"), "-o", "out/kit/a.gltf")
    assert sorted(file.name for file in (tmp_path / "out").rglob("*")) == ["a.gltf", "kit", "wood.png"]
    assert Gltf(tmp_path / "out/kit/a.gltf")["images"] == [{"uri": "wood.png"}]


def test_editing_in_place_keeps_the_links_to_unchanged_files(run, tmp_path):
    put(tmp_path / "textures/wood.png", PICTURE)
    scene = referring(tmp_path / "kit/a.gltf", "../textures/wood.png")
    run("scene-convert", scene, "--in-place")
    assert Gltf(scene)["images"] == [{"uri": "../textures/wood.png"}]
    assert os.listdir(tmp_path / "kit") == ["a.gltf"]


def test_a_result_over_4_gib_is_refused_before_writing(run, tmp_path):
    size = 5 << 30
    with open(tmp_path / "huge.bin", "wb") as sparse:
        sparse.truncate(size)
    put(tmp_path / "a.gltf",
        json.dumps({"asset": {"version": "2.0"}, "buffers": [{"uri": "huge.bin", "byteLength": size}]}).encode())
    assert ".gltf instead" in run("scene-convert", "a.gltf", "-o", "a.glb", status=2).error
    assert sorted(os.listdir(tmp_path)) == ["a.gltf", "huge.bin"]


def test_a_glbs_unknown_chunk_is_carried(run):
    chunk = struct.pack("<I4s", 4, b"ACME") + b"data"
    glb = crate().glb()
    assert run("scene-convert",
               stdin=glb[:8] + struct.pack("<I", len(glb) + 12) + glb[12:] + chunk).stdout.endswith(chunk)


@pytest.mark.parametrize("members, message", [
    ('"nodes":[{},\n{"name":"a" "mesh":0}]', "line 2"),
    ('"nodes":[{"translation":[1,2]}]', "/nodes/0/translation: must be 3 numbers"),
    ('"nodes":[{"scale":[1,1e999,1]}]', "number"),
    ('"nodes":[{"mesh":3}]', "/nodes/0/mesh: /meshes/3 does not exist"),
    ('"nodes":[{"name":"a","children":[2]},{"name":"b","children":[2]},{"name":"c"}]', "'c' (#2) has two parents"),
    ('"nodes":[{"name":"a","children":[1]},{"extensions":{"MSFT_lod":{"ids":[0]}}}]', "cycle"),
    ('"accessors":[{"componentType":5126,"type":"MAT4","count":1000000000}]', "limit"),
    ('"extras":' + "[" * 600 + "]" * 600, "nests more than 512"),
    ('"nodes":[{"extras":{"libscene":{"version":2}}}]', "newer release"),
], ids=lambda value: value[:30])
def test_an_error_names_the_place_and_the_cause(run, members, message):
    assert message in run("scene-convert", stdin=f'{{"asset":{{"version":"2.0"}},{members}}}'.encode(), status=2).error


def test_an_unchanged_data_uri_stays_as_it_was_written(run, tmp_path):
    uri = "data:application/gltf-buffer;base64,AAECAw=="
    run("scene-convert", referring(tmp_path / "a.gltf", uri, "buffers"), "-o", "b.gltf")
    assert Gltf(tmp_path / "b.gltf")["buffers"][0]["uri"] == uri
