import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast.tables.headers import parse_header


@pytest.mark.parametrize(
    ("text", "name", "unit", "qualifier"),
    [
        ("T/°C", "T", "°C", ""),
        ("Temp (C)", "Temp", "°C", ""),
        ("Temperature in °C", "Temperature", "°C", ""),
        ("T_K", "T", "K", ""),
        ("T（K）", "T", "K", ""),
        ("p / bar", "p", "bar", ""),
        ("η (cP)", "η", "cP", ""),
        ("Viscosity, mPas", "Viscosity", "mPa·s", ""),
        ("Viscosity at 25 °C (cP)", "Viscosity", "cP", "25 °C"),
        ("density g cm-3", "density", "g/cm3", ""),
        ("density_kg_m3", "density", "kg/m3", ""),
        ("Cp/J K-1 mol-1", "Cp", "J/mol·K", ""),
        ("HHV (Btu/lb, dry)", "HHV", "Btu/lb", "dry"),
        ("%C", "C", "%", ""),
        ("St,ad", "St", None, "ad"),
        ("Bath (C)", "Bath", "°C", ""),
        ("Carbon (C)", "Carbon", None, "C"),
        ("H/C", "H/C", None, ""),
        ("Fixed C", "Fixed C", None, ""),
        ("Type of Feedstock", "Type of Feedstock", None, ""),
        ("Heating rate (°C/min)", "Heating rate", None, "°C/min"),
        ("P (barg)", "P", None, "barg"),
    ],
)
def test_parts(text, name, unit, qualifier):
    header = parse_header(text)
    assert (header.name, header.unit and header.unit.symbol, header.qualifier) == (name, unit, qualifier)


@given(st.text() | st.text("T/°C(%), _K[]", max_size=10))
def test_any_text_is_kept(text):
    assert parse_header(text).text == text
