"""The time and memory of one command."""
import json
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Mapping

FOLDER = Path("build/bench")


@dataclass
class Cost:
    seconds: float
    megabytes: float

    def __mul__(self, factor: float) -> "Cost":
        return Cost(self.seconds * factor, self.megabytes * factor)

    def cells(self) -> list[str]:
        return [f"{self.seconds * 1000:.1f} ms", f"{self.megabytes:.0f} MB"]


def in_shell(line: str) -> str:
    """For a line with pipes. Its memory is then that of its largest process."""
    return f"bash -o pipefail -c {shlex.quote(line)}"


def measure(template: str, files: Mapping[str, Path], runs: int, worst_status: int = 0) -> Cost | None:
    """The median time and the peak memory, or nothing if the command fails or writes no output."""
    command = [word.format_map(files) for word in shlex.split(template)]
    output, memory, times = files["out"], FOLDER / "memory.txt", FOLDER / "times.json"
    if output.is_dir():
        shutil.rmtree(output)
    output.unlink(missing_ok=True)
    # This run also warms the cache.
    first = subprocess.run(["time", "--quiet", "-f", "%M", "-o", memory, *command], capture_output=True)
    if not 0 <= first.returncode <= worst_status or not output.exists():
        return None
    # A command that succeeded at first must do so in every timed run.
    statuses = ["--ignore-failure"] if first.returncode != 0 else []
    # Without an old output to replace, neither side waits for the file system to flush or free one.
    subprocess.run(["hyperfine", "--shell=none", *statuses, f"--runs={runs}", f"--prepare=rm -rf {output}",
                    f"--export-json={times}", shlex.join(command)], capture_output=True, check=True)
    return Cost(json.loads(times.read_text())["results"][0]["median"], int(memory.read_text()) * 1024 / 1e6)
