"""The project works from outside its checkout: installed, packaged and fetched."""
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from harness import BIN, ROOT, Gltf, bounds, decode_png
from harness.commands import TOOLS

BUILD = BIN.parent
pytestmark = pytest.mark.skipif(BUILD != ROOT / "build", reason="only the release build is packaged")
TOWN = ROOT / "examples/town.glb"
PIPELINE = f"""
scene-convert {TOWN} -o town.dae
scene-branches extract town.dae --select 'house_*' |
    scene-align-terrain --terrain {ROOT}/examples/hills.glb --select 'house_*' --include-terrain |
    scene-collect-materials dedupe | scene-boxlod --select 'house_*' | scene-render-offscreen --size 64x64 -o town.png
"""


def call(*command, **options):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has been moved since."""
    folder = tmp_path_factory.mktemp("prefix")
    call("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def check_pipeline(prefix, folder):
    call("bash", "-euo", "pipefail", "-c", PIPELINE, cwd=folder, env={"PATH": f"{prefix}/bin:/usr/bin:/bin"})
    assert len(np.unique(decode_png(folder / "town.png"))) > 50


def check_example(folder, *options):
    call("cmake", "-GNinja", "-S", ROOT / "examples/library", "-B", folder, *options)
    call("cmake", "--build", folder, "--target", "lift", "--parallel", os.cpu_count())
    call(folder / "lift", TOWN, folder / "lifted.glb")
    assert np.allclose(bounds(Gltf(folder / "lifted.glb")) - bounds(Gltf(TOWN)), [0, 1, 0])


def complete(prefix, *words):
    script = f""". {prefix}/share/bash-completion/completions/$1
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _$1 $1 {words[-1]} {words[-2]}; echo ${{COMPREPLY[*]}}"""
    return call("bash", "-c", script, "-", *words).split()


def test_the_installed_tools_run_a_pipeline(prefix, tmp_path):
    check_pipeline(prefix, tmp_path)


def test_the_package_depends_on_its_libraries_and_runs_a_pipeline(tmp_path):
    call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    package, = tmp_path.glob("*.deb")
    depends = call("dpkg-deb", "--field", package, "Depends")
    assert "libassimp" in depends and "libembree" in depends and "-dev" not in depends
    call("dpkg-deb", "--extract", package, tmp_path / "root")
    check_pipeline(tmp_path / "root/usr", tmp_path)


@pytest.mark.parametrize("tool", TOOLS)
def test_each_tool_has_a_manual_page_and_completions(prefix, tool):
    page = subprocess.run(["groff", "-man", "-Tascii", "-P-cbou", "-ww", prefix / f"share/man/man1/{tool}.1"],
                          capture_output=True, text=True, check=True)
    assert page.stderr == "" and "--search-path DIR" in page.stdout
    assert complete(prefix, tool, "x", "--sel") == ["--select"]
    call("zsh", "-n", prefix / f"share/zsh/vendor-completions/_{tool}")


def test_completion_knows_subcommands_and_their_choices(prefix):
    assert complete(prefix, "scene-branches", "ext") == ["extract"]
    assert complete(prefix, "scene-branches", "transform", "--tr") == ["--translate"]
    assert complete(prefix, "scene-align-terrain", "--contact", "f") == ["footprint"]


def test_a_program_builds_against_the_installed_library(prefix, tmp_path):
    check_example(tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")


def test_a_plug_in_imports_selects_checks_compiles_and_splits_in_an_empty_environment(prefix, tmp_path):
    call("cmake", "-GNinja", "-S", ROOT / "examples/plugin", "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    call("cmake", "--build", tmp_path)
    call(BIN / "scene-convert", TOWN, "-o", "town.fbx")
    host = "import ctypes; print(ctypes.CDLL('./libprepare.so').prepare(b'town.fbx', b'house_*', b'parts', {}))"
    assert [call(sys.executable, "-c", host.format(most), env={}) for most in (10, 100_000)] == ["1\n", "0\n"]
    town = Gltf(TOWN)
    houses = [name for name in town.names() if name and name.startswith("house_")]
    assert sorted(part.stem for part in (tmp_path / "parts").glob("*.glb")) == sorted(houses)
    assert len(Gltf(tmp_path / "parts/house_1.glb")["nodes"]) < len(town.node("house_1")["children"])


def test_only_public_headers_are_installed(prefix):
    installed = {header.relative_to(prefix / "include/scene-tools").as_posix() for header in prefix.rglob("*.h")}
    assert {"scene_tools.h", "formats/formats.h", "libscene/core/nodes.h"} <= installed
    assert not [header for header in installed if header.startswith("libscene/ops/") and header.count("/") > 2]


def test_a_program_builds_with_the_library_fetched_from_git():
    # Fixed paths let the compiler cache serve the next run.
    folder = BUILD / "fetched"
    shutil.rmtree(folder, ignore_errors=True)
    repository = folder / "repository"
    for part in ("cmake", "libscene", "formats", "tools"):
        shutil.copytree(ROOT / part, repository / part)
    for file in ("CMakeLists.txt", "README.md", "scene_tools.h"):
        shutil.copy(ROOT / file, repository)
    call("git", "init", "-b", "main", cwd=repository)
    call("git", "add", ".", cwd=repository)
    call("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "Copy", cwd=repository)
    check_example(folder, f"-DSCENE_TOOLS_GIT=file://{repository}")
