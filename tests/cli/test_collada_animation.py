"""COLLADA's curves, target addresses and clips, against the arithmetic of the specification."""
from pathlib import Path

import numpy as np
import pytest
from collada import DRAW, animation, document, geometry, moved, text, turned
from harness import Gltf, khronos_errors, world_matrices
from numpy.testing import assert_allclose

AT = '<translate sid="at">0 0 0</translate>'
TURN = '<rotate sid="turn">0 0 1 0</rotate>'
MATRIX = f'<matrix sid="m">{text(np.eye(4))}</matrix>'
FAR = [12958095.25, 4865499.75, 10]


@pytest.fixture
def posed(convert):
    """The world matrix of a node with these elements, as a function of time."""
    def read(elements, *libraries, **options):
        gltf = convert(document(f'<node id="n">{elements}{DRAW}</node>', geometry(), *libraries, **options))
        return lambda time, clip=None: world_matrices(gltf, time, clip)[gltf.index("n")]
    return read


@pytest.mark.parametrize("elements, target, keys", [
    (AT, "n/at", [[0, 0, 0], [0, 4, 0]]), (AT, "n/at.Y", [0, 4]), (AT, "n/at(1)", [0, 4]),
    (AT.replace('"at"', '"a.b"'), "n/a.b.Y", [0, 4]), (MATRIX, "n/m(7)", [0, 4]), (MATRIX, "n/m(3)(1)", [0, 4]),
    (MATRIX, "n/m(1)(3)", [0, 4]), (MATRIX, "n/m", [np.eye(4), moved(y=4)]), (AT, "scene/at.Y", [0, 4])])
def test_every_form_of_address_finds_its_number(posed, elements, target, keys):
    assert_allclose(posed(elements, animation(target, [0, 1], keys))(0.25), moved(y=1), atol=1e-6)


@pytest.mark.parametrize("degrees", [90, 180, 270, 360, -720, 3600])
def test_a_rotation_of_any_angle_goes_round_its_pivot(posed, degrees):
    at = posed(f"<translate>2 0 0</translate>{TURN}<translate>-2 0 0</translate>",
               animation("n/turn.ANGLE", [0, 1], [0, degrees]))
    for time in (0.13, 0.5, 0.77):
        assert_allclose(at(time), moved(2) @ turned(degrees * time) @ moved(-2), atol=2e-3)


@pytest.mark.parametrize("degrees", [180, 360, 1440])
def test_whole_turns_are_not_lost(posed, degrees):
    assert_allclose(posed(TURN, animation("n/turn.ANGLE", [0, 1], [0, degrees]))(0.3), turned(degrees * 0.3), atol=1e-5)


def test_two_angles_change_each_at_its_own_pace(posed):
    at = posed(TURN + '<rotate sid="tilt">1 0 0 0</rotate>', animation("n/turn.ANGLE", [0, 1], [0, 90]),
               animation("n/tilt.ANGLE", [0, 2], [0, 180], name="b"))
    assert_allclose(at(0.5)[:3, 1], [-0.5, 0.5, 0.5 ** 0.5], atol=1e-3)


def test_matrix_keys_turn_without_shrinking_or_further_keys(convert):
    gltf = convert(document(f'<node id="n">{MATRIX}</node>',
                            animation("n/m", [0, 1], [np.eye(4), moved(2) @ turned(120)])))
    assert_allclose(world_matrices(gltf, 0.5)[0], moved(1) @ turned(60), atol=1e-6)
    assert {gltf["accessors"][sampler["input"]]["count"] for sampler in gltf["animations"][0]["samplers"]} == {2}


@pytest.mark.parametrize("kinds, values", [("STEP", [0, 0, 4, 4]), ("STEP LINEAR LINEAR", [0, 0, 4, 5]),
                                           ("LINEAR STEP STEP", [2, 3.996, 4, 4])])
def test_a_step_holds_until_the_next_key(posed, kinds, values):
    at = posed(AT, animation("n/at.X", [0, 1, 2], [0, 4, 6], kinds))
    assert_allclose([at(time)[0, 3] for time in (0.5, 0.999, 1, 1.5)], values, atol=1e-5)


# At a quarter of their parameter, cubics weigh their control points 27, 27, 9 and 1 in 64.
@pytest.mark.parametrize("kind, outgoing, incoming, time, value", [
    ("BEZIER", [0.8, 0], [0.9, 1], (27 * 0.8 + 9 * 0.9 + 1) / 64, 10 / 64), ("BEZIER", [2], [1], 0.25, 1),
    ("HERMITE", [1, 6], [1, 0], 0.25, 1), ("HERMITE", [6], [0], 0.25, 1)])
def test_tangents_bend_the_way_between_keys(posed, kind, outgoing, incoming, time, value):
    at = posed(AT, animation("n/at.X", [0, 1], [0, 1], kind, OUT_TANGENT=[outgoing] * 2, IN_TANGENT=[incoming] * 2))
    assert at(time)[0, 3] == pytest.approx(value, abs=1e-3)


@pytest.mark.parametrize("behaviour, value",
                         [("CONSTANT", 4), ("CYCLE", 1), ("CYCLE_RELATIVE", 5), ("OSCILLATE", 3), ("GRADIENT", 5)])
def test_a_curve_goes_on_past_its_keys_as_it_says(posed, behaviour, value):
    at = posed(AT, animation("n/at.X", [0, 1], [0, 4], behaviour=f'post_behavior="{behaviour}"'),
               animation("n/at.Y", [0, 3], [0, 1], name="b"))
    assert at(1.25)[0, 3] == pytest.approx(value, abs=1e-3)


def test_a_turn_under_an_uneven_scale_keeps_its_shear(posed):
    at = posed(f"<scale>3 1 1</scale>{TURN}", animation("n/turn.ANGLE", [0, 1], [0, 170]))
    for time in (0, 0.2, 0.6, 0.9):
        assert_allclose(at(time), np.diag([3, 1, 1, 1]) @ turned(170 * time), atol=2e-3)


def test_a_scale_may_pass_through_zero(posed):
    at = posed('<scale sid="s">1 1 1</scale>', animation("n/s.Y", [0, 1], [1, -2]))
    for time in (0.2, 0.5, 0.9):
        assert_allclose(at(time), np.diag([1, 1 - 3 * time, 1, 1]), atol=1e-3)


@pytest.mark.parametrize("rest", [0, FAR[0]])
def test_keys_at_map_coordinates_keep_their_millimetres(posed, rest):
    at = posed(f'<translate sid="at">{rest} {text(FAR[1:])}</translate>',
               animation("n/at.X", [0, 1], [FAR[0], FAR[0] + 0.2]))
    assert_allclose(at(0.5), moved(FAR[0] + 0.1, *FAR[1:]), rtol=0, atol=1e-4)


def test_a_pivot_at_map_coordinates_stays_in_place(posed):
    at = posed(f"<translate>{text(FAR)}</translate>{TURN}<translate>{text(-np.array(FAR))}</translate>",
               animation("n/turn.ANGLE", [0, 1], [0, 90]))
    assert_allclose(at(0.3) @ [*FAR, 1], [*FAR, 1], rtol=0, atol=1e-4)


def test_keys_take_the_units_and_the_up_axis(posed):
    at = posed(AT, animation("n/at.Z", [0, 1], [0, 200]), asset='<unit meter="0.01"/><up_axis>Z_UP</up_axis>')
    assert_allclose(at(0.5), moved(y=1), atol=1e-6)


def test_each_clip_is_an_animation_that_starts_at_zero(convert):
    clips = "".join(f'<animation_clip name="{name}" {span}><instance_animation url="#a"/></animation_clip>'
                    for name, span in [("walk", 'start="0" end="1.5"'), ("run", 'start="3"')])
    gltf = convert(document(f'<node id="n">{AT}</node>', animation("n/at.X", [0, 4], [0, 8]),
                            animation("n/at.Y", [0, 1], [0, 1], name="b"),
                            f"<library_animation_clips>{clips}</library_animation_clips>"))
    assert gltf.names("animations") == ["walk", "run", "model"]
    assert_allclose([[world_matrices(gltf, time, clip)[0][:2, 3] for time in (0, 9)] for clip in range(3)],
                    [[[0, 0], [3, 0]], [[6, 0], [8, 0]], [[0, 0], [0, 1]]])


def test_visibility_may_be_animated(run):
    extra = '<extra><technique profile="FCOLLADA"><visibility sid="visibility">1</visibility></technique></extra>'
    run("scene-convert", "-o", "out.glb",
        document(f'<node id="n">{DRAW}{extra}</node>', geometry(), animation("n/visibility", [0, 1], [1, 0], "STEP")))
    gltf = Gltf(Path("out.glb"))
    (channel,), (sampler,) = gltf["animations"][0]["channels"], gltf["animations"][0]["samplers"]
    assert channel["target"]["extensions"]["KHR_animation_pointer"][
        "pointer"] == "/nodes/0/extensions/KHR_node_visibility/visible"
    assert "KHR_node_visibility" in gltf.node("n")["extensions"]
    assert (sampler["interpolation"], gltf.accessor(sampler["output"]).ravel().tolist()) == ("STEP", [1, 0])
    assert khronos_errors(Path("out.glb")) == {}


def test_a_channel_without_a_place_is_named(run):
    assert "'n/gone.X'" in run("scene-convert",
                               document('<node id="n"/>', animation("n/gone.X", [0, 1], [0, 1]))).stderr


def test_keys_out_of_order_are_refused(run):
    path = document(f'<node id="n">{AT}</node>', animation("n/at.X", [1, 0], [0, 1]))
    assert "line 1: the keys" in run("scene-convert", path, status=2).error
