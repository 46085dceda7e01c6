"""Nodes at a time of an animation, and their matrices."""
import re
from typing import Iterator

import numpy as np

from .reader import Gltf, Json, extension


def trs_matrices(translation: np.ndarray, rotation: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """One 4x4 matrix for each row of the three arrays."""
    x, y, z, w = (rotation / np.linalg.norm(rotation, axis=1, keepdims=True)).T
    turned = np.array([[1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
                       [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
                       [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)]])
    matrices = np.tile(np.eye(4), (len(translation), 1, 1))
    matrices[:, :3, :3] = turned.transpose(2, 0, 1) * scale[:, None, :]
    matrices[:, :3, 3] = translation
    return matrices


REST = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}


def local_matrices(nodes: list[Json]) -> np.ndarray:
    matrices = trs_matrices(*(np.array([node.get(key, rest) for node in nodes], float).reshape(-1, len(rest))
                              for key, rest in REST.items()))
    for index, node in enumerate(nodes):
        if "matrix" in node:
            matrices[index] = np.reshape(node["matrix"], (4, 4)).T
    return matrices


def slerp(a: np.ndarray, b: np.ndarray, t: float) -> np.ndarray:
    b = b if a @ b >= 0 else -b
    angle = np.arccos(min(a @ b, 1))
    return a + t * (b - a) if angle < 1e-6 else (np.sin((1 - t) * angle) * a + np.sin(t * angle) * b) / np.sin(angle)


def sample(gltf: Gltf, sampler: Json, path: str, time: float) -> np.ndarray:
    times, mode = gltf.accessor(sampler["input"]).ravel(), sampler.get("interpolation", "LINEAR")
    keys = gltf.accessor(sampler["output"]).reshape(len(times), 3 if mode == "CUBICSPLINE" else 1, -1)
    values = keys[:, keys.shape[1] // 2]
    key = max(int(np.searchsorted(times, time, side="right")) - 1, 0)
    if mode == "STEP" or not times[0] < time < times[-1]:
        return values[key]
    step = times[key + 1] - times[key]
    t, a, b = (time - times[key]) / step, values[key], values[key + 1]
    if mode == "CUBICSPLINE":
        tangents = t * (1 - t) ** 2 * keys[key, 2] - t * t * (1 - t) * keys[key + 1, 0]
        return a + t * t * (3 - 2 * t) * (b - a) + step * tangents
    return slerp(a, b, t) if path == "rotation" else a + t * (b - a)


def posed_nodes(gltf: Gltf, time: float | None = None, animation: int | None = None) -> list[Json]:
    """The nodes with the values that they have at `time` of one animation, or of all. No time is the rest pose."""
    nodes = list(gltf["nodes"])
    if time is None:
        return nodes
    for played in gltf["animations"] if animation is None else [gltf["animations"][animation]]:
        for channel in played["channels"]:
            target = channel["target"]
            pointer = extension(target, "KHR_animation_pointer").get(
                "pointer", f"/nodes/{target.get('node')}/{target['path']}")
            if match := re.fullmatch(r"/nodes/(\d+)/(\w+)", pointer):
                node, path = int(match[1]), match[2]
                nodes[node] = {**nodes[node], path: sample(gltf, played["samplers"][channel["sampler"]], path, time)}
    return nodes


def walk(nodes: list[Json], roots: list[int], level: int = 0,
         hidden_too: bool = False) -> Iterator[tuple[int, int | None, np.ndarray]]:
    """Each node in preorder with its parent and world matrix. `level` is the MSFT_lod level, or the last there is."""
    local = local_matrices(nodes)
    stack: list[tuple[int, int | None, np.ndarray]] = [(root, None, np.eye(4)) for root in reversed(roots)]
    while stack:
        index, parent, above = stack.pop()
        if hidden_too or extension(nodes[index], "KHR_node_visibility").get("visible", True):
            index = [index, *extension(nodes[index], "MSFT_lod").get("ids", [])][:level + 1][-1]
            world = above @ local[index]
            yield index, parent, world
            stack += [(child, index, world) for child in reversed(nodes[index].get("children", []))]


def world_matrices(gltf: Gltf, time: float | None = None, animation: int | None = None) -> np.ndarray:
    """A 4x4 matrix for every node, by index, to be applied as `matrix @ [x, y, z, 1]`."""
    nodes, parents = posed_nodes(gltf, time, animation), gltf.parents()
    matrices = np.empty((len(nodes), 4, 4))
    for index, _, world in walk(nodes, [i for i in range(len(nodes)) if i not in parents], hidden_too=True):
        matrices[index] = world
    return matrices
