"""The Khronos glTF validator."""
import json
import subprocess
from pathlib import Path

from .reader import Json

SCRIPT = Path(__file__).with_name("khronos_validate.mjs")


def khronos_errors(*files: Path) -> dict[Path, list[Json]]:
    """The errors of each file that has any, so valid files give {}. Pass many at once: node starts slowly."""
    done = subprocess.run(["node", SCRIPT, *files], capture_output=True)
    reports = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(reports) == len(files), f"the validator did not run (scripts/setup installs it): {done.stderr.decode()}"
    return {file: report["errors"] for file, report in zip(files, reports) if report["errors"]}
