"""What scene-render-offscreen draws, and where: cameras, coverage of pixels, and the traversal."""
import math

import numpy as np
import pytest
from pytest import approx

from harness import Builder, box, decode_png, grid, turn
from harness.pictures import RENDER, SQUARE_ON, UNLIT, card, render, sphere, square

CLEAR = ("--background", "transparent")
RED, GREEN, BLUE = [255, 0, 0], [0, 255, 0], [0, 0, 255]


def cover(scene, *options, size=32):
    """The share of each pixel that the scene covers."""
    picture = render(scene, *CLEAR, *options, size=size)
    return picture[..., 3] / 255 if picture.shape[2] == 4 else np.ones(picture.shape[:2])


def colours(scene, *options):
    return sorted(np.unique(render(scene, "--samples", 1, "--background", "#000000", *options).reshape(-1, 3),
                            axis=0).tolist())


@pytest.mark.parametrize("size, height", [("128x128", 128), ("200x100", 100), ("150x170", 170)])
def test_a_sphere_has_its_projected_size(size, height):
    scene = Builder()
    scene.node(mesh=sphere(scene, cells=128))
    radius = math.tan(math.asin(1 / 3)) / math.tan(math.radians(30)) * height / 2
    area = cover(scene, "--eye", "0,0,3", "--target", "0,0,0", "--fov", 60, size=size).sum()
    assert area == approx(math.pi * radius**2, rel=0.002)


def test_edges_are_partly_transparent_and_keep_their_colour():
    scene = Builder()
    card(scene, [1, 0, 0], half=0.5 + 1 / 32)
    picture = render(scene, *SQUARE_ON, *CLEAR)
    assert picture[16, 6:9].tolist() == [[0, 0, 0, 0], [*RED, 128], [*RED, 255]]


@pytest.mark.parametrize("seed", range(6))
def test_no_sample_slips_out_of_a_closed_surface(seed):
    random = np.random.default_rng(seed)
    scene = Builder()
    scene.node(mesh=sphere(scene, scene.material(doubleSided=True), [4, 8, 64][seed % 3]),
               scale=random.uniform(1, 900, 3))
    eye, target = (",".join(map(str, random.uniform(-0.3, 0.3, 3))) for _ in range(2))
    assert cover(scene, "--eye", eye, "--target", target, "--fov", random.uniform(20, 160), size=200).min() == 1


@pytest.mark.parametrize("samples", [1, 3, 4, 16])
@pytest.mark.parametrize("cells", [23, 50, 150, 301])
def test_small_triangles_cover_each_sample_inside_their_outline_and_no_other(cells, samples):
    scene = Builder()
    scene.node(mesh=scene.mesh(*grid(2, cells)), rotation=turn([1, 0, 0], 90))
    expected = np.zeros((150, 150))
    expected[25:125, 25:125] = 1
    assert (cover(scene, "--eye", "0,0,1.5", "--target", "0,0,0", "--fov", 90, "--samples", samples, size=150)
            == expected).all()


@pytest.mark.parametrize("first, second", [(1, 64), (64, 1), (64, 32)])
def test_of_two_surfaces_in_one_plane_the_later_shows_whatever_their_triangles(first, second):
    scene = Builder()
    for colour, cells in ([1, 0, 0], first), ([0, 1, 0], second):
        scene.node(mesh=scene.mesh(*grid(2, cells), material=scene.material(colour=colour, extensions=UNLIT)))
    assert (render(scene, "--view", "top", "--ortho")[4:28, 4:28] == GREEN).all()


def test_a_floor_that_passes_under_the_eye_reaches_the_horizon():
    scene = Builder()
    scene.node(mesh=scene.mesh(*grid(20000)))
    covered = cover(scene, "--eye", "0,1,0", "--target", "0,1,-1")
    assert (covered[:16] == 0).all() and (covered[16:] == 1).all()


@pytest.mark.parametrize("options", [(), ("--ortho",), ("--view", "top"), ("--view", "left", "--fov", 80)])
@pytest.mark.parametrize("size", ["200x100", "100x200"])
def test_the_subject_fills_nine_tenths_of_the_picture(options, size):
    scene = Builder()
    scene.node(mesh=scene.mesh(*box([3, 0, -1], [6, 1, 1])), rotation=turn([0, 1, 0], 20))
    covered = cover(scene, *options, size=size) > 0
    assert max(covered.any(0).mean(), covered.any(1).mean()) == approx(0.9, abs=0.021)


@pytest.mark.parametrize("size", [[20, 0.1, 20], [20, 2, 1], [1, 20, 4]])
def test_a_flat_or_long_subject_has_equal_room_on_opposite_sides(size):
    scene = Builder()
    scene.node(mesh=scene.mesh(*box([0, 0, 0], size)))
    covered = np.argwhere(cover(scene, size=200))
    assert (covered.min(0) + covered.max(0)) / 2 == approx([99.5, 99.5], abs=1.5)


@pytest.mark.parametrize("node", [{"scale": [0.002] * 3}, {"scale": [5000] * 3},
                                  {"translation": [12958095.25, 10, 4865499.75]}])
def test_a_ring_a_city_and_a_place_on_a_map_look_alike(node):
    def picture(**placement):
        scene = Builder()
        scene.node(mesh=sphere(scene, scene.material(colour=[0.8, 0.3, 0.1], roughness=0.3)), **placement)
        return render(scene, "--ground", size=64)

    assert abs(picture(**node) - picture()).mean() < 0.25


@pytest.mark.parametrize("view, normal", [("front", [0, 0, 1]), ("back", [0, 0, -1]), ("left", [-1, 0, 0]),
                                          ("right", [1, 0, 0]), ("top", [0, 1, 0]), ("bottom", [0, -1, 0])])
def test_each_view_shows_its_side_with_a_flat_normal(view, normal):
    scene = Builder()
    scene.node(mesh=scene.mesh(*box()), scale=[-1, 1, 1])
    assert render(scene, "--view", view, "--pass", "normal")[16, 16] / 127.5 - 1 == approx(normal, abs=0.01)


def test_normals_survive_uneven_scale():
    scene = Builder()
    scene.node(mesh=square(scene, NORMAL=[[0.6, 0, 0.8]] * 4), scale=[0.75, 1, 1])
    assert render(scene, "--pass", "normal")[16, 16] / 127.5 - 1 == approx([0.5**0.5, 0, 0.5**0.5], abs=0.01)


def test_up_turns_the_picture():
    scene = Builder()
    card(scene, [1, 0, 0], half=0.4, translation=[0.5, 0, 0])
    assert (cover(scene, *SQUARE_ON, "--up", "1,0,0") == np.rot90(cover(scene, *SQUARE_ON))).all()


@pytest.mark.parametrize("name", ["lens", "tripod", "0", "#1"])
def test_a_camera_of_the_scene_is_found_by_any_name(name):
    scene = Builder()
    card(scene, [1, 0, 0], half=0.5)
    camera = scene.add("cameras", name="lens", type="perspective", perspective={"yfov": math.pi / 2, "znear": 0.1})
    scene.node("tripod", camera=camera, translation=[0, 0, 1])
    assert cover(scene, "--camera", name).sum() == 16 * 16


def test_a_camera_sees_only_between_its_near_and_far_planes():
    scene = Builder()
    for z, colour, half in [(-1, [1, 0, 0], 1), (-3, [0, 1, 0], 1), (-5, [0, 0, 1], 2)]:
        card(scene, colour, half, translation=[0, 0, z])
    lens = {"xmag": 2, "ymag": 2, "znear": 2, "zfar": 4}
    scene.node("eye", camera=scene.add("cameras", type="orthographic", orthographic=lens))
    assert colours(scene, "--camera", "eye") == [[0, 0, 0], GREEN]
    assert cover(scene, "--camera", "eye").sum() == 16 * 16


def test_only_double_sided_surfaces_show_from_behind(run):
    scene = Builder()
    card(scene, [1, 0, 0])
    assert "faces away" in run(RENDER, "--view", "back", stdin=scene.glb(), status=1).stderr
    scene.json["materials"][0]["doubleSided"] = True
    assert RED in colours(scene, "--view", "back")


@pytest.mark.parametrize("scene_has, options", [("nothing", ()), ("nothing", SQUARE_ON),
                                                ("card", ("--eye", "0,0,1", "--target", "0,0,2"))])
def test_a_blank_picture_never_passes(run, tmp_path, scene_has, options):
    scene = Builder()
    card(scene, [1, 0, 0]) if scene_has == "card" else scene.node("empty")
    result = run(RENDER, *options, "--ground", "-o", "out.png", stdin=scene.glb(), status=1)
    assert "nothing" in result.stderr and not list(tmp_path.iterdir())


def test_points_and_lines_without_normals_show_their_colour():
    scene = Builder()
    scene.node(mesh=scene.mesh([[-0.5, 0, 0], [0.5, 0, 0]], mode=1, COLOR_0=[[1, 0, 0], [0, 0, 1]]))
    scene.node(mesh=scene.mesh([[0.5, 0.5, 0]], mode=0, COLOR_0=[[0, 1, 0]]))
    picture = render(scene, *SQUARE_ON, *CLEAR)
    assert (picture[7:9, 23:25] == [*GREEN, 255]).all()
    assert picture[:, 16, 3].sum() == approx(255, abs=1)
    assert picture[16, 8, 0] > 245 > picture[16, 16, 0] and picture[16, 23, 2] > 245


def test_instances_morphs_and_skins_are_drawn_where_they_stand():
    def covered(**node):
        mesh = square(scene, half=0.25, targets=[{"POSITION": scene.accessor([[0.5, 0, 0]] * 4)}],
                      JOINTS_0=scene.accessor([[0] * 4] * 4, "u1"), WEIGHTS_0=[[1, 0, 0, 0]] * 4)
        scene.json["scenes"][0]["nodes"] = [0]
        scene.node(mesh=mesh, **node)
        return np.argwhere(cover(scene, *SQUARE_ON) == 1).mean(0).tolist()

    scene = Builder()
    joint = scene.node(translation=[0, 0.5, 0])
    copies = {"attributes": {"TRANSLATION": scene.accessor([[-0.75, 0, 0], [-0.25, 0, 0]])}}
    assert covered(extensions={"EXT_mesh_gpu_instancing": copies}) == [15.5, 7.5]
    assert covered(weights=[1]) == [15.5, 23.5]
    assert covered(skin=scene.add("skins", joints=[joint])) == [7.5, 15.5]


def test_time_and_animation_choose_the_pose():
    scene = Builder()
    node = card(scene, [1, 0, 0], half=0.25)
    scene.animate(node, "translation", [0, 2], [[0, 0, 0], [1, 0, 0]], name="right")
    scene.animate(node, "translation", [0, 2], [[0, 0, 0], [-1, 0, 0]], name="left")
    for name, column in [("right", 23.5), ("left", 7.5)]:
        assert np.argwhere(cover(scene, *SQUARE_ON, "--time", 1, "--animation", name)).mean(0)[1] == column


def test_select_draws_and_frames_only_its_branches():
    scene, alone = Builder(), Builder()
    card(scene, [0, 1, 0], half=9, translation=[0, 0, -1])
    card(scene, [1, 0, 0], name="it")
    card(alone, [1, 0, 0])
    assert (render(scene, "--select", "it") == render(alone)).all()


@pytest.mark.parametrize("select", [(), ("--select", "wall")])
def test_exclude_takes_a_branch_away_and_leaves_its_parent(select):
    scene, alone = Builder(), Builder()
    door = card(scene, [0, 1, 0], name="door", parent=card(scene, [1, 0, 0], name="wall"), translation=[0, 0, 1])
    card(scene, [0, 0, 1], parent=door, translation=[0, 0, 1])
    card(alone, [1, 0, 0])
    assert (render(scene, *select, "--exclude", "door") == render(alone)).all()


def test_animations_that_compete_for_a_node_are_mentioned(run):
    scene = Builder()
    node = card(scene, [1, 0, 0])
    for name in ("walk", "run"):
        scene.animate(node, "translation", [0, 1], [[0, 0, 0], [1, 0, 0]], name=name)
    assert "--animation" in run(RENDER, "--size", 8, "--time", 0.5, stdin=scene.glb()).stderr
    assert run(RENDER, "--size", 8, "--time", 0.5, "--animation", "run", stdin=scene.glb()).stderr == ""


def test_invisible_and_masked_nodes_are_not_drawn(run):
    scene = Builder()
    card(scene, [1, 0, 0], translation=[-3, 0, 0], extensions={"KHR_node_visibility": {"visible": False}})
    card(scene, [0, 1, 0], extras={"libscene": {"version": 1, "mask": 1}})
    card(scene, [0, 0, 1], translation=[3, 0, 0])
    assert colours(scene) == [[0, 0, 0], BLUE, GREEN]
    assert colours(scene, "--mask", 2) == [[0, 0, 0], BLUE]


def test_detail_levels_follow_coverage_unless_one_is_named():
    scene = Builder()
    coarse = scene.add("nodes", mesh=square(scene, scene.material(colour=[0, 0, 1], extensions=UNLIT)))
    card(scene, [1, 0, 0], extensions={"MSFT_lod": {"ids": [coarse]}}, extras={"MSFT_screencoverage": [0.1, 0]})
    near, far = (("--eye", f"0,0,{distance}", "--target", "0,0,0", "--fov", 90) for distance in (2, 12))
    shown = [colours(scene, *options)[1] for options in (near, far, (*near, "--lod", 1), (*far, "--lod", 0))]
    assert shown == [RED, BLUE, BLUE, RED]


def test_a_branch_outside_the_view_is_culled_whole(run):
    scene = Builder()
    mesh = scene.mesh(*box())
    for x in (0, 100):
        group = scene.node(translation=[x, 0, -5])
        for y in (-1, 0, 1):
            scene.node(parent=group, mesh=mesh, translation=[0, y, 0])
    report = run(RENDER, *SQUARE_ON, "--size", 32, "--json", "-o", "out.png", stdin=scene.glb()).report
    assert (report["drawn"]["nodes"], report["drawn"]["triangles"]) == (3, 36)
    assert (report["culled"]["branches"], report["culled"]["nodes"]) == (1, 4)
    assert "drawn triangles" in run(RENDER, "--size", 32, "--stats", stdin=scene.glb()).stderr


def test_depth_is_linear_between_the_reported_ends(run, tmp_path):
    scene = Builder()
    for half, z in [(0.1, 0), (0.5, -1), (2, -2)]:
        card(scene, [1, 1, 1], half, translation=[0, 0, z])
    result = run(RENDER, *SQUARE_ON, "--size", 32, "--pass", "depth", "--json", "-o", "depth.png", stdin=scene.glb())
    assert result.report["depthRange"] == approx([1, 3])
    assert decode_png(tmp_path / "depth.png")[16, [16, 19, 24, 31], 0].tolist() == [255, 128, 1, 0]


def test_each_frame_reports_its_own_depth_range(run):
    scene = Builder()
    scene.animate(card(scene, [1, 1, 1]), "translation", [0, 2], [[0, 0, 0], [0, 0, -4]])
    report = run(RENDER, *SQUARE_ON, "--size", 32, "--pass", "depth", "--frames", 2, "--json", "-o", "depth.png",
                 stdin=scene.glb()).report
    assert [nearest for nearest, _ in report["depthRanges"]] == approx([1, 3])


def test_ids_name_their_nodes(run, tmp_path):
    scene = Builder()
    card(scene, [1, 1, 1], name="behind")
    card(scene, [1, 1, 1], half=0.2, name="before", translation=[0, 0, 0.1])
    report = run(RENDER, *SQUARE_ON, "--size", 32, "--pass", "id", "--json", "-o", "id.png", stdin=scene.glb()).report
    names = {item["color"]: item["name"] for item in report["ids"]}
    seen = [names["#%02x%02x%02x" % tuple(pixel)] for pixel in decode_png(tmp_path / "id.png")[16]]
    assert seen == ["behind"] * 12 + ["before"] * 8 + ["behind"] * 12


def test_a_wireframe_is_dark_only_along_edges():
    scene = Builder()
    card(scene, [1, 0, 0])
    grey = render(scene, *SQUARE_ON, "--pass", "wireframe")[..., 0]
    assert np.fliplr(grey).diagonal().max() < 160 and grey[8, 8] > 220


def test_the_picture_is_the_same_for_any_number_of_threads(run, examples):
    options = (examples / "town.glb", "--size", "333x200", "--shadows", "--ao", "--ground")
    assert len({run(RENDER, *options, "-j", threads).stdout for threads in (1, 2, 7)}) == 1


def test_it_needs_nothing_from_the_environment(run, examples):
    assert decode_png(run(RENDER, examples / "town.glb", env={}).stdout).shape == (1024, 1024, 3)
