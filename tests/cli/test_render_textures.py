"""How scene-render-offscreen reads textures, vertex colours and variants."""
import math
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from harness import Builder, encode_png, turn
from harness.pictures import RAW, RENDER, SQUARE_ON, UNLIT, lamp, linear, render, square, srgb

NOISE = np.random.default_rng(1).integers(0, 256, (8, 8, 4))
RED, GREEN, BLUE, WHITE = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]
QUARTERS = [[RED, GREEN], [BLUE, WHITE]]


def poster(image, sampler=None, use=None, mesh=None, **material):
    """An unlit square that shows pixels, or an encoded image."""
    scene = Builder()
    view = scene.view(image if isinstance(image, bytes) else encode_png(image))
    texture = scene.add("textures", source=scene.add("images", name="art", mimeType="image/png", bufferView=view),
                        sampler=scene.add("samplers", **sampler) if sampler else None)
    index = scene.material(texture=texture, extensions=UNLIT, **material)
    scene.json["materials"][index]["pbrMetallicRoughness"]["baseColorTexture"] |= use or {}
    scene.node(mesh=square(scene, index, **mesh or {}))
    return scene


def transform(**members):
    return {"extensions": {"KHR_texture_transform": members}}


def filtered_png(pixels, kind):
    """With one of PNG's five filters on every row, and the data in two chunks."""
    padded = np.pad(pixels, [(1, 0), (1, 0), (0, 0)])
    near = left, up, corner = padded[1:, :-1], padded[:-1, 1:], padded[:-1, :-1]
    paeth = np.choose(np.argmin([abs(left + up - corner - n) for n in near], axis=0), near)
    rows = ((pixels - [0, left, up, (left + up) // 2, paeth][kind]) % 256).astype("u1")
    data = zlib.compress(b"".join(bytes([kind]) + row.tobytes() for row in rows))
    chunks = [b"IDAT" + data[:9], b"IDAT" + data[9:], b"IEND"]
    return encode_png(pixels)[:33] + b"".join(struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c))
                                              for c in chunks)


@pytest.mark.parametrize("kind", range(5))
@pytest.mark.parametrize("channels", [1, 3, 4])
def test_an_unlit_texture_is_reproduced_exactly(channels, kind):
    pixels = NOISE[..., :channels]
    assert (render(poster(filtered_png(pixels, kind)), *SQUARE_ON, size=8) == pixels[..., :3]).all()


def test_a_sixteen_bit_texture_is_read():
    assert (render(poster(encode_png((NOISE * 257).astype(np.uint16))), *SQUARE_ON, size=8) == NOISE[..., :3]).all()


@pytest.mark.parametrize("name, tolerance", [("webp", 0), ("jpg", 4)])
def test_jpeg_and_webp_are_written_and_read(run, name, tolerance):
    ramp = np.stack([*np.meshgrid(np.arange(16) * 8, np.arange(16) * 4), np.full((16, 16), 200)], 2)
    run(RENDER, *SQUARE_ON, "--size", 16, "-o", f"out.{name}", stdin=poster(ramp).glb())
    encoded = Path(f"out.{name}").read_bytes()
    assert encoded.startswith({"webp": b"RIFF", "jpg": b"\xff\xd8"}[name])
    assert abs(render(poster(encoded), *SQUARE_ON, size=16) - ramp).max() <= tolerance


def test_a_distant_checkerboard_averages_as_light():
    checker = np.indices((256, 256)).sum(0) % 2 * 255
    assert abs(render(poster(checker), *SQUARE_ON, size=7) - srgb(0.5)).max() < 1
    assert set(render(poster(checker, {"minFilter": 9728}), *SQUARE_ON, size=7).ravel()) <= {0, 255}


@pytest.mark.parametrize("wrap, row", [(10497, [RED, GREEN, RED, GREEN]), (33071, [RED, GREEN, GREEN, GREEN]),
                                       (33648, [RED, GREEN, GREEN, RED])])
def test_wrap_modes(wrap, row):
    scene = poster(QUARTERS, {"magFilter": 9728, "wrapS": wrap}, transform(scale=[2, 1]))
    assert render(scene, *SQUARE_ON, size=4)[0].tolist() == row


@pytest.mark.parametrize("change, expected", [({"offset": [0.5, 0]}, [[GREEN, RED], [WHITE, BLUE]]),
                                              ({"rotation": math.pi / 2}, [[BLUE, RED], [WHITE, GREEN]])])
def test_texture_transforms(change, expected):
    assert render(poster(QUARTERS, use=transform(**change)), *SQUARE_ON, size=2).tolist() == expected


def test_a_second_set_of_coordinates_is_used():
    scene = poster(QUARTERS, use={"texCoord": 1}, mesh={"TEXCOORD_1": [[0.25, 0.75]] * 4})
    assert (render(scene, *SQUARE_ON) == BLUE).all()


def test_factor_texture_and_vertex_colour_multiply():
    scene = poster([[[200, 200, 200]]], colour=[1, 0.5, 1], mesh={"COLOR_0": [[1, 1, 0.25]] * 4})
    assert render(scene, *SQUARE_ON)[5, 5] == approx(srgb(linear(200) * np.array([1, 0.5, 0.25])), abs=0.6)


def test_a_mask_cuts_at_its_cutoff():
    scene = poster(NOISE, {"magFilter": 9728}, alphaMode="MASK", alphaCutoff=0.3)
    alpha = render(scene, *SQUARE_ON, "--background", "transparent", size=8)[..., 3]
    assert (alpha == 255 * (NOISE[..., 3] >= 0.3 * 255)).all()


@pytest.mark.parametrize("tangents", [{}, {"TANGENT": [[1, 0, 0, 1]] * 4}])
@pytest.mark.parametrize("node, view, sign", [({}, "front", [1, 1, 1]), ({"scale": [-1, 1, 1]}, "front", [-1, 1, 1]),
                                              ({}, "back", [-1, -1, -1])])
def test_a_normal_texture_has_red_to_the_right_and_green_up(tangents, node, view, sign):
    scene = Builder()
    material = scene.material(normalTexture={"index": scene.texture([[[170, 213, 213]]])}, doubleSided=True)
    scene.node(mesh=square(scene, material, NORMAL=[[0, 0, 1]] * 4, **tangents), **node)
    normal = render(scene, "--view", view, "--pass", "normal")[16, 16] / 127.5 - 1
    assert normal == approx(np.array([1, 2, 2]) / 3 * sign, abs=0.01)


def test_metal_roughness_occlusion_and_emission_come_from_their_channels():
    def picture(textured):
        scene = Builder()
        packed, glow = ({"index": scene.texture([[texel]])} for texel in ([255, 102, 204], [0, 128, 255]))
        material = scene.material(colour=[0.9, 0.5, 0.2], metallic=0.8, roughness=0.4,
                                  emissiveFactor=linear([0, 128, 255]) / 4)
        if textured:
            edited = scene.json["materials"][material]
            edited["pbrMetallicRoughness"] |= {"metallicFactor": 1, "roughnessFactor": 1,
                                               "metallicRoughnessTexture": packed}
            edited |= {"occlusionTexture": packed, "emissiveTexture": glow, "emissiveFactor": [0.25] * 3}
        scene.node(mesh=square(scene, material))
        lamp(scene, {"type": "directional"}, rotation=turn([1, 0, 0], 10))
        return render(scene, *SQUARE_ON)

    assert abs(picture(True) - picture(False)).max() <= 1


def test_an_occlusion_texture_darkens_the_environment_by_its_strength():
    def brightness(strength):
        scene = Builder()
        use = {"index": scene.texture([[[0, 255, 255]]]), "strength": strength}
        scene.node(mesh=square(scene, scene.material(occlusionTexture=use)))
        return linear(render(scene, *SQUARE_ON, *RAW)).mean()

    assert brightness(0.75) == approx(brightness(0) / 4, rel=0.02)


def test_a_variant_replaces_materials(run):
    scene = Builder()
    scene.json["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "day"}, {"name": "night"}]}}
    red, blue = (scene.material(colour=colour, extensions=UNLIT) for colour in ([1, 0, 0], [0, 0, 1]))
    mappings = {"KHR_materials_variants": {"mappings": [{"material": blue, "variants": [1]}]}}
    scene.node(mesh=square(scene, red, extensions=mappings))
    shown = [render(scene, *SQUARE_ON, *more)[0, 0].tolist()
             for more in [(), ("--variant", "day"), ("--variant", "night")]]
    assert shown == [RED, RED, BLUE]
    assert "'day', 'night'" in run(RENDER, "--variant", "dusk", stdin=scene.glb(), status=2).error


@pytest.mark.parametrize("damage", [lambda png: png[:-30], lambda png: png[:60] + bytes(20) + png[80:],
                                    lambda png: png[:16] + b"\0\1\0\0" * 2 + png[24:], lambda png: b"no picture"])
def test_a_corrupt_texture_is_an_error_that_names_it(run, damage):
    assert "'art'" in run(RENDER, "-o", "out.png", stdin=poster(damage(encode_png(NOISE))).glb(), status=2).error
    assert not Path("out.png").exists()


def test_ktx2_without_a_fallback_is_named_and_cannot_be_compared(run):
    scene = poster(b"\xabKTX 20\xbb\r\n\x1a\n" + bytes(80), colour=[0, 1, 0])
    scene.json["images"][0]["mimeType"] = "image/ktx2"
    scene.json["textures"][0] = {"extensions": {"KHR_texture_basisu": {"source": 0}}}
    assert (render(scene, *SQUARE_ON) == GREEN).all()
    assert "KTX2" in run(RENDER, "--size", 32, *SQUARE_ON, "-o", "green.png", stdin=scene.glb()).stderr
    run(RENDER, "--size", 32, *SQUARE_ON, "--compare", "green.png", stdin=scene.glb(), status=1)
