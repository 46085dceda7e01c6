"""scene-convert loses nothing, as judged by the independent reader and the Khronos validator."""
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from harness import CORPUS, ROOT, Builder, Gltf, box, differences, encode_png, khronos_errors, run_tool, scene_files

REAL = scene_files(CORPUS / "gltf") + scene_files(CORPUS / "props")


def unusual():
    """What importers tend to drop or to normalise."""
    scene = Builder()
    scene.json["asset"] |= {"generator": "a test", "copyright": "\u00a9 nobody", "extras": {"empty": {}}}
    scene.json["extras"] = {"big": 2 ** 63 + 1, "small": 5e-324, "text": '"\\\n\U0001f600', "none": None}
    paint = scene.material("paint", texture=scene.texture(np.full((2, 2, 3), 9)), doubleSided=False,
                           occlusionTexture={"index": 0, "strength": 0.3})
    mesh = scene.mesh(*box(), material=paint, TEXCOORD_0=np.zeros((8, 2)), _TEMPERATURE=np.arange(8),
                      targets=[{"POSITION": scene.accessor(np.ones((8, 3)), target=34962)}])
    scene.json["meshes"][mesh] |= {"weights": [0.5], "extras": {"targetNames": ["swollen"]}}
    root = scene.node("", matrix=np.eye(4).ravel())
    body = scene.node("body", root, mesh=mesh, translation=[12958095.251, 0, 0.1 + 0.2], scale=[1, 1, 1])
    scene.node("socket", body, extras={"holds": ["sword"]})
    scene.animate(body, "weights", [0, 1], [0, 1], "STEP", name="swell")
    scene.add("scenes", name="other", nodes=[scene.add("nodes", name="elsewhere")])
    scene.add("nodes", name="in no scene")
    scene.material("unused")
    scene.add("samplers", wrapS=10497)
    scene.accessor([1, 2, 3], "u1", name="unused")
    scene.view(b"odd", name="unused")
    return scene


def pinned():
    scene = unusual()
    scene.node("wired", extensions={"ACME_wiring": {"target": 2, "bufferView": scene.view(b"private data")}})
    return scene


def external():
    """A buffer and an image in files of their own, with names that need escaping."""
    scene = unusual()
    Path("in/tex tures").mkdir(parents=True)
    Path("in/tex tures/100%.png").write_bytes(encode_png(np.full((3, 3, 4), 200)))
    scene.add("textures", source=scene.add("images", uri="tex%20tures/100%25.png", extras={"artist": "A"}))
    return scene


def new_errors(errors, source, result):
    def codes(file):
        return Counter(error["code"] for error in errors.get(file, []))

    return codes(result) - codes(source)


def convert_all_ways(source, folder):
    """To each container, and from there to the other."""
    results = [folder / name for name in ("a/x.glb", "b/x.gltf", "c/x.gltf", "d/x.glb")]
    for start, result in zip([source, source, *results], results):
        run_tool("scene-convert", start, "-o", result)
    return results


@pytest.mark.parametrize("make", [unusual, pinned, external, Builder])
@pytest.mark.parametrize("container", ["glb", "gltf"])
def test_our_own_files_lose_nothing(make, container, tmp_path):
    source = make().write(tmp_path / f"in/source.{container}")
    results = convert_all_ways(source, tmp_path)
    assert [differences(Gltf(source), Gltf(result)) for result in results] == [[]] * len(results)
    assert khronos_errors(source, *results) == {}


def test_a_stream_holds_all_that_it_refers_to(run, tmp_path):
    source = external().write(tmp_path / "in/source.gltf")
    for container in ("glb", "gltf"):
        assert differences(Gltf(source), run("scene-convert", source, "--format", container).gltf) == []


def test_the_comparison_sees_values_and_bytes_change():
    changed = unusual()
    del changed.json["nodes"][1]["scale"]
    changed.binary[changed.json["bufferViews"][0]["byteOffset"]] ^= 1
    changed.binary[-4] ^= 1
    assert sorted(differences(Gltf(unusual().glb()), Gltf(changed.glb()))) == [
        f"/bufferViews/{len(changed.json['bufferViews']) - 2}/bytes", "/images/0/bytes", "/nodes/1/scale"]


@pytest.fixture(scope="module")
def converted(corpus, tmp_path_factory):
    """The results for each real file, and the validator's errors for all of them."""
    results = {source: convert_all_ways(source, tmp_path_factory.mktemp("real")) for source in REAL}
    return results, khronos_errors(*REAL, *(file for files in results.values() for file in files[:2]))


@pytest.mark.parametrize("source", REAL or [ROOT], ids=lambda file: "/".join(file.parts[-2:]))
def test_a_real_file_loses_nothing(converted, source):
    results, errors = converted
    for result in results[source]:
        assert differences(Gltf(source), Gltf(result)) == []
        assert not new_errors(errors, source, result)
