"""The tangents that scene-collect-materials makes for an assigned material."""
import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import Builder, draws, grid, khronos_errors, run_tool
from numpy.testing import assert_allclose

SQUARE = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]])
UP = [[0, 0, 1]] * 4
# u runs along +Y and the picture's top lies towards -X, which is normal x tangent.
ALONG_Y = SQUARE[:, [1, 0]]


def brushed(**use):
    scene = Builder()
    scene.use("KHR_texture_transform")
    scene.material("brushed", extensions={"KHR_materials_anisotropy": {
        "anisotropyStrength": 1, "anisotropyTexture": {"index": scene.texture([[[255, 128, 255]]]), **use}}})
    scene.node(mesh=scene.mesh(SQUARE[:3], material=0, NORMAL=UP[:3], TANGENT=[[1, 0, 0, 1]] * 3,
                               TEXCOORD_0=ALONG_Y[:3], TEXCOORD_1=ALONG_Y[:3]))
    return scene


def assigned(glb):
    """For each corner of the node 'plate', its attributes and those of its first morph target."""
    run_tool("scene-collect-materials", "assign", "--select", "plate", "--material", "brushed", "-o", "out.glb",
             stdin=glb)
    gltf = run_tool("scene-convert", "out.glb", "--decompress").gltf
    (draw,) = draws(gltf, "plate")
    return [{name: gltf.accessor(accessor)[draw.indices] for name, accessor in attributes.items()}
            for attributes in (draw.primitive["attributes"], *draw.primitive.get("targets", []))]


@pytest.mark.parametrize("use", [{"texCoord": 1}, {"extensions": {"KHR_texture_transform": {"texCoord": 1}}}])
@pytest.mark.parametrize("old", [{}, {"TANGENT": [[1, 0, 0, 1]] * 4}])
def test_tangents_follow_the_set_that_the_map_uses(use, old):
    scene = brushed(**use)
    scene.node("plate", mesh=scene.mesh(SQUARE, [0, 1, 2], NORMAL=UP, TEXCOORD_0=SQUARE[:, :2], TEXCOORD_1=ALONG_Y,
                                        **old))
    assert assigned(scene.glb())[0]["TANGENT"].tolist() == [[0, 1, 0, 1]] * 3


@pytest.mark.parametrize("kind", ["strip", "fan", "flat", "quantised", "draco"])
def test_every_kind_of_triangles_gets_tangents(kind):
    scene = brushed()
    faces, mode = {"strip": ([0, 1, 3, 2], 5), "fan": (None, 6)}.get(kind, ([0, 1, 2, 0, 2, 3], None))
    normals = {} if kind == "flat" else {"NORMAL": UP}
    scene.node("plate", mesh=scene.mesh(SQUARE, faces, mode=mode, TEXCOORD_0=ALONG_Y, **normals))
    options = {"quantised": ["--quantize"], "draco": ["--compress", "draco"]}.get(kind)
    glb = run_tool("scene-compile", "--select", "plate", *options, stdin=scene.glb()).stdout if options else scene.glb()
    tangents = assigned(glb)[0]["TANGENT"]
    assert_allclose(tangents, [[0, 1, 0, 1]] * len(tangents), atol=1e-3)
    assert khronos_errors(Path("out.glb")) == {}


def test_vertices_are_split_where_the_texture_is_mirrored():
    scene = brushed()
    scene.node("plate", mesh=scene.mesh([[0, 0, 0], [0, 1, 0], [-1, 0, 0], [1, 0, 0]], [0, 1, 2, 1, 0, 3], NORMAL=UP,
                                        TEXCOORD_0=[[0, 1], [0, 0], [1, 1], [1, 1]], _ID=[0, 1, 2, 3]))
    (corners,) = assigned(scene.glb())
    assert corners["TANGENT"].tolist() == [[-1, 0, 0, -1]] * 3 + [[1, 0, 0, 1]] * 3
    assert corners["_ID"].ravel().tolist() == [0, 1, 2, 1, 0, 3]


def test_a_morph_turns_the_flat_normals_and_the_tangents():
    scene = brushed()
    raised = {"POSITION": scene.accessor(SQUARE[:, [0, 2, 1]] - SQUARE, target=34962)}
    scene.node("plate", mesh=scene.mesh(SQUARE, [0, 1, 2, 0, 2, 3], TEXCOORD_0=ALONG_Y, targets=[raised]))
    rest, change = assigned(scene.glb())
    assert_allclose(rest["NORMAL"] + change["NORMAL"], [[0, -1, 0]] * 6)
    assert_allclose(rest["TANGENT"][:, :3] + change["TANGENT"], [[0, 0, 1]] * 6)
    assert khronos_errors(Path("out.glb")) == {}


@pytest.mark.skipif(not shutil.which("blender"), reason="Blender is not installed")
def test_tangents_are_those_of_blender():
    scene, (points, faces) = brushed(), grid(2, 9, lambda x, z: np.sin(2 * x) * np.cos(3 * z) / 2)
    uv = abs(points[:, ::2]) + np.random.default_rng(1).normal(0, 0.04, (len(points), 2))
    faces = np.reshape(faces, (-1, 3))
    Path("mesh.json").write_text(json.dumps([points.tolist(), faces.tolist(), uv.tolist()]))
    script = """import bpy, json
points, faces, uv = json.load(open("mesh.json"))
mesh = bpy.data.meshes.new("mesh")
mesh.from_pydata(points, [], faces)
mesh.polygons.foreach_set("use_smooth", [True] * len(faces))
for corner, loop in zip(mesh.uv_layers.new().data, mesh.loops):
    corner.uv = uv[loop.vertex_index][0], 1 - uv[loop.vertex_index][1]
mesh.calc_tangents()
json.dump([[*loop.normal, *loop.tangent, loop.bitangent_sign] for loop in mesh.loops], open("found.json", "w"))"""
    subprocess.run(["blender", "-b", "--factory-startup", "--python-expr", script], check=True, capture_output=True)
    found, normals = np.array(json.loads(Path("found.json").read_text())), np.zeros_like(points)
    normals[faces.ravel()] = found[:, :3]
    scene.node("plate", mesh=scene.mesh(points, faces, NORMAL=normals, TEXCOORD_0=uv))
    assert_allclose(assigned(scene.glb())[0]["TANGENT"], found[:, 3:], atol=1e-3)
