"""What an elevation grid's file says of its units, holes and place, and scenes that keep their places on a map."""
import csv
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from ground import geotiff, prop, terrain
from harness import BIN, Builder, bounds, box, encode_png, khronos_errors, vertices

HEIGHTS = np.array([[10, 20, 30], [40, 50, 60], [70, 80, 90]], "f4")
HEADER = "ncols 3\nnrows 3\nxllcorner 1000\nyllcorner 1970\ncellsize 10\n"
SAMPLES = "10 20 30\n40 50 60\n70 80 90\n"
UTM = {1024: 1, 3072: 32632}
DEGREES = {1024: 2, 2048: 4326}
SURVEY_FOOT = 1200 / 3937
ESRI_UTM = ('PROJCS["WGS_1984_UTM_Zone_32N",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,'
            '298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],'
            'PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],PARAMETER["False_Northing",0.0],'
            'PARAMETER["Central_Meridian",9.0],PARAMETER["Scale_Factor",0.9996],PARAMETER["Latitude_Of_Origin",0.0],'
            'UNIT["Meter",1.0]]')


def save(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def metadata(**roles):
    items = "".join(f'<Item name="{role}" sample="0" role="{role}">{value}</Item>' for role, value in roles.items())
    return {42112: ("B", f"<GDALMetadata>{items}</GDALMetadata>\0".encode())}


def band_xml(content):
    return f'<PAMDataset><PAMRasterBand band="1">{content}</PAMRasterBand></PAMDataset>'


def record(gltf):
    return gltf["extras"]["libscene"]["geoOrigin"]


def placed(origin=None, center=None, name="prop"):
    """A box of 2 m that stands on its world's origin."""
    scene = Builder()
    scene.node(name, mesh=scene.mesh(*box((-1, 0, -1), (1, 2, 1))))
    if origin:
        scene.json["extras"] = {"libscene": {"version": 1, "geoOrigin": origin}}
    if center:
        scene.json.update(extensions={"CESIUM_RTC": {"center": center}}, extensionsUsed=["CESIUM_RTC"])
    return scene.write(Path(f"{name}.glb"))


def foot_of(gltf, name):
    low, high = bounds(gltf, name)
    return [(low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2]


@pytest.fixture
def landed(run):
    def points(text, ground, *options):
        return run("scene-align-terrain", "points", "--terrain", ground, "--json", *options,
                   stdin=text.encode()).report["points"]
    return points


@pytest.mark.parametrize("keys, tags, top", [
    ({4096: 6360}, {}, 90 * SURVEY_FOOT), ({4099: 9002}, {}, 90 * 0.3048),
    ({4096: 5703, 4099: 9003}, {}, 90 * SURVEY_FOOT), ({4096: 5715}, {}, -10),
    ({}, metadata(unittype="ft"), 90 * 0.3048), ({}, metadata(unittype="Centimetres"), 0.9),
    ({4096: 6360}, metadata(scale=2, offset=20), 200 * SURVEY_FOOT), ({4096: 5715}, metadata(offset=5), -15)])
def test_heights_become_metres_upwards(convert, keys, tags, top):
    name = geotiff("a.tif", HEIGHTS, keys=UTM | keys, tags=tags)
    assert bounds(convert(name))[1] == approx([10, top, 10], rel=1e-6)


def test_heights_in_metres_stay_so_on_a_map_in_feet(convert):
    name = geotiff("a.tif", HEIGHTS, (6e6, 2e6), keys={1024: 1, 3072: 2227, 4096: 5703})
    assert bounds(convert(name))[1] == approx([10 * SURVEY_FOOT, 90, 10 * SURVEY_FOOT])


def alpha_grid(kind):
    samples = np.dstack([HEIGHTS, np.where(HEIGHTS == 90, 0, 255)]).astype(kind)
    return [geotiff("a.tif", samples, tags={277: ("H", [2]), 338: ("H", [2])})]


def mask_file():
    flags = b'<GDALMetadata><Item name="INTERNAL_MASK_FLAGS_1">2</Item></GDALMetadata>\0'
    geotiff("a.tif.msk", np.where(HEIGHTS == 90, 0, 255).astype("u1"), tags={42112: ("B", flags)})
    return [geotiff("a.tif", HEIGHTS.astype("i2"))]


def no_data_file():
    save("a.tif.aux.xml", band_xml("<NoDataValue>90</NoDataValue>"))
    return [geotiff("a.tif", HEIGHTS)]


def alpha_picture():
    samples = np.dstack([HEIGHTS, np.where(HEIGHTS == 90, 0, 65535)]).astype("u2")
    return [save("a.png", encode_png(samples)), "--cell-size", 10, "--height-scale", 1]


@pytest.mark.parametrize("make", [lambda: alpha_grid("u2"), lambda: alpha_grid("f4"), mask_file, no_data_file,
                                  alpha_picture])
def test_a_masked_sample_is_a_hole(convert, make):
    assert sorted(vertices(convert(*make()))[:, 1]) == [10, 20, 30, 40, 50, 60, 70, 80]


@pytest.mark.parametrize("stated, word", [("*", "*"), ("null", "NULL"), ("NaN", "nan"), ("NA", "NA"), ("void", "void"),
                                          ("-1.#IND", "-1.#IND00"), (None, "nan"), (None, "-9999"),
                                          ("-1.7976931348623157e308", "-1.7976931348623157e+308"),
                                          ("-9999,9", "-9999,9")])
def test_any_spelling_of_no_data_is_a_hole_and_zero_is_not(convert, stated, word):
    header = HEADER + (f"NODATA_value {stated}\n" if stated else "")
    name = save("a.asc", f"{header}{word} 0 30\n40 50 60\n70 80 90\n")
    assert sorted(vertices(convert(name))[:, 1]) == [0, 30, 40, 50, 60, 70, 80, 90]


@pytest.mark.parametrize("header", [HEADER.replace("\n", " "), " " + HEADER.replace("\n", "\n  "),
                                    HEADER.replace("xllcorner 1000", "xllcenter 1005")])
def test_a_header_may_be_laid_out_in_any_way(landed, header):
    assert landed("easting,northing\n1005,1985\n", save("a.asc", header + SAMPLES))[0]["y"] == 40


@pytest.mark.parametrize("name, side", [("a.tif", "a.tfw"), ("A.TIF", "A.TFW"), ("a.tif", "a.wld"), ("a.png", "a.pgw")])
def test_a_world_file_gives_the_centre_of_the_first_cell_and_oblong_cells(landed, name, side):
    save(side, "10\r\n0\r\n0\r\n-20\r\n1005\r\n1990\r\n")
    if name == "a.png":
        save(name, encode_png(HEIGHTS.astype("u2")[..., None]))
    else:
        geotiff(name, HEIGHTS, None, keys={})
    (point,) = landed("easting,northing\n1025,1950\n", name, "--height-scale", 1)
    assert [point[axis] for axis in "xyz"] == [10, 90, 20]


@pytest.mark.parametrize("down", [(6, -8), (-6, 8)], ids=["turned", "mirrored"])
def test_a_rotated_grid_lies_as_on_its_map_and_faces_up(run, landed, down):
    name = geotiff("a.tif", HEIGHTS, None, tags={34264: ("d", [8, down[0], 0, 1000, 6, down[1], 0, 2000, *[0] * 7, 1])})
    run("scene-convert", name, "-o", "mesh.glb")
    east, north = np.array([1000, 2000]) + 2.25 * np.array([8, 6]) + 0.75 * np.array(down)
    for ground in (name, "mesh.glb"):
        assert landed(f"easting,northing\n{east},{north}\n", ground)[0]["y"] == approx(10 + 17.5 + 7.5, abs=1e-5)
    hit = run("scene-pick", "mesh.glb", "--origin", "0,99,1", "--direction", "0,-1,0", "--json").report["hits"][0]
    assert hit["normal"][1] > 0


@pytest.mark.parametrize("text, top", [
    (ESRI_UTM, 90), ("\ufeff" + ESRI_UTM + "\r\n", 90), ("\nEPSG:32632\n", 90),
    (ESRI_UTM + ',VERTCS["NAVD_1988",VDATUM["North_American_Vertical_Datum_1988"],PARAMETER["Vertical_Shift",0.0],'
     'PARAMETER["Direction",1.0],UNIT["Foot_US",0.3048006096012192]]', 90 * SURVEY_FOOT),
    ("Projection UTM\r\nZone 32\r\nDatum WGS84\r\nZunits FEET\r\nUnits METERS\r\nParameters\r\n", 90 * SURVEY_FOOT)])
def test_a_prj_file_of_any_flavour_names_the_system(convert, text, top):
    save("a.prj", text)
    mesh = convert(save("a.asc", HEADER + SAMPLES))
    assert bounds(mesh)[1] == approx([10, top, 10])
    assert record(mesh)["crs"].startswith("EPSG:32632")


def test_a_prj_file_that_cannot_be_read_is_not_passed_over(run):
    save("a.prj", "feet")
    assert ".prj" in run("scene-convert", save("a.asc", HEADER + SAMPLES), status=2).error


def test_an_ascii_grid_takes_its_system_from_its_aux_xml(run):
    save("a.asc.aux.xml", f"<PAMDataset><SRS>{ESRI_UTM}</SRS></PAMDataset>")
    result = run("scene-convert", save("a.asc", HEADER + SAMPLES))
    assert (record(result.gltf)["crs"], result.stderr) == ("EPSG:32632", "")


def test_side_files_are_dependencies(run):
    save("a.prj", ESRI_UTM)
    name = save("a.asc", HEADER + SAMPLES)
    run("scene-align-terrain", placed(), "--terrain", name, "-o", "b.glb", "--depfile", "b.d")
    assert "a.prj" in Path("b.d").read_text()


@pytest.mark.parametrize("options", [[], ["--geo-origin", "0,0"]])
def test_web_mercator_becomes_metres_on_the_ground(convert, options):
    # On WGS 84, a degree at 60 north is 55,800 m of longitude and 111,412 m of latitude.
    north, per_degree = 6378137 * np.log(np.tan(np.radians(75))), 6378137 * np.pi / 180
    name = geotiff("a.tif", HEIGHTS, (-15, north + 15), keys={1024: 1, 3072: 3857})
    low, high = bounds(convert(name, *options))
    assert high - low == approx([20 * 55800 / per_degree, 80, 10 * 111412 / per_degree], rel=1e-4)


def test_a_sheared_projection_is_straightened(convert):
    # On a sinusoidal map, x = R * longitude * cos(latitude), so a meridian leans by longitude * sin(latitude).
    save("a.prj", "+proj=sinu +R=6000000")
    x, y = 6e6 * np.cos(np.pi / 6), 6e6 * np.pi / 6
    mesh = convert(save("a.asc", f"ncols 3\nnrows 3\nxllcenter {x - 10}\nyllcenter {y - 10}\ncellsize 10\n{SAMPLES}"))
    assert next(point for point in vertices(mesh) if point[1] == 20) == approx([5, 20, -10], abs=1e-3)


def test_a_map_that_counts_west_and_south_is_turned_north_up(convert):
    mesh = convert(geotiff("a.tif", HEIGHTS, (1000, 3_000_000), keys={1024: 1, 3072: 2053}))
    assert next(point for point in vertices(mesh) if point[1] == 10) == approx([10, 10, 10])


def test_degrees_are_measured_on_their_own_ellipsoid(convert):
    save("a.prj", 'GEOGCS["Moon",DATUM["Moon",SPHEROID["Moon",1737400,0]],PRIMEM["Zero",0],'
                  'UNIT["Degree",0.0174532925199433]]')
    mesh = convert(save("a.asc", "ncols 3\nnrows 3\nxllcenter 9\nyllcenter 59\ncellsize 1\n" + SAMPLES))
    assert bounds(mesh)[1] == approx([np.radians(1737400) / 2, 90, np.radians(1737400)])


def test_a_longitude_may_be_counted_either_way_round(landed):
    name = geotiff("a.tif", HEIGHTS, (178.5, 1.5), (1, 1), DEGREES)
    assert [point["y"] for point in landed("lon,lat\n-179,0\n181,0\n179,0\n", name)] == approx([60, 60, 40])


def test_a_grid_leads_to_no_other_file(run):
    other = Path(geotiff("other.tif", HEIGHTS)).resolve()
    virtual = ('<VRTDataset rasterXSize="3" rasterYSize="3"><VRTRasterBand dataType="Float32" band="1"><SimpleSource>'
               f'<SourceFilename>{other}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>')
    assert "not a readable TIFF" in run("scene-convert", save("a.tif", virtual), status=2).error
    save("b.tif.aux.xml", f'<PAMDataset><Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">{other}</MDI>'
                          '</Metadata></PAMDataset>')
    assert "refers to another file" in run("scene-convert", geotiff("b.tif", HEIGHTS), status=2).error
    Path("private").mkdir()
    Path("c.prj").symlink_to(save("private/c.prj", ESRI_UTM))
    assert "link" in run("scene-convert", save("c.asc", HEADER + SAMPLES), status=2).error


@pytest.mark.parametrize("tool", ["scene-align-terrain", "scene-convert", "scene-branches"])
def test_no_tool_loads_a_map_library(tool):
    libraries = subprocess.run(["ldd", BIN / tool], capture_output=True, text=True, check=True).stdout
    assert "libc.so" in libraries and not any(name in libraries for name in ("libgdal", "libproj", "tiff"))


@pytest.mark.parametrize("first, second, foot", [
    ({"position": [1000, 2000]}, {"position": [1030, 2040], "crs": "EPSG:32632"}, [30, 0, -40]),
    ({"position": [6e6, 2e6], "crs": "EPSG:2227"}, {"position": [6e6 + 3937, 2e6], "crs": "EPSG:2227"}, [1200, 0, 0]),
    ({"position": [179.9995, 60], "degrees": True}, {"position": [-179.9995, 60], "degrees": True}, [55.8, 0, 0]),
    ({"position": [5e5, 10], "crs": "EPSG:32632"}, {"position": [5e5, 1e7], "crs": "EPSG:32732"}, [0, 0, 10]),
    ({"position": [499_990, 0], "crs": "EPSG:32632"}, {"position": [9, 0], "degrees": True, "crs": "EPSG:4326"},
     [10, 0, 0]),
    # cs2cs gives these for 50 north, 12 east.
    ({"position": [714_984.2367 - 5, 5_542_944.0186], "crs": "EPSG:32632"},
     {"position": [285_015.7633, 5_542_944.0186], "crs": "EPSG:32633"}, [5, 0, 0])])
def test_an_added_scene_keeps_its_place_on_the_map(run, first, second, foot):
    joined = run("scene-branches", "add", placed(second, name="added"), placed(first)).gltf
    assert foot_of(joined, "added") == approx(foot, abs=1e-3)
    assert foot_of(joined, "prop") == [0, 0, 0] and record(joined)["position"] == first["position"]


def test_a_scene_from_the_next_zone_is_turned_for_its_grid_north(run):
    added = placed({"position": [285_015.7633, 5_542_944.0186], "crs": "EPSG:32633"}, name="added")
    joined = run("scene-branches", "add", added, placed({"position": [714_984, 5_542_944], "crs": "EPSG:32632"})).gltf
    turn = 2 * np.arctan(np.tan(np.radians(3)) * np.sin(np.radians(50)))
    assert np.ptp(bounds(joined, "added")[:, 0]) == approx(2 * (np.cos(turn) + np.sin(turn)), abs=1e-4)


def test_what_cannot_join_another_system_is_refused_with_both_names(run):
    wide = geotiff("a.tif", HEIGHTS, (8, 51), (1, 1), DEGREES)
    scene = placed({"position": [5e5, 5.5e6], "crs": "EPSG:32632"})
    for arguments in (["scene-branches", "add", wide, scene], ["scene-align-terrain", scene, "--terrain", wide]):
        message = run(*arguments, status=2).error
        assert "EPSG:4326" in message and "EPSG:32632" in message


def test_a_scene_without_an_origin_takes_that_of_what_is_added(run):
    joined = run("scene-branches", "add", placed({"position": [7, 8]}, name="added"), placed()).gltf
    assert foot_of(joined, "added") == [0, 0, 0] and record(joined)["position"] == [7, 8]


def test_under_a_parent_only_keep_world_keeps_the_place(run):
    files = placed({"position": [7, 0]}, name="added"), placed({"position": [0, 0]})
    assert [foot_of(run("scene-branches", "add", *files, "--parent", "prop", *options).gltf, "added")[0]
            for options in ([], ["--keep-world"])] == [0, 7]


@pytest.mark.parametrize("own, foot", [([100, 200, 300], [1, 3, -2]), (None, [101, 303, -202])])
def test_centres_keep_both_files_where_they_are(run, own, foot):
    joined = run("scene-branches", "add", placed(center=[101, 202, 303], name="added"), placed(center=own)).gltf
    assert foot_of(joined, "added") == foot
    assert joined.json.get("extensions") == (own and {"CESIUM_RTC": {"center": own}})


def test_a_terrain_with_a_centre_meets_a_scene_with_another(run):
    ground = placed(center=[100, 200, 307], name="ground")
    assert foot_of(run("scene-align-terrain", placed(center=[100, 200, 300]), "--terrain", ground).gltf, "prop")[1] == 7
    adopted = run("scene-align-terrain", placed(), "--terrain", ground).gltf
    assert adopted["extensions"]["CESIUM_RTC"]["center"] == [100, 200, 307]
    assert "CESIUM_RTC" in adopted["extensionsUsed"]


@pytest.mark.parametrize("ground", ["a.tif", "mesh.glb"])
@pytest.mark.parametrize("origin", [{"position": [500_005, 1995], "crs": "EPSG:32632"},
                                    {"position": [500_005, 1e7 + 1995], "crs": "EPSG:32732"}])
def test_a_terrain_comes_into_the_frame_of_the_scene(run, ground, origin):
    run("scene-convert", geotiff("a.tif", HEIGHTS, (500_000, 2000)), "-o", "mesh.glb")
    result = run("scene-align-terrain", placed(origin), "--terrain", ground, "--include-terrain").gltf
    assert foot_of(result, "prop") == approx([0, 10, 0], abs=1e-6)
    assert bounds(result, "terrain") == approx(np.array([[0, 10, 0], [20, 90, 20]]), abs=1e-6)
    assert record(result) == origin


@pytest.mark.parametrize("move", [["transform", "--translate", "100,7,-30"], ["extract", "--center"],
                                  ["transform", "--rotate", "0,30,0", "--translate", "5,0,0"]])
def test_the_record_follows_a_move_of_the_whole_scene(run, convert, move):
    name = geotiff("a.tif", HEIGHTS)
    run("scene-branches", *move, name, "-o", "moved.glb")
    joined = run("scene-branches", "add", "moved.glb", name).gltf
    assert vertices(joined) == approx(np.tile(vertices(convert(name)), (2, 1)), abs=1e-6)
    included = run("scene-align-terrain", "moved.glb", "--terrain", name, "--include-terrain", "--contact", "footprint",
                   "--on-miss", "keep").gltf
    assert vertices(included)[9:] == approx(vertices(convert("moved.glb")), abs=1e-5)


@pytest.mark.parametrize("move, back, version", [
    ("--translate=5,0,3", "--translate=-5,0,-3", 1), ("--translate=0,7,0", "--translate=0,-7,0", 2),
    ("--scale=2,1,2", "--scale=0.5,1,0.5", 2), ("--rotate=0,180,0", None, 2)])
def test_a_record_that_the_first_release_would_misread_has_version_2(run, move, back, version):
    moved = run("scene-branches", "transform", placed({"position": [7, 8]}), move)
    assert moved.gltf["extras"]["libscene"]["version"] == version
    if back:
        assert run("scene-branches", "transform", back, stdin=moved.stdout).gltf["extras"]["libscene"]["version"] == 1


def test_heights_are_in_the_unit_of_a_projection_s_third_axis(convert):
    save("a.prj", "+proj=utm +zone=10 +datum=NAD83 +units=m +vunits=us-ft")
    assert np.ptp(bounds(convert(save("a.asc", HEADER + SAMPLES))), axis=0) == approx([20, 80 * SURVEY_FOOT, 20])


def test_the_record_goes_with_a_move_that_it_cannot_follow_and_stays_for_a_part(run):
    scene = placed({"position": [7, 8]})
    tilted = run("scene-branches", "transform", scene, "--rotate", "90,0,0")
    assert "geoOrigin" not in json.dumps(tilted.gltf.json) and "map origin" in tilted.stderr
    moved = run("scene-branches", "transform", scene, "--select", "prop", "--translate", "1,0,0").gltf
    assert record(moved) == {"position": [7, 8]}


def test_centred_parts_go_back_once_by_their_manifest_or_by_their_records(run):
    run("scene-branches", "transform", placed({"position": [7, 8]}), "--select", "prop", "--translate", "5,1,2",
        "-o", "moved.glb")
    run("scene-branches", "split", "moved.glb", "--select", "prop", "--center", "--out-dir", "parts")
    for part in ("parts/manifest.json", "parts/prop.glb"):
        joined = run("scene-branches", "add", part, placed({"position": [7, 8]}, name="base")).gltf
        assert foot_of(joined, "prop") == approx([5, 1, 2])


def test_copies_of_a_model_stand_in_the_terrains_frame_not_the_models(run):
    model = placed({"position": [7, 8]}, center=[1, 2, 3])
    arguments = "scene-align-terrain", "points", save("a.csv", "x,z\n0,0\n"), "--instance", model, "--terrain"
    assert record(run(*arguments, geotiff("a.tif", HEIGHTS)).gltf)["position"] == [1015, 1985]
    text = json.dumps(run(*arguments, terrain()).gltf.json)
    assert "geoOrigin" not in text and "CESIUM_RTC" not in text


@pytest.mark.parametrize("text, kept", [
    ("X,Y\n1025,1985\n", {"easting": "1025", "northing": "1985"}),
    ("X,Y,Z\n1025,1985,7\n", {"easting": "1025", "northing": "1985", "input_Z": "7"}),
    ("x,z,slope\n10,0,steep\n", {"input_slope": "steep"}),
    ("east,north,z\n1025,1985,7\n", {"east": "1025", "north": "1985", "input_z": "7"})])
def test_a_list_keeps_its_own_cells_beside_the_results(run, text, kept):
    result = run("scene-align-terrain", "points", save("a.csv", text), "--terrain", geotiff("a.tif", HEIGHTS))
    (row,) = csv.DictReader(result.text.splitlines())
    assert row.items() >= (kept | {"x": "10", "y": "60", "z": "0"}).items()


def test_other_columns_become_the_extras_of_each_copy(run):
    text = 'name;x;z;scale;kind;height;zip;;kind;libscene;note\na;1;2;1;oak;12,5;01234;u;v;w;\n'
    arguments = "scene-align-terrain", "points", "--terrain", terrain(), "--instance", save("model.glb", prop())
    run(*arguments, save("a.csv", text), "-o", "out.glb")
    assert khronos_errors(Path("out.glb")) == {}

    def extras(gltf):
        return next(node["extras"] for node in gltf["nodes"] if node.get("name") == "a")
    assert extras(run("scene-convert", "out.glb").gltf) == {"kind": "oak", "height": 12.5, "zip": "01234",
                                                            "column_8": "u", "kind_9": "v", "libscene_10": "w"}
    listed = save("a.json", '[{"name": "a", "x": 1, "z": 2, "tags": [1, true], "id": "7"}]')
    assert extras(run(*arguments, listed).gltf) == {"tags": [1, True], "id": "7"}


def test_rows_that_are_left_out_are_named(run):
    listed = save("a.csv", "Survey\nname,x,z\n# 1,1,2\n# wet\nfar,99,0\n")
    result = run("scene-align-terrain", "points", listed, "--terrain", terrain(), "--on-miss", "remove")
    assert [row["name"] for row in csv.DictReader(result.text.splitlines())] == ["# 1"]
    assert "line 1, 'Survey', and 1 more" in result.stderr and "1 of 2 points" in result.stderr


def test_headings_in_a_comment_count(landed):
    (point,) = landed("# z x y\n1 2 3\n", terrain())
    assert (point["x"], point["z"]) == (2, 1)


def test_rays_name_what_their_hits_leave_out(run):
    listed = save("a.csv", "id,ox,oy,oz,dx,dy,dz\na,0,1,0,0,-1,0\nb,0,1,0,0,1,0\n")
    said = run("scene-pick", terrain(), "--rays", listed).stderr
    assert "'id'" in said and "1 of 2 rays hit nothing" in said
