"""3MF's extensions, slicers' projects and groups of properties, and its export read back."""
from pathlib import Path

import numpy as np
import pytest
from harness import Builder, bounds, box, decode_png, draws, encode_png, triangles
from ifc_files import measure
from numpy.testing import assert_allclose
from other_formats import mesh_3mf, model_3mf, package_3mf

ITEM = '<item objectid="9"/>'
BASES = ('<basematerials id="1"><base name="red" displaycolor="#FF0000"/><base name="blue" displaycolor="#0000FF"/>'
         "</basematerials>")
COLOURS = '<m:colorgroup id="2"><m:color color="#00FF0033"/><m:color color="#FFFF00"/></m:colorgroup>'
TEXTURE = ('<m:texture2d id="3" path="/a.png" {}/><m:texture2dgroup id="4" texid="3"><m:tex2coord u="0" v="0"/>'
           '<m:tex2coord u="1" v="0"/></m:texture2dgroup>')
PICTURE = encode_png([[[0, 0, 255, 255], [0, 0, 255, 0]]])


def saved(model, parts=None):
    Path("a.3mf").write_bytes(package_3mf(model, parts))
    return Path("a.3mf")


def coloured(groups, triangle):
    return saved(model_3mf(f'{groups}<object id="9">{mesh_3mf(triangle)}</object>', ITEM), {"a.png": PICTURE})


def layers(pids, methods, *entries):
    return (f'<m:multiproperties id="5" pids="{pids}" blendmethods="{methods}">'
            + "".join(f'<m:multi pindices="{entry}"/>' for entry in entries) + "</m:multiproperties>")


def attribute(gltf, name):
    return gltf.accessor(draws(gltf)[0].primitive["attributes"][name])


def drawn_names(gltf):
    return [gltf.names()[draw.node] for draw in draws(gltf)]


@pytest.mark.parametrize("extension, status", [("production/2015/06", 0), ("material/2015/02", 0),
                                               ("beamlattice/2017/02", 2), ("slice/2015/07", 2)])
@pytest.mark.parametrize("in_root", [True, False])
def test_a_required_extension_is_known_by_its_namespace(run, extension, status, in_root):
    models = [model_3mf(f'<object id="9">{mesh_3mf()}</object>'),
              model_3mf("", '<item objectid="9" p:path="/b.model"/>')]
    models[in_root] = models[in_root].replace(
        "<model ",
        f'<model requiredextensions=" q" xmlns:q="http://schemas.microsoft.com/3dmanufacturing/{extension}" ')
    assert (extension in run("scene-convert", saved(models[1], {"b.model": models[0]}),
                             status=status).stderr) == (status == 2)


@pytest.mark.parametrize("setting", ['key="modifier" value="1"'] + [f'key="volume_type" value="{kind}"' for kind in (
    "ParameterModifier", "NegativeVolume", "SupportBlocker", "SupportEnforcer")])
def test_prusaslicer_volumes_that_are_not_printed_are_hidden(run, setting):
    mesh = mesh_3mf().replace("<triangles>",
                              '<triangles><triangle v1="0" v2="2" v3="1"/><triangle v1="1" v2="0" v3="2"/>')
    config = ('<config><object id="9"><metadata key="name" value="block"/><volume firstid="1" lastid="1">'
              f'<metadata key="name" value="aid"/><metadata {setting}/></volume></object></config>')
    result = run("scene-convert",
                 saved(model_3mf(f'<object id="9">{mesh}</object>', ITEM), {"Metadata/Slic3r_PE_model.config": config}))
    assert (result.gltf.names(), drawn_names(result.gltf), len(triangles(result.gltf))) == (["block", "aid"], ["block"],
                                                                                            2)


def blocks(*boxes, attributes=""):
    """A mesh with 12 triangles for each pair of corners."""
    vertices, faces = "", ""
    for number, (low, high) in enumerate(boxes):
        positions, indices = box(low, high)
        vertices += "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in positions)
        faces += "".join(f'<triangle v1="{a}" v2="{b}" v3="{c}" {attributes}/>'
                         for a, b, c in np.reshape(indices, (-1, 3)) + number * len(positions))
    return f"<mesh><vertices>{vertices}</vertices><triangles>{faces}</triangles></mesh>"


@pytest.mark.parametrize("negative, area, volume", [
    (((4, 4, -1), (6, 6, 11)), 600 - 8 + 80, 960), (((5, 5, 5), (10, 10, 10)), 600, 875),
    (((4, 4, 4), (6, 6, 6)), 624, 992), (((10, 0, 0), (12, 10, 10)), 600, 1000), (((20, 0, 0), (22, 2, 2)), 600, 1000)])
def test_prusaslicer_negative_volumes_are_cut_out(convert, negative, area, volume):
    config = ('<config><object id="9"><volume firstid="12" lastid="23">'
              '<metadata key="volume_type" value="NegativeVolume"/></volume></object></config>')
    mesh = blocks(((0, 0, 0), (10, 10, 10)), negative, attributes='pid="2" p1="1"')
    gltf = convert(saved(model_3mf(f'{COLOURS}<object id="9">{mesh}</object>', ITEM, "millimeter"),
                         {"Metadata/Slic3r_PE_model.config": config}))
    assert_allclose(measure(gltf)[1:], [area * 1e-6, volume * 1e-9], rtol=1e-5)
    assert len(gltf["meshes"]) == 2
    assert_allclose(gltf.accessor(draws(gltf)[0].primitive["attributes"]["COLOR_0"])[:, :3] - [1, 1, 0], 0, atol=1e-6)


@pytest.mark.parametrize("scale, left", [(1, 7), (4, 0)])
def test_a_bambu_negative_part_cuts_only_its_own_object_where_both_are_placed(convert, scale, left):
    meshes = "".join(f'<object id="{number}">{blocks(((-1, -1, -1), (1, 1, 1)))}</object>' for number in (1, 2))
    components = ('<component objectid="1" transform="1 0 0 0 1 0 0 0 1 5 0 0"/>'
                  f'<component objectid="2" transform="-{scale} 0 0 0 {scale} 0 0 0 {scale} 6 1 1"/>')
    config = '<config><object id="9"><part id="2" subtype="negative_part"/></object></config>'
    model = model_3mf(f'{meshes}<object id="9"><components>{components}</components></object>',
                      ITEM + '<item objectid="1"/>')
    assert_allclose(measure(convert(saved(model, {"Metadata/model_settings.config": config})))[2], left + 8)


@pytest.mark.parametrize("subtype", ["modifier_part", "negative_part", "support_blocker", "support_enforcer"])
def test_bambu_parts_that_are_not_printed_are_hidden(convert, subtype):
    meshes = model_3mf("".join(f'<object id="{number}">{mesh_3mf()}</object>' for number in (1, 2)))
    components = "".join(f'<component p:path="/3D/o.model" objectid="{number}"/>' for number in (1, 2))
    config = (f'<config><object id="9"><part id="1" subtype="{subtype}"/><part id="2" subtype="normal_part">'
              '<metadata key="name" value="body"/></part></object></config>')
    gltf = convert(saved(model_3mf(f'<object id="9"><components>{components}</components></object>', ITEM),
                         {"3D/o.model": meshes, "Metadata/model_settings.config": config}))
    assert (drawn_names(gltf), len(gltf["meshes"])) == (["body"], 2)


@pytest.mark.parametrize("start, item, drawn", [
    ('type="other">', "", 0), ('type="support">', "", 1), (">", 'printable="0"', 0), (">", 'printable="1"', 1),
    ('><metadatagroup><metadata name="cura:infill_mesh">True</metadata></metadatagroup>', "", 0)])
def test_only_what_is_built_is_drawn(convert, start, item, drawn):
    gltf = convert(saved(model_3mf(f'<object id="9" {start}{mesh_3mf()}</object>', f'<item objectid="9" {item}/>')))
    assert (len(draws(gltf)), len(gltf["meshes"])) == (drawn, 1)


def test_a_mirrored_item_keeps_its_outside_out(run):
    path = saved(model_3mf(f'<object id="9">{mesh_3mf()}</object>',
                           '<item objectid="9" transform="-1 0 0 0 1 0 0 0 1 0 0 0"/>'))
    run("scene-convert", path, "-o", "a.stl")
    ((a, b, c),) = triangles(run("scene-convert", "a.stl").gltf)
    # The face's normal is (0, -3, 2) in the file, which a mirror in X leaves alone.
    assert_allclose(np.cross(b - a, c - a), [0, 2, 3], atol=1e-6)


def test_each_part_has_its_own_unit_and_far_vertices_stay_exact(convert):
    part = model_3mf(f'<object id="9">{mesh_3mf()}</object>', unit="millimeter").replace('x="', 'x="1295809525')
    gltf = convert(saved(model_3mf("", '<item objectid="9" p:path="/b.model"/>'), {"B.model": part}))
    assert_allclose(bounds(gltf)[:, 0], [12958095.25, 12958095.251], rtol=0, atol=1e-6)


@pytest.mark.parametrize("values, colour",
                         [("3 1", [0.75, 0, 0.25, 1]), ("0 0", [0.5, 0, 0.5, 1]), ("0.2", [1, 0, 0, 1])])
def test_a_composite_mixes_its_materials(convert, values, colour):
    group = (f'<m:compositematerials id="5" matid="1" matindices="0 1"><m:composite values="{values}"/>'
             "</m:compositematerials>")
    (material,) = convert(coloured(BASES + group, 'pid="5" p1="0"'))["materials"]
    assert material["pbrMetallicRoughness"]["baseColorFactor"] == colour


def test_the_alpha_of_a_colour_counts_only_in_a_layer(convert):
    assert attribute(convert(coloured(COLOURS, 'pid="2" p1="0"')), "COLOR_0")[0].tolist() == [0, 1, 0, 1]
    gltf = convert(coloured(BASES + COLOURS + layers("1 2", "mix", "0", "1 1"), 'pid="5" p1="0" p2="1"'))
    assert_allclose(attribute(gltf, "COLOR_0")[:2], [[0.8, 0.2, 0, 1], [1, 1, 0, 1]], atol=1e-6)


def test_a_colour_that_multiplies_a_texture_leaves_its_bytes(convert):
    gltf = convert(coloured(COLOURS + TEXTURE.format("") + layers("2 4", "multiply", "1 0"), 'pid="5" p1="0"'))
    assert (gltf.image(0), attribute(gltf, "COLOR_0")[0].tolist()) == (PICTURE, [1, 1, 0, 1])


@pytest.mark.parametrize("style, row, u", [("", "br", [0, 1]), ('tilestyleu="none"', "rbrr", [0.25, 0.75])])
def test_a_material_shows_where_its_texture_is_clear(convert, style, row, u):
    gltf = convert(coloured(BASES + TEXTURE.format(style) + layers("1 4", "", "0 0", "0 1"), 'pid="5" p1="0" p2="1"'))
    assert decode_png(gltf.image(0))[0, :, :3].tolist() == [{"r": [255, 0, 0], "b": [0, 0, 255]}[letter]
                                                            for letter in row]
    assert attribute(gltf, "TEXCOORD_0")[:2, 0].tolist() == u


def test_thousands_of_textures_take_no_longer_than_their_number(run):
    groups = "".join(TEXTURE.format("").replace('"3"', f'"{10 + 2 * n}"').replace('"4"', f'"{11 + 2 * n}"')
                     .replace("/a.", f"/{n}.") for n in range(4000))
    path = saved(model_3mf(f'{groups}<object id="9" pid="11" pindex="0">{mesh_3mf()}</object>', ITEM),
                 {f"{n}.png": PICTURE for n in range(4000)})
    assert run("scene-convert", path, env={"SCENE_TOOLS_TIME_LIMIT": "10"}).gltf.image(0) == PICTURE


@pytest.mark.parametrize("mode", ["OPAQUE", "BLEND"])
@pytest.mark.parametrize("textured, coloured_vertices", [(False, False), (True, False), (False, True), (True, True)])
def test_an_export_looks_as_it_did(run, mode, textured, coloured_vertices):
    random, scene = np.random.default_rng(1), Builder()
    points, faces = box()
    texture = scene.texture(random.integers(0, 256, (4, 4, 4)), sampler=scene.add("samplers", wrapS=33648, wrapT=33071))
    paint = scene.add("materials", alphaMode=mode, pbrMetallicRoughness={
        "baseColorFactor": [1, 0.5, 0.25, 0.6], "metallicFactor": 0.6, "roughnessFactor": 0.3,
        **({"baseColorTexture": {"index": texture}} if textured else {})})
    colours = {"COLOR_0": random.uniform(0.5, 1, (len(points), 4))} if coloured_vertices else {}
    scene.node(mesh=scene.mesh(points, faces, material=paint, TEXCOORD_0=random.uniform(-1, 2, (len(points), 2)),
                               **colours))
    run("scene-convert", "-o", "out.3mf", stdin=scene.glb())
    before, after = (decode_png(run("scene-render-offscreen", "--size", 48, stdin=glb).stdout).astype(int)
                     for glb in (scene.glb(), run("scene-convert", "out.3mf").stdout))
    assert np.abs(before - after).max() <= 2 < before.std()
