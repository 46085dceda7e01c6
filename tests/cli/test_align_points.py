"""scene-align-terrain points, and elevation grids."""
import csv
import json
from functools import partial
from pathlib import Path
from typing import Callable

import numpy as np
import pytest
from pytest import approx

from ground import geotiff, prop, terrain, unit
from harness import Builder, bounds, box, encode_png, khronos_errors, triangles, vertices

# Rows run from north to south.
HEIGHTS = np.array([[10, 20, 30], [40, 50, 60], [70, 80, 90]])
HEADER = "ncols 3\nnrows 3\nxllcorner 1000\nyllcorner 1970\ncellsize 10\nNODATA_value -1\n"


@pytest.fixture
def points(run):
    return lambda text, ground, *options, **more: run("scene-align-terrain", "points", "--terrain", ground, *options,
                                                      stdin=text.encode(), **more)


@pytest.fixture
def heights(points):
    """The heights at pairs of x and z, or None where there is no ground."""
    def at(ground, pairs, *options):
        found = points(json.dumps(pairs), ground, "--on-miss", "keep", *options).report["points"]
        return [point["y"] if point["normal"] else None for point in found]
    return at


def ascii_grid(header=HEADER, samples=HEIGHTS, name="grid.asc"):
    Path(name).write_text(header + "\n".join(" ".join(map(str, row)) for row in samples))
    return name


def rows(result):
    return list(csv.DictReader(result.text.splitlines(keepends=True)))


@pytest.mark.parametrize("text", [
    'name,x,y,z\n"a, b",1.5,9,-2\n',
    '\ufeffSurvey of May;;;\r\n;;;\r\nname;X;Y;Z\r\na, b;1,5;9;-2\r\n;;;\r\n',
    'sep=,\n"z","name","x (m)"\r"-2","a, b","1,5"',
    "name\tx\ty\tz\na, b\t+1.5e0\t\t\u22122\n",
    '[{"name": "a, b", "position": [1.5, 9, -2]}]',
])
def test_lists_as_users_save_them_give_one_result(points, text):
    (row,) = rows(points(text, terrain(lambda x, z: x), "--format", "csv"))
    x, y, z, nx, slope = ([float(row[key]) for key in row if key.lower().removeprefix("position_").split()[0] == name]
                          for name in ("x", "y", "z", "nx", "slope"))
    assert (row["name"], x + y + z + nx + slope) == ("a, b", approx([1.5, 1.5, -2, -0.5 ** 0.5, 45]))


@pytest.mark.parametrize("text, cause", [
    ("x,y,z\n1,2,3\n1,two,3\n", "line 3: y is 'two'"), ("x,y,z\n1,5,2,3\n", "line 2: 4 cells"),
    ('x,z\n"1,234",2\n', "decimals or thousands"), ("a,b,c\n1,2,3\n", "line 1: expected headings"),
    ("x,y\n1,2\n", "x and z"), ("x,y,z\nnan,1,2", "not a number"), ("[[1,2,3],[1,2]]", "element 1"), ("", "empty"),
    ("name,x,z\na,1,2\nTotal,1,2\n", "line 3: the last row looks like a row of totals")])
def test_an_unclear_list_is_refused_with_its_cause(points, text, cause):
    assert cause in points(text, terrain(), status=2).error


def test_points_are_projected_or_clamped(points):
    found = points("[[0, 2, 0], [1, -3, 0]]", terrain(), "--direction", "2,-1,0").report["points"]
    assert [[point[axis] for axis in "xyz"] for point in found] == [[4, 0, 0], [1, 0, 0]]


def test_points_are_aligned_as_one_body_to_a_base(points):
    found = points("[[0, 1, 0], [1, 0, 0]]", terrain(lambda x, z: x), "--base", "2,9,3", "--mode", "normal").report
    assert np.array([[point[axis] for axis in "xyz"] for point in found["points"]]) == approx(
        np.array([unit(-1, 1, 0), unit(1, 1, 0)]) + [2, 2, 3])


def test_a_point_that_misses_fails_or_is_kept_or_removed(points):
    text = "x,y,z\n0,1,0\n99,1,0\n"
    assert "point 2" in points(text, terrain(), status=1).stderr
    assert [(row["y"], row["slope"]) for row in rows(points(text, terrain(), "--on-miss", "keep"))] == [
        ("0", "0"), ("1", "")]
    assert len(rows(points(text, terrain(), "--on-miss", "remove"))) == 1


def test_no_height_is_made_up_for_a_point_without_one(points):
    text, ground = "x,z\n1,2\n99,0\n", terrain(lambda x, z: x)
    kept = points(text, ground, "--on-miss", "keep", "--direction", "1,-1,0")
    assert [(row["x"], row["y"]) for row in rows(kept)] == [("1", "1"), ("99", "")]
    assert points(text, ground, "--on-miss", "keep", "--json").report["points"][1]["y"] is None
    assert [row["y"] for row in rows(points(text, ground, "--base", "3,9,0"))] == ["3", "3"]
    Path("model.glb").write_bytes(prop())
    assert bounds(points(text, ground, "--on-miss", "keep", "--instance", "model.glb").gltf, "point_2")[0, 1] == 0


def test_a_second_run_replaces_the_normals_of_the_first(points):
    first = points("[[1, 2]]", terrain(lambda x, z: x)).text
    (row,) = rows(points(first, terrain(), "--format", "csv"))
    assert row == {"x": "1", "y": "0", "z": "2", "normal_x": "0", "normal_y": "1", "normal_z": "0", "slope": "0"}


def test_x_and_y_are_taken_as_map_positions_only_where_they_lie_on_the_map(points):
    assert "east and north" in points("X,Y,Z\n1012,1985,50\n", ascii_grid()).stderr
    assert points("x,y,z\n1,1985,2\n", ascii_grid()).stderr == ""


@pytest.mark.parametrize("options, cause", [(["-o", "out.glb"], "--instance"), (["--select", "tree"], "extract")])
def test_options_for_scenes_are_refused_for_points(points, options, cause):
    assert cause in points("x,z\n1,2\n", terrain(), *options, status=2).error


def test_a_model_stands_at_each_point_with_one_mesh_and_its_own_animation(points):
    model = Builder()
    model.animate(model.node("part", mesh=model.mesh(*box((-2, 3, -1), (2, 4, 1)))), "translation", [0, 1],
                  [[0, 0, 0], [0, 1, 0]])
    result = points("name,x,z,heading,scale\na,4,0,,\nb,-8,2,90,2\n", terrain(lambda x, z: x / 2),
                    "--instance", model.write(Path("model.glb")))
    assert bounds(result.gltf, "a") == approx(np.array([[2, 2, -1], [6, 3, 1]]))
    assert bounds(result.gltf, "b", time=1) == approx(np.array([[-10, -2, -2], [-6, 0, 6]]))
    assert len(result.gltf["meshes"]) == 1
    Path("out.glb").write_bytes(result.stdout)
    assert khronos_errors(Path("out.glb")) == {}


def png_grid():
    Path("grid.png").write_bytes(encode_png((HEIGHTS * 500).astype(np.uint16)[..., None]))
    return "grid.png", "--cell-size", 10, "--height-scale", 0.002


def typed_grid(kind):
    return [geotiff("grid.tif", HEIGHTS.astype(kind))]


GRIDS: dict[str, Callable[[], list[str]]] = {
    "ascii": lambda: [ascii_grid()],
    "ascii by centre": lambda: [ascii_grid("\ufeffNCOLS 3\r\nNROWS 3\r\nXLLCENTER 1005,0\r\nYLLCENTER 1975\r\n"
                                           "DX 10\r\nDY 10\r\n\r\n", name="GRID.ASC")],
    **{kind: partial(typed_grid, kind) for kind in ("u1", "i2", "u2", "i4", "f8")},
    "tiled": lambda: [geotiff("grid.tif", HEIGHTS.astype("f4"), tile=16)],
    "pixel is point": lambda: [geotiff("grid.tif", HEIGHTS.astype("f4"), (1005, 1995), keys={1024: 1, 1025: 2})],
    "bottom up": lambda: [geotiff("grid.tif", HEIGHTS[::-1].astype("f4"), None, tags={
        34264: ("d", [10, 0, 0, 1000, 0, 10, 0, 1970, *[0] * 7, 1])})],
    "scaled": lambda: [geotiff("grid.tif", (HEIGHTS * 2 - 10).astype("i2"), tags={42112: ("B", (
        b'<GDALMetadata><Item name="OFFSET" sample="0" role="offset">5</Item>'
        b'<Item name="SCALE" sample="0" role="scale">0.5</Item></GDALMetadata>\0'
    ))})],
}


@pytest.mark.parametrize("make", [*GRIDS.values(), png_grid], ids=[*GRIDS, "png"])
def test_a_grid_has_its_centre_at_the_origin_east_along_x_and_north_against_z(run, heights, make):
    name, *options = make()
    assert heights(name, [[0, 0], [10, 0], [0, -10], [-5, 2.5], [11, 0]], *options) == [50, 60, 20, 52.5, None]
    mesh = run("scene-convert", name, *options).gltf
    assert vertices(mesh)[:, 1] == approx(50 + vertices(mesh) @ [1, 0, 3])
    assert len(triangles(mesh)) == 8


@pytest.mark.parametrize("make", GRIDS.values(), ids=GRIDS)
def test_the_geo_origin_is_a_map_position(heights, make):
    assert heights(*make(), [[0, 0], [20, 20]], "--geo-origin", "1005,1995") == [10, 90]


def test_a_later_run_takes_the_recorded_origin(run):
    once = run("scene-align-terrain", "--terrain", ascii_grid(), "--geo-origin", "1005,1995", stdin=prop())
    assert bounds(once.gltf)[0, 1] == 10
    twice = run("scene-align-terrain", "--terrain", ascii_grid(), "--include-terrain", stdin=once.stdout).gltf
    assert bounds(twice, "prop")[0, 1] == 10
    assert bounds(twice, "terrain") == approx(np.array([[0, 10, 0], [20, 90, 20]]))


def test_no_data_is_a_hole(run, heights):
    holed = np.where(HEIGHTS == 20, -1, HEIGHTS)
    for name in (ascii_grid(samples=holed), geotiff("a.tif", holed.astype("i2"), nodata=-1),
                 geotiff("b.tif", np.where(holed < 0, np.nan, holed).astype("f4"))):
        assert heights(name, [[0, -10], [4, -6], [-8, -4], [8, -4]]) == [None, None, 30, 46]
        assert bounds(run("scene-convert", name).gltf)[:, 1] == approx([10, 90])


def test_degrees_become_local_metres(run, points):
    # On WGS 84, a degree at 60 north is 55,800 m of longitude and 111,412 m of latitude.
    header = "ncols 3\nnrows 3\nxllcenter 9.999\nyllcenter 59.999\ncellsize 0.001\n"
    for name in (ascii_grid(header), geotiff("a.tif", HEIGHTS.astype("i2"), (9.9985, 60.0015), (0.001, 0.001),
                                             {1024: 2, 2048: 4326})):
        assert bounds(run("scene-convert", name).gltf)[1] == approx([55.8, 90, 111.412], abs=1e-3)
        (row,) = rows(points("lat,lon\n60.0005,10\n", name))
        assert [float(row[axis]) for axis in "xyz"] == approx([0, 35, -55.706], abs=1e-3)


def test_feet_become_metres(run):
    Path("grid.prj").write_text('PROJCS["local",UNIT["Foot",0.3048]]')
    for name in (ascii_grid(), geotiff("a.tif", HEIGHTS.astype("i2"), keys={1024: 1, 3076: 9002})):
        assert bounds(run("scene-convert", name).gltf)[1] == approx([3.048, 27.432, 3.048])


def test_millimetres_hold_at_map_coordinates(heights):
    name = ascii_grid(HEADER.replace("1000", "9999985").replace("1970", "9999985"))
    assert heights(name, [[1e7 + 0.001, -1e7]], "--geo-origin", "0,0") == approx([50.001], abs=1e-6)


def test_a_grid_and_its_mesh_are_the_same_surface(run, heights):
    rng = np.random.default_rng(1)
    samples = np.where(rng.random((40, 53)) < 0.1, -1, rng.integers(0, 30, (40, 53)))
    name = geotiff("grid.tif", samples.astype("i2"), tile=16, nodata=-1)
    run("scene-convert", name, "-o", "mesh.glb")
    pairs = rng.uniform(-280, 280, (2000, 2)).tolist()
    for options in ([], ["--direction", "3,-1,2"]):
        assert heights(name, pairs, *options) == approx(heights("mesh.glb", pairs, *options), abs=1e-6)


@pytest.mark.parametrize("name, content, cause", [
    ("a.asc", HEADER + "1 2 3 4", "ends after 4 of the 9"), ("a.asc", HEADER + "1 " * 10, "end of the file"),
    ("a.asc", HEADER + "1 x", "line 7"), ("a.asc", "ncols 99999\nnrows 99999\n1", "limit"),
    ("a.asc", HEADER.replace("cellsize 10", "cellsize 0") + "1 " * 9, "cell size"),
    ("a.asc", HEADER + "-1 " * 9, "data"), ("a.tif", "II*\0junk", "TIFF"), ("a.png", "junk", "PNG")])
def test_a_broken_grid_is_refused_with_its_cause(run, name, content, cause):
    Path(name).write_text(content)
    for arguments in (["scene-convert", name], ["scene-align-terrain", "--terrain", name]):
        message = run(*arguments, stdin=prop(), status=2).error
        assert name in message and cause in message


def test_a_png_needs_its_scales(run):
    assert "--cell-size" in run("scene-convert", png_grid()[0], status=2).error


REAL_GRIDS = ["etopo1_1deg.tif", "pre_runout_DEM_metres.asc", "srtm_colorado_degrees.asc", "srtm_utm32n_N00E010.tif"]


@pytest.mark.parametrize("name", REAL_GRIDS)
def test_a_real_truck_stands_on_each_real_grid(run, corpus, heights, name):
    ground = corpus / "terrain" / name
    placed = run("scene-align-terrain", corpus / "props/racing/vehicle-truck-red.glb", "--terrain", ground)
    low, high = bounds(placed.gltf)
    assert heights(ground, [((low + high) / 2)[::2].tolist()]) == approx([low[1]], abs=1e-4)


@pytest.mark.parametrize("name", REAL_GRIDS)
def test_a_road_and_the_shadow_of_a_real_house_lie_on_each_real_grid(run, corpus, examples, heights, name):
    ground = corpus / "terrain" / name
    house = run("scene-align-terrain", corpus / "props/city/building-small-a.glb", "--terrain", ground).stdout
    shaded = run("scene-align-terrain", "shadow", "--terrain", ground, "--direction", "1,-2,1", stdin=house).gltf
    draped = run("scene-align-terrain", "drape", examples / "road.glb", "--terrain", ground).gltf
    for corners, lift in ((triangles(shaded, shaded.names()[-1]), 0.04), (triangles(draped), 0.02)):
        centres = corners.mean(1)
        assert heights(ground, centres[:, ::2].tolist()) == approx(centres[:, 1] - lift, abs=1e-3, rel=0)


def test_points_on_each_rim_of_a_mesh_land(run):
    rim = [(x, z) for x in (-32, 0.5, 32) for z in (-32, 0.5, 32)]
    ground = terrain(lambda x, z: x / 2, cells=64)
    listed = "".join(f"{x},{z}\n" for x, z in rim).encode()
    landed = run("scene-align-terrain", "points", "--terrain", ground, "--json", stdin=listed).report["points"]
    assert [point["y"] for point in landed] == approx([x / 2 for x, z in rim])


def test_a_point_on_a_crease_gets_one_normal_whatever_else_is_listed(run):
    ground = terrain(lambda x, z: abs(x % 2 - 1), cells=64)
    rows = [f"{x},0.25\n" for x in range(-8, 9)]

    def normals(text):
        landed = run("scene-align-terrain", "points", "--terrain", ground, "--json", stdin=text.encode()).report
        return [point["normal"] for point in landed["points"]]
    assert normals("".join(rows)) == [normals(row)[0] for row in rows]


def test_the_mesh_of_a_vast_grid_keeps_its_millimetres_around_the_geo_origin(run):
    ground = geotiff("vast.tif", np.zeros((2, 201), "f4"), corner=(0, 0), step=(100_000.1, 10))
    mesh = run("scene-convert", ground, "--geo-origin", "50000.3,-10").gltf
    assert vertices(mesh)[:, 0].min() == approx(50_000.05 - 50_000.3, abs=1e-3)
