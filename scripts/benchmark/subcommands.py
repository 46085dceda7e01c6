"""The survey's table. {groups} and {parts} select many nodes, {group} and {part} one; other names are scenes."""
from dataclasses import dataclass

GROUND = "--terrain {terrain} --on-miss keep"
CHIME = "examples/chime.wav"


@dataclass
class Subcommand:
    name: str
    options: str = ""
    # Which of the interfaces it has, beside a file and the library.
    pipe: bool = True
    batch: bool = True
    output: str = "-o {out}"
    # The generated scenes that it is run on.
    scenes: tuple[str, ...] = ("city", "heavy")
    # The same job in library/, if it is not that of edits.cpp which is named as the subcommand is.
    action: str = ""

    def line(self, source: str, output: str | None = None) -> str:
        return f"{self.name} {self.options} {source} {self.output if output is None else output}"

    def batch_line(self, folder: str) -> str:
        return self.line(folder, None if "--json" in self.options else "--out-dir {out}")

    def library_line(self) -> str:
        job, _, argument = (self.action or self.name.replace("-", " ").split()[-1]).partition(" ")
        return f"{'bench-actions' if self.action else 'bench-edits'} {job} {{in}} {{out}} {argument}"


def on_terrain(name: str, options: str) -> Subcommand:
    return Subcommand(f"scene-align-terrain {name}", f"{GROUND} {options}", action=f"{name} {{terrain}}")


WITH_MEDIA = ("city", "heavy", "fair")

SUBCOMMANDS = [
    Subcommand("scene-convert", scenes=WITH_MEDIA),
    Subcommand("scene-branches tree", "--json"),
    Subcommand("scene-branches stats", "--json"),
    Subcommand("scene-branches find", "--select {parts} --json"),
    Subcommand("scene-branches objects", "--json", scenes=WITH_MEDIA),
    Subcommand("scene-branches diff", "{in} --json", batch=False, scenes=WITH_MEDIA),
    Subcommand("scene-branches extract", "--select {group}"),
    Subcommand("scene-branches split", "--select {groups}", pipe=False, output="--out-dir {out}", scenes=WITH_MEDIA),
    Subcommand("scene-branches remove", "--select {group}"),
    Subcommand("scene-branches strip", "--type mesh --select {group}"),
    Subcommand("scene-branches transform", "--select {parts} --rotate 0,30,0"),
    Subcommand("scene-branches detach", "--select {parts}"),
    Subcommand("scene-branches reparent", "--select {parts} --parent {group}"),
    Subcommand("scene-branches group", "--select {parts} --name all"),
    Subcommand("scene-branches add", "{in}", scenes=WITH_MEDIA),
    Subcommand("scene-branches rename", "--from '*_*' --to '*-*'"),
    Subcommand("scene-branches set", "--select {parts} --extra checked=true"),
    Subcommand("scene-collect-materials list", "--json", scenes=WITH_MEDIA),
    Subcommand("scene-collect-materials dedupe", scenes=WITH_MEDIA),
    Subcommand("scene-collect-materials assign", "--select {group} --material '#0' --inherit"),
    Subcommand("scene-collect-materials library", batch=False, scenes=WITH_MEDIA),
    Subcommand("scene-collect-materials textures", "--json", scenes=("fair",)),
    on_terrain("place", "--select {parts}"),
    on_terrain("project", "--select {part} --direction 0,-1,0"),
    on_terrain("drape", "--select {part}"),
    on_terrain("shadow", "--select {part} --direction 1,-2,1"),
    Subcommand("scene-align-terrain points", GROUND, batch=False, scenes=("sites",), action="points {terrain}"),
    Subcommand("scene-pick", "--rays {rays} --json", scenes=("city", "terrain"), action="pick {rays}"),
    Subcommand("scene-boxlod", scenes=WITH_MEDIA),
    Subcommand("scene-compile", scenes=WITH_MEDIA),
    Subcommand("scene-render-offscreen", "--format png --size 1024x1024", scenes=WITH_MEDIA, action="render"),
    Subcommand("scene-sound list", "--json", scenes=("city", "fair"), action="sounds"),
    Subcommand("scene-sound add", f"--audio {CHIME} --select {{group}}", scenes=WITH_MEDIA, action=f"attach {CHIME}"),
    Subcommand("scene-sound render", "--duration 1 --format wav", scenes=("city", "fair"), action="mix"),
    Subcommand("scene-validate", "--json", scenes=WITH_MEDIA),
]
