"""One valid file that holds some of everything, and seeded ways to spoil a file."""
import copy
import json
import random
import struct
from typing import Any, Iterator

import numpy as np

from harness import Builder, box
from harness.reader import Json


def specimen() -> Builder:
    scene = Builder()
    points, faces = box()
    texture = scene.texture(np.zeros((2, 2, 3)), sampler=scene.add("samplers", magFilter=9729, wrapS=33071))
    scene.use("KHR_texture_transform")
    moved = {"index": texture, "extensions": {"KHR_texture_transform": {"offset": [0, 1], "texCoord": 0}}}
    layers = {
        "KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatNormalTexture": {"index": texture}},
        "KHR_materials_ior": {"ior": 1.4}, "KHR_materials_transmission": {"transmissionFactor": 0.5},
        "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 2, "attenuationColor": [1, 1, 0]},
        "KHR_materials_sheen": {"sheenColorFactor": [0, 0, 1]}, "KHR_materials_anisotropy": {"anisotropyStrength": 1},
        "KHR_materials_iridescence": {"iridescenceIor": 1.2, "iridescenceThicknessMaximum": 300}}
    material = scene.material("paint", texture=texture, normalTexture=moved, alphaMode="MASK", alphaCutoff=0.3,
                              occlusionTexture={"index": texture, "strength": 0.5}, emissiveFactor=[1, 0, 0],
                              extensions=layers)
    mesh = scene.mesh(points, faces, "body", material=material, NORMAL=[[0, 1, 0]] * 8, TANGENT=[[1, 0, 0, 1]] * 8,
                      TEXCOORD_0=[[0, 1]] * 8, COLOR_0=[[1, 0.5, 0]] * 8, WEIGHTS_0=[[0.75, 0.25, 0, 0]] * 8,
                      JOINTS_0=scene.accessor([[0, 1, 0, 0]] * 8, "u1"), mode=4,
                      targets=[{"POSITION": scene.accessor(points)}],
                      extensions={"KHR_materials_variants": {"mappings": [{"material": material, "variants": [0]}]}})
    scene.json["meshes"][mesh]["weights"] = [0.5]
    sparse = {"count": 2, "indices": {"bufferView": scene.view(bytes([1, 3])), "componentType": 5121},
              "values": {"bufferView": scene.view(struct.pack("<2f", 1, 2))}}
    scene.add("accessors", componentType=5126, type="SCALAR", count=4, sparse=sparse, min=[0], max=[2])

    hip = scene.node("hip", translation=[0, 1, 0], rotation=[0, 0, 0, 1], scale=[1, 1, 1])
    knee = scene.node("knee", hip)
    matrices = scene.accessor([np.eye(4).ravel()] * 2)
    skin = scene.add("skins", joints=[hip, knee], skeleton=hip, inverseBindMatrices=matrices)
    body = scene.node("body", mesh=mesh, skin=skin, weights=[1])
    lens = scene.add("cameras", type="perspective", perspective={"yfov": 1, "znear": 0.1, "zfar": 9, "aspectRatio": 1})
    scene.add("cameras", type="orthographic", orthographic={"xmag": 1, "ymag": 1, "znear": 0, "zfar": 9})
    scene.node("eye", camera=lens, matrix=[2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1],
               extensions={"KHR_lights_punctual": {"light": 0}})
    spot = {"type": "spot", "range": 5, "color": [1, 1, 1], "spot": {"innerConeAngle": 0.2, "outerConeAngle": 0.6}}
    scene.json["extensions"] = {"KHR_lights_punctual": {"lights": [spot]},
                                "KHR_materials_variants": {"variants": [{"name": "wet"}]}}
    scene.animate(knee, "rotation", [0, 1], [[0, 0, 0, 1], [0, 1, 0, 0]])
    scene.animate(body, "weights", [0, 1], [0] * 6, "CUBICSPLINE")
    return scene


def places(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[Any, ...]]:
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, member in members:
        yield (*path, key)
        yield from places(member, (*path, key))


def change(root: Json, path: tuple[Any, ...], value: Any) -> None:
    """Sets the value at a path, or removes it if `value` is `...`."""
    holder: Any = root
    for key in path[:-1]:
        holder = holder[key]
    if value is ...:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value


def mutated(root: Json, binary: bytes, seed: int) -> tuple[str, Json, bytes]:
    """One change to the JSON or to a buffer's bytes, and its description."""
    rng = random.Random(seed)
    root = copy.deepcopy(root)
    if binary and rng.random() < 0.2:
        place = rng.randrange(len(binary) // 4) * 4
        word = rng.choice([struct.pack("<f", rng.choice([-1, 0, 0.5, 2, np.nan])), bytes([2, 2, 0, 0]), b"\xff" * 4])
        return f"{word!r} at byte {place}", root, binary[:place] + word + binary[place + 4:]
    path = rng.choice([path for path in places(root) if path[-1] != "uri"])
    old: Any = root
    for key in path:
        old = old[key]
    choices: list[Any] = [..., ..., None, "x", [], {}, True]
    if isinstance(old, (int, float)):
        choices += [0, -1, old + 1, old + 1, old - 1, old + 2, old + 4, old * 2, 0.5, 255] * 2
    elif isinstance(old, list):
        choices += [old + old[-1:], old[:-1], old[::-1]] * 2
    elif isinstance(old, str):
        choices += ["SCALAR", "VEC2", "VEC4", "MAT4", "STEP", "CUBICSPLINE", "scale", "weights", "image/jpeg", "point"]
    new = rng.choice(choices)
    change(root, path, new)
    return f"{path} = {'nothing' if new is ... else json.dumps(new)[:60]}", root, binary
