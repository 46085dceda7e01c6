"""The benchmark's table. In a command, {in} is the row's scene, {out} its output and {terrain} that scene."""
import os
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import checks
from harness import CORPUS, scene_files
from measure import in_shell


@dataclass
class Row:
    job: str
    # The name of a generated scene, or a real file.
    scene: str | Path
    ours: str
    peer: str
    # The least that the peer's time over ours may be.
    target: float
    check: checks.Check
    suffix: str = ".glb"
    # The most that our peak memory over the peer's may be.
    memory: float = 1
    # What the peer's figures are multiplied by, where it does only a part of the job.
    peer_factor: float = 1

    @property
    def name(self) -> str:
        return f"{self.job} {self.scene.name if isinstance(self.scene, Path) else self.scene}"


REWRITE = "gltfpack -i {in} -o {out} -noq -kn -km -ke"
F3D = "f3d {in} --output {out} --resolution 1024,1024"
BOXLOD = "scene-boxlod {in} -o {out}"
COMPILE = "scene-compile {in} -o {out}"
RENDER = "scene-render-offscreen {in} -o {out} --size 1024x1024"
VALIDATE = "scene-validate {in} -o {out} --json"


def move(scene: str | Path, node: str, target: float, memory: float = 1) -> Row:
    command = f"scene-branches transform {{in}} -o {{out}} --select {node} --translate 1,0,0"
    return Row("move", scene, command, REWRITE, target, partial(checks.moved, node), memory=memory)


def validate(scene: str | Path, memory: float = 1) -> Row:
    peer = "node scripts/benchmark/validate_peer.mjs {in} {out}"
    return Row("validate", scene, VALIDATE, peer, 10, partial(checks.reported, "valid"), ".json", memory)


def linear(job: str, command: str, check: checks.Check, suffix: str = ".glb") -> Row:
    """A chain may cost at most twice what ten runs on a tenth of it cost. Quadratic work would cost ten times that."""
    peer = command.replace("{in}", "{shallow}")
    return Row(job, "deep", command, peer, 0.5, check, suffix, memory=2, peer_factor=10)


def also_in_library(row: Row, node: str = "") -> list[Row]:
    return [row, replace(row, job=f"library {row.job}", ours=f"bench-edits {row.job} {{in}} {{out}} {node}")]


def five_stages(scene: str, node: str, memory: float = 1) -> Row:
    """The peer is one plain rewrite."""
    stages = [f"scene-branches transform {{in}} --select {node} --translate 1,0,0",
              f"scene-branches transform --select {node} --translate -1,0,0",
              f"scene-branches set --select {node} --extra checked=true",
              "scene-collect-materials dedupe", "scene-convert -o {out}"]
    return Row("five stages", scene, in_shell(" | ".join(stages)), REWRITE, 1, checks.same_geometry, memory=memory)


def imported(scene: str, options: str = "") -> Row:
    ours = f"scene-convert {{in}} -o {{out}} {options}"
    return Row("import", scene, ours, "assimp export {in} {out} -fglb2", 1, checks.as_many_triangles_as_the_peer)


EACH_FILE = "mkdir {out} && ls {in} | xargs -P $(nproc) -I% " + REWRITE.replace("}", "}/%")

GENERATED = [
    *also_in_library(move("city", "building_7", 5), "building_7"),
    *also_in_library(move("heavy", "rock_7", 10, memory=0.5), "rock_7"),
    *also_in_library(Row("dedupe", "city", "scene-collect-materials dedupe {in} -o {out}",
                         "gltf-transform dedup {in} {out}", 40, checks.deduplicated)),
    Row("place", "props", "scene-align-terrain {in} -o {out} --terrain {terrain} --select prop_*",
        "node scripts/benchmark/drop_peer.mjs {terrain} {in} {out}", 12, checks.placed_as_the_peer, memory=0.5),
    *also_in_library(Row("boxlod", "heavy", BOXLOD, REWRITE, 5, checks.boxed, memory=0.5)),
    *also_in_library(Row("boxlod", "city", BOXLOD, REWRITE, 1.5, checks.boxed)),
    *also_in_library(Row("compile", "city", COMPILE, "gltfpack -i {in} -o {out} -noq -mi", 2,
                         checks.compiled_as_far_as_the_peer)),
    Row("render", "heavy", RENDER, F3D, 3, checks.pictured, ".png", memory=0.5),
    Row("render", "town", RENDER, F3D, 20, checks.pictured, ".png"),
    validate("city"),
    validate("heavy", memory=0.5),
    five_stages("city", "building_7"),
    five_stages("heavy", "rock_7", memory=0.5),
    # The peer runs once on each core, and its memory is that of one process.
    Row("batch", "kit", "scene-convert {in} --out-dir {out}", in_shell(EACH_FILE), 2, checks.each_unchanged, "",
        memory=len(os.sched_getaffinity(0))),
    imported("draco", "--decompress"),
    imported("fbx"),
    imported("obj"),
    replace(imported("obj"), job="import beside gltfpack", peer=REWRITE),
    linear("convert", "scene-convert {in} -o {out}", checks.unchanged),
    linear("move", move("deep", "link_7", 0).ours, partial(checks.moved, "link_7")),
    linear("dedupe", "scene-collect-materials dedupe {in} -o {out}", checks.unchanged),
    linear("place", "scene-align-terrain {in} -o {out} --terrain {terrain} --on-miss keep", checks.same_shape),
    linear("boxlod", BOXLOD, checks.boxed),
    linear("compile", COMPILE, checks.same_geometry),
    linear("render", RENDER, checks.pictured, ".png"),
    linear("pick", "scene-pick {in} -o {out} --pixel 512,512 --json", partial(checks.reported, "hits"), ".json"),
    linear("sound", "scene-sound add {in} -o {out} --audio examples/chime.wav --select link_7", checks.sounding),
    linear("validate", VALIDATE, partial(checks.reported, "valid"), ".json"),
]

REAL = [
    move(CORPUS / "gltf/VertexColorTest.glb", "Labels", 1),
    validate(CORPUS / "gltf/VertexColorTest.glb"),
    *(Row("render", file, RENDER, F3D, 3, checks.pictured, ".png") for file in scene_files(CORPUS / "gltf")),
]

ROWS = GENERATED + (REAL if CORPUS.is_dir() else [])
