"""A removal takes its vertices out of the accessors that it shared with other meshes."""
from pathlib import Path

import numpy as np
import pytest
from harness import Builder, Gltf, box, khronos_errors, triangles

SECRET = np.float32(1234.5)


def pooled(**members):
    """Three morphed boxes with colours, which draw their own eight of the same 24 vertices."""
    scene = Builder()
    points = np.vstack([box(high=[size] * 3)[0] for size in (1, SECRET, 2)])
    colours = scene.accessor(np.arange(96).reshape(24, 4), "u1", 34962, normalized=True)
    positions, moves = (scene.accessor(values, target=34962) for values in (points, points[:, ::-1]))
    for place, name in enumerate(["left", "private", "right"]):
        mesh = scene.mesh(positions, box()[1] + 8 * place, COLOR_0=colours, targets=[{"POSITION": moves}], **members)
        scene.node(name, mesh=mesh, weights=[0.5])
    return scene


@pytest.mark.parametrize("command", ["remove --select private -o right.glb", "extract --select right -o right.glb",
                                     "strip --type mesh --select private -o right.glb",
                                     "split --select right --out-dir ."])
def test_only_the_vertices_that_are_still_drawn_stay(run, command):
    source = pooled().glb()
    run("scene-branches", *command.split(), stdin=source)
    file = Path("right.glb")
    result = Gltf(file)
    assert SECRET.tobytes() not in file.read_bytes() and khronos_errors(file) == {}
    assert np.array_equal(triangles(result, "right"), triangles(Gltf(source), "right"))
    primitive = result["meshes"][result.node("right")["mesh"]]["primitives"][0]
    reds = result.accessor(primitive["attributes"]["COLOR_0"])[result.accessor(primitive["indices"]).astype(int), 0]
    assert np.allclose(reds.ravel() * 255, 4 * (box()[1].ravel() + 16))
    assert len({mesh["primitives"][0]["attributes"]["POSITION"] for mesh in result["meshes"]}) == 1


def test_vertices_that_an_extension_counts_stay_with_a_note(run):
    scene = pooled(extensions={"EXT_mesh_features": {"featureIds": [{"featureCount": 24}]}})
    result = run("scene-branches", "remove", "--select", "private", stdin=scene.glb())
    assert "still holds vertices" in result.stderr
    assert result.gltf["accessors"][result.gltf["meshes"][0]["primitives"][0]["attributes"]["POSITION"]]["count"] == 24
