"""scene-collect-materials."""
import csv
import io

import numpy as np
import pytest
from harness import Builder, Gltf, box, decode_png, draws, khronos_errors, scene_files

TOOL = "scene-collect-materials"
RED, BLUE = np.full((2, 2, 3), [255, 0, 0]), np.full((4, 2, 3), [0, 0, 255])


def dressed(*materials):
    """A node `part_N` for each material's JSON, all with the same geometry."""
    scene = Builder()
    shape = scene.primitive(*box(), TEXCOORD_0=np.zeros((8, 2)))
    for i, material in enumerate(materials):
        mesh = scene.add("meshes", primitives=[shape | {"material": scene.add("materials", **material)}])
        scene.node(f"part_{i}", mesh=mesh)
    return scene


def look(gltf, node):
    primitive = gltf["meshes"][gltf.node(node)["mesh"]]["primitives"][0]
    return gltf["materials"][primitive["material"]] if "material" in primitive else None


def pbr(**members):
    return {"pbrMetallicRoughness": members}


def textured(*pictures):
    scene = dressed(*[{"name": f"m{i}", **pbr(baseColorTexture={"index": i})} for i in range(len(pictures))])
    for i, pixels in enumerate(pictures):
        scene.texture(pixels, f"picture{i}", sampler=scene.add("samplers", **({"wrapS": 10497} if i % 2 else {})))
    return scene


def deduped(run, scene, *options):
    return run(TOOL, "dedupe", *options, stdin=scene.glb()).gltf


def test_list_counts_uses_and_marks_unused_and_duplicate_materials(run):
    scene = dressed({"name": "a"}, {"name": "b", "doubleSided": False}, {"name": "c", "doubleSided": True})
    scene.node("again", mesh=0)
    scene.add("materials", name="spare", alphaMode="BLEND")
    listed = run(TOOL, "--json", stdin=scene.glb()).report["materials"]
    assert [(m["index"], m["name"], m["uses"], m["triangles"], m["unused"], m["duplicateOf"]) for m in listed] == [
        (0, "a", 2, 24, False, None), (1, "b", 1, 12, False, 0), (2, "c", 1, 12, False, None),
        (3, "spare", 0, 0, True, None)]
    selected = run(TOOL, "list", "--json", "--select", "part_2", stdin=scene.glb()).report["materials"]
    assert [m["name"] for m in selected] == ["c"]


def test_csv_keeps_names_as_text(run):
    names = ["=SUM(A1)", 'say "a, b"\nnow', "-3"]
    rows = list(csv.DictReader(io.StringIO(run(TOOL, "--csv",
                                               stdin=dressed(*({"name": n} for n in names)).glb()).text)))
    assert [row["name"] for row in rows] == ["'=SUM(A1)", names[1], "-3"]


def test_list_says_what_files_share_whatever_they_call_it(run, tmp_path):
    textured(RED).write(tmp_path / "a.glb")
    textured(BLUE, RED).write(tmp_path / "b.glb")
    a, b = (report["materials"] for report in run(TOOL, "a.glb", "b.glb", "--json").reports)
    assert [m["sharedWith"] for m in a + b] == [["b.glb"], [], ["a.glb"]]
    assert b[1]["textures"][0]["sharedWith"] == ["a.glb"]
    assert "a.glb, b.glb" in run(TOOL, "a.glb", "b.glb").text


@pytest.mark.parametrize("one, other", [
    (pbr(roughnessFactor=1), {}),
    ({"emissiveFactor": [0, 0, 0], "alphaMode": "OPAQUE"}, {"name": "named"}),
    (pbr(metallicFactor=0.5, baseColorFactor=[1, 0, 0, 1]), pbr(baseColorFactor=[1.0, 0.0, 0, 1], metallicFactor=5e-1)),
    ({"extensions": {"KHR_materials_ior": {"ior": 1.5}}}, {}),
    ({"extras": {"a": 1, "b": [2]}}, {"extras": {"b": [2.0], "a": 1}}),
])
def test_materials_that_are_equal_in_effect_merge(run, one, other):
    result = deduped(run, dressed(one, other))
    assert len(result["materials"]) == 1 and look(result, "part_1") == one


@pytest.mark.parametrize("one, other", [
    (pbr(baseColorFactor=[1, 0, 0, 1]), pbr(baseColorFactor=[0, 0, 1, 1])),
    ({"extras": {"surface": "wood"}}, {"extras": {"surface": "ice"}}),
    ({"extras": {"roughnessFactor": 1}}, {}),
    ({"extras": {"id": 9007199254740993}}, {"extras": {"id": 9007199254740992}}),
    ({"extensions": {"KHR_materials_unlit": {}}}, {}),
    ({"extensions": {"ACME_toon": {"ior": 1.5}}}, {"extensions": {"ACME_toon": {}}}),
])
def test_materials_that_differ_keep_their_look(run, one, other):
    result = deduped(run, dressed(one, other))
    assert [look(result, "part_0"), look(result, "part_1")] == [one, other]


def test_equal_images_samplers_and_textures_merge_with_their_materials(run, tmp_path):
    textured(RED, RED, BLUE).write(tmp_path / "in.glb")
    report = run(TOOL, "dedupe", "in.glb", "-o", "out.glb", "--json").report
    result = Gltf(tmp_path / "out.glb")
    assert [len(result[array]) for array in ("materials", "textures", "images", "samplers")] == [2, 2, 2, 1]
    texture = result["textures"][look(result, "part_2")["pbrMetallicRoughness"]["baseColorTexture"]["index"]]
    assert (decode_png(result.image(texture["source"])) == BLUE).all()
    assert [(m["name"], m["into"]) for m in report["merged"] if m["type"] == "material"] == [("m1", "m0")]
    assert khronos_errors(tmp_path / "out.glb") == {}


def test_names_count_on_request_and_unused_materials_go_on_request(run):
    scene = dressed({"name": "a"}, {"name": "b"}, {"name": "a"})
    scene.add("materials", name="spare", doubleSided=True)
    assert deduped(run, scene).names("materials") == ["a", "spare"]
    assert deduped(run, scene, "--keep-names", "--prune").names("materials") == ["a", "b"]
    assert deduped(run, scene, "--select", "part_[12]").names("materials") == ["a", "b", "spare"]


def test_an_animated_material_keeps_to_itself_and_its_pointer_follows_it(run):
    scene = dressed({"name": "a"}, {"name": "b"}, {"name": "fading"})
    scene.animate(0, "pointer", [0, 1], [0, 1])
    pointer = {"KHR_animation_pointer": {"pointer": "/materials/2/alphaCutoff"}}
    scene.json["animations"][0]["channels"][0]["target"] = {"path": "pointer", "extensions": pointer}
    result = deduped(run, scene)
    assert result.names("materials") == ["a", "fading"]
    target = result["animations"][0]["channels"][0]["target"]
    assert target["extensions"]["KHR_animation_pointer"]["pointer"] == "/materials/1/alphaCutoff"


def test_a_material_that_an_unknown_extension_may_mean_is_not_merged(run):
    scene = dressed({"name": "a"}, {"name": "b"}, {"name": "c"})
    scene.json["extensions"] = {"ACME_script": {"set": "/materials/2/alphaCutoff"}}
    result = deduped(run, scene)
    assert [look(result, f"part_{i}")["name"] for i in range(3)] == ["a", "a", "c"]


def test_ten_thousand_materials_become_their_distinct_hundred(run):
    result = deduped(run, dressed(*(pbr(roughnessFactor=i % 100 / 100) for i in range(10_000))), "-q")
    assert len(result["materials"]) == 100
    assert look(result, "part_9942") == pbr(roughnessFactor=0.42)


def test_assign_changes_only_the_selection_even_where_a_mesh_is_shared(run):
    scene = dressed({"name": "old"}, {"name": "new", "doubleSided": True})
    scene.node("twin", mesh=0)
    result = run(TOOL, "assign", "--select", "twin", "--material", "new", stdin=scene.glb()).gltf
    assert [look(result, node)["name"] for node in ("part_0", "twin")] == ["old", "new"]
    assert "did you mean 'new'" in run(TOOL, "assign", "--material", "nwe", stdin=scene.glb(), status=2).error


def test_assign_from_a_library_brings_the_textures_once(run, tmp_path):
    textured(RED, BLUE).write(tmp_path / "library.glb")
    command = (TOOL, "assign", "--material", "m1", "--from", "library.glb")
    once = run(*command, stdin=dressed({"name": "old"}).glb()).stdout
    result = run(*command, stdin=once).gltf
    assert result.names("materials") == ["m1"] and len(result["images"]) == 1
    assert (decode_png(result.image(0)) == BLUE).all()


def test_an_inherited_material_follows_reparenting_through_pipes(run):
    scene = Builder()
    mesh = scene.mesh(*box())
    for team, colour in (("red", [1, 0, 0]), ("blue", [0, 0, 1])):
        scene.material(team, colour)
        scene.node(f"{team}_player", scene.node(f"{team}_team"), mesh=mesh)
    data = scene.glb()
    for team in ("red", "blue"):
        data = run(TOOL, "assign", "--select", f"{team}_team", "--material", team, "--inherit", stdin=data).stdout
    assert [look(Gltf(data), f"{team}_player")["name"] for team in ("red", "blue")] == ["red", "blue"]
    assert [m["inheritedFrom"] for m in run(TOOL, "--json", stdin=data).report["materials"]] == [["red_team"],
                                                                                                 ["blue_team"]]
    moved = run("scene-branches", "reparent", "--select", "red_player", "--parent", "blue_team", stdin=data).gltf
    assert look(moved, "red_player")["name"] == "blue"


def test_a_library_holds_each_distinct_material_once_under_a_name_of_its_own(run, tmp_path):
    textured(RED).write(tmp_path / "a.glb")
    textured(BLUE, RED).write(tmp_path / "b.glb")
    run(TOOL, "library", "a.glb", "b.glb", "-o", "library.glb")
    library = Gltf(tmp_path / "library.glb")
    assert library.names("materials") == library.names() == ["m0", "m0_2"]
    assert [look(library, name)["name"] for name in library.names()] == library.names()
    assert khronos_errors(tmp_path / "library.glb") == {}


def test_a_library_of_real_files_is_valid(run, corpus, tmp_path):
    # The validator does not know the type of this file's KTX2 images.
    files = [file for file in scene_files(corpus / "gltf") if "KTX2" not in str(file)]
    run(TOOL, "library", *files, "-o", "library.glb")
    assert khronos_errors(tmp_path / "library.glb") == {}


def test_textures_are_written_byte_for_byte_under_harmless_distinct_names(run, tmp_path):
    scene = textured(RED, BLUE, BLUE[:1])
    for image, name in zip(scene.json["images"], ["../../escape", "Wood", "wood.png"]):
        image["name"] = name
    listed = run(TOOL, "textures", "--out-dir", "out", "--json", stdin=scene.glb()).report["textures"]
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == ["Wood.png", "_._.._escape.png", "wood_2.png"]
    assert [(tmp_path / entry["path"]).read_bytes() for entry in listed] == [Gltf(scene.glb()).image(i)
                                                                             for i in range(3)]
    assert [listed[1][key] for key in ("width", "height", "format", "users")] == [2, 4, "png", ["m1"]]


def test_a_missing_texture_is_listed_and_a_search_path_finds_it(run, tmp_path):
    scene = textured(RED)
    picture = Gltf(scene.glb()).image(0)
    scene.json["images"] = [{"uri": "lost.png"}]
    assert run(TOOL, "--json", stdin=scene.glb()).report["materials"][0]["textures"][0]["missing"]
    assert "missing" in run(TOOL, "textures", "--out-dir", "out", stdin=scene.glb(), status=1).text
    (tmp_path / "shelf").mkdir()
    (tmp_path / "shelf/lost.png").write_bytes(picture)
    run(TOOL, "textures", "--out-dir", "out", "--search-path", "shelf", stdin=scene.glb())
    assert (tmp_path / "out/lost.png").read_bytes() == picture


def test_options_may_come_before_the_subcommand(run):
    scene = dressed({"name": "list"}, {"name": "other"})
    result = run(TOOL, "-q", "--material", "list", "--select", "part_1", "assign", stdin=scene.glb()).gltf
    assert look(result, "part_1")["name"] == "list"


def two_trees_with_one_coarse_level():
    scene = Builder()
    scene.material("autumn")
    mesh = scene.mesh(*box())
    level = scene.add("nodes", name="far")
    scene.animate(scene.node("crown", level, mesh=mesh), "translation", [0, 1], [[0, 0, 0], [0, 3, 0]])
    for name in ("oak", "elm"):
        scene.node(name, mesh=mesh, extensions={"MSFT_lod": {"ids": [level]}})
    return scene


@pytest.mark.parametrize("chosen, other", [("oak", "elm"), ("elm", "oak")])
@pytest.mark.parametrize("options", [(), ("--inherit",)])
def test_assign_leaves_a_shared_detail_level_to_its_other_owners(run, tmp_path, chosen, other, options):
    run(TOOL, "assign", "--select", chosen, "--material", "autumn", *options, "-o", "out.glb",
        stdin=two_trees_with_one_coarse_level().glb())
    gltf = Gltf(tmp_path / "out.glb")
    (ours,), (theirs,) = (draws(gltf, name, level=1, time=1) for name in (chosen, other))
    assert ours.primitive["material"] == 0 and "material" not in theirs.primitive
    assert ours.positions[:, 1].max() == theirs.positions[:, 1].max() == 3.5
    assert khronos_errors(tmp_path / "out.glb") == {}


def test_strip_leaves_a_shared_detail_level_to_its_other_owners(run):
    gltf = run("scene-branches", "strip", "--select", "oak", "--type", "mesh",
               stdin=two_trees_with_one_coarse_level().glb()).gltf
    assert [len(draws(gltf, name, level=1)) for name in ("oak", "elm")] == [0, 1]


def test_inherit_says_so_when_all_geometry_has_its_own_material(run):
    scene = dressed({"name": "oak"}, {"name": "elm"}).glb()
    assert "no geometry takes" in run(TOOL, "assign", "--material", "elm", "--inherit", stdin=scene).stderr


def test_an_inherited_material_survives_merging_into_one_with_a_common_name(run):
    red, blue = pbr(baseColorFactor=[1, 0, 0, 1]), pbr(baseColorFactor=[0, 0, 1, 1])
    scene = dressed({"name": "paint", **red}, {"name": "paint", **blue}, {"name": "sky", **blue})
    scene.node("door", scene.node("house"), mesh=scene.mesh(*box()))
    data = run(TOOL, "assign", "--select", "house", "--material", "sky", "--inherit", stdin=scene.glb()).stdout
    data = run(TOOL, "dedupe", stdin=data).stdout
    gltf = run("scene-branches", "group", "--select", "door", "--name", "porch", stdin=data).gltf
    assert look(gltf, "door")["pbrMetallicRoughness"] == blue["pbrMetallicRoughness"]


def test_a_cutoff_counts_only_where_it_cuts(run):
    scene = dressed({"alphaCutoff": 0.3}, {}, {"alphaMode": "MASK", "alphaCutoff": 0.3}, {"alphaMode": "MASK"})
    assert [mesh["primitives"][0]["material"] for mesh in deduped(run, scene)["meshes"]] == [0, 0, 1, 2]


def test_a_sampler_of_defaults_equals_none(run):
    scene = textured(RED, RED, RED)
    del scene.json["textures"][0]["sampler"]
    scene.json["samplers"][2]["wrapS"] = 33071
    assert [mesh["primitives"][0]["material"] for mesh in deduped(run, scene)["meshes"]] == [0, 0, 1]


def test_a_library_keeps_and_declares_an_unknown_material_extension(run, tmp_path):
    scene = textured(RED, BLUE)
    scene.json["materials"][1]["extensions"] = {"ACME_toon": {"shadeFactor": [1, 0, 0], "rimTexture": {"index": 1}}}
    scene.use("ACME_toon")
    run(TOOL, "library", "--select", "part_1", "-o", "out.glb", stdin=scene.glb())
    gltf = Gltf(tmp_path / "out.glb")
    rim = gltf["materials"][gltf.index("m1", "materials")]["extensions"]["ACME_toon"]["rimTexture"]
    assert decode_png(gltf.image(gltf["textures"][rim["index"]]["source"])).shape[:2] == BLUE.shape[:2]
    assert khronos_errors(tmp_path / "out.glb") == {}


def test_replace_changes_only_the_primitives_with_that_material(run):
    scene = Builder()
    looks = [scene.material(name) for name in ("brick_red", "glass", "brick_old", "whitewash")]
    mesh = scene.add("meshes", primitives=[scene.primitive(*box(), material=look) for look in looks[:3]])
    scene.node("house", mesh=mesh)
    scene.node("barn", mesh=mesh)
    options = ("assign", "--select", "house", "--material", "whitewash", "--replace")
    gltf = run(TOOL, *options, "brick_*", stdin=scene.glb()).gltf
    assert [[gltf.names("materials")[draw.primitive["material"]] for draw in draws(gltf, name)]
            for name in ("house", "barn")] == [["whitewash", "glass", "whitewash"], ["brick_red", "glass", "brick_old"]]
    assert "did you mean 'glass'" in run(TOOL, *options, "glas", stdin=scene.glb(), status=2).error


def test_a_material_that_needs_tangents_gets_them_along_u(run, tmp_path):
    scene = Builder()
    scene.material("brushed", extensions={"KHR_materials_anisotropy": {"anisotropyStrength": 1}})
    corners = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
    # u runs along +Y and the picture's top lies towards -X, which is normal x tangent.
    scene.node("plate", mesh=scene.mesh(corners, NORMAL=[[0, 0, 1]] * 3, TEXCOORD_0=[[0, 0], [0, 1], [1, 0]]))
    scene.node("dots", mesh=scene.mesh(corners, mode=0))
    run(TOOL, "assign", "--select", "plate", "--material", "brushed", "-o", "out.glb", stdin=scene.glb())
    gltf = Gltf(tmp_path / "out.glb")
    assert gltf.accessor(draws(gltf, "plate")[0].primitive["attributes"]["TANGENT"]).tolist() == [[0, 1, 0, 1]] * 3
    assert khronos_errors(tmp_path / "out.glb") == {}
    assert "without normals" in run(TOOL, "assign", "--material", "brushed", stdin=scene.glb(), status=2).error
