import json

import pytest

from propcast import InputError, dilute, predict


def test_the_mixture_found_meets_the_limit_and_a_drier_one_does_not():
    found = dilute("[C2mim][OAc]", "viscosity<50@25C")
    at, drier = predict([f"[C2mim][OAc] + {100 * found.w * share:.4f} wt% water" for share in (1, 0.9)]).value
    assert at == pytest.approx(50, rel=1e-3) and drier > 50
    assert found.w_low < found.w < found.w_high
    assert found.x == pytest.approx(found.w / 18.015 / (found.w / 18.015 + (1 - found.w) / 170.21), rel=1e-3)


def test_a_liquid_within_the_limit_needs_nothing():
    assert dilute("[C2mim][DCA]", "viscosity<50").w == 0


def test_a_limit_that_the_solvent_itself_misses_is_refused():
    with pytest.raises(InputError, match="No amount of glycerol"):
        dilute("[C2mim][OAc]", "viscosity<5", "glycerol")


def test_the_command_takes_another_solvent(run):
    found = json.loads(run("dilute", "[C4mim][BF4]", "viscosity<10@40C", "--with", "acetonitrile", "--json").stdout)
    assert found["values"][0]["value"] == pytest.approx(10, rel=1e-3)
    assert 0.02 < found["w"] < 0.3
