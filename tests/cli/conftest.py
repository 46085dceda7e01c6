"""Fixtures of the command-line tests. Every test runs in an empty working directory of its own, `tmp_path`."""
import os
import shutil
import subprocess

import pytest

pytest.register_assert_rewrite("harness")

from harness import BIN, CORPUS, ROOT, run_tool  # noqa: E402

# Assimp's importers leak, and glibc leaks the folders of LOCPATH.
OTHERS_LEAKS = ("libassimp.so", "argz_add_sep")


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def sanitizer_logs(tmp_path_factory):
    """Reports go to files, since on stderr those of a helper, or of a run that is meant to fail, would pass unseen."""
    folder = tmp_path_factory.mktemp("sanitizers")
    for variable in ("ASAN_OPTIONS", "UBSAN_OPTIONS"):
        os.environ[variable] = f"{os.environ.get(variable, '')}:log_path={folder}/report:handle_abort=1"
    (leaks := folder.parent / "leaks").write_text("".join(f"leak:{name}\n" for name in OTHERS_LEAKS))
    os.environ["LSAN_OPTIONS"] = f"suppressions={leaks}:print_suppressions=0"
    return folder


@pytest.fixture(autouse=True)
def no_sanitizer_reports(sanitizer_logs):
    yield
    reports = ""
    for log in list(sanitizer_logs.iterdir()):
        reports += log.read_text(errors="replace")
        log.unlink()
    assert not reports, reports


@pytest.fixture(scope="session")
def run():
    """`run("scene-branches", "stats", "--json", stdin=scene.glb()).report`; see harness/tools.py."""
    return run_tool


@pytest.fixture
def convert(run):
    """A file of any format, as the independent reader sees it after scene-convert."""
    return lambda path, *options: run("scene-convert", path, *options).gltf


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def corpus():
    if not CORPUS.is_dir():
        pytest.skip("../shared/corpus is absent")
    return CORPUS


@pytest.fixture
def shell(examples, tmp_path):
    """Runs a bash script that must succeed, in a copy of examples/ with the tools on PATH."""
    shutil.copytree(examples, tmp_path, dirs_exist_ok=True)
    # OpenAL's null driver keeps `scene-sound play` away from real sound cards.
    environment = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}", "ALSOFT_DRIVERS": "null"}

    def run_script(script):
        done = subprocess.run(["bash", "-euxo", "pipefail", "-c", script], input=b"", capture_output=True,
                              env=environment, timeout=600)
        assert done.returncode == 0, done.stderr.decode(errors="replace")[-2000:]

    return run_script
