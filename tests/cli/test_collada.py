"""COLLADA's geometry, controllers, materials, cameras and lights, and its export read back."""
import base64
from pathlib import Path

import numpy as np
import pytest
from collada import (DRAW, SQUARE, VERTEX, animation, document, geometry, material, morph, moved, painted, skin, source,
                     text, written_by)
from harness import (Builder, Gltf, bounds, box, decode_png, draws, encode_png, khronos_errors, triangles, vertices,
                     world_matrices)
from numpy.testing import assert_allclose

NODE = f'<node id="n">{DRAW}</node>'
FAR = np.array([12958095.25, 10, 4865499.75])
TALL = [[0, 0, 0], [1, 0, 0], [1, 3, 0], [0, 3, 0]]
IMAGE = "<library_images><image id='i'>{}</image></library_images>"
TEXTURE = '<texture texture="i" texcoord="uv"/>'


def facing(gltf):
    """The area of each triangle, negative where it faces -Z."""
    faces = triangles(gltf)
    return np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])[:, 2] / 2


def pbr(gltf):
    return gltf["materials"][0]["pbrMetallicRoughness"]


@pytest.mark.parametrize("faces, area", [
    ("<polygons>{}<ph><p>0 1 2 3</p><h>4 5 6 7</h></ph></polygons>", 12),
    ("<polygons>{}<ph><p>0 1 2 3</p><h>7 6 5 4</h></ph><p>4 5 6</p></polygons>", 14),
    ("<polylist>{}<vcount>2 5 3</vcount><p>0 1 3 0 1 2 4 4 5 6</p></polylist>", 12),
    ("<tristrips>{}<p>0 1 3 2</p><p>4 5 7 6</p></tristrips>", 20), ("<trifans>{}<p>0 1 2 3</p></trifans>", 16)])
def test_faces_of_every_kind_cover_their_area_and_face_forwards(convert, faces, area):
    points = np.concatenate([np.array(SQUARE) * 4, np.array(SQUARE) * 2 + [1, 1, 0]])
    areas = facing(convert(document(NODE, geometry(points, faces.format(VERTEX)))))
    assert areas.min() >= 0 and areas.sum() == pytest.approx(area)


@pytest.mark.parametrize("kind, count", [("lines", 4), ("linestrips", 6)])
def test_lines_stay_lines(convert, kind, count):
    gltf = convert(document(NODE, geometry(faces=f"<{kind}>{VERTEX}<p>0 1 2 3</p></{kind}>")))
    (primitive,) = gltf["meshes"][0]["primitives"]
    assert (primitive["mode"], len(gltf.accessor(primitive["indices"]))) == (1, count)


def test_an_accessor_passes_over_params_without_a_name(convert):
    path = document(NODE, geometry([[9, *point] for point in SQUARE]))
    path.write_text(path.read_text().replace('<param name="X"/>', "<param/>", 1))
    assert_allclose(bounds(convert(path)), [[0, 0, 0], [1, 1, 0]])


def test_numbers_may_have_a_decimal_comma(convert):
    path = document(f'<node id="n"><translate>0,5 +1 2E0</translate>{DRAW}</node>', geometry(),
                    asset='<unit meter="0,1"/>')
    assert_allclose(bounds(convert(path))[0], [0.05, 0.1, 0.2])


@pytest.mark.parametrize("in_node", [False, True])
def test_map_coordinates_keep_their_millimetres(convert, in_node):
    points = np.array(SQUARE) * 0.013
    place = f"<translate>{text(FAR)}</translate>" if in_node else ""
    gltf = convert(document(f'<node id="n">{place}{DRAW}<node id="child"/></node>',
                            geometry(points + (0 if in_node else FAR))))
    assert_allclose(bounds(gltf), [FAR, FAR + [0.013, 0.013, 0]], rtol=0, atol=1e-5)
    assert_allclose(world_matrices(gltf)[gltf.index("child")][:3, 3], FAR if in_node else 0, rtol=0, atol=1e-5)


@pytest.mark.parametrize("elements, corner", [
    ("<translate>1 0 0</translate><rotate>0 0 2 90</rotate><scale>2 3 1</scale>", [-2, 2, 0]),
    ("<lookat>5 0 0 0 0 0 0 1 0</lookat>", [5, 1, -1]), ("<skew>45 0 1 0 1 0 0</skew>", [2, 1, 0]),
    ("<rotate>0 0 0 0</rotate>", [1, 1, 0])])
def test_every_transform_element_places_its_node(convert, elements, corner):
    assert_allclose(triangles(convert(document(f"<node>{elements}{DRAW}</node>", geometry())))[0, 2], corner, atol=1e-6)


@pytest.mark.parametrize("up, corner", [("X_UP", [-2, 2, 0]), ("Z_UP", [2, 0, -2])])
def test_an_element_may_have_units_and_an_up_axis_of_its_own(convert, up, corner):
    own = geometry().replace("<mesh>", f'<asset><unit meter="2"/><up_axis>{up}</up_axis></asset><mesh>')
    gltf = convert(document(NODE, own, asset='<unit meter="0.01"/><up_axis>Y_UP</up_axis>'))
    assert_allclose(triangles(gltf)[0, 2], corner, atol=1e-6)


def test_instances_of_a_node_share_its_mesh_and_its_animation(convert):
    library = f'<library_nodes><node id="part"><translate sid="at">0 0 0</translate>{DRAW}</node></library_nodes>'
    nodes = "".join(f'<node><translate>{x} 0 0</translate><instance_node url="#part"/></node>' for x in (0, 5))
    gltf = convert(document(nodes, library, geometry(), animation("part/at.Y", [0, 1], [0, 2])))
    assert len(gltf["meshes"]) == 1
    assert_allclose(bounds(gltf, time=1), [[0, 2, 0], [6, 3, 0]])


def test_instances_cannot_loop_or_multiply_without_bound(run):
    assert "itself" in run("scene-convert", document('<node id="a"><instance_node url="#a"/></node>'), status=2).error
    library = "".join(f'<node id="n{n}">' + f'<instance_node url="#n{n + 1}"/>' * 2 + "</node>" for n in range(40))
    path = document('<node><instance_node url="#n0"/></node>',
                    f'<library_nodes>{library}<node id="n40"/></library_nodes>')
    assert "limit of 10000000 nodes" in run("scene-convert", path, status=2).error


def test_an_instance_of_what_the_file_lacks_is_named(run):
    result = run("scene-convert", document(f'<node><instance_camera url="#gone"/>{DRAW}</node>', geometry()))
    assert "'#gone'" in result.stderr and len(triangles(result.gltf)) == 2
    elsewhere = document('<node><instance_node url="other.dae#a"/></node>')
    assert "other.dae" in run("scene-convert", elsewhere, status=2).error


def test_a_hidden_node_is_kept_and_not_drawn(convert):
    extra = '<extra><technique profile="FCOLLADA"><visibility>0.000000</visibility></technique></extra>'
    gltf = convert(document(f'<node id="n">{DRAW}{extra}</node>', geometry()))
    assert (len(gltf["meshes"]), draws(gltf)) == (1, [])


@pytest.mark.parametrize("method, corner", [("NORMALIZED", [1, 1.5, 0]), ("RELATIVE", [1.25, 1.75, 0])])
def test_a_morph_follows_its_method(convert, method, corner):
    gltf = convert(document('<node><instance_controller url="#morph"/></node>', geometry(), geometry(TALL, "", "tall"),
                            morph(["tall"], [0.25], method)))
    assert gltf["meshes"][0]["extras"]["targetNames"] == ["tall"]
    assert_allclose(bounds(gltf)[1], corner)


@pytest.mark.parametrize("target, keys",
                         [("weights(1)", [0, 1]), ("weights-array(1)", [0, 1]), ("weights", [[0, 0], [0, 1]])])
def test_animated_weights_of_a_morph_act_before_its_skin(run, target, keys):
    nodes = '<node sid="bone"><translate>0 0 7</translate></node><node><instance_controller url="#skin"/></node>'
    run("scene-convert", "-o", "out.glb", document(
        nodes, geometry(), geometry(TALL, name="tall"), morph(["g", "tall"], [0, 0]), animation(target, [0, 1], keys),
        skin(["bone"], [[(0, 1)]] * 4, "morph", shape=np.diag([1, 2, 1, 1]))))
    assert_allclose(bounds(Gltf(Path("out.glb")), time=0.5), [[0, 0, 7], [1, 4, 7]])
    assert khronos_errors(Path("out.glb")) == {}


def test_a_skin_weighs_its_joints_and_its_bind_shape(convert):
    nodes = ('<node id="rig"><node id="x" sid="bone"><translate>0 0 5</translate></node>'
             '<node><translate>9 9 9</translate><instance_controller url="#skin"/></node></node>')
    shares = [[(0, 2)], [(0, 1), (-1, 3)], [(-1, 1)], []]
    gltf = convert(document(nodes, geometry(), skin(["bone"], shares, shape=moved(x=10), inverse_binds=[moved(z=-1)])))
    assert_allclose(vertices(gltf), [[10, 0, 4], [11, 0, 1], [11, 1, 0], [10, 1, 0]], atol=1e-6)


@pytest.mark.parametrize("name, kind, skeleton", [("bone", "Name", "<skeleton>#two</skeleton>"), ("b", "IDREF", ""),
                                                  ("b", "Name", ""), ("two/bone", "SIDREF", "")])
def test_a_skin_finds_its_joint_among_others_of_that_sid(convert, name, kind, skeleton):
    nodes = ('<node id="one"><node id="a" sid="bone"/></node><node id="two"><node id="b" sid="bone"><translate>0 0 5'
             f'</translate></node></node><node><instance_controller url="#skin">{skeleton}'
             "</instance_controller></node>")
    assert_allclose(vertices(convert(document(nodes, geometry(), skin([name], [[(0, 1)]] * 4, kind=kind))))[:, 2], 5)


def test_blenders_files_mean_what_blender_shows(convert):
    """It leaves its morphs unused, starts its bind shape from the armature, and writes its scale first."""
    nodes = ('<node><scale>2 2 2</scale><translate sid="location">0 0 5</translate><node sid="bone"/>'
             '<node><instance_controller url="#skin"/></node></node>')
    bind = np.linalg.inv(moved(z=5) @ np.diag([2, 2, 2, 1]))
    gltf = convert(document(nodes, geometry(), geometry(TALL, name="tall"), morph(["tall"], [0.5]),
                            skin(["bone"], [[(0, 1)]] * 4, shape=moved(x=1), inverse_binds=[bind]),
                            asset=written_by("Blender 3.4.1")))
    assert_allclose(bounds(gltf), [[2, 0, 5], [4, 4, 5]])


def test_each_copy_of_a_figure_follows_its_own_skeleton(convert):
    library = ('<library_nodes><node id="figure"><node id="b" sid="bone"/><node><instance_controller url="#skin">'
               "<skeleton>#b</skeleton></instance_controller></node></node></library_nodes>")
    nodes = "".join(f'<node><translate>{x} 0 0</translate><instance_node url="#figure"/></node>' for x in (0, 5))
    assert_allclose(bounds(convert(document(nodes, library, geometry(), skin(["bone"], [[(0, 1)]] * 4))))[:, 0], [0, 6])


@pytest.mark.parametrize("mode, version, alpha", [
    ('opaque="A_ONE"', "1.4.1", 0.4), ("", "1.4.1", 0.4), ('opaque="A_ZERO"', "1.5.0", 0.6),
    ('opaque="RGB_ONE"', "1.5.0", 0.125), ('opaque="RGB_ZERO"', "1.4.1", 0.875), ("", "1.4.0", 0.875)])
def test_opacity_follows_its_mode(convert, mode, version, alpha):
    shader = (f"<phong><transparent {mode}><color>0.25 0.25 0.25 0.8</color></transparent>"
              "<transparency><float>0.5</float></transparency></phong>")
    gltf = convert(document(painted(), geometry(), material(shader), version=version))
    assert (pbr(gltf)["baseColorFactor"][3], gltf["materials"][0]["alphaMode"]) == (pytest.approx(alpha), "BLEND")


def test_a_map_of_transparency_becomes_one_of_opacity(convert):
    Path("a b.png").write_bytes(encode_png([[[255] * 3, [51] * 3]]))
    gltf = convert(document(painted(), geometry(), IMAGE.format("<init_from>file://a%20b.png</init_from>"),
                            material(f'<lambert><transparent opaque="RGB_ZERO">{TEXTURE}</transparent></lambert>')))
    assert decode_png(gltf.image(0))[0, :, 3].tolist() == [0, 204]


@pytest.mark.parametrize("content", ["<data>{hex}</data>", "<init_from><hex format='PNG'>{hex}</hex></init_from>",
                                     "<init_from>data:image/png;base64,{base64}</init_from>",
                                     "<init_from><ref>a.png</ref></init_from>"])
def test_an_image_may_lie_in_the_file(convert, content):
    png = encode_png([[[1, 2, 3]]])
    Path("a.png").write_bytes(png if "a.png" in content else b"")
    image = IMAGE.format(content.format(hex=png.hex("\n", 16), base64=base64.b64encode(png).decode()))
    assert convert(document(painted(), geometry(), image,
                            material(f"<blinn><diffuse>{TEXTURE}</diffuse></blinn>"))).image(0) == png


def test_a_texture_takes_its_wrap_and_its_bound_coordinates(convert):
    Path("a.png").write_bytes(encode_png([[[1, 2, 3]]]))
    inputs = "".join(f'<input semantic="TEXCOORD" source="#uv{number}" offset="0" set="{number}"/>'
                     for number in (1, 5))
    shape = geometry(faces=f"<triangles material='m'>{VERTEX}{inputs}<p>0 1 2</p></triangles>",
                     sources=source("uv1", [[0, 0]] * 3) + source("uv5", [[0.5, 0.25]] * 3))
    sampler = ('<newparam sid="s"><sampler2D><instance_image url="#i"/><wrap_s>MIRROR</wrap_s><wrap_t>CLAMP</wrap_t>'
               "</sampler2D></newparam>")
    gltf = convert(document(painted('<bind_vertex_input semantic="uv" input_semantic="TEXCOORD" input_set="5"/>'),
                            shape,
                            IMAGE.format("<init_from>a.png</init_from>"),
                            material('<phong><diffuse><texture texture="s" texcoord="uv"/></diffuse></phong>',
                                     sampler)))
    attribute = draws(gltf)[0].primitive["attributes"][f"TEXCOORD_{pbr(gltf)['baseColorTexture']['texCoord']}"]
    assert (gltf.accessor(attribute)[0].tolist(), gltf["samplers"]) == ([0.5, 0.75], [{"wrapS": 33648, "wrapT": 33071}])


def test_a_material_may_set_a_parameter_of_its_effect(convert):
    paint = material('<lambert><diffuse><param ref="c"/></diffuse></lambert>',
                     '<newparam sid="c"><float4>1 0 0 1</float4></newparam>',
                     settings='<setparam ref="c"><float4>0 0.5 0 1</float4></setparam>')
    assert pbr(convert(document(painted(), geometry(), paint)))["baseColorFactor"] == [0, 0.5, 0, 1]


def test_a_constant_shader_is_unlit(convert):
    gltf = convert(document(painted(), geometry(),
                            material("<constant><emission><color>0 1 0 1</color></emission></constant>")))
    assert pbr(gltf)["baseColorFactor"] == [0, 1, 0, 1] and "KHR_materials_unlit" in gltf["materials"][0]["extensions"]


@pytest.mark.parametrize("owner", ["effect", "geometry"])
def test_an_extra_makes_a_material_double_sided(convert, owner):
    extra = {owner: '<extra><technique profile="MAYA"><double_sided>1</double_sided></technique></extra>'}
    gltf = convert(document(painted(), geometry(extra=extra.get("geometry", "")),
                            material("<phong/>", extra=extra.get("effect", ""))))
    assert gltf["materials"][0]["doubleSided"]


@pytest.mark.parametrize("tool, vertex, diffuse",
                         [("Blender 3.4", 0.21404, 0.5), ("SketchUp 21", 0.5, 0.21404), ("Maya", 0.5, 0.5)])
def test_colours_are_srgb_where_their_program_writes_them_so(convert, tool, vertex, diffuse):
    shape = geometry(
        faces=f'<triangles material="m">{VERTEX}<input semantic="COLOR" source="#c"/><p>0 1 2</p></triangles>',
        sources=source("c", [[0.5] * 3] * 3))
    grey = material("<phong><diffuse><color>0.5 0.5 0.5 1</color></diffuse></phong>")
    gltf = convert(document(painted(), shape, grey, asset=written_by(tool)))
    found = gltf.accessor(draws(gltf)[0].primitive["attributes"]["COLOR_0"])[0, 0], pbr(gltf)["baseColorFactor"][0]
    assert_allclose(found, [vertex, diffuse], atol=1e-5)


def test_a_camera_and_a_spot_of_a_z_up_file_look_down(convert):
    libraries = ('<library_cameras><camera id="c"><optics><technique_common><orthographic><xmag>200</xmag>'
                 "<aspect_ratio>2</aspect_ratio>"
                 "<znear>10</znear><zfar>900</zfar></orthographic></technique_common></optics></camera>"
                 '</library_cameras><library_lights><light id="l"><technique_common><spot><color>4 2 0</color>'
                 "<falloff_angle>60</falloff_angle></spot></technique_common></light></library_lights>")
    gltf = convert(
        document('<node id="eye"><instance_camera url="#c"/></node><node><instance_light url="#l"/><node/></node>',
                 libraries, asset='<unit meter="0.01"/><up_axis>Z_UP</up_axis>'))
    assert gltf["cameras"][0]["orthographic"] == pytest.approx({"xmag": 2, "ymag": 1, "znear": 0.1, "zfar": 9})
    (light,) = gltf.json["extensions"]["KHR_lights_punctual"]["lights"]
    assert (light["color"], light["intensity"], light["spot"]["outerConeAngle"]) == ([1, 0.5, 0], 4,
                                                                                     pytest.approx(np.pi / 6))
    carriers = [index for index, node in enumerate(gltf["nodes"]) if "camera" in node or "extensions" in node]
    assert_allclose(world_matrices(gltf)[carriers][:, :3, 2], [[0, 1, 0]] * 2, atol=1e-9)


@pytest.mark.parametrize("members", [
    {"alphaMode": "MASK", "alphaCutoff": 0.3, "doubleSided": True}, {"alphaMode": "BLEND"},
    {"extensions": {"KHR_materials_unlit": {}}}, {"normalTexture": {"index": 0, "scale": 0.5, "texCoord": 1}},
    {"occlusionTexture": {"index": 0, "strength": 0.5}},
    {"emissiveFactor": [0.5, 0.25, 0], "emissiveTexture": {"index": 0, "extensions": {
        "KHR_texture_transform": {"scale": [2, 3], "rotation": 0.4, "offset": [0.1, 0.2]}}}}])
def test_an_export_looks_as_it_did(run, members):
    random, scene = np.random.default_rng(1), Builder()
    scene.use("KHR_texture_transform", "KHR_materials_unlit")
    texture = scene.texture(random.integers(0, 256, (4, 4, 4)), sampler=scene.add("samplers", wrapS=33648, wrapT=33071))
    paint = scene.add("materials", **members, pbrMetallicRoughness={
        "baseColorFactor": [1, 0.5, 0.25, 0.75], "baseColorTexture": {"index": texture}, "metallicFactor": 0.6,
        "roughnessFactor": 0.3, "metallicRoughnessTexture": {"index": texture}})
    points, faces = box()
    uv = random.uniform(-1, 2, (2, len(points), 2))
    scene.node(mesh=scene.mesh(points, faces, material=paint, TEXCOORD_0=uv[0], TEXCOORD_1=uv[1],
                               COLOR_0=random.uniform(0.5, 1, (len(points), 3))))
    run("scene-convert", "-o", "out.dae", stdin=scene.glb())
    before, after = (decode_png(run("scene-render-offscreen", "--size", 48, stdin=glb).stdout).astype(int)
                     for glb in (scene.glb(), run("scene-convert", "out.dae").stdout))
    assert np.abs(before - after).max() <= 2 < before.std()


def test_an_export_keeps_lines_map_coordinates_and_any_depth(run):
    scene = Builder()
    for parent in range(2000):
        scene.node("same", parent - 1 if parent else None)
    scene.node("wire", 1999, mesh=scene.mesh(np.array(SQUARE) / 100, [0, 1, 1, 2], mode=1), translation=FAR)
    after = run("scene-convert", "--input-format", "dae",
                stdin=run("scene-convert", "--format", "dae", stdin=scene.glb()).stdout).gltf
    assert (after.names(), draws(after)[0].primitive["mode"]) == (["same"] * 2000 + ["wire"], 1)
    assert_allclose(bounds(after), [FAR, FAR + [0.01, 0.01, 0]], rtol=0, atol=1e-5)
