"""PLY and HoverWare are read inside the tools, so no damage may bring those down."""
import random
from pathlib import Path

import pytest
from harness import khronos_errors
from other_formats import CORNERS, ply

HOVERWARE = b"""w = (1 + 2) * 3 hwSurface s { Color = {1,.5,0} Shininess = .3 }
hwGroup g { Children = {hwSphere { GraphN = 4 Radius = w }, hwBox { Data = {0,0,0,1,1,1} Scale = 2 }} LOD = {0,9,9,100}
Surface = s } hwMesh { GraphN = 2 GraphM = 2 Data = {0,0,3, 0,1,3, 1,0,3, 1,1,3} } hwSurfRev { Data = {1,0,2,1} }"""


@pytest.mark.parametrize("extension, original", [
    ("ply", ply(CORNERS)), ("ply", ply(CORNERS, "binary_little_endian", "float")), ("hw", HOVERWARE)],
    ids=["text ply", "binary ply", "hoverware"])
def test_each_damaged_file_is_named_or_becomes_valid_gltf(run, extension, original):
    chance = random.Random(1)
    Path("in").mkdir()
    for index in range(500):
        place = chance.randrange(len(original))
        patch = chance.choice([b"", b"0", b"9", b"-", b"e38", b"\xff\x7f", b" ", original[place - 9:place]])
        Path(f"in/f{index}.{extension}").write_bytes(original[:place] + patch + original[place + chance.randrange(3):])
    messages = run("scene-convert", "-q", "in", "--out-dir", "out", status=2).stderr
    for index in range(500):
        assert (f"f{index}.{extension}" in messages) != Path(f"out/f{index}.glb").exists()
    assert khronos_errors(*Path("out").iterdir()) == {}
