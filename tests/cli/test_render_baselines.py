"""Small pictures that guard each feature's look. After a wanted change, set UPDATE_BASELINES=1 and look at them."""
import os
from pathlib import Path

import numpy as np
import pytest

from harness import ROOT, Builder, grid, turn
from harness.pictures import RENDER, UNLIT, lamp, sphere, square

BASELINES = Path(__file__).with_name("baselines")
FRONT = ("--view", "front", "--ortho")
CHECKER = np.where((np.indices((32, 32)) // 4).sum(0)[..., None] % 2, [250, 240, 220, 255], [200, 60, 30, 0])
WAVE = 128 + 70 * np.sin(np.linspace(0, 12 * np.pi, 64))
BUMPS = np.stack([*np.meshgrid(WAVE, WAVE), np.full((64, 64), 230)], 2)


def khr(name, **members):
    return {"extensions": {f"KHR_materials_{name}": members}}


def balls(materials, backdrop=False):
    """A row of spheres. `materials(scene)` gives the keywords of each one's."""
    scene = Builder()
    for index, material in enumerate(materials(scene)):
        scene.node(mesh=sphere(scene, scene.material(**material), 24), translation=[2.1 * index - 2.1, 0, 0])
    if backdrop:
        scene.node(mesh=square(scene, scene.material(texture=scene.texture(CHECKER), extensions=UNLIT)),
                   translation=[0, 0, -2], scale=[3.2, 1.2, 1])
    return scene.glb()


def glass(roughness, **volume):
    extensions = {"KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_volume": volume}
    return {"roughness": roughness, "extensions": extensions}


def lit_floor():
    scene = Builder()
    scene.node(mesh=scene.mesh(*grid(8), material=scene.material()))
    scene.node(mesh=sphere(scene, scene.material(roughness=0.3), 16), translation=[0, 1, 0])
    lamp(scene, {"type": "point", "intensity": 20, "color": [1, 0.4, 0.2]}, translation=[-3, 3, 1])
    lamp(scene, {"type": "spot", "intensity": 60, "color": [0.2, 0.5, 1], "spot": {"outerConeAngle": 0.6}},
         translation=[1, 5, 0], rotation=turn([1, 0, 0], -90))
    return scene.glb()


def coloured_modes():
    """Triangles, lines and points with vertex colours."""
    scene = Builder()
    for x, mode in enumerate([4, 2, 0]):
        mesh = scene.mesh([[0, 0, 0], [1, 0, 0], [0.5, 1, 0]], mode=mode, COLOR_0=np.eye(3))
        scene.node(mesh=mesh, translation=[1.2 * x, 0, 0])
    return scene.glb()


def town():
    return (ROOT / "examples" / "town.glb").read_bytes()


BLUE = {"colour": [0.05, 0.1, 0.5]}
CASES = {
    "metal": (lambda: balls(lambda _: [{"colour": [1, 0.75, 0.3], "metallic": 1, "roughness": roughness}
                                       for roughness in (0, 0.35, 1)]), FRONT),
    "layers": (lambda: balls(lambda _: [BLUE | khr("clearcoat", clearcoatFactor=1),
                                        BLUE | khr("sheen", sheenColorFactor=[1, 0.6, 0.8], sheenRoughnessFactor=0.5),
                                        BLUE | khr("specular", specularColorFactor=[9, 3, 0]) | {"roughness": 0.3}]),
               FRONT),
    "factors": (lambda: balls(lambda _: [
        khr("pbrSpecularGlossiness", diffuseFactor=[0.4, 0, 0, 1], specularFactor=[0, 0.3, 0.3], glossinessFactor=0.8),
        BLUE | khr("ior", ior=3) | {"roughness": 0.2},
        BLUE | khr("emissive_strength", emissiveStrength=8) | {"emissiveFactor": [0.1, 0.05, 0]}]), FRONT),
    "modes": (coloured_modes, FRONT),
    "textures": (lambda: balls(lambda scene: [{"texture": scene.texture(CHECKER)},
                                              {"normalTexture": {"index": scene.texture(BUMPS)}, "roughness": 0.3},
                                              BLUE | {"emissiveTexture": {"index": 0}, "emissiveFactor": [1, 1, 0]}]),
                 FRONT),
    "alpha": (lambda: balls(lambda scene: [{"texture": scene.texture(CHECKER), "alphaMode": mode, "doubleSided": True,
                                            "colour": [0.2, 0.8, 0.3, 0.6]} for mode in ("OPAQUE", "MASK", "BLEND")]),
              ("--background", "transparent")),
    "glass": (lambda: balls(lambda _: [glass(0), glass(0.6), glass(0, thicknessFactor=2, attenuationDistance=2,
                                                                   attenuationColor=[0.3, 0.8, 1])], True), FRONT),
    "lamps": (lit_floor, ("--environment", "none", "--shadows")),
    "town": (town, ()),
    "camera": (town, ("--camera", "overview", "--time", 0.5, "--samples", 16)),
    "shadows": (town, ("--select", "house_1", "--shadows", "--ground")),
    "ao": (town, ("--select", "tree_1", "--ao")),
    "wireframe": (town, ("--select", "windmill", "--pass", "wireframe")),
    "sheet": (town, ("--select", "house_1", "--sheet", "--turntable", 4)),
}


@pytest.mark.parametrize("name", CASES)
def test_the_picture_matches_its_baseline(run, name):
    scene, options = CASES[name]
    update = ["--update"] if os.environ.get("UPDATE_BASELINES") else []
    run(RENDER, *options, "--size", "160x96", "--compare", BASELINES / f"{name}.png", "--diff", "diff.png", *update,
        stdin=scene())


def test_the_readme_shows_what_the_demo_draws(shell):
    script = (ROOT / "scripts" / "demo").read_text()
    pipeline = script[script.index("scene-branches"):script.rindex(" -o ")]
    shell(f"{pipeline} --compare '{ROOT}/docs/town.png'".replace("examples/", "").replace("build/demo/", "demo-"))
