"""Seeded random edits of real files leave the remaining geometry where it was, and add no validator error."""
import json
import random
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from harness import CORPUS, Builder, Gltf, draws, khronos_errors, scene_files

ASSETS = scene_files(CORPUS / "gltf")
COMPRESSION = {"KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"}
TIMES = (None, 0.35, 1.6)
pytestmark = pytest.mark.skipif(not ASSETS, reason="../shared/corpus is absent")


class Asset:
    """A file whose nodes are renamed n0, n1... so that they can be found again after any edit."""

    def __init__(self, run, path):
        self.run = run
        self.data = run("scene-branches", "rename", path, "--to", "n{index}").stdout
        self.gltf = Gltf(self.data)
        self.nodes = self.branches(self.gltf.roots())
        self.compressed = bool(COMPRESSION & set(self.gltf.json.get("extensionsUsed", [])))
        self.drawn = self.drawing(self.data)

    def branches(self, roots):
        found = list(roots)
        for node in found:
            found += self.gltf["nodes"][node].get("children", [])
        return sorted(set(found))

    def drawing(self, data):
        """By time and node name, the corners that are drawn. The harness decodes no compression; scene-convert does."""
        gltf = self.run("scene-convert", "--decompress", stdin=data).gltf if self.compressed else Gltf(data)
        found = defaultdict(list)
        for time in TIMES if self.gltf["animations"] else (None,):
            for draw in draws(gltf, time=time):
                found[time, gltf["nodes"][draw.node].get("name")].append(draw.positions[draw.indices])
        return {key: np.concatenate(parts) for key, parts in found.items()}

    def edit(self, command, nodes, *options, **keywords):
        selection = [f"--select=#{node}" for node in nodes]
        return self.run("scene-branches", command, *selection, *options, stdin=self.data, **keywords)

    def assert_draws(self, data, nodes, what):
        names = {f"n{node}" for node in nodes}
        expected = {key: points for key, points in self.drawn.items() if key[1] in names}
        actual = self.drawing(data)
        assert actual.keys() >= expected.keys(), what
        for key, points in expected.items():
            assert np.abs(actual[key] - points).max() <= 1e-5 * max(1, np.abs(points).max()), (what, key)
        return actual.keys() - expected.keys()


def random_edits(asset, rng):
    """Checks the geometry after each edit, and yields its name and result."""
    chosen = rng.sample(asset.nodes, min(len(asset.nodes), rng.randint(1, 3)))
    inside = asset.branches(chosen)
    outside = sorted(set(asset.nodes) - set(inside))
    for command, remaining in (("extract", inside), ("remove", outside)):
        data = asset.edit(command, chosen).stdout
        assert not asset.assert_draws(data, remaining, (command, chosen))
        yield command, data
    parent = [f"--parent=#{rng.choice(outside)}"] if outside else []
    result = asset.edit("reparent" if parent else "detach", chosen, *parent, status=None)
    if result.status == 0:
        # A node that leaves a hidden parent shows, and one that joins it is hidden.
        hides = "KHR_node_visibility" in asset.gltf.json.get("extensionsUsed", [])
        asset.assert_draws(result.stdout, outside if hides else asset.nodes, ("reparent", chosen, parent))
        yield "reparent", result.stdout
    else:
        assert "no world transform can be kept" in result.error


def split_and_add(asset, folder):
    """Nothing for a file with indices in unknown extensions, whose parts cannot be joined."""
    asset.run("scene-branches", "split", "--select", "/*", "--center", "--out-dir", folder, stdin=asset.data)
    manifest = folder / "manifest.json"
    assert len(json.loads(manifest.read_text())["parts"]) == len(asset.gltf.roots())
    result = asset.run("scene-branches", "add", manifest, stdin=Builder().glb(), status=None)
    if result.status == 0:
        assert not asset.assert_draws(result.stdout, asset.nodes, "split and add")
        yield "add", result.stdout
    else:
        assert "--drop-extension" in result.error


def test_random_edits_keep_geometry_and_validity(run):
    outputs = {}
    for number, path in enumerate(ASSETS):
        asset, rng = Asset(run, path), random.Random(path.name)
        if not asset.nodes:
            continue
        try:
            results = [*random_edits(asset, rng), *random_edits(asset, rng), *split_and_add(asset, Path(str(number)))]
        except AssertionError as failure:
            raise AssertionError(path) from failure
        for step, (command, data) in enumerate(results):
            output = Path(f"{number}-{path.stem}-{step}-{command}.glb")
            output.write_bytes(data)
            outputs[output] = path

    codes = {file: {error["code"] for error in errors} for file, errors in khronos_errors(*ASSETS, *outputs).items()}
    assert {file: new for file, path in outputs.items()
            if (new := codes.get(file, set()) - codes.get(path, set()))} == {}
