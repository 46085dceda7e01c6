"""World-space geometry as a viewer draws it: morphed, skinned, instanced, and without hidden branches."""
from dataclasses import dataclass
from functools import cache
from typing import Any, Callable, Iterator

import numpy as np

from .pose import REST, posed_nodes, trs_matrices, walk, world_matrices
from .reader import Gltf, Json, extension

Accessors = Callable[[int], np.ndarray]


@dataclass
class Draw:
    """One instance of one primitive."""
    node: int
    primitive: Json
    positions: np.ndarray
    indices: np.ndarray

    def triangles(self) -> np.ndarray:
        """Corners, shaped (triangle, corner, axis). Points and lines have none."""
        mode, first = self.primitive.get("mode", 4), np.arange(max(len(self.indices) - 2, 0))
        corners = {4: np.arange(len(self.indices) // 3 * 3).reshape(-1, 3),
                   5: np.stack([first, first + 1 + first % 2, first + 2 - first % 2], 1),
                   6: np.stack([first + 1, first + 2, 0 * first], 1)}.get(mode, np.empty((0, 3), int))
        return self.positions[self.indices[corners]]


def morphed(read: Accessors, primitive: Json, weights: list[float]) -> np.ndarray:
    moves = (weight * read(target["POSITION"])
             for weight, target in zip(weights, primitive.get("targets", [])) if "POSITION" in target)
    return sum(moves, read(primitive["attributes"]["POSITION"]))


def skin_matrices(read: Accessors, attributes: Json, skin: Json, world: np.ndarray) -> np.ndarray:
    """One matrix for each vertex."""
    joints = world[skin["joints"]]
    if "inverseBindMatrices" in skin:
        joints = joints @ read(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)[:len(joints)]
    sets = [name.removeprefix("JOINTS") for name in attributes if name.startswith("JOINTS_")]
    indices, weights = (np.hstack([read(attributes[kind + n]) for n in sets]) for kind in ("JOINTS", "WEIGHTS"))
    return np.einsum("vj,vjab->vab", weights, joints[indices.astype(int)])


def instance_matrices(read: Accessors, node: Json) -> np.ndarray:
    attributes = extension(node, "EXT_mesh_gpu_instancing").get("attributes")
    if not attributes:
        return np.eye(4)[None]
    count = len(read(next(iter(attributes.values()))))
    return trs_matrices(*(read(attributes[key.upper()]) if key.upper() in attributes else np.tile(rest, (count, 1))
                          for key, rest in REST.items()))


def each_draw(gltf: Gltf, under: str | int | None = None, *, time: float | None = None, animation: int | None = None,
              scene: int | None = None, level: int = 0) -> Iterator[Draw]:
    """What a scene draws, in preorder; with `under`, only the branch of that node name or index."""
    nodes, read = posed_nodes(gltf, time, animation), cache(gltf.accessor)
    joints = world_matrices(gltf, time, animation) if gltf["skins"] else np.empty(0)
    branch: set[int | None] = {None}
    if under is not None:
        top = gltf.index(under) if isinstance(under, str) else under
        branch = {top, *extension(nodes[top], "MSFT_lod").get("ids", [])}
    for index, parent, world in walk(nodes, gltf.roots(scene), level):
        if parent in branch:
            branch.add(index)
        node = nodes[index]
        if index not in branch or "mesh" not in node:
            continue
        mesh = gltf["meshes"][node["mesh"]]
        for primitive in mesh["primitives"]:
            if "POSITION" not in primitive["attributes"]:
                continue
            points = morphed(read, primitive, node.get("weights", mesh.get("weights", [])))
            indices = read(primitive["indices"]).ravel() if "indices" in primitive else np.arange(len(points))
            placements = ([skin_matrices(read, primitive["attributes"], gltf["skins"][node["skin"]], joints)]
                          if "skin" in node else list(world @ instance_matrices(read, node)))
            for matrix in placements:
                placed = np.einsum("...ab,...b->...a", matrix[..., :3, :3], points) + matrix[..., :3, 3]
                yield Draw(index, primitive, placed, indices.astype(int))


def draws(gltf: Gltf, under: str | int | None = None, **options: Any) -> list[Draw]:
    return list(each_draw(gltf, under, **options))


def vertices(gltf: Gltf, under: str | int | None = None, **options: Any) -> np.ndarray:
    """The vertices that `draws` uses, one a row, in the order of their accessors."""
    used = [draw.positions[np.unique(draw.indices)] for draw in draws(gltf, under, **options)]
    return np.concatenate([np.empty((0, 3)), *used])


def triangles(gltf: Gltf, under: str | int | None = None, **options: Any) -> np.ndarray:
    return np.concatenate([np.empty((0, 3, 3)), *(draw.triangles() for draw in draws(gltf, under, **options))])


def bounds(gltf: Gltf, under: str | int | None = None, **options: Any) -> np.ndarray:
    """Two rows: the least and the greatest corner."""
    points = vertices(gltf, under, **options)
    return np.array([points.min(0), points.max(0)])
