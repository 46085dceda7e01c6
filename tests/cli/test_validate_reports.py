"""scene-validate's reports, read by the kinds of program that they are for."""
import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from harness import Builder, box

NAME = "<img src=x onerror=\"document.title='run'\"> & 100%\n::error::\x1b[2J\uffff"
FILE = "<b>a,b:c&.glb"
RULES = ("--node-names", "crate")


@pytest.fixture(autouse=True)
def inputs(working_directory):
    for file, name in (FILE, NAME), ("good.glb", "crate"):
        scene = Builder()
        scene.node(name, mesh=scene.mesh(*box(), material=scene.material("red", [1, 0, 0])))
        scene.write(Path(file))


def test_text_has_a_line_for_each_finding_and_each_file(run):
    finding, *verdicts = run("scene-validate", FILE, "good.glb", *RULES, status=1).text.splitlines()
    assert finding.startswith(f"{FILE}: error: /nodes/0: ") and finding.endswith("[NODE_NAMES]")
    assert "\x1b" not in finding
    assert verdicts == [f"{FILE}: not valid (1 error)", "good.glb: valid (no issues)", "1 of 2 files valid"]


@pytest.mark.parametrize("form", ["text", "github", "junit", "sarif"])
def test_infos_are_listed_on_request(run, form):
    scene = Builder()
    scene.node("socket")
    assert "NODE_EMPTY" not in run("scene-validate", "--format", form, stdin=scene.glb()).text
    assert "NODE_EMPTY" in run("scene-validate", "--format", form, "--infos", stdin=scene.glb()).text


def test_junit_has_a_case_for_each_input_even_a_missing_one(run):
    Path(os.fsdecode(b"\xff.glb")).write_bytes(Path("good.glb").read_bytes())
    xml = run("scene-validate", FILE, "good.glb", os.fsdecode(b"\xff.glb"), "gone.glb", *RULES, "--format", "junit",
              status=2).stdout
    (suite,) = ElementTree.fromstring(xml)
    assert (suite.get("tests"), suite.get("failures")) == ("4", "2")
    assert [(case.get("name"), case.find("failure") is None) for case in suite] == [
        (FILE, False), ("good.glb", True), ("\ufffd.glb", True), ("gone.glb", False)]
    assert NAME.partition("\n")[0] in suite.findtext("testcase/failure", "")


def test_sarif_is_one_log_whose_results_name_their_rules_and_files(run):
    log = json.loads(run("scene-validate", ".", *RULES, "--format", "sarif", status=1).stdout)
    ((result,), rules), = [(each["results"], each["tool"]["driver"]["rules"]) for each in log["runs"]]
    assert (log["version"], result["level"], rules) == ("2.1.0", "error", [{"id": result["ruleId"]}])
    uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert Path(unquote(uri)) == Path(FILE) and not set(uri) & set("<>:")


def test_a_name_cannot_add_a_github_command(run):
    (line,) = run("scene-validate", FILE, "good.glb", *RULES, "--format", "github", status=1).text.splitlines()
    assert line.startswith("::error file=<b>a%2Cb%3Ac&.glb,title=NODE_NAMES::/nodes/0: ") and "100%25" in line


def test_out_dir_gives_each_input_a_whole_document(run):
    run("scene-validate", FILE, "good.glb", "--format", "junit", "--out-dir", "out")
    assert ElementTree.parse("out/good.junit").getroot().get("tests") == "1"


@pytest.mark.parametrize("name, form", [("a.xml", "junit"), ("a.SARIF", "sarif"), ("a.json", "json"), ("a", "text")])
def test_the_format_follows_the_name_of_the_output(run, name, form):
    run("scene-validate", "good.glb", "-o", name)
    assert Path(name).read_bytes() == run("scene-validate", "good.glb", "--format", form).stdout


@pytest.mark.parametrize("option", ["--html", "-o"])
def test_a_report_never_replaces_a_scene(run, option):
    before = Path("good.glb").read_bytes()
    assert "good.glb" in run("scene-validate", option, "good.glb", FILE, status=2).error
    assert Path("good.glb").read_bytes() == before


def test_an_unknown_format_is_refused(run):
    assert "sarif" in run("scene-validate", "good.glb", "--format", "xml", status=2).error


# The report allows no script, so a page around it does the looking.
PROBE = """<iframe src="report.html" width="900" height="700" onload="look(this.contentDocument)"></iframe>
<script>function look(page) {
  const shown = () => [...page.querySelectorAll('h2')].filter(h => h.offsetHeight).map(h => h.textContent);
  const centres = [...page.images].map(image => {
    const canvas = document.createElement('canvas').getContext('2d');
    canvas.drawImage(image, 0, 0, 100, 100);
    return [...canvas.getImageData(50, 60, 1, 1).data];
  });
  const before = shown();
  page.querySelector('label').click();
  document.body.textContent = JSON.stringify({before, after: shown(), centres, title: page.title,
    text: page.body.innerText, fetched: page.defaultView.performance.getEntriesByType('resource').length});
}</script>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_the_page_works_in_a_browser(run, tmp_path):
    Path("cut.glb").write_bytes(b"glTF")
    run("scene-validate", "good.glb", FILE, "cut.glb", *RULES, "--html", "report.html", status=1)
    Path("probe.html").write_text(PROBE)
    dom = subprocess.run(
        ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--allow-file-access-from-files",
         f"--user-data-dir={tmp_path / 'profile'}", *["--no-sandbox"] * (os.geteuid() == 0), "--dump-dom",
         (tmp_path / "probe.html").as_uri()], capture_output=True, text=True, timeout=300, check=True).stdout
    seen = json.loads(html.unescape(re.findall(r"<body>(.*)</body>", dom, re.DOTALL)[0]))
    assert (seen["before"], seen["after"]) == ([FILE, "cut.glb", "good.glb"], [FILE, "cut.glb"])
    assert [red > 2 * green for red, green, _, _ in seen["centres"]] == [True, True]
    assert (seen["title"], seen["fetched"]) == ("scene-validate", 0)
    assert "1 of 3 files valid" in seen["text"] and NAME.partition("\n")[0] in seen["text"]
