"""Indices stay right when objects go, and what only a removed part used goes with it."""
import subprocess

import numpy as np
import pytest
from harness import Builder, Gltf, box, khronos_errors, vertices

SECRET = np.float32(1234.5)


def removed(run, data, *options):
    return run("scene-branches", "remove", "--select", "gone", *options, stdin=data)


def furnished(scene, name):
    """A node with one object of every kind, each of which is called `name`."""
    root = scene.json.setdefault("extensions", {})

    def add(extension, array, **members):
        scene.use(extension)
        root.setdefault(extension, {}).setdefault(array, []).append({"name": name, **members})
        return len(root[extension][array]) - 1

    def texture():
        return scene.texture(np.zeros((1, 1, 3)), name, sampler=scene.add("samplers", name=name))

    packet = {"KHR_xmp_json_ld": {"packet": add("KHR_xmp_json_ld", "packets")}}
    material = scene.material(name,
                              extensions={"KHR_materials_iridescence": {"iridescenceTexture": {"index": texture()}}})
    mapping = {"material": scene.material(name), "variants": [add("KHR_materials_variants", "variants")]}
    table = add("EXT_structural_metadata", "propertyTables", count=1,
                properties={"extras": {"values": scene.view(name.encode(), name=name)}}, **{"class": "c"})
    mesh = scene.mesh(*box(), name, material=material, TEXCOORD_0=np.zeros((8, 2)), extensions={
        "KHR_materials_variants": {"mappings": [mapping]},
        "CESIUM_primitive_outline": {"indices": scene.accessor([0, 1], "u2", name=name)},
        "EXT_mesh_features": {"featureIds": [{"featureCount": 1, "texture": {"index": texture()},
                                              "propertyTable": table}]}})
    audio = add("KHR_audio_emitter", "audio", bufferView=scene.view(b"ID3 ", name=name), mimeType="audio/mpeg")
    emitter = add("KHR_audio_emitter", "emitters", type="global",
                  sources=[add("KHR_audio_emitter", "sources", audio=audio)])
    camera = scene.add("cameras", name=name, type="perspective", perspective={"yfov": 1, "znear": 1})
    node = scene.node(name, mesh=mesh, camera=camera, extensions=packet | {
        "KHR_lights_punctual": {"light": add("KHR_lights_punctual", "lights", type="point")},
        "KHR_audio_emitter": {"emitter": emitter},
        "EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": scene.accessor([[1, 2, 3]], name=name)}},
        "MSFT_lod": {"ids": [scene.add("nodes", name=name)]}})
    scene.animate(node, "translation", [0, 1], [[0, 0, 0], [1, 0, 0]], name=name)
    skinned = scene.mesh(*box(), name, JOINTS_0=scene.accessor(np.zeros((8, 4)), "u1", 34962),
                         WEIGHTS_0=np.eye(4)[[0] * 8])
    scene.node(name, mesh=skinned, skin=scene.add("skins", name=name, joints=[node]))
    return scene


def test_removing_one_of_every_kind_gives_the_file_that_never_had_them(run):
    both = furnished(furnished(Builder(), "gone"), "stays")
    result, expected = removed(run, both.glb()).gltf, Gltf(furnished(Builder(), "stays").glb())
    for gltf in (result, expected):
        for index, view in enumerate(gltf["bufferViews"]):
            view["byteOffset"] = gltf.view(index)
        del gltf.json["buffers"]
    assert result.json == expected.json


def test_an_extension_is_no_longer_declared_once_its_last_use_has_gone(run):
    scene = furnished(Builder(), "gone")
    scene.node("stays")
    scene.use("KHR_mesh_quantization")
    scene.json["extensionsRequired"] = ["EXT_mesh_gpu_instancing"]
    result = removed(run, scene.glb()).gltf
    assert result.json == {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
                           "nodes": [{"name": "stays"}], "extensionsUsed": ["KHR_mesh_quantization"]}


def test_pinned_places_are_held_by_valid_placeholders_without_content(run, tmp_path):
    scene = furnished(furnished(Builder(), "gone"), "stays")
    scene.node("script", extensions={"ACME_script": {"run": "always"}})
    (tmp_path / "out.glb").write_bytes(removed(run, scene.glb()).stdout)
    result = Gltf(tmp_path / "out.glb")
    assert b"gone" not in (tmp_path / "out.glb").read_bytes()
    for array in ("nodes", "meshes", "materials", "textures", "skins", "cameras", "animations"):
        before = scene.json[array]
        assert result[array][len(before) // 2:len(before)] == before[len(before) // 2:]
    assert khronos_errors(tmp_path / "out.glb") == {}


def test_a_resource_that_an_unknown_extension_may_mean_stays_until_that_is_dropped(run):
    scene = Builder()
    scene.node("gone", mesh=scene.mesh(*box(), "hull"))
    scene.node("body", extensions={"ACME_collider": {"mesh": 0}})
    kept = removed(run, scene.glb())
    assert kept.gltf.names("meshes") == ["hull"] and "/meshes/0" in kept.stderr and "ACME_collider" in kept.stderr
    freed = removed(run, scene.glb(), "--drop-extension", "ACME_collider").gltf
    assert freed["nodes"] == [{"name": "body"}] and not freed["meshes"] and not freed["extensionsUsed"]


@pytest.mark.parametrize("interleaved", [False, True])
def test_a_removed_part_leaves_a_view_that_it_shared(run, tmp_path, interleaved):
    points = {"gone": np.full((3, 3), SECRET), "stays": np.eye(3, dtype="f4")}
    scene = Builder()
    view = scene.view(np.concatenate(list(points.values()), int(interleaved)).tobytes(), byteStride=24
                      if interleaved else 12)
    for place, (name, values) in enumerate(points.items()):
        positions = scene.add("accessors", bufferView=view, byteOffset=place * (12 if interleaved else 36), count=3,
                              type="VEC3",
                              componentType=5126, min=values.min(0).tolist(), max=values.max(0).tolist())
        scene.node(name, mesh=scene.mesh(positions))
    data = removed(run, scene.glb()).stdout
    assert SECRET.tobytes() not in data and (vertices(Gltf(data)) == np.eye(3)).all()
    (tmp_path / "out.glb").write_bytes(data)
    assert khronos_errors(tmp_path / "out.glb") == {}


def test_a_removed_part_leaves_the_meshopt_stream_that_it_shared(run, tmp_path):
    scene = Builder()
    scene.node("gone", mesh=scene.mesh(*box([5, 5, 5], [SECRET, 6, 6])))
    scene.node("stays", mesh=scene.mesh(*box()))
    scene.write(tmp_path / "plain.glb")
    subprocess.run("gltfpack -i plain.glb -o packed.glb -c -noq -kn".split(), check=True)
    data = removed(run, (tmp_path / "packed.glb").read_bytes()).stdout
    assert [view["extensions"]["EXT_meshopt_compression"]["count"] for view in Gltf(data)["bufferViews"]] == [8, 36]
    assert run("scene-branches", "stats", "--json", stdin=data).report["bounds"] == {"min": [-0.5] * 3,
                                                                                     "max": [0.5] * 3}


@pytest.mark.parametrize("compressed, plain", [("Box-Draco/Box.gltf", "Box.glb"),
                                               ("RiggedSimple-Draco/RiggedSimple.gltf", "RiggedSimple.glb"),
                                               ("MeshoptNoFallback/meshopt-no-fallback.gltf",
                                                "MeshoptKhrFallback/meshopt-fallback.gltf")])
def test_compressed_geometry_decodes_to_that_of_its_plain_twin(run, corpus, compressed, plain):
    points = vertices(Gltf(corpus / "gltf" / plain))
    found = run("scene-branches", "stats", "--json", corpus / "gltf" / compressed).report["bounds"]
    assert np.allclose([found["min"], found["max"]], [points.min(0), points.max(0)], atol=0.01)
