"""The independent reader judges the tools, so it is itself held to arithmetic."""
import numpy as np
import pytest
from numpy.testing import assert_allclose

from harness import Builder, Gltf, bounds, box, decode_png, encode_png, khronos_errors, triangles, turn, vertices
from harness.png import unfilter

POINTS = 0


def test_a_vertex_passes_through_its_node_and_then_the_parent():
    scene = Builder()
    parent = scene.node("parent", scale=[2, 1, 1])
    scene.node("child", parent, rotation=turn([0, 0, 1], 45), mesh=scene.mesh([[1, 0, 0]], mode=POINTS))
    assert_allclose(vertices(Gltf(scene.gltf())), [[2 ** 0.5, 0.5 ** 0.5, 0]])


def test_sparse_values_replace_normalised_elements():
    scene = Builder()
    sparse = {"count": 1, "indices": {"bufferView": scene.view(b"\2"), "componentType": 5121},
              "values": {"bufferView": scene.view(b"\x7f")}}
    accessor = scene.accessor([-128, 0, 0], "i1", normalized=True, sparse=sparse)
    assert Gltf(scene.glb()).accessor(accessor).tolist() == [[-1], [0], [1]]


def test_a_morph_applies_before_the_skin_and_a_skinned_node_ignores_its_transform():
    scene = Builder()
    joint = scene.node("joint", translation=[100, 0, 0], scale=[2, 2, 2])
    mesh = scene.mesh([[1, 0, 0]], mode=POINTS, targets=[{"POSITION": scene.accessor([[0, 1, 0]])}],
                      JOINTS_0=scene.accessor([[0, 0, 0, 0]], "u1"), WEIGHTS_0=[[1, 0, 0, 0]])
    scene.node("body", mesh=mesh, weights=[0.5], skin=scene.add("skins", joints=[joint]), translation=[0, 0, 9])
    assert_allclose(vertices(Gltf(scene.glb())), [[102, 1, 0]])


def test_instances_are_drawn_and_hidden_branches_are_not():
    scene = Builder()
    instances = {"attributes": {"TRANSLATION": scene.accessor([[0, 0, 0], [4, 0, 0]])}}
    mesh = scene.mesh(*box([0, 0, 0], [1, 1, 1]))
    scene.node("pair", mesh=mesh, scale=[2, 1, 1], extensions={"EXT_mesh_gpu_instancing": instances})
    scene.node("ghost", scene.node("hidden", extensions={"KHR_node_visibility": {"visible": False}}), mesh=mesh)
    gltf = Gltf(scene.glb())
    assert len(triangles(gltf)) == 24
    assert_allclose(bounds(gltf, "pair"), [[0, 0, 0], [10, 1, 1]])


def test_a_detail_level_replaces_the_whole_node():
    scene = Builder()
    mesh = scene.mesh([[0, 0, 0]], mode=POINTS)
    far = scene.add("nodes", mesh=mesh, translation=[0, 2, 0])
    scene.node("near", mesh=mesh, translation=[1, 0, 0], extensions={"MSFT_lod": {"ids": [far]}})
    assert_allclose(vertices(Gltf(scene.glb()), "near", level=1), [[0, 2, 0]])


@pytest.mark.parametrize("path, values, interpolation, expected", [
    ("translation", [[0, 0, 0], [0, 8, 0]], "LINEAR", [1, 2, 0]),
    ("translation", [[0, 0, 0], [0, 8, 0]], "STEP", [1, 0, 0]),
    ("translation", [[0, y, 0] for y in (0, 0, 0, 0, 8, 0)], "CUBICSPLINE", [1, 1.25, 0]),
    ("rotation", [turn([0, 0, 1], 0), turn([0, 0, 1], 120)], "LINEAR", [0.75 ** 0.5, 0.5, 0])])
def test_an_animation_is_sampled_between_its_keys(path, values, interpolation, expected):
    scene = Builder()
    scene.animate(scene.node("dot", mesh=scene.mesh([[1, 0, 0]], mode=POINTS)), path, [0, 4], values, interpolation)
    assert_allclose(vertices(Gltf(scene.glb()), time=1), [expected], atol=1e-6)


@pytest.mark.parametrize("dtype", ["u1", "u2"])
def test_pixels_survive_a_png(dtype):
    pixels = np.random.default_rng(1).integers(0, np.iinfo(dtype).max, (5, 7, 3), dtype)
    assert np.array_equal(decode_png(encode_png(pixels)), pixels)


def test_png_filters_add_their_prediction():
    sub, up, average, paeth = 1, 2, 3, 4
    residuals = np.array([[10, 10], [1, 2], [5, 5], [250, 1]], "u1")[..., None]
    restored = unfilter(np.array([sub, up, average, paeth]), residuals)
    assert restored[..., 0].tolist() == [[10, 20], [11, 22], [10, 21], [4, 11]]


def test_the_validator_names_only_the_invalid_file(tmp_path):
    scene = Builder()
    scene.node("crate", mesh=scene.mesh(*box(), material=scene.material("wood")))
    good = scene.write(tmp_path / "good.glb")
    scene.node("broken", mesh=7)
    bad = scene.write(tmp_path / "bad.gltf")
    assert list(khronos_errors(good, bad)) == [bad]


def test_the_examples_are_valid(examples):
    assert khronos_errors(examples / "town.glb", examples / "hills.glb") == {}
