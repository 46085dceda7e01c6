"""--compare notices what a newly fitted camera would hide."""
from pathlib import Path

import numpy as np
import pytest

from harness import Builder, box, decode_png, encode_png
from harness.pictures import RENDER, sphere


def model(name, scale=1, at=(0, 0, 0), chimney=True):
    scene = Builder()
    root = scene.node("house", scale=[scale] * 3, translation=at)
    scene.node("walls", root, mesh=scene.mesh(*box((-1, 0, -1), (1, 1, 1))))
    if chimney:
        scene.node("chimney", root, mesh=scene.mesh(*box((0, 1, 0), (0.3, 2, 0.3))))
    return scene.write(Path(name))


@pytest.fixture
def compare(run):
    return lambda *arguments, reference="ref.png", status=0: run(RENDER, *arguments, "--size", 32, "--compare",
                                                                 reference, status=status)


@pytest.mark.parametrize("options", [
    (), ("--ortho", "--view", "front"), ("--turntable", 3), ("--sheet",), ("--view", "top", "--view", "left"),
    ("--pass", "depth"), ("--eye", "0,3,8", "--ortho"), ("--sheet", "--turntable", 2), ("--ground",)])
def test_a_model_of_another_size_or_place_fails(compare, options):
    compare(model("a.glb"), *options, "--update")
    assert compare("a.glb", *options, "--threshold", 0).stderr == ""
    for change in {"scale": 100}, {"scale": 0.01}, {"at": (0, 0, -0.5)}, {"at": (500, 0, 0)}:
        assert "framing" in compare(model("b.glb", **change), *options, status=1).stderr
    compare(Builder().write(Path("empty.glb")), *options, status=1)


def test_a_webp_reference_keeps_its_framing_too(compare):
    compare(model("a.glb"), "--update", reference="ref.webp")
    compare("a.glb", reference="ref.webp")
    compare(model("b.glb", 100), reference="ref.webp", status=1)


def test_a_model_at_map_coordinates_matches_itself_and_a_change_too_small_to_see_passes(compare):
    compare(model("a.glb", at=(5e5, 0, 4e6)), "--update")
    compare("a.glb", "--threshold", 0)
    compare(model("b.glb", 1 + 1e-7, (5e5, 0, 4e6)))


def test_the_diff_marks_only_the_missing_part(compare):
    compare(model("a.glb"), "--view", "front", "--ortho", "--update")
    compare(model("b.glb", chimney=False), "--view", "front", "--ortho", "--diff", "diff.png", status=1)
    rows, _ = np.nonzero((decode_png(Path("diff.png")) == [255, 0, 0]).all(2))
    assert len(rows) > 0 and rows.max() <= 16, "the walls are the lower half"


@pytest.mark.parametrize("place", [(50, 0, 0), (-0.95, 0.95, -0.95)])
def test_a_new_part_outside_the_frame_fails(compare, place):
    scene = Builder()
    scene.node(mesh=sphere(scene, cells=12))
    compare(scene.write(Path("a.glb")), "--update")
    scene.node(mesh=0, scale=[0.01] * 3, translation=place)
    compare(scene.write(Path("b.glb")), status=1)


def test_other_camera_options_are_not_overridden_by_the_reference(compare):
    compare(model("a.glb"), "--update")
    compare("a.glb", "--view", "top", status=1)


def test_a_reference_without_a_framing_still_works(compare):
    compare(model("a.glb"), "--update")
    Path("ref.png").write_bytes(encode_png(decode_png(Path("ref.png"))))
    assert "--update" in compare("a.glb").stderr
    compare(model("b.glb", chimney=False), status=1)


def test_each_input_of_a_batch_or_a_sheet_keeps_its_own_framing(compare):
    model("assets/a.glb"), model("assets/b.glb", 7)
    batch = ("assets", "--out-dir", "out", "--json")
    compare(*batch, "--update", reference="refs"), compare("assets", "--sheet", "--update")
    compare(*batch, reference="refs"), compare("assets", "--sheet")
    model("assets/b.glb")
    assert [report["matches"] for report in compare(*batch, reference="refs", status=1).reports] == [True, False]
    compare("assets", "--sheet", status=1)
