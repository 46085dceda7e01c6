"""Scenes whose data lies in files beside them, and runs that file modes bind."""
import ctypes
import json
import os
from pathlib import Path
from urllib.parse import unquote

import numpy as np
from harness import Builder, box, encode_png

# A coordinate that only the node "private" has.
SECRET = 2.375


def picture(shade):
    return encode_png(np.full((2, 2, 3), shade))


def put(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def part(path, buffer="part.bin", image=None):
    """Two boxes, "public" and "private", of which the second may have a picture. The picture is not written."""
    scene = Builder()
    scene.node("public", mesh=scene.mesh(*box()))
    points, faces = box(high=(SECRET, 1, 1))
    looks = {}
    if image:
        texture = scene.add("textures", source=scene.add("images", uri=image))
        looks = {"material": scene.material(texture=texture)}
    scene.node("private", mesh=scene.mesh(points, faces, **looks))
    text = json.loads(scene.gltf())
    text["buffers"][0]["uri"] = buffer
    file = put(path, json.dumps(text).encode())
    put(file.parent / unquote(buffer), bytes(scene.binary))
    return file


def obj(path, texture, statement="map_Kd"):
    put(Path(path).with_suffix(".mtl"), f"newmtl a\n{statement} {texture}\n".encode())
    return put(path, f"mtllib {Path(path).stem}.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 0 1\nvt 0 0\n"
                     "f 1/1 3/1 2/1\n".encode())


def ply(path, texture):
    return put(path, f"ply\nformat ascii 1.0\ncomment TextureFile {texture}\nelement vertex 3\n".encode() +
               b"".join(b"property float %c\n" % name for name in b"xyzst") +
               b"element face 1\nproperty list uchar int vertex_indices\nend_header\n"
               b"0 0 0 0 0\n1 0 0 1 0\n0 0 1 0 1\n3 0 2 1\n")


MODELS = {"gltf": lambda path, texture: part(path, image=texture), "obj": obj, "ply": ply}


def files_in(folder="."):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*") if not path.is_dir())


def contents(folder="."):
    return {name: (Path(folder) / name).read_bytes() for name in files_in(folder)}


def holding_secret(folder="."):
    return [name for name, content in contents(folder).items() if np.float32(SECRET).tobytes() in content]


def without_privilege():
    """For `preexec_fn`: root gives up reading and writing past a file's mode."""
    drop_from_bounding_set, dac_override, dac_read_search = 24, 1, 2
    for capability in (dac_override, dac_read_search) if os.getuid() == 0 else ():
        assert ctypes.CDLL(None).prctl(drop_from_bounding_set, capability, 0, 0, 0) == 0
