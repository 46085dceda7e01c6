"""The benchmark scenes.

  city     SIZE nodes in districts, blocks and buildings; 2,000 materials, 100 of them distinct
  heavy    SIZE triangles in 200 meshes under 20 groups
  terrain  a hilly square of SIZE triangles, 2 km wide, in one node named "terrain"
  props    SIZE boxes named prop_N, floating over that square
  fair     SIZE stalls in rows, each with a texture of which half are distinct; every tenth plays a sound
  deep     one chain of SIZE nested nodes with a mesh at its end
  boulders the same as heavy, small enough for the text formats; also as `draco`, `fbx` and `obj`
  kit      a folder of SIZE small files
  sites    SIZE points over the terrain, as CSV; `rays` go down through them
"""
import math
import subprocess
from pathlib import Path
from typing import Callable

import numpy as np

from harness.builder import Builder, Shape, box, grid, grid_faces, smooth_normals
from harness.reader import Json
from harness.wav import encode_wav

TERRAIN_WIDTH = 2000.0
AUDIO = "KHR_audio_emitter"


def geometry(glb: Builder, points: np.ndarray, faces: np.ndarray) -> Json:
    return glb.primitive(points, faces, NORMAL=smooth_normals(points, faces))


def mesh(glb: Builder, shape: Json, material: int) -> int:
    return glb.add("meshes", primitives=[{**shape, "material": material}])


def rock(triangles: int, rng: np.random.Generator) -> Shape:
    n = max(3, math.isqrt(triangles // 2))
    lon, lat = np.meshgrid(np.linspace(0, 2 * np.pi, n + 1), np.linspace(-1.5, 1.5, n + 1))
    radius = 1 + 0.15 * np.sin(rng.integers(2, 9) * lon) * np.cos(rng.uniform(2, 9) * lat)
    unit = np.stack([np.cos(lat) * np.cos(lon), np.sin(lat), np.cos(lat) * np.sin(lon)], -1)
    return (unit * radius[..., None]).reshape(-1, 3), grid_faces(n)


def spot(rng: np.random.Generator, reach: float, height: float = 0.0) -> list[float]:
    return [round(rng.uniform(-reach, reach), 3), height, round(rng.uniform(-reach, reach), 3)]


def yaw(rng: np.random.Generator) -> list[float]:
    half = rng.uniform(0, math.pi)
    return [0.0, round(math.sin(half), 7), 0.0, round(math.cos(half), 7)]


def city(glb: Builder, size: int, rng: np.random.Generator) -> None:
    colours = rng.uniform(0.05, 0.95, (100, 3)).round(3).tolist()
    shapes = [geometry(glb, *rock(200, rng)) for _ in range(200)]
    for i in range(2000):
        mesh(glb, shapes[i % 200], glb.material(f"paint_{i}", colours[i % 100]))
    root = glb.node("city")
    for b in range(size // 5):
        if b % 1000 == 0:
            district = glb.node(f"district_{b // 1000}", root, translation=spot(rng, 800))
        if b % 50 == 0:
            block = glb.node(f"block_{b // 50}", district, translation=spot(rng, 150), rotation=yaw(rng))
        building = glb.node(f"building_{b}", block, translation=spot(rng, 30), rotation=yaw(rng))
        for p in range(4):
            glb.node(f"part_{b}_{p}", building, translation=spot(rng, 1, 2.0 * p), mesh=(4 * b + p) % 2000)


def heavy(glb: Builder, size: int, rng: np.random.Generator) -> None:
    root = glb.node("quarry")
    for i in range(200):
        if i % 10 == 0:
            group = glb.node(f"group_{i // 10}", root, translation=spot(rng, 12))
        material = glb.material(f"stone_{i}", rng.uniform(0.1, 0.9, 3).round(3).tolist())
        stone = mesh(glb, geometry(glb, *rock(size // 200, rng)), material)
        glb.node(f"rock_{i}", group, translation=spot(rng, 4, round(rng.uniform(0, 8), 3)), mesh=stone)


def terrain(glb: Builder, size: int, rng: np.random.Generator) -> None:
    shape = grid(TERRAIN_WIDTH, math.isqrt(size // 2), lambda x, z: sum(
        60 / 2**k * np.sin(x * 2**k / 250 + rng.uniform(0, 6)) * np.cos(z * 2**k / 300 + rng.uniform(0, 6))
        for k in range(5)))
    glb.node("terrain", mesh=mesh(glb, geometry(glb, *shape), glb.material("grass", [0.2, 0.45, 0.15])))


def props(glb: Builder, size: int, rng: np.random.Generator) -> None:
    crate = mesh(glb, geometry(glb, *box([-1, 0, -1], [1, 2, 1])), glb.material("crate", [0.7, 0.3, 0.1]))
    root = glb.node("props")
    for i in range(size):
        glb.node(f"prop_{i}", root, translation=spot(rng, TERRAIN_WIDTH * 0.49, 200.0), rotation=yaw(rng), mesh=crate)


def fair(glb: Builder, size: int, rng: np.random.Generator) -> None:
    points, faces = box([-1, 0, -1], [1, 2, 1])
    stall = glb.primitive(points, faces, NORMAL=smooth_normals(points, faces), TEXCOORD_0=points[:, :2])
    tune = glb.view(encode_wav(0.1 * np.sin(np.arange(48_000) / 20), 48_000))
    sounds: Json = {"audio": [{"bufferView": tune, "mimeType": "audio/wav"}], "emitters": [],
                    "sources": [{"audio": 0, "loop": True, "autoplay": True}]}
    glb.json["extensions"] = {AUDIO: sounds}
    root = glb.node("fair")
    for i in range(size):
        if i % 100 == 0:
            row = glb.node(f"row_{i // 100}", root, translation=spot(rng, 50))
        if i % 2 == 0:
            cloth = rng.integers(0, 256, (32, 32, 3)).repeat(4, 0).repeat(4, 1)
        material = glb.material(f"cloth_{i}", texture=glb.texture(cloth))
        node = glb.node(f"stall_{i}", row, translation=spot(rng, 20), mesh=mesh(glb, stall, material))
        if i % 10 == 0:
            glb.json["nodes"][node]["extensions"] = {AUDIO: {"emitters": [len(sounds["emitters"])]}}
            sounds["emitters"].append({"type": "positional", "sources": [0], "positional": {}})
    glb.use(AUDIO)


def deep(glb: Builder, size: int, rng: np.random.Generator) -> None:
    link = None
    for i in range(size):
        link = glb.node(f"link_{i}", link, translation=[0.001, 0.0, 0.0])
    glb.json["nodes"][link]["mesh"] = mesh(glb, geometry(glb, *rock(200, rng)), glb.material("end", [0.8, 0.1, 0.1]))


SCENES: dict[str, tuple[Callable[[Builder, int, np.random.Generator], None], int]] = {
    "city": (city, 200_000), "town": (city, 20_000), "heavy": (heavy, 5_000_000), "terrain": (terrain, 2_000_000),
    "props": (props, 100_000), "deep": (deep, 1_000_000), "shallow": (deep, 100_000),
    "boulders": (heavy, 500_000), "fair": (fair, 2000)}
# How boulders becomes another format. `assimp export` cannot read the FBX that it writes from it.
CONVERSIONS = {"draco": ("draco.glb", "gltf-transform draco {} {}"), "fbx": ("boulders.fbx", "scene-convert {} -o {}"),
               "obj": ("boulders.obj", "assimp export {} {}")}
# The columns of each list, and what follows the position in a row.
LISTS = {"sites": ("x,y,z", ""), "rays": ("ox,oy,oz,dx,dy,dz", ",0,-1,0")}
LIST_SIZE = 100_000
KIT_SIZE = 1000


class Scenes(dict[str, Path]):
    """The file of each scene by its name, written when it is first asked for."""

    def __init__(self, root: Path, seed: int, scale: float) -> None:
        self.root, self.seed, self.scale = root, seed, scale
        self.folder = root / f"seed-{seed}-scale-{scale:g}"
        self.folder.mkdir(exist_ok=True)

    def scaled(self, factor: float) -> "Scenes":
        return Scenes(self.root, self.seed, self.scale * factor)

    def twice(self, name: str) -> Path:
        """A folder with two copies of a scene."""
        folder = self.folder / f"{name}-twice"
        folder.mkdir(exist_ok=True)
        for copy in (folder / "a.glb", folder / "b.glb"):
            if not copy.exists():
                copy.hardlink_to(self[name])
        return folder

    def __missing__(self, name: str) -> Path:
        suffix = ".csv" if name in LISTS else ".glb" if name in SCENES else ""
        path = self.folder / (CONVERSIONS[name][0] if name in CONVERSIONS else name + suffix)
        if not path.exists():
            unfinished = path.with_stem(f"new-{path.stem}")
            self.write(name, unfinished, np.random.default_rng(self.seed))
            unfinished.rename(path)
        return path

    def write(self, name: str, path: Path, rng: np.random.Generator) -> None:
        if name in CONVERSIONS:
            subprocess.run(CONVERSIONS[name][1].format(self["boulders"], path).split(), check=True, capture_output=True)
        elif name in LISTS:
            header, rest = LISTS[name]
            spots = (spot(rng, TERRAIN_WIDTH * 0.49, 200.0) for _ in range(round(LIST_SIZE * self.scale)))
            path.write_text("".join([f"{header}\n", *(f"{x},{y},{z}{rest}\n" for x, y, z in spots)]))
        elif name == "kit":
            for index in range(round(KIT_SIZE * self.scale)):
                glb = Builder()
                stone = mesh(glb, geometry(glb, *rock(rng.integers(200, 2000), rng)), glb.material("stone", [0.5] * 3))
                glb.node("rock", glb.node(f"part_{index}"), mesh=stone)
                glb.write(path / f"part_{index}.glb")
        else:
            make, size = SCENES[name]
            glb = Builder()
            make(glb, round(size * self.scale), rng)
            glb.write(path)
