import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast.errors import InputError, LimitError
from propcast.tables.ranges import parse_fractions, parse_pressures, parse_temperatures


@pytest.mark.parametrize(
    ("text", "kelvin"),
    [
        ("298.15", [298.15]),
        ("25 °C", [298.15]),
        ("−20C", [253.15]),
        ("77F", [298.15]),
        ("300, 310 320", [300, 310, 320]),
        ("25C,350K", [298.15, 350]),
        ("20:40:10C", [293.15, 303.15, 313.15]),
        ("20C:40C:10", [293.15, 303.15, 313.15]),
        ("32:68:18F", [273.15, 283.15, 293.15]),
        ("320:300:10", [320, 310, 300]),
        ("298,15", [298.15]),
        ("25,5C", [298.65]),
        ("20,40C", [293.15, 313.15]),
        ("20,5; 30,25 °C", [293.65, 303.4]),
        ("20-80 °C", np.linspace(293.15, 353.15, 11)),
        ("20 °C – 80 °C", np.linspace(293.15, 353.15, 11)),
        ("-20 to -10 °C", np.linspace(253.15, 263.15, 11)),
        ("298,15-308,15", np.linspace(298.15, 308.15, 11)),
        ("from 20 to 40 °C in steps of 10", [293.15, 303.15, 313.15]),
        ("20 -10C", [293.15, 263.15]),
        ("3e+2, 3000e-1", [300, 300]),
        ("300:325:10", [300, 310, 320, 325]),
    ],
)
def test_temperatures(text, kelvin):
    assert parse_temperatures(text) == pytest.approx(kelvin)


@pytest.mark.parametrize(
    ("parse", "text", "message"),
    [
        (parse_temperatures, "25", "25C"),
        (parse_temperatures, "25,15C", "25.15C"),
        (parse_pressures, "1,013 bar", "1.013 bar"),
        (parse_pressures, "1,25 bar", "1.25 bar"),
        (parse_temperatures, "300:10:350", "start:stop:step"),
        (parse_temperatures, "300:350:0", "step"),
        (parse_temperatures, "nan", "Could not read"),
        (parse_temperatures, "3bar", "unit of pressure"),
        (parse_pressures, "101.325", "kPa"),
        (parse_fractions, "10", "write 10%"),
        (parse_pressures, "1013", "mbar"),
        (parse_pressures, "101325", "Is it Pa"),
    ],
)
def test_doubtful_text_gets_a_question(parse, text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


def test_a_stated_pressure_unit_is_believed():
    assert parse_pressures("101.325kPa, 101.325MPa, 1 atm") == pytest.approx([0.101325, 101.325, 0.101325])


@pytest.mark.parametrize(("text", "MPa"), [("1,5 bar", [0.15]), ("0,101325", [0.101325]), ("1,10bar", [0.1, 1])])
def test_a_comma_in_a_pressure(text, MPa):
    assert parse_pressures(text) == pytest.approx(MPa)


@pytest.mark.parametrize(("text", "fractions"), [("0,25", [0.25]), ("5,10,20%", [0.05, 0.1, 0.2]), ("0,50%", [0, 0.5])])
def test_fractions(text, fractions):
    assert parse_fractions(text) == pytest.approx(fractions)


def test_a_huge_range_is_refused_before_it_is_built():
    with pytest.raises(LimitError):
        parse_temperatures("200:500:1e-12")


@given(st.integers(200, 400), st.integers(1, 50), st.sampled_from([0.1, 0.5, 1, 2.5]))
def test_a_range_has_both_ends_and_even_steps(start, count, step):
    values = parse_temperatures(f"{start}:{start + count * step:g}:{step}")
    assert values == pytest.approx(start + step * np.arange(count + 1))


@given(st.text() | st.text("0123456789:,.eCK- ", max_size=14), st.sampled_from([parse_temperatures, parse_pressures]))
def test_any_text_gives_numbers_or_our_error(text, parse):
    with contextlib.suppress(InputError):
        assert np.isfinite(parse(text)).all()
