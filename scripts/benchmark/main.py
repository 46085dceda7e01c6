"""Times whole processes beside their peers, checks our output, and says which targets are met.

Exits with 1 if a target is missed or an output is wrong. The scenes and outputs stay in build/bench.
"""
import argparse
import json
import re
import shlex
import subprocess
import sys
from collections import ChainMap
from dataclasses import dataclass
from pathlib import Path

from checks import Files
from rows import ROWS, Row
from scenes import Scenes

FOLDER = Path("build/bench")
LINE = "{:<46}{:>10}{:>9}{:>11}{:>9}{:>8}{:>8}  {}"


@dataclass
class Cost:
    seconds: float
    megabytes: float

    def cells(self) -> list[str]:
        return [f"{self.seconds * 1000:.1f} ms", f"{self.megabytes:.0f} MB"]


def measure(template: str, files: ChainMap[str, Path], runs: int, factor: float = 1) -> Cost | None:
    """The median time and the peak memory, or nothing if the command fails or writes no output."""
    command = [word.format_map(files) for word in template.split()]
    memory, times = FOLDER / "memory.txt", FOLDER / "times.json"
    files["out"].unlink(missing_ok=True)
    # This run also warms the cache.
    first = subprocess.run(["time", "-f", "%M", "-o", memory, *command], capture_output=True)
    if first.returncode != 0 or not files["out"].exists():
        return None
    # Without an old output to replace, neither side waits for the file system to flush or free one.
    subprocess.run(["hyperfine", "--shell=none", f"--runs={runs}", f"--prepare=rm -f {files['out']}",
                    f"--export-json={times}", shlex.join(command)], capture_output=True, check=True)
    seconds = json.loads(times.read_text())["results"][0]["median"]
    return Cost(seconds * factor, int(memory.read_text()) * 1024 / 1e6 * factor)


def report(row: Row, scenes: Scenes, runs: int) -> bool:
    """Prints the row's line. False if it shows a fault."""
    source = row.scene if isinstance(row.scene, Path) else scenes[row.scene]
    files = Files(source, FOLDER / f"ours{row.suffix}", FOLDER / f"peer{row.suffix}")
    ours = measure(row.ours, ChainMap({"in": source, "out": files.ours}, scenes), runs)
    peer = measure(row.peer, ChainMap({"in": source, "out": files.peer}, scenes), runs, row.peer_factor)
    faults = []
    if not ours:
        faults.append("FAILED")
    elif not peer and not isinstance(row.scene, Path):
        # Only a real file may be beyond a peer.
        faults.append("PEER FAILED")
    elif not row.check(files):
        faults.append("WRONG OUTPUT")
    if ours and peer and peer.seconds < row.target * ours.seconds:
        faults.append("missed time")
    if ours and peer and ours.megabytes > row.memory * peer.megabytes:
        faults.append("missed memory")
    costs = [cell for cost in (ours, peer) for cell in (cost.cells() if cost else ["-", "-"])]
    ratio = f"{peer.seconds / ours.seconds:.1f}x" if ours and peer else "-"
    verdict = ", ".join(faults) or ("met" if peer else "the peer failed")
    print(LINE.format(row.name, *costs, ratio, f"{row.target:g}x", verdict), flush=True)
    return not faults


def main() -> int:
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="for the generated scenes")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the size of the generated scenes")
    parser.add_argument("--only", default="", metavar="REGEX", help="rows by name, such as 'move|render town'")
    parser.add_argument("--runs", type=int, default=5, help="timed runs of each command")
    options = parser.parse_args()
    rows = [row for row in ROWS if re.search(options.only, row.name)]
    if not rows:
        parser.error(f"no row matches {options.only}")
    FOLDER.mkdir(parents=True, exist_ok=True)
    scenes = Scenes(FOLDER, options.seed, options.scale)
    print("On deep, the peer is ten times our own cost on a tenth of the chain.")
    print(LINE.format("Row", "Ours", "", "Peer", "", "Ratio", "Target", "Result"))
    results = [report(row, scenes, options.runs) for row in rows]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
