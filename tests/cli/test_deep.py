"""A chain of a million nodes goes through every tool with the default stack."""
import json
import resource

import pytest

from harness import Builder, box
from harness.commands import COMMANDS

LENGTH = 1_000_000


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    scene = Builder()
    for link in range(LENGTH - 1):
        scene.node(None, link - 1 if link else None)
    scene.node("end", LENGTH - 2, mesh=scene.mesh(*box()))
    return scene.write(tmp_path_factory.mktemp("deep") / "chain.glb")


def default_stack():
    resource.setrlimit(resource.RLIMIT_STACK, (8 << 20, 8 << 20))


@pytest.mark.parametrize("command", COMMANDS, ids=str)
def test_a_million_links_go_through(run, chain, command):
    output = command(chain, *([] if command.suffix else ["--json"]), preexec_fn=default_stack).stdout
    if command.suffix == ".glb":
        assert run("scene-branches", "stats", "--json", stdin=output).report["triangles"] == 12
    elif command.suffix:
        assert output
    else:
        assert json.loads(output)["file"] == str(chain)
