"""Reading IFC. Sizes and volumes come from arithmetic."""
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from harness import Gltf, draws, khronos_errors, triangles
from ifc_files import CORNERS, FACES, PI, SOLIDS, Ifc, arc, cut, face, measure, unit_box
from numpy.testing import assert_allclose


def paints(gltf, name):
    materials = [gltf["materials"][draw.primitive["material"]] for draw in draws(gltf, name)]
    return [material["pbrMetallicRoughness"]["baseColorFactor"] for material in materials]


def mapped(ifc, source, *place, scale=None, second=None):
    return ifc.MappedItem(source, ifc.CartesianTransformationOperator3D(
        None, second and ifc.Direction(second), ifc.point(*place), scale, None))


@pytest.fixture(scope="module")
def solids(run, tmp_path_factory):
    ifc = Ifc()
    for name, (make, _, _) in SOLIDS.items():
        ifc.product(make(ifc), name=name)
    result = run("scene-convert", "--input-format", "ifc", stdin=ifc.content().encode())
    assert result.stderr == ""
    (path := tmp_path_factory.mktemp("ifc") / "solids.glb").write_bytes(result.stdout)
    return path


@pytest.mark.parametrize("name", SOLIDS)
def test_a_solid_has_its_size_and_volume(solids, name):
    box, _, volume = measure(Gltf(solids), name)
    assert_allclose(box[1] - box[0], SOLIDS[name][1], atol=2.5e-3)
    assert volume == pytest.approx(SOLIDS[name][2], rel=4e-3)


def test_the_result_is_valid_gltf(solids):
    assert khronos_errors(solids) == {}


def test_curved_surfaces_are_smooth_and_edges_are_sharp(solids):
    gltf = Gltf(solids)
    (tube,) = draws(gltf, "tube")
    normals = gltf.accessor(tube.primitive["attributes"]["NORMAL"])
    outwards = tube.positions * [1, 0, 1] / np.linalg.norm(tube.positions[:, ::2], axis=1)[:, None]
    assert_allclose(np.maximum(abs((normals * outwards).sum(1)), abs(normals[:, 1])), 1, atol=1e-5)


@pytest.mark.parametrize("schema", ["IFC2X3", "IFC4", "IFC4X3_ADD2"])
@pytest.mark.parametrize("unit, metres", [(".MILLI.", 1e-3), (".DECI.", 0.1), (".KILO.", 1e3), (0.0254, 0.0254)])
def test_lengths_arrive_in_metres(convert, schema, unit, metres):
    ifc = Ifc(schema, unit)
    ifc.product(ifc.box((0, 0, 0), (4, 1, 3)), placement=ifc.LocalPlacement(None, ifc.at(10, 20, 30)))
    assert_allclose(measure(convert(ifc.write()))[0] / metres, [[10, 20, 30], [14, 21, 33]], rtol=1e-6)


@pytest.mark.parametrize("unit, quarter", [(None, PI / 2), (PI / 180, 90), (0.0175, 90), (PI / 200, 100)])
def test_angles_are_in_the_unit_of_the_project(convert, unit, quarter):
    ifc = Ifc(angle=unit)
    ifc.product(ifc.extrude(ifc.outline(arc(ifc, ifc.Circle(ifc.at2(), 1), quarter, 3 * quarter))), name="half")
    axis = ifc.Axis1Placement(ifc.point(0, 0, 0), ifc.Direction((0, 1, 0)))
    ifc.product(ifc.RevolvedAreaSolid(ifc.profile("Rectangle", 1, 2, at=(3, 0)), None, axis, quarter), name="bend")
    gltf = convert(ifc.write())
    assert_allclose(measure(gltf, "half")[0], [[-1, -1, 0], [0, 1, 1]], atol=1e-3)
    assert_allclose(measure(gltf, "bend")[0], [[0, -1, -3.5], [3.5, 1, 0]], atol=1e-3)


@pytest.mark.parametrize("holder", ["context", "site", "solid", "points", "mapping"])
def test_map_coordinates_keep_their_millimetres(convert, holder):
    far = np.array([500000370.0, 4000000810.0, 12345.0])
    shift = {name: far * (name == holder) for name in ("context", "site", "solid", "points", "mapping")}
    ifc = Ifc(length=".MILLI.", origin=shift["context"])
    outline = ifc.outline(ifc.line(*(shift["points"][:2] + [(0, 0), (4201, 0), (4201, 302), (0, 302)])))
    solid = ifc.extrude(outline, 2703, ifc.at(*shift["solid"] + shift["points"] * [0, 0, 1]))
    ifc.product(mapped(ifc, ifc.RepresentationMap(ifc.at(), ifc.body(solid)), *shift["mapping"]),
                placement=ifc.LocalPlacement(ifc.LocalPlacement(None, ifc.at(*shift["site"])), ifc.at()))
    assert_allclose(measure(convert(ifc.write()))[0] - far / 1000, [[0, 0, 0], [4.201, 0.302, 2.703]], atol=1e-5)


def georeferenced(form):
    ifc = Ifc(length=".MILLI.")
    ifc.product(ifc.box((0, 0, 0), (4000, 1000, 3000)))
    if form == "properties":
        for name, values in (("MapConversion", {"Eastings": 500000.37, "Northings": 4e6, "OrthogonalHeight": 40,
                                                "XAxisAbscissa": 0, "XAxisOrdinate": 1, "Scale": 0.001}),
                             ("ProjectedCRS", {"Name": "'EPSG:32632'"})):
            ifc.root("PropertySet", f"'ePSet_{name}'", None, [
                ifc.PropertySingleValue(f"'{key}'", None, f"IFCVALUE({value})", None) for key, value in values.items()])
    else:
        unit, size, scale = {"metres": (ifc.metre, 1, 0.001), "no scale": (ifc.metre, 1, None),
                             "no unit": (None, 1000, None), "grid scale": (ifc.metre, 1, 0.0009996)}[form]
        crs = ifc.ProjectedCRS("'EPSG:32632'", None, None, None, None, None, unit)
        ifc.MapConversion(ifc.context, crs, 500000.37 * size, 4e6 * size, 40 * size, 0, 1, scale)
    return ifc.write()


@pytest.mark.parametrize("form", ["metres", "no scale", "no unit", "grid scale", "properties"])
def test_a_map_conversion_becomes_the_origin_and_turns_the_model_north(convert, form):
    gltf = convert(georeferenced(form))
    origin = gltf.json["extras"]["libscene"]["geoOrigin"]
    assert origin["crs"] == "EPSG:32632"
    assert_allclose(origin["position"], [500000.37, 4e6], rtol=0, atol=1e-6)
    unit = 1 / 0.9996 if form == "grid scale" else 1
    assert_allclose(origin.get("axes", [1, 0, 0, -1]), [unit, 0, 0, -unit], atol=1e-12)
    assert_allclose(measure(gltf)[0], [[-1, 0, 40], [0, 4, 43]], atol=1e-6)


def test_another_origin_moves_a_georeferenced_model(convert):
    gltf = convert(georeferenced("metres"), "--geo-origin", "500000,3999990")
    assert_allclose(measure(gltf)[0], [[-0.63, 10, 40], [0.37, 14, 43]], atol=1e-6)


NAMES = {"North  wall 2": "North  wall 2", "it''s (a), #1; /* b */": "it's (a), #1; /* b */", r"a\\b": "a\\b",
         r"T\X\FCr": "Tür", r"Stra\S\_e \S\'' \S\\": "Straße § Ü", r"\PE\\S\P": "а", "Wänd": "Wänd",
         r"\X2\58C1D83DDE00\X0\!": "壁😀!", r"\X4\0001F600\X0\ ": "😀 ", "bro\nken": "broken", "": "IfcWall"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1"])
def test_names_are_decoded(convert, encoding):
    ifc = Ifc()
    for name in NAMES:
        ifc.product(name=name)
    assert convert(ifc.write(encoding=encoding)).names()[1:] == list(NAMES.values())


@pytest.mark.parametrize("edit", [("\n", "\r\n"), ("\n", ""), ("([,=(])", r" /* it's; */ \1 /* ) */\n"),
                                  ("IFC[A-Z]+", lambda word: word[0].title())])
def test_the_layout_of_the_text_does_not_matter(convert, edit):
    ifc = Ifc(length=".CENTI.")
    ifc.product(unit_box(ifc, 200))
    ifc.records.reverse()
    assert measure(convert(ifc.write(edit)))[2] == pytest.approx(8)


def test_nodes_follow_the_spatial_structure_and_keep_their_identity(convert):
    ifc = Ifc()
    ground = ifc.LocalPlacement(None, ifc.at(10, 0, 0, first=(0, 1, 0)))
    site = ifc.product(kind="Site", name="site", placement=ground)
    storey = ifc.product(kind="BuildingStorey", name="storey", placement=ifc.LocalPlacement(ground, ifc.at(0, 0, 3)))
    room = ifc.product(unit_box(ifc, 9), kind="Space", name="room")
    wall = ifc.product(unit_box(ifc), kind="WallStandardCase", placement=ifc.LocalPlacement(ground, ifc.at(5, 0, 0)))
    ifc.product(kind="Beam", name="stray")
    for whole, part in ((ifc.project, site), (site, storey), (storey, room)):
        ifc.relate("Aggregates", whole, [part])
    ifc.relate("ContainedInSpatialStructure", [wall], storey)
    gltf = convert(ifc.write())
    names = gltf.names()
    assert {names[child]: names[parent] for child, parent in gltf.parents().items()} == {
        "site": "project", "storey": "site", "room": "storey", "wall": "storey", "stray": "project"}
    assert gltf.node("wall")["extras"] == {"class": "IfcWallStandardCase",
                                           "GlobalId": ifc.records[int(wall[1:]) - 1].split("'")[1]}
    assert_allclose(measure(gltf)[0], [[9, 5, 0], [10, 6, 1]], atol=1e-6)


def test_a_product_stands_where_the_axes_of_its_grid_cross(convert):
    ifc = Ifc()
    axes = [ifc.GridAxis(None, ifc.line(*ends), ".T.") for ends in ([(0, 5), (1, 5)], [(7, 0), (7, 9)])]
    ifc.root("Grid", None, None, None, ifc.LocalPlacement(None, ifc.at(100, 0, 0)), None, axes[:1], axes[1:], None)
    ifc.product(unit_box(ifc), placement=ifc.GridPlacement(ifc.VirtualGridIntersection(axes, (0.5, 0, 2)), None))
    assert_allclose(measure(convert(ifc.write()))[0], [[107, 5.5, 2], [108, 6.5, 3]])


def test_mapped_items_share_one_mesh(convert):
    ifc = Ifc()
    source = ifc.RepresentationMap(ifc.at(), ifc.body(unit_box(ifc)))
    ifc.product(mapped(ifc, source, 5, 0, 0, scale=2), name="large")
    ifc.product(mapped(ifc, source, 0, 0, 0, second=(0, -1, 0)), mapped(ifc, source, 0, 0, 4), name="two")
    gltf = convert(ifc.write())
    assert len(gltf["meshes"]) == 1
    assert_allclose(measure(gltf, "large")[0], [[5, 0, 0], [7, 2, 2]], atol=1e-6)
    assert_allclose(measure(gltf, "two")[0], [[0, -1, 0], [1, 1, 5]], atol=1e-6)


def test_products_with_the_same_items_share_one_mesh(convert):
    ifc = Ifc()
    box = unit_box(ifc)
    for x in (0, 5):
        ifc.product(box, placement=ifc.LocalPlacement(None, ifc.at(x)))
    gltf = convert(ifc.write())
    assert len(gltf["meshes"]) == 1
    assert_allclose(measure(gltf)[0], [[0, 0, 0], [6, 1, 1]])


def test_colours_come_from_the_item_then_the_material_then_the_type(convert):
    ifc = Ifc()
    red, glass = ifc.style("red", (1, 0, 0)), ifc.style("glass", (0, 0, 1), 0.75)
    material = ifc.Material("'glass'")
    looks = ifc.StyledRepresentation(ifc.context, None, None, [ifc.StyledItem(None, [glass], None)])
    ifc.MaterialDefinitionRepresentation(None, None, [looks], material)
    ifc.StyledItem(styled := unit_box(ifc), [ifc.PresentationStyleAssignment([red])], None)
    layers = ifc.MaterialLayerSetUsage(ifc.MaterialLayerSet([ifc.MaterialLayer(material, 1, None)], None))
    ifc.relate("AssociatesMaterial", [ifc.product(styled, unit_box(ifc), name="both")], layers)
    ifc.relate("AssociatesMaterial", [kind := ifc.root("WallType", None)], material)
    ifc.relate("DefinesByType", [ifc.product(unit_box(ifc), name="typed")], kind)
    faces = ifc.TriangulatedFaceSet(ifc.CartesianPointList3D(CORNERS), None, None, FACES, None)
    ifc.IndexedColourMap(faces, None, ifc.ColourRgbList([(0, 1, 0), (1, 1, 0)]), (1, 2, 2, 2))
    ifc.product(faces, name="faces")
    gltf = convert(ifc.write())
    assert paints(gltf, "both") == [[1, 0, 0, 1], [0, 0, 1, 0.25]]
    assert paints(gltf, "typed") == [[0, 0, 1, 0.25]]
    assert paints(gltf, "faces") == [[0, 1, 0, 1], [1, 1, 0, 1]]
    assert gltf["materials"][gltf.index("glass", "materials")]["alphaMode"] == "BLEND"


@pytest.mark.parametrize("diffuse, expected", [(None, [1, 0.5, 0]), (0.5, [0.5, 0.25, 0]), ((0, 1, 0), [0, 1, 0]),
                                               ((0, 0, 0), [1, 0.5, 0])])
def test_a_diffuse_colour_replaces_or_dims_that_of_the_surface(convert, diffuse, expected):
    ifc = Ifc()
    stated = ifc.ColourRgb(None, *diffuse) if isinstance(diffuse, tuple) else diffuse
    rendering = ifc.SurfaceStyleRendering(ifc.ColourRgb(None, 1, 0.5, 0), None, stated)
    ifc.StyledItem(box := unit_box(ifc), [ifc.SurfaceStyle(None, ".BOTH.", [rendering])], None)
    ifc.product(box)
    assert paints(convert(ifc.write()), "wall") == [[*expected, 1]]


# In a wall of 10 by 1 by 3, whose area is 86.
@pytest.mark.parametrize("openings, area, volume", [
    ([((1, -1, 1), (3, 2, 2))], 88, 28),
    ([((1, 0, 0), (2, 1, 2))], 86, 28),
    ([((1, 1e-6, 1), (3, 1 - 1e-6, 2))], 88, 28),
    ([((1, -1, 1), (3, 0.5, 2))], 89, 29),
    ([((1, 0, 1), (3, 1, 2)), ((2, 0, 1), (4, 1, 2))], 88, 27),
    ([((1, 0, 1), (3, 1, 2)), ((3, 0, 1), (4, 1, 2))], 88, 27),
    ([((1, 0, 1), (3, 1, 2))] * 2, 88, 28),
    ([((1, 1, 1), (3, 2, 2))], 86, 30),
], ids=["window", "door", "rounded", "niche", "overlapping", "adjoining", "twice", "touching"])
def test_openings_are_cut_and_not_drawn(convert, openings, area, volume):
    ifc = Ifc()
    place = ifc.LocalPlacement(None, ifc.at(5e5, 4e6, 0, first=(3, 4, 0)))
    wall = ifc.product(ifc.box((0, 0, 0), (10, 1, 3)), placement=place)
    for low, high in openings:
        ifc.opening(wall, ifc.box(low, high), placement=ifc.LocalPlacement(place, ifc.at()))
    gltf = convert(ifc.write())
    assert measure(gltf)[1:] == pytest.approx((area, volume), rel=1e-5)
    edges = Counter((*corners[side - 1], *corners[side]) for corners in triangles(gltf) for side in range(3))
    assert all(edges[edge[3:] + edge[:3]] == count for edge, count in edges.items())


def test_an_opening_cuts_the_parts_of_its_element_and_no_other_user_of_their_shape(convert):
    ifc = Ifc()
    source = ifc.RepresentationMap(ifc.at(), ifc.body(unit_box(ifc, 4)))
    slab = ifc.product(kind="Slab", name="slab")
    ifc.relate("Aggregates", slab, [ifc.product(mapped(ifc, source, 0, 0, 0), kind="BuildingElementPart")])
    ifc.product(mapped(ifc, source, 0, 0, 0), name="other")
    ifc.opening(slab, ifc.extrude(ifc.profile("Circle", 1, at=(2, 2)), 4))
    gltf = convert(ifc.write())
    assert [measure(gltf, name)[2] for name in ("slab", "other")] == pytest.approx([64 - 4 * PI, 64], rel=1e-3)


def test_a_hairline_face_of_an_opening_does_not_stick_out(convert):
    ifc = Ifc()
    outline = ifc.outline(ifc.line((1, 1), (2, 1), (2.000005, 1.000005), (2, 2), (1, 2)))
    ifc.opening(ifc.product(unit_box(ifc, 3)), ifc.extrude(outline, 5, ifc.at(0, 0, -1)))
    box, _, volume = measure(convert(ifc.write()))
    assert_allclose(box, [[0, 0, 0], [3, 3, 3]], atol=1e-6)
    assert volume == pytest.approx(24, rel=1e-4)


def test_a_plate_may_have_more_holes_than_records_may_nest(convert):
    ifc = Ifc()
    plate = ifc.box((0, 0, 0), (60, 40, 1))
    for hole in range(600):
        plate = cut(ifc, plate, ifc.Block(ifc.at(hole % 30 * 2 + 0.5, hole // 30 * 2 + 0.5, 0), 1, 1, 1))
    ifc.product(plate)
    assert measure(convert(ifc.write()))[2] == pytest.approx(1800)


def test_a_face_keeps_its_hole_and_only_the_body_is_drawn(convert):
    ifc = Ifc()
    square = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)])
    sheet = ifc.ShellBasedSurfaceModel([ifc.OpenShell([face(ifc, square + [1, 1, 0], square * 3)])])
    ifc.product(shapes=[ifc.body(unit_box(ifc, 9), identifier="Clearance"), ifc.body(sheet)])
    assert measure(convert(ifc.write()))[1] == pytest.approx(8)


def test_what_cannot_be_made_is_counted(run):
    ifc = Ifc()
    for _ in range(3):
        wall = ifc.product(unit_box(ifc), ifc.SectionedSpine(None, None, None))
    ifc.opening(wall, ifc.extrude("#9999"))
    ifc.product(kind="Annotation", shapes=[ifc.body(ifc.line((0, 0), (1, 1)), identifier="Annotation")])
    result = run("scene-convert", ifc.write())
    assert measure(result.gltf)[2] == pytest.approx(3)
    for words in ("3 IFCSECTIONEDSPINE", "1 IFCEXTRUDEDAREASOLID", "#9999", "1 IFCANNOTATION"):
        assert words in result.stderr


@pytest.mark.parametrize("content, cause", [(b"PK\3\4", "unzip"), (b"<?xml?><ifcXML/>", "STEP"),
                                            (Ifc().content()[:-40].encode(), "cut short"),
                                            (Ifc().content().encode("utf-16"), "UTF-16")])
def test_a_file_that_is_not_whole_step_text_is_refused(run, content, cause):
    Path("model.ifc").write_bytes(content)
    assert cause in run("scene-convert", "model.ifc", status=2).error


@pytest.mark.parametrize("cycle", ["placement", "boolean", "mapping", "aggregate"])
def test_a_cycle_is_an_error(run, cycle):
    ifc = Ifc()
    box, origin = unit_box(ifc), ifc.at()
    first, third = (f"#{len(ifc.records) + step}" for step in (1, 3))
    if cycle == "placement":
        ifc.product(box, placement=ifc.LocalPlacement(first, origin))
    elif cycle == "boolean":
        ifc.product(cut(ifc, first, box))
    elif cycle == "mapping":
        ifc.product(ifc.MappedItem(ifc.RepresentationMap(origin, ifc.body(third)), None))
    else:
        ifc.relate("Aggregates", wall := ifc.product(box), [wall])
    assert "itself" in run("scene-convert", ifc.write(), status=2).error
