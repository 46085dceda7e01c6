"""A file that Git LFS has not fetched is named as that, wherever it is read."""
from pathlib import Path

import pytest
from harness import ROOT
from harness.commands import COMMANDS
from side_files import MODELS, obj, part, picture, put

POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"0" * 64 + b"\nsize 12345\n"
TOWN = ROOT / "examples/town.glb"


def assert_named(run, model, name):
    assert f"'{name}' is a Git LFS pointer" in run("scene-convert", model, status=2).error
    assert f"'{name}' is a Git LFS pointer" in run("scene-validate", model, status=1).text


@pytest.mark.parametrize("command", COMMANDS, ids=str)
def test_as_the_input_of_any_tool(command):
    done = command(put("a.glb", POINTER), "-o", "out" + command.suffix, status=None)
    said = Path("out").read_text() if command.name == "scene-validate" else done.error
    assert done.status != 0 and said.count("Git LFS pointer") == 1


@pytest.mark.parametrize("extension", ["gltf", "fbx", "obj", "dae", "ply", "stl", "3mf", "ifc", "hw", "tif", "asc"])
def test_as_a_scene_of_any_format(run, extension):
    assert "git lfs pull" in run("scene-convert", put(f"a.{extension}", POINTER), status=2).error


def test_on_stdin_and_as_windows_saves_it(run):
    assert "LFS" in run("scene-convert", stdin=b"\xef\xbb\xbf" + POINTER.replace(b"\n", b"\r\n"), status=2).error


@pytest.mark.parametrize("kind", MODELS)
def test_as_a_texture_which_reports_do_without(run, kind):
    put("paint.png", POINTER)
    model = MODELS[kind](f"a.{kind}", "paint.png")
    assert_named(run, model, "paint.png")
    assert "LFS" in run("scene-branches", "stats", model).stderr


@pytest.mark.parametrize("statement", ["map_d", "bump", "map_Pr"])
def test_as_a_map_that_the_importer_converts(run, statement):
    put("paint.tga", POINTER)
    assert_named(run, obj("a.obj", "paint.tga", statement), "paint.tga")


def test_as_a_buffer_or_a_material_library(run):
    put("paint.png", picture(9))
    for model, name in ((part("a.gltf"), "part.bin"), (obj("a.obj", "paint.png"), "a.mtl")):
        put(name, POINTER)
        assert_named(run, model, name)


@pytest.mark.parametrize("line", [
    "scene-align-terrain --terrain a.tif", "scene-align-terrain --terrain a.asc", "scene-align-terrain --terrain a.png",
    "scene-align-terrain --terrain a.glb", "scene-sound add --audio a.wav", "scene-validate --rules a.toml",
    "scene-validate --baseline a.json", "scene-render-offscreen --size 8 --environment a.hdr",
    "scene-render-offscreen --size 8 --compare a.png", "scene-pick --rays a.csv", "scene-convert --files-from a.txt",
    "scene-branches add a.json", "scene-branches diff a.glb",
])
def test_as_the_file_of_an_option(run, line):
    name = line.split()[-1]
    put(name, POINTER)
    error = run(*line.split(), TOWN, status=2).error
    assert name in error and "Git LFS pointer" in error
