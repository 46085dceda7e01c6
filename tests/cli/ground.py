"""Small terrains and props for the tests of scene-align-terrain, and a GeoTIFF writer from the TIFF specification."""
import struct
import zlib
from pathlib import Path

import numpy as np

from harness import Builder, box, grid


def terrain(height=lambda x, z: 0, cells=1, width=64, name="ground.glb", **node):
    scene = Builder()
    scene.node("ground", mesh=scene.mesh(*grid(width, cells, height)), **node)
    return scene.write(Path(name))


def bridged():
    """Flat ground at 0, and over x from -4 to 4 a sheet that rises from 4 to 6."""
    scene = Builder()
    scene.node("ground", mesh=scene.mesh(*grid(64)))
    scene.node("deck", mesh=scene.mesh(*grid(8, 1, lambda x, z: 5 + x / 4)))
    return scene.write(Path("bridged.glb"))


def prop(shape=box((-1, 0, -1), (1, 2, 1)), **node):
    scene = Builder()
    scene.node("prop", mesh=scene.mesh(*shape), **node)
    return scene.glb()


def unit(*vector):
    return np.array(vector, float) / np.linalg.norm(vector)


def plan_areas(corners):
    """Each triangle's area as seen from above: negative if it faces down."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 1] / 2


def geotiff(name, samples, corner=(1000, 2000), step=(10, 10), keys={1024: 1, 3072: 32632}, tile=None, nodata=None,
            tags={}):
    """One deflated strip, or square tiles. `corner` is the map position of raster position 0,0."""
    rows, columns = samples.shape[:2]
    blocks = [samples]
    if tile:
        padded = np.pad(samples, [(0, -rows % tile), (0, -columns % tile)])
        blocks = [padded[y:y + tile, x:x + tile] for y in range(0, rows, tile) for x in range(0, columns, tile)]
    data = [zlib.compress(block.tobytes()) for block in blocks]
    sizes = [len(block) for block in data]
    starts = [8 + sum(sizes[:i]) for i in range(len(data))]
    layout = ({322: ("I", [tile]), 323: ("I", [tile]), 324: ("I", starts), 325: ("I", sizes)} if tile else
              {273: ("I", starts), 278: ("I", [rows]), 279: ("I", sizes)})
    directory = [1, 1, 0, len(keys), *(part for key in sorted(keys) for part in (key, 0, 1, keys[key]))]
    fields = {256: ("I", [columns]), 257: ("I", [rows]), 258: ("H", [8 * samples.itemsize]), 259: ("H", [8]),
              262: ("H", [1]), 339: ("H", [" uif".index(samples.dtype.kind)]), 34735: ("H", directory), **layout}
    if corner:
        fields |= {33550: ("d", [*step, 0]), 33922: ("d", [0, 0, 0, *corner, 0])}
    if nodata is not None:
        fields[42113] = ("B", f"{nodata}\0".encode())
    body, entries = b"".join(data), b""
    for tag, (kind, values) in sorted((fields | tags).items()):
        packed = struct.pack(f"<{len(values)}{kind}", *values)
        body += bytes(len(body) % 2)
        place = packed if len(packed) <= 4 else struct.pack("<I", 8 + len(body))
        entries += struct.pack("<HHI4s", tag, {"B": 2, "H": 3, "I": 4, "d": 12}[kind], len(values), place)
        body += packed
    body += bytes(len(body) % 2)
    table = struct.pack("<H", len(entries) // 12) + entries + bytes(4)
    Path(name).write_bytes(b"II*\0" + struct.pack("<I", 8 + len(body)) + body + table)
    return name
