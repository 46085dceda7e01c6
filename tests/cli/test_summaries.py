"""What a run says that it did is what it did."""
from pathlib import Path

import numpy as np
import pytest

from ground import terrain
from harness import Builder, Gltf, box, grid, triangles

CARD = np.array([[0, 1, 0], [1, 1, 0], [0, 2, 0]]), np.array([[0, 1, 2]])


@pytest.mark.parametrize("on_miss", ["keep", "remove"])
@pytest.mark.parametrize("command", ["place", "project", "drape", "shadow"])
def test_what_missed_the_terrain_is_not_counted_as_done(run, command, on_miss):
    scene = Builder()
    for name, x in [("near", 0), ("far", 100), ("farther", 200)]:
        scene.node(name, mesh=scene.mesh(*box()), translation=[x, 9, 0])
    arguments = (command, "--terrain", terrain(), "--select", "/*", "--on-miss", on_miss, "-o", "out.glb")
    assert " 1 of 3 " in run("scene-align-terrain", *arguments, stdin=scene.glb()).stderr
    far = (triangles(Gltf(Path("out.glb")))[:, :, 0] > 50).all(1).sum()
    assert far == (24 if on_miss == "keep" else 0)


def test_a_mesh_that_covers_no_ground_is_not_counted_as_draped(run):
    scene = Builder()
    scene.node(mesh=scene.mesh(*CARD))
    said = run("scene-align-terrain", "drape", "--terrain", terrain(), stdin=scene.glb()).stderr
    assert "draped 0 of 1" in said and "upright" in said


def test_drape_counts_the_upright_triangles_that_it_drops_from_a_mesh(run):
    scene = Builder()
    scene.node(mesh=scene.mesh(*box()))
    said = run("scene-align-terrain", "drape", "--terrain", terrain(), stdin=scene.glb()).stderr
    assert "left out 8 of the triangles" in said


def test_assign_says_that_it_found_no_geometry(run):
    scene = Builder()
    scene.node("crate", mesh=scene.mesh(*box(), material=scene.material("wood")))
    scene.node("marker")
    said = [run("scene-collect-materials", "assign", "--select", name, "--material", "wood", stdin=scene.glb()).stderr
            for name in ("crate", "marker")]
    assert said[0] == "" and "no geometry" in said[1]


def test_boxlod_counts_the_objects_without_levels_and_the_level_that_it_wrote(run):
    scene = Builder()
    hill = scene.node("hill")
    for x in range(3):
        scene.node(None, hill, mesh=scene.mesh(*grid(1, 4)), translation=[x, 0, 0])
    scene.node("card", mesh=scene.mesh(*CARD))
    scene.node("marker")
    said = [run("scene-boxlod", "--select", "/*", *more, stdin=scene.glb()).stderr for more in ((), ("--level", 1))]
    assert "2 levels for 1 of 3 objects, from 97 triangles down to 13" in said[0]
    assert "replaced 1 of 3 objects, from 97 triangles down to 37" in said[1]
