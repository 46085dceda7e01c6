"""Writing OBJ, FBX, COLLADA, PLY, STL and 3MF."""
import os
import struct
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from harness import Builder, Gltf, box, draws, khronos_errors, triangles, turn
from numpy.testing import assert_allclose
from other_formats import CORNERS, assert_same_triangles

FORMATS = ["obj", "fbx", "dae", "ply", "stl", "3mf"]
TEXTURED = ["obj", "fbx", "dae", "3mf"]
TEX_COORDS = np.array([[0, 0], [0.5, 0], [0.25, 0.75]])


def random_scene(seed):
    """Nested, mirrored and unevenly scaled, with the quarter turns that trouble Euler angles."""
    random, scene = np.random.default_rng(seed), Builder()
    mesh = scene.mesh(*box((0, 0, 0), (1, 2, 3)), material=scene.material("red", [1, 0, 0]))
    for index in range(16):
        rotations = [turn(random.normal(size=3).tolist(), random.uniform(0, 360)),
                     turn([0, 1, 0], random.choice([90, -90, 89.99, 180])), turn([1, 1, -1], 120)]
        parent = int(random.integers(index + 1))
        scene.node(f"n{index}", parent if parent < index else None, mesh=mesh, translation=random.uniform(-5, 5, 3),
                   rotation=rotations[index % 3], scale=random.uniform(0.7, 1.4, 3) * random.choice([1, 1, -1], 3))
    return scene


def facing_triangles(gltf):
    """glTF turns the triangles of a mirrored node over. The test's meshes are boxes, which face outwards."""
    def outwards(corners):
        centred = corners - corners.mean(axis=(0, 1))
        return corners if np.linalg.det(centred).sum() > 0 else corners[:, ::-1]
    return np.concatenate([outwards(draw.triangles()) for draw in draws(gltf)])


def sign(colour=(255, 0, 0), name="sign"):
    scene = Builder()
    material = scene.material("paint", texture=scene.texture([[colour]], "../a b"))
    scene.node(name, mesh=scene.mesh(CORNERS, [0, 1, 2], material=material, TEXCOORD_0=TEX_COORDS))
    return scene


@pytest.fixture
def through(run):
    def exported_and_read(scene, extension):
        run("scene-convert", "-o", f"out.{extension}", stdin=scene.glb())
        return run("scene-convert", f"out.{extension}").gltf
    return exported_and_read


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("extension", FORMATS)
def test_exports_open_again_with_the_same_triangles(through, extension, seed):
    scene = random_scene(seed)
    before, after = Gltf(scene.glb()), through(scene, extension)
    flat = extension in ("obj", "ply", "stl")
    assert_same_triangles(triangles(after), facing_triangles(before) if flat else triangles(before), 5e-4)


@pytest.mark.parametrize("extension", ["fbx", "dae", "3mf"])
def test_the_hierarchy_and_shared_meshes_survive(through, extension):
    def family(gltf):
        return {gltf.names()[child]: gltf.names()[parent] for child, parent in gltf.parents().items()}
    scene = random_scene(7)
    after = through(scene, extension)
    assert (family(after), after.names("materials")) == (family(Gltf(scene.glb())), ["red"])
    assert len(after["meshes"]) == 1


@pytest.mark.parametrize("extension", TEXTURED)
def test_textures_survive_with_their_bytes_and_coordinates(through, extension):
    after = through(sign(), extension)
    assert after.image(0) == Gltf(sign().glb()).image(0)
    assert_allclose(after.accessor(after["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"]), TEX_COORDS)


@pytest.mark.parametrize("extension", TEXTURED)
def test_colour_and_opacity_survive(through, extension):
    scene = Builder()
    scene.node("pane", mesh=scene.mesh(*box(), material=scene.material("glass", [0.2, 0.5, 1, 0.4], alphaMode="BLEND")))
    (material,) = through(scene, extension)["materials"]
    assert_allclose(material["pbrMetallicRoughness"]["baseColorFactor"], [0.2, 0.5, 1, 0.4], atol=0.005)


@pytest.mark.parametrize("extension", FORMATS)
def test_names_stay_text(through, extension):
    name = '<a> & "b"\nv 9 9 9 _$AssimpFbx$_ \\'
    assert_same_triangles(triangles(through(sign(name=name), extension)), CORNERS[None])


@pytest.mark.parametrize("extension", FORMATS)
def test_the_same_scene_gives_the_same_bytes_at_any_hour(run, extension):
    first, second = (run("scene-convert", "--format", extension, stdin=sign().glb(), env={"TZ": zone}).stdout
                     for zone in ("UTC", "EAST-11:17"))
    assert first == second


@pytest.mark.parametrize("extension", FORMATS)
def test_an_empty_scene_opens_again(through, extension):
    scene = Builder()
    scene.node("socket")
    assert through(scene, extension)["meshes"] == []


@pytest.mark.parametrize("extension", ["obj", "ply", "stl", "3mf"])
def test_map_coordinates_keep_their_centimetres(through, extension):
    scene = Builder()
    scene.node("post", mesh=scene.mesh(CORNERS / 100, [0, 1, 2]), translation=[12958095.25, 10, 4865499.75])
    assert_same_triangles(triangles(through(scene, extension)), triangles(Gltf(scene.glb())))


@pytest.mark.parametrize("extension", ["obj", "dae"])
def test_side_files_never_replace_a_differing_file(run, extension):
    run("scene-convert", "-o", f"out/a.{extension}", stdin=sign().glb())
    os.rename(f"out/a.{extension}", f"out/kept.{extension}")
    blue = sign((0, 0, 255)).glb()
    for _ in range(2):
        run("scene-convert", "-o", f"out/a.{extension}", stdin=blue)
    assert run("scene-convert", f"out/kept.{extension}").gltf.image(0) == Gltf(sign().glb()).image(0)
    assert run("scene-convert", f"out/a.{extension}").gltf.image(0) == Gltf(blue).image(0)
    assert (os.listdir("."), len(os.listdir("out"))) == (["out"], 6 if extension == "obj" else 4)


@pytest.mark.parametrize("extension", TEXTURED)
def test_a_missing_texture_leaves_no_file(run, extension):
    scene = sign()
    scene.json["images"] = [{"uri": "gone.png"}]
    assert "gone.png" in run("scene-convert", "-o", f"a.{extension}", stdin=scene.glb(), status=2).error
    assert os.listdir(".") == []


@pytest.mark.parametrize("extension", FORMATS)
def test_a_note_says_what_was_left_out(run, extension):
    scene = sign()
    assert "animations" not in run("scene-convert", "-o", f"a.{extension}", stdin=scene.glb()).stderr
    scene.animate(0, "translation", [0, 1], [[0, 0, 0], [1, 0, 0]])
    notes = run("scene-convert", "-o", f"a.{extension}", stdin=scene.glb()).stderr
    assert ("animations" in notes, "textures" in notes) == (True, extension not in TEXTURED)


def test_a_texture_that_no_export_can_hold_is_named(run):
    scene = sign()
    scene.json["images"][0]["mimeType"] = "image/ktx2"
    assert "KTX2" in run("scene-convert", "-o", "a.obj", stdin=scene.glb()).stderr
    assert sorted(os.listdir(".")) == ["a.mtl", "a.obj"]


def test_stl_follows_its_specification(run):
    data = run("scene-convert", "--format", "stl", stdin=sign().glb()).stdout
    count, *values, _ = struct.unpack("<80xI12fH", data)
    assert count == 1
    assert_allclose(np.reshape(values, (4, 3)), [np.array([0, -3, 2]) / np.sqrt(13), *CORNERS], atol=1e-6)


def test_3mf_is_in_millimetres_and_z_up(run):
    run("scene-convert", "-o", "a.3mf", stdin=sign().glb())
    model = ElementTree.fromstring(zipfile.ZipFile("a.3mf").read("3D/3dmodel.model"))
    points = [[float(vertex.attrib[axis]) for axis in "xyz"] for vertex in model.iterfind(".//{*}vertex")]
    assert (model.get("unit"), points) == ("millimeter", [[0, 0, 0], [1000, 0, 0], [0, -3000, 2000]])


def test_what_is_read_back_is_valid_gltf(run):
    for extension in FORMATS:
        run("scene-convert", "-o", f"a.{extension}", stdin=sign().glb())
        run("scene-convert", f"a.{extension}", "-o", f"{extension}.glb")
    assert khronos_errors(*(Path(f"{extension}.glb") for extension in FORMATS)) == {}
