"""The parts of small COLLADA files, written from the specification."""
from pathlib import Path

import numpy as np

SQUARE = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]
VERTEX = '<input semantic="VERTEX" source="#v" offset="0"/>'
DRAW = '<instance_geometry url="#g"/>'


def text(values):
    return " ".join(str(value) for value in np.ravel(values))


def source(name, values, kind="float", params=None):
    rows = np.reshape(values, (len(values), -1))
    params = '<param name="X"/>' * rows.shape[1] if params is None else params
    return (f'<source id="{name}"><{kind}_array id="{name}-array" count="{rows.size}">{text(rows)}</{kind}_array>'
            f'<technique_common><accessor source="#{name}-array" count="{len(rows)}" stride="{rows.shape[1]}">{params}'
            "</accessor></technique_common></source>")


def geometry(points=SQUARE, faces=f"<triangles material='m'>{VERTEX}<p>0 1 2 0 2 3</p></triangles>", name="g",
             sources="", extra=""):
    """All geometries use the same ids inside, as those of some exporters do."""
    return (f'<library_geometries><geometry id="{name}"><mesh>{source("p", points)}{sources}<vertices id="v">'
            f'<input semantic="POSITION" source="#p"/></vertices>{faces}</mesh>{extra}</geometry></library_geometries>')


def animation(target, times, values, kind="LINEAR", name="a", behaviour="", **tangents):
    kinds = kind.split() if " " in kind else [kind] * len(times)
    inputs = {"INPUT": times, "OUTPUT": values, "INTERPOLATION": kinds, **tangents}
    return (f'<library_animations><animation id="{name}">'
            + "".join(source(key, rows, "Name" if rows is kinds else "float") for key, rows in inputs.items())
            + f'<sampler id="s" {behaviour}>' + "".join(f'<input semantic="{key}" source="#{key}"/>' for key in inputs)
            + f'</sampler><channel source="#s" target="{target}"/></animation></library_animations>')


def morph(targets, weights, method="NORMALIZED"):
    return (f'<library_controllers><controller id="morph"><morph source="#g" method="{method}">'
            f'{source("t", targets, "IDREF")}{source("weights", weights)}<targets>'
            '<input semantic="MORPH_TARGET" source="#t"/><input semantic="MORPH_WEIGHT" source="#weights"/>'
            "</targets></morph></controller></library_controllers>")


def skin(joints, shares, of="g", kind="Name", shape=np.eye(4), inverse_binds=None):
    """`shares` holds a list of (joint, weight) for each vertex."""
    pairs = [pair for vertex in shares for pair in vertex]
    matrices = source("b", inverse_binds or [np.eye(4)] * len(joints), params='<param name="M" type="float4x4"/>')
    return (f'<library_controllers><controller id="skin"><skin source="#{of}">'
            f'<bind_shape_matrix>{text(shape)}</bind_shape_matrix>{source("j", joints, kind)}{matrices}'
            f'{source("w", [weight for _, weight in pairs])}<joints><input semantic="JOINT" source="#j"/>'
            '<input semantic="INV_BIND_MATRIX" source="#b"/></joints><vertex_weights>'
            '<input semantic="WEIGHT" source="#w" offset="0"/><input semantic="JOINT" source="#j" offset="1"/>'
            f'<vcount>{text([len(vertex) for vertex in shares])}</vcount>'
            f'<v>{text([(place, joint) for place, (joint, _) in enumerate(pairs)])}</v>'
            "</vertex_weights></skin></controller></library_controllers>")


def material(shader, parameters="", extra="", settings=""):
    return (f'<library_effects><effect id="e"><profile_COMMON>{parameters}<technique sid="t">{shader}</technique>'
            f'{extra}</profile_COMMON></effect></library_effects><library_materials><material id="paint">'
            f'<instance_effect url="#e">{settings}</instance_effect></material></library_materials>')


def painted(inputs=""):
    return ('<node id="n"><instance_geometry url="#g"><bind_material><technique_common><instance_material symbol="m" '
            f'target="#paint">{inputs}</instance_material></technique_common></bind_material>'
            '</instance_geometry></node>')


def document(nodes, *libraries, asset="", version="1.4.1"):
    path = Path("model.dae")
    path.write_text(f'<COLLADA version="{version}"><asset>{asset}</asset>{"".join(libraries)}<library_visual_scenes>'
                    f'<visual_scene id="scene">{nodes}</visual_scene></library_visual_scenes>'
                    '<scene><instance_visual_scene url="#scene"/></scene></COLLADA>')
    return path


def written_by(tool):
    return f"<contributor><authoring_tool>{tool}</authoring_tool></contributor>"


def moved(x=0, y=0, z=0):
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


def turned(degrees):
    """About Z."""
    matrix, angle = np.eye(4), np.radians(degrees)
    matrix[:2, :2] = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
    return matrix
