"""scene-branches diff tells real differences from other ways to write the same scene."""
import copy
import math
from pathlib import Path

import numpy as np
import pytest

from harness import Builder, box, turn

POINTER = "KHR_animation_pointer"


def pair(name=None):
    """Two of everything, under one name or none. The materials are equal, and an animation drives the first."""
    scene = Builder()
    root = scene.node(name)
    joints = scene.accessor(np.zeros((8, 4)), "u1", 34962)
    scene.json["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "spot", "spot": {}}, {"type": "point"}]}}
    for side in range(2):
        texture = scene.texture([[[side] * 3]], name)
        scene.material(name, [0.8, 0.1, 0.3], texture=0)
        mesh = scene.mesh(*box(high=(1, 1, 1 + side)), name, material=side, JOINTS_0=joints,
                          WEIGHTS_0=[[1, 0, 0, 0]] * 8, targets=[{"POSITION": scene.accessor(np.ones((8, 3)))}])
        joint = scene.node(name, root, translation=[5.1 - 9.3 * side, 0, 0], rotation=turn([1, 2, 3], 40))
        scene.add("skins", name=name, joints=[joint])
        scene.add("cameras", name=name, type="perspective", perspective={"yfov": 0.7 + texture, "znear": 0.1})
        scene.node(name, root, mesh=mesh, skin=side, camera=side, extensions={"KHR_lights_punctual": {"light": side}})
    scene.add("scenes", name=name, nodes=[scene.add("nodes", name=name, translation=[0, 1, 0])])
    scene.animate(1, "translation", [0, 1], [[0, 0, 0], [0, 1, 0]], name=name)
    animation = scene.json["animations"][0]
    del animation["samplers"][0]["interpolation"]
    animation["samplers"].append({"input": scene.accessor([0, 1]), "output": scene.accessor([0, 1])})
    animation["channels"].append({"sampler": 1, "target": {"path": "pointer", "extensions": {
        POINTER: {"pointer": "/materials/0/pbrMetallicRoughness/roughnessFactor"}}}})
    scene.use(POINTER)
    return scene


def changed(scene, changes):
    scene = copy.deepcopy(scene)
    for pointer, value in changes.items():
        *way, last = [int(step) if step.isdigit() else step for step in pointer.split("/")]
        holder = scene.json
        for step in way:
            holder = holder[step] if isinstance(step, int) else holder.setdefault(step, {})
        holder[last] = value
    return scene


@pytest.fixture
def diff(run):
    def compare(before, after):
        result = run("scene-branches", "diff", before.write(Path("a.glb")), after.write(Path("b.glb")), "--json",
                     status=None)
        found = {(item["type"], *item.get("what", [change]))
                 for change in ("added", "removed", "moved", "changed") for item in result.report[change]}
        assert result.status == (1 if found else 0)
        return found
    return compare


@pytest.mark.parametrize("name", [None, "same"])
@pytest.mark.parametrize("changes, expected", [
    ({"animations/0/channels/0/target/node": 3}, ("animation", "channels")),
    ({"skins/0/joints": [3]}, ("skin", "joints")), ({"nodes/2/skin": 1}, ("node", "skin")),
    ({"scene": 1}, ("file", "scene")), ({"textures/0/source": 1}, ("texture", "source")),
    ({"materials/1/pbrMetallicRoughness/baseColorTexture/index": 1}, ("material", "baseColorTexture")),
    ({"nodes/2/mesh": 1}, ("node", "mesh")), ({"nodes/2/camera": 1}, ("node", "camera")),
    ({"nodes/2/extensions/KHR_lights_punctual/light": 1}, ("node", "KHR_lights_punctual")),
    ({"meshes/1/primitives/0/material": 0}, ("mesh", "primitives")),
    ({f"animations/0/channels/1/target/extensions/{POINTER}/pointer":
      "/materials/1/pbrMetallicRoughness/roughnessFactor"}, ("mesh", "primitives")),
    ({"nodes/2/weights": [0.5]}, ("node", "weights")), ({"nodes/1/translation/0": 5.101}, ("node", "transform"))])
def test_a_reference_that_leads_elsewhere_is_a_difference(diff, name, changes, expected):
    assert diff(pair(name), changed(pair(name), changes)) == {expected}


def test_a_material_that_differs_only_in_name_is_another_one(diff):
    before = changed(pair(), {"animations": [], "materials/0/name": "wood", "materials/1/name": "oak"})
    assert diff(before, changed(before, {"meshes/1/primitives/0/material": 0})) == {("mesh", "primitives")}


DEFAULTS = {
    "meshes/0/primitives/0/mode": 4, "meshes/0/weights": [0], "nodes/4/weights": [0], "nodes/0/scale": [1, 1, 1],
    "nodes/1/extras": {}, "nodes/3/extensions/KHR_node_visibility": {"visible": True},
    "materials/0/alphaMode": "OPAQUE", "materials/0/pbrMetallicRoughness/baseColorTexture/texCoord": 0,
    "materials/1/extensions/KHR_materials_ior": {"ior": 1.5}, "samplers": [{"wrapS": 10497}], "textures/0/sampler": 0,
    "animations/0/samplers/0/interpolation": "LINEAR", "accessors/0/normalized": False, "skins/0/extensions": {},
    "extensions/KHR_lights_punctual/lights/0/spot": {"innerConeAngle": 0, "outerConeAngle": math.pi / 4},
    "extensions/KHR_lights_punctual/lights/1/intensity": 1}


def test_written_defaults_are_no_difference(diff):
    assert diff(pair(), changed(pair(), DEFAULTS)) == set()


def test_weights_of_zero_override_those_of_the_mesh(diff):
    before = changed(pair(), {"meshes/0/weights": [0.5]})
    assert diff(before, changed(before, {"nodes/2/weights": [0.5]})) == set()
    assert diff(before, changed(before, {"nodes/2/weights": [0]})) == {("node", "weights")}


def as_floats(value):
    if isinstance(value, dict):
        return {key: as_floats(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [as_floats(inner) for inner in value]
    return float(np.float32(value)) if isinstance(value, float) else value


def test_rounding_to_floats_is_no_difference_even_among_reordered_siblings(diff):
    before = changed(pair(), DEFAULTS)
    after = changed(before, {"nodes/0/children": [4, 3, 2, 1]})
    after.json = as_floats(after.json)
    assert diff(before, after) == set()


@pytest.mark.parametrize("pointer, value, expected", [
    ("nodes/1/translation/0", 5e6 + 0.2, ("node", "transform")),
    ("nodes/1/extras/lat", 47.1234567, ("node", "extras"))])
def test_rounding_that_loses_a_place_on_the_map_is_a_difference(diff, pointer, value, expected):
    assert diff(changed(pair(), {pointer: value}), changed(pair(), {pointer: as_floats(value)})) == {expected}


def test_twins_are_known_by_what_refers_to_them(diff):
    before = changed(pair(), {"nodes/3/translation": [5.1, 0, 0]})
    after = changed(before, {"nodes/0/children": [4, 3, 2, 1]})
    animation = after.json["animations"][0]
    for channel in animation["channels"]:
        channel["sampler"] = 1 - channel["sampler"]
    animation["samplers"].reverse(), animation["channels"].reverse()
    assert diff(before, after) == set()
    assert diff(before, changed(before, {"animations/0/channels/0/target/node": 3})) == {("animation", "channels")}


def test_a_changed_table_of_metadata_is_a_difference(diff):
    table = "extensions/EXT_structural_metadata/propertyTables"
    before = changed(pair(), {table: [{"name": "trees", "class": "tree", "count": 1}]})
    assert diff(before, changed(before, {table + "/0/count": 2})) == {("metadata", "count")}
    assert diff(before, changed(before, {table + "/0/name": "oaks"})) == {("metadata", "name")}
