"""scene-render-offscreen's sequences, sheets and regression checks."""
import struct
from pathlib import Path

import numpy as np
import pytest

from harness import Builder, box, decode_png, encode_png, turn
from harness.pictures import RENDER, SQUARE_ON, card, linear, render, square


def plank(**node):
    scene = Builder()
    scene.node(mesh=scene.mesh(*box([-2, 0, -0.5], [2, 1, 0.5])), **node)
    return scene


def plain(colour, name="in.glb"):
    scene = Builder()
    card(scene, linear(colour))
    return scene.write(Path(name))


def written(pattern="*"):
    return sorted(str(path) for path in Path().glob(pattern))


def webp_durations(data):
    offset, durations = 12, []
    while offset < len(data):
        kind, size = struct.unpack_from("<4sI", data, offset)
        if kind == b"ANMF":
            durations.append(int.from_bytes(data[offset + 20:offset + 23], "little"))
        offset += 8 + size + size % 2
    return durations


def test_a_turntable_turns_the_scene_under_fixed_lights(run):
    camera = ("--eye", "0,3,9", "--target", "0,0,0")
    run(RENDER, *camera, "--turntable", 8, "--size", 32, "-o", "turn.png", stdin=plank().glb())
    assert written() == [f"turn_000{frame}.png" for frame in range(8)]
    assert abs(decode_png(Path("turn_0001.png")) - render(plank(rotation=turn([0, 1, 0], 45)), *camera)).mean() < 0.1


def test_a_turntable_keeps_the_subject_in_every_frame(run):
    run(RENDER, "--turntable", 12, "--size", 64, "--background", "transparent", "-o", "%02d.png", stdin=plank().glb())
    assert written() == [f"{frame:02}.png" for frame in range(12)]
    swept = np.max([decode_png(Path(name))[..., 3] for name in written()], axis=0)
    assert not swept[:, [0, -1]].any() and swept.any(0).mean() > 0.85


@pytest.mark.parametrize("options, times", [((), [0, 0.5, 1, 1.5]),
                                            (("--time", 1, "--fps", 8), [1, 1.125, 1.25, 1.375])])
def test_frames_are_the_stills_of_their_times(run, options, times):
    scene = Builder()
    scene.animate(card(scene, [1, 0, 0], half=0.25), "translation", [0, 2], [[-1, 0, 0], [1, 0, 0]])
    run(RENDER, *SQUARE_ON, "--frames", 4, *options, "--size", 32, "-o", "f.png", stdin=scene.glb())
    for name, time in zip(written(), times, strict=True):
        assert (decode_png(Path(name)) == render(scene, *SQUARE_ON, "--time", time)).all()


def test_frames_in_webp_are_one_animation(run):
    data = run(RENDER, "--turntable", 3, "--fps", 30, "--size", 16, "--format", "webp", stdin=plank().glb()).stdout
    assert webp_durations(data) == [33, 34, 33]


def test_a_link_to_a_device_takes_every_frame(run):
    Path("sink.png").symlink_to("/dev/null")
    run(RENDER, "--turntable", 2, "--size", 8, "-o", "sink.png", stdin=plank().glb())
    assert written() == ["sink.png"]


def test_several_views_are_named_files(run):
    run(RENDER, "--view", "top", "--view", "left", "--size", 32, "-o", "p.png", stdin=plank().glb())
    assert written() == ["p_left.png", "p_top.png"]
    assert (decode_png(Path("p_top.png")) == render(plank(), "--view", "top")).all()


def test_a_sheet_holds_each_input_above_its_label(run):
    colours = [[255, 0, 0], [0, 255, 0], [0, 0, 255]]
    inputs = [plain(colour, f"{index}.glb") for index, colour in enumerate(colours)]
    sheet = decode_png(run(RENDER, *inputs, "--sheet", *SQUARE_ON, "--size", 64).stdout)
    corners = [np.argwhere((sheet == colour).all(2)) for colour in colours]
    assert [len(pixels) for pixels in corners] == [64 * 64] * 3
    assert [pixels[0].tolist() for pixels in corners] == sorted(pixels[0].tolist() for pixels in corners)
    labels = [sheet[y + 64:y + 82, x:x + 64] for y, x in (pixels[0] for pixels in corners)]
    assert all(label.min() < 100 for label in labels) and len({label.tobytes() for label in labels}) == 3


def test_a_bad_input_fails_a_sheet_but_not_the_other_inputs(run):
    Path("bad.glb").write_bytes(b"glTF")
    result = run(RENDER, "bad.glb", plain([255, 0, 0]), "--sheet", *SQUARE_ON, "--size", 16, "-o", "s.png", status=2)
    assert "bad.glb" in result.stderr
    assert (decode_png(Path("s.png")) == [255, 0, 0]).all(2).sum() == 16 * 16


def compare(run, *options, status=0):
    return run(RENDER, "in.glb", *SQUARE_ON, "--size", 32, "--compare", "ref.png", *options, status=status)


def test_a_missing_reference_fails_until_it_is_updated(run):
    plain([90, 120, 200])
    assert "--update" in compare(run, status=1).stderr
    assert written("*.png") == []
    compare(run, "--update")
    assert (decode_png(Path("ref.png")) == [90, 120, 200]).all()
    assert compare(run).stdout == b""


def test_a_small_missing_part_fails_and_the_diff_shows_where(run):
    plain([90, 120, 200])
    reference = np.full((32, 32, 3), [90, 120, 200])
    reference[10:12, 20:22] = 0
    Path("ref.png").write_bytes(encode_png(reference))
    report = compare(run, "--diff", "diff.png", "-o", "out.png", "--json", status=1).report
    marked = np.argwhere((decode_png(Path("diff.png")) == [255, 0, 0]).all(2))
    assert (marked.min(0).tolist(), marked.max(0).tolist()) == ([9, 19], [12, 22])
    assert (report["matches"], report["differingPixels"]) == (False, 16)
    assert (decode_png(Path("out.png")) == [90, 120, 200]).all()
    assert (decode_png(Path("ref.png")) == reference).all()


@pytest.mark.parametrize("reference, threshold, status", [
    ([254, 255, 254], (), 0), ([254, 255, 254], ("--threshold", 0), 1), ([235, 235, 235], (), 1),
    ([0, 0, 0], ("--threshold", 0.99), 1), ([128, 128, 128], ("--threshold", 0.6), 0), ([255, 255, 255, 128], (), 1)])
def test_the_threshold_runs_from_equal_to_black_against_white(run, reference, threshold, status):
    plain([255, 255, 255])
    Path("ref.png").write_bytes(encode_png(np.full((32, 32, len(reference)), reference)))
    compare(run, *threshold, status=status)


def test_a_reference_of_another_size_fails(run):
    plain([0, 0, 0])
    Path("ref.png").write_bytes(encode_png(np.zeros((16, 32, 3))))
    assert "32x16" in compare(run, "--threshold", 1, status=1).stderr


def test_without_a_reference_the_picture_and_the_report_still_come(run):
    plain([90, 120, 200])
    assert compare(run, "-o", "out.png", "--json", status=1).report["matches"] is False
    assert (decode_png(Path("out.png")) == [90, 120, 200]).all()


def test_a_batch_keeps_diffs_only_of_pictures_that_differ(run):
    batch = ("assets", "--size", 16, "--out-dir", "out", "--compare", "refs", "--diff", "diffs")
    for name in "ab":
        plain([255, 0, 0], f"assets/{name}.glb")
    run(RENDER, *batch, "--update")
    plain([0, 0, 255], "assets/b.glb")
    run(RENDER, *batch, status=1)
    assert written("diffs/*") == ["diffs/b.png"]
    plain([255, 0, 0], "assets/b.glb")
    run(RENDER, *batch)
    assert written("diffs/*") == []


@pytest.mark.parametrize("options", [("-o", "crate.png"), ("--out-dir", "."), ("--sheet", "-o", "crate.png"),
                                     ("--compare", "crate.png", "--update"),
                                     ("--compare", "ref.png", "--diff", "crate.png")])
@pytest.mark.parametrize("model", ["crate.gltf", "crate.obj"])
def test_a_picture_never_replaces_a_texture_of_its_model(run, model, options):
    texture = encode_png(np.full((2, 2, 3), 200))
    Path("crate.png").write_bytes(texture)
    scene = Builder()
    material = scene.material(texture=scene.add("textures", source=scene.add("images", uri="crate.png")))
    scene.node(mesh=square(scene, material))
    scene.write(Path("crate.gltf"))
    Path("crate.mtl").write_text("newmtl wood\nmap_Kd crate.png\n")
    Path("crate.obj").write_text("mtllib crate.mtl\nusemtl wood\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
    assert "part of the scene" in run(RENDER, model, "--view", "front", *options, status=2).error
    assert Path("crate.png").read_bytes() == texture


def test_a_batch_is_compared_with_a_folder_of_references(run):
    plain([255, 0, 0], "assets/a.glb")
    plain([0, 255, 0], "assets/more/b.glb")
    batch = ("assets", "--size", 16, "--out-dir", "out", "--compare", "refs")
    run(RENDER, *batch, "--update")
    assert written("refs/**/*.png") == ["refs/a.png", "refs/more/b.png"]
    plain([0, 0, 255], "assets/more/b.glb")
    assert [report["matches"] for report in run(RENDER, *batch, "--json", status=1).reports] == [True, False]


@pytest.mark.parametrize("options, cause", [
    (("--size", "0x5"), "no pixels"), (("--size", "99999x99999"), "limit"), (("--size", "70000x1"), "limit"),
    (("--samples", 65), "1 to 64"),
    (("--fov", 180), "180"), (("--eye", "1,1,1", "--target", "1,1,1"), "no direction"),
    (("--view", "front", "--up", "0,0,1"), "up"), (("--camera", "x"), "no camera"), (("--frames", 2), "stdout"),
    (("--frames", 2, "-o", "f.png"), "animation"), (("-o", "out.gif"), "gif"), (("--update",), "--compare"),
    (("-o", "a.png", "--compare", "./a.png"), "different files"), (("--environment", "in.glb"), "Radiance"),
    (("-o", "out.jpg", "--background", "transparent"), "JPEG")])
def test_what_cannot_be_done_is_refused_in_one_line(run, options, cause):
    assert cause in run(RENDER, plain([0, 0, 0]), *options, status=2).error
    assert written() == ["in.glb"]
