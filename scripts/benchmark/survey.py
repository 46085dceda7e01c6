"""Every subcommand through each interface, at three sizes and on real assets, ranked by how far it is from a plain
rewrite."""
import re
import statistics
from collections import ChainMap
from dataclasses import dataclass
from pathlib import Path

from harness import CORPUS, scene_files
from measure import FOLDER, Cost, in_shell, measure
from scenes import Scenes
from subcommands import SUBCOMMANDS, Subcommand

MOST_GROWTH = 12
FLOOR = SUBCOMMANDS[0]
# Districts, groups or rows, and blocks, rocks or stalls.
GENERATED = {"groups": "/*/*", "parts": "/*/*/*", "group": "#1", "part": "#2"}
REAL = {"groups": "/*", "parts": "type:mesh", "group": "#0", "part": "type:mesh"}


def cost(line: str, source: Path, scenes: Scenes, runs: int, selectors: dict[str, str] = GENERATED) -> Cost | None:
    for name, selector in selectors.items():
        line = line.replace(f"{{{name}}}", f'"{selector}"')
    # 1 is an answer: no ray hit, or the file is not valid.
    return measure(line, ChainMap({"in": source, "out": FOLDER / "ours"}, scenes), runs, worst_status=1)


@dataclass
class Result:
    name: str
    # By interface or size. Nothing where the command failed.
    costs: dict[str, Cost | None]
    floor: Cost | None

    def distance(self) -> float:
        file = self.costs["File"]
        return file.seconds / self.floor.seconds if file and self.floor else 0

    def growth(self) -> tuple[float, float]:
        file, tenth = self.costs["File"], self.costs["1/10"]
        assert file and tenth
        return file.seconds / tenth.seconds, file.megabytes / tenth.megabytes

    def fault(self) -> str:
        if failed := [name for name, cost in self.costs.items() if not cost]:
            return f"FAILED: {', '.join(failed)}"
        return "grows too fast" if max(self.growth()) > MOST_GROWTH else ""


COLUMNS = ["1/1000", "1/10", "File", "Pipe", "Batch", "Library"]
LINE = "{:<42}" + "{:>8}" * 8 + "{:>14}  {}"


def print_result(result: Result) -> None:
    times = [f"{found.seconds * 1000:.0f}" if (found := result.costs.get(name)) else "-" for name in COLUMNS]
    figures = ["-"] * 3
    if (file := result.costs["File"]) and result.costs["1/10"]:
        figures = [f"{file.megabytes:.0f}", f"{result.distance():.1f}x", "{:.1f}x {:.1f}x".format(*result.growth())]
    print(LINE.format(result.name, *times, *figures, result.fault()))


def survey_generated(only: str, scenes: Scenes, runs: int, interfaces: bool) -> bool:
    """Prints the table. False if a command fails, or grows faster than its input."""
    def on(line: str, scene: str, scale: float = 1) -> Cost | None:
        return cost(line, scenes.scaled(scale)[scene], scenes.scaled(scale), runs)

    def costs(command: Subcommand, scene: str) -> dict[str, Cost | None]:
        found = {"1/10": on(command.line("{in}"), scene, 0.1), "File": on(command.line("{in}"), scene)}
        if interfaces:
            found |= {"1/1000": on(command.line("{in}"), scene, 0.001), "Library": on(command.library_line(), scene)}
        if interfaces and command.pipe:
            found["Pipe"] = on(in_shell(f"cat {{in}} | {command.line('-', '')} | cat >{{out}}"), scene)
        if interfaces and command.batch:
            both = on(command.batch_line(str(scenes.twice(scene))), scene)
            found["Batch"] = both and both * 0.5
        return found

    chosen = [(command, scene) for command in SUBCOMMANDS for scene in command.scenes
              if re.search(only, f"{command.name} {scene}")]
    floors = {scene: on(FLOOR.line("{in}"), scene) for scene in {scene for _, scene in chosen} & {*FLOOR.scenes}}
    results = [Result(f"{command.name} {scene}", costs(command, scene), floors.get(scene)) for command, scene in chosen]
    print(f"Times are in ms; a batch holds two files, and its time is for one. The floor is {FLOOR.name}.")
    print(LINE.format("Subcommand", *COLUMNS, "MB", "Floor", "Growth, 10x", ""))
    for result in sorted(results, key=Result.distance, reverse=True):
        print_result(result)
    return not any(result.fault() for result in results)


def survey_real(only: str, scenes: Scenes, runs: int) -> bool:
    """Prints the table. A file may lack what a command asks for; False if a command takes none."""
    files = scene_files(CORPUS / "gltf")
    line = "{:<36}{:>7}{:>8}{:>9}  {}"
    print("Times are in ms. The terrain and the rays are a hundredth of their usual size.")
    print(line.format("Subcommand", "Files", "Median", "Slowest", ""))
    complete = True
    for command in SUBCOMMANDS:
        if not re.search(only, command.name) or command.scenes == ("sites",):
            continue
        costs = {file: cost(command.line("{in}"), file, scenes.scaled(0.01), runs, REAL) for file in files}
        times = sorted((found.seconds * 1000, file.name) for file, found in costs.items() if found)
        complete = complete and bool(times)
        figures = [f"{statistics.median(ms for ms, _ in times):.1f}", f"{times[-1][0]:.0f}",
                   times[-1][1]] if times else ["-", "-", "FAILED"]
        print(line.format(command.name, f"{len(times)}/{len(files)}", *figures), flush=True)
    return complete
