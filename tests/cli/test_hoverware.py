"""HoverWare object files."""
from pathlib import Path

import numpy as np
import pytest
from harness import Builder, bounds, box, draws, khronos_errors, triangles, vertices
from numpy.testing import assert_allclose
from other_formats import CORNERS, obj


def save(text, name="scene.hw"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return name


@pytest.fixture
def read(run):
    return lambda text: run("scene-convert", save(text)).gltf


def volume(gltf):
    """Positive where the triangles face outwards."""
    return np.linalg.det(triangles(gltf)).sum() / 6


def colours(gltf):
    return [gltf["materials"][draw.primitive["material"]]["pbrMetallicRoughness"].get("baseColorFactor", [1] * 4)[:3]
            for draw in draws(gltf)]


@pytest.mark.parametrize("shape, expected", [
    ("hwBox { Data = {0,0,0, 1,2,3} }", 6), ("hwBox { Backface = TRUE }", -8),
    ("hwSphere { Radius = 2 Resolution = 10. }", 32 * np.pi / 3),
    ("hwCone { Radius = {1,0} Height = 3 GraphM = 200 }", np.pi),
    ("hwSurfRev { Data = {0,0, 1,0, 1,2, 0,2} GraphN = 200 }", 2 * np.pi),
    ("hwDisc { GraphN = 200 Pos = {0,0,-3} }", np.pi), ("hwRing { GraphM = 200 Pos = {0,0,-3} }", 0.75 * np.pi),
    ("hwPolygon { Data = {0,0,3, 1,0,3, 1,1,3, 0,1,3} }", 1),
    ("hwMesh { GraphN = 2 GraphM = 2 Data = {0,0,3, 0,1,3, 1,0,3, 1,1,3} Resolution = 3. }", 1)])
def test_shapes_have_their_size_and_facing(read, shape, expected):
    assert volume(read(shape)) == pytest.approx(expected, rel=0.002)


@pytest.mark.parametrize("shape", ["hwBox {}", "hwSphere {}", "hwCone { Radius = {2,1} }", "hwDisc {}", "hwRing {}",
                                   "hwSurfRev { Data = {1,0, 2,1, 2,3} }",
                                   "hwPolygon { Data = {0,0,0, 1,0,0, 0,1,1} }"])
def test_normals_agree_with_the_triangles(read, shape):
    gltf = read(shape)
    (draw,) = draws(gltf)
    a, b, c = draw.triangles().transpose(1, 0, 2)
    normals = gltf.accessor(draw.primitive["attributes"]["NORMAL"])[draw.indices[::3]]
    across = np.cross(b - a, c - a)
    assert ((normals * across).sum(1) >= 0.8 * np.linalg.norm(across, axis=1) - 1e-9).all()


def test_counts_are_of_vertices_and_stay_odd(read):
    assert len(triangles(read("hwCone { GraphN = 2 GraphM = 5 Resolution = 2.0 }"))) == 2 * 3 * 10


def test_placement_scales_turns_and_moves_in_a_left_handed_space(read):
    gltf = read("hwPolygon { Data = {0,0,0, 1,0,0, 0,0,1} Scale = 2 Rotate = {90,0,90} Pos = {0,0,5} }")
    assert_allclose(vertices(gltf), [[0, 0, -5], [0, -2, -5], [2, 0, -5]], atol=1e-6)


def test_vertex_data_is_read_by_its_flags(read):
    rows = ", ".join(f"{x},{y},0, 1, 1,0,0, 0,0,1, {x},0.25" for x, y in [(0, 0), (1, 0), (0, 1)])
    gltf = read(f"hwPolygon {{ Data = {{{rows},}} HasUV = True HasNormals = True HasRGB = True HasW = True }}")
    attributes = gltf["meshes"][0]["primitives"][0]["attributes"]
    assert_allclose(np.hstack([gltf.accessor(attributes[name])[1] for name in ("COLOR_0", "NORMAL", "TEXCOORD_0")]),
                    [1, 0, 0, 1, 0, 0, -1, 1, 0.75], atol=1e-6)


def test_constants_arithmetic_and_number_forms(read):
    gltf = read("\ufeff# size\r\nw = 010\r\nh = (w / 4 + 1) * -2\r\nhwBox { Data = {h, -1 - 2 * .5, 0, 0x10, w, 2e0} }")
    assert_allclose(bounds(gltf), [[-6, -2, -2], [16, 8, 0]])


def test_a_child_goes_through_its_placement_its_matrix_and_its_group(read):
    gltf = read("""part = hwBox brick { Data = {0,0,0, 1,1,1} Pos = {1,0,0} }
                   hwGroup wall { Children = {part, brick} Pos = {0,10,0}
                                  Matrices = {2,0,0,0, 1,1,0,0, 0,0,1,0, 0,0,7,1} }""")
    first, second = (draw.positions for draw in draws(gltf))
    assert_allclose([first.min(0), first.max(0), second.min(0)], [[2, 10, -8], [5, 11, -7], [1, 10, -1]], atol=1e-6)
    assert len(gltf["meshes"]) == 1


def test_a_group_passes_other_properties_to_the_children_that_it_has(read):
    gltf = read("""hwBox shared {}
                   hwGroup { Children = {hwGroup { Children = {shared} }} Color = {1,0,0} }
                   hwGroup { Color = {0,1,0} Children = {hwBox {}} }""")
    assert_allclose(colours(gltf), [[1, 0, 0], [1, 0, 0], [1, 1, 1]], atol=1e-9)


def test_surfaces_and_orients_are_copied_at_that_moment(read):
    gltf = read("""hwSurface s { Color = {0,0,1} TwoSided = True Bright = True }  hwOrient o { Pos = {5,0,0} }
                   hwBox { Surface = s Orient = o }  hwSurface s { Color = {1,0,0} }""")
    assert_allclose([*colours(gltf), bounds(gltf).mean(0)], [[0, 0, 1], [5, 0, 0]], atol=1e-9)
    assert gltf["materials"][0]["doubleSided"] and "KHR_materials_unlit" in gltf["materials"][0]["extensions"]


def test_an_invisible_group_hides_its_branch(read):
    gltf = read("hwGroup { Children = {hwBox kept {}} Invisible = True }")
    assert "kept" in gltf.names() and draws(gltf) == []


def test_ranges_that_form_a_ladder_become_detail_levels(read):
    gltf = read("hwGroup { Children = {hwBox far {}, hwSphere near {}} LOD = {0,10, 10,100} }")
    assert gltf.node("near")["extensions"]["MSFT_lod"]["ids"] == [gltf.index("far")]


def test_overlapping_ranges_stay_with_the_children_as_coverage(read):
    gltf = read("hwGroup { Children = {hwBox far {}, hwBox near {}, hwBox always {}} LOD = {0,10, 5,100} }")
    assert [gltf.node(name)["extras"]["libscene"]["coverage"] for name in ("far", "near")] == [
        {"min": 0, "max": 0.2}, {"min": 0.1}]
    assert "extras" not in gltf.node("always")


def test_files_are_found_from_the_including_file_in_any_format(run):
    scene = Builder()
    scene.node("crate", mesh=scene.mesh(*box()))
    scene.write(Path("parts/crate.glb"))
    Path("parts/sail.obj").write_bytes(obj(CORNERS))
    save('size = 3  hwFile { FileName = "sail.obj" }  hwFile { FileName = "crate.glb" Pos = {0,0,9} }', "parts/kit.hw")
    gltf = run("scene-convert", save("""hwFile { FileName = "parts/kit.hw" }
        hwGroup big { Children = {hwFile { FileName = "parts/crate.glb" }} Scale = size }""")).gltf
    assert_allclose([vertices(gltf).min(0), bounds(gltf, "big")[1]], [[-1.5, -1.5, -9.5], [1.5] * 3])
    assert (len(triangles(gltf)), len(gltf["meshes"])) == (25, 2)


def test_what_is_skipped_is_reported_with_its_place(run):
    notes = run("scene-convert", save("hwBox {\n  Colour = {1,0,0}\n  Pos = 3 }\nhwTorus {}")).stderr
    assert all(text in notes for text in ["line 2, column 3", "Colour", "line 3, column 3", "hwTorus"])


def doubling(levels):
    return "g = hwBox {}" + " g = hwGroup { Children = {g, g} }" * levels + " hwGroup { Children = {g} }"


@pytest.mark.parametrize("text, message", [
    ("\n hwCube {}", "line 2, column 2: unknown class 'hwCube'"), ("hwBox { Pos = here }", "column 15: 'here'"),
    ("hwBox { Scale = 1; }", "line 1, column 18"), ("hwBox { Pos = {1,2", "end of the file"), ('a = "b', "not closed"),
    ("a = (1/0)", "finite"), ("hwBox a {} hwDisc a {}", "another class"),
    ("hwGroup a {} hwGroup b { Children = {a} } hwGroup a { Children = {b} }", "contains itself"),
    ('hwFile { FileName = "gone.hw" }', "column 10: 'gone.hw'"), ('hwFile { FileName = "scene.hw" }', "itself"),
    ("hwSphere { GraphN = 100000 GraphM = 100000 }", "limit"), (doubling(60), "limit"),
    ("a = " + "(" * 100000, "limit"), ("hwGroup { Children = {" * 100000, "limit")], ids=lambda text: text[:30])
def test_faults_get_one_line(run, text, message):
    assert message in run("scene-convert", save(text), status=2).error


def test_files_that_include_each_other_ever_more_often_are_refused(run):
    save("", "0.hw")
    for level in range(1, 40):
        save(f'a = hwFile {{ FileName = "{level - 1}.hw" }} ' * 2 + "#" * 100000, f"{level}.hw")
    assert "limit" in run("scene-convert", "39.hw", status=2).error


def test_a_long_chain_of_named_groups_is_read(run):
    path = save("g = hwBox {}" + " g = hwGroup { Children = {g} }" * 100000 +
                " hwGroup { Children = {g} Bright = True }")
    assert run("scene-branches", "stats", path, "--json").report["nodes"] == 100002


def test_the_result_is_valid_gltf(run):
    run("scene-convert", save("""
        hwSphere { Wireframe = True }  hwCone { Shininess = .5 Transparency = .3 Scale = {1,-1,0} Visibility = 3 }
        hwGroup { Children = {hwDisc {}, hwRing {}} LOD = {0,10, 10,100}
                  Matrices = {1,0,0,0, 1,1,0,0, 0,0,1,0, 0,0,0,1} }
        """), "-o", "out.glb")
    assert khronos_errors(Path("out.glb")) == {}
