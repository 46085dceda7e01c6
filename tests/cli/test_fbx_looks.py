"""What an FBX file looks like in the program that made it: faces, visibility, materials, cameras and lights."""
import base64
from pathlib import Path

import numpy as np
import pytest
from harness import Gltf, decode_png, encode_png, khronos_errors, triangles, world_matrices
from numpy.testing import assert_allclose
from other_formats import CORNERS, FBX_SECOND, Fbx, numbers

ROOF = {"Vertices": [[0, 1, 0], [0, 1, 1], [1, 0, 1], [1, 0, 0], [-1, 0, 0], [-1, 0, 1]],
        "PolygonVertexIndex": [0, 1, 2, -4, 1, 0, 4, -6]}


def element(kind, mapping, index=0, name="", **arrays):
    reference = "IndexToDirect" if len(arrays) > 1 else "Direct"
    listed = "".join(f"{key}: *{np.size(values)} {{\na: {numbers(values, ',')}\n}}\n" for key, values in arrays.items())
    return (f'LayerElement{kind}: {index} {{\nName: "{name}"\nMappingInformationType: "{mapping}"\n'
            f'ReferenceInformationType: "{reference}"\n{listed}}}\n')


def roof(*elements, maker="", **arrays):
    """Two squares that meet along the ridge from point 0 to point 1. Returns the file and the node."""
    fbx = Fbx(maker=maker)
    node = fbx.node("roof")
    fbx.add("Geometry", "roof", "Mesh", node, ROOF | arrays, "".join(elements))
    return fbx, node


def at_corners(gltf, semantic):
    primitive = gltf["meshes"][0]["primitives"][0]
    return gltf.accessor(primitive["attributes"][semantic])[gltf.accessor(primitive["indices"]).ravel().astype(int)]


def painted(properties, maps=None, maker="", texture=None, text="", elements=()):
    """`maps` gives the one pixel of the picture that is connected to each property."""
    fbx, node = roof(*elements, maker=maker)
    material = fbx.add("Material", "paint", "", node, text=text, **properties)
    for index, (slot, pixel) in enumerate((maps or {}).items()):
        Path(f"{index}.png").write_bytes(encode_png([[pixel]]))
        fbx.add("Texture", "map", "", material, text=f'RelativeFilename: "{index}.png"\n', slot=slot, **texture or {})
    return fbx.write()


def grouped(group, **parameters):
    return {f"{group}|{name}": value for name, value in parameters.items()}


def flattened(gltf):
    """The first material's members at any depth, with each texture as its first pixel."""
    def members(item):
        for key, value in item.items():
            if key.endswith("Texture"):
                yield key, decode_png(gltf.image(gltf["textures"][value["index"]]["source"]))[0, 0].tolist()
            elif isinstance(value, dict):
                yield from members(value)
            else:
                yield key, value
    return {"baseColorFactor": [1] * 4, "metallicFactor": 1, "roughnessFactor": 1, "emissiveFactor": [0] * 3,
            "alphaMode": "OPAQUE"} | dict(members(gltf["materials"][0]))


def assert_material(gltf, expected):
    material = flattened(gltf)
    for key, value in expected.items():
        actual = material.get(key)
        if key.endswith("Texture") and actual and value:
            actual = [None if wanted is None else level for level, wanted in zip(actual, value)]
        assert actual == pytest.approx(value, abs=1e-6), key


@pytest.mark.parametrize("start", range(6))
def test_a_concave_face_is_covered_once_from_any_corner(convert, start):
    fbx = Fbx()
    outline = np.roll([[0, 0, 0], [2, 0, 0], [2, 1, 0], [1, 1, 0.01], [1, 2, 0], [0, 2, 0]], start, axis=0)
    fbx.add("Geometry", "ell", "Mesh", fbx.node("ell"), {"Vertices": outline, "PolygonVertexIndex": [*range(5), -6]})
    faces = triangles(convert(fbx.write()))
    assert np.abs(np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])[:, 2]).sum() / 2 == pytest.approx(3)


@pytest.mark.parametrize("mapping, values, smooth", [
    ("ByPolygon", [1, 3], True), ("ByPolygon", [1, 2], False),
    ("ByEdge", [1, 0, 0, 0, 0, 0, 0], True), ("ByEdge", [0, 1, 1, 1, 1, 1, 1], False)])
def test_without_normals_the_smoothing_decides_about_the_ridge(convert, mapping, values, smooth):
    gltf = convert(roof(element("Smoothing", mapping, Smoothing=values), Edges=[0, 1, 2, 3, 5, 6, 7])[0].write())
    ridge = at_corners(gltf, "NORMAL")[at_corners(gltf, "POSITION")[:, 1] == 1]
    assert_allclose(ridge[:, 1], 1 if smooth else np.sqrt(0.5), atol=1e-6)


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize("mapping, reds", [
    ("ByVertice", [0, 0, 1, 1, 0, 0]), ("ByPolygonVertex", [0, 0, 1, 1, 0, 0, 0, 0]), ("ByPolygon", [1, 0]),
    ("AllSame", [1])])
def test_colours_are_srgb_in_every_mapping(convert, mapping, reds, indexed):
    palette = np.array([[0, 0, 0, 1], [0.5, 0, 0, 0.5]])
    arrays = {"Colors": palette, "ColorIndex": reds} if indexed else {"Colors": palette[reds]}
    gltf = convert(roof(element("Color", mapping, **arrays))[0].write())
    colours, x = at_corners(gltf, "COLOR_0"), at_corners(gltf, "POSITION")[:, 0]
    red = [(0.555 / 1.055) ** 2.4, 0, 0, 0.5]
    assert_allclose(colours[x > 0] - red, 0, atol=1e-6)
    assert_allclose(colours[x < 0] - (red if mapping == "AllSame" else palette[0]), 0, atol=1e-6)


def test_a_comment_may_stand_inside_an_array(convert):
    fbx = Fbx()
    fbx.add("Geometry", "sail", "Mesh", fbx.node("sail"), {"PolygonVertexIndex": [0, 1, -3]},
            "Vertices: *9 {\na: 0,0,0, ; first, second\n1,0,0,0,2,3 ; last\n}\n")
    assert_allclose(triangles(convert(fbx.write()))[0], CORNERS)


def test_vertices_at_map_coordinates_keep_their_centimetres(convert):
    fbx, far = Fbx(), CORNERS / 100 + [12958095.25, 10, 4865499.75]
    fbx.add("Geometry", "post", "Mesh", fbx.node("post"), {"Vertices": far, "PolygonVertexIndex": [0, 1, -3]})
    assert_allclose(triangles(convert(fbx.write()))[0], far, rtol=0, atol=1e-5)


def family(parent, child, maker=""):
    fbx = Fbx(maker=maker)
    above = fbx.node("parent", **parent)
    fbx.triangle(above)
    fbx.triangle(fbx.node("child", above, Lcl_Translation=[5, 0, 0], **child))
    return fbx, above


@pytest.mark.parametrize("parent, child, maker, drawn", [
    ({}, {"Visibility": 0.0}, "", [0]), ({"Visibility": 0.0}, {}, "Maya", []), ({"Show": 0}, {}, "3ds Max", [5]),
    ({"Visibility": 0.0}, {"Visibility Inheritance": 0}, "", [5]), ({"Visibility": 0.0}, {}, "Blender", [5])])
def test_a_hidden_node_hides_the_children_that_inherit_from_it(convert, parent, child, maker, drawn):
    gltf = convert(family(parent, child, maker)[0].write())
    assert triangles(gltf)[:, :, 0].min(axis=1).tolist() == drawn
    assert sum("mesh" in node for node in gltf["nodes"]) == 2


def test_a_hidden_display_layer_hides_its_members(convert):
    fbx, parent = family({}, {})
    fbx.link(parent, fbx.add("CollectionExclusive", "guides", "DisplayLayer", None, Show=0))
    assert len(triangles(convert(fbx.write()))) == 0


def test_the_children_of_a_detail_group_stand_in_for_each_other(convert):
    fbx = Fbx()
    group = fbx.node("tree")
    fbx.add("NodeAttribute", "", "LodGroup", group, ThresholdsUsedAsPercentage=1, **{"Thresholds|Level0": 64.0})
    for name in ("fine", "coarse"):
        fbx.triangle(fbx.node(name, group))
    gltf = convert(fbx.write())
    assert len(triangles(gltf)) == 1
    assert gltf.node("fine")["extensions"]["MSFT_lod"]["ids"] == [gltf.index("coarse")]


def test_visibility_is_animated_in_steps(run):
    fbx, parent = family({}, {})
    fbx.animate(parent, "Visibility", {"Visibility": [1, 0]})
    assert run("scene-convert", fbx.write(), "-o", "out.glb").stderr == ""
    gltf = Gltf(Path("out.glb"))
    (channel,), (sampler,) = gltf["animations"][0]["channels"], gltf["animations"][0]["samplers"]
    assert channel["target"]["extensions"]["KHR_animation_pointer"]["pointer"] == (
        f"/nodes/{gltf.index('parent')}/extensions/KHR_node_visibility/visible")
    assert "KHR_node_visibility" in gltf.node("parent")["extensions"]
    keys = [gltf.accessor(sampler[part]).ravel().tolist() for part in ("input", "output")]
    assert (sampler["interpolation"], keys) == ("STEP", [[0, 1], [1, 0]])
    assert khronos_errors(Path("out.glb")) == {}


@pytest.mark.parametrize("kind, repetitions, heights", [
    ("R", -1, [0.2, 0.2]), ("R", 1, [0.2, 1]), ("M", -1, [0.8, 0.2]), ("A", -1, [1.2, 2.2]), ("K", 0, [1.2, 2.2])])
def test_a_curve_goes_on_past_its_keys(convert, kind, repetitions, heights):
    fbx = Fbx()
    take = fbx.add("AnimationStack", "take", "", None, LocalStop=3 * FBX_SECOND)
    group = fbx.add("AnimationCurveNode", "group", "", fbx.add("AnimationLayer", "base", "", take))
    fbx.link(group, fbx.node("lift"), "Lcl Translation")
    fbx.add("AnimationCurve", "", "", group, {"KeyTime": [0, FBX_SECOND], "KeyValueFloat": [0, 1]},
            f"Post-Extrapolation: {{\nType: {kind}\nRepetition: {repetitions}\n}}\n", "d|Y")
    gltf = convert(fbx.write())
    assert [world_matrices(gltf, time)[0][1, 3] for time in (1.2, 2.2)] == pytest.approx(heights, abs=1e-5)


def test_each_vertex_follows_a_blend_shape_by_its_own_weight(convert):
    fbx = Fbx()
    shapes = fbx.add("Deformer", "shapes", "BlendShape", fbx.triangle(fbx.node("lamp")))
    channel = fbx.add("Deformer", "dent", "BlendShapeChannel", shapes, {"FullWeights": [100, 50]}, DeformPercent=100.0)
    fbx.add("Geometry", "dent", "Shape", channel, {"Indexes": [0, 1], "Vertices": [0, 0, 4] * 2})
    assert_allclose(triangles(convert(fbx.write()))[0], CORNERS + [[0, 0, 4], [0, 0, 2], [0, 0, 0]])


@pytest.mark.parametrize("properties, alpha", [
    ({"TransparencyFactor": 0.75}, 0.25), ({"TransparencyFactor": 1.0, "TransparentColor": [0.4] * 3}, 0.6),
    ({"TransparencyFactor": 1.0}, 1), ({"TransparencyFactor": 0.0, "TransparentColor": [1] * 3}, 1),
    ({"TransparentColor": [1] * 3, "Opacity": 0.3}, 0.3)])
def test_each_way_to_state_transparency_counts(convert, properties, alpha):
    assert_material(convert(painted(properties)),
                    {"baseColorFactor": [0.8, 0.8, 0.8, alpha], "alphaMode": "BLEND" if alpha < 1 else "OPAQUE"})


@pytest.mark.parametrize("maker, metallic, mode", [("Blender", 0.5, "OPAQUE"), ("Maya", 0, "OPAQUE"), ("", 0, "BLEND")])
def test_reflection_and_a_pictures_alpha_mean_what_they_do_to_the_maker(convert, maker, metallic, mode):
    path = painted({"ReflectionFactor": 0.5, "Shininess": 25.0}, {"DiffuseColor": [9, 9, 9, 99]}, maker)
    assert_material(convert(path), {"metallicFactor": metallic, "roughnessFactor": 0.5, "alphaMode": mode})


COLOUR = [0.8, 0.4, 0.2]
PHYSICAL, MAIN, EXTENSION = "3dsMax|Parameters", "3dsMax|main", "3dsMax|extension"


@pytest.mark.parametrize("properties, maps, expected", [
    (grouped(PHYSICAL, base_weight=0.5, base_color=COLOUR, roughness=0.3, roughness_inv=1, metalness=0.75, emission=0.5,
             emit_color=[1, 0, 0], emit_luminance=1500.0, coating=0.2, coat_roughness=0.1, trans_ior=1.4), {},
     {"baseColorFactor": [0.4, 0.2, 0.1, 1], "roughnessFactor": 0.7, "metallicFactor": 0.75, "ior": 1.4,
      "emissiveFactor": [0.5, 0, 0], "clearcoatFactor": 0.2, "clearcoatRoughnessFactor": 0.1}),
    (grouped(PHYSICAL, base_color=COLOUR, base_color_map_on=0, transparency=1.0, trans_color=[0, 1, 0]),
     grouped(PHYSICAL, base_color_map=[1, 2, 3], roughness_map=[60] * 3, metalness_map=[70] * 3),
     {"baseColorTexture": None, "baseColorFactor": [0, 1, 0, 1], "transmissionFactor": 1,
      "metallicRoughnessTexture": [None, 60, 70], "metallicFactor": 1, "roughnessFactor": 1}),
    (grouped(MAIN, baseColor=COLOUR, useGlossiness=1) | {"3dsMax|settings|normal_flip_green": 1},
     grouped(MAIN, base_color_map=[1, 2, 3], Roughness_Map=[55] * 3, norm_map=[128, 100, 250], ao_map=[7] * 3,
             opacity_map=[99] * 3),
     {"baseColorTexture": [1, 2, 3, 99], "baseColorFactor": [1] * 4, "metallicRoughnessTexture": [None, 200],
      "metallicFactor": 0, "normalTexture": [128, 155, 250], "occlusionTexture": [7], "alphaMode": "BLEND"}),
    (grouped(MAIN, baseColor=COLOUR, Specular=[0.1, 0.2, 0.3], glossiness=0.9, useGlossiness=1), {},
     {"specularColorFactor": [0.1, 0.2, 0.3], "ior": 1000, "roughnessFactor": 0.1, "metallicFactor": 0}),
    (grouped(MAIN, baseColor=[*COLOUR, 0.5], alphaMode=2, alphaCutoff=0.25, DoubleSided=1, emissionColor=[0, 0, 0])
     | grouped(EXTENSION, enableSheen=1, sheenColor=[1, 0, 0], enableClearCoat=0, clearcoat=1.0),
     grouped(MAIN, emissionMap=[4, 5, 6]) | grouped(EXTENSION, sheenRoughnessMap=[80] * 3),
     {"baseColorFactor": [*COLOUR, 0.5], "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": True,
      "emissiveTexture": [4, 5, 6], "emissiveFactor": [1] * 3, "sheenColorFactor": [1, 0, 0],
      "sheenRoughnessTexture": [None, None, None, 80], "clearcoatFactor": None}),
    (grouped(PHYSICAL, base_weight=1.0, base_color=COLOUR, base_metalness=0.25, specular_roughness=0.3, fuzz_weight=0.5,
             fuzz_color=[1, 1, 0], emission_weight=1.0, emission_color=[0, 1, 0], emission_luminance=3000.0), {},
     {"metallicFactor": 0.25, "roughnessFactor": 0.3, "sheenColorFactor": [0.5, 0.5, 0], "emissiveFactor": [0, 1, 0],
      "emissiveStrength": 3}),
    (grouped("Maya", base_color=COLOUR, metallic=0.1, roughness=0.2, use_color_map=1, use_roughness_map=0,
             emissive=[1, 1, 0], emissive_intensity=0.5),
     grouped("Maya", TEX_color_map=[1, 2, 3], TEX_roughness_map=[9] * 3, TEX_brdf_lut=[0] * 3),
     {"baseColorTexture": [1, 2, 3], "metallicRoughnessTexture": None, "metallicFactor": 0.1, "roughnessFactor": 0.2,
      "emissiveFactor": [0.5, 0.5, 0]}),
    (grouped("Maya", base=0.8, baseColor=[0, 0, 0], specular=0.5, specularRoughness=0.4, metalness=0.0, emission=0.0,
             emissionColor=[1, 1, 1], opacity=[0.5] * 3),
     grouped("Maya", baseColor=[1, 2, 3], normalCamera=[128, 128, 255]),
     {"baseColorFactor": [0.8, 0.8, 0.8, 0.5], "baseColorTexture": [1, 2, 3], "specularFactor": 0.5,
      "roughnessFactor": 0.4, "emissiveFactor": [0] * 3, "normalTexture": [128, 128, 255]})],
    ids=["physical", "physical maps", "metal gloss", "specular gloss", "gltf", "openpbr", "stingray", "standard"])
def test_a_physical_material_keeps_its_own_parameters(run, properties, maps, expected):
    result = run("scene-convert", painted({"DiffuseColor": [0, 0, 1]} | properties, maps))
    assert_material(result.gltf, expected)
    assert result.stderr == ""


def test_a_texture_keeps_its_transform_its_wrap_and_its_named_coordinates(convert):
    sets = [element("UV", "AllSame", index, name, UV=[0, 0]) for index, name in enumerate(["light", "paint"])]
    layout = {"Translation": [0.25, 0.5, 0], "Scaling": [2, 3, 1], "WrapModeV": 1, "UVSet": "paint"}
    gltf = convert(painted({}, {"DiffuseColor": [1, 2, 3]}, "Maya", layout, elements=sets))
    use = gltf["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
    assert (use["texCoord"], gltf["samplers"]) == (1, [{"wrapT": 33071}])
    assert use["extensions"]["KHR_texture_transform"] == {"offset": [0.25, 1 - 0.5 - 3], "scale": [2, 3]}


def test_a_picture_is_found_under_a_layered_texture_and_inside_a_text_file(convert):
    fbx, node = roof()
    layers = fbx.add("LayeredTexture", "layers", "", fbx.add("Material", "paint", "", node), slot="DiffuseColor")
    picture, named = encode_png([[[1, 2, 3]]]), 'RelativeFilename: "gone.png"\n'
    pieces = ",\n".join(f'"{base64.b64encode(piece).decode()}"' for piece in (picture[:10], picture[10:]))
    fbx.add("Video", "clip", "Clip", fbx.add("Texture", "map", "", layers, text=named),
            text=f"{named}Content: ,{pieces}\n")
    assert convert(fbx.write()).image(0) == picture


@pytest.mark.parametrize("maker, lens, expected", [
    ("Blender", {"CameraProjectionType": 1, "OrthoZoom": 6.0}, {"xmag": 3, "ymag": 1.5}),
    ("Blender", {"CameraProjectionType": 1, "OrthoZoom": 6.0, "AspectWidth": 0.5}, {"xmag": 1.5, "ymag": 3}),
    ("Maya", {"CameraProjectionType": 1, "OrthoZoom": 2.0, "GateFit": 1}, {"xmag": 0.6, "ymag": 0.3}),
    ("Maya", {"ApertureMode": 2, "FieldOfView": 40.0}, {"yfov": np.radians(40)}),
    ("Maya", {"ApertureMode": 0, "FieldOfViewY": 30.0}, {"yfov": np.radians(30)}),
    ("Maya", {"ApertureMode": 3, "GateFit": 3}, {"yfov": 2 * np.arctan(0.25)}),
    ("Maya", {"ApertureMode": 3, "GateFit": 4}, {"yfov": 2 * np.arctan(0.5)})])
def test_a_camera_sees_what_its_lens_and_film_say(convert, maker, lens, expected):
    fbx = Fbx(1, maker=maker)
    film = {"AspectWidth": 2.0, "AspectHeight": 1.0, "FilmWidth": 1.0, "FilmHeight": 1.0, "FocalLength": 25.4}
    fbx.add("NodeAttribute", "lens", "Camera", fbx.node("eye"), **film | lens)
    (camera,) = convert(fbx.write())["cameras"]
    assert {key: camera[camera["type"]][key] for key in expected} == pytest.approx(expected)


def test_a_spot_light_shines_down_or_follows_its_target(convert):
    fbx = Fbx()
    for name in ("still", "follower"):
        spot = fbx.node(name)
        fbx.add("NodeAttribute", "", "Light", spot, LightType=2, Intensity=200.0, Color=[1, 0.5, 0], OuterAngle=60.0)
    target = fbx.node("target", Lcl_Translation=[0, 0, 4])
    fbx.link(target, spot, "LookAtProperty")
    fbx.animate(target, "Lcl Translation", {"X": [0, 3]})
    gltf = convert(fbx.write())
    light = gltf.json["extensions"]["KHR_lights_punctual"]["lights"][0]
    assert_allclose([light["intensity"], *light["color"], light["spot"]["outerConeAngle"]], [2, 1, 0.5, 0, np.pi / 6])
    lit = [index for index, node in enumerate(gltf["nodes"]) if "KHR_lights_punctual" in node.get("extensions", {})]
    assert_allclose(-world_matrices(gltf, 1)[lit, :3, 2], [[0, -1, 0], [0.6, 0, 0.8]], atol=1e-6)
