"""Whether our output is right, as the tests' independent reader sees it."""
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Callable

import numpy as np

from harness import Gltf, decode_png, differences, world_matrices
from harness.drawn import each_draw
from harness.pose import walk
from harness.reader import Json, extension


@dataclass
class Files:
    source: Path
    ours: Path
    peer: Path


Check = Callable[[Files], bool]


def measured(gltf: Gltf, level: int = 0) -> tuple[int, np.ndarray]:
    """The number of triangles drawn, and their bounds."""
    count, low, high = 0, np.full(3, np.inf), np.full(3, -np.inf)
    for draw in each_draw(gltf, level=level):
        count += len(draw.indices) // 3
        low, high = np.minimum(low, draw.positions.min(0)), np.maximum(high, draw.positions.max(0))
    return count, np.array([low, high])


@cache
def measured_source(path: Path) -> tuple[int, np.ndarray]:
    return measured(Gltf(path))


def draw_calls(gltf: Gltf) -> int:
    nodes = (gltf["nodes"][index] for index, _, _ in walk(gltf["nodes"], gltf.roots()))
    return sum(len(gltf["meshes"][node["mesh"]]["primitives"]) for node in nodes if "mesh" in node)


def unchanged(files: Files) -> bool:
    return not differences(Gltf(files.source), Gltf(files.ours))


def each_unchanged(files: Files) -> bool:
    return not any(differences(Gltf(file), Gltf(files.ours / file.name)) for file in files.source.iterdir())


def as_many_triangles_as_the_peer(files: Files) -> bool:
    return measured(Gltf(files.ours))[0] == measured(Gltf(files.peer))[0] > 0


def moved(name: str, files: Files) -> bool:
    before, after = Gltf(files.source), Gltf(files.ours)
    node = before.index(name)
    expected = world_matrices(before)[node]
    expected[0, 3] += 1
    return np.allclose(world_matrices(after)[node], expected, 0, 1e-6) and all(
        place.startswith(f"/nodes/{node}/") for place in differences(before, after))


def deduplicated(files: Files) -> bool:
    def looks(gltf: Gltf) -> list[Json]:
        meshes = (gltf["meshes"][node["mesh"]] for node in gltf["nodes"] if "mesh" in node)
        return [gltf["materials"][mesh["primitives"][0]["material"]]["pbrMetallicRoughness"] for mesh in meshes]

    before, after = Gltf(files.source), Gltf(files.ours)
    distinct = {repr(material["pbrMetallicRoughness"]) for material in before["materials"]}
    return len(after["materials"]) == len(distinct) and looks(after) == looks(before)


def placed_as_the_peer(files: Files) -> bool:
    ours, peer = Gltf(files.ours), Gltf(files.peer)
    return ours.names() == peer.names() and np.allclose(world_matrices(ours), world_matrices(peer), 0, 1e-3)


def same_shape(files: Files) -> bool:
    (count, box), (our_count, our_box) = measured_source(files.source), measured(Gltf(files.ours))
    return our_count == count and np.allclose(np.ptp(our_box, 0), np.ptp(box, 0), 0, 1e-3)


def same_geometry(files: Files) -> bool:
    (count, box), (our_count, our_box) = measured_source(files.source), measured(Gltf(files.ours))
    return our_count == count and np.allclose(our_box, box, 0, 1e-3)


def boxed(files: Files) -> bool:
    """The finest level is the original, and the coarsest one box that is tight around it."""
    count, box = measured(Gltf(files.ours), level=1000)
    return count == 12 and np.allclose(box, measured_source(files.source)[1], 0, 1e-2) and same_geometry(files)


def compiled_as_far_as_the_peer(files: Files) -> bool:
    return draw_calls(Gltf(files.ours)) <= draw_calls(Gltf(files.peer)) and same_geometry(files)


def pictured(files: Files) -> bool:
    """The size is right, and some pixels stand out from the background at the start of their row."""
    pixels = decode_png(files.ours)
    return pixels.shape[:2] == (1024, 1024) and (abs(pixels - pixels[:, :1]).max(2) > 8).sum() > 100


def reported(key: str, files: Files) -> bool:
    return bool(json.loads(files.ours.read_bytes())[key])


def sounding(files: Files) -> bool:
    return [node["name"] for node in Gltf(files.ours)["nodes"] if extension(node, "KHR_audio_emitter")] == ["link_7"]
