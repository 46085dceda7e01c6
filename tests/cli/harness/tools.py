"""Runs the built executables, and finds files for them."""
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .reader import Gltf, Json

ROOT = Path(__file__).resolve().parents[3]
BIN = Path(os.environ.get("SCENE_TOOLS_BIN", ROOT / "build" / "bin")).resolve()
# Whether those were built with the `sanitizers` preset.
SANITIZED = "SCENE_TOOLS_SANITIZED" in os.environ
# Real public files, which are not part of the project and may be absent.
CORPUS = ROOT.parent / "shared" / "corpus"


def scene_files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if file.suffix in (".gltf", ".glb"))


@dataclass
class Result:
    status: int
    stdout: bytes
    stderr: str

    @property
    def text(self) -> str:
        return self.stdout.decode()

    @property
    def gltf(self) -> Gltf:
        return Gltf(self.stdout)

    @property
    def reports(self) -> list[Json]:
        """What `--json` printed: one object for each input."""
        return [json.loads(line) for line in self.stdout.splitlines()]

    @property
    def report(self) -> Json:
        (report,) = self.reports
        return report

    @property
    def error(self) -> str:
        """The message of a refusal, which must be one line, with status 2 and no output."""
        assert (self.status, self.stdout, len(self.stderr.splitlines())) == (2, b"", 1), self.stderr
        return self.stderr


def run_tool(tool: str, *arguments: object, stdin: bytes = b"", status: int | None = 0, **options: Any) -> Result:
    """Fails unless the tool exits with `status`; None accepts any. `options` go to `subprocess.run`."""
    command = [str(part) for part in (BIN / tool, *arguments)]
    if "env" in options:
        options["env"] = options["env"] | {name: text for name, text in os.environ.items() if "SAN_OPTIONS" in name}
    # The timeout only turns a hang into a failure.
    done = subprocess.run(command, input=stdin, capture_output=True, timeout=300, **options)
    result = Result(done.returncode, done.stdout, done.stderr.decode(errors="replace"))
    assert status in (None, result.status), f"{' '.join(command)} exited with {result.status}: {result.stderr}"
    return result
