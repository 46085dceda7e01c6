"""scene-pick."""
import csv
import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from harness import Builder, Gltf, box, grid, triangles, turn

DOWN = ["--origin", "0,10,0", "--direction", "0,-2,0"]


@pytest.fixture
def pick(run):
    return lambda scene, *options, **more: run("scene-pick", "--json", *options, stdin=scene.glb(),
                                               **more).report["hits"]


def cube(**node):
    scene = Builder()
    scene.node("cube", mesh=scene.mesh(*box()), **node)
    return scene


def cast(run, scene, origins, directions, *options):
    np.savetxt("rays.csv", np.hstack([origins, directions]), delimiter=",", header="ox,oy,oz,dx,dy,dz", comments="")
    return run("scene-pick", "--rays", "rays.csv", *options, stdin=scene.glb())


def test_a_hit_names_its_place_in_the_world_and_in_its_node(pick):
    scene = Builder()
    scene.material("unused")
    mesh = scene.mesh(*box(), material=scene.material("paint"))
    scene.node("crate", scene.node("yard", translation=[1, 0, 0]), mesh=mesh, rotation=turn([0, 0, 1], 90),
               scale=[4, 4, -4])
    (hit,) = pick(scene, "--origin", "0,10,1", "--direction", "0,-2,0")
    assert (hit["node"], hit["path"], hit["primitive"], hit["material"]) == (1, "/yard/crate", 0, 1)
    assert hit["triangle"] in (2, 3)
    assert hit["point"] + hit["localPoint"] + hit["normal"] + [hit["distance"]] == approx(
        [0, 2, 1, 0.5, 0.25, -0.25, 0, 1, 0, 8])


def test_all_hits_come_in_order_and_once_on_a_shared_edge(pick):
    assert [hit["distance"] for hit in pick(cube(), *DOWN, "--all")] == [9.5, 10.5]


def test_the_distance_is_limited_and_no_hit_is_status_1(pick):
    assert len(pick(cube(), *DOWN, "--all", "--max-distance", 9.5)) == 1
    assert pick(cube(), *DOWN, "--max-distance", 9.4, status=1) == []


@pytest.mark.parametrize("node, options", [
    ({"extensions": {"KHR_node_visibility": {"visible": False}}}, []),
    ({"extras": {"libscene": {"version": 1, "mask": 1}}}, ["--mask", 2]), ({}, ["--exclude", "lid"])])
def test_what_is_hidden_masked_or_excluded_is_not_hit(pick, node, options):
    scene = cube()
    scene.node(None, scene.node("lid", **node), mesh=0, translation=[0, 5, 0])
    assert pick(scene, *DOWN, *options)[0]["path"] == "/cube"


def test_excluding_a_child_leaves_its_parent_to_be_hit(pick):
    scene = cube()
    scene.node("lid", 0, mesh=0, translation=[0, 5, 0])
    assert pick(scene, *DOWN, "--exclude", "lid")[0]["path"] == "/cube"


def test_the_finest_level_is_hit_unless_another_is_asked_for(pick):
    scene = cube(extensions={"MSFT_lod": {"ids": [1]}})
    scene.add("nodes", mesh=0, scale=[3, 3, 3])
    assert [pick(scene, *DOWN, *options)[0]["distance"] for options in ([], ["--lod", 1])] == [9.5, 8.5]


def test_each_instance_is_hit(pick):
    scene = cube()
    copies = {"attributes": {"TRANSLATION": scene.accessor([[9, 0, 0], [0, 3, 0]])}}
    scene.node("many", mesh=0, translation=[0, 1, 0], extensions={"EXT_mesh_gpu_instancing": copies})
    (hit,) = pick(scene, *DOWN)
    assert (hit["instance"], hit["point"], hit["localPoint"]) == (1, [0, 4.5, 0], [0, 3.5, 0])


def test_time_moves_what_is_hit(pick):
    scene = cube()
    scene.animate(0, "translation", [0, 2], [[0, 0, 0], [0, 4, 0]])
    assert pick(scene, *DOWN, "--time", 1)[0]["distance"] == approx(7.5)


def test_a_node_that_is_scaled_flat_is_hit(pick):
    assert pick(cube(scale=[2, 0, 2], translation=[0, 1, 0]), *DOWN)[0]["distance"] == 9


def test_a_pixel_is_picked_through_its_centre(pick):
    scene = cube(scale=[100, 100, 2])
    camera = ["--eye", "0,0,11", "--target", "0,0,0", "--fov", 90, "--size", "20x10"]
    assert pick(scene, "--pixel", "0,0", *camera)[0]["point"] == approx([-19, 9, 1])


def test_millimetres_hold_with_objects_far_apart(pick):
    scene = cube()
    scene.node("far", mesh=0, translation=[1e7, 0, 1e7], scale=[0.002] * 3)
    assert pick(scene, "--origin", "10000000.0009,5,1e7", "--direction", "0,-1,0")[0]["distance"] == approx(4.999)
    assert pick(scene, "--origin", "10000000.0011,5,1e7", "--direction", "0,-1,0", status=1) == []


@pytest.mark.parametrize("seed", range(3))
def test_all_hits_agree_with_a_test_of_every_triangle(run, seed):
    rng, scene = np.random.default_rng(seed), Builder()
    meshes = [scene.mesh(rng.uniform(-1, 1, (30, 3))) for _ in range(3)]
    for number in range(12):
        scene.node(mesh=meshes[number % 3], translation=rng.uniform(-2, 2, 3), scale=rng.uniform(-2, 2, 3),
                   rotation=turn(rng.normal(size=3), rng.uniform(0, 360)))
    origins, directions = rng.uniform(-2, 2, (300, 3)), rng.normal(size=(300, 3))
    a, b, c = triangles(Gltf(scene.glb())).transpose(1, 0, 2)
    expected = []
    for ray, (origin, direction) in enumerate(zip(origins, directions)):
        back = np.broadcast_to(-direction / np.linalg.norm(direction), a.shape)
        u, v, t = np.linalg.solve(np.stack([b - a, c - a, back], 2), (origin - a)[..., None])[..., 0].T
        expected += [(ray, distance) for distance in sorted(t[(u > 0) & (v > 0) & (u + v < 1) & (t > 0)])]
    nearest = list({ray: (ray, distance) for ray, distance in reversed(expected)}.values())[::-1]
    for options, hits in (["--all"], expected), ([], nearest):
        found = csv.DictReader(cast(run, scene, origins, directions, *options).text.splitlines())
        assert np.array([(int(row["ray"]), float(row["distance"])) for row in found]) == approx(np.array(hits))


def test_no_ray_slips_through_a_corner_and_threads_change_nothing(run):
    rng, scene = np.random.default_rng(1), Builder()
    points, faces = grid(37, 80, lambda x, z: np.sin(x) * np.cos(z) / 4)
    scene.node(mesh=scene.mesh(points, faces))
    corners = points.astype("f4")[(abs(points[:, ::2]) < 18).all(1)].astype(float)
    directions = rng.uniform(-0.5, 0.5, corners.shape) + [0, -2, 0]
    one, four = (cast(run, scene, corners - 20 * directions, directions, "--all", "-j", n).text for n in (1, 4))
    assert [int(row["ray"]) for row in csv.DictReader(one.splitlines())] == list(range(len(corners)))
    assert one == four


def test_the_format_follows_its_option_or_the_name_of_the_output(run):
    (row,) = csv.DictReader(run("scene-pick", *DOWN, "--format", "csv", stdin=cube().glb()).text.splitlines())
    cast(run, cube(), [[0, 10, 0]], [[0, -1, 0]], "-o", "hits.json")
    (hit,) = json.loads(Path("hits.json").read_text())["hits"]
    assert float(row["distance"]) == hit["distance"] == 9.5
    assert "csv or json" in run("scene-pick", *DOWN, "--format", "xml", stdin=cube().glb(), status=2).error


def test_rays_may_be_json(pick):
    Path("rays.json").write_text('[{"origin": [5, 0, 0], "direction": [1, 0, 0]}, '
                                 '{"origin": [5, 0, 0], "direction": [-1, 0, 0]}]')
    assert [(hit["ray"], hit["distance"]) for hit in pick(cube(), "--rays", "rays.json")] == [(1, 4.5)]


@pytest.mark.parametrize("options, cause", [
    ([], "--origin"), (["--origin", "0,0,0"], "--direction"), ([*DOWN, "--pixel", "1,1"], "--pixel"),
    (["--origin", "0,0,0", "--direction", "0,0,0"], "length"), (["--pixel", "1024,0"], "outside")])
def test_a_ray_that_is_not_one_is_refused(run, options, cause):
    assert cause in run("scene-pick", *options, stdin=cube().glb(), status=2).error
