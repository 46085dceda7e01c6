"""An FBX export looks as the scene did, read back by us and by Blender."""
import json
import shutil
import subprocess

import numpy as np
import pytest
from harness import Builder, decode_png, triangles
from harness.pictures import linear
from numpy.testing import assert_allclose
from other_formats import CORNERS, assert_same_triangles

TEX_COORDS = np.array([[0, 0], [0.5, 0], [0.25, 0.75]])
IN_BLENDER = """
import bpy, json, numpy
numpy.bool = bool
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.fbx(filepath="out.fbx")
inputs = bpy.data.materials["paint"].node_tree.nodes["Principled BSDF"].inputs
glow = inputs.get("Emission Color") or inputs["Emission"]
part = bpy.data.objects["part"]
json.dump({"numbers": [*(inputs[name].default_value for name in ("Metallic", "Roughness", "Alpha")),
                       *inputs["Base Color"].default_value[:3], *glow.default_value[:3]],
           "colour": part.data.color_attributes[0].data[0].color[:],
           "points": [(part.matrix_world @ vertex.co)[:] for vertex in part.data.vertices]}, open("seen.json", "w"))
"""


@pytest.fixture
def through(run):
    def exported_and_read(scene, material, **attributes):
        scene.node("part", mesh=scene.mesh(CORNERS, [0, 1, 2], material=material, **attributes), scale=[-1, 2, 1])
        run("scene-convert", "-o", "out.fbx", stdin=scene.glb())
        return run("scene-convert", "out.fbx").gltf
    return exported_and_read


def pixels(gltf, use):
    return decode_png(gltf.image(gltf["textures"][use["index"]]["source"]))[0]


def plain(scene):
    return scene.material("paint", [0.2, 0.4, 0.6, 0.5], metallic=0.25, roughness=0.3, emissiveFactor=[0.1, 0.2, 0.4],
                          alphaMode="BLEND", doubleSided=True)


def test_numbers_sides_and_vertex_colours_survive(through):
    scene = Builder()
    after = through(scene, plain(scene), COLOR_0=[[0.2, 0.5, 1, 0.5]] * 3)
    (material,) = after["materials"]
    pbr = material["pbrMetallicRoughness"]
    assert_allclose([*pbr["baseColorFactor"], pbr["metallicFactor"], pbr["roughnessFactor"],
                     *material["emissiveFactor"]], [0.2, 0.4, 0.6, 0.5, 0.25, 0.3, 0.1, 0.2, 0.4])
    assert material["doubleSided"] and "extensions" not in material
    assert_allclose(after.accessor(after["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"])[0], [0.2, 0.5, 1, 0.5])


@pytest.mark.skipif(not shutil.which("blender"), reason="Blender is not installed")
def test_blender_reads_the_same_numbers_colours_and_mirrored_points(through):
    scene = Builder()
    through(scene, plain(scene), COLOR_0=[[0.2, 0.5, 1, 1]] * 3)
    subprocess.run(["blender", "--background", "--python-exit-code", "1", "--python-expr", IN_BLENDER], check=True,
                   capture_output=True)
    with open("seen.json") as file:
        seen = json.load(file)
    assert_allclose(seen["numbers"], [0.25, 0.3, 0.5, 0.2, 0.4, 0.6, 0.1, 0.2, 0.4], atol=1e-6)
    assert_allclose(seen["colour"], [0.2, 0.5, 1, 1], atol=0.005)
    assert_allclose(seen["points"], (CORNERS * [-1, 2, -1])[:, [0, 2, 1]], atol=1e-5)


def test_factors_go_into_the_pixels_of_their_maps(through):
    scene = Builder()
    grey = scene.texture([[[188, 188, 188]]])
    index = scene.material("paint", [1, 0.5, 0.25], grey, 0.5, 0.25, emissiveFactor=[0, 0.5, 1],
                           emissiveTexture={"index": grey})
    scene.json["materials"][index]["pbrMetallicRoughness"]["metallicRoughnessTexture"] = {
        "index": scene.texture([[[0, 200, 120]]])}
    after = through(scene, index, TEXCOORD_0=TEX_COORDS)
    (material,) = after["materials"]
    pbr = material["pbrMetallicRoughness"]
    assert (sorted(pbr), material["emissiveFactor"]) == (["baseColorTexture", "metallicRoughnessTexture"], [1, 1, 1])
    assert_allclose(linear(pixels(after, pbr["baseColorTexture"])[0, :3]), 0.503 * np.array([1, 0.5, 0.25]), atol=0.004)
    assert_allclose(linear(pixels(after, material["emissiveTexture"])[0, :3]), [0, 0.2515, 0.503], atol=0.004)
    assert pixels(after, pbr["metallicRoughnessTexture"])[0, 1:3].tolist() == [50, 60]


@pytest.mark.parametrize("mode, alphas", [("OPAQUE", [255, 255]), ("MASK", [0, 255]), ("BLEND", [80, 160])])
def test_a_picture_holds_the_alpha_that_is_drawn(through, mode, alphas):
    scene = Builder()
    texture = scene.texture([[[9, 9, 9, 100], [9, 9, 9, 200]]])
    after = through(scene, scene.material("paint", [1, 1, 1, 0.8], texture, alphaMode=mode), TEXCOORD_0=TEX_COORDS)
    (material,) = after["materials"]
    row = pixels(after, material["pbrMetallicRoughness"]["baseColorTexture"])
    assert (material.get("alphaMode", "OPAQUE"), [[*pixel, 255][3] for pixel in row]) == (mode, alphas)
    assert "baseColorFactor" not in material["pbrMetallicRoughness"]


def test_occlusion_and_wrapping_survive(through):
    scene = Builder()
    texture = scene.texture([[[70, 0, 0]]], sampler=scene.add("samplers", wrapS=33648, wrapT=33071))
    after = through(scene, scene.material(occlusionTexture={"index": texture, "strength": 0.5}), TEXCOORD_0=TEX_COORDS)
    use = after["materials"][0]["occlusionTexture"]
    assert (pixels(after, use)[0, 0], use["strength"]) == (70, 0.5)
    assert after["samplers"] == [{"wrapS": 33648, "wrapT": 33071}]


def sampled_at(stored, use):
    """By KHR_texture_transform."""
    transform = use.get("extensions", {}).get("KHR_texture_transform", {})
    cos, sin = np.cos(transform.get("rotation", 0)), np.sin(transform.get("rotation", 0))
    return (stored * transform.get("scale", 1)) @ [[cos, -sin], [sin, cos]] + transform.get("offset", 0)


@pytest.mark.parametrize("normal_set", [0, 1])
def test_each_map_is_sampled_where_it_was(through, normal_set):
    scene = Builder()
    scene.use("KHR_texture_transform")
    colour, normal = ({"index": scene.texture([[[128, 128, 255]]]), "texCoord": index,
                       "extensions": {"KHR_texture_transform": transform}} for index, transform in (
        (0, {"offset": [0.1, 0.2], "scale": [2, 2]}),
        (normal_set, {"offset": [0.5, 0], "rotation": 0.4, "scale": [3, 5]})))
    sets = [TEX_COORDS, TEX_COORDS[::-1]]
    index = scene.add("materials", pbrMetallicRoughness={"baseColorTexture": colour}, normalTexture=normal)
    after = through(scene, index, TEXCOORD_0=sets[0], TEXCOORD_1=sets[1])
    (material,), attributes = after["materials"], after["meshes"][0]["primitives"][0]["attributes"]
    uses = material["pbrMetallicRoughness"]["baseColorTexture"], material["normalTexture"]
    for was, use in zip((colour, normal), uses):
        assert_allclose(sampled_at(after.accessor(attributes[f"TEXCOORD_{use.get('texCoord', 0)}"]), use),
                        sampled_at(sets[was["texCoord"]], was), atol=1e-5)


def test_a_mesh_with_two_materials_stays_one_node_at_any_depth(run):
    scene = Builder()
    parts = [scene.primitive(CORNERS + shift, [0, 1, 2], material=scene.material(name))
             for shift, name in enumerate(["red", "blue"])]
    scene.node("top")
    for parent in range(1001):
        scene.node("link", parent)
    scene.node("both", 1001, mesh=scene.add("meshes", primitives=parts))
    run("scene-convert", "-o", "out.fbx", stdin=scene.glb())
    after = run("scene-convert", "out.fbx").gltf
    assert (len(after["nodes"]), after.names("materials")) == (1003, ["red", "blue"])
    assert_same_triangles(triangles(after), np.array([CORNERS, CORNERS + 1]))
