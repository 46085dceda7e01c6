"""Large batches, interruptions and dependency files."""
import os
import random
import resource
import shutil
import signal
import subprocess
import time

import pytest
from harness import BIN, Builder, Gltf, box, encode_png, grid, vertices

OBJ = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def part(shape=box()):
    scene = Builder()
    scene.node("part", mesh=scene.mesh(*shape))
    return scene


def everything_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_ten_thousand_mixed_files_finish_and_each_broken_one_is_named(run, tmp_path):
    glb, gltf = part().glb(), part().gltf()
    broken, expected = set(), []
    for i in range(10_000):
        suffix, data = (".obj", OBJ) if i % 250 == 1 else (".gltf", gltf) if i % 3 == 0 else (".glb", glb)
        name = f"{i // 100}/part_{i}"
        if i % 100 == 7:
            data = data[:i % 211]
            broken.add(f"in/{name}{suffix}")
        else:
            expected.append(name + suffix.replace(".obj", ".glb"))
        (tmp_path / "in" / str(i // 100)).mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / (name + suffix)).write_bytes(data)
    *errors, summary = run("scene-convert", "in", "--out-dir", "out", status=2).stderr.splitlines()
    assert {line.split(": ")[1] for line in errors} == broken and len(errors) == 100
    assert summary.endswith("10,000 files: 9,900 done, 100 failed")
    assert everything_in(tmp_path / "out") == sorted(expected)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_a_run_that_is_ended_at_any_moment_leaves_each_file_whole(tmp_path, ending):
    data = part(grid(1, 100)).glb()
    chance = random.Random(1)
    for _ in range(6):
        shutil.rmtree(tmp_path / "in", ignore_errors=True)
        (tmp_path / "in").mkdir()
        files = [tmp_path / f"in/{i:03}.glb" for i in range(60)]
        for file in files:
            file.write_bytes(data)
        watched = chance.choice(files[:30])
        original = watched.stat().st_ino
        process = subprocess.Popen([BIN / "scene-branches", "transform", "in", "--in-place", "--translate", "0,1,0",
                                    "-q"],
                                   preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        while watched.stat().st_ino == original and process.poll() is None:
            time.sleep(0.0002)
        process.send_signal(ending)
        assert process.wait() in (0, -ending)
        assert {vertices(Gltf(file))[0, 1] for file in files if file.read_bytes() != data} == {1}
        # Only a process that is given no chance may leave a hidden temporary file.
        left = set(os.listdir(tmp_path / "in")) - {file.name for file in files}
        assert all(name.startswith(".scene-") for name in left) if ending == signal.SIGKILL else not left


def test_running_out_of_room_fails_that_file_and_leaves_the_earlier_output(run, tmp_path):
    part(grid(1, 100)).write(tmp_path / "in/large.glb")
    part().write(tmp_path / "in/small.glb")
    earlier = part().write(tmp_path / "out/large.glb")
    done = run("scene-convert", "in", "--out-dir", "out", status=2,
               preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)))
    assert "cannot write out/large.glb" in done.stderr
    assert everything_in(tmp_path / "out") == ["large.glb", "small.glb"] and earlier.read_bytes() == part().glb()


def test_a_list_of_files_may_be_saved_on_windows(run, tmp_path):
    for name in ("a/x y.glb", "b/x y.glb"):
        part().write(tmp_path / name)
    (tmp_path / "list.txt").write_bytes(b"\xef\xbb\xbfa/x y.glb\r\n\r\nb/x y.glb")
    run("scene-convert", "--files-from", "list.txt", "--out-dir", "out")
    assert everything_in(tmp_path / "out") == ["a/x y.glb", "b/x y.glb"]


BUILD_FILES = {
    "make": ("Makefile", "out.glb: hut.obj\n\t{command}\n-include out.d\n"),
    "ninja": ("build.ninja", "rule place\n  command = {command}\n  depfile = out.d\nbuild out.glb: place hut.obj\n"),
}


@pytest.mark.parametrize("builder", BUILD_FILES)
def test_a_depfile_rebuilds_when_anything_that_was_read_changes(tmp_path, builder):
    (tmp_path / "hut.obj").write_bytes(b"mtllib hut.mtl\nusemtl wood\nvt 0 0\n" + OBJ.replace(b"1 2 3", b"1/1 2/1 3/1"))
    (tmp_path / "hut.mtl").write_text("newmtl wood\nmap_Kd old wood $1.png\n")
    (tmp_path / "old wood $1.png").write_bytes(encode_png([[[9, 9, 9]]]))
    part(grid(9)).write(tmp_path / "ground.glb")
    (tmp_path / "unrelated.png").touch()
    name, text = BUILD_FILES[builder]
    command = f"{BIN}/scene-align-terrain hut.obj --terrain ground.glb -o out.glb --depfile out.d"
    (tmp_path / name).write_text(text.format(command=command))

    def rebuilds():
        return b"scene-align-terrain" in subprocess.run([builder], check=True, capture_output=True).stdout

    assert rebuilds() and not rebuilds()
    for file in ("hut.mtl", "old wood $1.png", "ground.glb", "unrelated.png"):
        then = (tmp_path / file).stat().st_mtime_ns
        os.utime(tmp_path / file, (time.time() + 100,) * 2)
        assert rebuilds() == (file != "unrelated.png")
        os.utime(tmp_path / file, ns=(then, then))


def test_a_batchs_depfile_has_a_rule_for_each_output(run, tmp_path):
    for name in ("a", "b"):
        part().write(tmp_path / f"in/{name}.glb")
    run("scene-convert", "in", "--out-dir", "out", "--depfile", "all.d")
    assert (tmp_path / "all.d").read_text().replace(" \\\n ", "").splitlines()[:2] == [
        "out/a.glb: in/a.glb", "out/b.glb: in/b.glb"]


def test_no_result_replaces_another_input(run, tmp_path):
    (tmp_path / "a.obj").write_bytes(OBJ)
    before = part().write(tmp_path / "a.glb").read_bytes()
    assert "overwrite the input a.glb" in run("scene-convert", "a.obj", "a.glb", "--out-dir", ".", status=2).stderr
    assert (tmp_path / "a.glb").read_bytes() == before


def test_a_report_never_replaces_its_input(run, tmp_path):
    before = part().write(tmp_path / "a.glb").read_bytes()
    assert "overwrite the input" in run("scene-branches", "stats", "a.glb", "-o", "./a.glb", status=2).error
    assert (tmp_path / "a.glb").read_bytes() == before


@pytest.mark.parametrize("folder", [".", "new/"])
def test_a_folder_for_one_output_points_to_out_dir(run, tmp_path, folder):
    assert "--out-dir" in run("scene-convert", "-o", folder, stdin=part().glb(), status=2).error
    assert list(tmp_path.iterdir()) == []


def test_spaces_around_a_listed_path_count_only_if_the_file_has_them(run, tmp_path):
    for name in ("a.glb", "b.glb", " b.glb"):
        part().write(tmp_path / name)
    reports = run("scene-branches", "stats", "--json", "--files-from", "-", stdin=b"  a.glb \t\n b.glb\n").reports
    assert [report["file"] for report in reports] == ["a.glb", " b.glb"]


def test_a_depfile_names_the_frames_that_stand_for_its_output(run, tmp_path):
    part().write(tmp_path / "a.glb")
    run("scene-render-offscreen", "a.glb", "--turntable", "2", "--size", "8x8", "-o", "t.png", "--depfile", "t.d")
    targets = (tmp_path / "t.d").read_text().partition(":")[0].split()
    assert sorted(targets) == sorted(path.name for path in tmp_path.glob("*.png")) and len(targets) == 2
