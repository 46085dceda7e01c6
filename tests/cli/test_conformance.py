"""The command-line contract of docs/command-line.md, against every tool."""
import json
import os
import pty
import re
import stat
import subprocess
from pathlib import Path

import pytest

from harness import ROOT, Builder, Gltf, box, grid
from harness.commands import COMMANDS, TOOLS

SIGNATURES = {".glb": b"glTF", ".png": b"\x89PNG", ".wav": b"RIFF"}


def each(wanted):
    return pytest.mark.parametrize("command", list(filter(wanted, COMMANDS)), ids=str)


every = each(lambda command: True)
edits = each(lambda command: command.suffix == ".glb")
reports = each(lambda command: not command.suffix)
writers = each(lambda command: command.suffix)
selecting = each(lambda command: command.name != "scene-convert")


def yard(height=1.0):
    scene = Builder()
    root = scene.node("yard")
    scene.node("lawn", root, mesh=scene.mesh(*grid(4, 4), material=scene.material("grass", [0, 0.5, 0])))
    scene.node("crate", root, translation=[0, height, 0], mesh=scene.mesh(*box(), material=scene.material("wood")))
    return scene


@pytest.fixture(autouse=True)
def inputs(working_directory):
    yard().write(Path("yard.glb"))
    yard(2).write(Path("in/a.glb"))
    yard(3).write(Path("in/deeper/b.gltf"))


def files(folder="."):
    return {str(file.relative_to(folder)): file.read_bytes() for file in Path(folder).rglob("*") if file.is_file()}


def test_every_tool_is_in_the_suite():
    assert sorted({command.name.split()[0] for command in COMMANDS}) == TOOLS


@pytest.mark.parametrize("tool", TOOLS)
def test_the_version_is_the_projects(run, tool):
    version = re.search(r"project\(.* VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
    assert version and version[1] in run(tool, "--version").text.split()


def help_examples(text):
    heading, *examples = text.partition("\n\n")[0].splitlines()
    assert heading == "Examples:" and examples
    return examples


@pytest.mark.parametrize("tool", TOOLS)
def test_help_opens_with_examples_that_work(run, shell, tool):
    overview = run(tool, "--help").text
    listing = overview.partition("\nSubcommands")[2].partition("\n\n")[0]
    subcommands = re.findall(r"^  (\S+) ", listing, re.MULTILINE)
    pages = [help_examples(run(tool, name, "--help").text) for name in subcommands] + [help_examples(overview)]
    shell("\n".join(dict.fromkeys(example for page in pages for example in page)))


@every
def test_no_input_and_a_dash_are_stdin(command):
    glb = yard().glb()
    assert command(stdin=glb).stdout == command("-", stdin=glb).stdout != b""


@writers
def test_stdout_holds_only_the_result(command):
    assert command("yard.glb", "-o", f"out{command.suffix}").stdout == b""
    written = Path(f"out{command.suffix}").read_bytes()
    assert written.startswith(SIGNATURES[command.suffix])
    assert command("yard.glb", "-v").stdout == command("-o", "-", stdin=yard().glb()).stdout == written


@every
def test_gltf_is_known_by_its_content(command):
    # The specification forbids a BOM, and the validator repairs nothing.
    mark = b"" if command.name == "scene-validate" else b"\xef\xbb\xbf"
    text = json.dumps(json.loads(yard().gltf()), indent=1).replace("\n", "\r\n")
    Path("YARD.DAT").write_bytes(mark + text.encode())
    assert command("YARD.DAT").stdout and command(stdin=yard().gltf()).stdout


@edits
def test_the_format_follows_the_extension_or_the_option(command):
    command("yard.glb", "-o", "OUT.GLTF")
    assert json.loads(Path("OUT.GLTF").read_bytes())["asset"]["version"] == "2.0"
    assert json.loads(command("yard.glb", "--format", "gltf").stdout)["buffers"][0]["uri"].startswith("data:")


@writers
def test_binary_is_never_written_to_a_terminal(command):
    screen, terminal = pty.openpty()
    done = subprocess.run(command.line("yard.glb"), stdout=terminal, stderr=subprocess.PIPE, text=True)
    os.write(terminal, b"end")
    assert os.read(screen, 100) == b"end"
    assert done.returncode == 2 and "terminal" in done.stderr and done.stderr.count("\n") == 1


@every
def test_a_closed_pipe_ends_the_run_quietly(command):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(command.line("yard.glb", "-q"), stdout=writer, stderr=subprocess.PIPE)
    assert done.stderr == b"" and done.returncode in (0, -13)


@every
def test_a_full_disk_is_an_error(command):
    with open("/dev/full", "wb") as full:
        done = subprocess.run(command.line("yard.glb", "-q"), stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2 and done.stderr.count(b"\n") == 1


@writers
def test_devices_fifos_and_links_are_written_through(command):
    expected = command("yard.glb").stdout
    os.mkfifo("fifo")
    reader = os.open("fifo", os.O_RDONLY | os.O_NONBLOCK)
    command("yard.glb", "-o", "fifo")
    assert os.read(reader, 1 << 20) == expected and stat.S_ISFIFO(os.lstat("fifo").st_mode)
    Path("target").write_text("old")
    Path("link").symlink_to("target")
    command("yard.glb", "-o", "link")
    assert Path("link").is_symlink() and Path("target").read_bytes() == expected
    # Only now, when the FIFO has shown that the device will not be replaced.
    assert command("yard.glb", "-o", "/dev/null").stdout == b""


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"], check=True)
    environment = {"LOCPATH": str(folder), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["/usr/bin/printf", "%.1f", "1"], env=environment) == b"1,0"
    return environment


@every
def test_the_output_depends_on_neither_the_locale_nor_the_threads(command, german):
    assert command("yard.glb", "-j", 1, env=german).stdout == command("yard.glb", "-j", 4, env={}).stdout


@writers
def test_a_batch_keeps_relative_paths_and_containers(command):
    command("in", "--out-dir", "out")
    results = {name for name in files("out") if not name.endswith(".bin")}
    if command.suffix == ".glb":
        assert results >= {"a.glb", "deeper/b.gltf"} and Gltf(Path("out/deeper/b.gltf")).buffer(0)
    else:
        assert results == {f"a{command.suffix}", f"deeper/b{command.suffix}"}
    assert files("out")[f"a{command.suffix}"] == command("in/a.glb").stdout


@writers
def test_one_bad_file_does_not_stop_the_rest(command):
    Path("bad.glb").write_bytes(b"glTF")
    assert "bad.glb" in command("bad.glb", "yard.glb", "--out-dir", "out", "-q", status=2).error
    assert list(files("out")) == [f"yard{command.suffix}"]


@writers
def test_two_inputs_never_share_an_output(command):
    yard(5).write(Path("other/a.glb"))
    assert "other/a.glb" in command("in", "other", "--out-dir", "out", "-q", status=2).error
    assert command("yard.glb", "in/a.glb", "-o", f"one{command.suffix}", status=2).error
    assert not Path(f"one{command.suffix}").exists()


@edits
def test_in_place_replaces_each_input_and_keeps_its_mode(command):
    expected = command("in/a.glb").stdout
    Path("in/a.glb").chmod(0o640)
    command("in", "--in-place")
    assert Path("in/a.glb").read_bytes() == expected and Path("in/a.glb").stat().st_mode & 0o777 == 0o640
    assert Path("in/deeper/b.gltf").read_bytes().startswith(b"{")


@edits
def test_in_place_refuses_formats_that_would_lose_data(command):
    Path("face.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 3 2\n")
    before = files()
    assert "--in-place" in command("face.obj", "--in-place", status=2).error
    assert files() == before


@reports
def test_json_is_one_line_for_each_input_in_order(command):
    names = ["yard.glb", "in/deeper/b.gltf", "in/a.glb"]
    Path("list.txt").write_bytes(b"\xef\xbb\xbf" + "\r\n\r\n".join(names).encode())
    assert [report["file"] for report in command(*names, "--json").reports] == names
    assert [report["file"] for report in command("--files-from", "list.txt", "--json").reports] == names


@writers
def test_json_reports_on_a_written_file(command):
    assert command("yard.glb", "-o", f"out{command.suffix}", "--json").report["file"] == "yard.glb"
    assert command("yard.glb", "--json", status=2).error


@every
def test_names_cannot_steer_a_terminal(command):
    Path("yard.glb").write_bytes(yard().gltf().replace(b"crate", rb"crate\u001b[2J").replace(b"wood", rb"\u001b[2J"))
    found, missed = command("yard.glb", "-v"), command("yard.glb", "--select", "crate?[2", status=2)
    assert "\x1b" not in found.stderr + missed.stderr + ("" if command.suffix else found.text)


@selecting
def test_a_selector_that_matches_nothing_suggests_a_name(command):
    assert "'crate'" in command("yard.glb", "--select", "crat", status=2).error


@selecting
def test_every_form_of_selector_means_the_same_node(command):
    forms = ["crate", "cr*", "/yard/crate", "/**/crate", "#2", "material:wo*"]
    results = {command("yard.glb", "--select", form).stdout for form in forms}
    assert results == {command("yard.glb", "--select", "type:mesh", "--exclude", "lawn").stdout}


@every
def test_another_scene_is_chosen_by_name_or_index(command):
    scene = yard()
    scene.json["scenes"] = [{}, {"name": "garden", "nodes": [0]}]
    assert command("--scene", "garden", stdin=scene.glb()).stdout == command("--scene", 1, stdin=scene.glb()).stdout
    assert "cellar" in command("--scene", "cellar", stdin=scene.glb(), status=2).error


@every
def test_an_unknown_option_or_a_missing_file_is_one_line(command):
    assert "--frobnicate" in command("yard.glb", "--frobnicate", status=2).error
    assert "gone.glb" in command("gone.glb", status=2).error


def spoiled(array, index, **members):
    scene = yard()
    scene.json[array][index].update(members)
    return scene.glb()


BAD_INPUTS = {
    "empty": b"",
    "noise": bytes(range(256)),
    "cut-header": yard().glb()[:10],
    "cut-json": yard().glb()[:200],
    "cut-binary": yard().glb()[:-40],
    "cut-text": yard().gltf()[:300],
    "not-gltf": b'{"name": "a package"}',
    "nested": b'{"asset":{"version":"2.0"},"extras":' + b"[" * 100_000 + b"]" * 100_000 + b"}",
    "cycle": spoiled("nodes", 2, children=[0]),
    "own-child": spoiled("nodes", 2, children=[2]),
    "two-parents": spoiled("nodes", 1, children=[2]),
    "no-such-child": spoiled("nodes", 1, children=[99]),
    "negative-mesh": spoiled("nodes", 1, mesh=-1),
    "wrong-type": spoiled("nodes", 1, translation="up"),
    "infinite": yard(7.5).gltf().replace(b"7.5", b"1e999"),
    "long-accessor": spoiled("accessors", 0, count=2 ** 40),
    "long-view": spoiled("bufferViews", 0, byteOffset=2 ** 32),
}


@every
@pytest.mark.parametrize("fault", BAD_INPUTS)
def test_bad_input_is_one_line_and_touches_no_file(command, fault):
    Path("bad.glb").write_bytes(BAD_INPUTS[fault])
    if command.name == "scene-validate":  # Bad input is what it is there to report on.
        assert "bad.glb: error: " in command("bad.glb", status=1).text
        return
    output = Path(f"out{command.suffix}")
    output.write_text("an earlier result")
    before = files()
    assert "bad.glb" in command("bad.glb", "-o", output, status=2).error
    assert files() == before
