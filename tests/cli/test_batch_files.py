"""Batches over folders that are not all in order, and the side files that their outputs share."""
import json
import shutil
from pathlib import Path

import pytest
from harness import Gltf
from harness.commands import COMMANDS
from side_files import contents, files_in, part, picture, put, without_privilege


@pytest.mark.parametrize("target", [["--out-dir", "out"], ["--in-place"]])
def test_what_cannot_be_read_is_named_and_the_rest_is_done(run, target):
    for name in ("a", "locked/b", "shut", "z"):
        part(f"in/{name}.gltf", f"{Path(name).name}.bin")
    part("in/locked.gltf")
    part("in/no data.gltf", "shut.bin")
    Path("in/gone.glb").symlink_to("nowhere.glb")
    locked = [Path("in", name) for name in ("locked", "shut.gltf", "shut.bin")]
    for path in locked:
        path.chmod(0)
    done = run("scene-convert", "in", *target, status=2, preexec_fn=without_privilege)
    for path in locked:
        path.chmod(0o700)
    assert [line.partition(": ")[2] for line in done.stderr.splitlines()] == [
        "in/gone.glb: it is a link to in/nowhere.glb, which is missing", "in/locked: Permission denied",
        "in/no data.gltf: /buffers/0: 'shut.bin' is not read: Permission denied", "in/shut.gltf: Permission denied",
        "7 files: 3 done, 4 failed"]


@pytest.mark.parametrize("command", COMMANDS, ids=str)
def test_no_tool_replaces_a_read_only_output(command):
    put(output := "out" + command.suffix, b"mine").chmod(0o444)
    assert f"{output}: it is read-only" in command(part("a.gltf"), "-o", output, status=2).stderr
    assert Path(output).read_bytes() == b"mine" and files_in() == ["a.gltf", output, "part.bin"]


def test_a_failed_check_counts_as_failed(run):
    for name in "ab":
        part(f"in/{name}.gltf")
    run("scene-render-offscreen", "in", "--size", "16", "--out-dir", "references")
    run("scene-render-offscreen", "in/a.gltf", "--size", "16", "--background", "#ff0000", "-o", "references/b.png")
    done = run("scene-render-offscreen", "in", "--size", "16", "--compare", "references", "--out-dir", "out", status=1)
    assert done.stderr.endswith("2 files: 1 done, 1 failed\n")


@pytest.mark.parametrize("extension", ["gltf", "obj", "dae"])
def test_the_first_input_gets_a_contested_name_even_if_it_is_the_slowest(run, extension):
    # OBJ and DAE name their side files after the output, with one spelling for these three.
    for shade, name in enumerate(["a b", "a+b", "a_b"]):
        put(f"{shade}/wood.png", picture(shade))
        part(f"in/{name}.gltf", image=f"../{shade}/wood.png")
    slow = json.loads(Path("in/a b.gltf").read_text())
    slow["nodes"] += [{"name": str(index)} for index in range(20_000)]
    Path("in/a b.gltf").write_text(json.dumps(slow))
    for threads in (1, 3):
        run("scene-convert", "in", "--out-dir", f"out/{threads}", "--format", extension, "-j", threads)
    assert contents("out/1") == contents("out/3")
    assert {picture(shade) for shade in range(3)} <= set(contents("out/3").values())


def test_the_parts_of_a_split_do_not_depend_on_threads_or_pile_up(run):
    part("a.gltf")
    split = ("scene-branches", "split", "a.gltf", "--select", "/*", "--format", "gltf", "--out-dir")
    run(*split, "one", "-j", 1)
    run(*split, "two", "-j", 2)
    assert contents("one") == contents("two")
    run("scene-branches", "transform", "a.gltf", "--select", "/*", "--scale", "2", "--in-place")
    run("scene-compile", "a.gltf", "--select", "/*", "--in-place")
    run(*split, "two")
    used = {buffer["uri"] for file in Path("two").glob("*.gltf") for buffer in Gltf(file)["buffers"]}
    assert {file.name for file in Path("two").glob("*.bin")} == used


def test_an_input_that_fails_takes_no_picture_from_another(run):
    put("in/wood.png", picture(1))
    shutil.copy(part("in/a.gltf", image="wood.png"), "in/b.gltf")
    put("out/a.gltf", b"mine").chmod(0o444)
    run("scene-convert", "in", "--out-dir", "out", "-j", 2, status=2)
    assert Gltf(Path("out/b.gltf")).image(0) == picture(1)


def test_a_folder_without_scenes_is_named_and_stops_nothing(run, examples):
    Path("empty").mkdir()
    assert "empty: the folder holds no scene" in run("scene-convert", "empty", "--out-dir", "out", status=2).error
    result = run("scene-convert", "empty", examples / "town.glb", "--out-dir", "out")
    assert "empty: the folder holds no scene" in result.stderr and Path("out/town.glb").exists()
