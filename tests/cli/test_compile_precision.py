"""--quantize and Draco keep shapes, contacts and texels."""
import numpy as np
import pytest

from harness import Builder, Gltf, box, draws, grid, run_tool, triangles, turn
from harness.builder import smooth_normals

lossy = pytest.mark.parametrize("options", [["--quantize"], ["--compress", "draco"]], ids=["quantize", "draco"])


def rounded(scene, options):
    small = run_tool("scene-compile", *options, stdin=scene.glb()).stdout
    return run_tool("scene-convert", "--decompress", stdin=small).gltf


def farthest(points, others):
    """How far one of `points` is from the nearest of `others`, at most."""
    points, others = (np.unique(np.reshape(some, (-1, np.shape(some)[-1])), axis=0) for some in (points, others))
    return np.linalg.norm(points[:, None] - others, axis=2).min(1).max()


def moved(scene, options):
    return farthest(triangles(Gltf(scene.glb())), triangles(rounded(scene, options)))


def attribute(gltf, semantic):
    return np.vstack([gltf.accessor(draw.primitive["attributes"][semantic]) for draw in draws(gltf)])


def wing(width):
    """A fan from a far point to a jagged border at x = 0."""
    border = [[0, 3 * np.sin(z), 7.3 * z] for z in range(8)]
    faces = [[8, z, z + 1] for z in range(7)]
    return np.array([*border, [width, 1.234, 20.1]]), np.array(faces)


@lossy
@pytest.mark.parametrize("how", ["primitives", "nodes", "turned", "morphed", "unselected"])
def test_a_shared_border_stays_closed(options, how):
    scene = Builder()
    scene.node("west", mesh=scene.mesh(*wing(-1000), material=scene.material(colour=[1, 0, 0])))
    points, faces = wing(130)
    if how == "turned":
        scene.node(mesh=scene.mesh(points * [-1, 1, -1] - [0, 0.37, 0], faces), rotation=turn([0, 1, 0], 180),
                   translation=[0, 0.37, 0], extras={"id": 1})
    elif how == "morphed":
        scene.node(mesh=scene.mesh(points, faces, targets=[{"POSITION": scene.accessor(points * 0)}]))
    else:
        scene.node(mesh=scene.mesh(points, faces), extras={"id": 1} if how == "nodes" else None)
    corners = triangles(rounded(scene, options + ["--select", "west"] * (how == "unselected")))
    west = corners[:, :, 0].mean(1) < 0
    a, b = (side[abs(side[..., 0]) < 1] for side in (corners[west], corners[~west]))
    assert farthest(a, b) < (1e-9 if how in ("primitives", "nodes") else 1.5e-4)


def test_draco_gives_a_small_model_the_same_border_in_each_primitive():
    scene = Builder()
    for width, material in ((-1000, scene.material(colour=[1, 0, 0])), (130, None)):
        scene.node(mesh=scene.mesh(*wing(width), material=material), scale=[1e-4] * 3)
    corners = triangles(rounded(scene, ["--compress", "draco"]))
    assert farthest(*(side[abs(side[..., 0]) < 1e-4] for side in np.split(corners, 2))) == 0


@lossy
def test_instances_that_touch_stay_together(options):
    scene = Builder()
    mesh = scene.mesh(*box([0, 0, 0], [100, 33.3333, 71.7]))
    for index in range(3):
        scene.node(mesh=mesh, translation=[0, 33.3333 * index, 0])
    assert moved(scene, options) < 3e-5


@lossy
def test_tiles_whose_vertices_are_map_coordinates_keep_their_heights(options):
    scene, (points, faces) = Builder(), grid(64, 4, lambda x, z: np.sin(z) / 3)
    for index in range(2):
        scene.node(mesh=scene.mesh(points + [500_000, 0, 5_400_000], faces), translation=[64 * index, 0, 0],
                   extras={"tile": index})
    assert moved(scene, options) < 1e-6


@lossy
def test_a_rail_keeps_its_section(options):
    scene = Builder()
    scene.node(mesh=scene.mesh(*box([0, 0, 0], [5000, 0.03, 0.02])))
    assert moved(scene, options) < 1e-3


@lossy
def test_a_kerb_in_a_wide_surface_keeps_its_height(options):
    scene, (points, faces) = Builder(), grid(3000, 10)
    points[1] = points[0] + [0, 0.02, 0.01]
    scene.node(mesh=scene.mesh(points, faces))
    assert moved(scene, options) < 2e-3


@lossy
@pytest.mark.parametrize("apart", [False, True])
def test_a_decal_stays_above_its_tilted_floor(options, apart):
    scene, (points, faces) = Builder(), grid(1)
    for size, lift, extras in ((500, 0, None), (30, 0.004, {"id": 1} if apart else None)):
        sheet = points * size + [size / 7, lift, 0]
        scene.node(mesh=scene.mesh(sheet + sheet[:, :1] * [0, 0.1371, 0], faces), extras=extras)
    assert moved(scene, options) < 5e-4


@pytest.mark.parametrize("mode", [0, 1])
def test_close_points_and_lines_stay_apart(mode):
    scene, points = Builder(), np.array([[x, y, 0] for y in (0, 0.01, 0.02) for x in (0, 4000)])
    scene.node(mesh=scene.mesh(points, mode=mode))
    assert farthest(points, draws(rounded(scene, ["--quantize"]))[0].positions) < 1e-3


@lossy
@pytest.mark.parametrize("width, span, scale", [(16384, 1, 1), (1024, 1, 200), (1024, 900, 1)])
def test_texture_coordinates_stay_within_a_sixteenth_of_a_texel(options, width, span, scale):
    scene, (points, faces) = Builder(), grid(1, 4)
    material = scene.material(texture=scene.texture(np.zeros((1, width, 4), "u1")))
    scene.use("KHR_texture_transform")
    scene.json["materials"][material]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = {
        "KHR_texture_transform": {"scale": [scale, scale]}}
    uv = (np.random.default_rng(1).random((len(points), 2)) * span).astype("f4")
    scene.node(mesh=scene.mesh(points, faces, material=material, TEXCOORD_0=uv))
    assert farthest(uv, attribute(rounded(scene, options), "TEXCOORD_0")) * width * scale < 1.001 * 2 ** 0.5 / 16


@lossy
def test_ids_bright_colours_and_gentle_normals_are_kept(options):
    scene, (points, faces) = Builder(), grid(1, 8, lambda x, z: (x * x + z * z) / 200)
    ids, normals = np.arange(len(points)) + 16e6, smooth_normals(points, faces)
    colours = np.linspace(0, 1, len(points))[:, None] ** 8 * [900, 1, 1]
    scene.node(mesh=scene.mesh(points, faces, NORMAL=normals, COLOR_0=colours, _FEATURE_ID_0=ids))
    gltf = rounded(scene, options)
    assert sorted(attribute(gltf, "_FEATURE_ID_0").ravel()) == ids.tolist()
    assert farthest(colours, attribute(gltf, "COLOR_0")) < 3e-4 and farthest(normals, attribute(gltf, "NORMAL")) < 1e-3


def test_ordinary_parts_are_still_quantised_whether_they_touch_or_not():
    scene = Builder()
    for low in (0, 1, 5):
        scene.node(mesh=scene.mesh(*box([low, 0, 0], [low + 1, 1, 1])), extras={"id": low})
    gltf = rounded(scene, ["--quantize"])
    assert [gltf["accessors"][draw.primitive["attributes"]["POSITION"]]["componentType"]
            for draw in draws(gltf)] == [5123] * 3


@lossy
def test_a_node_that_stretches_its_mesh_does_not_stretch_the_steps(options):
    points, faces = grid(2, 14, lambda x, z: 0.0003 * np.sin(3 * x) * np.cos(2 * z))
    scene = Builder()
    scene.node("relief", mesh=scene.mesh(points, faces), scale=[1, 1000, 1], extras={"stays": True})
    assert moved(scene, options) < 2 / 8192
