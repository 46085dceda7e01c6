"""Reads glTF and GLB by the specification. Draco and meshopt data stay compressed."""
import base64
import json
import struct
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

Json = dict[str, Any]

COMPONENTS = {5120: "<i1", 5121: "<u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def extension(item: Json, name: str) -> Json:
    return item.get("extensions", {}).get(name, {})


def glb_chunks(data: bytes) -> dict[bytes, bytes]:
    assert struct.unpack_from("<4sII", data) == (b"glTF", 2, len(data)), "not a whole GLB"
    chunks, offset = {}, 12
    while offset < len(data):
        size, kind = struct.unpack_from("<I4s", data, offset)
        chunks[kind] = data[offset + 8:offset + 8 + size]
        offset += 8 + size
    return chunks


class Gltf:
    """A file, or the bytes that a tool printed. `gltf["nodes"]` is a top-level array, empty when absent."""

    def __init__(self, source: Path | bytes) -> None:
        self.folder = source.parent if isinstance(source, Path) else None
        data = source.read_bytes() if isinstance(source, Path) else source
        chunks = glb_chunks(data) if data.startswith(b"glTF") else {b"JSON": data}
        self.json: Json = json.loads(chunks[b"JSON"])
        self.loaded_buffers = {0: chunks[b"BIN\0"]} if b"BIN\0" in chunks else {}

    def __getitem__(self, array: str) -> list[Json]:
        return self.json.get(array, [])

    def names(self, array: str = "nodes") -> list[str | None]:
        return [item.get("name") for item in self[array]]

    def index(self, name: str, array: str = "nodes") -> int:
        """The index of the one object with this name."""
        (index,) = (i for i, other in enumerate(self.names(array)) if other == name)
        return index

    def node(self, name: str) -> Json:
        return self["nodes"][self.index(name)]

    def roots(self, scene: int | None = None) -> list[int]:
        if self["scenes"]:
            return self["scenes"][self.json.get("scene", 0) if scene is None else scene].get("nodes", [])
        parents = self.parents()
        return [node for node in range(len(self["nodes"])) if node not in parents]

    def parents(self) -> dict[int, int]:
        return {child: i for i, node in enumerate(self["nodes"]) for child in node.get("children", [])}

    def uri(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        assert self.folder, f"a stream refers to the file {uri}"
        return (self.folder / unquote(uri)).read_bytes()

    def buffer(self, index: int) -> bytes:
        if index not in self.loaded_buffers:
            self.loaded_buffers[index] = self.uri(self["buffers"][index]["uri"])
        return self.loaded_buffers[index]

    def span(self, view: Json) -> bytes:
        """The bytes that a `buffer`, `byteOffset` and `byteLength` name."""
        start = view.get("byteOffset", 0)
        data = self.buffer(view["buffer"])[start:start + view["byteLength"]]
        assert len(data) == view["byteLength"], "a view runs past its buffer"
        return data

    def view(self, index: int) -> bytes:
        return self.span(self["bufferViews"][index])

    def content(self, item: Json) -> bytes:
        """The encoded bytes of an image or of audio, wherever they are stored."""
        return self.uri(item["uri"]) if "uri" in item else self.view(item["bufferView"])

    def image(self, index: int) -> bytes:
        return self.content(self["images"][index])

    def accessor(self, index: int) -> np.ndarray:
        """One row for each element, as doubles, with sparse values applied and normalised integers scaled."""
        accessor = self["accessors"][index]
        component, shape = accessor["componentType"], (accessor["count"], WIDTHS[accessor["type"]])
        values = np.zeros(shape)
        if "bufferView" in accessor:
            values[:] = self._elements(accessor, component, shape)
        if sparse := accessor.get("sparse"):
            rows = self._elements(sparse["indices"], sparse["indices"]["componentType"], (sparse["count"], 1))
            values[rows.ravel()] = self._elements(sparse["values"], component, (sparse["count"], shape[1]))
        if accessor.get("normalized"):
            return np.maximum(values / np.iinfo(COMPONENTS[component]).max, -1)
        return values

    def _elements(self, place: Json, component: int, shape: tuple[int, int]) -> np.ndarray:
        view, dtype = self["bufferViews"][place["bufferView"]], np.dtype(COMPONENTS[component])
        strides = (view.get("byteStride", dtype.itemsize * shape[1]), dtype.itemsize)
        return np.ndarray(shape, dtype, self.span(view), place.get("byteOffset", 0), strides)
