"""scene-compile and scene-convert --decompress, judged by the independent reader."""
import subprocess
from pathlib import Path

import numpy as np
import pytest

from harness import (CORPUS, Builder, Gltf, bounds, box, decode_png, draws, encode_png, grid, khronos_errors, run_tool,
                     scene_files, triangles, turn, vertices, world_matrices)
from harness.builder import smooth_normals
from harness.pose import walk
from harness.reader import extension

INSTANCING = "EXT_mesh_gpu_instancing"
TRIANGLE = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]


def compiled(scene, *options):
    return run_tool("scene-compile", *options, stdin=scene if isinstance(scene, bytes) else scene.glb())


def draw_calls(gltf):
    nodes = (gltf["nodes"][index] for index, _, _ in walk(gltf["nodes"], gltf.roots()))
    return sum(len(gltf["meshes"][node["mesh"]]["primitives"]) for node in nodes if "mesh" in node)


def same_triangles(a, b, tolerance=1e-4):
    """In any order, from any first corner."""
    def summary(corners):
        return np.hstack([corners.min(1), corners.mean(1), corners.max(1)])

    distances = abs(summary(a)[:, None] - summary(b)).max(2, initial=0)
    return len(a) == len(b) and (not len(a) or max(distances.min(0).max(), distances.min(1).max()) < tolerance)


def hill(cells=12):
    return grid(2, cells, lambda x, z: np.sin(2 * x) * np.cos(z))


def yard():
    """Two groups of a red crate, a red hill and a blue hill."""
    scene, (points, faces) = Builder(), hill()
    red, blue, root = scene.material("red", [1, 0, 0]), scene.material("blue", [0, 0, 1]), scene.node("yard")
    for side, name in enumerate(("left", "right")):
        group = scene.node(name, root, translation=[5 * side, 1, 0], rotation=turn([0, 1, 0], 30))
        scene.node(f"{name}_crate", group, mesh=scene.mesh(*box(high=[1, 1 + side, 1]), material=red))
        for material in (red, blue):
            heap = points * (1 + side + material / 2)
            scene.node(f"{name}_hill_{material}", group, translation=[0, 2, 0], mesh=scene.mesh(
                heap, faces, material=material, NORMAL=smooth_normals(heap, faces), TEXCOORD_0=points[:, ::2] / 2 + .5))
    return scene


def crates(count=40):
    scene = Builder()
    mesh, root = scene.mesh(*box()), scene.node("crates", translation=[0, 1, 0])
    for index in range(count):
        scene.node(f"crate_{index}", root, mesh=mesh, translation=[index, 0, 0], rotation=turn([1, 2, 3], index),
                   scale=[1, 2, 1 + index / 10])
    return scene


def test_static_nodes_become_one_mesh_with_a_primitive_for_each_material():
    gltf = compiled(yard()).gltf
    assert gltf["nodes"] == [{"name": "yard", "mesh": 0}]
    # Crates have no normals, so they cannot join the red hills.
    assert draw_calls(gltf) == 3 and same_triangles(triangles(gltf), triangles(Gltf(yard().glb())))


def test_the_report_gives_costs_before_and_after(run):
    source = yard().write(Path("in.glb"))
    report = run("scene-compile", source, "-o", "out.glb", "--json").report
    assert report["before"] == {"drawCalls": 6, "triangles": 1176, "bytes": source.stat().st_size}
    assert report["after"] == {"drawCalls": 3, "triangles": 1176, "bytes": Path("out.glb").stat().st_size}


def test_the_size_before_counts_the_files_that_a_glb_refers_to(run):
    scene, picture = Builder(), encode_png(np.random.default_rng(1).integers(0, 256, (64, 64, 4), np.uint8))
    Path("noise.png").write_bytes(picture)
    material = scene.material(texture=scene.add("textures", source=scene.add("images", uri="noise.png")))
    scene.node(mesh=scene.mesh(TRIANGLE, material=material, TEXCOORD_0=np.eye(3, 2)))
    assert run("scene-compile", scene.write(Path("in.glb")), "-o", "out.glb", "--json").report["before"]["bytes"] > len(
        picture)


def test_shear_is_baked():
    scene = Builder()
    scene.node(None, scene.node(scale=[2, 1, 1]), rotation=turn([0, 0, 1], 45), mesh=scene.mesh(TRIANGLE))
    assert vertices(compiled(scene).gltf)[0] == pytest.approx([1.4142, 0.7071, 0], abs=1e-4)


def test_a_baked_mirror_keeps_faces_normals_and_tangents_outwards():
    scene = Builder()
    mesh = scene.mesh([[0, 0, 0], [0, 1, 0], [1, 0, -1]], NORMAL=[[-.5 ** .5, 0, -.5 ** .5]] * 3,
                      TANGENT=[[.5 ** .5, 0, -.5 ** .5, 1]] * 3)
    scene.node(mesh=mesh, scale=[-2, 1, 1])
    gltf = compiled(scene).gltf
    (draw,) = draws(gltf)
    (a, b, c), attributes = draw.triangles()[0], draw.primitive["attributes"]
    assert np.cross(b - a, c - a) == pytest.approx([1, 0, -2])
    assert gltf.accessor(attributes["NORMAL"])[0] == pytest.approx(np.array([1, 0, -2]) / 5 ** .5)
    assert gltf.accessor(attributes["TANGENT"])[0] == pytest.approx([-2 / 5 ** .5, 0, -1 / 5 ** .5, -1])


def test_repeated_meshes_become_required_instances_but_mirrored_and_sheared_copies_are_baked():
    scene = crates()
    scene.node("mirrored", mesh=0, scale=[-1, 1, 1])
    scene.node("sheared", scene.node(scale=[2, 1, 1]), mesh=0, rotation=turn([0, 0, 1], 45))
    gltf = compiled(scene).gltf
    (instances,) = (extension(node, INSTANCING)["attributes"] for node in gltf["nodes"] if extension(node, INSTANCING))
    assert len(gltf.accessor(instances["TRANSLATION"])) == 40 and gltf.json["extensionsRequired"] == [INSTANCING]
    assert draw_calls(gltf) == 2 and same_triangles(triangles(gltf), triangles(Gltf(scene.glb())))


def test_no_instancing_bakes_copies_and_earlier_instances():
    for source in (crates().glb(), compiled(crates()).stdout):
        gltf = compiled(source, "--no-instancing").gltf
        assert "extensionsUsed" not in gltf.json and len(draws(gltf)) == 1
        assert same_triangles(triangles(gltf), triangles(Gltf(crates().glb())))


def test_copies_are_found_by_content_and_twin_materials_are_one():
    scene = Builder()
    for index in range(3):
        scene.node(mesh=scene.mesh(*box(), material=scene.material(f"wood_{index}")), translation=[index, 0, 0])
    gltf = compiled(scene).gltf
    assert (draw_calls(gltf), len(draws(gltf)), len(gltf["materials"])) == (1, 3, 1)


def test_the_same_geometry_keeps_each_look_and_missing_colours_are_white():
    scene = Builder()
    shape, red = scene.primitive(TRIANGLE), scene.material("red", [1, 0, 0])
    for material in (red, scene.material("red too", [1, 0, 0], extras={"id": 1})):
        scene.node(mesh=scene.add("meshes", primitives=[shape | {"material": material}]), translation=[material, 0, 0])
    scene.node(mesh=scene.mesh(TRIANGLE, material=red, COLOR_0=[[0.5] * 3] * 3), translation=[0, 9, 0])
    gltf = compiled(scene).gltf
    first, second = draws(gltf)
    assert [gltf.names("materials")[draw.primitive["material"]] for draw in (first, second)] == ["red", "red too"]
    assert list(gltf.accessor(first.primitive["attributes"]["COLOR_0"])[:, 0]) == [1] * 3 + [0.5] * 3


def test_a_large_accessor_that_many_primitives_share_is_stored_once():
    scene = Builder()
    shape = scene.primitive(*hill(64))
    for index in range(50):
        material = scene.material(colour=[index / 50, 0, 0])
        scene.node(mesh=scene.add("meshes", primitives=[shape | {"material": material}] * 2), translation=[index, 0, 0])
    assert len(compiled(scene).stdout) < len(scene.glb())


def test_vertices_are_welded_and_ordered_for_the_cache():
    scene, (points, faces) = Builder(), hill(30)
    scene.node(mesh=scene.mesh(points[np.random.default_rng(1).permutation(faces).ravel()]))
    (draw,) = draws(compiled(scene).gltf)
    cache, misses = [], 0
    for index in draw.indices:
        if index not in cache:
            cache, misses = [index, *cache[:15]], misses + 1
    assert len(draw.positions) == 31 * 31 and misses < len(faces)


MEANINGS = {
    "extras": {"extras": {"id": 7}},
    "extension": {"extensions": {"AGI_articulations": {"isAttachPoint": True}}},
    "hidden": {"extensions": {"KHR_node_visibility": {"visible": False}}},
    "camera": {"camera": 0},
    "light": {"extensions": {"KHR_lights_punctual": {"light": 0}}},
    "socket": {},
}


@pytest.mark.parametrize("meaning", MEANINGS)
def test_a_node_that_means_something_stays_where_it_is(meaning):
    scene = yard()
    scene.add("cameras", type="perspective", perspective={"yfov": 1, "znear": 1})
    scene.json["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "point"}]}}
    squashed = scene.node("squashed", 1, scale=[2, 1, 1])
    node = scene.node("special", squashed, rotation=turn([0, 0, 1], 45), **MEANINGS[meaning])
    gltf = compiled(scene).gltf
    assert MEANINGS[meaning].items() <= gltf.node("special").items() and "left" not in gltf.names()
    assert world_matrices(gltf)[gltf.index("special")] == pytest.approx(world_matrices(Gltf(scene.glb()))[node])


def test_a_node_that_an_unknown_extension_may_mean_stays():
    scene = yard()
    scene.node("button", extensions={"ACME_link": {"target": 2}})
    gltf = compiled(scene).gltf
    assert gltf.names()[2] == "left_crate" and len(triangles(gltf, 2)) == 12 and "right_crate" not in gltf.names()


def test_such_a_node_keeps_its_mesh_which_is_not_stored_twice():
    scene = Builder()
    scene.node("hill", mesh=scene.mesh(*hill()), extensions={"ACME_collider": {"mesh": 0}})
    gltf = compiled(scene).gltf
    assert (gltf.node("hill")["mesh"], len(gltf["meshes"])) == (0, 1)


def test_kept_and_selected_nodes_take_in_what_is_below_them():
    original = Gltf(yard().glb())
    kept, selected = compiled(yard(), "--keep", "left").gltf, compiled(yard(), "--select", "left").gltf
    assert sorted(kept.names()) == ["left", "yard"] and len(selected.names()) == 6
    for gltf in (kept, selected):
        assert same_triangles(triangles(gltf, "left"), triangles(original, "left"))
    assert selected.node("right_crate").keys() == original.node("right_crate").keys()


def test_marked_compiles_only_branches_with_the_flag(run):
    marked = run("scene-branches", "set", "--select", "right", "--optimize", stdin=yard().glb()).stdout
    names = compiled(marked, "--marked").gltf.names()
    assert "left_crate" in names and "right" in names and "right_crate" not in names
    assert "optimise flag" in compiled(yard(), "--marked").stderr


def test_detail_levels_and_other_scenes_stay(run):
    scene = yard()
    scene.json["scenes"].append({"nodes": [0]})
    before = run("scene-boxlod", "--select", "left", stdin=scene.glb())
    gltf = compiled(before.stdout).gltf
    assert len(draws(gltf, scene=1)) == 6
    for level in range(3):
        assert same_triangles(triangles(gltf, level=level), triangles(before.gltf, level=level))


def test_levels_that_are_known_by_their_names_stay_under_their_parent(run):
    before = run("scene-boxlod", "--select", "left", "--lod-format", "names", stdin=yard().glb())
    gltf = compiled(before.stdout).gltf
    assert [gltf.names()[child] for child in gltf.node("yard")["children"]] == [f"left_LOD{n}" for n in range(3)]
    assert same_triangles(triangles(gltf, "left_LOD0"), triangles(before.gltf, "left_LOD0"))


@pytest.mark.parametrize("options", [["--quantize"], ["--compress", "draco"]])
def test_small_things_that_are_merged_over_kilometres_keep_their_shape(run, options):
    scene = Builder()
    for index in range(2):
        scene.node(mesh=scene.mesh(*box(high=[1, 1 + index, 1])), translation=[9000 * index, 0, 0])
    plain = run("scene-convert", "--decompress", stdin=compiled(scene, *options).stdout).gltf
    assert draw_calls(plain) == 1 and same_triangles(triangles(plain), triangles(Gltf(scene.glb())), 0.02)


def test_a_point_cloud_gets_no_indices():
    scene, points = Builder(), hill()[0]
    scene.node(mesh=scene.mesh(points, mode=0), translation=[1, 0, 0])
    (draw,) = draws(compiled(scene).gltf)
    assert "indices" not in draw.primitive and draw.positions == pytest.approx(points + [1, 0, 0], abs=1e-6)


@pytest.mark.parametrize("options", [[], ["--quantize"]])
def test_map_coordinates_keep_their_millimetres(options):
    scene = yard()
    scene.json["nodes"][0]["translation"] = [12958095.251, 10, 4865499.752]
    for index in range(40):
        scene.node(None, 0, mesh=0, translation=[index / 3, 0, 0])
    assert same_triangles(triangles(compiled(scene, *options).gltf), triangles(Gltf(scene.glb())), 1e-3)


@pytest.mark.parametrize("seed", range(12))
def test_random_hierarchies_draw_the_same_at_all_times(seed):
    random, scene, nodes = np.random.default_rng(seed), Builder(), []
    materials = [scene.material(colour=random.random(3)) for _ in range(3)]
    meshes = [scene.mesh(*box(high=random.uniform(1, 2, 3)), material=random.choice(materials)) for _ in range(4)]
    for index in range(40):
        scale = [1, 1, 1] if random.random() < 0.7 else random.uniform(0.7, 1.3, 3) * random.choice([1, 1, -1], 3)
        nodes.append(scene.node(f"n{index}", random.choice([None, *nodes]), mesh=random.choice([None, *meshes]),
                                translation=random.normal(size=3), scale=scale, rotation=turn(random.random(3), 70),
                                extras={"id": index} if random.random() < 0.1 else None))
    for node in random.choice(nodes, 3, replace=False):
        scene.animate(node, "rotation", [0, 1], [turn(random.random(3), 20), turn(random.random(3), 140)])
    compiled(scene, "-o", "out.glb", *[[], ["--no-instancing"], ["--quantize"]][seed % 3])
    before, after = Gltf(scene.glb()), Gltf(Path("out.glb"))
    assert draw_calls(after) < draw_calls(before) and khronos_errors(Path("out.glb")) == {}
    for time in (None, 0.3, 1):
        assert same_triangles(triangles(after, time=time), triangles(before, time=time), 2e-3)


@pytest.mark.parametrize("options, required", [
    (["--quantize"], ["KHR_mesh_quantization"]), (["--compress", "meshopt"], ["EXT_meshopt_compression"]),
    (["--compress", "draco"], ["KHR_draco_mesh_compression"]),
    (["--quantize", "--compress", "meshopt"], ["EXT_meshopt_compression", "KHR_mesh_quantization"])])
def test_compression_is_smaller_required_valid_and_can_be_undone(run, options, required):
    compiled(yard(), *options, "-o", "small.glb")
    run("scene-convert", "small.glb", "--decompress", "-o", "plain.glb")
    small, plain = Path("small.glb"), Path("plain.glb")
    assert sorted(Gltf(small).json["extensionsRequired"]) == required and khronos_errors(small, plain) == {}
    assert small.stat().st_size < 0.8 * len(compiled(yard()).stdout) and b"_compression" not in plain.read_bytes()
    assert same_triangles(triangles(Gltf(plain)), triangles(Gltf(yard().glb())), 1e-3)


def test_dracos_own_decoder_reads_our_data():
    scene = Builder()
    scene.node(mesh=scene.mesh(*hill()))
    gltf = compiled(scene, "--compress", "draco").gltf
    (primitive,) = gltf["meshes"][0]["primitives"]
    Path("hill.drc").write_bytes(gltf.view(extension(primitive, "KHR_draco_mesh_compression")["bufferView"]))
    subprocess.run(["draco_decoder", "-i", "hill.drc", "-o", "hill.obj"], check=True, capture_output=True)
    points = np.loadtxt([line[2:] for line in Path("hill.obj").read_text().splitlines() if line.startswith("v ")])
    assert len(points) == gltf["accessors"][primitive["attributes"]["POSITION"]]["count"] == 13 * 13
    assert [points.min(0), points.max(0)] == pytest.approx(bounds(Gltf(scene.glb())), abs=1e-4)


@pytest.mark.parametrize("file", scene_files(CORPUS / "gltf"), ids=lambda file: file.name)
def test_real_assets_render_the_same_at_several_times(run, file):
    run("scene-compile", file, "-o", "compiled.glb")
    for moment in ([], ["--time", 0.4], ["--time", 1.3]) if Gltf(file)["animations"] else ([],):
        pictures = [decode_png(run("scene-render-offscreen", source, "--size", "128x128", *moment).stdout).astype(int)
                    for source in (file, "compiled.glb")]
        assert (abs(pictures[0] - pictures[1]).max(2) > 8).mean() < 0.002


@pytest.mark.parametrize("file", scene_files(CORPUS / "gltf"), ids=lambda file: file.name)
def test_real_assets_with_nothing_to_keep_need_no_more_draw_calls_than_gltfpack_gives(run, file):
    # gltfpack reads neither compression nor instances.
    run("scene-convert", file, "--decompress", "-o", "plain.glb")
    source = Gltf(Path("plain.glb"))
    primitives = [primitive for mesh in source["meshes"] for primitive in mesh["primitives"]]
    dropped = {"MSFT_lod", "KHR_interactivity", "KHR_animation_pointer", INSTANCING} & {*source["extensionsUsed"]}
    if dropped or len(source["scenes"]) > 1 or any(primitive.get("mode") == 0 for primitive in primitives):
        pytest.skip("gltfpack drops some of this file")
    subprocess.run("gltfpack -i plain.glb -o packed.glb -mm -noq".split(), check=True, capture_output=True)
    assert draw_calls(run("scene-compile", file).gltf) <= draw_calls(Gltf(Path("packed.glb")))


@pytest.mark.parametrize("options", [[], ["--quantize", "--compress", "meshopt"],
                                     ["--quantize", "--compress", "draco"]])
def test_real_assets_get_no_new_validator_error(run, corpus, options):
    run("scene-compile", corpus / "gltf", "--out-dir", "out/small", *options)
    run("scene-convert", "out/small", "--decompress", "--out-dir", "out/plain")
    for file, errors in khronos_errors(*scene_files(Path("out"))).items():
        source = corpus.joinpath("gltf", *file.parts[2:])
        assert {error["code"] for error in errors} <= {e["code"] for e in khronos_errors(source).get(source, [])}, file
