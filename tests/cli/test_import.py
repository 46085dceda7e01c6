"""Reading COLLADA, OBJ, PLY, STL and 3MF."""
import os
import struct
import time
from pathlib import Path

import numpy as np
import pytest
from harness import (SANITIZED, Builder, Gltf, box, decode_png, draws, encode_png, khronos_errors, triangles,
                     vertices, world_matrices)
from numpy.testing import assert_allclose
from other_formats import (CORNERS, FROM_Z_UP, assert_same_triangles, collada, mesh_3mf, model_3mf, obj, package_3mf,
                           ply, stl)

MAP_POSITION = np.array([12958095.25, 10, 4865499.75])
TRIANGLE = '<instance_geometry url="#triangle"/>'
SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
RED, BLUE = [255, 0, 0], [0, 0, 255]


def save(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(name)


def painted(material):
    save("model.mtl", f"newmtl paint\n{material}\n")
    return save("model.obj", b"mtllib model.mtl\nusemtl paint\n" + obj(CORNERS))


def pbr(gltf):
    return gltf["materials"][0]["pbrMetallicRoughness"]


def test_collada_keeps_names_and_states_its_own_units(run):
    path = collada(f'<node id="a_1" name="a.1">{TRIANGLE}</node><node name="no id"/>',
                   '<unit meter="0.0254"/><up_axis>Z_UP</up_axis>')
    result = run("scene-convert", path, "--input-up", "x")
    assert result.gltf.names() == ["a.1", "no id"]
    assert_same_triangles(triangles(result.gltf), FROM_Z_UP[None] * 0.0254)
    assert "--input-up is ignored" in result.stderr


def test_collada_without_geometry_gets_no_placeholder(convert):
    cameras = ('<library_cameras><camera id="c"><optics><technique_common><perspective><yfov>45</yfov>'
               '<znear>1</znear><zfar>9</zfar></perspective></technique_common></optics></camera></library_cameras>')
    gltf = convert(collada('<node id="eye"><instance_camera url="#c"/></node>', libraries=cameras))
    assert gltf["meshes"] == []
    assert gltf["cameras"][0]["perspective"]["yfov"] == pytest.approx(np.pi / 4)


def test_collada_colours_may_start_with_a_space(convert):
    libraries = ('<library_effects><effect id="e"><profile_COMMON><technique sid="t"><lambert><diffuse><color>  1 0 0 1'
                 '</color></diffuse></lambert></technique></profile_COMMON></effect></library_effects>'
                 '<library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>')
    gltf = convert(collada(f'<node id="a">{TRIANGLE}</node>', libraries=libraries))
    assert pbr(gltf)["baseColorFactor"] == [1, 0, 0, 1]


def test_collada_lists_may_start_with_a_space(convert):
    libraries = ('<library_animations><animation>' + "".join(
        f'<source id="{name}"><{kind}_array id="{name}s" count="2">\n {values}</{kind}_array><technique_common>'
        f'<accessor source="#{name}s" count="2"><param name="X" type="{kind}"/></accessor></technique_common></source>'
        for name, kind, values in [("t", "float", "0 1"), ("x", "float", "0 4"), ("i", "Name", "LINEAR LINEAR")])
        + '<sampler id="s"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#x"/>'
        '<input semantic="INTERPOLATION" source="#i"/></sampler><channel source="#s" target="cart/at.X"/>'
        '</animation></library_animations>')
    gltf = convert(collada('<node id="cart"><translate sid="at"> 0 2 0</translate></node>', libraries=libraries))
    assert_allclose(world_matrices(gltf, 0.5)[0][:3, 3], [2, 2, 0])


def edited(path, old, new):
    assert old in path.read_text()
    return save(path, path.read_text().replace(old, new))


@pytest.mark.parametrize("old, new", [('count="9"', 'count="3"'), ('count="3" stride', 'count="9" stride'),
                                      ("</accessor>", '<param name="W" type="float"/></accessor>')])
def test_collada_counts_give_way_to_what_an_array_holds(convert, old, new):
    gltf = convert(edited(collada(f'<node id="a">{TRIANGLE}</node>'), old, new))
    assert_same_triangles(triangles(gltf), CORNERS[None])


@pytest.mark.parametrize("layout", ['stride="4"', 'stride="3" offset="1"', 'stride="3" offset="4000000000"'])
def test_a_collada_face_past_the_end_of_an_array_is_refused(run, layout):
    path = edited(collada(f'<node id="a">{TRIANGLE}</node>'), 'stride="3"', layout)
    assert "index" in run("scene-convert", path, status=2).error


@pytest.mark.parametrize("old, new, message", [
    ("<v>0 0", "<v>1 0", "joint 1, but there are only 1"), ("<v>0 0", "<v>0 7", "weight 7, but there are only 1"),
    ('count="16">1 0 0 0', 'count="12">', "joint 0, but there are only 0"),
    ('count="3"><vcount>1 ', 'count="2"><vcount>', "only 2 of 3 vertices")])
def test_a_collada_skin_that_reaches_past_its_arrays_is_refused(run, old, new, message):
    sources = "".join(
        f'<source id="{name}"><{kind}_array id="{name}s" count="{len(values.split())}">{values}</{kind}_array>'
        f'<technique_common><accessor source="#{name}s" count="1" stride="{len(values.split())}"/>'
        '</technique_common></source>' for name, kind, values in [
            ("j", "Name", "bone"), ("m", "float", "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"), ("w", "float", "1")])
    skin = (f'<library_controllers><controller id="c"><skin source="#triangle">{sources}<joints>'
            '<input semantic="JOINT" source="#j"/><input semantic="INV_BIND_MATRIX" source="#m"/></joints>'
            '<vertex_weights count="3"><vcount>1 1 1</vcount><v>0 0 0 0 0 0</v>'
            '<input semantic="JOINT" source="#j" offset="0"/><input semantic="WEIGHT" source="#w" offset="1"/>'
            '</vertex_weights></skin></controller></library_controllers>')
    path = collada('<node id="bone" sid="bone" type="JOINT"/><node id="a"><instance_controller url="#c"/></node>',
                   libraries=skin)
    assert len(run("scene-convert", path).gltf["skins"]) == 1
    assert message in run("scene-convert", edited(path, old, new), status=2).error


@pytest.mark.skipif(SANITIZED, reason="the sanitizers cannot run under a memory cap")
def test_a_file_that_declares_billions_of_vertices_is_refused(run):
    assert "limit" in run("scene-convert", save("a.off", "OFF\n1000000000 1 0\n0 0 0\n"), status=2).error


def test_shear_is_split_over_two_nodes(run):
    run("scene-convert", collada(f'<node id="a"><matrix>1 1 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix>{TRIANGLE}</node>'),
        "-o", "out.glb")
    assert_same_triangles(triangles(Gltf(Path("out.glb"))), np.array([[[0, 0, 0], [1, 0, 0], [2, 2, 3]]]))
    assert khronos_errors(Path("out.glb")) == {}


@pytest.mark.parametrize("extension, write", [("obj", obj), ("ply", ply), ("stl", stl)])
class TestPlainFormats:
    def test_options_give_units_and_the_up_axis(self, convert, extension, write):
        gltf = convert(save(f"a.{extension}", write(CORNERS)), "--input-units", "mm", "--input-up", "z")
        assert_same_triangles(triangles(gltf), FROM_Z_UP[None] / 1000, 1e-8)

    def test_centimetres_survive_at_map_coordinates(self, convert, extension, write):
        corners = CORNERS / 100 + MAP_POSITION
        assert_same_triangles(triangles(convert(save(f"a.{extension}", write(corners)))), corners[None], 1e-6)

    @pytest.mark.parametrize("change", [
        lambda text: b"\xef\xbb\xbf" + text, lambda text: text.replace(b"\n", b"\r\n"), bytes.rstrip,
        lambda text: text.replace(b"\n", b"\r"), lambda text: text.replace(b"\n", b" \n\n\t")])
    def test_text_as_editors_save_it_reads_the_same(self, convert, extension, write, change):
        gltf = convert(save(f"A.{extension.upper()}", change(write(CORNERS))))
        assert_same_triangles(triangles(gltf), CORNERS[None])

    def test_stdin_needs_a_format(self, run, extension, write):
        assert "--input-format" in run("scene-convert", stdin=write(CORNERS), status=2).error
        gltf = run("scene-convert", "--input-format", extension, stdin=write(CORNERS)).gltf
        assert_same_triangles(triangles(gltf), CORNERS[None])

    def test_a_decimal_comma_is_refused_with_its_line(self, run, extension, write):
        path = save(f"a.{extension}", write(CORNERS + 0.5).replace(b"2.5", b"2,5"))
        assert {"obj": "line 3", "ply": "line 12", "stl": "line 6"}[extension] in run("scene-convert", path,
                                                                                      status=2).error


@pytest.mark.parametrize("encoding", ["binary_little_endian", "binary_big_endian"])
def test_binary_ply_keeps_its_doubles(convert, encoding):
    corners = CORNERS / 100 + MAP_POSITION
    assert_same_triangles(triangles(convert(save("a.ply", ply(corners, encoding)))), corners[None], 1e-6)


@pytest.mark.parametrize("first", b"\n\r \0")
def test_binary_ply_may_start_with_any_byte(convert, first):
    corners = CORNERS + struct.unpack("<f", bytes([first, 0, 128, 63]))
    gltf = convert(save("a.ply", ply(corners, "binary_little_endian", "float")))
    assert_same_triangles(triangles(gltf), corners[None])


def ply_mesh(points, properties, faces, element="face"):
    rows = [" ".join(map(str, row)) for row in [*points, *faces]]
    return save("a.ply", "\n".join([
        "ply", "format ascii 1.0", "comment TextureFile a.png", f"element vertex {len(points)}",
        *(f"property float {axis}" for axis in "xyz"), f"element {element} {len(faces)}",
        "property list uchar int vertex_indices", *(f"property {text}" for text in properties), "end_header", *rows]))


def test_ply_faces_keep_their_own_colours_and_texture_coordinates(run):
    picture = save("a.png", encode_png([[RED]])).read_bytes()
    properties = ["list uchar float texcoord", "uchar red", "uchar green", "uchar blue", "float quality"]
    result = run("scene-convert", ply_mesh(CORNERS, properties, [[3, 0, 1, 2, 6, 0, 0, 1, 0, 1, 1, *RED, 7],
                                                                 [3, 2, 1, 0, 6, *[0.25] * 6, *BLUE, 7]]))
    gltf = result.gltf
    (draw,) = draws(gltf)
    colours, points = (gltf.accessor(draw.primitive["attributes"][name])[draw.indices]
                       for name in ("COLOR_0", "TEXCOORD_0"))
    assert_allclose(colours[:, :3] * 255, [RED] * 3 + [BLUE] * 3)
    assert_allclose(points, [[0, 1], [1, 1], [1, 0]] + [[0.25, 0.75]] * 3)
    assert gltf.image(0) == picture and "face.quality" in result.stderr


def areas(gltf):
    a, b, c = triangles(gltf).transpose(1, 0, 2)
    return np.cross(b - a, c - a)[:, 2] / 2


@pytest.mark.parametrize("seed", range(5))
def test_a_concave_ply_face_is_covered_exactly(convert, seed):
    radii, angles = np.random.default_rng(seed).uniform(0.2, 2, 12), np.arange(12) * np.pi / 6
    star = np.stack([radii * np.cos(angles), radii * np.sin(angles), 0 * radii], 1)
    parts = areas(convert(ply_mesh(star, [], [[12, *range(12)]])))
    assert parts.min() >= 0 and parts.sum() == pytest.approx((radii * np.roll(radii, 1)).sum() / 4, rel=1e-5)


@pytest.mark.parametrize("old, new", [(b"property list", b"propertylist"), (b"vertex_indices", b"corners")])
def test_ply_faces_without_corners_do_not_become_a_point_cloud(run, old, new):
    assert "vertex_indices" in run("scene-convert", save("a.ply", ply(CORNERS).replace(old, new)), status=2).error


def test_ply_strips_all_face_one_way(convert):
    square = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]
    assert areas(convert(ply_mesh(square, [], [[8, 0, 1, 2, 3, -1, 0, 1, 2]], "tristrips"))).tolist() == [0.5] * 3


@pytest.mark.parametrize("name, content", [("a.obj", obj(CORNERS).replace(b"f 1 2 3", b"")),
                                           ("a.ply", ply(CORNERS).replace(b"face 1", b"face 0"))])
def test_a_point_cloud_stays_points(convert, name, content):
    gltf = convert(save(name, content))
    assert gltf["meshes"][0]["primitives"][0]["mode"] == 0
    assert_allclose(vertices(gltf), CORNERS)


def test_obj_groups_lie_under_their_object(convert):
    gltf = convert(save("a.obj", SQUARE + "o car\ng wheel\nf 1 2 3\ng door\nf 1 3 4\no bike\ng bike\nf 1 2 4\n"))
    assert gltf.names() == ["car", "wheel", "door", "bike"] and gltf.parents() == {1: 0, 2: 0}


def test_an_obj_object_that_is_taken_up_again_keeps_its_faces(convert):
    gltf = convert(save("a.obj", SQUARE + "o a\nf 1 2 3\no b\nf 1 3 4\no a\nf 1 2 4\n"))
    assert [(gltf.names()[draw.node], len(draw.triangles())) for draw in draws(gltf)] == [("a", 1), ("b", 1), ("a", 1)]


def test_obj_lines_and_points_are_primitives_beside_the_faces(convert):
    gltf = convert(save("a.obj", SQUARE + "p 4 1\nl 1 2 \\\n 3 4 # edge\nf 1 2 3\n"))
    faces, lines, points = draws(gltf)
    assert [draw.primitive.get("mode", 4) for draw in (faces, lines, points)] == [4, 1, 0]
    assert lines.positions[lines.indices][:, :2].tolist() == [[0, 0], [1, 0], [1, 0], [1, 1], [1, 1], [0, 1]]
    assert points.positions[:, :2].tolist() == [[0, 1], [0, 0]]


@pytest.mark.parametrize("count", [12, 3000, 100_000])
def test_a_concave_obj_face_is_covered_exactly(convert, count):
    radii, angles = np.random.default_rng(count).uniform(0.2, 2, count), np.arange(count) * 2 * np.pi / count
    text = "".join(f"v {r * np.cos(a)} {r * np.sin(a)} 0\n" for r, a in zip(radii, angles))
    parts = areas(convert(save("a.obj", text + "f " + " ".join(map(str, range(1, count + 1))))))
    assert parts.min() > -1e-7
    assert parts.sum() == pytest.approx((radii * np.roll(radii, 1)).sum() * np.sin(angles[1]) / 2, rel=1e-5)


@pytest.mark.parametrize("first", range(0, 12, 2))
def test_an_obj_face_may_have_a_hole_and_corners_in_line(convert, first):
    outline = [(0, 0), (2, 0), (4, 0), (4, 4), (0, 4), (0, 2), (0, 0), (1, 1), (1, 3), (3, 3), (3, 1), (1, 1)]
    text = "".join(f"v {x} {y} 0\n" for x, y in np.roll(outline, first, 0))
    parts = areas(convert(save("a.obj", text + "f " + " ".join(map(str, range(1, 13))))))
    assert parts.min() >= 0 and parts.sum() == 4 * 4 - 2 * 2


@pytest.mark.parametrize("first", range(4))
def test_an_obj_quad_is_cut_at_its_inner_corner(convert, first):
    face = " ".join(map(str, np.roll([1, 2, 3, 4], first)))
    assert areas(convert(save("a.obj", f"v 0 0 0\nv 4 0 0\nv 1 1 0\nv 0 4 0\nf {face}\n"))).tolist() == [2, 2]


def test_a_long_obj_counts_back_and_numbers_its_lines_from_end_to_end(run):
    count = 30_000
    text = "".join(f"v {n} 0 0\nv {n} 1 0\nvt {n} 0\nvn 0 0 {n % 2 - 0.5}\nf 1/1/1 \\\n -2/-1/-1 \\\n -1/-1/-1\n"
                   for n in range(count))
    gltf = run("scene-convert", save("a.obj", text + f"f -{2 * count}/1/1 1/1/1 1/1/1")).gltf
    (draw,) = draws(gltf)
    for name, axis, expected in [("POSITION", 0, np.arange(count)), ("TEXCOORD_0", 0, np.arange(count)),
                                 ("NORMAL", 2, np.arange(count) % 2 * 2 - 1)]:
        values = gltf.accessor(draw.primitive["attributes"][name])[draw.indices, axis]
        assert_allclose(values[2::3], [*expected, expected[0]])
    for fault in ("v 1 2 x", f"f 1 2 {2 * count + 1}", f"f 1 2 -{2 * count + 1}"):
        assert f"line {7 * count + 1}: " in run("scene-convert", save("a.obj", text + fault), status=2).error


def test_obj_corners_with_equal_values_are_one_vertex_and_broken_normals_take_their_face(convert):
    gltf = convert(save("a.obj", SQUARE * 2 + "vn 0 0 0\nvn nan nan nan\nf 1//1 2//1 3//1\nf 5//2 7//2 8//2\n"))
    assert gltf.accessor(draws(gltf)[0].primitive["attributes"]["NORMAL"]).tolist() == [[0, 0, 1]] * 4


def test_obj_faces_without_normals_are_flat_beside_those_with_them(convert):
    gltf = convert(save("a.obj", SQUARE + "v 0 0 1\nvn 0 0 -1\nf 3//1 2//1 1//1\nf 1 2 5\nf 1 5 4\n"))
    (draw,) = draws(gltf)
    normals = gltf.accessor(draw.primitive["attributes"]["NORMAL"])[draw.indices]
    assert normals.tolist() == [[0, 0, -1]] * 3 + [[0, -1, 0]] * 3 + [[-1, 0, 0]] * 3


@pytest.mark.parametrize("text", [SQUARE + "F 1 2 3", SQUARE.upper() + "fo 1 2 3", f"v 9 9 9\n\ufeff{SQUARE}f 2 3 4"])
def test_no_obj_statement_is_lost_to_its_spelling(convert, text):
    assert triangles(convert(save("a.obj", text))).tolist() == [[[0, 0, 0], [1, 0, 0], [1, 1, 0]]]


def test_obj_normals_that_do_not_exist_are_left_out_with_a_note(run):
    result = run("scene-convert", save("a.obj", SQUARE + "vn 0 0 1\nf 1//1 2//2 3//-2\n"))
    assert "NORMAL" not in draws(result.gltf)[0].primitive["attributes"] and "normals" in result.stderr


@pytest.mark.parametrize("digits", [1, 9, 12])
def test_an_obj_index_may_have_any_number_of_digits(run, digits):
    path = save("a.obj", f"{SQUARE}f {1:0{digits}} +{2:0{digits}} -{2:0{digits}}\n")
    assert areas(run("scene-convert", path).gltf).tolist() == [0.5]
    index = "512346789012"[:digits]
    assert index in run("scene-convert", save("a.obj", f"{SQUARE}f {index} 1 2 3 4\n"), status=2).error


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf_16_is_an_error_in_an_obj_and_a_note_in_its_library(run, encoding):
    assert "UTF-16" in run("scene-convert", save("a.obj", SQUARE.encode(encoding)), status=2).error
    path = painted("")
    save("model.mtl", "newmtl paint\n".encode(encoding))
    assert "UTF-16" in run("scene-convert", path).stderr


def test_an_undefined_material_is_named(run):
    path = painted("Kd 1 0 0")
    assert run("scene-convert", path).stderr == ""
    result = run("scene-convert", save(path, path.read_text() + "usemtl varnish\nf 3 2 1\n"))
    assert result.gltf.names("materials") == ["paint", "varnish"]
    assert "'varnish'" in result.stderr and "'paint'" not in result.stderr


@pytest.mark.parametrize("text",
                         ["mtllib a.mtl\n{}", "usemtl paint\n{}mtllib a.mtl", "mtllib old.mtl\nusemtl paint\n{}"])
def test_a_material_is_found_unasked_or_late_or_by_the_name_of_the_obj(convert, text):
    save("a.mtl", "newmtl paint\nKd 1 0,5 0\nPr 0.25\nNs 30\n")
    assert pbr(convert(save("a.obj", text.format(obj(CORNERS).decode())))) == {
        "baseColorFactor": [1, 0.5, 0, 1], "metallicFactor": 0, "roughnessFactor": 0.25}


@pytest.mark.parametrize("full", [1, 255])
def test_obj_vertex_colours_show_as_they_are(convert, full):
    gltf = convert(save("a.obj", f"v 0 0 0\nv 1 0 0 {full} 0 {full * 0.5}\nv 0 1 0\nf 1 2 3\n"))
    colours = gltf.accessor(draws(gltf)[0].primitive["attributes"]["COLOR_0"])
    assert_allclose(colours, [[1, 1, 1, 1], [1, 0, 0.21404, 1], [1, 1, 1, 1]], atol=1e-5)
    assert "baseColorFactor" not in pbr(gltf)


@pytest.mark.parametrize("names", ['red.mtl dark blue.mtl', '"red.mtl" "dark blue.mtl"',
                                   'red.mtl\tdark blue.mtl # both'])
def test_one_line_may_name_several_material_libraries(convert, names):
    save("red.mtl", "newmtl a\nKd 1 0 0\n")
    save("dark blue.mtl", "newmtl b\nKd 0.5\nd -halo 0.25\n")
    gltf = convert(save("a.obj", f"mtllib {names}\n{SQUARE}usemtl a\nf 1 2 3\nusemtl b\nf 1 3 4\n"))
    assert [material["pbrMetallicRoughness"]["baseColorFactor"] for material in gltf["materials"]] == [
        [1, 0, 0, 1], [0.5, 0.5, 0.5, 0.25]]


@pytest.mark.parametrize("options",
                         ["-s 2 4 1 -o 0.5 0.25 0 old wood.png", '-o 0.5 0.25 -blendu on -s 2 4 "old wood.png"',
                          "-s 2 4 old wood.png -o 0.5 0.25", "-s 2 4 \\\n -o 0.5 0.25 old wood.png # oak"])
def test_a_map_keeps_its_scale_and_offset(convert, options):
    save("old wood.png", encode_png([[RED]]))
    use = pbr(convert(painted(f"map_Kd {options}")))["baseColorTexture"]
    # The file's v runs upwards: v = 0 becomes 0.25, so glTF's 1 must become 0.75.
    assert use["extensions"]["KHR_texture_transform"] == {"scale": [2, 4], "offset": [0.5, 0.75 - 4]}


@pytest.mark.parametrize("statement", ["refl -type sphere sky.png", "decal sky.png", "map_Ka sky.png\\"])
def test_a_map_without_a_place_is_named(run, statement):
    result = run("scene-convert", painted(f"{statement}\nKd 1 0 0"))
    assert "sky.png" in result.stderr and pbr(result.gltf)["baseColorFactor"] == [1, 0, 0, 1]


def test_a_missing_library_does_not_undo_those_that_were_read(run):
    save("a.mtl", "newmtl paint\nKd 1 0 0\n")
    save("b.mtl", "newmtl paint\nKd 0 0 1\n")
    result = run("scene-convert", save("a.obj", b"mtllib a.mtl b.mtl gone.mtl\nusemtl paint\n" + obj(CORNERS)))
    assert "gone.mtl" in result.stderr and pbr(result.gltf)["baseColorFactor"] == [0, 0, 1, 1]


@pytest.mark.parametrize("face", ["f 1 2 9", "f 0 1 2", "f -5 1 2"])
def test_a_bad_obj_index_is_named_with_its_line(run, face):
    assert "line 5: " in run("scene-convert", save("a.obj", f"{SQUARE}{face}\nf 1 2 3\n"), status=2).error


def test_units_for_a_gltf_are_not_ignored_in_silence(run):
    assert "ignored" in run("scene-convert", Builder().write(Path("a.glb")), "--input-units", "cm").stderr


def test_obj_objects_keep_names_with_spaces(convert):
    assert convert(save("a.obj", b"o left door\n" + obj(CORNERS) + b"o left wing\nf 3 2 1\n")).names() == [
        "left door", "left wing"]


@pytest.mark.parametrize("name, content", [
    ("a.obj", b"not a model\n"), ("a.obj", obj(CORNERS) + b"f 1 2 9\n"), ("a.ply", ply(CORNERS)[:-8]),
    ("a.ply", ply(CORNERS).replace(b"3 0 1 2", b"3 0 1 7")), ("a.ply", ply(CORNERS, "binary_little_endian")[:-4]),
    ("a.ply", ply(CORNERS, "binary_little_endian").replace(b"vertex 3", b"vertex 4000000000")),
    ("a.stl", stl(CORNERS)[:-20]), ("a.stl", bytes(80) + b"\xff" * 60), ("a.dae", b"<COLLADA><asset>"),
    ("a.fbx", b"junk"), ("a.3mf", package_3mf(model_3mf(""))[:-30]), ("a.3ds", b"junk" * 9), ("a.obj", b"")])
def test_damaged_files_get_one_line_and_no_output(run, name, content):
    assert name in run("scene-convert", save(name, content), "-o", "out.glb", status=2).error
    assert not Path("out.glb").exists()


def test_an_unknown_format_lists_the_known_ones(run):
    assert "fbx, obj, dae" in run("scene-convert", save("a.max", "x"), status=2).error


def test_gltf_is_known_by_content(convert):
    scene = Builder()
    scene.node("crate", mesh=scene.mesh(*box()))
    assert convert(save("a.obj", scene.glb())).names() == convert(save("a.json", scene.gltf())).names() == ["crate"]


def test_a_crash_in_an_importer_fails_one_file_of_a_batch(run):
    save("helpers/scene-dae", "#!/bin/sh\nkill -SEGV $$\n").chmod(0o755)
    result = run("scene-convert", collada(""), save("good.ply", ply(CORNERS)), "--out-dir", "out", status=2,
                 env={"SCENE_TOOLS_LIBEXEC": str(Path("helpers").resolve())})
    assert "model.dae" in result.stderr
    assert os.listdir("out") == ["good.glb"]


def test_an_importer_is_stopped_at_its_time_limit(run):
    path = save("a.obj", obj(CORNERS) * 50000)
    assert "time limit" in run("scene-convert", path, env={"SCENE_TOOLS_TIME_LIMIT": "0.000001"}, status=2).error


def test_an_importer_keeps_to_one_thread_if_told_to(run):
    path = save("a.obj", obj(CORNERS) * 600000)
    start, before = time.monotonic(), os.times()
    run("scene-convert", path, "-j", 1, "-o", "a.glb")
    after = os.times()
    busy = after.children_user + after.children_system - before.children_user - before.children_system
    assert busy <= time.monotonic() - start + 0.03  # The clock of processor time ticks in hundredths.


def test_a_missing_helper_names_the_variable_that_finds_it(run):
    result = run("scene-convert", save("a.obj", obj(CORNERS)), env={"SCENE_TOOLS_LIBEXEC": "."}, status=2)
    assert "SCENE_TOOLS_LIBEXEC" in result.error


def test_a_texture_is_found_as_on_windows_and_keeps_its_bytes(convert):
    picture = save("textures/old wood.png", encode_png([[RED]])).read_bytes()
    path = painted("")
    save("model.mtl", "\ufeffnewmtl paint\r\nKd 0.8 0.8 0.8\r\nTr 1.0\r\n\tmap_Kd Textures\\Old Wood.PNG \r\n")
    gltf = convert(path)
    assert gltf.image(0) == picture
    assert pbr(gltf).get("baseColorFactor", [1] * 4) == [1] * 4


def test_a_missing_texture_fails_only_where_its_bytes_are_needed(run):
    path = painted("map_Kd gone.png")
    error = run("scene-convert", path, status=2).error
    assert "gone.png" in error and "--search-path" in error
    assert run("scene-branches", "stats", path, "--json").report["triangles"] == 1
    run("scene-convert", path, "-o", "out.stl")
    picture = save("elsewhere/gone.png", encode_png([[RED]])).read_bytes()
    assert run("scene-convert", path, "--search-path", "elsewhere").gltf.image(0) == picture


@pytest.mark.parametrize("name", [".hidden/a.png", "credentials.json", "notes.png"])
def test_private_files_never_end_up_inside(run, name):
    save(name, b"secret" if name == "notes.png" else encode_png([[RED]]) + b"secret")
    result = run("scene-convert", painted(f"map_Kd {name}"), status=None)
    assert name in result.stderr and b"secret" not in result.stdout


def test_a_hidden_material_library_is_not_read(run):
    save(".hidden/a.mtl", "newmtl paint\nKd 1 0 0\n")
    result = run("scene-convert", save("a.obj", b"mtllib .hidden/a.mtl\nusemtl paint\n" + obj(CORNERS)))
    assert "a.mtl" in result.stderr and pbr(result.gltf).get("baseColorFactor") != [1, 0, 0, 1]


def test_a_tga_texture_becomes_a_png(convert):
    save("a.tga", struct.pack("<3B5x4H2B", 0, 0, 2, 0, 0, 2, 1, 24, 32) + bytes(RED[::-1] + BLUE[::-1]))
    assert decode_png(convert(painted("map_Kd a.tga")).image(0))[..., :3].tolist() == [[RED, BLUE]]


def test_separate_maps_are_packed_as_gltf_wants_them(convert):
    for name, pixel in {"colour": RED, "opacity": [50] * 3, "rough": [60] * 3, "metal": [70] * 3}.items():
        save(f"{name}.png", encode_png([[pixel]]))
    gltf = convert(painted("map_Kd colour.png\nmap_d opacity.png\nmap_Pr rough.png\nmap_Pm metal.png"))
    colour, packed = (decode_png(gltf.image(gltf["textures"][pbr(gltf)[slot]["index"]]["source"]))[0, 0].tolist()
                      for slot in ("baseColorTexture", "metallicRoughnessTexture"))
    assert (colour, packed[1:3], gltf["materials"][0]["alphaMode"]) == (RED + [50], [60, 70], "BLEND")


@pytest.mark.parametrize("pixel, kept", [([128, 128, 255], True), ([200, 200, 200], False)])
def test_a_bump_map_is_kept_only_if_it_holds_normals(run, pixel, kept):
    save("bump.png", encode_png([[pixel]]))
    result = run("scene-convert", painted("map_Bump bump.png"))
    assert ("normalTexture" in result.gltf["materials"][0], "bump.png" in result.stderr) == (kept, not kept)


def test_3mf_keeps_units_names_colours_and_instances(convert):
    resources = ('<basematerials id="1"><base name="ink" displaycolor="#0000FF"/></basematerials>'
                 f'<object id="2" name="tooth" pid="1" pindex="0">{mesh_3mf()}</object>')
    build = '<item objectid="2"/><item objectid="2" transform="1 0 0 0 1 0 0 0 1 0 0 10"/>'
    gltf = convert(save("a.3mf", package_3mf(model_3mf(resources, build, "inch"))))
    assert_same_triangles(triangles(gltf), np.array([FROM_Z_UP, FROM_Z_UP + [0, 10, 0]]) * 0.0254)
    assert (gltf.names(), len(gltf["meshes"]), gltf.names("materials")) == (["tooth"] * 2, 1, ["ink"])
    assert pbr(gltf)["baseColorFactor"] == pytest.approx([0, 0, 1, 1])


def test_3mf_objects_may_lie_in_other_parts(convert):
    colours = '<m:colorgroup id="5"><m:color color="#FF0000"/><m:color color="#808080"/></m:colorgroup>'
    part = model_3mf(colours + '<object id="1">' + mesh_3mf('pid="5" p1="0" p2="1"') + "</object>")
    main = model_3mf('<object id="1" name="a"><components><component p:path="/3D/b.model" objectid="1"/></components>'
                     '</object>', '<item objectid="1"/>')
    gltf = convert(save("a.3mf", package_3mf(main, {"3D/b.model": part})))
    values = gltf.accessor(gltf["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"])
    assert_allclose(values[:, :3], [[1.0, 0, 0], [0.21586] * 3, [1.0, 0, 0]], atol=1e-5)


def test_3mf_components_that_multiply_are_refused(run):
    objects = "".join(f'<object id="{n + 1}"><components>' + f'<component objectid="{n}"/>' * 2 +
                      "</components></object>" for n in range(1, 80))
    model = model_3mf(f'<object id="1" name="a">{mesh_3mf()}</object>{objects}', '<item objectid="80"/>')
    assert "limit" in run("scene-convert", save("a.3mf", package_3mf(model)), status=2).error
