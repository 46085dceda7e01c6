"""scene-align-terrain project, drape and shadow."""
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from ground import bridged, plan_areas, prop, terrain, unit
from harness import (Builder, bounds, box, decode_png, draws, grid, khronos_errors, scene_files, triangles, turn,
                     vertices)


@pytest.fixture
def align(run):
    return lambda command, scene, ground, *options, **more: run("scene-align-terrain", command, "--terrain", ground,
                                                                *options, stdin=scene, **more)


def attribute(gltf, name, draw=0):
    return gltf.accessor(draws(gltf)[draw].primitive["attributes"][name])


def decal(width=2, **node):
    scene = Builder()
    points, faces = grid(width)
    scene.node("decal", mesh=scene.mesh(points, faces, NORMAL=[[0, 1, 0]] * 4, TANGENT=[[1, 0, 0, 1]] * 4,
                                        TEXCOORD_0=points[:, ::2] / width + 0.5, _FEATURE_ID_0=[1, 2, 3, 4]), **node)
    return scene


def ridges():
    return terrain(lambda x, z: abs(x % 4 - 2) + abs(z) / 2, cells=32)


def on_ridges(points):
    return abs(points[:, 0] % 4 - 2) + abs(points[:, 2]) / 2


def test_projection_follows_its_direction_and_clamps_what_is_buried(align):
    scene = prop(([[0, 2, 0], [1, -3, 0], [0, 0, 1]], [[0, 1, 2]]))
    projected = align("project", scene, terrain(), "--direction", "2,-1,0").gltf
    assert vertices(projected) == approx(np.array([[4, 0, 0], [1, 0, 0], [0, 0, 1]]))


def test_projection_recomputes_normals_and_tangents(align):
    projected = align("project", decal(translation=[0, 9, 0]).glb(), terrain(lambda x, z: x / 2)).gltf
    assert attribute(projected, "NORMAL") == approx(np.tile(unit(-1, 2, 0), (4, 1)), abs=1e-6)
    assert attribute(projected, "TANGENT") == approx(np.tile([*unit(2, 1, 0), 1], (4, 1)), abs=1e-6)


@pytest.mark.parametrize("command", ["project", "drape"])
def test_a_shared_mesh_is_copied_first(align, command):
    scene = decal(translation=[0, 9, 0], rotation=turn([0, 1, 0], 20), scale=[2, 3, -1])
    scene.node("twin", mesh=0, translation=[0, 7, 0])
    result = align(command, scene.glb(), terrain(lambda x, z: x / 2), "--select", "decal", "--offset", 0).gltf
    assert vertices(result, "decal")[:, 1] == approx(vertices(result, "decal")[:, 0] / 2, abs=1e-5)
    assert bounds(result, "twin") == approx(np.array([[-1, 7, -1], [1, 7, 1]]))


@pytest.mark.parametrize("command", ["project", "drape"])
def test_the_default_morph_is_what_lands(align, command):
    scene = decal()
    scene.json["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": scene.accessor([[1, 5, 0]] * 4)}]
    scene.json["meshes"][0]["weights"] = [1]
    result = align(command, scene.glb(), terrain(lambda x, z: x / 2), "--offset", 0).gltf
    assert bounds(result) == approx(np.array([[0, 0, -1], [2, 1, 1]]), abs=1e-5)


def test_a_draped_decal_follows_the_ground_between_its_vertices_and_keeps_its_texture(align):
    draped = align("drape", decal(9, translation=[0.3, 20, 0.4]).glb(), ridges(), "--lift", 0.05)
    corners = triangles(draped.gltf)
    for points in (corners.reshape(-1, 3), corners.mean(1)):
        assert points[:, 1] == approx(on_ridges(points) + 0.05, abs=1e-5)
    assert plan_areas(corners).min() >= 0 and plan_areas(corners).sum() == approx(81)
    points = vertices(draped.gltf)
    assert attribute(draped.gltf, "TEXCOORD_0") == approx((points[:, ::2] - [0.3, 0.4]) / 9 + 0.5, abs=1e-6)
    assert set(attribute(draped.gltf, "_FEATURE_ID_0").ravel()) == {1, 2, 3, 4}
    assert len(np.unique(points.round(5), axis=0)) == len(points)
    Path("out.glb").write_bytes(draped.stdout)
    assert khronos_errors(Path("out.glb")) == {}


@pytest.mark.parametrize("command", ["project", "drape"])
def test_a_second_run_changes_nothing(align, command):
    once = align(command, decal(9, translation=[0.3, 20, 0.4], rotation=turn([0, 1, 0], 25)).glb(), ridges())
    assert align(command, once.stdout, ridges()).stdout == once.stdout


def test_a_draped_line_bends_at_each_edge(align):
    scene = Builder()
    scene.node(mesh=scene.mesh([[-5, 20, -3], [6, 20, 2], [6, 20, 8]], mode=3))
    (draw,) = draws(align("drape", scene.glb(), ridges(), "--lift", 0).gltf)
    ends = draw.positions[draw.indices].reshape(-1, 2, 3)
    assert ends.mean(1)[:, 1] == approx(on_ridges(ends.mean(1)), abs=1e-5)
    assert np.linalg.norm((ends[:, 1] - ends[:, 0])[:, ::2], axis=1).sum() == approx(146 ** 0.5 + 6)


@pytest.mark.parametrize("height, on_deck", [(9, 64), (2, 0)])
def test_a_road_takes_the_bridge_from_above_and_the_ground_from_below(align, height, on_deck):
    corners = triangles(align("drape", decal(20, translation=[0, height, 0]).glb(), bridged()).gltf)
    assert plan_areas(corners).sum() == approx(400)
    assert plan_areas(corners[corners[:, 0, 1] > 3]).sum() == approx(on_deck)


def test_draping_follows_another_down(align):
    draped = align("drape", decal(translation=[0, 4, 0]).glb(), terrain(), "--down", "1,-1,0", "--lift", 0).gltf
    assert bounds(draped) == approx(np.array([[3, 0, -1], [5, 0, 1]]), abs=1e-5)


def test_what_reaches_past_the_terrain_fails_or_is_kept_or_cut_off(align):
    arguments = "drape", decal(4, translation=[31, 9, 0]).glb(), terrain()
    assert "'decal'" in align(*arguments, status=1).stderr
    assert bounds(align(*arguments, "--on-miss", "keep").gltf)[1] == approx([33, 9, 2])
    assert plan_areas(triangles(align(*arguments, "--on-miss", "remove").gltf)).sum() == approx(12)


def test_a_box_casts_a_hexagon_that_covers_no_point_twice(align):
    shaded = align("shadow", prop(), terrain(cells=7), "--direction", "1,-1,0.5", "--lift", 0.01)
    assert bounds(shaded.gltf, "shadow_prop") == approx(np.array([[-1, 0.01, -1], [3, 0.01, 2]]), abs=1e-5)
    areas = plan_areas(triangles(shaded.gltf, "shadow_prop"))
    assert areas.min() >= 0 and areas.sum() == approx(4 + 2 * 2 + 2 * 1)
    (material,) = shaded.gltf["materials"]
    assert material["alphaMode"] == "BLEND" and material["pbrMetallicRoughness"]["baseColorFactor"][3] == 0.5
    Path("out.glb").write_bytes(shaded.stdout)
    assert khronos_errors(Path("out.glb")) == {}


def coverage(corners, points):
    """How many triangles lie over each of the points, which are x and z."""
    flat = corners[:, :, ::2]
    sides = np.cross((np.roll(flat, -1, 1) - flat)[None], points[:, None, None] - flat[None])
    return ((sides > 0).all(2) | (sides < 0).all(2)).sum(1)


@pytest.mark.parametrize("seed", range(5))
def test_a_shadow_covers_once_what_any_triangle_covers(align, seed):
    rng = np.random.default_rng(seed)
    soup = rng.uniform(-3, 3, (12, 3, 3)) + [0, 20, 0]
    shaded = align("shadow", prop((soup.reshape(-1, 3), None)), ridges()).gltf
    points = rng.uniform(-3, 3, (1000, 2))
    corners = triangles(shaded, "shadow_prop")
    assert coverage(corners, points).tolist() == np.minimum(coverage(soup, points), 1).tolist()
    assert corners.mean(1)[:, 1] == approx(on_ridges(corners.mean(1)) + 0.04, abs=1e-5)


@pytest.mark.parametrize("height, lands", [(9, 5), (1, 0)])
def test_a_shadow_falls_on_the_first_surface_behind_its_object(align, height, lands):
    shaded = align("shadow", prop(translation=[0, height, 0]), bridged(), "--lift", 0).gltf
    assert bounds(shaded, "shadow_prop").mean(0) == approx([0, lands, 0], abs=1e-5)


def test_what_is_buried_casts_no_shadow_towards_the_light(align):
    shaded = align("shadow", prop(box((-1, -5, -1), (1, 1, 1))), terrain(), "--direction", "1,-1,0").gltf
    assert bounds(shaded, "shadow_prop")[:, 0] == approx([-1, 2], abs=1e-5)


def test_a_second_run_replaces_the_shadow(align):
    once = align("shadow", prop(), terrain(), "--direction", "1,-1,0")
    twice = align("shadow", once.stdout, terrain(), "--direction", "-1,-1,0").gltf
    assert twice.names() == ["prop", "shadow_prop"] and len(twice["materials"]) == 1
    assert bounds(twice, "shadow_prop")[:, 0] == approx([-3, 1], abs=1e-5)


@pytest.mark.parametrize("command, name", [("project", "decal"), ("drape", "decal"), ("shadow", "shadow_decal")])
def test_millimetres_hold_at_map_coordinates(align, command, name):
    far = np.array([1e7, 0, 1e7])
    result = align(command, decal(translation=far + [0.123, 9, 0]).glb(),
                   terrain(lambda x, z: x / 2, cells=64, translation=far), "--offset", 0).gltf
    assert bounds(result, name) - far == approx(np.array([[-0.877, -0.4385, -1], [1.123, 0.5615, 1]]), abs=1e-5)


def test_an_object_that_is_wholly_buried_casts_no_shadow(align):
    assert align("shadow", prop(translation=[0, -9, 0]), terrain()).gltf.names() == ["prop"]


@pytest.mark.parametrize("command", ["place", "project", "drape", "shadow"])
def test_real_files_stay_valid(run, corpus, command):
    ground, sources = terrain(lambda x, z: np.sin(x + z), cells=50, width=1000), {}
    for number, file in enumerate(scene_files(corpus / "gltf")):
        result = run("scene-align-terrain", command, file, "--terrain", ground, "--on-miss", "keep",
                     "-o", f"{number}.glb", status=None)
        if result.status == 0:
            sources[Path(f"{number}.glb")] = file
        else:
            assert command in ("project", "drape")
            assert "cannot follow the terrain" in result.error or "may depend on their order" in result.error
    errors = khronos_errors(*sources, *sources.values())
    codes = {file: {error["code"] for error in found} for file, found in errors.items()}
    assert {source.name: new for file, source in sources.items()
            if (new := codes.get(file, set()) - codes.get(source, set()))} == {}


def test_primitives_that_share_an_accessor_are_projected_with_only_their_own_vertices(align):
    scene, (points, faces) = Builder(), grid(8, 4, lambda x, z: 9)
    shared = scene.accessor(points)
    scene.node(mesh=scene.add("meshes", primitives=[scene.primitive(shared, face) for face in faces]))
    projected = align("project", scene.glb(), terrain()).gltf
    assert triangles(projected) == approx(points[faces] * [1, 0, 1])
    assert {len(attribute(projected, "POSITION", draw)) for draw in range(len(faces))} == {3}


@pytest.mark.parametrize("command, times", [("drape", 1), ("shadow", 2)])
@pytest.mark.parametrize("ground, width, x, lift", [
    (10_000, 5000, 0, 0.02), (10**7, 2, 0, 0.02), (10**7, 1000, 0, 0.1 * 2**0.5), (10**6, 500_000, 0, 2**0.5),
    (10**7, 2, 4_000_000, 0.4)])
def test_the_lift_grows_with_size_and_distance_on_a_vast_terrain(align, command, times, ground, width, x, lift):
    laid = align(command, decal(width, translation=[x, 9, 0]).glb(), terrain(width=ground)).gltf
    assert vertices(laid)[:, 1].min() == approx(times * lift, abs=1e-5)


@pytest.mark.parametrize("view", [["--view", "top"], ["--eye", "0,4000000,1000000", "--fov", "15"]])
def test_no_ground_shows_through_a_road_on_a_terrain_a_thousand_kilometres_wide(run, align, view):
    ground = terrain(lambda x, z: 1500 * np.sin(x / 35_000) * np.cos(z / 25_000), cells=100, width=1_000_000)
    draped = align("drape", decal(800_000, translation=[0, 9000, 0]).glb(), ground, "--include-terrain").stdout
    picture = run("scene-render-offscreen", "--pass", "id", "--size", "200x200", "--format", "png", *view, stdin=draped)
    middle = np.asarray(decode_png(picture.stdout))[60:140, 60:140]
    assert (middle == middle[0, 0]).all()


@pytest.mark.parametrize("command", ["project", "drape"])
def test_the_order_of_the_triangles_in_a_terrain_does_not_count(align, command):
    points, faces = grid(64, 64, lambda x, z: abs(x % 4 - 2) + abs(z) / 2)
    ground = Builder()
    ground.node("ground", mesh=ground.mesh(points, np.random.default_rng(1).permutation(faces)))
    laid = align(command, decal(21, translation=[0, 30, 0]).glb(), ground.write(Path("mixed.glb")), "--offset", "0")
    assert vertices(laid.gltf)[:, 1] == approx(on_ridges(vertices(laid.gltf)), abs=1e-4)
    assert plan_areas(triangles(laid.gltf)).sum() == approx(21 * 21)
