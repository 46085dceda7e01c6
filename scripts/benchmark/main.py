"""Times whole processes beside their peers, checks our output, and says which targets are met.

Exits with 1 if a target is missed or an output is wrong. The scenes and outputs stay in build/bench.
"""
import argparse
import re
import sys
from collections import ChainMap
from pathlib import Path

from checks import Files
from measure import FOLDER, measure
from rows import ROWS, Row
from scenes import Scenes
from survey import survey_generated, survey_real

LINE = "{:<46}{:>10}{:>9}{:>11}{:>9}{:>8}{:>8}  {}"


def report(row: Row, scenes: Scenes, runs: int) -> bool:
    """Prints the row's line. False if it shows a fault."""
    source = row.scene if isinstance(row.scene, Path) else scenes[row.scene]
    files = Files(source, FOLDER / f"ours{row.suffix}", FOLDER / f"peer{row.suffix}")
    ours = measure(row.ours, ChainMap({"in": source, "out": files.ours}, scenes), runs)
    peer = measure(row.peer, ChainMap({"in": source, "out": files.peer}, scenes), runs)
    peer = peer and peer * row.peer_factor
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
    parser.add_argument("--survey", choices=["interfaces", "growth", "real"],
                        help="in place of the rows, times every subcommand; `growth` and `real` only through files")
    options = parser.parse_args()
    FOLDER.mkdir(parents=True, exist_ok=True)
    scenes = Scenes(FOLDER, options.seed, options.scale)
    if options.survey == "real":
        return 0 if survey_real(options.only, scenes, options.runs) else 1
    if options.survey:
        return 0 if survey_generated(options.only, scenes, options.runs, options.survey == "interfaces") else 1
    rows = [row for row in ROWS if re.search(options.only, row.name)]
    if not rows:
        parser.error(f"no row matches {options.only}")
    print("On deep, the peer is ten times our own cost on a tenth of the chain.")
    print(LINE.format("Row", "Ours", "", "Peer", "", "Ratio", "Target", "Result"))
    results = [report(row, scenes, options.runs) for row in rows]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
