from itertools import islice

import numpy as np
import pytest

from propcast.datasets import archive, thermoml
from propcast.properties import DENSITY, GLASS_TRANSITION, MELTING_POINT, SPEED_OF_SOUND, VISCOSITY
from propcast.tables.thermoml_files import documents
from propcast.tables.thermoml_report import read_report


def test_the_quick_reading_of_points_agrees_with_the_xml_parser(data):
    for name, content in islice(documents(data / thermoml.FILE), 0, 300, 15):
        (_, quick), (_, parsed) = read_report(name, *archive._split(content)), read_report(name, content)
        for one, other in zip(quick, parsed, strict=True):
            assert one[:-1] == other[:-1]
            np.testing.assert_array_equal(one.points, other.points)


def test_carbon_dioxide_dissolves_as_iupac_says_whichever_quantity_was_measured(data):
    """Henry's constant in [C6mim][NTf2] is about 3.3 MPa at 298 K."""
    for quantity in ("Mole fraction", "Vapor or sublimation pressure, kPa"):
        rows = thermoml.rows(quantity).query("size == 2 and phases == 'Gas;Liquid' and 293 < T < 304 and P < 1.5")
        names = rows["name1"] + rows["name2"]
        rows = rows[
            names.str.contains("carbon dioxide") & names.str.contains(r"1-hexyl-3-methylimidazolium bis.*sulfonyl")
        ]
        x = rows["x1"].where(rows["c1"] == "O=C=O", rows["x2"])
        assert (rows["P"] / x).median() == pytest.approx(3.5, rel=0.2)


def test_a_kinematic_viscosity_becomes_the_dynamic_one(data):
    rows = thermoml.liquid_rows(VISCOSITY).query("size == 1 and P < 0.2")
    key = ["c1", "T"]
    converted, direct = (rows[rows["quantity"].str.startswith(word)] for word in ("Kinematic", "Viscosity"))
    ratio = converted.groupby(key)["value"].median() / direct.groupby(key)["value"].median()
    assert ratio.count() > 50
    assert ratio.median() == pytest.approx(1, abs=0.01)


def test_a_glass_transition_is_not_a_melting_point(data):
    salt = "size == 1 and c1 == 'CCCC[n+]1ccn(C)c1.F[P-](F)(F)(F)(F)F'"
    glass, melting = (thermoml.liquid_rows(p).query(salt) for p in (GLASS_TRANSITION, MELTING_POINT))
    assert (glass["value"].median(), melting["value"].median()) == pytest.approx((193, 282), abs=5)


def test_a_liquid_above_its_boiling_point_is_not_at_one_bar(data):
    hot = thermoml.liquid_rows(SPEED_OF_SOUND).query("size == 1 and c1 == 'CCCCC' and T > 390")
    assert hot["P"].min() > 0.7  # pentane's vapour pressure at 390 K is 0.85 MPa


def test_an_excess_volume_becomes_a_density(data):
    rows = thermoml.liquid_rows(DENSITY).query("size == 2 and P < 0.2 and 0.05 < x1 < 0.95").round({"x1": 2})
    converted, direct = (rows[rows["quantity"].str.startswith(word)] for word in ("Excess", "Mass"))
    key = ["c1", "c2", "x1", "T"]
    ratio = (converted.groupby(key)["value"].median() / direct.groupby(key)["value"].median()).dropna()
    assert len(ratio) > 30
    assert (ratio - 1).abs().median() < 0.001
