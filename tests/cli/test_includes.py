"""The check on the direction of includes."""
import subprocess
import sys
from pathlib import Path

import pytest

from harness import ROOT


def check(file, header):
    Path(file).parent.mkdir(parents=True)
    Path(file).write_text(f"// A comment\n#include {header}\n")
    return subprocess.run([sys.executable, ROOT / "scripts/linting/includes.py", file], capture_output=True, text=True)


@pytest.mark.parametrize("file, header", [
    ("libscene/ops/terrain/a.cpp", '"formats/io/file.h"'),
    ("libscene/ops/terrain/a.cpp", "<formats/io/file.h>"),
    ("libscene/ops/terrain/a.cpp", '"libscene/../formats/io/file.h"'),
    ("libscene/core/a.h", '"libscene/query/pose.h"'),
    ("libscene/mesh/a.h", '"libscene/core/scene.h"'),
    ("libscene/mesh/a.h", '"libscene/picture/picture.h"'),
    ("libscene/ops/terrain.h", '"libscene/ops/compile.h"'),
    ("libscene/new/a.h", '"libscene/core/scene.h"'),
    ("tools/scene-compile/main.cpp", '"libscene/ops/compile/merge.h"'),
    ("formats/io/a.cpp", '"formats/gltf/gltf.h"'),
    ("formats/obj/a.cpp", '"formats/ply/ply.h"'),
    ("libscene/ray/a.cpp", "<simdjson.h>"),
    ("libscene/ray/a.cpp", "<iostream>"),
    ("libscene/ray/a.cpp", "<fstream>"),
    ("formats/gltf/a.cpp", "<assimp/scene.h>"),
    ("formats/gltf/a.cpp", '"tools/common/job.h"'),
    ("tools/scene-pick/main.cpp", '"tools/scene-boxlod/report.h"'),
    ("tools/common/a.cpp", '"tests/support/check.h"')])
def test_an_include_against_the_layout_fails_with_its_place(file, header):
    result = check(file, header)
    assert result.returncode == 1
    assert result.stdout.startswith(f"{file}:2: {header[1:-1]}: ")


@pytest.mark.parametrize("file, header", [
    ("libscene/ops/terrain/a.cpp", '"libscene/query/pose.h"'),
    ("libscene/ops/terrain/a.cpp", "<vector>"),
    ("libscene/ops/compile.cpp", '"libscene/ops/compile/merge.h"'),
    ("formats/assimp/a.cpp", "<assimp/scene.h>"),
    ("tools/scene-pick/main.cpp", '"tools/scene-pick/report.h"'),
    ("tests/libscene/a_test.cpp", '"formats/formats.h"')])
def test_an_include_along_the_layout_passes(file, header):
    assert check(file, header).returncode == 0
