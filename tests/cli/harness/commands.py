"""The main job of every tool, for the tests that all tools must pass."""
from dataclasses import dataclass
from typing import Any

from .tools import BIN, ROOT, Result, run_tool

TOOLS = sorted(folder.name for folder in (ROOT / "tools").glob("scene-*"))


@dataclass
class Command:
    # The tool and its subcommand.
    name: str
    # What it writes: ".glb" for an edit, and nothing for a report.
    suffix: str
    # They suit a scene with something to see below (0, 9, 0).
    options: tuple[object, ...] = ()

    def __str__(self) -> str:
        return self.name

    def line(self, *arguments: object) -> list[str]:
        tool, *subcommand = self.name.split()
        return [str(word) for word in (BIN / tool, *subcommand, *arguments, *self.options)]

    def __call__(self, *arguments: object, **options: Any) -> Result:
        return run_tool(*self.line(*arguments), **options)


COMMANDS = [
    Command("scene-convert", ".glb"),
    Command("scene-branches stats", ""),
    Command("scene-branches transform", ".glb", ("--translate", "-1.5,0,0.25")),
    Command("scene-collect-materials list", ""),
    Command("scene-collect-materials dedupe", ".glb"),
    Command("scene-align-terrain", ".glb", ("--terrain", ROOT / "examples/hills.glb")),
    Command("scene-pick", "", ("--origin", "0.125,9,0.25", "--direction", "0,-1,0")),
    Command("scene-boxlod", ".glb"),
    Command("scene-compile", ".glb"),
    Command("scene-render-offscreen", ".png", ("--size", "32x24")),
    Command("scene-sound list", ""),
    Command("scene-sound add", ".glb", ("-q", "--audio", ROOT / "examples/chime.wav")),
    Command("scene-sound render", ".wav", ("-q", "--duration", "0.05")),
    Command("scene-validate", ""),
]
