"""Small FBX, COLLADA, PLY and 3MF files, written from their specifications, and a comparison of triangles."""
import io
import struct
import zipfile
from pathlib import Path
from typing import Any, Sequence

import numpy as np

CORNERS = np.array([[0, 0, 0], [1, 0, 0], [0, 2, 3]], float)
FROM_Z_UP = np.array([[0, 0, 0], [1, 0, 0], [0, 3, -2]])
FBX_SECOND = 46186158000


def numbers(values: Any, separator: str = " ") -> str:
    return separator.join(f"{value:.17g}" for value in np.ravel(values))


def assert_same_triangles(actual: np.ndarray, expected: np.ndarray, tolerance: float = 1e-5) -> None:
    """In any order and from any corner, but facing the same way."""
    assert actual.shape == expected.shape
    turns = np.stack([np.roll(actual, shift, axis=1) for shift in range(3)])
    for triangle in expected:
        assert np.abs(turns - triangle).max(axis=(2, 3)).min() <= tolerance, f"{triangle} is missing"


class Fbx:
    """Text FBX 7.4. Methods return the id of what they added."""

    def __init__(self, centimetres: float = 100, up: str = "y", version: int = 7400, maker: str = "") -> None:
        axes = {"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1} if up == "z" else {"UpAxis": 1, "FrontAxis": 2}
        settings = "".join(f'P: "{key}", "int", "Integer", "",{value}\n' for key, value in axes.items())
        info = f'SceneInfo: "", "" {{\nProperties70: {{\n{self.property("LastSaved|ApplicationName", maker)}}}\n}}\n'
        self.head = (f"; FBX\nFBXHeaderExtension: {{\nFBXVersion: {version}\n{info if maker else ''}}}\n"
                     "GlobalSettings: {\nProperties70: {\n"
                     f'{settings}P: "UnitScaleFactor", "double", "Number", "",{centimetres}\n}}\n}}\n')
        self.objects: list[str] = []
        self.links: list[str] = []

    @staticmethod
    def property(name: str, value: Any) -> str:
        if isinstance(value, str):
            return f'P: "{name}", "KString", "", "U", "{value}"\n'
        kind = "int" if isinstance(value, int) else "double" if isinstance(value, float) else "Vector3D"
        return f'P: "{name.replace("Lcl_", "Lcl ")}", "{kind}", "", "A",{numbers(value, ",")}\n'

    def add(self, kind: str, name: str, subclass: str, owner: int | None, arrays: dict[str, Any] | None = None,
            text: str = "", slot: str = "", **properties: Any) -> int:
        index = len(self.objects) + 100
        text += "".join(f"{key}: *{np.size(values)} {{\na: {numbers(values, ',')}\n}}\n"
                        for key, values in (arrays or {}).items())
        listed = "".join(self.property(*item) for item in properties.items())
        self.objects.append(f'{kind}: {index}, "{kind}::{name}", "{subclass}" {{\n'
                            f"{text}Properties70: {{\n{listed}}}\n}}\n")
        if owner is not None:
            self.link(index, owner, slot)
        return index

    def link(self, child: int, owner: int, slot: str = "") -> None:
        self.links.append(f'C: "OP",{child},{owner}, "{slot}"\n' if slot else f'C: "OO",{child},{owner}\n')

    def node(self, name: str, parent: int = 0, **properties: Any) -> int:
        return self.add("Model", name, "Mesh", parent, **properties)

    def triangle(self, node: int) -> int:
        return self.add("Geometry", "triangle", "Mesh", node, {"Vertices": CORNERS, "PolygonVertexIndex": [0, 1, -3]})

    def animate(self, target: int, slot: str, curves: dict[str, Sequence[float]], layer: int | None = None,
                **arrays: Any) -> None:
        """Keys at 0 s and 1 s, by default in a take of their own. `arrays` go into each curve."""
        layer = layer or self.add("AnimationLayer", "base", "", self.add("AnimationStack", "take", "", None))
        group = self.add("AnimationCurveNode", "group", "", layer)
        self.link(group, target, slot)
        for name, values in curves.items():
            self.add("AnimationCurve", "", "", group, {"KeyTime": [0, FBX_SECOND], "KeyValueFloat": values, **arrays},
                     slot=f"d|{name}")

    def write(self, name: str = "model.fbx") -> Path:
        Path(name).write_text(f"{self.head}Objects: {{\n{''.join(self.objects)}}}\n"
                              f"Connections: {{\n{''.join(self.links)}}}\n")
        return Path(name)


def collada(nodes: str, asset: str = "", libraries: str = "") -> Path:
    """`nodes` may use the geometry #triangle."""
    path = Path("model.dae")
    path.write_text(f"""<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1"><asset>{asset}</asset>{libraries}
<library_geometries><geometry id="triangle"><mesh>
<source id="p"><float_array id="a" count="9">{numbers(CORNERS)}</float_array><technique_common>
<accessor source="#a" count="3" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
<param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="scene">{nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene></COLLADA>""")
    return path


def ply(corners: np.ndarray, encoding: str = "ascii", kind: str = "double") -> bytes:
    """One triangle."""
    header = (f"ply\nformat {encoding} 1.0\nelement vertex 3\n" + "".join(f"property {kind} {a}\n" for a in "xyz") +
              "element face 1\nproperty list uchar int vertex_indices\nend_header\n")
    if encoding == "ascii":
        return (header + "".join(numbers(corner) + "\n" for corner in corners) + "3 0 1 2\n").encode()
    order = ">" if "big" in encoding else "<"
    return header.encode() + struct.pack(f"{order}9{kind[0]}B3i", *corners.ravel(), 3, 0, 1, 2)


def obj(corners: np.ndarray) -> bytes:
    return ("".join(f"v {numbers(corner)}\n" for corner in corners) + "f 1 2 3\n").encode()


def stl(corners: np.ndarray) -> bytes:
    vertices = "".join(f"vertex {numbers(corner)}\n" for corner in corners)
    return f"solid part\nfacet normal 0 0 0\nouter loop\n{vertices}endloop\nendfacet\nendsolid part\n".encode()


def mesh_3mf(triangle: str = "") -> str:
    """`triangle` holds further attributes."""
    vertices = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in CORNERS)
    return (f'<mesh><vertices>{vertices}</vertices>'
            f'<triangles><triangle v1="0" v2="1" v3="2" {triangle}/></triangles></mesh>')


def model_3mf(resources: str, build: str = "", unit: str = "meter") -> str:
    return (f'<model unit="{unit}" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02" xmlns:m="m" '
            f'xmlns:p="p"><resources>{resources}</resources><build>{build}</build></model>')


def package_3mf(model: str, parts: dict[str, str] | None = None) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("_rels/.rels", '<Relationships><Relationship Target="/3D/main.model" Id="r" Type="http://'
                         'schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>')
        for name, text in {"3D/main.model": model, **(parts or {})}.items():
            package.writestr(name, text)
    return data.getvalue()
