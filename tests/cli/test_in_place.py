"""Writing a .gltf over an earlier one: what becomes of the files beside it."""
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import BIN, Gltf, bounds, triangles
from side_files import SECRET, contents, files_in, holding_secret, part, picture, put, without_privilege

REMOVE = ("scene-branches", "remove", "--select", "private")


def count(path):
    return len(triangles(Gltf(Path(path))))


def bake(run, path):
    """Changes every vertex."""
    run("scene-branches", "transform", path, "--translate", "1,0,0", "--in-place")
    run("scene-compile", path, "--in-place")


@pytest.mark.parametrize("buffer", ["part.bin", "data.bin", "old%20data.BIN", "bin/scan-20240131.bin", "./a.glbin",
                                    "x" * 230 + ".bin"], ids=lambda name: name[:20])
def test_names_stay_as_they_are_through_many_edits(run, buffer):
    part("part.gltf", buffer)
    before = files_in()
    for _ in range(3):
        bake(run, "part.gltf")
        assert files_in() == before
    assert bounds(Gltf(Path("part.gltf")))[0][0] == 2.5


@pytest.mark.parametrize("target", [["--in-place"], ["-o", "part.gltf"], ["-o", "./part.gltf"]])
def test_a_removed_part_is_gone_from_the_folder(run, target):
    part("part.gltf")
    assert run(*REMOVE, "part.gltf", *target, "-q").stderr == ""
    assert (files_in(), holding_secret(), count("part.gltf")) == (["part.bin", "part.gltf"], [], 12)


def test_an_earlier_output_is_replaced_like_an_input(run):
    part("in/part.gltf")
    run("scene-convert", "in/part.gltf", "-o", "in/part.glb")
    for source in ("in/part.gltf", "in/part.glb"):
        run("scene-convert", source, "-o", "out/a.gltf")
        before = files_in("out")
        run(*REMOVE, source, "-o", "out/a.gltf")
        assert (files_in("out"), holding_secret("out")) == (before, [])


def with_two_buffers(path):
    text = json.loads(part(path).read_text())
    shutil.copy("part.bin", "second.bin")
    text["buffers"].append(text["buffers"][0] | {"uri": "second.bin"})
    for view in text["bufferViews"][1::2]:
        view["buffer"] = 1
    Path(path).write_text(json.dumps(text))


def test_several_buffers_keep_their_names(run):
    with_two_buffers("part.gltf")
    run(*REMOVE, "part.gltf", "--in-place")
    assert (files_in(), holding_secret(), count("part.gltf")) == (["part.bin", "part.gltf", "second.bin"], [], 12)


@pytest.mark.parametrize("arguments", [[*REMOVE, "--select", "public"], [*REMOVE, "--format", "glb"]])
def test_a_buffer_that_is_not_needed_at_all_goes(run, arguments):
    part("part.gltf")
    run(*arguments, "part.gltf", "-o", "part.gltf")
    assert files_in() == ["part.gltf"]


@pytest.mark.parametrize("other, uri", [
    ("other.gltf", "my%20part.bin"), ("OTHER.GLTF", "./my part.bin"), ("a/b/other.gltf", "../../my%20p%61rt.bin"),
    ("a/other.gltf", "..\\MY PART.BIN"), (".old/other.gltf", "../my part.bin"), ("other.gltf", "my part.bin?v=2"),
    ("other.gltf", "alias.bin"),
])
def test_a_buffer_that_another_scene_uses_stays_and_is_named(run, other, uri):
    part("part.gltf", "my%20part.bin")
    Path("alias.bin").symlink_to("my part.bin")
    put(other, json.dumps({"asset": {"version": "2.0"}, "buffers": [{"uri": uri, "byteLength": 4}]}).encode())
    before = Path("my part.bin").read_bytes()
    assert f"my part.bin is no longer used here, but stays: {other} uses it" in run(
        *REMOVE, "part.gltf", "--in-place").stderr
    names = files_in()
    bake(run, "part.gltf")
    assert (Path("my part.bin").read_bytes(), files_in(), count("part.gltf")) == (before, names, 12)


def test_only_a_scene_that_mentions_a_buffer_keeps_it(run):
    text = part("part.gltf").read_bytes()
    part("sub/part.gltf")
    put("near.gltf", text.replace(b"part.bin", b"sub/part.bin"))
    put("empty.gltf", b"")
    put("conflict.gltf", b"<<<<<<< ours\n" + text.replace(b"part.bin", b"sub/part.bin"))
    run(*REMOVE, "part.gltf", "--in-place")
    assert holding_secret() == ["sub/part.bin"]
    put("conflict.gltf", b"<<<<<<< ours\n" + text)
    part("part.gltf")
    assert "conflict.gltf uses it" in run(*REMOVE, "part.gltf", "--in-place").stderr


def test_a_folder_that_cannot_be_read_may_hide_a_user(run):
    part("part.gltf")
    Path("locked").mkdir(0)
    assert "locked cannot be read" in run(*REMOVE, "part.gltf", "--in-place", preexec_fn=without_privilege).stderr
    names = os.listdir()
    run("scene-compile", "part.gltf", "--in-place", preexec_fn=without_privilege)
    Path("locked").chmod(0o700)
    assert holding_secret() == ["part.bin"] and sorted(os.listdir()) == sorted(names)


@pytest.mark.parametrize("threads", [2, 5])
def test_a_batch_that_shares_a_buffer_ends_as_with_one_thread(run, threads):
    for folder, jobs in (("one", 1), ("many", threads)):
        for name in "abcd":
            part(f"{folder}/{name}/own.gltf", "own.bin")
            part(f"{folder}/m/{name}.gltf", "shared.bin")
            part(f"{folder}/{name}/guest.gltf", "../m/shared.bin")
        part(f"{folder}/z/guest.gltf", "../a/own.bin")
        run(*REMOVE, folder, "--in-place", "-j", jobs)
        assert {count(file) for file in Path(folder).rglob("*.gltf")} == {12}
    assert contents("one") == contents("many") and holding_secret("many/m") == []


def test_piled_up_hashes_give_way_to_one(run):
    part("part.gltf", "part" + "-0123abcd" * 21 + ".bin")
    run(*REMOVE, "part.gltf", "--in-place")
    names = files_in()
    bake(run, "part.gltf")
    assert files_in() == names and [len(name) for name in names] == [len("part-0123abcd.bin"), len("part.gltf")]


def test_pictures_and_files_elsewhere_stay_and_are_named(run):
    part("kit/part.gltf", "../data/part.bin", "wood.png")
    put("kit/wood.png", picture(9))
    said = run(*REMOVE, "kit/part.gltf", "--in-place").stderr
    assert "kit/wood.png is no longer used" in said and "data/part.bin is no longer used" in said
    assert files_in() == ["data/part.bin", "kit/part.bin", "kit/part.gltf", "kit/wood.png"]
    assert holding_secret() == ["data/part.bin"]


def test_a_file_that_only_poses_as_a_buffer_stays(run):
    part("part.gltf", "model.stl")
    run(*REMOVE, "part.gltf", "--in-place")
    assert holding_secret() == ["model.stl"]


def test_hard_links_keep_the_scene_as_it_was(run):
    part("a/part.gltf")
    shutil.copytree("a", "copy", copy_function=os.link)
    os.link("a/part.gltf", "a/twin.gltf")
    run(*REMOVE, "a/part.gltf", "--in-place")
    assert [count(name) for name in ("a/part.gltf", "a/twin.gltf", "copy/part.gltf")] == [12, 24, 24]


@pytest.mark.parametrize("links", [{"view": "real"}, {"view/part.gltf": "../real/part.gltf"},
                                   {"view/part.gltf": "../real/part.gltf", "view/part.bin": "../real/part.bin"}])
def test_an_edit_through_links_changes_the_real_files(run, links):
    part("real/part.gltf")
    for link, target in links.items():
        Path(link).parent.mkdir(exist_ok=True)
        Path(link).symlink_to(target)
    run(*REMOVE, "view/part.gltf", "--in-place")
    assert all(Path(link).is_symlink() for link in links) and holding_secret() == []
    assert files_in("real") == ["part.bin", "part.gltf"] and count("real/part.gltf") == 12
    assert len(triangles(run("scene-convert", "view/part.gltf").gltf)) == 12


def test_an_edit_that_would_break_a_link_is_refused(run):
    shutil.copy(part("real/part.gltf"), "real/other.gltf")
    for name in ("part.gltf", "part.bin"):
        Path(name).symlink_to(f"real/{name}")
    before = contents()
    assert "write to real/part.gltf" in run(*REMOVE, "part.gltf", "--in-place", status=2).error
    assert contents() == before


@pytest.mark.parametrize("link, target, uri", [("kit/part.bin", "../store/part.bin", "part.bin"),
                                               ("kit/data", "../store", "data/part.bin")])
def test_nothing_is_written_through_a_link_to_a_buffer_elsewhere(run, link, target, uri):
    Path("store").mkdir()
    Path("kit").mkdir()
    Path(link).symlink_to(target)
    part("kit/part.gltf", uri)
    before = contents("store")
    assert "store/part.bin is no longer used" in run(*REMOVE, "kit/part.gltf", "--in-place").stderr
    assert contents("store") == before and count("kit/part.gltf") == 12


def test_modes_are_kept(run):
    part("part.gltf").chmod(0o664)
    Path("part.bin").chmod(0o600)
    run(*REMOVE, "part.gltf", "--in-place")
    assert [os.stat(name).st_mode & 0o777 for name in files_in()] == [0o600, 0o664]


@pytest.mark.parametrize("name", ["part.gltf", "part.bin"])
def test_a_read_only_file_is_refused(run, name):
    part("part.gltf")
    Path(name).chmod(0o444)
    before = contents()
    assert f"{name}: it is read-only" in run(*REMOVE, "part.gltf", "--in-place", status=2).error
    assert contents() == before


def test_only_root_edits_a_tree_that_is_read_only_as_a_whole_and_only_in_place(run):
    part("store/part.gltf")
    part("other.gltf")
    for name in ("store/part.gltf", "store/part.bin", "store"):
        Path(name).chmod(0o555)
    run(*REMOVE, "store/part.gltf", "--in-place", status=2, preexec_fn=without_privilege)
    run(*REMOVE, "other.gltf", "-o", "store/part.gltf", status=2)
    if os.getuid() == 0:
        assert "read-only" in run(*REMOVE, "store/part.gltf", "--in-place").stderr
        assert holding_secret("store") == [] and os.stat("store/part.bin").st_mode & 0o777 == 0o555
    Path("store").chmod(0o755)


@pytest.mark.parametrize("fault", ["signal=KILL", "error=EIO"])
def test_the_scene_opens_wherever_a_run_stops_and_the_next_one_tidies_up(run, tmp_path, fault):
    if not shutil.which("strace") or subprocess.run(["strace", "true"], capture_output=True).returncode:
        pytest.skip("strace cannot run here")
    seen = set()
    # Two stand-ins, the scene, two buffers and the scene again; then the stand-ins go.
    for calls, step in [("/^rename", step) for step in range(1, 7)] + [("/^unlink", 1), ("/^unlink", 2)]:
        for name in files_in():
            os.remove(name)
        with_two_buffers("part.gltf")
        done = subprocess.run(["strace", "-f", "-e", f"inject={calls}:{fault}:when={step}", BIN / REMOVE[0],
                               *REMOVE[1:3], "public", "part.gltf", "--in-place"], capture_output=True,
                              env=os.environ | {"ASAN_OPTIONS": "detect_leaks=0"})
        assert done.returncode != 0
        scene = Gltf(tmp_path / "part.gltf")
        assert bounds(scene)[1][0] == SECRET
        seen.add(len(triangles(scene)))
        run(*REMOVE, "part.gltf", "--select", "/*", "--in-place")
        assert [name for name in files_in() if not name.startswith(".scene-")] == ["part.gltf"]
    assert seen == {24, 12}


def test_a_scene_left_with_a_stand_in_gets_its_name_back(run):
    part("part.gltf", "part.scene-tools-saving.bin")
    put("part.bin", b"older")
    run("scene-convert", "part.gltf", "--in-place")
    assert files_in() == ["part.bin", "part.gltf"] and count("part.gltf") == 24


def test_a_file_of_the_user_that_looks_like_a_stand_in_stays(run):
    part("part.gltf")
    mine = put("part.saving.bin", b"mine")
    run(*REMOVE, "part.gltf", "--select", "private", "--in-place")
    assert mine.read_bytes() == b"mine"
