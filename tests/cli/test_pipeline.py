"""Five tools in one pipe: houses are cut out, set on hills, tidied, given detail levels and drawn."""
from pathlib import Path

import numpy as np
import pytest

from harness import Builder, Gltf, bounds, decode_png, grid, khronos_errors, triangles
from harness.reader import extension

PIPELINE = """
scene-branches extract town.glb --select 'house_*' |
    scene-align-terrain --terrain hills.glb --select 'house_*' --include-terrain |
    scene-collect-materials dedupe |
    scene-boxlod --select 'house_*' |
    tee placed.glb |
    scene-render-offscreen -o placed.png --size 256x192
"""


def slope(x, z):
    return 2 + x / 8 - z / 16


def check_pipeline(shell, houses):
    hills = Builder()
    hills.node("hills", mesh=hills.mesh(*grid(60, 7, slope), material=hills.material("grass", [0, 0.5, 0])))
    hills.write(Path("hills.glb"))
    shell(PIPELINE)

    town, placed = Gltf(Path("town.glb")), Gltf(Path("placed.glb"))
    for house in houses:
        low, high = bounds(town, house)
        x, _, z = (low + high) / 2
        np.testing.assert_allclose(triangles(placed, house), triangles(town, house) + [0, slope(x, z) - low[1], 0],
                                   atol=1e-4)
        assert extension(placed.node(house), "MSFT_lod") and len(triangles(placed, house, level=99)) == 12
    assert len(triangles(placed)) == sum(len(triangles(town, house)) for house in houses) + 2 * 7 * 7
    assert khronos_errors(Path("placed.glb")) == {}

    red, green, blue = decode_png(Path("placed.png")).transpose(2, 0, 1)[:3]
    grass = green > np.maximum(red, blue) + 30
    amid_grass = np.maximum.accumulate(grass, 1) & np.maximum.accumulate(grass[:, ::-1], 1)[:, ::-1]
    assert grass.shape == (192, 256) and grass.mean() > 0.1 and (amid_grass & ~grass).sum() > 100
    return placed


def test_the_example_town_lands_on_a_slope(shell):
    placed = check_pipeline(shell, [f"house_{number}" for number in range(1, 9)])
    assert sum(str(name).startswith("tiles") for name in placed.names("materials")) == 2


@pytest.fixture
def real_houses(corpus, run, shell):
    """Replaces town.glb with a row of real models."""
    models = sorted((corpus / "props/city").glob("building-*.glb"))
    town, names = Builder(), [f"house_{number}" for number in range(len(models))]
    for number, name in enumerate(names):
        town.node(name, translation=[12 * number - 12, 0, 3 * number], scale=[8, 8, 8])
    town.write(Path("town.glb"))
    for name, model in zip(names, models):
        run("scene-branches", "add", model, "town.glb", "--parent", name, "--in-place")
    return names


def test_real_models_land_on_a_slope(shell, real_houses):
    assert len(check_pipeline(shell, real_houses)["images"]) == 1
