"""Makes small glTF files in code. Keyword arguments become JSON members as they are.

    scene = Builder()
    street = scene.node("street", translation=[0, 5, 0])
    scene.node("crate", street, mesh=scene.mesh(*box(), material=scene.material("red", [1, 0, 0])))
    scene.write(folder / "street.glb")
"""
import base64
import json
import math
import struct
from pathlib import Path
from typing import Any, Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from .png import encode_png
from .reader import COMPONENTS, WIDTHS, Json

Shape = tuple[np.ndarray, np.ndarray]
VERTEX_TARGET, INDEX_TARGET = 34962, 34963


def box(low: Sequence[float] = (-0.5, -0.5, -0.5), high: Sequence[float] = (0.5, 0.5, 0.5)) -> Shape:
    """Eight corners and twelve triangles that face outwards."""
    xs, ys, zs = zip(low, high)
    return (np.array([[x, y, z] for x in xs for y in ys for z in zs], float),
            np.array([[0, 1, 3], [0, 3, 2], [4, 6, 7], [4, 7, 5], [0, 4, 5], [0, 5, 1],
                      [2, 3, 7], [2, 7, 6], [0, 2, 6], [0, 6, 4], [1, 5, 7], [1, 7, 3]]))


def grid_faces(cells: int) -> np.ndarray:
    row = cells + 1
    corner = (np.arange(cells)[:, None] * row + np.arange(cells)).ravel()
    return (corner[:, None] + [0, row, 1, 1, row, row + 1]).reshape(-1, 3)


def grid(width: float, cells: int = 1, height: Callable[[Any, Any], Any] = lambda x, z: 0) -> Shape:
    """A square around the origin that faces up, with y = height(x, z)."""
    x, z = np.meshgrid(*[np.linspace(-width / 2, width / 2, cells + 1)] * 2)
    return np.stack([x, np.zeros_like(x) + height(x, z), z], -1).reshape(-1, 3), grid_faces(cells)


def smooth_normals(points: np.ndarray, faces: np.ndarray) -> np.ndarray:
    a, b, c = (points[faces[:, i]] for i in range(3))
    normals = np.zeros_like(points)
    for corner in faces.T:
        np.add.at(normals, corner, np.cross(b - a, c - a))
    return normals / np.linalg.norm(normals, axis=1, keepdims=True)


def turn(axis: Sequence[float], degrees: float) -> list[float]:
    """A node's `rotation`."""
    half = math.radians(degrees) / 2
    return [*(a / math.hypot(*axis) * math.sin(half) for a in axis), math.cos(half)]


class Builder:
    """Each method returns the index of what it added. Edit `json` for anything else."""

    def __init__(self) -> None:
        self.json: Json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{}]}
        self.binary = bytearray()

    def add(self, array: str, **members: Any) -> int:
        """Appends to a top-level array, leaving out members that are None."""
        self.json.setdefault(array, []).append({key: value for key, value in members.items() if value is not None})
        self.use(*members.get("extensions", {}))
        return len(self.json[array]) - 1

    def use(self, *extensions: str) -> None:
        """Declares extensions. Those directly on an added object are declared already."""
        for name in extensions:
            if name not in self.json.setdefault("extensionsUsed", []):
                self.json["extensionsUsed"].append(name)

    def node(self, name: str | None = None, parent: int | None = None, **members: Any) -> int:
        """Without a parent, a root of the first scene. `add("nodes")` makes a node outside any scene."""
        index = self.add("nodes", name=name, **members)
        holder, key = (self.json["scenes"][0], "nodes") if parent is None else (self.json["nodes"][parent], "children")
        holder.setdefault(key, []).append(index)
        return index

    def view(self, data: bytes, **members: Any) -> int:
        index = self.add("bufferViews", buffer=0, byteOffset=len(self.binary), byteLength=len(data), **members)
        self.binary += data + bytes(-len(data) % 4)
        return index

    def accessor(self, values: ArrayLike, dtype: str = "f4", target: int | None = None, **members: Any) -> int:
        """One element for each row of `values`. `dtype` is numpy's: f4, u4, u2, i2, u1 or i1."""
        rows = np.asarray(values).astype("<" + dtype)
        rows = rows.reshape(len(rows), -1)
        if dtype == "f4":
            members = {"min": rows.min(0).tolist(), "max": rows.max(0).tolist(), **members}
        return self.add("accessors", bufferView=self.view(rows.tobytes(), target=target), count=len(rows),
                        componentType=next(code for code, name in COMPONENTS.items() if name == "<" + dtype),
                        type=next(name for name, width in WIDTHS.items() if width == rows.shape[1]), **members)

    def primitive(self, points: ArrayLike, faces: ArrayLike | None = None, **members: Any) -> Json:
        """JSON for a mesh's `primitives`. Upper-case keywords are further attributes: values, or an accessor."""
        attributes = {name: values if isinstance(values, int) else self.accessor(values, target=VERTEX_TARGET)
                      for name, values in {"POSITION": points, **members}.items() if name.isupper()}
        indices = {} if faces is None else {"indices": self.accessor(np.ravel(faces), "u4", INDEX_TARGET)}
        self.use(*members.get("extensions", {}))
        return {"attributes": attributes, **indices,
                **{key: value for key, value in members.items() if not key.isupper() and value is not None}}

    def mesh(self, points: ArrayLike, faces: ArrayLike | None = None, name: str | None = None, **members: Any) -> int:
        """A mesh of one `primitive`, which takes the keywords."""
        return self.add("meshes", name=name, primitives=[self.primitive(points, faces, **members)])

    def material(self, name: str | None = None, colour: Sequence[float] = (1, 1, 1), texture: int | None = None,
                 metallic: float = 0, roughness: float = 0.7, **members: Any) -> int:
        """`colour` is linear RGB or RGBA."""
        pbr: Json = {"baseColorFactor": [*colour, 1][:4], "metallicFactor": metallic, "roughnessFactor": roughness}
        if texture is not None:
            pbr["baseColorTexture"] = {"index": texture}
        return self.add("materials", name=name, pbrMetallicRoughness=pbr, **members)

    def texture(self, pixels: ArrayLike, name: str | None = None, **members: Any) -> int:
        image = self.add("images", name=name, mimeType="image/png", bufferView=self.view(encode_png(pixels)))
        return self.add("textures", source=image, **members)

    def animate(self, node: int, path: str, times: ArrayLike, values: ArrayLike, interpolation: str = "LINEAR",
                **members: Any) -> int:
        """An animation of one channel."""
        sampler = {"input": self.accessor(times), "output": self.accessor(values), "interpolation": interpolation}
        return self.add("animations", samplers=[sampler],
                        channels=[{"sampler": 0, "target": {"node": node, "path": path}}], **members)

    def _text(self, **buffer: Any) -> bytes:
        buffers: Json = {"buffers": [{"byteLength": len(self.binary), **buffer}]} if self.binary else {}
        return json.dumps(self.json | buffers, separators=(",", ":"), default=lambda array: array.tolist()).encode()

    def glb(self) -> bytes:
        text = self._text()
        chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", bytes(self.binary))]
        body = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in chunks if data)
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body

    def gltf(self) -> bytes:
        return self._text(uri="data:application/octet-stream;base64," + base64.b64encode(self.binary).decode())

    def write(self, path: Path) -> Path:
        """As one self-contained file, in the container that the extension names."""
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.gltf() if path.suffix.lower() == ".gltf" else self.glb())
        return path
