"""Checks that includes point one way: tools to formats to libscene, which knows no JSON, Assimp, files or printing.

Usage, from the project's root: includes.py FILE...
"""
import re
import sys
from pathlib import Path
from typing import Iterator

# For each folder, the project's folders that it may include.
LAYERS = {
    "libscene/core/": ("libscene/core/",),
    "libscene/mesh/": ("libscene/base/math.h", "libscene/base/parallel.h", "libscene/mesh/"),
    "libscene/query/": ("libscene/core/", "libscene/query/"),
    "libscene/": ("libscene/",),
    "formats/": ("libscene/", "formats/"),
    "tools/": ("libscene/", "formats/", "tools/common/"),
    "examples/": ("libscene/", "formats/"),
    "scripts/": ("libscene/", "formats/"),
    "tests/": ("libscene/", "formats/", "tools/", "tests/"),
}

# Outside headers that only some folders may include.
CONFINED = {
    r"assimp/.*": ("formats/assimp/",),
    r"(gdal|ogr_|cpl_).*": ("formats/gdal/",),
    r"simdjson\.h|spng\.h|zlib\.h|turbojpeg\.h|webp/.*|sndfile\.hh?|AL/.*": ("formats/",),
    r"filesystem|[fi]o?stream|cstdio|stdio\.h|unistd\.h|fcntl\.h": ("formats/", "tools/"),
    r"toml\+\+/.*": ("tools/scene-validate/",),
    r"CLI/.*|spdlog/.*": ("tools/common/",),
}

INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)([>"])')


def includes(file: Path) -> Iterator[tuple[int, str, bool]]:
    """The line and header of each include, and whether that header is the project's own."""
    for number, line in enumerate(file.read_text().splitlines(), 1):
        if match := INCLUDE.match(line):
            yield number, match[1], match[2] == '"' or match[1].startswith(tuple(LAYERS))


def objection(file: str, header: str, ours: bool) -> str | None:
    if ours:
        allowed = next((folders for layer, folders in LAYERS.items() if file.startswith(layer)), ())
        if ".." in header or not header.startswith((*allowed, f"{Path(file).parent}/")):
            return f"this file may include only {', '.join(allowed)}, by their path from the root"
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
