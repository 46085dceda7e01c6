"""OBJ, MTL, PLY and STL as their writers mean them, and exports that look as they did."""
import json
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import Builder, Gltf, decode_png, draws, encode_png, khronos_errors, triangles
from harness.reader import extension
from numpy.testing import assert_allclose
from other_formats import CORNERS, assert_same_triangles, obj, stl

BLENDER = "# Blender 3.4.1 MTL File: 'None'"
RIDGE = "v 0 3 0\nv 0 3 2\nv 4 0 1\nv -4 0 1\n"
SQUARE = ["0 0 0", "1 0 0", "1 1 0", "0 1 0"]
UV = np.array([[0.1, 0.2], [0.6, 0.2], [0.3, 0.9]])


@pytest.fixture
def read(run):
    def converted(name, content=None):
        if content is not None:
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        run("scene-convert", name, "-o", "read.glb")
        return Gltf(Path("read.glb").read_bytes())
    return converted


def at_corners(gltf, semantic, draw=0):
    found = draws(gltf)[draw]
    return gltf.accessor(found.primitive["attributes"][semantic])[found.indices]


def linear(srgb):
    srgb = np.asarray(srgb) / 255
    return np.where(srgb > 0.04045, ((srgb + 0.055) / 1.055) ** 2.4, srgb / 12.92)


def pixels(gltf, use):
    picture = decode_png(gltf.image(gltf["textures"][use["index"]]["source"])) if use else np.full((1, 1, 4), 255)
    return np.dstack([picture, np.full(picture.shape[:2], 255)])[..., :4]


def look(gltf):
    """The first material's values at its pictures' first texel."""
    material = gltf["materials"][0]
    pbr = material.get("pbrMetallicRoughness", {})
    colour, surface, glow = (pixels(gltf, use)[0, 0] for use in (
        pbr.get("baseColorTexture"), pbr.get("metallicRoughnessTexture"), material.get("emissiveTexture")))
    factor = pbr.get("baseColorFactor", [1] * 4)
    strength = extension(material, "KHR_materials_emissive_strength").get("emissiveStrength", 1)
    return {"colour": linear(colour[:3]) * factor[:3],
            "alpha": colour[3] / 255 * factor[3] if "alphaMode" in material else 1,
            "roughness": surface[1] / 255 * pbr.get("roughnessFactor", 1),
            "metal": surface[2] / 255 * pbr.get("metallicFactor", 1),
            "glow": linear(glow[:3]) * material.get("emissiveFactor", [0] * 3) * strength,
            "bumps": material.get("normalTexture", {"scale": 0}).get("scale", 1),
            **{key: value for members in material.get("extensions", {}).values() for key, value in members.items()}}


@pytest.mark.parametrize("faces, heights", [
    ("s 1\nf 1 2 3\nf 2 1 4", [1, 1]), ("s on\nf 1 2 3\nusemtl other\ng other\nf 2 1 4", [1, 1]),
    ("s 1\nf 1 2 3\ns 2\nf 2 1 4", [0.8, 0.8]), ("s 1\nf 1 2 3\ns off\nf 2 1 4", [0.8, 0.8]),
    ("vt 0 0\nvt 1 1\ns 3\nf 1/1 2/1 3/1\nl 1 2\ns 0\ns 3\nf 2/2 1/2 4/2", [1, 1]),
    ("vn 1 0 0\ns 1\nf 1//1 3//1 4//1\nf 1 2 3\nf 2 1 4", [0, 1]),
    ("vn 1 0 0\nf 1//1 2//1 3//1\nf 2 1 4", [0, 0.8])])
def test_faces_of_one_smoothing_group_share_their_normals(read, faces, heights):
    gltf = read("a.obj", RIDGE + faces)
    found = np.concatenate([at_corners(gltf, "NORMAL", index)[at_corners(gltf, "POSITION", index)[:, 1] > 2, 1]
                            for index, draw in enumerate(draws(gltf)) if "mode" not in draw.primitive])
    assert_allclose([found.min(), found.max()], heights, atol=1e-6)


@pytest.mark.parametrize("heading, text, expected", [
    (BLENDER, "Ns 360\nKa 1 1 1\nillum 2", {"roughness": 0.4, "metal": 0}),
    (BLENDER, "Ka 0.7 0.7 0.7\nillum 3", {"metal": 0.7}),
    (BLENDER, "Ns 250\nKa 0.7 0.7 0.7\nillum 3\nmap_Ns grey.png", {"roughness": 0.2, "metal": 0.7}),
    (BLENDER, "Ns 250\nrefl grey.png", {"roughness": 0.5, "metal": 0.2}),
    (BLENDER, "Kd 1 0 0\nmap_Kd grey.png\nd 0.5\nmap_d grey.png\nKe 0 1 0\nmap_Ke grey.png",
     {"colour": linear([51] * 3), "glow": linear([51] * 3), "alpha": 1}),
    (BLENDER, "Ks 0.2 0.2 0.2\nNi 1.33\nTf 0.9 0.9 0.9\nKe 4 2 0",
     {"specularFactor": 0.4, "ior": 1.33, "transmissionFactor": 0.9, "glow": [4, 2, 0]}),
    ("", "Pr 0.3\nPm 0.6\nPc 0.5\nPcr 0.1\nPs 0.4\naniso 0.8\nanisor 0.25",
     {"roughness": 0.3, "metal": 0.6, "clearcoatFactor": 0.5, "clearcoatRoughnessFactor": 0.1,
      "sheenColorFactor": [0.4] * 3, "anisotropyStrength": 0.8, "anisotropyRotation": np.pi / 2}),
    ("", "Ka 1 1 1\nillum 3\nNs 150\nmap_Ns grey.png", {"metal": 0, "roughness": (2 / (150 * 0.2 + 2)) ** 0.25}),
    ("", "map_Pr -imfchan r mixed.png\nmap_Pm -imfchan g -mm 0.5 0.5 mixed.png", {"roughness": 0.2, "metal": 0.7}),
    ("", "d 0.3\nTr 0.3\nnorm -bm 2 mixed.png", {"alpha": 0.3, "bumps": 2}),
    ("", "bump tilted.png -bm 0.5", {"bumps": 0.5})])
def test_mtl_statements_mean_what_their_writer_meant(read, heading, text, expected):
    for name, colour in {"grey": [51] * 3, "mixed": [51, 102, 255], "tilted": [204, 128, 230]}.items():
        Path(f"{name}.png").write_bytes(encode_png([[colour]]))
    Path("a.mtl").write_text(f"{heading}\nnewmtl paint\n{text}\n")
    found = look(read("a.obj", b"mtllib a.mtl\nusemtl paint\n" + obj(CORNERS)))
    for key, value in expected.items():
        assert_allclose(found[key], value, atol=0.004, err_msg=key)
    assert "aniso" not in text or khronos_errors(Path("read.glb")) == {}


def ply(*elements):
    """Each element is its name, its properties and its rows."""
    header = [f"element {name} {len(rows)}\n" + "".join(f"property {text}\n" for text in properties)
              for name, properties, rows in elements]
    return f"ply\nformat ascii 1.0\n{''.join(header)}end_header\n" + "\n".join(
        row for element in elements for row in element[2])


def vertex(rows, *properties):
    return "vertex", ["float x", "float y", "float z", *properties], rows


def face(*rows):
    return "face", ["list uchar int vertex_indices"], rows


@pytest.mark.parametrize("word", ["nan", "NaN", "-nan(ind)", "1.#QNAN", "inf"])
def test_unmeasured_ply_vertices_go_with_the_triangles_that_use_them(read, word):
    rows = [f"{word} 0 0 {word} 0 0", *(f"{point} 0 0 1" for point in SQUARE)]
    gltf = read("a.ply", ply(vertex(rows, "float nx", "float ny", "float nz"), face("3 0 1 2", "3 1 3 4")))
    assert triangles(gltf).tolist() == [[[0, 0, 0], [1, 1, 0], [0, 1, 0]]]
    assert at_corners(gltf, "NORMAL").tolist() == [[0, 0, 1]] * 3


@pytest.mark.parametrize("properties, values", [
    *(([f"{kind} {name}" for name in ("Red", "Green", "Blue")], values) for kind, values in [
        ("float", "1 0.2 0"), ("float", "255 51 0"), ("ushort", "65535 13107 0"), ("int", "255 51 0"),
        ("uint", "65535 13107 0"), ("char", "-1 51 0")]),
    (["uint rgba"], str(0xffff3300)), (["float rgb"], repr(struct.unpack("<f", struct.pack("<I", 0xff3300))[0]))])
def test_ply_colours_of_any_type_are_the_same_colour(read, properties, values):
    gltf = read("a.ply", ply(vertex([f"0 0 0 {values}"], *properties)))
    assert_allclose(at_corners(gltf, "COLOR_0")[0], [*linear([255, 51, 0]), 1], atol=1e-6)


def test_ply_faces_may_come_first_and_edges_become_lines(read):
    edges = "edge", ["int vertex1", "int vertex2", "uchar red", "uchar green", "uchar blue"], ["0 3 255 0 0"]
    gltf = read("a.ply", ply(face("3 0 1 2"), vertex(SQUARE), edges))
    assert [draw.primitive.get("mode", 4) for draw in draws(gltf)] == [4, 1]
    assert at_corners(gltf, "POSITION", 1).tolist() == [[0, 0, 0], [0, 1, 0]]
    assert at_corners(gltf, "COLOR_0", 1).tolist() == [[1, 0, 0, 1]] * 2


def test_a_ply_export_keeps_lines_and_both_smooth_and_flat_surfaces(run, read):
    scene = Builder()
    scene.node(mesh=scene.mesh(CORNERS, NORMAL=[[1, 0, 0]] * 3))
    scene.node(mesh=scene.mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0]]), scale=[-1, 1, 1])
    scene.node(mesh=scene.mesh(CORNERS[1:], mode=1))
    run("scene-convert", "-o", "a.ply", stdin=scene.glb())
    gltf = read("a.ply")
    assert at_corners(gltf, "NORMAL").tolist() == [[1, 0, 0]] * 3 + [[0, 0, 1]] * 3
    assert_allclose(at_corners(gltf, "POSITION", 1), CORNERS[1:])


@pytest.mark.parametrize("header, bits, colours", [
    (b"solid part", [0xfc00, 0], [[1, 0, 0], [1, 1, 1]]),
    (b"COLOR=\0\xff\0\xff", [0x001f, 0x8000], [[1, 0, 0], [0, 1, 0]]),
    (b"COLOR=\0\0\xff\xff", [0x8000, 0x8000], [[0, 0, 1]] * 2)])
def test_stl_facets_have_the_colours_of_viscam_and_materialise(read, header, bits, colours):
    facets = b"".join(struct.pack("<12fH", 0, 0, 0, *CORNERS.ravel(), value) for value in bits)
    gltf = read("a.stl", header.ljust(80) + struct.pack("<I", 2) + facets)
    assert_allclose(at_corners(gltf, "COLOR_0")[::3, :3], colours)


@pytest.mark.parametrize("content", [stl(CORNERS).replace(b"\n", b" "),
                                     bytes(84) + struct.pack("<12fH", 0, 0, 0, *CORNERS.ravel(), 0)])
def test_stl_may_be_on_one_line_or_lack_its_count(read, content):
    assert_same_triangles(triangles(read("a.stl", content)), CORNERS[None])


def painted(**transforms):
    """A triangle with a factor on each of its maps."""
    scene = Builder()

    def use(name, colour, **members):
        extensions = {"extensions": {"KHR_texture_transform": transforms[name]}} if name in transforms else {}
        return {"index": scene.texture([[colour]]), **members, **extensions}

    scene.use("KHR_texture_transform")
    scene.add("materials", alphaMode="BLEND", emissiveFactor=[0.5, 1, 0], emissiveTexture=use("glow", [200, 90, 30]),
              normalTexture=use("bumps", [128, 128, 255], scale=0.5), pbrMetallicRoughness={
                  "baseColorFactor": [0.5, 0.5, 0.5, 0.5], "baseColorTexture": use("colour", [250, 120, 60, 200]),
                  "roughnessFactor": 0.5, "metallicFactor": 0.75,
                  "metallicRoughnessTexture": use("surface", [0, 204, 102])})
    scene.node("plate", mesh=scene.mesh(CORNERS, material=0, TEXCOORD_0=UV))
    return scene


def test_an_obj_export_is_read_back_with_its_look(run, read):
    Path("a.mtl").write_text("another scene's")
    Path("a.image0.png").write_text("another scene's")
    run("scene-convert", "-o", "a.obj", stdin=painted().glb())
    after = look(read("a.obj"))
    for key, value in look(Gltf(painted().glb())).items():
        assert_allclose(after[key], value, atol=0.005, err_msg=key)


@pytest.mark.parametrize("has_colour", [True, False])
def test_each_map_of_an_obj_export_keeps_its_own_transform(run, read, has_colour):
    def placed(gltf, slot):
        transform = extension(gltf["materials"][0][slot], "KHR_texture_transform")
        angle = transform.get("rotation", 0)
        turned = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        return at_corners(gltf, "TEXCOORD_0") * transform.get("scale", 1) @ turned + transform.get("offset", 0)

    scene = painted(colour={"rotation": 1, "scale": [2, 2], "offset": [0.1, 0]}, glow={"rotation": 1},
                    bumps={"rotation": 1, "scale": [8, 8], "offset": [0.2, 0.3]})
    if not has_colour:
        del scene.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
    assert "map_Pr" in run("scene-convert", "-o", "a.obj", stdin=scene.glb()).stderr
    for slot in ("normalTexture", "emissiveTexture"):
        assert_allclose(placed(read("a.obj"), slot), placed(Gltf(scene.glb()), slot), atol=1e-5)


def test_a_mirrored_and_cut_off_picture_is_worked_into_an_obj_export(run, read):
    scene = Builder()
    texture = scene.texture([[[255, 0, 0, 100], [0, 0, 255, 200]]], sampler=scene.add("samplers", wrapS=33648))
    scene.node(mesh=scene.mesh(CORNERS, material=scene.material(texture=texture, alphaMode="MASK"), TEXCOORD_0=UV))
    run("scene-convert", "-o", "a.obj", stdin=scene.glb())
    gltf = read("a.obj")
    use = gltf["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
    assert pixels(gltf, use).tolist() == [[[255, 0, 0, 0], [0, 0, 255, 255], [0, 0, 255, 255], [255, 0, 0, 0]]]
    assert extension(use, "KHR_texture_transform") == {"scale": [0.5, 1]}


def test_zbrush_polypaint_colours_the_vertices_unless_a_texture_replaces_it(read):
    Path("a.png").write_bytes(encode_png([[[1, 2, 3]]]))
    Path("a.mtl").write_text("newmtl bare\nnewmtl mapped\nmap_Kd a.png\n")
    gltf = read("a.obj", f"mtllib a.mtl\n{RIDGE}#MRGB ffff000000008000\n#MRGB ff0000FFffffffff\n"
                         "usemtl bare\nf 1 2 3\nusemtl mapped\nf 2 1 4")
    assert_allclose(at_corners(gltf, "COLOR_0")[:, :3], linear(np.diag([255, 128, 255])), atol=0.004)
    assert "COLOR_0" not in draws(gltf)[1].primitive["attributes"]


@pytest.mark.parametrize("kind", ["fbx", "dae", "3mf", "obj"])
def test_sharp_pixels_come_back_from_an_export_or_are_named_as_lost(run, read, kind):
    scene = Builder()
    texture = scene.texture([[[255, 0, 0], [0, 0, 255]]], sampler=scene.add("samplers", magFilter=9728))
    scene.node(mesh=scene.mesh(CORNERS, material=scene.material(texture=texture), TEXCOORD_0=UV))
    said = run("scene-convert", "-o", f"a.{kind}", stdin=scene.glb()).stderr
    filters = [sampler.get("magFilter") for sampler in read(f"a.{kind}").json.get("samplers", [])]
    assert (filters, "nearest" in said) == (([], True) if kind == "obj" else ([9728], False))


@pytest.mark.parametrize("clamped", [0, 1])
def test_a_picture_that_is_clamped_along_one_axis_looks_the_same_in_an_obj_export(run, read, clamped):
    picture = np.arange(12).reshape(2, 2, 3) * 20
    places = np.array([[-1.25, -1.25], [1.25, 0.25], [0.25, 1.25]])
    scene = Builder()
    texture = scene.texture(picture.tolist(), sampler=scene.add("samplers", **{("wrapS", "wrapT")[clamped]: 33071}))
    scene.node(mesh=scene.mesh(CORNERS, material=scene.material(texture=texture), TEXCOORD_0=places))
    run("scene-convert", "-o", "a.obj", stdin=scene.glb())
    gltf = read("a.obj")
    use = gltf["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
    transform, tiled = extension(use, "KHR_texture_transform"), pixels(gltf, use)
    found = (at_corners(gltf, "TEXCOORD_0") * transform["scale"] + transform["offset"]) % 1 * tiled.shape[1::-1]
    wanted = np.where(np.arange(2) == clamped, places.clip(0, 0.9), places % 1) * 2
    assert [tiled[y, x, :3].tolist() for x, y in found.astype(int)] == [picture[y, x].tolist()
                                                                        for x, y in wanted.astype(int)]


@pytest.mark.parametrize("version, exponent", [("2.82 (sub 7)", 225), ("2.93.1", 225), ("3.0.1", 225), ("3.1.0", 250)])
def test_a_roughness_is_read_on_the_scale_of_the_blender_that_wrote_it(read, version, exponent):
    Path("a.mtl").write_text(f"# Blender MTL File: 'None'\nnewmtl paint\nNs {exponent}\n")
    text = f"# Blender v{version} OBJ File: ''\nmtllib a.mtl\nusemtl paint\n".encode() + obj(CORNERS)
    assert_allclose(look(read("a.obj", text))["roughness"], 0.5)


@pytest.mark.skipif(not shutil.which("blender"), reason="Blender is not installed")
def test_blender_reads_an_obj_export_with_its_look(run):
    run("scene-convert", "-o", "a.obj", stdin=painted().glb())
    script = """import bpy, json
bpy.ops.wm.obj_import(filepath="a.obj")
inputs = bpy.data.objects["plate"].active_material.node_tree.nodes["Principled BSDF"].inputs
texel = lambda *names: next(inputs[name] for name in names if name in inputs).links[0].from_node.image.pixels[:4]
json.dump([texel("Base Color"), texel("Emission", "Emission Color"), texel("Alpha")[3], texel("Roughness")[0],
           texel("Metallic")[0], inputs["Normal"].links[0].from_node.inputs["Strength"].default_value],
          open("found.json", "w"))"""
    subprocess.run(["blender", "-b", "--factory-startup", "--python-expr", script], check=True, capture_output=True)
    colour, glow, *numbers = json.loads(Path("found.json").read_text())
    found = [*linear(np.multiply(colour[:3] + glow[:3], 255)), *numbers]
    expected = look(Gltf(painted().glb()))
    assert_allclose(found, np.hstack([expected[key] for key in "colour glow alpha roughness metal bumps".split()]),
                    atol=0.005)
