"""What the command-line tests share. Nothing here uses libscene, so it can judge what the tools write."""
from .builder import Builder, box, grid, turn
from .drawn import Draw, bounds, draws, triangles, vertices
from .khronos import khronos_errors
from .png import decode_png, encode_png
from .pose import world_matrices
from .reader import Gltf
from .tools import BIN, ROOT, Result, run_tool

__all__ = ["BIN", "ROOT", "Builder", "Draw", "Gltf", "Result", "bounds", "box", "decode_png", "draws", "encode_png",
           "grid", "khronos_errors", "run_tool", "triangles", "turn", "vertices", "world_matrices"]
