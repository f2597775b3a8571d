import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast.errors import InputError, TableError
from propcast.liquids.reading.rows import liquid_rows
from propcast.properties import GAS_SOLUBILITY, MELTING_POINT, VISCOSITY
from propcast.tables.reader import read_table

SALTS = ["[C4mim][BF4]", "[C4mim][BF4]"]


def rows(columns, property=VISCOSITY, **options):
    return liquid_rows(read_table({"IL": SALTS} | columns, **options), [property])


# fmt: off
COULD_MATTER = [
    ("bath", [300, 320]), ("Bath", [25, 40]), ("oven (°C)", [40, 40]), ("T_cell", [297.4, 311.8]),
    ("col3", [297.4, 311.8]), ("col3", [313.15, 313.15]), ("setting", [20, 60]), ("Temperatuur", [21, 34]),
    ("conditions", ["25 °C", "40 °C"]), ("conditions", ["at 313 K", "at 333 K"]), ("T1", [300, 300]),
    ("reactor temp.", [80, 80]), ("Tin (K)", [300, 300]), ("load (bar)", [300, 300]), ("applied pressure", [50, 50]),
    ("p_CO2", [5, 5]), ("gauge (psig)", [50, 50]), ("conditions", ["50 MPa", "50 MPa"]), ("water (vol%)", [5, 5]),
    ("water (g)", [1, 2]), ("water activity", [0.3, 0.3]), ("RH (%)", [40, 40]), ("H2O:IL molar ratio", [1, 2]),
    ("water (mol/mol)", [0.5, 0.5]), ("water (mol/L)", [2, 2]), ("wet", ["yes", "yes"]),
    ("moisture (% dry basis)", [8, 8]), ("dried", ["no", "no"]), ("condition", ["wet", "water-saturated"]),
    ("hydration number", [2, 2]), ("eq. H2O", [1, 1]), ("comment", ["contains 10% water", "with 5 wt% DMSO"]),
    ("x1", [0.5, 0.5]), ("x2", [1, 1]), ("x_IL", [0, 0.3]), ("mole fraction", [0.5, 0.5]), ("IL (wt %)", [80, 80]),
    ("molality (mol/kg)", [2, 2]), ("conc. (M)", [1, 1]), ("c (mol/L)", [1, 1]), ("dilution", [10, 10]),
    ("x", [0.2, 0.4]), ("ethanol (vol %)", [10, 10]), ("ethanol", [10, 10]), ("DMSO (%)", [10, 10]),
    ("XYZ-12 (wt%)", [3, 3]), ("loading (%)", [3, 3]), ("molar ratio", [0.5, 2]), ("extra", ["5 wt%", "10 wt%"]),
    ("composition", ["80/20", "60/40"]), ("cosolvent", ["ethanol", "XYZ-12"]), ("solvent", ["DMSO", "DMSO"]),
    ("medium", ["water", "acetonitrile"]), ("solute", ["benzene", "benzene"]), ("salt", ["LiTFSI", "LiTFSI"]),
    ("mixed with", ["methanol", "methanol"]), ("state", ["solid", "glass"]), ("form", ["crystalline", "solid"]),
    ("calibrated water (wt%)", [5, 5]), ("temperature of the viscosity run", [30, 40]), ("1000/T (1/K)", [3.2, 3.3]),
    ("°C", [21, 34]), ("MC (%)", [5, 5]), ("sample phase", ["cr", "s"]), ("sample type", ["wet", "wet"]),
]
CANNOT_MATTER = [
    ("pKa", [4, 5]), ("nitrogen (wt%)", [12, 12]), ("Walden ratio", [0.5, 0.5]), ("σ(T)/K", [0.1, 0.1]),
    ("MW", [226.02, 226.02]), ("Mw (g/mol)", [226, 226]), ("molar mass", [300, 300]), ("M", [226.02, 226.02]),
    ("T_melt", [283, 283]), ("Tm (K)", [283, 283]), ("m.p. (°C)", [10, 10]), ("Tg / K", [190, 190]), ("Td", [400, 400]),
    ("T_onset (°C)", [400, 400]), ("boiling point (K)", [500, 500]), ("Tc (K)", [640, 640]), ("Pc (bar)", [20, 20]),
    ("vapor pressure (Pa)", [1, 1]), ("flash point (°C)", [280, 280]), ("drying temperature (°C)", [80, 80]),
    ("u(T) / K", [0.1, 0.1]), ("uncertainty (%)", [2, 2]), ("u(x)", [0.01, 0.01]), ("SD", [200, 300]), ("pH", [6, 7]),
    ("reference", ["Viscosity of IL + water at 298 K", "10 wt% water"]), ("DOI", ["10.1/a", "10.1/b"]),
    ("ID", [300, 305]), ("year", [2010, 2020]), ("price (EUR/kg)", [250, 300]),
    ("purity (mass fraction)", [0.99, 0.99]), ("run", [20, 25]), ("purity (wt%)", [98, 98]), ("yield (%)", [80, 80]),
    ("Cl (%)", [1, 1]), ("C (wt%)", [42, 42]), ("x", [12, 13]), ("chloride content (ppm)", [50, 50]),
    ("water solubility (wt%)", [5, 5]), ("water miscible", ["yes", "yes"]), ("viscosity (cP)", [250, 300]),
    ("viscosity", [250, 300]), ("density (g/L)", [1200, 1200]), ("XLogP", [0.5, 0.5]),
    ("anion", ["acetate", "acetate"]), ("name", ["bmim BF4", "batch 7"]), ("solvent", ["ionic liquid", "ionic liquid"]),
    ("salt", ["1-butyl-3-methylimidazolium tetrafluoroborate"] * 2), ("cosolvent", ["none", "-"]), ("x_IL", [1, 1]),
    ("water (vol%)", [0, 0]), ("wet", ["no", "no"]), ("state", ["liquid", "liquid"]), ("State", ["CA", "TX"]),
    ("notes", ["dried at 80 °C, 1 bar", "water < 100 ppm"]), ("state at 25 °C", ["solid", "solid"]),
    ("P (MPa)", [100, 100]), ("time (h)", [24, 48]), ("weight", [5.1, 4.9]), ("shear rate (1/s)", [50, 100]),
    ("sample mass (mg)", [250, 300]), ("humidity", ["", ""]), ("operator", ["P. Water", "T. Bar"]),
    ("phase", ["L", "Liquid"]), ("EC50 (µM)", [300, 300]),
]
# fmt: on


@pytest.mark.parametrize(("header", "cells"), COULD_MATTER)
def test_a_column_that_could_change_the_answer_gets_a_question_until_it_is_dismissed(header, cells):
    with pytest.raises(TableError) as asked:
        rows({header: cells})
    assert repr(header) in str(asked.value) and asked.value.hint.setting == "ignore"
    assert rows({header: cells}, ignore=[asked.value.hint.value]).state.T.tolist() == [298.15, 298.15]


@pytest.mark.parametrize(("header", "cells"), CANNOT_MATTER)
def test_a_column_that_cannot_matter_gets_none(header, cells):
    found = rows({header: cells})
    assert found.reasons.tolist() == ["", ""] and found.state.T.tolist() == [298.15, 298.15]
    assert found.state.x.tolist() == [[1], [1]]


@pytest.mark.parametrize(
    ("header", "cells"), [("x1", [1, 0.5]), ("cosolvent", ["none", "ethanol"]), ("phase", ["liquid", "crystal"])]
)
def test_only_the_rows_in_doubt_are_refused(header, cells):
    found = rows({header: cells})
    assert found.system.tolist() == [0, -1] and (header in found.reasons[1])


def test_a_column_may_repeat_what_a_mixture_s_name_says():
    own = {"IL": ["reline"] * 2, "x1": [0.333, 0.5], "molar ratio": [2, 2], "donor": ["urea", "urea"]}
    assert rows(own).system.tolist() == [0, -1]


def test_conditions_are_not_sought_for_a_property_that_has_none():
    assert rows({"T": [20, 80], "load (bar)": [3, 3], "phase": ["solid"] * 2}, MELTING_POINT).system.tolist() == [0, 0]


def test_a_solute_and_its_measured_amount_are_no_part_of_the_liquid():
    of_a_solute = GAS_SOLUBILITY
    found = rows({"solute": ["benzene", "toluene"], "x_benzene": [0.1, 0.2], "x": [0.1, 0.2]}, of_a_solute)
    assert found.state.solute.tolist() == ["c1ccccc1", "Cc1ccccc1"] and found.state.x.tolist() == [[1], [1]]
    with pytest.raises(TableError, match="names no solute"):
        rows({}, of_a_solute)


COLUMNS = [
    *COULD_MATTER,
    *CANNOT_MATTER,
    ("water (wt%)", [5, "dry"]),
    ("x_cosolvent", [0.2, 1]),
    ("ratio", ["1:2", "0:0"]),
]
COLUMNS += [
    ("HBA", ["ChCl", ""]),
    ("HBD", ["urea", "?"]),
    ("w2", [1e308, -1]),
    ("T", [300, "hot"]),
    ("unit", ["K", "cP"]),
]


@given(st.lists(st.tuples(st.sampled_from(COLUMNS), st.sampled_from(COLUMNS), st.booleans()), max_size=5))
def test_any_columns_give_sound_rows_or_a_message(columns):
    try:
        found = rows({header: other if swapped else own for (header, own), (_, other), swapped in columns})
    except InputError:
        return
    answered = found.reasons == ""
    assert ((found.system >= 0) == answered).all() and (found.state.x[answered] >= 0).all()
    assert found.state.x[answered].sum(axis=1) == pytest.approx(1)
