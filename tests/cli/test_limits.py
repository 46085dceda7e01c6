"""Small inputs that ask for far more than docs/limits.md allows are refused before they cost time or memory."""
import json
import resource
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest

from ground import geotiff, prop, terrain
from harness import SANITIZED, Builder, box, encode_png, grid, run_tool
from harness.commands import COMMANDS
from harness.pictures import square
from harness.wav import encode_wav
from other_formats import mesh_3mf, model_3mf, package_3mf

INSTANCING = "EXT_mesh_gpu_instancing"


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (256 << 20, 256 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (5, 5))


# The sanitizers need terabytes of address space, so under them only the refusal is checked.
CAPPED = {} if SANITIZED else {"preexec_fn": cap}


def refusal(tool, *arguments, **options):
    return run_tool(tool, *arguments, "-j", 2, status=2, **CAPPED, **options).error


def save(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def zeros(scene, count, type="VEC3", component=5126):
    return scene.add("accessors", count=count, type=type, componentType=component)


@pytest.mark.skipif(SANITIZED, reason="the sanitizers cannot run under a memory cap")
def test_the_cap_stops_what_the_limits_allow():
    assert "out of memory" in refusal("scene-convert", save("a.hw", "hwSphere { GraphN = 4000 GraphM = 4000 }"))


def test_json_nests_512_deep_and_no_more(run):
    def nested(depth):
        return b'{"asset":{"version":"2.0"},"extras":' + b"[" * depth + b"]" * depth + b"}"
    run("scene-convert", stdin=nested(500))
    assert "nests more than 512" in refusal("scene-convert", stdin=nested(1_000_000))


@pytest.mark.parametrize("meshes, count", [(1, 300_000_000), (100, 3_000_000)])
def test_accessors_of_zeros_share_one_limit(meshes, count):
    scene = Builder()
    for _ in range(meshes):
        scene.node(mesh=scene.mesh(zeros(scene, count)))
    assert "expands past the limit" in refusal("scene-branches", "stats", stdin=scene.glb())


def test_many_sparse_morph_targets_are_within_that_limit(run):
    scene = Builder()
    points, faces = grid(1, 300)
    scene.node(mesh=scene.mesh(points, faces, targets=[{"POSITION": zeros(scene, len(points))} for _ in range(1000)]))
    assert run("scene-branches", "stats", "--json", stdin=scene.glb()).report["triangles"] == len(faces)


def test_meshopt_data_cannot_claim_gigabytes():
    scene = Builder()
    scene.view(b"\xa0" * 64)
    count = 300_000_000
    view = scene.add("bufferViews", buffer=1, byteLength=12 * count, extensions={"EXT_meshopt_compression": {
        "buffer": 0, "byteLength": 64, "byteStride": 12, "count": count, "mode": "ATTRIBUTES"}})
    scene.node(mesh=scene.mesh(scene.add("accessors", bufferView=view, count=count, type="VEC3", componentType=5126)))
    text = json.loads(scene.gltf())
    text["buffers"].append({"byteLength": 12 * count, "extensions": {"EXT_meshopt_compression": {"fallback": True}}})
    assert "past the limit" in refusal("scene-branches", "stats", stdin=json.dumps(text).encode())


BILLION = b"\x80\x94\xeb\xdc\x03"  # As a variable-length integer.


@pytest.mark.parametrize("header", [b"\2\2\1\0\0\0\1" + BILLION, b"\2\2\1\1\0\0\0" + BILLION * 2,
                                    b"\2\2\1\1\0\x80\0\0\0\0" + BILLION * 2,
                                    b"\2\3\0\0\0\0" + struct.pack("<I", 10**9)],
                         ids=["sequential", "edgebreaker", "metadata", "points"])
def test_a_draco_header_cannot_claim_a_billion_points(header):
    scene = Builder()
    stream = {"bufferView": scene.view(b"DRACO" + header + bytes(40)), "attributes": {"POSITION": 0}}
    scene.node(mesh=scene.mesh(zeros(scene, 3), extensions={"KHR_draco_mesh_compression": stream}))
    assert "claims 1000000000 points" in refusal("scene-branches", "stats", stdin=scene.glb())


def doubling_levels():
    scene = Builder()
    level = scene.add("nodes", mesh=scene.mesh(*box()))
    for _ in range(60):
        pair = [scene.add("nodes", extensions={"MSFT_lod": {"ids": [level]}}) for _ in range(2)]
        level = scene.add("nodes", children=pair)
    scene.json["scenes"][0]["nodes"] = [level]
    return scene, "limit of 100000000 nodes"


def shared_instances():
    scene = Builder()
    mesh, places = scene.mesh(*box()), zeros(scene, 1_000_000)
    for _ in range(90):
        scene.node(mesh=mesh, extensions={INSTANCING: {"attributes": {"TRANSLATION": places}}})
    return scene, "instances pass the limit"


def shared_primitives():
    scene = Builder()
    mesh = scene.add("meshes", primitives=[scene.primitive(*box())] * 200)
    scene.node(mesh=mesh, extensions={INSTANCING: {"attributes": {"TRANSLATION": zeros(scene, 1_000_000)}}})
    return scene, "limit of 100000000 nodes"


@pytest.mark.parametrize("make", [doubling_levels, shared_instances, shared_primitives])
def test_sharing_cannot_multiply_a_scene_without_bound(make):
    scene, message = make()
    assert message in refusal("scene-render-offscreen", stdin=scene.glb())


# These never work out where the node stands.
UNPLACING = ("scene-convert", "scene-collect-materials", "scene-sound add", "scene-branches transform",
             "scene-validate")


@pytest.mark.parametrize("scale", [1e30, 1e300])
@pytest.mark.parametrize("command", [each for each in COMMANDS if not each.name.startswith(UNPLACING)], ids=str)
def test_a_transform_that_overflows_names_its_node(command, scale):
    scene = Builder()
    scene.node("giant", scene.node("world", scale=[1e30] * 3), scale=[scale] * 3, mesh=scene.mesh(*box()))
    assert "'giant' (#1): its world transform overflows" in command(stdin=scene.glb(), status=2).error


def test_an_instance_that_is_not_finite_is_an_error():
    scene = Builder()
    places = scene.accessor([[0, np.nan, 0]], min=None, max=None)
    scene.node(mesh=scene.mesh(*box()), extensions={INSTANCING: {"attributes": {"TRANSLATION": places}}})
    assert "instance 0 is not finite" in refusal("scene-branches", "stats", stdin=scene.glb())


def png(side, pixels=np.zeros((1, 1, 3))):
    data = encode_png(pixels)
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def jpeg(side):
    return b"\xff\xd8\xff\xc0" + struct.pack(">HBHHB3B", 11, 8, side, side, 1, 1, 0x11, 0) + bytes(20)


def webp(side):
    return b"RIFF\x16\0\0\0WEBPVP8X\x0a\0\0\0" + bytes(4) + (side - 1).to_bytes(3, "little") * 2


@pytest.mark.parametrize("side, message", [(16385, "limit of 268435456 pixels"), (16384, "past the limit for")])
@pytest.mark.parametrize("encode", [png, jpeg, webp])
def test_an_image_cannot_claim_more_pixels_than_the_limit_or_its_bytes_allow(encode, side, message):
    scene = Builder()
    image = scene.add("images", mimeType="image/png", bufferView=scene.view(encode(side)))
    scene.node(mesh=square(scene, scene.material(texture=scene.add("textures", source=image))))
    assert message in refusal("scene-render-offscreen", "--size", "8x8", stdin=scene.glb())


@pytest.mark.parametrize("side, message", [(16385, "limit of 268435456 pixels"), (16384, "cut short")])
def test_an_environment_cannot_claim_them_either(side, message):
    sky = save("sky.hdr", f"#?RADIANCE\n\n-Y {side} +X {side}\n")
    assert message in refusal("scene-render-offscreen", "--size", "8x8", "--environment", sky, stdin=prop())


def test_a_picture_to_make_has_the_same_limit():
    assert "limit of 268435456 pixels" in refusal("scene-render-offscreen", "--size", "16385x16384", stdin=prop())


def asc_grid(side):
    return save("a.asc", f"ncols {side} nrows {side} xllcorner 0 yllcorner 0 cellsize 1\n1 2 3"),


def tiff_grid(side):
    return geotiff("a.tif", np.zeros((2, 2), "f4"), tags={tag: ("I", [side]) for tag in (256, 257, 278)}),


def png_grid(side):
    return save("a.png", png(side, np.zeros((1, 1), np.uint16))), "--cell-size", 1, "--height-scale", 1


@pytest.mark.parametrize("make", [asc_grid, tiff_grid, png_grid])
def test_a_small_grid_cannot_claim_a_billion_samples(make):
    assert "30000 by 30000 samples, and the limit" in refusal("scene-convert", *make(30_000))


def test_no_grid_has_more_than_2_to_the_30_samples():
    name, = asc_grid(32769)
    save(name, Path(name).read_bytes() + b" 1" * 1_000_000)
    assert "the limit is 1073741824" in refusal("scene-convert", name)


def test_a_tiff_cannot_claim_huge_tiles():
    name = geotiff("a.tif", np.zeros((2, 2), "f4"), tile=16, tags={322: ("I", [16384]), 323: ("I", [16384])})
    assert "impossible size" in refusal("scene-convert", name)


def test_a_grid_too_large_for_a_mesh_is_refused():
    name = save("a.png", encode_png(np.zeros((9000, 9000), np.uint16)))
    assert "limited to 80000000 samples" in refusal("scene-convert", name, "--cell-size", 1, "--height-scale", 1)


@pytest.mark.parametrize("text, message", [
    ("a = " + "(" * 201, "limit of 200 levels"),
    ("g = hwBox {}" + " g = hwGroup { Children = {g, g} }" * 24 + " hwGroup { Children = {g} }", "10000000 nodes"),
    ("hwSphere { GraphN = 4473 GraphM = 4473 }", "20000000 vertices"),
    ('a = hwFile { FileName = "long.hw" } ' * 1000, "limit")], ids=["nesting", "nodes", "vertices", "repeats"])
def test_hoverware_has_its_limits(text, message):
    save("long.hw", "#" * 100_000)
    assert message in refusal("scene-convert", save("a.hw", text))


def test_3mf_components_cannot_multiply_without_bound():
    objects = "".join(f'<object id="{n + 1}"><components>' + f'<component objectid="{n}"/>' * 2 +
                      "</components></object>" for n in range(1, 25))
    model = model_3mf(f'<object id="1" name="a">{mesh_3mf()}</object>{objects}', '<item objectid="25"/>')
    assert "limit of 10000000 nodes" in refusal("scene-convert", save("a.3mf", package_3mf(model)))


def test_a_3mf_part_cannot_claim_gigabytes():
    package = bytearray(package_3mf(model_3mf("")))
    struct.pack_into("<I", package, package.rindex(b"PK\1\2") + 24, 4_000_000_000)
    assert "would expand past the limit" in refusal("scene-convert", save("a.3mf", package))


@pytest.mark.skipif(SANITIZED, reason="the sanitizers cannot run under a memory cap")
def test_an_importer_has_a_memory_limit_of_its_own(run):
    name = save("a.off", "OFF\n1000000000 1 0\n0 0 0\n")
    assert "past the limit for a file of this size" in run("scene-convert", name, status=2).error


def test_an_importer_has_a_time_limit(monkeypatch):
    monkeypatch.setenv("SCENE_TOOLS_TIME_LIMIT", "0.000001")
    assert "time limit" in refusal("scene-convert", save("a.obj", "v 0 0 0\n" * 100_000))


def test_scattering_has_a_limit_of_nodes():
    model = Builder()
    mesh = model.mesh(*box())
    for _ in range(10_000):
        model.node(mesh=mesh)
    points = save("points.csv", "x,z\n" + "1,1\n" * 10_000)
    assert "limit of 100000000 nodes" in refusal("scene-align-terrain", "points", points, "--terrain", terrain(),
                                                 "--instance", model.write(Path("model.glb")))


def crowd(count):
    """`count` times 20,000 triangles."""
    scene = Builder()
    mesh = scene.mesh(*grid(64, 100))
    for place in range(count):
        scene.node(mesh=mesh, translation=[place, 0, 0])
    return scene


def test_cutting_along_a_terrain_has_a_limit_of_triangles():
    ground = crowd(10_001).write(Path("ground.glb"))
    assert "limited to 200000000" in refusal("scene-align-terrain", "drape", "--terrain", ground, stdin=prop())


def test_merging_has_a_limit_of_bytes():
    assert "past the limit" in refusal("scene-compile", "--no-instancing", stdin=crowd(30_000).glb())


def test_rays_have_a_limit_of_size():
    scene = Builder()
    scene.node(mesh=scene.mesh(*grid(1e18, 8)))
    error = refusal("scene-pick", "--origin", "0,9,0", "--direction", "0,-1,0", stdin=scene.glb())
    assert "too large for rays" in error


def speakers(count):
    scene = Builder()
    for _ in range(count):
        scene.node("speaker")
    beep = save("beep.wav", encode_wav(np.full(100, 0.5), 8000))
    return run_tool("scene-sound", "add", "--audio", beep, "--select", "speaker", stdin=scene.glb()).stdout


def test_a_mix_has_limits_of_length_and_voices():
    assert "at most 1800 seconds" in refusal("scene-sound", "render", "--duration", 1801, stdin=speakers(1))
    assert "more than 4096 sounds" in refusal("scene-sound", "render", stdin=speakers(4097))


def test_audio_has_a_limit_of_samples():
    rate, bits, samples = 8000, 16, (1 << 28) + 1
    info = struct.pack(">HH6xQ16x", 4096, 4096, rate << 44 | (bits - 1) << 36 | samples)
    audio = save("long.flac", b"fLaC\x80\0\0\x22" + info)
    assert "more than 268435456 samples" in refusal("scene-sound", "add", "--audio", audio, stdin=prop())


def test_a_table_has_a_limit_of_columns():
    points = save("points.json", json.dumps([{f"c{column}": 1} for column in range(20_000)]))
    assert "1024" in refusal("scene-align-terrain", "points", points, "--terrain", terrain())
