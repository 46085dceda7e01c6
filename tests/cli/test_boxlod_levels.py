"""A level that was asked for is the level that is written."""
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

from harness import Builder, Gltf, box, grid, khronos_errors, triangles, vertices


def yard():
    """A flat floor of 128 triangles, which halves at no cost, and a tent of 14, which is too small to simplify."""
    scene = Builder()
    scene.node("floor", mesh=scene.mesh(*grid(4, 8)))
    points, faces = box()
    scene.node("tent", mesh=scene.mesh([*points, [0, 2, 0]], [*faces, [2, 3, 8], [6, 7, 8]]), translation=[9, 0, 0])
    return scene.glb()


def test_a_mesh_that_gets_no_coarser_stays_a_surface_at_each_simplified_level(run):
    options = ("--select", "/*", "--simplify", "0.5,0.25")
    Path("yard.glb").write_bytes(yard())
    run("scene-boxlod", "yard.glb", *options, "--lod-format", "files", "--out-dir", "out")
    for level, counts in enumerate([(128, 14), (64, 14), (32, 14), (12, 12)]):
        result = run("scene-boxlod", "yard.glb", *options, "--level", level)
        assert "1 of 2 objects get no coarser" in result.stderr
        for gltf in result.gltf, Gltf(Path(f"out/yard_LOD{level}.glb")):
            assert (len(triangles(gltf, "floor")), len(triangles(gltf, "tent"))) == pytest.approx(counts, abs=1)


@pytest.mark.parametrize("options, boxes", [
    (("--simplify", "0.5", "--max-levels", 2), [0, 0]), (("--simplify", "0.5,0.25", "--max-levels", 4), [0, 0, 0, 1]),
    (("--simplify", "0.9,0.8,0.7,0.6,0.5,0.4,0.3,0.2"), [0] * 9 + [1])])
def test_boxes_get_the_room_that_simplified_levels_leave(run, options, boxes):
    report = run("scene-boxlod", "--select", "floor", *options, "--json", "-o", "out.glb", stdin=yard()).report
    assert [level["boxes"] for level in report["ladders"][0]["levels"]] == boxes


@pytest.mark.parametrize("options", [("--simplify", "0.5,0.25"), ("--level", 2)])
def test_max_levels_that_would_drop_a_level_that_was_asked_for_is_refused(run, options):
    assert "at least 3" in run("scene-boxlod", *options, "--max-levels", 2, stdin=yard(), status=2).error


def test_a_skinned_mesh_moves_at_every_level_and_babylon_draws_one_level_at_a_time(run):
    scene = Builder()
    rig = scene.node("rig")
    hip = scene.node("hip", rig)
    points, faces = grid(4, 8)
    joints = scene.accessor(np.zeros((len(points), 4)), "u1", 34962)
    mesh = scene.mesh(points, faces, JOINTS_0=joints, WEIGHTS_0=[[1, 0, 0, 0]] * len(points))
    scene.node("body", rig, mesh=mesh, skin=scene.add("skins", joints=[hip]))
    scene.animate(hip, "translation", [0, 1], [[0, 0, 0], [0, 2, 0]])
    run("scene-boxlod", "--simplify", "0.5", "-o", "out.glb", stdin=scene.glb())
    assert khronos_errors(Path("out.glb")) == {}
    coarse = vertices(Gltf(Path("out.glb")), level=1, time=0.5)
    assert coarse[:, 1] == pytest.approx(1)
    shown = subprocess.check_output(["node", Path(__file__).with_name("babylon_levels.mjs"), "out.glb", "3"])
    assert json.loads(shown) == pytest.approx([12, 64, 128], abs=1)
