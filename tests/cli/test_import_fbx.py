"""Reading FBX."""
import struct
from pathlib import Path

import numpy as np
import pytest
from harness import Builder, Gltf, box, draws, encode_png, khronos_errors, triangles, vertices, world_matrices
from numpy.testing import assert_allclose
from other_formats import CORNERS, FROM_Z_UP, Fbx, assert_same_triangles

HOLDS, STATED_SLOPES, AUTOMATIC_SLOPES = 0x2, 0x408, 0x6108


def moved(x, y, z):
    """As FBX lists a matrix: column by column."""
    return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1]


def bind(fbx, body, bone, **matrices):
    skin = fbx.add("Deformer", "skin", "Skin", fbx.triangle(body))
    arrays = {"Indexes": [0, 1, 2], "Weights": [1, 1, 1], **matrices}
    fbx.link(bone, fbx.add("Deformer", "cluster", "Cluster", skin, arrays))


def valid(run, fbx):
    run("scene-convert", fbx.write(), "-o", "out.glb")
    assert khronos_errors(Path("out.glb")) == {}
    return Gltf(Path("out.glb"))


@pytest.mark.parametrize("centimetres, up", [(1, "y"), (30.48, "z"), (100, "z")])
def test_fbx_arrives_in_metres_and_y_up(convert, centimetres, up):
    fbx = Fbx(centimetres, up)
    fbx.triangle(fbx.node("part", fbx.node("stand", Lcl_Translation=[10, 0, 0])))
    gltf = convert(fbx.write())
    expected = ((FROM_Z_UP if up == "z" else CORNERS) + [10, 0, 0]) * centimetres / 100
    assert_same_triangles(triangles(gltf), expected[None])
    assert gltf.names() == ["stand", "part"]
    assert not any("scale" in node or "rotation" in node for node in gltf["nodes"])


def test_fbx_pivots_and_geometric_transforms_add_no_nodes(convert):
    fbx = Fbx()
    door = fbx.node("door", RotationPivot=[1, 0, 0], Lcl_Rotation=[0, 0, 180], GeometricTranslation=[0, 0, 5])
    fbx.triangle(door)
    fbx.node("handle", door)
    gltf = convert(fbx.write())
    assert gltf.names() == ["door", "handle"]
    assert_same_triangles(triangles(gltf), (CORNERS * [-1, -1, 1] + [2, 0, 5])[None])
    assert_allclose(world_matrices(gltf)[gltf.index("handle")][:3, 3], [2, 0, 0], atol=1e-6)


@pytest.mark.parametrize("parts", [{"PreRotation": [30, 0, 0]}, {"PostRotation": [0, 40, 10]},
                                   {"RotationPivot": [1, 2, 3]}, {"GeometricTranslation": [1, 0, 0]}])
def test_fbx_keys_place_a_node_as_the_same_values_do_at_rest(convert, parts):
    moving, still = Fbx(2.54, "z"), Fbx(2.54, "z")
    node = moving.node("arm", Lcl_Translation=[5, 6, 7], **parts)
    moving.triangle(node)
    moving.animate(node, "Lcl Rotation", {"X": [0, 10], "Y": [0, 20], "Z": [0, 70]})
    still.triangle(still.node("arm", Lcl_Translation=[5, 6, 7], Lcl_Rotation=[10, 20, 70], **parts))
    assert_same_triangles(triangles(convert(moving.write()), time=1), triangles(convert(still.write())))


def test_fbx_instances_share_a_mesh_and_custom_properties_become_extras(convert):
    fbx = Fbx()
    geometry = fbx.triangle(fbx.node("a", health=3, mass=0.1, team="red", DefaultAttributeIndex=0))
    fbx.link(geometry, fbx.node("b", UDP3DSMAX="lod = 2&cr;&lf;solid = yes"))
    gltf = convert(fbx.write())
    assert gltf.node("a")["mesh"] == gltf.node("b")["mesh"]
    assert gltf.node("a")["extras"] == {"health": 3, "mass": 0.1, "team": "red"}
    assert gltf.node("b")["extras"] == {"lod": "2", "solid": "yes"}


def test_fbx_skin_follows_its_bone_and_leaves_unweighted_vertices(run):
    fbx = Fbx(1)
    skin = fbx.add("Deformer", "skin", "Skin", fbx.triangle(fbx.node("body")))
    bone = fbx.node("bone")
    arrays = {"Indexes": [2], "Weights": [0.5], "Transform": np.eye(4), "TransformLink": np.eye(4)}
    fbx.link(bone, fbx.add("Deformer", "cluster", "Cluster", skin, arrays))
    fbx.animate(bone, "Lcl Translation", {"X": [0, 100]})
    run("scene-convert", fbx.write(), "-o", "out.glb")
    expected = CORNERS / 100 + [[0, 0, 0], [0, 0, 0], [1, 0, 0]]
    assert_same_triangles(triangles(Gltf(Path("out.glb")), time=1), expected[None])
    assert khronos_errors(Path("out.glb")) == {}


def test_fbx_blend_shapes_keep_their_names_and_animation(convert):
    fbx = Fbx()
    shapes = fbx.add("Deformer", "shapes", "BlendShape", fbx.triangle(fbx.node("face")))
    channel = fbx.add("Deformer", "smile", "BlendShapeChannel", shapes)
    fbx.add("Geometry", "smile", "Shape", channel, {"Indexes": [1], "Vertices": [4, 0, 0], "Normals": [0, 0, 0]})
    fbx.animate(channel, "DeformPercent", {"DeformPercent": [0, 50]})
    gltf = convert(fbx.write())
    assert gltf["meshes"][0]["extras"]["targetNames"] == ["smile"]
    assert [vertices(gltf, time=time)[:, 0].max() for time in (None, 1)] == [1, 3]


def test_vertices_that_only_a_late_blend_shape_parts_stay_apart(convert):
    fbx = Fbx()
    twins = fbx.add("Geometry", "twins", "Mesh", fbx.node("face"),
                    {"Vertices": [CORNERS, CORNERS], "PolygonVertexIndex": [0, 1, -3, 3, 4, -6]})
    shapes = fbx.add("Deformer", "shapes", "BlendShape", twins)
    for index in range(40):
        arrays = {"Indexes": [3], "Vertices": [index == 20, 0, 0], "Normals": [0, 0, 0]}
        fbx.add("Geometry", "shape", "Shape", fbx.add("Deformer", f"s{index}", "BlendShapeChannel", shapes), arrays)
    assert len(vertices(convert(fbx.write()))) == 4


def test_fbx_camera_looks_along_its_x_axis(convert):
    fbx = Fbx(1)
    fbx.add("NodeAttribute", "lens", "Camera", fbx.node("eye"), FieldOfView=90.0, AspectWidth=2.0, AspectHeight=1.0,
            NearPlane=10.0, FarPlane=1000.0)
    gltf = convert(fbx.write())
    assert gltf["cameras"][0]["perspective"] == pytest.approx(
        {"yfov": 2 * np.arctan(0.5), "aspectRatio": 2, "znear": 0.1, "zfar": 10})
    assert_allclose(world_matrices(gltf)[gltf.index("eye")][:3, 2], [-1, 0, 0], atol=1e-6)


def test_an_old_fbx_version_is_named(run):
    assert "version 6100" in run("scene-convert", Fbx(version=6100).write(), status=2).error
    Path("old.fbx").write_bytes(b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 6100) + bytes(100))
    assert "version 6100" in run("scene-convert", "old.fbx", status=2).error


def test_a_node_at_map_coordinates_keeps_its_centimetres(convert):
    fbx = Fbx()
    fbx.triangle(fbx.node("mast", Lcl_Translation=[12958095.25, 10, 4865499.75]))
    assert convert(fbx.write()).node("mast")["translation"] == [12958095.25, 10, 4865499.75]


def test_a_door_swings_about_its_pivot_as_one_node(convert):
    fbx = Fbx()
    door = fbx.node("door", RotationPivot=[1, 0, 0])
    fbx.animate(door, "Lcl Rotation", {"Z": [0, 360]})
    gltf = convert(fbx.write())
    assert gltf.names() == ["door"]
    for time in (0.1, 0.5, 0.8):
        angle = 2 * np.pi * time
        assert_allclose(world_matrices(gltf, time)[0][:3, 3], [1 - np.cos(angle), -np.sin(angle), 0], atol=1e-5)


def test_a_geometric_rotation_ignores_the_nodes_rotation_order(convert):
    fbx = Fbx()
    fbx.triangle(fbx.node("part", RotationOrder=5, GeometricRotation=[90, 0, 90]))
    assert_same_triangles(triangles(convert(fbx.write())), CORNERS[None][..., [2, 0, 1]])


@pytest.mark.parametrize("inherit, scale", [(0, [2, 1, 1]), (1, [1, 2, 1]), (2, [1, 1, 1])])
@pytest.mark.parametrize("time", [None, 1])
def test_a_child_takes_its_parents_scale_as_the_file_says(run, inherit, scale, time):
    fbx = Fbx()
    arm = fbx.node("arm", Lcl_Scaling=[1 if time else 2, 1, 1])
    fbx.triangle(fbx.node("hand", arm, InheritType=inherit, Lcl_Translation=[3, 0, 0], Lcl_Rotation=[0, 0, 90]))
    if time:
        fbx.animate(arm, "Lcl Scaling", {"X": [1, 2]})
    expected = (CORNERS * scale)[:, [1, 0, 2]] * [-1, 1, 1] + [6, 0, 0]
    assert_same_triangles(triangles(valid(run, fbx), time=time), expected[None])


@pytest.mark.parametrize("flags, slopes, expected", [
    (HOLDS, [0, 0], 0), (AUTOMATIC_SLOPES, [0, 0], 3 * 0.2**2 - 2 * 0.2**3), (STATED_SLOPES, [0, 2], 0.2**2)])
def test_a_curve_keeps_its_shape_between_keys(convert, flags, slopes, expected):
    fbx = Fbx()
    fbx.animate(fbx.node("lift"), "Lcl Translation", {"Y": [0, 1]}, KeyAttrFlags=[flags], KeyAttrRefCount=[2],
                KeyAttrDataFloat=np.array([*slopes, 0, 0], "f4").view("i4"))
    gltf = convert(fbx.write())
    assert [world_matrices(gltf, time)[0][1, 3] for time in (0.2, 1)] == pytest.approx([expected, 1], abs=1e-6)


@pytest.mark.parametrize("mode, expected", [(0, 8 + 0.25 * 4), (1, 0.75 * 8 + 0.25 * 4)])
def test_a_layer_adds_to_or_overrides_the_one_below(convert, mode, expected):
    fbx = Fbx()
    lift, take = fbx.node("lift"), fbx.add("AnimationStack", "take", "", None)
    fbx.animate(lift, "Lcl Translation", {"Y": [0, 8]}, fbx.add("AnimationLayer", "base", "", take))
    fbx.animate(lift, "Lcl Translation", {"Y": [0, 4]},
                fbx.add("AnimationLayer", "top", "", take, BlendMode=mode, Weight=25.0))
    assert world_matrices(convert(fbx.write()), 1)[0][1, 3] == expected


def turned(axis, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.roll([[1, 0, 0], [0, cos, -sin], [0, sin, cos]], "xyz".index(axis), (0, 1))


def layered(slot, below, above, order=0, **settings):
    """The file, and its upper layer."""
    fbx = Fbx()
    part, take = fbx.node("part", RotationOrder=order), fbx.add("AnimationStack", "take", "", None)
    for values, own in ((below, {}), (above, settings)):
        layer = fbx.add("AnimationLayer", "layer", "", take, **own)
        fbx.animate(part, slot, {axis: [value] * 2 for axis, value in zip("XYZ", values)}, layer)
    return fbx, layer


@pytest.mark.parametrize("x, y, z", [(20, 50, -70), (90, 90, 45), (170, 140, 10)])
def test_a_layer_turns_a_node_further_about_its_own_axes(run, x, y, z):
    result = run("scene-convert", layered("Lcl Rotation", [x, y, z], [90, 0, 0], Weight=50.0)[0].write())
    assert_allclose(world_matrices(result.gltf, 1)[0][:3, :3], turned("z", z) @ turned("y", y) @ turned("x", x + 45),
                    atol=1e-6)
    assert result.stderr == ""


def test_layers_on_a_node_with_another_rotation_order_are_named(run):
    assert "XYZ order" in run("scene-convert", layered("Lcl Rotation", [1, 2, 3], [4, 5, 6], 3)[0].write()).stderr


@pytest.mark.parametrize("slot, below, above, settings, expected", [
    ("Lcl Rotation", [90, 0, 0], [0, 0, 90], {}, turned("x", 90) @ turned("z", 45)),
    ("Lcl Rotation", [90, 0, 0], [0, 0, 90], {"RotationAccumulationMode": 1}, turned("z", 45) @ turned("x", 90)),
    ("Lcl Rotation", [0, 0, 170], [0, 0, -170], {"BlendMode": 1}, turned("z", 180)),
    ("Lcl Rotation", [0, 0, 170], [0, 0, -170], {"BlendMode": 1, "RotationAccumulationMode": 1}, np.eye(3)),
    ("Lcl Scaling", [4] * 3, [9] * 3, {}, 4 * 3 * np.eye(3)),
    ("Lcl Scaling", [4] * 3, [9] * 3, {"BlendMode": 1}, 2 * 3 * np.eye(3)),
    ("Lcl Scaling", [4] * 3, [9] * 3, {"ScaleAccumulationMode": 1}, 8.5 * np.eye(3))])
def test_half_a_layer_joins_as_its_modes_say(convert, slot, below, above, settings, expected):
    fbx, _ = layered(slot, below, above, Weight=50.0, **settings)
    assert_allclose(world_matrices(convert(fbx.write()), 1)[0][:3, :3], expected, atol=1e-6)


def test_a_layer_may_fade_in(convert):
    fbx, layer = layered("Lcl Translation", [1, 0, 0], [10, 0, 0])
    fbx.animate(layer, "Weight", {"Weight": [0, 100]}, layer)
    gltf = convert(fbx.write())
    assert [world_matrices(gltf, time)[0][0, 3] for time in (0, 0.3, 1)] == pytest.approx([1, 4, 11])


def twins(fbx, parent=0):
    """One mesh, bound at x = 5 to a bone that rises by 3, and an instance that is turned and stands at x = 9."""
    geometry = fbx.triangle(fbx.node("body", Lcl_Translation=[5, 0, 0]))
    fbx.link(geometry, fbx.node("twin", parent, Lcl_Translation=[9, 0, 0], Lcl_Rotation=[0, 0, 90]))
    bone = fbx.node("bone", fbx.node("hips", Lcl_Translation=[0, 2, 0]))
    arrays = {"Indexes": [0, 1, 2], "Weights": [1, 1, 1], "Transform": moved(5, -2, 0), "TransformLink": moved(0, 2, 0)}
    fbx.link(bone, fbx.add("Deformer", "cluster", "Cluster", fbx.add("Deformer", "skin", "Skin", geometry), arrays))
    fbx.animate(bone, "Lcl Translation", {"Y": [0, 3]})
    return fbx


@pytest.mark.parametrize("centimetres", [1, 100])
def test_a_maya_skin_that_was_moved_after_binding_takes_its_pose_along(run, centimetres):
    gltf = valid(run, twins(Fbx(centimetres, maker="Maya")))
    posed = CORNERS + [0, 3, 0]
    expected = np.array([posed + [5, 0, 0], posed @ turned("z", 90).T + [9, 0, 0]])
    assert_same_triangles(triangles(gltf, time=1), expected * centimetres / 100)
    assert gltf.names().count("bone") == 2


@pytest.mark.parametrize("maker, height", [("Other", 0), ("Maya", 1)])
def test_a_moved_skin_whose_place_is_in_doubt_follows_its_bones_and_is_named(run, maker, height):
    fbx = Fbx(maker=maker)
    result = run("scene-convert", twins(fbx, fbx.node("group", Lcl_Translation=[0, height, 0])).write())
    assert_same_triangles(triangles(result.gltf), np.array([CORNERS + [5, 0, 0]] * 2))
    assert "moved after binding" in result.stderr and "'twin'" in result.stderr


def test_a_skinned_mesh_with_a_transform_of_its_own_stays_where_it_was_bound(run):
    fbx = Fbx()
    bind(fbx, fbx.node("body", Lcl_Translation=[5, 0, 0]), fbx.node("bone", Lcl_Translation=[0, 2, 0]),
         Transform=moved(5, -2, 0), TransformLink=moved(0, 2, 0))
    assert_same_triangles(triangles(valid(run, fbx)), CORNERS[None] + [5, 0, 0])


def test_two_skeletons_may_have_the_same_names(run):
    fbx = Fbx()
    for name, height in (("first", 1), ("second", 7)):
        bone = fbx.node("bone")
        bind(fbx, fbx.node(name), bone, Transform=np.eye(4), TransformLink=np.eye(4))
        fbx.animate(bone, "Lcl Translation", {"Y": [0, height]})
    gltf = valid(run, fbx)
    assert [vertices(gltf, name, time=1)[:, 1].min() for name in ("first", "second")] == [1, 7]


@pytest.mark.parametrize("percent, weights", [(20.0, [0.5, 0]), (70.0, [0.5, 0.5]), (100.0, [0, 1])])
def test_a_blend_shape_starts_at_its_percentage_and_passes_through_its_in_betweens(convert, percent, weights):
    fbx = Fbx()
    shapes = fbx.add("Deformer", "shapes", "BlendShape", fbx.triangle(fbx.node("face")))
    channel = fbx.add("Deformer", "smile", "BlendShapeChannel", shapes, {"FullWeights": [40, 100]},
                      DeformPercent=percent)
    for name in ("half", "whole"):
        fbx.add("Geometry", name, "Shape", channel, {"Indexes": [1], "Vertices": [4, 0, 0], "Normals": [0, 0, 0]})
    assert convert(fbx.write())["meshes"][0]["weights"] == pytest.approx(weights)


def test_each_instance_keeps_its_own_material(run):
    Path("bark.png").write_bytes(picture := encode_png(np.zeros((2, 2, 3))))
    fbx = Fbx()
    first, second, third = fbx.node("a"), fbx.node("b"), fbx.node("c")
    slots = ('LayerElementMaterial: 0 {\nMappingInformationType: "AllSame"\nReferenceInformationType: "IndexToDirect"\n'
             'Materials: *1 {\na: 0\n}\n}\n'
             'Layer: 0 {\nLayerElement: {\nType: "LayerElementMaterial"\nTypedIndex: 0\n}\n}\n')
    geometry = fbx.add("Geometry", "shared", "Mesh", first, {"Vertices": CORNERS, "PolygonVertexIndex": [0, 1, -3]},
                       slots)
    fbx.link(geometry, second)
    fbx.link(geometry, third)
    fbx.add("Material", "red", "", first, DiffuseColor=[1, 0, 0])
    fbx.add("Material", "blue", "", second, DiffuseColor=[0, 0, 1])
    fbx.add("Texture", "bark", "", fbx.add("Material", "wood", "", third), text='RelativeFilename: "bark.png"\n',
            slot="DiffuseColor")
    gltf = valid(run, fbx)
    red, blue, wood = (gltf["materials"][draw.primitive["material"]] for draw in draws(gltf))
    assert [material["name"] for material in (red, blue, wood)] == ["red", "blue", "wood"]
    assert blue["pbrMetallicRoughness"]["baseColorFactor"] == [0, 0, 1, 1]
    assert "baseColorTexture" in wood["pbrMetallicRoughness"] and gltf.image(0) == picture


def test_what_gltf_cannot_hold_is_named(run):
    fbx = Fbx()
    fbx.add("Geometry", "sail", "NurbsSurface", fbx.node("boat"))
    assert "left out NURBS" in run("scene-convert", fbx.write()).stderr


def test_nothing_else_is_lost_in_silence(run):
    fbx = Fbx()
    lamp = fbx.node("lamp")
    fbx.add("Geometry", "shade", "Mesh", lamp, {"Vertices": CORNERS, "PolygonVertexIndex": [0, 1, -3]},
            "Smoothness: 3\n")
    fbx.animate(fbx.add("NodeAttribute", "bulb", "Light", lamp), "Intensity", {"Intensity": [100, 0]})
    fbx.add("Constraint", "look", "Aim", None)
    fbx.add("Audio", "hum", "Clip", None)
    notes = run("scene-convert", fbx.write()).stderr
    assert all(word in notes for word in ("subdivision", "lenses and lights", "constraints", "audio"))


@pytest.mark.parametrize("kind", b"BZ")
def test_a_binary_file_may_hold_the_one_byte_values_of_audio_clips(run, kind):
    scene = Builder()
    scene.node("sail", mesh=scene.mesh(CORNERS, [[0, 1, 2]]))
    binary = run("scene-convert", "--format", "fbx", stdin=scene.glb()).stdout
    assert b"ShadingC" in binary
    Path("a.fbx").write_bytes(binary.replace(b"ShadingC", b"Shading" + bytes([kind])))
    assert_same_triangles(triangles(run("scene-convert", "a.fbx").gltf), CORNERS[None])


def test_a_damaged_file_is_refused_with_the_place(run):
    fbx = Fbx()
    hen = fbx.node("hen")
    fbx.link(hen, fbx.node("egg", hen))
    assert "'hen' is its own ancestor" in run("scene-convert", fbx.write(), status=2).error
    Path("cut.fbx").write_text("".join(fbx.write().read_text().splitlines(keepends=True)[:6]))
    assert "line 7: the file is cut short" in run("scene-convert", "cut.fbx", status=2).error
    scene = Builder()
    scene.node("crate", mesh=scene.mesh(*box()))
    binary = run("scene-convert", "--format", "fbx", stdin=scene.glb()).stdout
    Path("cut.fbx").write_bytes(binary[:len(binary) // 2])
    assert "cut.fbx: byte " in run("scene-convert", "cut.fbx", status=2).error
