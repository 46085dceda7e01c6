"""Writes town.glb, hills.glb, road.glb and chime.wav beside itself.

Usage, from the project's root: PYTHONPATH=tests/cli /usr/bin/python3 examples/make_examples.py
"""
from pathlib import Path
from typing import Sequence

import numpy as np

from harness.builder import Builder, Shape, box, grid, smooth_normals, turn
from harness.wav import encode_wav

UP = [0, 1, 0]
HOUSES = [(-13, -5, 25), (-4, -10, 5), (6, -9, -15), (14, -1, -50), (-12, 6, 70), (-1, 1, 10), (9, 10, -20),
          (-3, 13, 15)]
TREES = [(-20, -12), (-17, -16), (-21, -3), (-10, -17), (1, -18), (20, 7), (21, -8), (17, 14), (3, 19), (-12, 16),
         (-19, 12), (6, 2)]
ROOFS = [(0.52, 0.09, 0.05), (0.08, 0.15, 0.25)]


def joined(*shapes: Shape) -> Shape:
    starts = np.cumsum([0, *(len(points) for points, _ in shapes)])
    return (np.concatenate([points for points, _ in shapes]),
            np.concatenate([faces + start for (_, faces), start in zip(shapes, starts)]))


def prism(outline: Sequence[tuple[float, float]], depth: float) -> Shape:
    """An anticlockwise outline in x and y, which its first corner sees all of, extruded along z."""
    n = len(outline)
    points = [[x, y, z] for z in (depth / 2, -depth / 2) for x, y in outline]
    caps = [face for i in range(1, n - 1) for face in ([0, i, i + 1], [n, n + i + 1, n + i])]
    sides = [face for i in range(n) for face in ([i, n + i, (i + 1) % n], [(i + 1) % n, n + i, n + (i + 1) % n])]
    return np.array(points, float), np.array(caps + sides)


def lathe(profile: Sequence[tuple[float, float]], sides: int = 8) -> Shape:
    """A profile of (radius, height), from the bottom up, turned about y."""
    angles = np.arange(sides) * 2 * np.pi / sides
    points = np.array([[radius * np.sin(a), y, radius * np.cos(a)] for radius, y in profile for a in angles])
    quads = [(ring * sides + i, ring * sides + (i + 1) % sides) for ring in range(len(profile) - 1)
             for i in range(sides)]
    faces = np.array([face for a, b in quads for face in ([a, b, b + sides], [a, b + sides, a + sides])])
    a, b, c = points[faces].transpose(1, 0, 2)
    return points, faces[np.cross(b - a, c - a).any(axis=1)]


def faceted(scene: Builder, name: str, shape: Shape, material: int) -> int:
    """A flat-shaded mesh, with texture coordinates that run level along each wall."""
    points = shape[0][shape[1].ravel()]
    faces = np.arange(len(points)).reshape(-1, 3)
    normals = smooth_normals(points, faces)
    along = np.where(abs(normals[:, 0]) > 0.5, points[:, 2], points[:, 0])
    return scene.mesh(points, faces, name, material=material, NORMAL=normals,
                      TEXCOORD_0=np.stack([along, -points[:, 1]], 1) / 3)


def bricks() -> np.ndarray:
    y, x = np.mgrid[:64, :64]
    x = (x + y // 8 % 2 * 8) % 64
    shades = np.random.default_rng(1).uniform(0.88, 1, (8, 4, 1))[y // 8, x // 16]
    return np.where(((y % 8 == 0) | (x % 16 == 0))[..., None], [186, 168, 146], shades * [246, 222, 184])


def add_houses(scene: Builder, town: int, wood: int) -> None:
    brick = scene.material("brick", texture=scene.texture(bricks(), "bricks"), roughness=0.9)
    panes = [box([x - 0.4, 1.7, -3.05], [x + 0.4, 2.7, 3.05]) for x in (-1.5, 1.5)]
    panes += [box([-2.55, 1.7, z - 0.5], [2.55, 2.7, z + 0.5]) for z in (-1.4, 1.4)]
    parts = {"walls": (prism([(-2.5, 0), (2.5, 0), (2.5, 3.4), (0, 5.4), (-2.5, 3.4)], 6), brick),
             "door": (box([-0.55, 0.5, 3], [0.55, 2.6, 3.1]), wood),
             "windows": (joined(*panes, box([-0.35, 3.6, -3.05], [0.35, 4.3, 3.05])),
                         scene.material("glass", [0.05, 0.16, 0.28], roughness=0.15)),
             "chimney": (box([0.9, 4, -1.8], [1.6, 6, -1.1]), brick)}
    meshes = {name: faceted(scene, name, *part) for name, part in parts.items()}
    roof = prism([(0, 5.4), (3, 3), (3, 3.3), (0, 5.7), (-3, 3.3), (-3, 3)], 6.8)
    for number, (x, z, degrees) in enumerate(HOUSES, 1):
        house = scene.node(f"house_{number}", town, translation=[x, 0, z], rotation=turn(UP, degrees),
                           extras={"address": f"{number} Mill Lane"})
        # Each roof has a material of its own, as exporters leave them, though there are only two looks.
        tiles = scene.material(f"tiles_{number}", ROOFS[number % 3 == 0], roughness=0.6)
        for name, mesh in (meshes | {"roof": faceted(scene, f"roof_{number}", roof, tiles)}).items():
            scene.node(name, house, mesh=mesh)


def add_trees(scene: Builder, town: int, wood: int) -> None:
    trunk = faceted(scene, "trunk", lathe([(0, 0), (0.35, 0), (0.25, 1.6)]), wood)
    tiers = [(0, 1.4), (2, 1.4), (0.9, 3.2), (1.5, 3.2), (0.55, 4.8), (1, 4.8), (0, 6.6)]
    crown = faceted(scene, "crown", lathe(tiers), scene.material("leaves", [0.04, 0.2, 0.06], roughness=0.9))
    for number, (x, z) in enumerate(TREES, 1):
        tree = scene.node(f"tree_{number}", town, translation=[x, 0, z], scale=[(7 + number * 3 % 5) / 10] * 3)
        scene.node("trunk", tree, mesh=trunk)
        scene.node("crown", tree, mesh=crown)


def add_windmill(scene: Builder, town: int, wood: int) -> None:
    white = scene.material("whitewash", [0.85, 0.83, 0.78])
    mill = scene.node("windmill", town, translation=[14, 0, -17])
    scene.node("tower", mill, mesh=faceted(scene, "tower", lathe([(0, 0), (2.6, 0), (1.6, 8)]), white))
    scene.node("cap", mill, mesh=faceted(scene, "cap", lathe([(0, 8), (2, 8), (1.6, 9.4), (0, 10.6)]), wood))
    blades = [box([0.6, 0, 0], [5, 1, 0.1]), box([-5, -1, 0], [-0.6, 0, 0.1]), box([-1, 0.6, 0], [0, 5, 0.1]),
              box([0, -5, 0], [1, -0.6, 0.1]), box([-0.6, -0.6, -1], [0.6, 0.6, 0.1])]
    sails = scene.node("sails", mill, translation=[0, 8.6, 2.5], rotation=turn([0, 0, 1], 30),
                       mesh=faceted(scene, "sails", joined(*blades), white))
    scene.animate(sails, "rotation", range(5), [turn([0, 0, 1], 30 + 90 * i) for i in range(5)], name="wind")


def town() -> Builder:
    scene = Builder()
    root, wood = scene.node("town"), scene.material("wood", [0.16, 0.07, 0.03])
    for add in (add_houses, add_trees, add_windmill):
        add(scene, root, wood)
    lens = scene.add("cameras", name="overview", type="perspective", perspective={"yfov": 0.7, "znear": 0.1})
    scene.node("overview", root, camera=lens, translation=[0, 30, 58], rotation=turn([1, 0, 0], -27))
    return scene


def hills() -> Builder:
    scene = Builder()
    points, faces = grid(56, 40, lambda x, z: 4 - z / 12 + 1.2 * np.sin(x / 7 + 1) * np.cos(z / 8)
                         + 5 * np.exp(-((x + 22) ** 2 + (z + 24) ** 2) / 130))
    height = (points[:, 1:2] - points[:, 1].min()) / np.ptp(points[:, 1])
    colours = (1 - height) * [0.1, 0.27, 0.05] + height * [0.36, 0.42, 0.1]
    scene.node("hills", mesh=scene.mesh(points, faces, "hills", material=scene.material("grass", roughness=1),
                                        NORMAL=smooth_normals(points, faces), COLOR_0=colours))
    return scene


def road() -> Builder:
    scene = Builder()
    bends = np.array([[-27, -1], [-17, 0.5], [-8, 0], [-4, -4.5], [5, -3], [8, 4], [16, 5], [27, 2]])
    along = np.gradient(bends, axis=0)
    side = 1.3 * along[:, ::-1] * [-1, 1] / np.linalg.norm(along, axis=1, keepdims=True)
    points = np.insert(np.stack([bends - side, bends + side], 1).reshape(-1, 2), 1, 0, axis=1)
    faces = (2 * np.arange(len(bends) - 1)[:, None] + [0, 1, 2, 2, 1, 3]).reshape(-1, 3)
    metres = np.cumsum([0, *np.linalg.norm(np.diff(bends, axis=0), axis=1)])
    y, x = np.mgrid[:32, :32]
    paint = np.where(((abs(x - 15.5) < 1) & (y < 16))[..., None], [240, 236, 220], [112, 110, 112])
    scene.node("road", mesh=scene.mesh(points, faces, "road", NORMAL=smooth_normals(points, faces),
                                       TEXCOORD_0=[[u, v / 3] for v in metres for u in (0, 1)],
                                       material=scene.material("asphalt", texture=scene.texture(paint, "markings"))))
    return scene


def chime() -> bytes:
    rate = 16000
    time = np.arange(rate) / rate
    partials = sum(np.sin(2 * np.pi * 660 * ratio * time) * np.exp(-5 * ratio * time) / ratio for ratio in (1, 2, 2.76))
    return encode_wav(0.45 * partials * np.minimum(time * 400, 1), rate)


if __name__ == "__main__":
    for make in (town, hills, road):
        make().write(Path(__file__).with_name(f"{make.__name__}.glb"))
    Path(__file__).with_name("chime.wav").write_bytes(chime())
