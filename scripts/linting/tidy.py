"""Runs clang-tidy on all cores, skipping each source that has passed before with the same contents.

Usage, from the project's root: tidy.py FILE...
A header is checked through the sources that include it, so naming one adds the source beside it.
"""
import hashlib
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from includes import includes

TIDY = "clang-tidy-19"
DATABASE = Path("build/tidy")
PASSES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "scene-tools" / "clang-tidy"


def inputs(source: Path) -> set[Path]:
    """The project's files that decide the result."""
    found = {config for folder in source.parents if (config := folder / ".clang-tidy").exists()}
    pending = [source]
    while pending:
        file = pending.pop()
        if file not in found and file.exists():
            found.add(file)
            pending += [Path(header) for _, header, ours in includes(file) if ours]
    return found


def passes(source: Path, version: str) -> bool:
    contents = [(str(file), file.read_bytes()) for file in sorted(inputs(source))]
    stamp = PASSES / hashlib.sha256(repr((version, contents)).encode()).hexdigest()
    if stamp.exists():
        return True
    done = subprocess.run([TIDY, "-p", DATABASE, "--quiet", source], capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout + done.stderr, end="", flush=True)
        return False
    stamp.touch()
    return True


def main(files: list[str]) -> int:
    PASSES.mkdir(parents=True, exist_ok=True)
    # Clang cannot read GCC's precompiled headers. Without them, each source must also include what it uses.
    DATABASE.mkdir(exist_ok=True)
    commands = Path("build/compile_commands.json").read_text()
    (DATABASE / "compile_commands.json").write_text(re.sub(r" -include \S*cmake_pch\.hxx", "", commands))
    version = subprocess.check_output([TIDY, "--version"], text=True).splitlines()[0]
    sources = sorted({source for file in files if (source := Path(file).with_suffix(".cpp")).exists()})
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda source: passes(source, version), sources))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
