"""Errors and notes reach `--json` with a code, a place and a message."""
from harness import Builder, box


def test_a_note_has_its_code_and_place(run, tmp_path):
    scene = Builder()
    scene.add("images", uri="gone.png")
    result = run("scene-branches", "stats", "--json", scene.write(tmp_path / "a.gltf"))
    (note,) = result.report["diagnostics"]
    assert (note["code"], note["place"]) == ("MISSING_FILE", "/images/0")
    assert f"a.gltf: /images/0: {note['message']}" in result.stderr


def test_errors_in_a_batch_have_their_codes_and_places_also_from_a_helper(run, tmp_path):
    good, bad = Builder(), Builder()
    good.node(mesh=good.mesh(*box()))
    bad.node(mesh=7)
    (tmp_path / "c.obj").write_text("v 0 0 0\nf 1 2 x\n")
    files = good.write(tmp_path / "a.glb"), bad.write(tmp_path / "b.glb"), "c.obj", "d.glb"
    reports = run("scene-branches", "stats", "--json", *files, status=2).reports
    assert [[(one["code"], one["place"]) for one in report.get("diagnostics", [])] for report in reports] == [
        [], [("INVALID", "/nodes/0/mesh")], [("INVALID", "line 2")], [("MISSING_FILE", "")]]
