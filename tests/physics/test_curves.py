import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast.physics.viscosity import vft
from propcast.properties import PROPERTIES

VISCOSITY = PROPERTIES["viscosity"].form
PARAMETERS = st.tuples(st.floats(0, 12), st.floats(1, 4), st.floats(-5, 5), st.floats(-2, 2))


@given(PARAMETERS, st.floats(0, 1000))
def test_viscosity_falls_with_temperature_and_has_no_pole(parameters, P):
    values = VISCOSITY.function(parameters)(np.linspace(150, 700, 1101), P)
    assert np.isfinite(values).all()
    assert (np.diff(values) < 0).all()


@given(PARAMETERS, st.floats(150, 700))
def test_viscosity_rises_with_pressure(parameters, T):
    assert (np.diff(VISCOSITY.function(parameters)(T, np.linspace(0, 1000, 101))) > 0).all()


@given(PARAMETERS, st.floats(270, 700))
def test_the_curve_is_the_vft_equation(parameters, T):
    ours = math.exp(VISCOSITY.function(parameters, math)(T, 0.101325))
    assert ours == pytest.approx(vft(T, *VISCOSITY.vft_constants(parameters)), rel=1e-9)


@pytest.mark.parametrize(("T", "iapws"), [(283.15, 1.306), (298.15, 0.890), (333.15, 0.466), (363.15, 0.314)])
def test_full_dilution_gives_water(T, iapws):
    wet = replace(VISCOSITY, water=(-0.4265, 1.765, 0.09))  # as model files of format 1 hold it
    value = wet.log_value(np.array([VISCOSITY.typical]), np.array([T]), np.array([0.101325]), np.ones(1))
    assert np.exp(value[0]) == pytest.approx(iapws, rel=0.02)
