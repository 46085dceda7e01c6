"""Checks that includes point one way through the layers, that tools use only public headers, and that libscene knows
no files, printing or codecs.

Usage, from the project's root: includes.py FILE...
"""
import re
import sys
from functools import cache
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parents[2]

# From the bottom up. A part may include itself and the lines above its own, but not the other parts of its line.
# A part is a folder, and the files of that name beside it.
LAYERS = [
    "libscene/base",
    "libscene/mesh libscene/picture",
    "libscene/core",
    "libscene/query",
    "libscene/edit",
    "libscene/ray",
    "libscene/render",
    "libscene/sound",
    "libscene/ops/pick",
    "libscene/ops/materials",
    "libscene/ops/terrain",
    "libscene/ops/check",
    "libscene/ops/branches libscene/ops/diff",
    "libscene/ops/compile",
    "libscene/ops/box_mesh",
    "libscene/ops/boxlod",
    "formats/io",
    "formats/table formats/image formats/audio",
    "formats/gltf",
    "formats/process formats/conventions",
    "formats/phong formats/snapshot",
    "formats/assimp formats/dae formats/fbx formats/hoverware formats/ifc formats/map formats/obj formats/ply"
    " formats/stl formats/threemf",
    "formats/formats",
    "formats/ops",
    "scene_tools",
    "tools/common examples scripts",
    "tools/scene-[a-z-]+",
    "tests",
]

# A HoverWare file may include a file of any format.
EXCEPTIONS = {("formats/hoverware/parser.cpp", "formats/formats.h")}

# Outside headers that only some folders may include.
CONFINED = {
    r"assimp/.*": ("formats/assimp/",),
    r"(cpl_|gdal|ogr_).*": ("formats/map/gdal/",),
    r"simdjson\.h": ("libscene/base/",),
    r"draco/.*|spng\.h|zlib\.h|turbojpeg\.h|webp/.*|stb_image\.h|sndfile\.hh?|AL/.*": ("formats/",),
    r"toml\+\+/.*": ("formats/ops/inspect/",),
    r"filesystem|[fi]o?stream|cstdio|stdio\.h|unistd\.h|fcntl\.h": ("formats/", "tools/"),
    r"CLI/.*|spdlog/.*": ("tools/common/",),
}

INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)([>"])')


def includes(file: Path) -> Iterator[tuple[int, str, bool]]:
    """The line and header of each include, and whether that header is the project's own."""
    for number, line in enumerate(file.read_text().splitlines(), 1):
        if match := INCLUDE.match(line):
            yield number, match[1], match[2] == '"' or match[1].startswith(("libscene/", "formats/", "tools/"))


def part_of(file: str) -> tuple[int, str] | None:
    """The line of LAYERS that a file belongs to, and its part there."""
    for level, line in enumerate(LAYERS):
        for pattern in line.split():
            if match := re.match(pattern + r"(?=[/.])", file):
                return level, match[0]
    return None


@cache
def public_headers() -> set[str]:
    """Those that the umbrella header leads to, and so are installed."""
    found: set[str] = set()
    pending = ["scene_tools.h"]
    while pending:
        if (header := pending.pop()) not in found:
            found.add(header)
            pending += [name for _, name, ours in includes(ROOT / header) if ours]
    return found


def objection(file: str, header: str, ours: bool) -> str | None:
    if ours and (file, header) not in EXCEPTIONS:
        user, used = part_of(file), part_of(header)
        if ".." in header or not user or not used:
            return "both files must lie in a layer of scripts/linting/includes.py, and be named from the root"
        if used != user and used[0] >= user[0]:
            return f"{user[1]} may not include {used[1]}, which is not below it"
        if user[1].startswith(("tools/scene-", "examples")) and not used[1].startswith("tools/"):
            if header not in public_headers():
                return "it is private: scene_tools.h does not lead to it"
    for pattern, folders in CONFINED.items():
        if re.fullmatch(pattern, header) and not file.startswith((*folders, "tests/")):
            return f"it belongs in {' or '.join(folders)}"
    return None


def main(files: list[str]) -> int:
    faults = [f"{file}:{line}: {header}: {reason}" for file in files for line, header, ours in includes(Path(file))
              if (reason := objection(file, header, ours))]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
