"""Every subcommand through each interface and at three sizes, ranked by its distance from a plain rewrite."""
import re
from collections import ChainMap
from dataclasses import dataclass

from measure import FOLDER, Cost, in_shell, measure
from scenes import Scenes

# The selectors suit both scenes: districts or groups, and blocks or rocks.
GROUPS, PARTS = "--select '/*/*'", "--select '/*/*/*'"
GROUND = "--terrain {terrain} --on-miss keep"
MOST_GROWTH = 12
LINE = "{:<44}{:>9}{:>9}{:>9}{:>9}{:>9}{:>8}{:>8}{:>14}"


@dataclass
class Subcommand:
    name: str
    options: str = ""
    # Which of the interfaces it has, beside a file.
    pipe: bool = True
    batch: bool = True
    output: str = "-o {out}"
    # The scenes that it is run on.
    scenes: tuple[str, ...] = ("city", "heavy")


def report(name: str, options: str = "") -> Subcommand:
    return Subcommand(name, f"{options} --json")


def to_folder(name: str, options: str = "") -> Subcommand:
    return Subcommand(name, options, pipe=False, batch=False, output="--out-dir {out}")


SUBCOMMANDS = [
    Subcommand("scene-convert"),
    report("scene-branches tree"),
    report("scene-branches stats"),
    report("scene-branches find", PARTS),
    report("scene-branches objects"),
    Subcommand("scene-branches diff", "{in} --json", batch=False),
    Subcommand("scene-branches extract", "--select '#1'"),
    to_folder("scene-branches split", GROUPS),
    Subcommand("scene-branches remove", "--select '#1'"),
    Subcommand("scene-branches strip", "--type mesh --select '#1'"),
    Subcommand("scene-branches transform", f"{PARTS} --rotate 0,30,0"),
    Subcommand("scene-branches detach", PARTS),
    Subcommand("scene-branches reparent", f"{PARTS} --parent '#1'"),
    Subcommand("scene-branches group", f"{PARTS} --name all"),
    Subcommand("scene-branches add", "{in}"),
    Subcommand("scene-branches rename", "--from '*_*' --to '*-*'"),
    Subcommand("scene-branches set", f"{PARTS} --extra checked=true"),
    report("scene-collect-materials list"),
    Subcommand("scene-collect-materials dedupe"),
    Subcommand("scene-collect-materials assign", "--select '#1' --material '#0' --inherit"),
    Subcommand("scene-collect-materials library", batch=False),
    report("scene-collect-materials textures"),
    Subcommand("scene-align-terrain place", f"{GROUND} {PARTS}"),
    Subcommand("scene-align-terrain project", f"{GROUND} --select '#2' --direction 0,-1,0"),
    Subcommand("scene-align-terrain drape", f"{GROUND} --select '#2'"),
    Subcommand("scene-align-terrain shadow", f"{GROUND} --select '#2' --direction 1,-2,1"),
    Subcommand("scene-align-terrain points", GROUND, batch=False, scenes=("sites",)),
    Subcommand("scene-pick", "--rays {rays} --json", scenes=("city", "terrain")),
    Subcommand("scene-boxlod"),
    Subcommand("scene-compile"),
    Subcommand("scene-render-offscreen", "--format png"),
    report("scene-sound list"),
    Subcommand("scene-sound add", "--audio examples/chime.wav --select '#1'"),
    Subcommand("scene-sound render", "--duration 1 --format wav"),
    report("scene-validate"),
]


@dataclass
class Result:
    name: str
    # Through a file: at a thousandth of the size, a tenth, and in full.
    small: Cost | None
    tenth: Cost | None
    file: Cost | None
    pipe: Cost | None
    batch: Cost | None
    floor: Cost | None

    def distance(self) -> float:
        return self.file.seconds / self.floor.seconds if self.file and self.floor else 0

    def growth(self) -> tuple[float, float]:
        assert self.file and self.tenth
        return self.file.seconds / self.tenth.seconds, self.file.megabytes / self.tenth.megabytes

    def line(self) -> str:
        if not (self.file and self.tenth):
            return f"{self.name}: FAILED"
        times = [f"{cost.seconds * 1000:.0f}" if cost else "-"
                 for cost in (self.small, self.tenth, self.file, self.pipe, self.batch)]
        growth = "{:.1f}x {:.1f}x".format(*self.growth())
        return LINE.format(self.name, *times, f"{self.file.megabytes:.0f}", f"{self.distance():.1f}x", growth)


def survey(only: str, scenes: Scenes, runs: int, interfaces: bool) -> bool:
    """Prints the table. False if a command fails, or grows faster than its input."""
    def cost(line: str, scene: str, scale: float = 1) -> Cost | None:
        sized = scenes.scaled(scale)
        return measure(line, ChainMap({"in": sized[scene], "out": FOLDER / "ours"}, sized), runs)

    def run(command: Subcommand, scene: str, floor: Cost | None) -> Result:
        def line(inputs: str, output: str) -> str:
            return f"{command.name} {command.options} {inputs} {output}"

        file = line("{in}", command.output)
        pipe = batch = None
        if interfaces and command.pipe:
            pipe = cost(in_shell(f"cat {{in}} | {line('-', '')} | cat >{{out}}"), scene)
        if interfaces and command.batch:
            output = command.output if "--json" in command.options else "--out-dir {out}"
            batch = cost(line(str(scenes.twice(scene)), output), scene)
        return Result(f"{command.name} {scene}", cost(file, scene, 0.001) if interfaces else None,
                      cost(file, scene, 0.1), cost(file, scene), pipe, batch and batch * 0.5, floor)

    floors = {scene: cost("scene-convert {in} -o {out}", scene) for scene in ("city", "heavy")}
    results = [run(command, scene, floors.get(scene)) for command in SUBCOMMANDS for scene in command.scenes
               if re.search(only, f"{command.name} {scene}")]
    print("Times are in ms; a batch holds two files, and its time is for one. The floor is scene-convert.")
    print(LINE.format("Subcommand", "1/1000", "1/10", "File", "Pipe", "Batch", "MB", "Floor", "Growth, 10x"))
    for result in sorted(results, key=Result.distance, reverse=True):
        print(result.line())
    return all(result.file and result.tenth and max(result.growth()) <= MOST_GROWTH for result in results)
