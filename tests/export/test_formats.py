import io
import json

import numpy as np
import pandas as pd
import pytest
import thermo
from chemicals.dippr import EQ100, EQ101
from CoolProp import CoolProp

from propcast import predict, resolve
from propcast.errors import InputError
from propcast.export.formats import FORMATS, export

SALT, DES = "[C6mim][NTf2]", "ChCl:urea 1:2"
T = np.array([283.0, 301.7, 333.3, 373.0])
each_liquid = pytest.mark.parametrize("liquid", [SALT, "[C9mim][OAc]", DES, "menthol:decanoic acid 1:1"])


def in_si(liquid):
    """Our values in SI units, by mole."""
    factors = {"viscosity": 1e-3, "density": 1, "heat_capacity": 1, "surface_tension": 1e-3}
    factors |= {"thermal_conductivity": 1} if resolve(liquid).kind == "il" else {}
    return {name: predict(liquid, name, T).value * factor for name, factor in factors.items()}


def in_coolprop(text, key, T):
    CoolProp.add_fluids_as_JSON("INCOMP", text)
    return CoolProp.PropsSI(key, "T", T, "P", 101325, f"INCOMP::{json.loads(text)[0]['name']}")


@each_liquid
def test_coolprop_gives_our_values_back(liquid):
    text, ours = export(liquid, "coolprop", T).text, in_si(liquid)
    ours["heat_capacity"] /= resolve(liquid).molar_mass / 1000
    for key, name in {"V": "viscosity", "D": "density", "C": "heat_capacity", "L": "thermal_conductivity"}.items():
        if name in ours:
            assert in_coolprop(text, key, T) == pytest.approx(ours[name], rel=1e-3)


def test_no_thermal_conductivity_is_made_up_for_a_des():
    exported = export(DES, "coolprop")
    assert "thermal_conductivity: left out" in exported.text
    with pytest.raises(ValueError, match="conductivity"):
        in_coolprop(exported.text, "L", 300.0)


@each_liquid
def test_thermo_gives_our_values_back(liquid):
    document, ours = json.loads(export(liquid, "thermo", T).text), in_si(liquid)
    ours["density"] = document["MW"] / 1000 / ours["density"]
    for (kind, arguments), expected in zip(document["correlations"].items(), ours.values(), strict=True):
        correlation = getattr(thermo, kind)()
        correlation.add_correlation(**arguments)
        assert [correlation.T_dependent_property(t) for t in T] == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("liquid", [SALT, DES])
def test_dwsim_s_equations_give_our_values_back(liquid):
    compound, ours = json.loads(export(liquid, "dwsim", T).text), in_si(liquid)
    viscosity, density, heat = (
        [compound[f"Liquid_{stem}_Const_{letter}"] for letter in "ABCDE"]
        for stem in ("Viscosity", "Density", "Heat_Capacity")
    )
    assert (compound["OriginalDB"], compound["IsSalt"], compound["LiquidViscosityEquation"]) == ("User", False, "10")
    assert np.exp(viscosity[0] - viscosity[1] / (T + viscosity[2])) == pytest.approx(ours["viscosity"], rel=1e-3)
    assert EQ100(T, *density) == pytest.approx(ours["density"], rel=1e-3)
    assert EQ100(T, *heat) / 1000 == pytest.approx(ours["heat_capacity"], rel=1e-3)
    assert 1e6 < compound["Critical_Pressure"] < 1e7


@each_liquid
def test_dippr_equations_are_within_the_error_that_they_state(liquid):
    rows, ours = pd.read_csv(io.StringIO(export(liquid, "dippr", T).text), index_col="property"), in_si(liquid)
    ours["density"] /= resolve(liquid).molar_mass
    ours["heat_capacity"] *= 1000
    for name, expected in ours.items():
        row = rows.loc[name]
        values = [{100: EQ100, 101: EQ101}[row["equation"]](t, *row["A":"E"]) for t in T]
        assert values == pytest.approx(expected, rel=row["worst refit error (%)"] / 100 + 1e-5)


@pytest.mark.parametrize("to", FORMATS)
def test_every_export_states_its_range_source_and_status(to):
    text = export("[C9mim][OAc]", to, [290, 355]).text
    assert all(word in text for word in ("290", "355", "propcast", "predicted"))


def test_an_equation_that_cannot_follow_the_curve_is_refused():
    with pytest.raises(InputError, match="Narrow the range"):
        export(DES, "dippr", [165, 600])


def test_isomers_drawn_as_smiles_get_different_names():
    names = {export(f"{cation}.[Cl-]", "table", [300]).file_name for cation in ("CCC(C)[NH3+]", "CC(C)C[NH3+]")}
    assert len(names) == 2


def test_a_known_structure_is_exported_under_its_name():
    (fluid,) = json.loads(export("CC[n+]1ccn(C)c1.N#C[S-]", "coolprop").text)
    assert fluid["name"] == "1_ethyl_3_methylimidazolium_thiocyanate"
