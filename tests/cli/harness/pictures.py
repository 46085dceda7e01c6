"""Shapes, lights and colour arithmetic for judging pictures."""
import math
from typing import Any, Sequence

import numpy as np
from numpy.typing import ArrayLike

from .builder import Builder, grid_faces
from .png import decode_png
from .reader import Json
from .tools import run_tool

RENDER = "scene-render-offscreen"
UNLIT: Json = {"KHR_materials_unlit": {}}
# Looks down -Z at the square from -1 to 1, which then fills the picture exactly.
SQUARE_ON = ("--eye", "0,0,1", "--target", "0,0,0", "--fov", 90)
# Leaves light as it is, so that a pixel's value is the radiance.
RAW = ("--tone-map", "none", "--exposure", 1)


def render(scene: Builder, *options: object, size: int | str = 32) -> np.ndarray:
    return decode_png(run_tool(RENDER, "--size", size, *options, stdin=scene.glb()).stdout)


def srgb(light: ArrayLike) -> np.ndarray:
    """Linear light as sRGB from 0 to 255, not rounded."""
    value = np.clip(light, 0, 1)
    return 255 * np.where(value <= 0.0031308, 12.92 * value, 1.055 * value ** (1 / 2.4) - 0.055)


def linear(pixels: ArrayLike) -> np.ndarray:
    value = np.asarray(pixels) / 255
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def square(scene: Builder, material: int | None = None, half: float = 1, **members: Any) -> int:
    """A mesh in the plane z = 0 that faces +Z and shows a texture upright."""
    points = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * half
    members = {"TEXCOORD_0": [[0, 1], [1, 1], [1, 0], [0, 0]], **members}
    return scene.mesh(points, [0, 1, 2, 0, 2, 3], material=material, **members)


def sphere(scene: Builder, material: int | None = None, cells: int = 48) -> int:
    """A smooth mesh of radius 1."""
    u, v = (axis.ravel() for axis in np.meshgrid(*[np.linspace(0, 1, cells + 1)] * 2))
    ring = np.sin(v * math.pi)
    points = np.stack([-ring * np.sin(u * math.tau), np.cos(v * math.pi), -ring * np.cos(u * math.tau)], 1)
    return scene.mesh(points, grid_faces(cells), material=material, NORMAL=points, TEXCOORD_0=np.stack([u, v], 1))


def card(scene: Builder, colour: Sequence[float], half: float = 1, name: str | None = None, alpha_mode: str = "OPAQUE",
         **node: Any) -> int:
    """A node with an unlit `square`."""
    material = scene.material(colour=colour, extensions=UNLIT, alphaMode=alpha_mode)
    return scene.node(name, mesh=square(scene, material, half), **node)


def lamp(scene: Builder, light: Json, **node: Any) -> int:
    lights = scene.json.setdefault("extensions", {}).setdefault("KHR_lights_punctual", {"lights": []})["lights"]
    lights.append(light)
    return scene.node(extensions={"KHR_lights_punctual": {"light": len(lights) - 1}}, **node)


def encode_hdr(radiance: ArrayLike) -> bytes:
    """A Radiance picture with flat rows, from an array shaped (row, column, 3)."""
    light = np.asarray(radiance, float)
    exponent = np.frexp(light.max(2, keepdims=True))[1]
    rgbe = np.concatenate([np.ldexp(light, 8 - exponent), exponent + 128], 2)
    return b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n" % light.shape[:2] + rgbe.astype("u1").tobytes()
