"""Which files outside its folder an input may lead to, and that each is named."""
import json
import os
from pathlib import Path

import pytest
from harness import ROOT
from harness.commands import COMMANDS
from side_files import MODELS, obj, part, picture, put

PRIVATE = picture(77)


def environment(**variables):
    kept = {name: value for name, value in os.environ.items() if name not in ("HOME", "TMPDIR")}
    return kept | {name: str(value) for name, value in variables.items()}


@pytest.mark.parametrize("absolute", [False, True])
@pytest.mark.parametrize("kind", MODELS)
def test_a_download_gets_no_picture_from_the_home_folder(run, tmp_path, kind, absolute):
    file = put(tmp_path / "me/Pictures/holiday.png", PRIVATE)
    model = MODELS[kind](tmp_path / f"me/Downloads/a.{kind}", str(file) if absolute else "../Pictures/holiday.png")
    home = environment(HOME=tmp_path / "me")
    for folder in (tmp_path / "me/Downloads", tmp_path / "me", tmp_path, "/"):
        assert "--search-path" in run("scene-convert", model, status=2, cwd=folder, env=home).error
    allowed = run("scene-convert", model, "--search-path", "me/Pictures", env=home)
    assert PRIVATE in allowed.stdout and "reads me/Pictures/holiday.png" in allowed.stderr


@pytest.mark.parametrize("variable, value", [("HOME", "me/"), ("HOME", "link"), ("HOME", "me/./"), ("HOME", "me/below"),
                                             ("TMPDIR", "me"), ("TMPDIR", "link/"), ("STICKY", "")])
def test_private_folders_are_known_however_they_are_spelt(run, tmp_path, variable, value):
    put("me/Pictures/holiday.png", PRIVATE)
    Path("link").symlink_to("me")
    model = part("me/Downloads/a.gltf", image="../Pictures/holiday.png")
    assert PRIVATE in run("scene-convert", model, env=environment()).stdout
    Path("me").chmod(0o1777 if variable == "STICKY" else 0o755)
    run("scene-convert", model, status=2, env=environment(**{variable: f"{tmp_path}/{value}"}))


def test_a_link_in_a_download_leads_nowhere_private(run, tmp_path):
    put("me/Pictures/holiday.png", PRIVATE)
    model = part("me/Downloads/a.gltf", image="wood.png")
    Path("me/Downloads/wood.png").symlink_to("../Pictures/holiday.png")
    run("scene-convert", model, status=2, env=environment(HOME=tmp_path / "me"))


def test_a_model_in_the_home_folder_itself_names_what_it_takes_from_below(run, tmp_path):
    put("textures/wood.png", PRIVATE)
    home = environment(HOME=tmp_path)
    (said,) = run("scene-convert", part("a.gltf", image="textures/wood.png"), env=home).stderr.splitlines()
    assert "reads textures/wood.png" in said
    assert run("scene-convert", "a.gltf", env=environment()).stderr == ""


def test_stdin_gets_nothing_of_a_private_working_directory(run, tmp_path):
    put("Pictures/holiday.png", PRIVATE)
    home = environment(HOME=tmp_path)
    run("scene-convert", stdin=part("a.gltf", image="Pictures/holiday.png").read_bytes(), env=home, status=2)
    assert "--search-path" in run("scene-convert", stdin=part("a.gltf").read_bytes(), env=home, status=2).error
    assert run("scene-convert", stdin=Path("a.gltf").read_bytes(), env=environment()).stderr == ""


@pytest.mark.parametrize("command", COMMANDS, ids=str)
def test_every_tool_names_a_file_from_outside_once(tmp_path, command):
    part("project/models/a.gltf", "../data/a.bin")
    said = command("project/models/a.gltf", "-o", "out" + command.suffix, env=environment(HOME=tmp_path)).stderr
    assert said.count("reads project/data/a.bin") == ("-q" not in command.options)


@pytest.mark.parametrize("line", [
    ["scene-branches", "add", "kit/a.obj", ROOT / "examples/hills.glb", "-o", "out.glb"],
    ["scene-branches", "diff", "kit/a.obj", ROOT / "examples/hills.glb"],
    ["scene-align-terrain", ROOT / "examples/hills.glb", "--terrain", "kit/a.obj", "-o", "out.glb"],
    ["scene-collect-materials", "library", "kit/a.obj", "-o", "out.glb"],
    ["scene-render-offscreen", "kit/a.obj", "--sheet", "--size", "16", "-o", "out.png"],
    ["scene-convert", "kit/a.hw", "-o", "out.glb"],
], ids=lambda line: " ".join(map(str, line[:2])).replace(str(ROOT), ""))
def test_so_do_further_scenes_and_includes(run, line):
    put("textures/wood.png", PRIVATE)
    obj("kit/a.obj", "../textures/wood.png")
    put("kit/a.hw", b'hwFile a { FileName = "a.obj" }')
    assert "reads textures/wood.png" in run(*line, status=None).stderr


def test_a_manifest_names_a_part_from_outside(run):
    part("other/a.gltf")
    placement = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
    put("kit/manifest.json", json.dumps({"parts": [{"file": "../other/a.gltf", "placement": placement}]}).encode())
    assert "reads other/a.gltf" in run("scene-branches", "add", "kit/manifest.json", "other/a.gltf").stderr
