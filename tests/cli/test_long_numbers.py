"""Numbers with more digits than a double holds, as some exporters write them."""
import pytest


@pytest.mark.parametrize("number", ["-0.51626748576241543174100150833647", "0.07904822439840125109869401756656",
                                    "12958095.250000000000000000001", "0.00000000000000000000000125e24"])
def test_a_long_number_is_read_as_the_nearest_double(run, number):
    text = '{"asset":{"version":"2.0"},"nodes":[{"name":"a","translation":[%s,0,0]}]}' % number
    (node,) = run("scene-branches", "find", "--select", "a", "--json", stdin=text.encode()).report["nodes"]
    assert node["world"][12] == float(number)
