"""scene-align-terrain place, against closed-form answers."""
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from ground import bridged, prop, terrain, unit
from harness import Builder, Gltf, bounds, box, grid, khronos_errors, turn, vertices, world_matrices

MODES = ["translate", "normal", "azimuth", "billboard"]
CONTACTS = ["bottom", "origin", "footprint"]


@pytest.fixture
def place(run):
    return lambda scene, ground, *options, **more: run("scene-align-terrain", "--terrain", ground, *options,
                                                       stdin=scene, **more)


def frame(result, name="prop"):
    """The node's +X, +Y, +Z and origin in the world."""
    gltf = result.gltf
    return world_matrices(gltf)[gltf.index(name)][:3].T


def text(vector):
    return ",".join(map(str, vector))


def slope():
    return terrain(lambda x, z: x / 2)


@pytest.mark.parametrize("contact, bottom", [("bottom", 0), ("origin", 3), ("footprint", 0)])
def test_a_box_above_its_origin_meets_flat_ground_with_its_contact(place, contact, bottom):
    scene = prop(box((-1, 3, -1), (1, 5, 1)), translation=[2, 9, 3])
    placed = place(scene, terrain(), "--contact", contact)
    assert bounds(placed.gltf) == approx(np.array([[1, bottom, 2], [3, bottom + 2, 4]]))


def test_a_footprint_sinks_until_no_corner_floats(place):
    assert bounds(place(prop(translation=[0, 9, 0]), slope(), "--contact", "footprint").gltf)[0, 1] == approx(-0.5)


def test_a_footprint_sinks_into_a_pit_between_its_corners(place):
    pit = terrain(lambda x, z: -0.75 * ((x == 0.5) & (z == 0)), cells=16, width=8)
    assert bounds(place(prop(translation=[0, 9, 0]), pit, "--contact", "footprint").gltf)[0, 1] == approx(-0.75)


def test_a_footprint_tilts_to_its_corners_and_not_to_a_bump_under_its_centre(place):
    bumpy = terrain(lambda x, z: x / 4 + 0.3 * ((x == 0.25) & (z == 0)), cells=32, width=8)
    placed = place(prop(translation=[0.1, 9, 0.05]), bumpy, "--contact", "footprint", "--mode", "normal")
    assert frame(placed)[1] == approx(unit(-1, 4, 0), abs=1e-6)
    assert frame(placed)[3] == approx([0.1, 0.025, 0.05], abs=1e-6)


@pytest.mark.parametrize("down", [(0, -1, 0), (0.3, -1, 0.2), (1, -0.1, 0)])
@pytest.mark.parametrize("mode", MODES)
def test_each_mode_gives_the_closed_form_frame_on_a_plane(place, mode, down):
    normal, up, azimuth, start = unit(-2, 4, 1), -unit(*down), np.array([1, 0.5, 2]), np.array([1.0, 7, 2])
    options = ["--mode", mode, "--down", text(down), "--azimuth", text(azimuth), "--contact", "origin", "--offset", 0.5]
    x, y, z, origin = frame(place(prop(translation=start), terrain(lambda x, z: x / 2 - z / 4), *options))
    top = {"translate": unit(0, 1, 0), "normal": normal}.get(mode, up)
    heading = unit(1, 0, 0) if mode == "translate" else unit(*azimuth - top * (azimuth @ top))
    assert origin == approx(start - up * (start @ normal) / (up @ normal) + up * 0.5, abs=1e-6)
    assert y == approx(top, abs=1e-6)
    assert (-z if mode == "billboard" else x) == approx(heading, abs=1e-6)


@pytest.mark.parametrize("down", [(0, -1, 0), (-1, 0, 0), (1, 2, -2)])
@pytest.mark.parametrize("mode", MODES)
def test_each_mode_gives_the_closed_form_frame_on_a_sphere(place, mode, down):
    points, faces = grid(2, 200)
    around, along = points[:, 0] * np.pi, points[:, 2] * np.pi / 2
    sphere = Builder()
    sphere.node(mesh=sphere.mesh(10 * np.stack([np.cos(around) * np.cos(along), np.sin(around) * np.cos(along),
                                                np.sin(along)], 1), faces))
    up = -unit(*down)
    side = unit(*np.cross(up, [0, 0, 1]))
    placed = place(prop(translation=30 * up + 6 * side), sphere.write(Path("sphere.glb")), "--mode", mode,
                   "--down", text(down), "--contact", "origin")
    expected = 8 * up + 6 * side
    assert frame(placed)[3] == approx(expected, abs=0.005)
    assert frame(placed)[1] == approx({"translate": [0, 1, 0], "normal": expected / 10}.get(mode, up), abs=0.02)


@pytest.mark.parametrize("mode", MODES)
def test_without_an_azimuth_an_object_keeps_its_heading_and_scale(place, mode):
    scene = prop(translation=[0, 5, 0], rotation=turn([0, 1, 0], 30), scale=[2, 3, 4])
    x, y, _, _ = frame(place(scene, terrain(), "--mode", mode))
    assert [*x, *y] == approx([3 ** 0.5, 0, -1, 0, 3, 0], abs=1e-6)


def test_a_bearing_of_90_degrees_is_east(place):
    assert frame(place(prop(), terrain(), "--mode", "billboard", "--azimuth", 90))[2] == approx([-1, 0, 0], abs=1e-6)


def test_the_tilt_stops_at_its_limit(place):
    top = frame(place(prop(), slope(), "--mode", "normal", "--max-tilt", 10))[1]
    assert top == approx([-np.sin(np.radians(10)), np.cos(np.radians(10)), 0], abs=1e-6)


def test_no_translate_turns_without_moving(place):
    _, top, _, origin = frame(place(prop(box(), translation=[3, 9, 1]), slope(), "--mode", "normal", "--no-translate"))
    assert [*top, *origin] == approx([*unit(-1, 2, 0), 3, 9, 1], abs=1e-6)


@pytest.mark.parametrize("options", [["--azimuth", "0,-3,0"], ["--azimuth", "1,1,0", "--down", "-2,-2,0"]])
def test_an_azimuth_along_the_up_axis_is_refused(place, options):
    assert "parallel" in place(prop(), terrain(), "--mode", "azimuth", *options, status=2).error


def test_a_model_from_a_z_up_program_stays_standing(place):
    tower, steep = prop(box((-1, -1, 0), (1, 1, 8)), rotation=turn([1, 0, 0], -90)), terrain(lambda x, z: z)
    once = place(tower, steep, "--mode", "normal")
    assert frame(once)[2] == approx(unit(0, 1, -1), abs=1e-6)
    assert place(once.stdout, steep, "--mode", "normal").stdout == once.stdout
    assert frame(place(tower, steep, "--mode", "azimuth", "--object-up", "y"))[1] == approx([0, 1, 0], abs=1e-6)


@pytest.mark.parametrize("start, lands", [(9, 5), (5, 5), (2, 0), (-7, 0)])
def test_an_object_takes_the_surface_below_or_else_the_nearest_above(place, start, lands):
    assert frame(place(prop(translation=[0, start, 0]), bridged()))[3] == approx([0, lands, 0])


def test_an_object_inside_a_slab_comes_up(place):
    Path("slab.glb").write_bytes(prop(box((-9, -5, -9), (9, 1, 9))))
    assert frame(place(prop(translation=[1, -2, 0]), "slab.glb"))[3] == approx([1, 1, 0])


def truck():
    scene = Builder()
    scene.node("body", mesh=scene.mesh(*box((-2, 0, -1), (2, 1, 1))), translation=[3, 10.5, 0])
    scene.node("cab", mesh=scene.mesh(*box()), translation=[4, 12, 0])
    wheel = scene.mesh(*box())
    for x, z in [(2, -1), (2, 1), (4, -1), (4, 1)]:
        scene.node("wheel", mesh=wheel, translation=[x, 10.5, z], rotation=turn([1, 0, 0], 90))
    return scene.glb()


def test_a_truck_of_six_roots_lands_in_one_piece(place):
    assert vertices(place(truck(), slope()).gltf) == approx(vertices(Gltf(truck())) + [0, -8.5, 0], abs=1e-6)


@pytest.mark.parametrize("offset", [0, -0.25])
@pytest.mark.parametrize("contact", CONTACTS)
@pytest.mark.parametrize("mode", MODES)
def test_a_second_run_moves_nothing(place, mode, contact, offset):
    hills = terrain(lambda x, z: np.sin(x / 3) * np.cos(z / 4), cells=40)
    crate = prop(box((0, 1, 0), (2, 2, 1)), translation=[-0.7, 20, 0.3], rotation=turn([1, 5, 0], 40))
    for scene, ground in [(truck(), hills), (crate, hills), (crate, bridged())]:
        options = ["--mode", mode, "--contact", contact, "--offset", offset]
        once = place(scene, ground, *options)
        assert vertices(place(once.stdout, ground, *options).gltf) == approx(vertices(once.gltf), abs=1e-6)


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize("select", ["prop_*", "*"])
def test_props_land_on_the_terrain_in_their_file_and_never_on_each_other(run, select, nested):
    scene = Builder()
    root = scene.node("world") if nested else None
    scene.node("ground", root, mesh=scene.mesh(*grid(20)), translation=[0, 1, 0])
    for number in range(3):
        scene.node(f"prop_{number}", root, mesh=scene.mesh(*box()), translation=[0, 5 + number, 0])
    placed = run("scene-align-terrain", "--terrain-node", "ground", "--select", select, stdin=scene.glb()).gltf
    assert [bounds(placed, name)[0, 1] for name in ("ground", "prop_0", "prop_1", "prop_2")] == approx([1] * 4)


def test_props_that_are_children_of_the_terrain_are_no_part_of_it(run):
    scene = Builder()
    ground = scene.node("ground", mesh=scene.mesh(*grid(20)))
    for number in range(2):
        scene.node(f"prop_{number}", ground, mesh=scene.mesh(*box()), translation=[0, 5 + 2 * number, 0])
    placed = run("scene-align-terrain", "--terrain-node", "ground", "--select", "prop_*", stdin=scene.glb()).gltf
    assert bounds(placed)[:, 1] == approx([0, 1])


def test_the_finest_level_of_the_terrain_counts(place):
    scene = Builder()
    coarse = scene.add("nodes", mesh=scene.mesh(*grid(20, 1, lambda x, z: 3)))
    scene.node("ground", mesh=scene.mesh(*grid(20, 1, lambda x, z: 1)), extensions={"MSFT_lod": {"ids": [coarse]}})
    assert frame(place(prop(translation=[0, 9, 0]), scene.write(Path("levels.glb"))))[3] == approx([0, 1, 0])


def test_an_animated_object_moves_at_all_times(place):
    scene = Builder()
    scene.animate(scene.node("prop", mesh=scene.mesh(*box()), translation=[0, 9, 0]), "translation", [0, 1],
                  [[0, 9, 0], [4, 10, 0]])
    assert bounds(place(scene.glb(), terrain()).gltf, time=1)[0] == approx([3.5, 1, -0.5])


def test_the_parent_that_an_animated_object_gets_does_not_change_a_second_run(place):
    scene, ground = Builder(), terrain()
    node = scene.node("prop", mesh=scene.mesh(*box()), rotation=turn([0, 1, 0], 40), translation=[3, 5, 0])
    scene.animate(node, "translation", [0, 1], [[3, 5, 0], [4, 5, 0]])
    options = ["--select", "/*", "--mode", "azimuth", "--azimuth", 30, "--contact", "origin"]
    first = place(scene.glb(), ground, *options)
    assert vertices(place(first.stdout, ground, *options).gltf) == approx(vertices(first.gltf))


def test_a_card_without_depth_tilts_to_the_ground_under_its_ends(place):
    card = np.array([[-2, 0, 0], [2, 0, 0], [0, 3, 0]]), np.array([[0, 1, 2]])
    ground = terrain(lambda x, z: abs(x - 1) / 2 + z / 4, cells=64)
    left, right, top = vertices(place(prop(card), ground, "--mode", "normal", "--contact", "footprint").gltf)
    # Its ends lie equally deep in the two sides of a gutter, and it leans with the slope along that.
    depths = [abs(x - 1) / 2 + z / 4 - y for x, y, z in (left, right)]
    assert depths[0] == approx(depths[1], abs=0.01)
    assert np.dot(top - (left + right) / 2, [0, 1 / 4, 1]) == approx(0, abs=1e-3)


def test_a_miss_fails_and_names_the_object_and_the_extent(place):
    scene = Builder()
    for name, x in [("near", 0), ("far", 100)]:
        scene.node(name, mesh=scene.mesh(*box()), translation=[x, 9, 0])
    arguments = scene.glb(), terrain(), "--select", "/*"
    failed = place(*arguments, "-o", "out.glb", status=1)
    assert "'far'" in failed.stderr and "'near'" not in failed.stderr and "-32 to 32" in failed.stderr
    assert not Path("out.glb").exists()
    assert frame(place(*arguments, "--on-miss", "keep"), "far")[3] == approx([100, 9, 0])
    assert place(*arguments, "--on-miss", "remove").gltf.names() == ["near"]


@pytest.mark.parametrize("contact, bottom", [("bottom", 0.0615), ("footprint", -0.4385)])
def test_millimetres_hold_at_map_coordinates(place, contact, bottom):
    far = np.array([1e7, 0, -1e7])
    moved = terrain(lambda x, z: x / 2, cells=8, translation=far)
    baked = Builder()
    points, faces = grid(64, 8, lambda x, z: x / 2)
    baked.node(mesh=baked.mesh(points + far, faces))
    for ground in (moved, baked.write(Path("baked.glb"))):
        placed = place(prop(translation=far + [0.123, 50, 0.456]), ground, "--contact", contact)
        assert frame(placed)[3] - far == approx([0.123, bottom, 0.456], abs=1e-5)


def test_an_included_terrain_is_there_once_and_never_moves(place):
    once = place(prop(translation=[2, 9, 0]), slope(), "--include-terrain")
    twice = place(once.stdout, slope(), "--include-terrain")
    assert sorted(twice.gltf.names()) == ["ground", "prop"]
    assert bounds(twice.gltf, "ground")[:, 1] == approx([-16, 16])
    assert frame(twice)[3] == approx([2, 1, 0])
    Path("out.glb").write_bytes(twice.stdout)
    assert khronos_errors(Path("out.glb")) == {}


def test_the_output_does_not_depend_on_the_number_of_threads(place):
    scene, rng = Builder(), np.random.default_rng(1)
    mesh = scene.mesh(*box())
    for x, z in rng.integers(-30, 30, (2000, 2)):
        scene.node(mesh=mesh, translation=[x, 9, z])
    arguments = scene.glb(), terrain(lambda x, z: np.sin(x) * np.cos(z), 64), "--select", "/*", "--mode", "normal"
    assert place(*arguments, "-j", 1).stdout == place(*arguments, "-j", 4).stdout


def rigged():
    """A skeleton and two meshes that it draws, as three roots. The figure is 3 m high and stands at 6, 9, 2."""
    scene = Builder()
    hip = scene.node("hip", scene.node("rig", translation=[6, 9, 2]), translation=[0, 1, 0])
    skin = scene.add("skins", joints=[hip])
    for name, shape in ("body", box((-1, -1, -1), (1, 1, 1))), ("hat", box((-1, 1, -1), (1, 2, 1))):
        count = len(shape[0])
        mesh = scene.mesh(*shape, WEIGHTS_0=[[1, 0, 0, 0]] * count)
        joints = scene.accessor([[0] * 4] * count, "u1", 34962)
        scene.json["meshes"][mesh]["primitives"][0]["attributes"]["JOINTS_0"] = joints
        scene.node(name, mesh=mesh, skin=skin)
    return scene.glb()


def test_a_skeleton_and_its_meshes_land_as_one_body(place):
    placed = place(rigged(), slope(), "--select", "/*")
    assert bounds(placed.gltf) == approx(np.array([[5, 3, 1], [7, 6, 3]]))
    assert frame(placed, "rig")[3] == approx([6, 3, 2])
    assert sorted(placed.gltf.names()) == ["body", "hat", "hip", "rig"]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("contact", CONTACTS)
def test_a_second_run_leaves_a_skeleton_and_its_meshes_where_they_are(place, mode, contact):
    options = ["--select", "/*", "--mode", mode, "--contact", contact]
    once = place(rigged(), slope(), *options).stdout
    assert place(once, slope(), *options).stdout == once


@pytest.mark.parametrize("more", [(), ("--azimuth", 30, "--offset", -0.2), ("--max-tilt", 20), ("--no-translate",)])
@pytest.mark.parametrize("contact", CONTACTS)
@pytest.mark.parametrize("mode", MODES)
def test_a_second_run_on_rough_ground_writes_the_same_bytes(place, mode, contact, more):
    scene, rng = Builder(), np.random.default_rng(2)
    mesh = scene.mesh(*box((0, 0.5, 0), (2, 1, 1)))
    for x, z in rng.uniform(-24, 24, (100, 2)):
        scene.node(mesh=mesh, translation=[x, 20, z], scale=rng.uniform(0.3, 3, 3),
                   rotation=turn([0.1, 1, 0], rng.uniform(0, 360)))
    ground = terrain(lambda x, z: 3 * np.sin(x / 3) * np.cos(z / 4) + rng.uniform(0, 1, x.shape), cells=48)
    options = ["--select", "/*", "--mode", mode, "--contact", contact, *more]
    once = place(scene.glb(), ground, *options).stdout
    again = place(once, ground, *options)
    assert "moved 0 of" in again.stderr and again.stdout == once


def test_a_second_run_leaves_what_has_tipped_over_the_edge_of_a_bridge(place):
    options = [bridged(), "--mode", "normal", "--contact", "footprint"]
    for x in np.linspace(2.5, 3.9, 8):
        once = place(prop(translation=[x, 20, 0.3], rotation=turn([0, 1, 0], 25)), *options).stdout
        assert place(once, *options).stdout == once
