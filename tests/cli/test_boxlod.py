"""scene-boxlod, judged by the independent reader."""
import csv
import json
import math
import subprocess
from pathlib import Path

import numpy as np
import pytest

from harness import (CORPUS, ROOT, Builder, Gltf, bounds, box, decode_png, differences, draws, grid, khronos_errors,
                     run_tool, scene_files, triangles, turn, vertices)
from harness.reader import extension

LAST = 99
# Of `street`.
MIDDLE = np.array([10, 1.5, 5])


def lump(radius=0.5, cells=8):
    """A closed, rounded shape of 2 * cells² triangles that touches all faces of the cube around it."""
    flat, faces = grid(2, cells)
    longitude, latitude = flat[:, 0] * math.pi, flat[:, 2] * math.pi / 2
    unit = [np.cos(latitude) * np.sin(longitude), -np.sin(latitude), np.cos(latitude) * np.cos(longitude)]
    return radius * np.stack(unit, 1), faces


def street():
    """Three houses of four lumps each."""
    scene = Builder()
    mesh, root = scene.mesh(*lump()), scene.node("street", translation=[0, 0, 5])
    for house in range(3):
        parent = scene.node(f"house_{house}", root, translation=[10 * house, 0, 0])
        for part in range(4):
            scene.node(f"part_{house}_{part}", parent, translation=[0, part, 0], mesh=mesh)
    return scene


def alone(points, faces, **members):
    scene = Builder()
    scene.node("thing", mesh=scene.mesh(points, faces), **members)
    return scene


def boxlod(scene, *options):
    return run_tool("scene-boxlod", *options, stdin=scene if isinstance(scene, bytes) else scene.glb())


def ladders(scene, *options):
    boxlod(scene, "--report", "report.json", *options)
    return [ladder["levels"] for ladder in json.loads(Path("report.json").read_text())["ladders"]]


def column(levels, key):
    return [level[key] for level in levels]


def hosts(gltf):
    return [node for node in gltf["nodes"] if extension(node, "MSFT_lod")]


def boxes(gltf, level=LAST, **options):
    """The twelve triangles of each box."""
    return triangles(gltf, level=level, **options).reshape(-1, 12, 3, 3)


def face_normals(corners):
    return np.cross(corners[..., 1, :] - corners[..., 0, :], corners[..., 2, :] - corners[..., 0, :])


def outside(points, solids):
    """The points that lie behind all faces of no box. A box that faces inwards holds nothing."""
    for solid in solids:
        normals = face_normals(solid)
        points = points[(points @ normals.T - (normals * solid[:, 0]).sum(1) > 0).any(1)]
    return points


def volume(solids):
    return (face_normals(solids) * solids[..., 0, :]).sum() / 6


def colours(gltf, level):
    """Linear RGB of each box."""
    (draw,) = draws(gltf, level=level)
    factor = gltf["materials"][draw.primitive["material"]]["pbrMetallicRoughness"].get("baseColorFactor", [1] * 4)
    return gltf.accessor(draw.primitive["attributes"]["COLOR_0"])[draw.indices[::36], :3] * factor[:3]


def test_the_ladder_has_a_box_for_each_mesh_node_then_each_subtree_then_all():
    gltf = boxlod(street()).gltf
    assert [len(boxes(gltf, level)) for level in (1, 2, 3)] == [12, 3, 1]
    assert len(extension(gltf.node("street"), "MSFT_lod")["ids"]) == 3
    assert bounds(gltf, level=3) == pytest.approx(np.array([[-0.5, -0.5, 4.5], [20.5, 3.5, 5.5]]), abs=1e-4)
    assert [volume(boxes(gltf, level)) for level in (1, 2, 3)] == pytest.approx([12, 12, 84], rel=1e-3)


def test_level_zero_is_the_original():
    scene = street()
    scene.json["nodes"][0]["extras"] = {"owner": "us"}
    assert differences(Gltf(scene.glb()), boxlod(scene, "--level", 0).gltf) == []
    assert boxlod(scene).gltf["nodes"][1:16] == scene.json["nodes"][1:]


def test_the_report_gives_the_costs_and_thresholds_of_the_file():
    (levels,), gltf = ladders(street()), boxlod(street()).gltf
    assert column(levels, "boxes") == [0, 12, 3, 1]
    assert column(levels, "triangles") == [12 * 128, 144, 36, 12]
    assert column(levels, "drawCalls") == [12, 1, 1, 1]
    areas = [threshold ** 2 * math.pi / 4 for threshold in column(levels, "threshold")[1:]]
    assert gltf.node("street")["extras"]["MSFT_screencoverage"] == pytest.approx([*areas, 0], rel=1e-5)


def test_a_csv_report_takes_every_input_of_a_batch_in_order(run):
    inputs = [street().write(Path(name)) for name in ("b.glb", "a.glb")]
    run("scene-boxlod", *inputs, "--out-dir", "out", "--report", "levels.csv")
    rows = list(csv.DictReader(Path("levels.csv").read_text().splitlines()))
    assert [(row["file"], row["boxes"]) for row in rows] == [(file, n) for file in ("b.glb", "a.glb")
                                                             for n in ("0", "12", "3", "1")]


def test_a_level_that_saves_nothing_is_left_out():
    assert not hosts(boxlod(alone(*box())).gltf)
    scene = Builder()
    mesh = scene.mesh(*grid(1, 2))
    for index in range(2):
        scene.node(translation=[index, 0, 0], mesh=mesh)
    assert column(ladders(scene)[0], "triangles") == [16, 12]


def test_thousands_of_siblings_descend_gradually():
    scene, random = Builder(), np.random.default_rng(1)
    mesh = scene.mesh(*lump(0.1, 4))
    for place in random.uniform(0, 50, (3000, 3)):
        scene.node(translation=place, mesh=mesh)
    counts = np.array(column(ladders(scene)[0], "boxes")[1:])
    assert (counts[0], counts[-1]) == (3000, 1) and (counts[:-1] / counts[1:]).max() <= 16
    gltf = boxlod(scene).gltf
    assert volume(boxes(gltf, 2)) < 50 ** 3 / 4 and not len(outside(vertices(gltf)[::25], boxes(gltf, 3)))


@pytest.mark.parametrize("most", [2, 3, 8])
def test_a_deep_tree_has_at_most_the_levels_asked_for(most):
    scene, parent = Builder(), None
    mesh = scene.mesh(*lump())
    for _ in range(300):
        parent = scene.node(None, parent, translation=[1, 0, 0], mesh=mesh)
    counts = column(ladders(scene, "--max-levels", most)[0], "boxes")
    assert len(counts) == most and counts[-1] == 1 and counts[1:] == sorted(set(counts[1:]), reverse=True)


def test_a_very_large_level_is_valid_and_whole():
    scene = Builder()
    places = np.stack(np.meshgrid(np.arange(100), [0], np.arange(90)), -1).reshape(-1, 3)
    copies = {"attributes": {"TRANSLATION": scene.accessor(places)}}
    for height in range(2):
        scene.node(mesh=scene.mesh(*lump(0.25, 4)), translation=[0, height, 0],
                   extensions={"EXT_mesh_gpu_instancing": copies})
    boxlod(scene, "-o", "out.glb")
    gltf = Gltf(Path("out.glb"))
    assert len(draws(gltf, level=1)) == 2 and volume(boxes(gltf, 1)) == pytest.approx(18000 / 8, rel=1e-2)
    assert khronos_errors(Path("out.glb")) == {}


@pytest.mark.parametrize("scale", [[1, 1, 1], [-1, 1, 1]])
def test_flat_normals_are_those_of_the_faces_and_smooth_ones_point_from_the_centre(scale):
    scene = alone(lump()[0] * [1, 2, 3] + 7, lump()[1], scale=scale)
    for shading in ("flat", "smooth"):
        gltf = boxlod(scene, "--shading", shading).gltf
        (draw,) = draws(gltf, level=1)
        stored = {name: gltf.accessor(index)[draw.indices] for name, index in draw.primitive["attributes"].items()}
        faces = face_normals(stored["POSITION"].reshape(-1, 3, 3)).repeat(3, 0)
        expected = faces if shading == "flat" else stored["POSITION"] - 7
        assert stored["NORMAL"] == pytest.approx(expected / np.linalg.norm(expected, axis=1)[:, None], abs=1e-5)
        assert volume(stored["POSITION"].reshape(1, 12, 3, 3)) == pytest.approx(6, rel=1e-4)


def test_the_colour_is_the_average_by_area():
    scene = Builder()
    scene.node(mesh=scene.mesh(*grid(1, 4), material=scene.material(colour=[1, 0, 0])), scale=[3, 10, 1])
    scene.node(mesh=scene.mesh(*grid(1, 16), material=scene.material(colour=[0, 0, 1])), translation=[0, 1, 0])
    gltf = boxlod(scene).gltf
    assert colours(gltf, 1) == pytest.approx(np.array([[1, 0, 0], [0, 0, 1]]), abs=1e-3)
    assert colours(gltf, 2) == pytest.approx(np.array([[0.75, 0, 0.25]]), abs=1e-3)


def test_the_colour_takes_in_the_used_part_of_a_texture_and_vertex_colours_in_linear_light():
    scene, (points, faces) = Builder(), grid(1, 4)
    pixels = np.array([[[255, 255, 255, 255], [0, 188, 0, 255], [255, 0, 0, 255], [255, 0, 0, 255]]], np.uint8)
    material = scene.material(colour=[1, 1, 0.5], texture=scene.texture(pixels))
    scene.node(mesh=scene.mesh(points, faces, material=material, TEXCOORD_0=(points[:, ::2] + 0.5) / 2,
                               COLOR_0=np.tile([0.5, 1, 1], (len(points), 1))))
    assert colours(boxlod(scene).gltf, 1)[0] == pytest.approx([0.25, 0.75, 0.25], abs=0.01)


def test_a_given_colour_is_srgb_and_may_blend():
    gltf = boxlod(street(), "--color", "#ffbc0080").gltf
    (material,) = gltf["materials"]
    assert material["pbrMetallicRoughness"]["baseColorFactor"] == pytest.approx([1, 0.503, 0, 0.502], abs=1e-3)
    assert material["alphaMode"] == "BLEND" and "COLOR_0" not in draws(gltf, level=1)[0].primitive["attributes"]


@pytest.mark.parametrize("seed", range(4))
def test_oriented_boxes_fit_turned_geometry(seed):
    random, scene = np.random.default_rng(seed), Builder()
    axes = np.linalg.qr(random.normal(size=(3, 3)))[0]
    root = scene.node(rotation=turn(random.normal(size=3), 50))
    for start in (0, 5):
        points, faces = box([start, 0, 0], [start + 5, 1, 2])
        scene.node(None, root, mesh=scene.mesh(points @ axes, faces))
    gltf = boxlod(scene, "--oriented").gltf
    for level in (1, 2):
        assert volume(boxes(gltf, level)) == pytest.approx(20, rel=1e-3)
        assert not len(outside(vertices(gltf), boxes(gltf, level)))


@pytest.mark.parametrize("options", [[], ["--oriented"]])
@pytest.mark.parametrize("seed", range(5))
def test_boxes_of_random_hierarchies_hold_the_vertices_within_the_stated_error(seed, options):
    random, scene = np.random.default_rng(seed), Builder()
    meshes, nodes = [scene.mesh(lump(cells=6)[0] * random.uniform(0.2, 2, 3), lump(cells=6)[1]) for _ in range(3)], []
    for _ in range(30):
        nodes.append(scene.node(None, random.choice([None, *nodes]), translation=random.normal(size=3) * 3,
                                rotation=turn(random.normal(size=3), random.uniform(0, 360)),
                                scale=random.uniform(0.5, 1.5, 3), mesh=random.choice([None, *meshes])))
    (levels,), gltf = ladders(scene, *options), boxlod(scene, *options).gltf
    points = vertices(gltf)
    for level in levels[1:]:
        solids = boxes(gltf, level["level"])
        assert not len(outside(points, solids))
        corners = np.unique(solids.reshape(-1, 3), axis=0)
        assert max(np.linalg.norm(points - corner, axis=1).min() for corner in corners) < level["error"] * 1.1


def test_boxes_keep_millimetres_at_map_coordinates():
    scene = Builder()
    scene.node(None, scene.node("map"), mesh=scene.mesh(*lump()), translation=[12958095.251, 10, 4865499.752])
    gltf = boxlod(scene).gltf
    assert bounds(gltf, level=1) == pytest.approx(bounds(gltf), abs=1e-4, rel=0)


def test_hidden_parts_have_no_box():
    scene = street()
    scene.node("ghost", 0, mesh=0, translation=[100, 0, 0], extensions={"KHR_node_visibility": {"visible": False}})
    assert bounds(boxlod(scene).gltf, level=LAST)[1, 0] == pytest.approx(20.5, abs=1e-3)


@pytest.mark.parametrize("selection", [[], ["--select", "arm"]])
def test_boxes_enclose_a_turn_between_two_keys_tightly(selection):
    scene = Builder()
    arm = scene.node("arm", scene.node("base", translation=[0, 0, 1]))
    scene.node("hand", arm, mesh=scene.mesh(*lump()), translation=[10, 0, 0])
    scene.animate(arm, "rotation", [0, 1], [turn([0, 0, 1], 7), turn([0, 0, 1], 170)])
    gltf = boxlod(scene, *selection).gltf
    for time in np.linspace(0, 1, 47):
        assert not len(outside(vertices(gltf, time=time), boxes(gltf, time=time)))
    assert bounds(gltf, level=LAST)[1, 1] == pytest.approx(10.5, abs=0.15)


def test_boxes_enclose_each_of_two_animations_and_share_the_motion_of_their_parent():
    scene = Builder()
    cart = scene.node("cart")
    load = scene.node("load", cart, mesh=scene.mesh(*lump()))
    scene.animate(cart, "translation", [0, 1], [[0, 0, 0], [0, 0, 50]])
    scene.animate(load, "translation", [0, 1], [[0, 0, 0], [3, 0, 0]])
    scene.animate(load, "translation", [0, 1, 2], [[0, 0, 0], [0, 4, 0], [0, 0, 0]], "STEP")
    gltf = boxlod(scene, "--select", "load").gltf
    assert bounds(gltf, level=1) == pytest.approx(np.array([[-0.5, -0.5, -0.5], [3.5, 4.5, 0.5]]), abs=1e-4)


def test_the_error_of_a_ball_is_near_the_distance_to_a_corner_and_that_of_a_crate_is_small():
    corner = (math.sqrt(3) - 1) / 2
    assert corner <= ladders(alone(*lump(cells=32)))[0][1]["error"] < 1.3 * corner
    points, faces = box()
    assert ladders(alone(points, np.tile(faces, (20, 1))))[0][1]["error"] < corner / 2


def test_a_level_takes_over_where_its_error_spans_the_pixels_asked_for():
    (levels,) = ladders(street(), "--pixel-error", 3, "--screen-height", 500)
    diameter = math.hypot(21, 4, 1)
    assert [level["error"] / diameter * level["threshold"] * 500 for level in levels[1:]][::2] == pytest.approx([3, 3])


def test_extent_ranges_are_whole_multiples_of_the_extent():
    thresholds = np.array(column(ladders(street(), "--ranges", "extent")[0], "threshold")[1:])
    assert 1 / (2 * thresholds * math.tan(math.radians(30))) == pytest.approx([1, 2, 3])


def test_simplified_levels_come_before_the_boxes_with_materials_and_texture_coordinates():
    scene, (points, faces) = Builder(), grid(2, 32, lambda x, z: np.sin(3 * x) * np.cos(2 * z) / 4)
    material = scene.material(texture=scene.texture(np.full((1, 1, 4), 255, np.uint8)))
    hill = scene.node("hill", scene.node("land"),
                      mesh=scene.mesh(points, faces, material=material, TEXCOORD_0=points[:, ::2]))
    scene.animate(hill, "translation", [0, 1], [[0, 0, 0], [9, 0, 0]])
    gltf = boxlod(scene, "--simplify", "0.5,0.1").gltf
    for level, ratio in ((1, 0.5), (2, 0.1)):
        (draw,) = draws(gltf, level=level, time=1)
        assert len(draw.triangles()) == pytest.approx(2048 * ratio, rel=0.05) and draw.primitive["material"] == material
        texture_coordinates = gltf.accessor(draw.primitive["attributes"]["TEXCOORD_0"])
        assert texture_coordinates + [9, 0] == pytest.approx(draw.positions[:, ::2], abs=1e-6)
    assert len(boxes(gltf, 3)) == 1


def test_simplifying_crosses_flat_faces_and_spares_a_plain_floor():
    scene, (points, faces) = Builder(), lump(cells=24)
    corners = points[faces[24 * 2:-24 * 2]]
    normals = face_normals(corners) / np.linalg.norm(face_normals(corners), axis=1)[:, None]
    scene.node("ball", mesh=scene.mesh(corners.reshape(-1, 3), NORMAL=normals.repeat(3, 0)))
    scene.node("floor", mesh=scene.mesh(*grid(10)))
    ball, floor = draws(boxlod(scene, "--simplify", "0.25").gltf, level=1)
    assert len(ball.triangles()) <= len(corners) / 4 and len(floor.triangles()) == 2


def test_simplifying_crosses_hard_edges_and_keeps_the_normals_that_a_normal_map_needs():
    scene, (points, faces) = Builder(), grid(2, 12, lambda x, z: abs(x))
    corners = points[faces]
    normals = (face_normals(corners) / np.linalg.norm(face_normals(corners), axis=1)[:, None]).repeat(3, 0)
    # Each face has a tangent of its own, so that every edge is hard.
    leans = np.linspace(0, 0.1, len(faces)).repeat(3)[:, None]
    tangents = np.hstack([np.cos(leans) * [0, 0, 1] + np.sin(leans) * np.cross(normals, [0, 0, 1]), leans ** 0])
    material = scene.material(normalTexture={"index": scene.texture(np.full((1, 1, 4), 255, np.uint8))})
    scene.node(mesh=scene.mesh(corners.reshape(-1, 3), material=material, NORMAL=normals, TANGENT=tangents,
                               TEXCOORD_0=corners.reshape(-1, 3)[:, ::2]))
    boxlod(scene, "--simplify", 0.1, "-o", "out.glb")
    gltf = Gltf(Path("out.glb"))
    (draw,) = draws(gltf, level=1)
    stored = {name: gltf.accessor(index)[draw.indices] for name, index in draw.primitive["attributes"].items()}
    # meshoptimizer may fold a triangle over within a plane, where others cover it.
    upwards = face_normals(draw.triangles())[:, 1].repeat(3) > 0
    expected = np.array([[-np.sign(corners[:, 0].mean()), 1, 0] for corners in draw.triangles()])
    assert 12 < len(draw.triangles()) <= 28 and khronos_errors(Path("out.glb")) == {}
    assert stored["NORMAL"][upwards] == pytest.approx(expected.repeat(3, 0)[upwards] / math.sqrt(2), abs=1e-5)
    assert stored["TEXCOORD_0"] == pytest.approx(stored["POSITION"][:, ::2])


def test_simplifying_spares_a_label_with_two_sides():
    scene, (points, faces) = Builder(), grid(1)
    scene.node("ball", mesh=scene.mesh(*lump(cells=24)))
    strip = points * [4, 1, 0.2]
    scene.node("label", mesh=scene.mesh(np.vstack([strip[faces], strip[faces[:, ::-1]] - [0, 0.01, 0]]).reshape(-1, 3)))
    assert len(draws(boxlod(scene, "--simplify", 0.3).gltf, level=1)[1].triangles()) == 4


def test_the_error_of_a_simplified_level_counts_parts_that_vanish():
    (points, faces), scene = grid(10, 16), Builder()
    specks = [[[x, 3, 0], [x, 3, 0.01], [x + 0.01, 3, 0]] for x in range(4)]
    scene.node(mesh=scene.mesh(np.vstack([points[faces], specks]).reshape(-1, 3)))
    assert bounds(boxlod(scene, "--simplify", 0.005).gltf, level=1)[1, 1] == 0
    assert ladders(scene, "--simplify", 0.005)[0][1]["error"] == pytest.approx(3)


def silhouette(file, distance, *options):
    picture = run_tool("scene-render-offscreen", file, "--size", "200x200", "--fov", 40, "--samples", 1, "--background",
                       "transparent", "--target", ",".join(map(str, MIDDLE)),
                       "--eye", ",".join(map(str, MIDDLE + distance * np.array([2, 3, 6]) / 7)), *options)
    return np.argwhere(decode_png(picture.stdout)[..., 3] > 0)


def test_the_renderer_switches_at_each_threshold_and_the_silhouette_moves_less_than_the_pixel_error():
    scene = street()
    scene.json["meshes"][0]["primitives"] = [scene.primitive(*lump(cells=24))]
    (levels,) = ladders(scene, "--simplify", 0.1, "--pixel-error", 6, "--screen-height", 200, "-o", "out.glb")
    for level in range(1, len(levels)):
        angle = math.atan(math.tan(math.radians(20)) * levels[level]["threshold"])
        distance = math.hypot(21, 4, 1) / 2 / math.sin(angle)
        finer, coarser = silhouette("out.glb", distance * 0.97), silhouette("out.glb", distance * 1.03)
        assert np.array_equal(finer, silhouette("out.glb", distance * 0.97, "--lod", level - 1))
        assert np.array_equal(coarser, silhouette("out.glb", distance * 1.03, "--lod", level))
        apart = np.linalg.norm(finer[:, None] - silhouette("out.glb", distance * 0.97, "--lod", level), axis=2)
        assert max(apart.min(0).max(), apart.min(1).max()) <= 6


def reach(mask, other):
    """How far, in pixels, one silhouette stands out from another."""
    around = np.pad(other, 1)
    rim = np.argwhere(other & ~(around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]))
    return max((np.linalg.norm(rim - pixel, axis=1).min() for pixel in np.argwhere(mask & ~other)), default=0)


@pytest.mark.parametrize("file", [ROOT / "examples/town.glb", *scene_files(CORPUS / "props")],
                         ids=lambda file: file.name)
def test_silhouettes_differ_by_two_pixels_of_1080_at_most_at_the_default_thresholds(run, file):
    (levels,), side = ladders(run("scene-convert", file).stdout, "--simplify", 0.3, "-o", "out.glb"), 160
    low, high = bounds(Gltf(Path("out.glb")), level=LAST)
    for level in levels[1:]:
        # From where a view of 35 degrees switches, magnified so that the object fills the picture.
        angle = math.atan(math.tan(math.radians(17.5)) * level["threshold"])
        eye = (low + high) / 2 + np.linalg.norm(high - low) / 2 / math.sin(angle) * np.array([2, 3, 6]) / 7
        finer, coarser = (decode_png(run(
            "scene-render-offscreen", "out.glb", "--size", side, "--fov", math.degrees(2 * angle), "--pass", "id",
            "--eye", ",".join(map(str, eye)), "--target", ",".join(map(str, (low + high) / 2)),
            "--lod", index).stdout)[..., :3].any(2) for index in (level["level"] - 1, level["level"]))
        rounding = math.sqrt(2)
        assert (max(reach(finer, coarser), reach(coarser, finer)) - rounding) * level["threshold"] * 1080 / side <= 2


def test_names_puts_the_levels_beside_the_original():
    gltf = boxlod(street(), "--select", "house_1", "--lod-format", "names").gltf
    children = [gltf.names()[child] for child in gltf.node("street")["children"]]
    assert children == ["house_0", "house_1_LOD0", "house_1_LOD1", "house_1_LOD2", "house_2"] and not hosts(gltf)
    assert bounds(gltf, "house_1_LOD2") == pytest.approx(bounds(gltf, "house_1_LOD0"), abs=1e-4)


def test_files_writes_each_level_as_a_plain_scene(run):
    run("scene-boxlod", street().write(Path("street.glb")), "--lod-format", "files", "--out-dir", "out")
    files = sorted(Path("out").iterdir())
    assert [file.name for file in files] == [f"street_LOD{level}.glb" for level in range(4)]
    assert [len(triangles(Gltf(file))) for file in files] == [1536, 144, 36, 12]
    assert not any(hosts(Gltf(file)) for file in files) and khronos_errors(*files) == {}


def test_one_level_replaces_the_selection_and_takes_its_data_away():
    gltf = boxlod(street(), "--select", "house_*", "--level", "last").gltf
    assert gltf.names() == ["street", "house_0", "house_1", "house_2"] and len(gltf["meshes"]) == 3
    assert bounds(gltf, "house_2") == pytest.approx(np.array([[19.5, -0.5, 4.5], [20.5, 3.5, 5.5]]), abs=1e-4)


RUNS = [[], ["--select", "house_*"], ["--lod-format", "names"], ["--select", "house_*", "--lod-format", "names"],
        ["--simplify", "0.5"]]


@pytest.mark.parametrize("first", RUNS)
@pytest.mark.parametrize("second", RUNS)
def test_a_second_run_replaces_the_first(first, second):
    scene = street()
    scene.node("well", mesh=0)
    again, once = boxlod(boxlod(scene, *first).stdout, *second).gltf, boxlod(scene, *second).gltf
    assert (again.names(), len(again["meshes"])) == (once.names(), len(once["meshes"]))
    assert len(hosts(again)) == len(hosts(once)) and len(again["materials"]) == len(once["materials"])


def test_several_roots_are_one_object_and_lights_stay_on():
    scene = street()
    scene.json["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "point"}]}}
    light = {"KHR_lights_punctual": {"light": 0}}
    scene.node("sun", extensions=light)
    scene.node("bulb", scene.node("lamp", mesh=0, translation=[-5, 0, 0]), extensions=light, translation=[0, 2, 0])
    gltf = boxlod(scene).gltf
    (host,) = hosts(gltf)
    assert [gltf.names()[child] for child in host["children"]] == ["street", "lamp"]
    assert gltf.index("sun") in gltf.roots()
    (bulb,) = gltf["nodes"][extension(host, "MSFT_lod")["ids"][-1]]["children"]
    assert (gltf["nodes"][bulb]["translation"], gltf["nodes"][bulb]["extensions"]) == ([-5, 2, 0], light)


def test_levels_from_elsewhere_and_other_scenes_stay():
    scene = street()
    scene.json["scenes"].append({"nodes": [0]})
    gltf = boxlod(scene).gltf
    assert len(triangles(gltf, scene=1, level=LAST)) == 1536 and len(boxes(gltf)) == 1

    scene = alone(*lump(), extensions={"MSFT_lod": {"ids": [1]}})
    scene.add("nodes", name="coarse", mesh=scene.mesh(*lump(cells=4)))
    gltf = boxlod(boxlod(scene).stdout).gltf
    assert extension(gltf.node("thing"), "MSFT_lod")["ids"] == [gltf.index("coarse")] and len(hosts(gltf)) == 2


@pytest.mark.parametrize("options, words", [
    (["--simplify", "0.1,0.5"], "falling"), (["--simplify", "1"], "between 0 and 1"), (["--pixel-error", "0"], "above"),
    (["--max-levels", "0"], "at least"), (["--lod-format", "files"], "--out-dir"),
    (["--level", "1", "--lod-format", "names"], "--level"), (["-o", "a.glb", "--report", "./a.glb"], "--report")])
def test_options_that_make_no_sense_are_refused(run, options, words):
    assert words in run("scene-boxlod", *options, stdin=street().glb(), status=2).error


def test_babylon_steps_through_the_levels():
    boxlod(street(), "-o", "out.glb")
    shown = subprocess.check_output(["node", Path(__file__).with_name("babylon_levels.mjs"), "out.glb", "4"])
    assert json.loads(shown) == [12, 36, 144, 1536]


def animation_times(gltf):
    for index, animation in list(enumerate(gltf["animations"]))[:3]:
        end = max(gltf.accessor(sampler["input"]).max() for sampler in animation["samplers"])
        yield from ({"animation": index, "time": end * share} for share in (0.13, 0.41, 0.77))


@pytest.mark.parametrize("file", scene_files(CORPUS / "gltf"), ids=lambda file: file.name)
def test_real_assets_lie_inside_every_level_and_costs_fall(run, file):
    source = run("scene-convert", file, "--decompress").stdout
    original, gltf = Gltf(source), boxlod(source).gltf
    for levels in ladders(source):
        costs = list(zip(column(levels, "triangles"), column(levels, "drawCalls")))
        assert all(b[0] <= a[0] and b[1] <= a[1] and a != b for a, b in zip(costs, costs[1:]))
        for moment in [{}, *animation_times(original)] if levels[1:] else []:
            points = vertices(original, **moment)
            points = np.vstack([points[::1 + len(points) // 4000], points[points.argmin(0)], points[points.argmax(0)]])
            for level in range(1, len(levels)):
                assert not len(outside(points, boxes(gltf, level, **moment)))


@pytest.mark.parametrize("options", [[], ["--simplify", "0.5", "--oriented", "--lod-format", "names"],
                                     ["--simplify", "0.5", "--level", "1"]])
def test_real_assets_get_no_new_validator_error(run, corpus, options):
    run("scene-boxlod", corpus / "gltf", "--out-dir", "out", *options)
    for file, errors in khronos_errors(*scene_files(Path("out"))).items():
        source = corpus / "gltf" / file.relative_to("out")
        assert {error["code"] for error in errors} <= {e["code"] for e in khronos_errors(source).get(source, [])}, file
