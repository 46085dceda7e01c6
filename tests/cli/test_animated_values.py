"""KHR_animation_pointer and morphed attributes, in pictures and in sound."""
import math
from pathlib import Path

import pytest
from pytest import approx

from harness import Builder, decode_png, grid, turn
from harness.pictures import RAW, RENDER, SQUARE_ON, UNLIT, card, lamp, render, square, srgb


def drive(scene, pointer, start, end):
    scene.use("KHR_animation_pointer")
    target = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}}
    scene.add("animations", channels=[{"sampler": 0, "target": target}],
              samplers=[{"input": scene.accessor([0, 1]), "output": scene.accessor([start, end])}])


def test_each_frame_has_the_colour_of_its_moment(run):
    scene = Builder()
    card(scene, [0, 1, 0])
    drive(scene, "/materials/0/pbrMetallicRoughness/baseColorFactor", [1, 0, 0, 1], [0, 0, 1, 1])
    assert render(scene, *SQUARE_ON)[9, 9].tolist() == [0, 255, 0]
    run(RENDER, "--size", 8, *SQUARE_ON, "--frames", 4, "-o", "%d.png", stdin=scene.glb())
    for frame in range(4):
        assert decode_png(Path(f"{frame}.png"))[4, 4] == approx(srgb([1 - frame / 4, 0, frame / 4]), abs=0.6)


def two_colours(scene):
    sampler = scene.add("samplers", magFilter=9728)
    return scene.material(texture=scene.texture([[[255, 0, 0], [0, 0, 255]]], sampler=sampler), extensions=UNLIT)


def test_a_texture_scrolls():
    scene = Builder()
    scene.node(mesh=square(scene, two_colours(scene)))
    scene.use("KHR_texture_transform")
    scene.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = {"KHR_texture_transform": {}}
    drive(scene, "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset", [0, 0],
          [1, 0])
    assert [render(scene, *SQUARE_ON, "--time", time)[9, 8].tolist() for time in (0, 0.5)] == [[255, 0, 0], [0, 0, 255]]


def test_a_light_fades():
    scene = Builder()
    matt = scene.material(extensions={"KHR_materials_specular": {"specularFactor": 0}})
    scene.node(mesh=scene.mesh(*grid(4), material=matt))
    lamp(scene, {"type": "directional"}, rotation=turn([1, 0, 0], -90))
    drive(scene, "/extensions/KHR_lights_punctual/lights/0/intensity", 2, 0)
    picture = render(scene, "--view", "top", *RAW, "--environment", "none", "--time", 0.25)
    assert picture[16, 16] == approx(srgb([1.5 / math.pi] * 3), abs=0.6)


def test_a_camera_zooms_for_pictures_and_picks(run):
    scene = Builder()
    card(scene, [1, 0, 0])
    camera = scene.add("cameras", type="orthographic", orthographic={"xmag": 1, "ymag": 1, "znear": 0, "zfar": 9})
    scene.node("eye", camera=camera, translation=[0, 0, 2])
    drive(scene, "/cameras/0/orthographic/ymag", 1, 3)
    view = ("--camera", "eye", "--time", 0.5)
    assert (render(scene, *view) == [255, 0, 0]).all(2).sum() == 16 * 16
    hit, = run("scene-pick", *view, "--size", 32, "--pixel", "20,16", "--json", stdin=scene.glb()).report["hits"]
    assert hit["point"][0] == approx(4.5 / 8)


def test_a_sound_fades(run, examples):
    scene = Builder()
    scene.json["extensions"] = {"KHR_audio_emitter": {
        "audio": [{"bufferView": scene.view((examples / "chime.wav").read_bytes()), "mimeType": "audio/wav"}],
        "sources": [{"audio": 0, "loop": True, "autoplay": True}], "emitters": [{"type": "global", "sources": [0]}]}}
    scene.node(extensions={"KHR_audio_emitter": {"emitters": [0]}})
    drive(scene, "/extensions/KHR_audio_emitter/emitters/0/gain", 1, 0)
    sound, = run("scene-sound", "list", "--time", 0.25, "--json", stdin=scene.glb()).report["sounds"]
    assert sound["gain"] == approx(0.75)


@pytest.mark.parametrize("semantic, offset, colour", [("COLOR_0", [-1, 0, 0], srgb([0.5, 0, 0])),
                                                      ("TEXCOORD_0", [1, 0], [0, 0, 255])])
def test_colours_and_texture_coordinates_morph(semantic, offset, colour):
    scene = Builder()
    targets = [{semantic: scene.accessor([offset] * 4)}]
    scene.node(mesh=square(scene, two_colours(scene), COLOR_0=[[1, 1, 1]] * 4, targets=targets), weights=[0.5])
    assert render(scene, *SQUARE_ON)[9, 8] == approx(colour, abs=0.6)
