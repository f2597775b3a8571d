import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import constants

from propcast.errors import InputError
from propcast.units import SIZES, convert, find_unit

NAMES = {quantity: [name for names in sizes for name in names.split("|")] for quantity, sizes in SIZES.items()}


@pytest.mark.parametrize(
    ("value", "source", "target", "expected"),
    [
        (25, "°C", "K", 298.15),
        (25, "deg C", "K", 298.15),
        (25, "℃", "K", 298.15),
        (212, "°F", "C", 100),
        (1, "atm", "MPa", constants.atm / 1e6),
        (1, "psi", "Pa", constants.psi),
        (1, "Torr", "Pa", constants.torr),
        (84, "cp", "Pa s", 0.084),
        (84, "mPas", "cP", 84),
        (84, "10⁻³ Pa·s", "mPa.s", 84),
        (1.2, "g cm-3", "kg/m³", 1200),
        (1, "lb/ft3", "kg m⁻³", constants.pound / constants.foot**3),
        (1, "Btu/lb", "J/kg", constants.Btu / constants.pound),
        (1, "cal/g", "kJ/kg", constants.calorie_IT),
        (10, "mS cm-1", "S/m", 1),
        (1, "kJ/mol/K", "J K−1 mol−1", 1000),
        (1, "dyn/cm", "N/m", constants.dyn / constants.centi),
        (1, "cSt", "m²/s", 1e-6),
        (1, "1/GPa", "Pa-1", 1e-9),
        (1, "cm³/mol", "m3/mol", 1e-6),
    ],
)
def test_conversions_match_definitions(value, source, target, expected):
    assert convert(value, source, target) == pytest.approx(expected, rel=1e-9)


def test_no_spelling_is_taken_by_another_unit():
    for quantity, sizes in SIZES.items():
        for names, size in sizes.items():
            for name in names.split("|"):
                assert (find_unit(name).quantity, find_unit(name).size) == (quantity, size), name


@pytest.mark.parametrize(("target", "message"), [("cSt", "kinematic viscosity, not of viscosity"), ("cup", "cP")])
def test_a_wrong_unit_is_named(target, message):
    with pytest.raises(InputError, match=message):
        convert(1, "mPa·s", target)


@given(st.data(), st.floats(1e-3, 1e6))
def test_there_and_back(data, value):
    names = st.sampled_from(data.draw(st.sampled_from(list(NAMES.values()))))
    one, other = data.draw(names), data.draw(names)
    assert convert(convert(value, one, other), other, one) == pytest.approx(value, rel=1e-8)


@given(st.text() | st.text("10^-e(mPas)/·³⁻ K", max_size=12))
def test_any_text_gives_a_value_or_our_error(text):
    with contextlib.suppress(InputError):
        assert convert(1.0, "mPa·s", text) > 0
