import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast.errors import TableError
from propcast.liquids.reading.rows import liquid_rows
from propcast.properties import VISCOSITY
from propcast.tables.reader import read_table

SALT, LITHIUM = "[C4mim][BF4]", "lithium bis(trifluoromethylsulfonyl)imide"
M_SALT, M_WATER, M_ETHANOL = 226.03, 18.015, 46.069  # g/mol


def rows(columns, /, **options):
    return liquid_rows(read_table({"material": SALT, "T": [300]} | columns, **options), [VISCOSITY])


def fractions(columns, /, **options):
    found = rows(columns, **options)
    assert found.reasons[0] == ""
    return {part.smiles: x for part, x in zip(found.systems[found.system[0]].components, found.state.x[0], strict=True)}


def x_of(grams, molar_mass):
    """The mole fraction of something of which 100 g of its mixture with the salt hold so many grams."""
    return grams / molar_mass / (grams / molar_mass + (100 - grams) / M_SALT)


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        *((header, 5) for header in (
            "water (wt%)", "moisture (wt%)", "added water (wt%)", "H2O added (%)", "Water conc. (wt%)", "% water",
            "wt% H₂O", "Water content / %", "water_wt_pct", "water_wtpercent", "Moisture content, % w/w", "100 w(H2O)",
            "Wassergehalt (%)", "water in IL (mass %)", "water (g/100 g)", "residual moisture [%]", "w_water (%)",
        )),
        *((header, 50_000) for header in (
            "KF water (ppm)", "Karl Fischer (ppm)", "water by KF (mg/kg)", "H2O_ppm", "water (µg/g)", "10⁶ w(H2O)",
        )),
        *((header, 0.05) for header in ("w_water", "wH2O", "mass fraction of water", "water weight fraction", "w_w")),
        *(("water", cell) for cell in ("5%", "5 wt%", "50000 ppm")),
        ("water (g/kg)", 50),
        ("w(H2O)", "5%"),
        *((header, x_of(5, M_WATER)) for header in ("x_water", "xH2O", "x(H₂O)", "water mole fraction", "xw")),
        *((header, 100 * x_of(5, M_WATER)) for header in ("water (mol%)", "mol % H2O", "water_molpct", "x_water (%)")),
        ("water", f"{100 * x_of(5, M_WATER)} mol%"),
        *((header, 5 / M_WATER / 0.095) for header in ("water (mol/kg)", "molality of water", "m(H2O) / mol kg-1")),
    ],
)  # fmt: skip
def test_water_under_any_wording_and_unit(header, cell):
    assert fractions({header: [cell]})["O"] == pytest.approx(x_of(5, M_WATER), rel=1e-4)


@pytest.mark.parametrize("cell", [200, "<100", "dry", "", "n.d."])
def test_a_trace_of_water_is_none(cell):
    assert len(fractions({"water (ppm)": [cell]})) == 1


@pytest.mark.parametrize(
    "columns",
    [
        {"ethanol (wt %)": 20},
        {"w(EtOH)": 0.2},
        {"x_ethanol": x_of(20, M_ETHANOL)},
        {"ethanol (mol/kg)": 20 / M_ETHANOL / 0.08},
        {"cosolvent": "ethanol", "cosolvent (wt%)": 20},
        {"co-solvent": "CCO", "x_cosolvent": x_of(20, M_ETHANOL)},
        {"cosolvent": "ethanol", "cosolvent mass fraction": 0.2, "x_IL": 1 - x_of(20, M_ETHANOL)},
        {"cosolvent": "ethanol", "cosolvent amount": "20 wt%"},
        {"cosolvent": "ethanol", "w_IL": 0.8},
        {"solvent": "ethanol", "x1": 1 - x_of(20, M_ETHANOL)},
        {"solvent": "ethanol", "molality (mol/kg)": 80 / M_SALT / 0.02},
        {"component 2": "ethanol", "w2": 0.2},
        {"additive": "ethanol", "concentration (wt%)": 20},
    ],
)
def test_a_cosolvent_by_mole_mass_or_molality(columns):
    assert fractions(columns)["CCO"] == pytest.approx(x_of(20, M_ETHANOL), rel=1e-4)


def test_a_salt_s_molality_is_per_kilogram_of_the_liquid():
    for columns in ({"LiTFSI (mol/kg)": 1}, {"salt": LITHIUM, "molality": 1}):
        assert min(fractions(columns).values()) == pytest.approx(1 / (1 + 1000 / M_SALT), rel=1e-4)


@given(st.lists(st.floats(0.05, 5), min_size=3, max_size=3), st.lists(st.sampled_from("xwm"), min_size=2, max_size=2))
def test_two_additions_on_any_bases_give_back_the_moles_weighed_in(moles, bases):
    moles = np.array(moles)
    grams = moles * [M_SALT, M_ETHANOL, M_WATER]
    stated = {"x": moles / moles.sum(), "w": grams / grams.sum(), "m": 1000 * moles / grams[0]}
    header = {"x": "x_{}", "w": "w_{}", "m": "{} (mol/kg)"}
    columns = {
        header[b].format(name): stated[b][k] for k, name, b in zip((1, 2), ("ethanol", "water"), bases, strict=True)
    }
    if stated[bases[1]][2] > 0.06:
        assert list(fractions(columns).values()) == pytest.approx(stated["x"], rel=1e-3)


def test_each_row_has_its_own_system():
    columns = {"T": [300] * 3, "cosolvent": ["none", "ethanol", "DMSO"], "x_cosolvent": ["", 0.25, 1]}
    found = rows(columns)
    assert [len(found.systems[number].components) for number in found.system] == [1, 2, 2]
    assert found.state.x.tolist() == [[1, 0], [0.75, 0.25], [0, 1]]


def test_water_that_the_name_gives_is_not_added_twice():
    assert fractions({"material": "ChCl:urea:water 1:2:1", "x_water": 0.25})["O"] == 0.25
    assert "Give it once" in rows({"material": "ChCl:urea:water 1:2:1", "x_water": 0.5}).reasons[0]


def test_the_wetter_of_two_columns_counts_if_the_other_agrees():
    for other in ({"KF water (ppm)": 300}, {"x_water": x_of(5, M_WATER)}):
        assert fractions(other | {"added water (wt%)": 5})["O"] == pytest.approx(x_of(5, M_WATER), rel=1e-4)
    with pytest.raises(TableError, match="suggests water"):
        rows({"water (wt%)": 5, "x_water": 0.2})


@pytest.mark.parametrize(
    ("columns", "reason"),
    [
        ({"x_water": 20}, "no possible mole fraction"),
        ({"water (wt%)": -1}, "no possible"),
        ({"water (wt%)": "<5"}, "detection limit"),
        ({"water (wt%)": "saturated"}, "not a number"),
        ({"x_water": 0.6, "x_ethanol": 0.6}, "exceed the whole"),
        ({"cosolvent": "ethanol", "x_cosolvent": ""}, "empty"),
        ({"cosolvent": "", "x_cosolvent": 0.2}, "no cosolvent is named"),
        ({"cosolvent": "ethanoll", "x_cosolvent": 0.2}, "ethanoll"),
    ],
)
def test_a_row_whose_amounts_cannot_be_meant_has_its_reason(columns, reason):
    assert reason in rows(columns).reasons[0]


@pytest.mark.parametrize(
    "columns", [{"water": 5}, {"cosolvent": "ethanol", "cosolvent (%)": 5}, {"cosolvent": "ethanol", "wt%": 5}]
)
def test_the_hint_of_a_question_settles_it(columns):
    with pytest.raises(TableError) as asked:
        rows(columns)
    role, _, header = asked.value.hint.value.partition("=")
    last = list(fractions(columns, columns={role: header}).values())
    assert last[-1] == pytest.approx(x_of(5, M_WATER if "water" in columns else M_ETHANOL), rel=1e-4)


@pytest.mark.parametrize(
    "columns",
    [
        {"material": f"{SALT} + water", "x_water": 0.2},
        {"material": f"{SALT} + water", "x1": 0.8},
        {"material": f"water + {SALT}", "x1": 0.2},
        {"material": f"water/{SALT}", "x_IL": 0.8},
        {"material": f"{SALT} + water", f"x({SALT})": 0.8, "x(water)": 0.2},
    ],
)
def test_a_mixture_named_without_amounts_takes_them_from_a_column(columns):
    assert list(fractions(columns).values()) == pytest.approx([0.8, 0.2])


def test_water_and_pressure_written_once_hold_for_the_block_of_their_name():
    names = [SALT, "", "[C2mim][BF4]", ""]
    found = rows({"material": names, "T": [300, 320] * 2, "x_water": [0.25, "", "", ""], "P (MPa)": [5, "", "", ""]})
    assert found.state.x[:, 1].tolist() == [0.25, 0.25, 0, 0] and found.state.P.tolist() == [5, 5, 0.101325, 0.101325]


def test_the_table_of_a_sweep_can_be_read_again():
    shares = {"x(ChCl + urea 1:2)": [1, 0.75], "x(water)": [0, 0.25]}
    found = rows({"material": "ChCl + urea 1:2 + water", "T": [300, 300]} | shares)
    assert found.state.x == pytest.approx(np.array([[1 / 3, 2 / 3, 0], [0.25, 0.5, 0.25]]))
