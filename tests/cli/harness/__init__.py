"""What the command-line tests share. Nothing here uses libscene, so it can judge what the tools write."""
from .builder import Builder, box, grid, turn
from .drawn import Draw, bounds, draws, triangles, vertices
from .fidelity import differences
from .khronos import khronos_errors
from .png import decode_png, encode_png
from .pose import world_matrices
from .reader import Gltf
from .tools import BIN, CORPUS, ROOT, SANITIZED, Result, run_tool, scene_files

__all__ = ["BIN", "CORPUS", "ROOT", "SANITIZED", "Builder", "Draw", "Gltf", "Result", "bounds", "box", "decode_png",
           "differences", "draws", "encode_png", "grid", "khronos_errors", "run_tool", "scene_files", "triangles",
           "turn", "vertices", "world_matrices"]
