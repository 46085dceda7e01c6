"""Runs fuzz targets, each for an amount of processor time. What they learn and find stays in the build folder."""
import argparse
import contextlib
import hashlib
import itertools
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))

import seeds  # noqa: E402
from harness import ROOT  # noqa: E402

LONGEST_INPUT = 12_000
# Each target's seeds, and the sources whose strings make its dictionary.
TARGETS = {
    "gltf": (seeds.gltf, ["formats/gltf"]),
    "imports": (seeds.imports, ["formats/hoverware", "formats/ply", "formats/threemf", "formats/assimp"]),
    "data": (seeds.data, ["formats/map", "formats/table", "formats/image"]),
}
EDGE_VALUES = ["-1", "65536", "2147483648", "4294967295", "1099511627776", "1e38", "1e308", "1e-320", "nan", "null"]


def dictionary(folders: list[str]) -> str:
    sources = "".join(file.read_text() for folder in folders for file in (ROOT / folder).rglob("*.*"))
    words = sorted({*re.findall(r'"([\w:-]{2,40})"', sources), *EDGE_VALUES})
    return "".join(f'"{word}"\n' for word in words)


def prepare(target: str, folder: Path, real_files: list[Path]) -> None:
    make, sources = TARGETS[target]
    for name in ("corpus", "files"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    (folder / "dictionary").write_text(dictionary(sources))
    with contextlib.chdir(folder / "files"):
        seeds.write_parts()
        found = (seeds.found_in(place, target, LONGEST_INPUT) for place in real_files)
        for format, content in seeds.unpacked(itertools.chain(make(), *found)):
            seed = format.encode() + b"\n" + content
            (folder / "corpus" / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


def processor_seconds(process: subprocess.Popen) -> float:
    user, system = Path(f"/proc/{process.pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def fuzz(program: Path, folder: Path, seconds: float) -> bool:
    options = [f"-dict={folder}/dictionary", f"-artifact_prefix={folder}/", f"-max_len={LONGEST_INPUT}", "-timeout=60",
               "-print_final_stats=1", f"-runs={-1 if seconds else 0}"]
    used = 0.0
    with (folder / "log").open("w") as log:
        process = subprocess.Popen([program, *options, folder / "corpus"], cwd=folder / "files", stderr=log)
        while process.poll() is None:
            # libFuzzer's own limit goes by the clock, which says little on a busy machine.
            if 0 < seconds <= (used := processor_seconds(process)):
                process.send_signal(signal.SIGUSR1)
            time.sleep(0.5)
    text = (folder / "log").read_text(errors="replace")
    if process.returncode != 0:
        print(f"{text[-8000:]}\n{program.name}: failed; the input and the log are in {folder}", flush=True)
        return False
    runs = re.findall(r"number_of_executed_units: (\d+)", text)[-1]
    print(f"{program.name}: clean after {runs} inputs and {used:.0f} s of processor time", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", default=list(TARGETS), help=f"of {', '.join(TARGETS)}; all by default")
    parser.add_argument("--seconds", type=float, default=600, help="for each target; 0 only replays what is known")
    parser.add_argument("--seeds", type=Path, action="append", default=[], help="a folder of real files to start from")
    parser.add_argument("--programs", type=Path, default=ROOT / "build-sanitizers/tests/fuzz", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    programs = arguments.programs.resolve()
    for target in arguments.targets:
        prepare(target, programs / target, [folder.resolve() for folder in arguments.seeds])
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = [pool.submit(fuzz, programs / f"fuzz-{target}", programs / target, arguments.seconds)
                   for target in arguments.targets]
    return 0 if all(result.result() for result in results) else 1


if __name__ == "__main__":
    sys.exit(main())
