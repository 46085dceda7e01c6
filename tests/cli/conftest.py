"""Fixtures of the command-line tests. Every test runs in an empty working directory of its own, `tmp_path`."""
import pytest

pytest.register_assert_rewrite("harness")

from harness import CORPUS, ROOT, run_tool  # noqa: E402


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def run():
    """`run("scene-branches", "stats", "--json", stdin=scene.glb()).report`; see harness/tools.py."""
    return run_tool


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def corpus():
    if not CORPUS.is_dir():
        pytest.skip("../shared/corpus is absent")
    return CORPUS
