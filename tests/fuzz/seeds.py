"""The inputs that fuzzing starts from. Each is a format's name and a file, as the targets take them."""
import io
import json
import struct
import zipfile
from pathlib import Path
from typing import Iterator

import numpy as np

import other_formats as other
from ground import geotiff
from harness import ROOT, Builder, box, encode_png, run_tool, turn
from harness.pictures import encode_hdr
from ifc_files import SOLIDS, Ifc
from test_gltf_references import furnished

Seeds = Iterator[tuple[str, bytes]]
EXAMPLES = ROOT / "examples"


def deformed() -> Builder:
    scene = Builder()
    points, faces = box()
    sparse = {"count": 1, "indices": {"bufferView": scene.view(b"\3"), "componentType": 5121},
              "values": {"bufferView": scene.view(struct.pack("<3f", 1, 2, 3))}}
    target = scene.add("accessors", count=8, type="VEC3", componentType=5126, sparse=sparse)
    mesh = scene.mesh(points, faces, NORMAL=points, TANGENT=np.ones((8, 4)), targets=[{"POSITION": target}], mode=5)
    top = scene.node("top", rotation=turn([0, 1, 0], 30), scale=[1, 2, 3],
                     extras={"libscene": {"version": 1, "mask": 5}})
    node = scene.node("face", top, mesh=mesh, weights=[0.5], extensions={"ACME_unknown": {"mesh": 0}})
    scene.node("far", top, matrix=np.eye(4).ravel(), extras={"libscene": {"version": 1, "coverage": {"min": 0.1}}})
    scene.animate(node, "weights", [0, 1], [0, 1], "STEP")
    scene.animate(top, "rotation", [0, 1], np.eye(4)[[3] * 6], "CUBICSPLINE")
    return scene


def gltf() -> Seeds:
    yield "glb", (EXAMPLES / "road.glb").read_bytes()
    for scene in (furnished(Builder(), "all"), deformed()):
        yield "glb", scene.glb()
        yield "gltf", scene.gltf()
    plain = Builder()
    plain.node("crate", mesh=plain.mesh(*box()))
    for codec in ("meshopt", "draco"):
        yield "glb", run_tool("scene-compile", "--quantize", "--compress", codec, stdin=plain.glb()).stdout


HOVERWARE = b"""size = (2 * -3 + 1 / 4) # A comment.
paint = hwSurface { Color = {1, 0, 0} Transparency = 0.5 TwoSided = True Visibility = 0x0f }
post = hwCone { Radius = {1, 2} Height = size GraphN = 2 GraphM = 3 Surface = paint Rotate = {90, 0, 0} }
hwGroup gate { Children = {post, hwBox { Data = {0,0,0,1,1,1} }} LOD = {0, 10, 10, 100} Bright = True
    Matrices = {1,0,0,0, 0,1,0,0, 1,0,1,0, 0,0,0,1} Orient = hwOrient { Scale = {1, 2, 3} } }
hwSphere { GraphN = 3 GraphM = 3 LatRange = {0, 90} Wireframe = True }
hwRing { GraphN = 2 GraphM = 3 LonRange = {0, 90} } hwDisc { Resolution = 0.1 }
hwSurfRev { Data = {1, 0, 2, 1} GraphM = 3 }
hwMesh { GraphN = 2 GraphM = 2 HasUV = True Data = {0,0,0,0,0, 1,0,0,1,0, 0,1,0,0,1, 1,1,0,1,1} }
hwPolygon { HasRGB = True Data = {0,0,0,1,0,0, 2,0,0,0,1,0, 1,1,0,0,0,1, 1,3,0,1,1,1} }
hwFile { FileName = "part.hw" Pos = {1, 0, 0} } hwFile { FileName = "part.glb" }
"""


def write_parts() -> None:
    """The files that inputs may refer to."""
    Path("part.hw").write_text("hwBox lid {}")
    furnished(Builder(), "part").write(Path("part.glb"))


def imports() -> Seeds:
    yield "hw", HOVERWARE
    for statement in HOVERWARE.splitlines()[5:]:
        yield "hw", statement
    for make, _, _ in SOLIDS.values():
        ifc = Ifc(length=0.3048)
        ifc.StyledItem(item := make(ifc), [ifc.style(r"\X2\00E4\X0\\S\d", (1, 0, 0))], None)
        ifc.opening(ifc.product(item), ifc.box((0, 0, 0), (0.5, 0.5, 0.5)))
        yield "ifc", ifc.content().encode()
    for encoding in ("ascii", "binary_little_endian", "binary_big_endian"):
        yield "ply", other.ply(other.CORNERS, encoding)
    for format in ("ply", "3mf", "dae", "fbx", "obj", "stl"):
        run_tool("scene-convert", "-o", f"exported.{format}", stdin=furnished(Builder(), "all").glb())
    for file in Path().glob("exported.*"):
        yield file.suffix[1:], file.read_bytes()
    yield "stl", other.stl(other.CORNERS)
    yield "fbx", other.Fbx().write().read_bytes()
    yield "dae", other.collada('<node><instance_geometry url="#triangle"/></node>', '<unit meter="2"/>').read_bytes()
    paints = ('<m:colorgroup id="5"><m:color color="#FF0000"/></m:colorgroup><m:texture2d id="6" path="/other"/>'
              '<m:texture2dgroup id="7" texid="6"><m:tex2coord u="0" v="1"/></m:texture2dgroup>')
    for paint in (5, 7):
        mesh = other.mesh_3mf(f'pid="{paint}" p1="0"')
        model = other.model_3mf(f'{paints}<object id="1">{mesh}</object>', '<item objectid="1"/>').encode()
        yield "model", model + b"\0" + encode_png(np.zeros((1, 1, 3)))
    use = '<item objectid="1" p:path="/other" transform="1 0 0 0 1 0 0 0 1 0 0 9"/>'
    yield "model", other.model_3mf("", use).encode() + b"\0" + other.model_3mf(
        f'<object id="1">{other.mesh_3mf()}</object>').encode()


def data() -> Seeds:
    heights = np.arange(12).reshape(3, 4)
    yield "asc", b"ncols 2\nnrows 2\nxllcorner 10\nyllcenter 5\ncellsize 2\nNODATA_value -1\n1 2\n3,5 -1\n"
    yield "tif", Path(geotiff("grid.tif", heights.astype("i2"), keys={1024: 1, 4099: 9002})).read_bytes()
    yield "points", (EXAMPLES / "sites.csv").read_bytes()
    yield "points", b'\xef\xbb\xbfSites\r\n\r\nEasting (m);north;name;scale\r\n1.234,5;2,5;"a;""b";2\r\n'
    yield "points", json.dumps({"points": [{"position": [1, 2, 3], "name": "\xe9", "heading": 9}]}).encode()
    yield "rays", b"0 9 0  0 -1 0\n# A comment.\n1e1\t2\t3\t4\t5\t6"
    yield "rays", b'[{"origin": [0, 9, 0], "direction": [0, -1, 0]}]'
    yield "rays", b"[[0, 9, 0, 0, -1, 0]]"
    for selector in (b"p[a-z]r?*", b"/**/*", b"#1", b"material:*", b"type:mesh", b"extra:key=1"):
        yield "selector", selector
    yield "hdr", encode_hdr(np.ones((2, 3, 3)))
    yield "hdr", b"#?RGBE\n\n+Y 1 +X 8\n\2\2\0\x08" + b"\x86\x80\2ab" * 4
    yield "image", encode_png(np.zeros((2, 3, 3)))
    yield "image", b"\xabKTX 20\xbb\r\n\x1a\n" + struct.pack("<4I", 0, 1, 4, 4)
    for format in ("png", "jpg", "webp"):
        yield "image", run_tool("scene-render-offscreen", EXAMPLES / "town.glb", "--size", "9x7", "--format",
                                format).stdout


def found_in(folder: Path, target: str, largest: int) -> Seeds:
    """Real files, of the formats that the target reads."""
    formats = {"gltf": {"gltf": "gltf", "glb": "glb"},
               "imports": {name: name for name in ("hw", "ifc", "ply", "3mf", "dae", "fbx", "obj", "mtl", "stl")},
               "data": {"asc": "asc", "tif": "tif", "csv": "points", "hdr": "hdr", "png": "image", "jpg": "image",
                        "webp": "image", "ktx2": "image"}}[target]
    for file in sorted(folder.rglob("*")):
        if (format := formats.get(file.suffix[1:].lower())) and file.is_file() and file.stat().st_size < largest:
            yield format, file.read_bytes()


def unpacked(seeds: Seeds) -> Seeds:
    """The seeds, and the content of those that are containers."""
    for format, content in seeds:
        yield format, content
        if format == "glb" and len(content) > 20:
            end = 20 + struct.unpack_from("<I", content, 12)[0]
            yield "chunks", content[20:end] + b"\0" + content[end + 8:]
        elif format == "3mf" and zipfile.is_zipfile(io.BytesIO(content)):
            package = zipfile.ZipFile(io.BytesIO(content))
            yield from (("model", package.read(name)) for name in package.namelist() if name.endswith(".model"))
