"""Files that other programs wrote, against the OBJ files that the same programs exported beside them."""
from pathlib import Path

import numpy as np
import pytest
from harness import draws, khronos_errors, vertices

SAME = np.eye(3)
Z_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])


def reference(path):
    lines = path.read_text().splitlines()
    return np.array([line.split()[1:4] for line in lines if line.startswith("v ")], float)


def assert_same_points(actual, expected, tolerance=1e-4):
    distances = np.linalg.norm(actual[:, None] - expected, axis=2)
    assert max(distances.min(0).max(), distances.min(1).max()) < tolerance * np.ptp(expected, axis=0).max()


def test_every_file_becomes_valid_gltf(run, corpus):
    run("scene-convert", corpus / "other", "--out-dir", "out")
    outputs = sorted(Path("out").rglob("*.glb"))
    inputs = [path for path in (corpus / "other").rglob("*.*")
              if path.suffix.lower() in (".fbx", ".obj", ".dae", ".ply", ".stl", ".3mf")]
    assert len(outputs) == len(inputs)
    assert khronos_errors(*outputs) == {}


@pytest.mark.parametrize("name, frame, only", [
    ("blender_279_nested_meshes", SAME / 100, None), ("blender_282_suzanne_and_transform", SAME, None),
    ("blender_340_y_up", Z_UP, None), ("blender_340_z_up", SAME, "Cube"),
    ("max_geometry_transform", Z_UP * 0.0254, None), ("maya_cube", SAME / 100, None),
    ("maya_parented_cubes", SAME / 100, None), ("maya_pivots", SAME / 100, None),
    ("motionbuilder_cube", SAME / 100, None), ("revit_wall_square", SAME / 100, None),
    ("zbrush_d20", SAME / 100, None)])
def test_fbx_matches_its_reference_in_metres(run, corpus, name, frame, only):
    folder = corpus / "other" / "fbx"
    (path,) = folder.glob(f"{name}_7*.fbx")
    gltf = run("scene-convert", path).gltf
    points = np.concatenate([draw.positions for draw in draws(gltf) if only in (None, gltf.names()[draw.node])])
    assert_same_points(points, reference(folder / f"{name}.obj") @ frame.T)


@pytest.mark.parametrize("take, frame", [("Base", 0), ("Spin", 15), ("Wiggle", 20)])
def test_a_skinned_fbx_matches_its_posed_references(run, corpus, take, frame):
    folder = corpus / "other" / "fbx"
    gltf = run("scene-convert", folder / "blender_279_sausage_7400_binary.fbx").gltf
    posed = vertices(gltf, time=frame / 24, animation=gltf.index(f"Skeleton|{take}", "animations"))
    assert_same_points(posed, reference(folder / f"blender_279_sausage_{take.lower()}_{frame}.obj"))
