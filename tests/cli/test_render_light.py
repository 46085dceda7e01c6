"""scene-render-offscreen's light and materials, against values from physics and from glTF's specification."""
import math
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from harness import Builder, box, grid, turn
from harness.pictures import (RAW, RENDER, SQUARE_ON, UNLIT, card, encode_hdr, lamp, linear, render, sphere, square,
                              srgb)
from harness.reader import Json

MATT: Json = {"KHR_materials_specular": {"specularFactor": 0}}
GLASS = {**MATT, "KHR_materials_transmission": {"transmissionFactor": 1}}
DARK = ("--environment", "none", *RAW)
# An odd size has a pixel on the axis.
SIZE, MIDDLE = 33, (16, 16)


def even_light(radiance=0.5):
    Path("even.hdr").write_bytes(encode_hdr(np.full((8, 16, 3), radiance)))
    return ("--environment", "even.hdr", *RAW)


def wall(colour=(1, 1, 1), **material):
    scene = Builder()
    scene.node(mesh=square(scene, scene.material(colour=colour, **{"extensions": MATT, **material})))
    return scene


def middle(scene, *options):
    return render(scene, *SQUARE_ON, *options, size=SIZE)[MIDDLE]


@pytest.mark.parametrize("layers", [{}, {"KHR_materials_clearcoat": {"clearcoatFactor": 1}},
                                    {"KHR_materials_sheen": {"sheenColorFactor": [1, 1, 1],
                                                             "sheenRoughnessFactor": 0.5}}])
def test_white_spheres_vanish_in_a_white_furnace(layers):
    scene = Builder()
    for x, metallic in enumerate([0, 0.5, 1]):
        for y, roughness in enumerate([0, 0.4, 1]):
            material = scene.material(metallic=metallic, roughness=roughness, extensions=layers)
            scene.node(mesh=sphere(scene, material, 16), translation=[2 * x, 2 * y, 0])
    picture = render(scene, *even_light(0.5), "--background", "#bcbcbc", size=96)
    assert abs(picture - srgb(0.5)).max() < 1


def test_a_matt_surface_in_even_light_gives_back_its_colour():
    assert middle(wall([0.8, 0.4, 0.1]), *even_light(0.5)) == approx(srgb([0.4, 0.2, 0.05]), abs=0.6)


@pytest.mark.parametrize("options", [(), ("--exposure", 3), ("--samples", 7), ("--shadows", "--ao")])
def test_an_unlit_colour_is_exact(options):
    scene = Builder()
    card(scene, linear([250, 3, 129]))
    assert (render(scene, *SQUARE_ON, *options) == [250, 3, 129]).all()


@pytest.mark.parametrize("distance", [1, 2, 4])
def test_a_point_light_falls_off_with_the_square_of_distance(distance):
    scene = wall()
    lamp(scene, {"type": "point", "intensity": 2}, translation=[0, 0, distance])
    assert middle(scene, *DARK) == approx([srgb(2 / distance**2 / math.pi)] * 3, abs=0.6)


def test_a_range_ends_a_light_smoothly():
    scene = wall()
    lamp(scene, {"type": "point", "intensity": 2, "range": 1.25}, translation=[0, 0, 1])
    assert middle(scene, *DARK)[0] == approx(srgb(2 * (1 - 0.8**4) / math.pi), abs=0.6)


def test_sunlight_follows_the_cosine_and_its_colour():
    scene = wall()
    lamp(scene, {"type": "directional", "intensity": 2, "color": [1, 0.5, 0]}, rotation=turn([0, 1, 0], 60))
    assert middle(scene, *DARK) == approx(srgb(np.array([1, 0.5, 0]) / math.pi), abs=0.6)
    assert (middle(scene, *DARK, "--no-lights") == 0).all()


def test_a_spot_light_ends_at_its_outer_cone():
    scene = wall()
    lamp(scene, {"type": "spot", "intensity": 3, "spot": {"innerConeAngle": 0.45, "outerConeAngle": math.atan(0.5)}},
         translation=[0, 0, 1])
    lit = render(scene, *SQUARE_ON, *DARK, size=200)[..., 0] > 0
    assert lit.sum() == approx(math.pi * 50**2, rel=0.01)


def test_a_highlight_has_the_height_that_ggx_gives():
    scene = wall([0.5, 0.5, 0.5], metallic=1, roughness=0.5, extensions={})
    lamp(scene, {"type": "directional", "intensity": 1})
    assert middle(scene, *DARK)[0] == approx(srgb(0.5 / (4 * math.pi * 0.5**4)), abs=0.6)


@pytest.mark.parametrize("extensions, reflectance", [
    ({}, [0.04] * 3),
    ({"KHR_materials_ior": {"ior": 3}}, [0.25] * 3),
    ({"KHR_materials_specular": {"specularFactor": 0.5, "specularColorFactor": [1, 2, 4]}}, [0.02, 0.04, 0.08]),
    ({**MATT, "KHR_materials_clearcoat": {"clearcoatFactor": 0.5}}, [0.02] * 3),
    ({"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0, 0, 0, 1], "specularFactor": [0.9, 0.5, 0.1]}},
     [0.9, 0.5, 0.1])])
def test_polished_black_reflects_head_on_what_its_material_says(extensions, reflectance):
    scene = wall([0, 0, 0], roughness=0, extensions=extensions)
    assert middle(scene, *even_light(1)) == approx(srgb(reflectance), abs=0.6)


@pytest.mark.parametrize("light, shown", [([0.54, 0.34, 0.14], [0.5, 0.3, 0.1]), ([0.04] * 3, [0.01] * 3),
                                          ([2.04] * 3, [1 - 0.24**2 / 1.48] * 3)])
def test_light_is_tone_mapped_by_khronos_pbr_neutral(light, shown):
    strong = {"KHR_materials_emissive_strength": {"emissiveStrength": 2}}
    scene = wall([0, 0, 0], emissiveFactor=np.array(light) / 4, extensions=strong)
    assert middle(scene, "--environment", "none", "--exposure", 2) == approx(srgb(shown), abs=0.6)


def test_blinding_lights_are_dimmed_unless_an_exposure_is_given(run):
    scene = wall()
    lamp(scene, {"type": "directional", "intensity": 683})
    assert "683 lux" in run(RENDER, "--size", 8, stdin=scene.glb()).stderr
    assert middle(scene, "--environment", "none").max() < 250
    assert middle(scene, "--environment", "none", "--tone-map", "none", "--exposure", 0.001)[0] == approx(
        srgb(0.683 / math.pi), abs=0.6)


@pytest.mark.parametrize("grey, dimmed", [(1, True), (0.01, False)])
def test_strong_lights_are_dimmed_only_if_they_bleach_the_picture(run, grey, dimmed):
    scene = wall([grey] * 3)
    lamp(scene, {"type": "directional", "intensity": 90})
    assert ("90 lux" in run(RENDER, "--size", 8, stdin=scene.glb()).stderr) == dimmed
    assert middle(scene, "--environment", "none", "--tone-map", "none")[0] == approx(
        srgb(grey * (2 if dimmed else 90) / math.pi), abs=0.6)


def test_the_studio_shows_a_surface_that_faces_the_camera_in_its_own_colour():
    colour = [200, 160, 130]
    assert middle(wall(linear(colour), extensions={})) == approx(colour, abs=6)


def test_a_panorama_has_x_in_its_middle_and_z_to_the_right():
    sky = np.zeros((16, 32, 3))
    sky[:, 12:20, 0] = sky[:, 20:28, 2] = sky[:4, :, 1] = 1
    Path("sky.hdr").write_bytes(encode_hdr(sky))
    scene = Builder()
    scene.node(mesh=scene.mesh(*box(), material=scene.material(metallic=1, roughness=0)))
    seen = {side: render(scene, "--view", side, "--ortho", "--environment", "sky.hdr", *RAW, size=SIZE)[MIDDLE].tolist()
            for side in ("right", "front", "back", "top")}
    assert (seen["right"], seen["front"], seen["back"], seen["top"][1]) == ([255, 0, 0], [0, 0, 255], [0, 0, 0], 255)


def test_blended_surfaces_that_cross_are_ordered_on_each_side():
    scene = Builder()
    card(scene, [1, 0, 0, 0.5], alpha_mode="BLEND", rotation=turn([0, 1, 0], 30))
    card(scene, [0, 0, 1, 0.5], alpha_mode="BLEND", rotation=turn([0, 1, 0], -30))
    picture = render(scene, "--view", "front", "--ortho", "--background", "#000000")
    assert picture[16, 8] == approx(srgb([0.5, 0, 0.25]), abs=0.6)
    assert picture[16, 24] == approx(srgb([0.25, 0, 0.5]), abs=0.6)


@pytest.mark.parametrize("samples", [1, 4, 9])
def test_no_sample_on_a_shared_edge_is_blended_twice(samples):
    scene = Builder()
    card(scene, [1, 1, 1, 0.25], alpha_mode="BLEND")
    assert (render(scene, *SQUARE_ON, "--samples", samples, "--background", "transparent") == [255] * 3 + [64]).all()


def test_thin_glass_tints_what_is_behind_it_and_counts_as_covered():
    scene = wall([1, 0.5, 0.25], roughness=0, extensions=GLASS)
    card(scene, [0.8, 0.8, 0.8], half=0.5, translation=[0, 0, -1])
    picture = render(scene, *SQUARE_ON, *DARK, "--background", "transparent", size=SIZE)
    assert picture[MIDDLE][:3] == approx(srgb([0.8, 0.4, 0.2]), abs=0.6)
    assert picture.shape[2] == 3, "no pixel is transparent"


def test_a_volume_absorbs_by_its_thickness():
    volume = {"thicknessFactor": 2, "attenuationDistance": 1, "attenuationColor": [1, 0.5, 0.25]}
    scene = wall(roughness=0, extensions={**GLASS, "KHR_materials_volume": volume})
    assert middle(scene, *DARK, "--background", "#ffffff") == approx(srgb([1, 0.25, 0.0625]), abs=0.6)


def roofed_floor(**roof):
    """Seen from below its roof, which covers x < 0 and is itself out of view."""
    scene = Builder()
    scene.node(mesh=scene.mesh(*grid(4), material=scene.material(extensions=MATT)))
    scene.node(mesh=scene.mesh(*grid(4), material=scene.material(**roof)), translation=[-2, 2, 0])
    lamp(scene, {"type": "directional", "intensity": 2}, rotation=turn([1, 0, 0], -90))
    return render(scene, "--eye", "0,1,0", "--target", "0,0,0", "--fov", 90, "--shadows", *DARK)[..., 0]


def test_what_is_out_of_view_still_casts_its_shadow():
    picture = roofed_floor()
    assert (picture[:, :16] == 0).all()
    assert abs(picture[:, 16:] - srgb(2 / math.pi)).max() < 0.6


@pytest.mark.parametrize("floor, samples", [(True, 4), (True, 16), (False, 4)])
def test_a_shadow_darkens_a_pixel_by_the_share_that_it_covers(floor, samples):
    """A pixel is 1/16 wide, and the roof's edge lies over the first quarter of column 16."""
    scene = Builder()
    scene.node(mesh=scene.mesh(*grid(4 if floor else 0.1), material=scene.material(extensions=MATT)))
    scene.node(mesh=scene.mesh(*grid(4)), translation=[1 / 64 - 2, 2, 0])
    lamp(scene, {"type": "directional", "intensity": 2}, rotation=turn([1, 0, 0], -90))
    picture = render(scene, "--eye", "0,1,0", "--target", "0,0,0", "--fov", 90, "--shadows", "--ground",
                     "--samples", samples, *DARK)
    dark, edge, light = linear(picture[5, 15:18, 0])
    assert (light - edge) / (light - dark) == approx(1 / 4, abs=0.01)


def test_what_a_mask_cuts_away_casts_no_shadow():
    assert roofed_floor(colour=[1, 1, 1, 0.1], alphaMode="MASK").min() > 200


def test_a_lone_sphere_does_not_shadow_itself():
    scene = Builder()
    scene.node(mesh=sphere(scene, scene.material(), 12))
    assert (render(scene, "--shadows", "--ao", size=64) == render(scene, size=64)).all()


def test_the_foot_of_a_wall_loses_half_of_the_ambient_light():
    scene = Builder()
    scene.node(mesh=scene.mesh(*grid(100), material=scene.material(extensions=MATT)))
    scene.node(mesh=scene.mesh(*box([0.6, 0, -50], [1, 50, 50])))
    picture = render(scene, "--eye", "0,0.5,0", "--target", "0,0,0", "--fov", 30, "--ao", *even_light(1))
    # A fifth always arrives, in place of bounced light.
    assert linear(picture).mean() == approx(0.2 + 0.8 / 2, abs=0.03)


def test_the_ground_shows_only_as_a_shadow():
    scene = Builder()
    scene.node(mesh=sphere(scene, scene.material(extensions=UNLIT)))
    bare, grounded = (render(scene, "--background", "transparent", *more, size=96) for more in [(), ["--ground"]])
    shadow = (bare[..., 3] == 0) & (grounded[..., 3] > 0)
    assert shadow[48:].sum() > 200 and not shadow[:24].any()
    assert (grounded[shadow][:, :3] == 0).all()
    assert (grounded[bare[..., 3] == 255] == 255).all()


def test_what_is_not_drawn_is_named_once(run):
    scene = Builder()
    for _ in range(3):
        scene.node(mesh=square(scene, scene.material(extensions={"KHR_materials_iridescence": {}, **MATT})))
    (line,) = run(RENDER, "--size", 8, stdin=scene.glb()).stderr.splitlines()
    assert "KHR_materials_iridescence" in line
