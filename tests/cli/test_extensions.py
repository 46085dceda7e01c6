"""No edit makes an extension false: it is updated, its object is left alone, or a mere hint goes with a note."""
import json

import numpy as np
import pytest
from harness import Builder, box, grid, khronos_errors, triangles
from harness.png import encode_png

SECRET = np.float32(1234.5)


def scrambled(scene, **members):
    """A primitive whose vertices and triangles every optimiser would put in another order."""
    points, faces = grid(4, 6, lambda x, z: x * z)
    rng = np.random.default_rng(1)
    order = rng.permutation(len(points))
    return scene.primitive(points[order], np.roll(np.argsort(order)[rng.permutation(faces)], 1, axis=1), **members)


def stored(gltf, mesh):
    return [(gltf.accessor(part["attributes"]["POSITION"]).tolist(), gltf.accessor(part["indices"]).tolist())
            for part in gltf["meshes"][mesh]["primitives"]]


def at_top(scene, name, data):
    scene.use(name)
    scene.json.setdefault("extensions", {})[name] = data


@pytest.fixture
def hills(tmp_path):
    ground = Builder()
    ground.node("ground", mesh=ground.mesh(*grid(40, 20, lambda x, z: np.sin(x) + np.cos(z))))
    return ground.write(tmp_path / "hills.glb")


def on_mesh(name, data):
    def place(scene, mesh, node):
        scene.use(name)
        scene.json["meshes"][mesh]["extensions"] = {name: data(scene)}
    return place


def on_primitive(name, data):
    def place(scene, mesh, node):
        scene.use(name)
        scene.json["meshes"][mesh]["primitives"][0]["extensions"] = {name: data(scene)}
    return place


def on_node(scene, mesh, node):
    scene.use("ACME_cloth")
    scene.json["nodes"][node]["extensions"] = {"ACME_cloth": {"stiff": True}}


def on_accessor(scene, mesh, node):
    scene.use("MPEG_accessor_timed")
    scene.json["accessors"][scene.json["meshes"][mesh]["primitives"][0]["attributes"]["POSITION"]]["extensions"] = {
        "MPEG_accessor_timed": {}}


ORDER_DEPENDENT = {
    "outline": on_primitive("CESIUM_primitive_outline", lambda scene: {"indices": scene.accessor([0, 1], "u2")}),
    "edges": on_primitive("EXT_mesh_primitive_edge_visibility",
                          lambda scene: {"visibility": scene.accessor([2] * 56, "u1")}),
    "features": on_primitive("EXT_mesh_features", lambda scene: {"featureIds": [{"featureCount": 49}]}),
    "unknown primitive": on_primitive("ACME_creases", lambda scene: {}),
    "unknown mesh": on_mesh("ACME_creases", lambda scene: {}),
    "unknown node": on_node,
    "timed accessor": on_accessor,
    "mesh by number": lambda scene, mesh, node: at_top(scene, "ACME_cloth", {"mesh": mesh}),
    "mesh by name": lambda scene, mesh, node: at_top(scene, "ACME_cloth", {"mesh": "flag"}),
}
HINTS = {
    "manifold": on_mesh("EXT_mesh_manifold", lambda scene: {"manifoldPrimitive": {
        "attributes": {"POSITION": 0}, "indices": scene.accessor([0, 1, 2], "u2")}}),
    "restart": on_mesh("EXT_mesh_primitive_restart", lambda scene: {"primitiveGroups": [
        {"primitives": [0], "indices": scene.accessor([0, 1, 2], "u2")}]}),
}
PLACEMENTS = {**ORDER_DEPENDENT, **HINTS}


def flag(place):
    scene = Builder()
    mesh = scene.add("meshes", name="flag", primitives=[scrambled(scene), scrambled(scene)])
    scene.node("pole", mesh=scene.mesh(*box()))
    place(scene, mesh, scene.node("cloth", mesh=mesh, translation=[1, 0, 0]))
    return scene


@pytest.mark.parametrize("options", [[], ["--quantize"], ["--compress", "draco"], ["--compress", "meshopt"]])
@pytest.mark.parametrize("kind", PLACEMENTS)
def test_compiling_keeps_the_vertices_that_an_extension_counts_on(run, kind, options):
    source = flag(PLACEMENTS[kind]).glb()
    before = run("scene-convert", stdin=source).gltf
    after = run("scene-convert", "--decompress", stdin=run("scene-compile", *options, stdin=source).stdout).gltf
    assert stored(after, after.node("cloth")["mesh"]) == stored(before, 0)
    assert set(before["extensionsUsed"]) <= set(after["extensionsUsed"])


@pytest.mark.parametrize("kind", ORDER_DEPENDENT)
def test_draping_refuses_to_renumber_vertices_under_an_extension(run, hills, kind):
    scene = flag(ORDER_DEPENDENT[kind])
    name = scene.json["extensionsUsed"][0]
    drape = ("scene-align-terrain", "drape", "--terrain", hills, "--select", "cloth")
    assert f"--drop-extension {name}" in run(*drape, stdin=scene.glb(), status=2).error
    assert name not in run(*drape, "--drop-extension", name, stdin=scene.glb()).gltf["extensionsUsed"]


def test_projecting_keeps_the_order_and_so_an_outline(run, hills):
    source = flag(ORDER_DEPENDENT["outline"]).glb()
    result = run("scene-align-terrain", "project", "--terrain", hills, stdin=source).gltf
    outline = result["meshes"][result.node("cloth")["mesh"]]["primitives"][0]["extensions"]["CESIUM_primitive_outline"]
    assert result.accessor(outline["indices"]).ravel().tolist() == [0, 1]


@pytest.mark.parametrize("kind", HINTS)
def test_a_hint_goes_with_a_note_and_its_data_when_draping_outdates_it(run, hills, kind):
    scene = flag(HINTS[kind])
    name = scene.json["extensionsUsed"][0]
    result = run("scene-align-terrain", "drape", "--terrain", hills, "--select", "cloth", stdin=scene.glb())
    assert name in result.stderr and name.encode() not in result.stdout
    assert not [accessor for accessor in result.gltf["accessors"] if accessor["count"] == 3]


@pytest.mark.parametrize("kind", HINTS)
def test_a_hint_follows_its_accessors_when_others_go(run, kind):
    scene = Builder()
    scene.node("gone", mesh=scene.mesh(*box()))
    mesh = scene.add("meshes", primitives=[scrambled(scene)])
    HINTS[kind](scene, mesh, scene.node("cloth", mesh=mesh))
    for hint in scene.json["meshes"][mesh]["extensions"].values():
        hint.get("manifoldPrimitive", {})["attributes"] = {"POSITION": 2}
    result = run("scene-branches", "remove", "--select", "gone", stdin=scene.glb()).gltf
    (hint,) = result["meshes"][0]["extensions"].values()
    holder = hint.get("manifoldPrimitive") or hint["primitiveGroups"][0]
    assert len(result["nodes"]) == 1 and result.accessor(holder["indices"]).ravel().tolist() == [0, 1, 2]


def test_compiling_leaves_the_branch_and_the_ancestors_of_a_node_with_an_unknown_extension(run):
    scene = Builder()
    mesh = scene.mesh(*box())
    body = scene.node("body", scene.node("rig", translation=[0, 2, 0]), extensions={"ACME_physics": {"mass": 0.5}})
    scene.node("wheel", scene.node("axle", body, translation=[1, 0, 0]), mesh=mesh)
    result = run("scene-compile", stdin=scene.glb())
    assert result.gltf["nodes"] == scene.json["nodes"] and "ACME_physics" in result.stderr


def test_compiling_leaves_a_mesh_in_the_space_of_a_material_with_an_unknown_extension(run):
    scene = Builder()
    material = scene.material(extensions={"ACME_triplanar": {"sharp": True}})
    scene.node("rock", mesh=scene.mesh(*box(), material=material), scale=[3, 3, 3])
    assert run("scene-compile", stdin=scene.glb()).gltf.node("rock")["scale"] == [3, 3, 3]


def summarised():
    scene = Builder()
    root = scene.node("root")
    scene.node("crate", root, mesh=scene.mesh(*box()))
    scene.node("lid", root, mesh=scene.mesh(*box(high=[1, 1, 1])))
    scene.use("GODOT_single_root", "FB_geometry_metadata")
    scene.json["scenes"][0]["extensions"] = {"FB_geometry_metadata": {
        "vertexCount": 16, "primitiveCount": 24, "sceneBounds": {"min": [-0.5] * 3, "max": [1] * 3}}}
    return scene


@pytest.mark.parametrize("command, staying", [
    ("scene-branches rename --select lid --to top", ["GODOT_single_root", "FB_geometry_metadata"]),
    ("scene-collect-materials dedupe", ["GODOT_single_root", "FB_geometry_metadata"]),
    ("scene-branches transform --select lid --translate 0,1,0", ["GODOT_single_root"]),
    ("scene-branches remove --select lid", ["GODOT_single_root"]),
    ("scene-compile", ["GODOT_single_root"]),
    ("scene-branches transform --translate 0,1,0", []),
    ("scene-branches detach --select lid", [])])
def test_what_describes_a_whole_scene_stays_just_while_it_is_true(run, command, staying):
    result = run(*command.split(), stdin=summarised().glb())
    assert result.gltf["extensionsUsed"] == staying
    assert list(result.gltf["scenes"][0].get("extensions", {})) == staying[1:]
    assert all(name in result.stderr for name in {"GODOT_single_root", "FB_geometry_metadata"} - set(staying))


@pytest.mark.parametrize("name, member", [("KHR_node_selectability", "selectable"),
                                          ("KHR_node_hoverability", "hoverable")])
def test_an_extracted_branch_keeps_what_its_ancestors_forbade(run, name, member):
    scene = Builder()
    scene.node("crate", scene.node("backdrop", extensions={name: {member: False}}), mesh=scene.mesh(*box()))
    result = run("scene-branches", "extract", "--select", "crate", stdin=scene.glb()).gltf
    assert result["nodes"] == [{"name": "crate", "mesh": 0, "extensions": {name: {member: False}}}]


def avatar(version):
    """A hat, which comes first in every array, and a face on a skeleton. Both have a blend shape."""
    scene = Builder()
    parts = {}
    for name, size in (("hat", SECRET), ("face", 1)):
        texture = scene.texture(np.full((1, 1, 3), len(name)), name)
        material = scene.material(name)
        mesh = scene.mesh(*box(high=[size] * 3), name, material=material,
                          targets=[{"POSITION": scene.accessor([[0, -0.5, 0]] * 8)}])
        parts[name] = scene.node(name, mesh=mesh), mesh, material, texture
    hips = scene.node("hips", scene.node("armature", translation=[0, 1, 0]))
    tail = scene.node("tail", hips, translation=[0, 0, 1])
    scene.node("tip", tail, translation=[0, 0, 1], mesh=scene.mesh(*box()))
    if version == 0:
        at_top(scene, "VRM", {
            "meta": {"texture": -1}, "humanoid": {"humanBones": [{"bone": "hips", "node": hips}]},
            "blendShapeMaster": {"blendShapeGroups": [{"name": "blink", "binds": [
                {"mesh": mesh, "index": 0, "weight": 100} for _, mesh, _, _ in parts.values()]}]},
            "secondaryAnimation": {"boneGroups": [{"center": -1, "bones": [tail]}]},
            "materialProperties": [{"name": name, "shader": "VRM/MToon", "textureProperties": {"_MainTex": texture}}
                                   for name, (_, _, _, texture) in parts.items()]})
    else:
        at_top(scene, "VRMC_vrm", {"humanoid": {"humanBones": {"hips": {"node": hips}}}, "expressions": {"preset": {
            "blink": {"morphTargetBinds": [{"node": node, "index": 0, "weight": 1} for node, *_ in parts.values()],
                      "materialColorBinds": [{"material": part[2], "type": "color"} for part in parts.values()]}}}})
        at_top(scene, "VRMC_springBone", {"springs": [{"joints": [{"node": tail}]}]})
    return scene


def meaning(gltf):
    """The names of what an avatar's indices lead to."""
    nodes, top = gltf.names(), gltf.json["extensions"]
    if "VRM" in top:
        vrm = top["VRM"]
        drawn = {node["mesh"]: node["name"] for node in gltf["nodes"] if "mesh" in node}
        pictures = [gltf.names("images")[texture["source"]] for texture in gltf["textures"]]
        assert [(entry["name"], pictures[entry["textureProperties"]["_MainTex"]])
                for entry in vrm["materialProperties"]] == [(name, name) for name in gltf.names("materials")]
        return (nodes[vrm["humanoid"]["humanBones"][0]["node"]],
                [drawn[bind["mesh"]] for bind in vrm["blendShapeMaster"]["blendShapeGroups"][0].get("binds", [])],
                [nodes[bone] for bone in vrm["secondaryAnimation"]["boneGroups"][0].get("bones", [])])
    blink = top["VRMC_vrm"]["expressions"]["preset"]["blink"]
    shapes = [nodes[bind["node"]] for bind in blink.get("morphTargetBinds", [])]
    assert [gltf.names("materials")[bind["material"]] for bind in blink.get("materialColorBinds", [])] == shapes
    return (nodes[top["VRMC_vrm"]["humanoid"]["humanBones"]["hips"]["node"]], shapes,
            [nodes[spring["joints"][0]["node"]] for spring in top["VRMC_springBone"].get("springs", [])])


@pytest.mark.parametrize("version", [0, 1])
@pytest.mark.parametrize("command, shapes, springs", [
    ("scene-compile --quantize", ["hat", "face"], ["tail"]),
    ("scene-collect-materials dedupe", ["hat", "face"], ["tail"]),
    ("scene-branches remove --select hat", ["face"], ["tail"]),
    ("scene-branches strip --select hat --type mesh", ["face"], ["tail"]),
    ("scene-branches remove --select armature", ["hat", "face"], []),
    ("scene-branches extract --select face", ["face"], [])])
def test_an_avatar_keeps_its_bones_and_loses_only_the_bindings_of_what_goes(run, version, command, shapes, springs):
    result = run(*command.split(), stdin=avatar(version).glb())
    assert meaning(result.gltf) == ("hips", shapes, springs)
    assert (SECRET.tobytes() in result.stdout) == ("hat" in shapes)
    assert ("tip" in result.gltf.names()) == bool(springs)


@pytest.mark.parametrize("version", [0, 1])
def test_each_part_of_a_split_avatar_has_its_own_bindings(run, convert, version):
    run("scene-branches", "split", "--select", "hat", "--select", "face", "--out-dir", ".", stdin=avatar(version).glb())
    assert [meaning(convert(f"{name}.glb"))[1] for name in ("hat", "face")] == [["hat"], ["face"]]


def test_an_added_avatar_brings_its_bindings_or_is_refused(run, tmp_path):
    room = Builder()
    room.node("room", mesh=room.mesh(*box(), material=room.material("wall")))
    files = [avatar(version).write(tmp_path / f"{version}.glb") for version in (0, 1)]
    assert meaning(run("scene-branches", "add", files[1], stdin=room.glb()).gltf) == ("hips", ["hat", "face"], ["tail"])
    assert "--drop-extension VRM" in run("scene-branches", "add", files[0], stdin=room.glb(), status=2).error


def test_a_constraint_keeps_its_source(run):
    scene = Builder()
    scene.node("gone")
    source = scene.node("target", mesh=scene.mesh(*box()))
    scene.node("eye", extensions={"VRMC_node_constraint": {"constraint": {"aim": {"source": source}}}})
    result = run("scene-branches", "extract", "--select", "eye", stdin=scene.glb()).gltf
    assert result["nodes"][0] == {"name": "target"}
    assert result.node("eye")["extensions"]["VRMC_node_constraint"]["constraint"]["aim"]["source"] == 0


def test_a_light_profile_and_an_archived_packet_go_with_their_node(run, tmp_path):
    scene = Builder()
    names = ["gone", "stays"]
    at_top(scene, "EXT_lights_ies", {"lights": [{"bufferView": scene.view(f"IESNA {name}".encode()),
                                                 "mimeType": "application/x-ies-lm-63"} for name in names]})
    at_top(scene, "KHR_xmp", {"packets": [{"dc:title": name} for name in names]})
    for index, name in enumerate(names):
        scene.node(name, extensions={"EXT_lights_ies": {"light": index}, "KHR_xmp": {"packet": index}})
    result = run("scene-branches", "remove", "--select", "gone", stdin=scene.glb())
    assert b"gone" not in result.stdout and result.gltf.view(0) == b"IESNA stays"
    assert result.gltf["nodes"] == [{"name": "stays",
                                     "extensions": {"EXT_lights_ies": {"light": 0}, "KHR_xmp": {"packet": 0}}}]
    (tmp_path / "out.glb").write_bytes(result.stdout)
    assert khronos_errors(tmp_path / "out.glb") == {}


def test_the_file_of_a_light_profile_follows_its_scene(run, tmp_path):
    scene = Builder()
    at_top(scene, "EXT_lights_ies", {"lights": [{"uri": "spot.ies"}]})
    scene.node("lamp", extensions={"EXT_lights_ies": {"light": 0}})
    source = scene.write(tmp_path / "in" / "lamp.gltf")
    (tmp_path / "in" / "spot.ies").write_bytes(profile := b"IESNA:LM-63-2002\nTILT=NONE\n")
    run("scene-convert", source, "-o", "out/lamp.gltf")
    assert (tmp_path / "out" / "spot.ies").read_bytes() == profile
    packed = run("scene-branches", "add", source, stdin=Builder().glb()).gltf
    assert packed.json["extensions"]["EXT_lights_ies"]["lights"] == [{"bufferView": 0,
                                                                      "mimeType": "application/x-ies-lm-63"}]
    assert packed.view(0) == profile


@pytest.mark.parametrize("name, first, second, merged", [
    ("ADOBE_materials_thin_transparency", {}, {"transmissionFactor": 0}, False),
    ("ADOBE_materials_thin_transparency", {}, {"ior": 1.5}, False),
    ("ADOBE_materials_thin_transparency", {}, {"transmissionFactor": 1, "ior": 1.33}, True),
    ("ADOBE_materials_thin_transparency", None, {}, False),
    ("ADOBE_materials_clearcoat_specular", None, {"clearcoatIor": 1.5}, True),
    ("KHR_materials_transmission", None, {"transmissionFactor": 0}, True),
    ("KHR_materials_pbrSpecularGlossiness", None, {}, False),
    ("VRMC_materials_mtoon", {}, {"shadingToonyFactor": 0.9}, True),
    ("KHR_techniques_webgl", {"values": {}}, {"values": {"intensity": 1, "color": [1, 1, 1]}}, False),
    ("ACME_glow", {}, {"strength": 1}, False)])
def test_dedupe_knows_the_defaults_of_each_extension(run, name, first, second, merged):
    scene = Builder()
    for data in (first, second):
        scene.node(mesh=scene.mesh(*box(), material=scene.material(extensions={} if data is None else {name: data})))
    # No number in these extensions is the index of a material that would else be merged.
    for part in scene.json["meshes"]:
        part["primitives"][0]["material"] += 2
    scene.json["materials"][:0] = [{"doubleSided": True}, {"alphaMode": "BLEND"}]
    result = run("scene-collect-materials", "dedupe", stdin=scene.glb()).gltf
    assert len({mesh["primitives"][0]["material"] for mesh in result["meshes"]}) == (1 if merged else 2)


@pytest.mark.parametrize("name, data", [("KHR_interactivity", {"graphs": [{}]}), ("ACME_swap", {"paint": "b"})])
def test_dedupe_leaves_materials_that_an_extension_may_tell_apart(run, name, data):
    scene = Builder()
    for material in "ab":
        scene.node(mesh=scene.mesh(*box(), material=scene.material(material)))
    at_top(scene, name, data)
    assert run("scene-collect-materials", "dedupe", stdin=scene.glb()).gltf.names("materials") == ["a", "b"]


def test_dedupe_keeps_apart_two_pictures_with_one_hash(run):
    # In up to 128 bytes, XXH3 multiplies the last eight by zero if the eight before them are these of its secret.
    picture = encode_png(np.zeros((1, 1, 3))) + bytes.fromhex("ded46de9839097db")
    scene = Builder()
    for ending in (b"original", b"imitated"):
        image = scene.add("images", mimeType="image/png", bufferView=scene.view(picture + ending))
        scene.node(mesh=scene.mesh(*box(), material=scene.material(texture=scene.add("textures", source=image))))
    assert len(picture) + 8 <= 128
    assert len(run("scene-collect-materials", "dedupe", stdin=scene.glb()).gltf["images"]) == 2


@pytest.mark.parametrize("name", ["KHR_mesh_quantization", "ACME_declared"])
def test_text_that_names_an_extension_does_not_withdraw_it(run, name):
    scene = Builder()
    scene.node("stays")
    scene.node(name, extras={name: name, "extensions": {name: {}}})
    scene.use(name)
    assert run("scene-branches", "remove", "--select", "#1", stdin=scene.glb()).gltf["extensionsUsed"] == [name]


def test_an_extension_spelt_with_escapes_is_withdrawn_with_its_last_use(run):
    scene = Builder()
    scene.node("stays")
    scene.node("gone", extensions={"KHR_node_visibility": {"visible": False}})
    text = json.dumps(scene.json).replace('{"KHR_node', r'{"\u004bHR_node')
    assert run("scene-branches", "remove", "--select", "gone", stdin=text.encode()).gltf["extensionsUsed"] == []


@pytest.mark.parametrize("version", [0, 1])
def test_a_simplified_level_of_an_avatar_keeps_its_bindings(run, version):
    scene = avatar(version)
    points, faces = grid(1, 8)
    scene.json["meshes"][1]["primitives"] = [
        scene.primitive(points, faces, material=1, targets=[{"POSITION": scene.accessor(points * 0 + 1)}])]
    result = run("scene-boxlod", "--simplify", "0.5", "--level", "1", stdin=scene.glb()).gltf
    assert meaning(result) == ("hips", ["hat", "face"], ["tail"]) and result.names().count("hips") == 1
    assert len(triangles(result, "face")) <= len(faces) / 2


def test_the_parts_of_a_split_keep_what_their_scene_says_of_them(run, convert):
    scene = summarised()
    scene.texture(np.zeros((1, 1, 3)))
    at_top(scene, "EXT_lights_image_based", {"lights": [{"name": name, "specularImages": [[0] * 6]} for name in "ab"]})
    scene.json["scenes"][0] |= {"name": "yard", "extras": {"season": "winter"}}
    scene.json["scenes"][0]["extensions"]["EXT_lights_image_based"] = {"light": 1}
    run("scene-branches", "split", "--select", "lid", "--out-dir", ".", stdin=scene.glb())
    part = convert("lid.glb")
    assert part["scenes"] == [{"name": "yard", "extras": {"season": "winter"}, "nodes": [0],
                               "extensions": {"EXT_lights_image_based": {"light": 0}}}]
    assert part.json["extensions"]["EXT_lights_image_based"]["lights"][0]["name"] == "b" and len(part["images"]) == 1


def test_projecting_refuses_to_outdate_the_normals_of_edges(run, hills):
    project = ("scene-align-terrain", "project", "--terrain", hills, "--select", "cloth")
    source = flag(ORDER_DEPENDENT["edges"]).glb()
    assert "EXT_mesh_primitive_edge_visibility" in run(*project, stdin=source, status=2).error


def test_add_names_the_extensions_of_a_whole_file_that_it_cannot_confine_to_its_nodes(run, tmp_path):
    scene = summarised()
    at_top(scene, "KHR_xmp_json_ld", {"packets": [{"dc:rights": "mine"}]})
    scene.json["asset"]["extensions"] = {"KHR_xmp_json_ld": {"packet": 0}}
    at_top(scene, "ACME_site", {"north": 0.5})
    said = run("scene-branches", "add", scene.write(tmp_path / "part.glb"), stdin=Builder().glb()).stderr
    assert "left out the KHR_xmp_json_ld" in said and "left out the FB_geometry_metadata" in said
    assert "ACME_site now applies" in said


def test_an_export_says_that_it_leaves_out_a_centre(run):
    scene = summarised()
    at_top(scene, "CESIUM_RTC", {"center": [6378137, 0, 0]})
    assert "the map origin" in run("scene-convert", "--format", "stl", stdin=scene.glb()).stderr
