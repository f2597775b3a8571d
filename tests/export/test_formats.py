import codecs
import dataclasses
import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import thermo
from chemicals.dippr import EQ100, EQ101, EQ105, EQ106
from CoolProp import CoolProp

from propcast import predict, resolve, sheet
from propcast.errors import InputError
from propcast.export.formats import FORMATS, export
from propcast.prediction import REFUSED

SALT, DES = "[C6mim][NTf2]", "ChCl:urea 1:2"
SOLUTIONS = [("reline", "water", [0, 0.3])]
T = np.array([283.0, 301.7, 333.3, 373.0])
each_liquid = pytest.mark.parametrize("liquid", [SALT, "[C9mim][OAc]", DES, "menthol:decanoic acid 1:1"])


def in_si(liquid):
    """Our values in SI units, by mole."""
    factors = {"viscosity": 1e-3, "density": 1, "heat_capacity": 1, "surface_tension": 1e-3}
    found = sheet(liquid, T, properties=[*factors, "thermal_conductivity"])
    return {name: one.value * factors.get(name, 1) for name, one in found.items() if np.isfinite(one.value).all()}


@pytest.fixture
def altered(monkeypatch):
    """Changes one property of every sheet that an export asks for."""

    def alter(name, change):
        def changed_sheet(*arguments, **options):
            found = sheet(*arguments, **options)
            return found | {name: dataclasses.replace(found[name], **change(found[name]))}

        monkeypatch.setattr("propcast.export.liquid.sheet", changed_sheet)

    return alter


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


def test_a_property_that_is_refused_is_left_out_and_not_made_up(altered):
    altered("thermal_conductivity", lambda found: {"status": np.full_like(found.status, REFUSED)})
    exported = export(SALT, "coolprop")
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


@each_liquid
def test_dippr_rows_are_right_in_the_equations_that_aspen_assumes(liquid):
    rows, ours = pd.read_csv(io.StringIO(export(liquid, "dippr", T).text), index_col="property"), in_si(liquid)
    ours["density"] /= resolve(liquid).molar_mass
    ours["heat_capacity"] *= 1000
    Tc = rows["Tc (K)"].iloc[0]
    assumed = {
        "MULDIP": EQ101,
        "DNLDIP": lambda T, A, B, C, D, E: EQ105(T, A, B, C, D),
        "SIGDIP": lambda T, *coefficients: EQ106(T, Tc, *coefficients),
        "DHVLDP": lambda T, *coefficients: EQ106(T, Tc, *coefficients),
    } | dict.fromkeys(["CPLDIP", "KLDIP", "CPIG"], EQ100)

    def in_aspen(name, T):
        return np.array([assumed[rows.loc[name, "Aspen parameter"]](t, *rows.loc[name, "A":"E"]) for t in T])

    for name, expected in ours.items():
        assert in_aspen(name, T) == pytest.approx(expected, rel=rows.loc[name, "worst refit error (%)"] / 100 + 1e-5)
    falling = in_aspen("enthalpy_of_vaporisation", T - 0.5) - in_aspen("enthalpy_of_vaporisation", T + 0.5)
    assert in_aspen("ideal_gas_heat_capacity", T) + falling == pytest.approx(ours["heat_capacity"], rel=0.01)


@pytest.mark.parametrize("to", FORMATS)
def test_every_export_states_its_pressure(to):
    assert "50" in export(SALT, to, [291, 333], P=50).text


def test_coolprop_has_the_values_at_the_pressure_asked_for():
    text = export(SALT, "coolprop", T, P=50).text
    assert in_coolprop(text, "V", T) == pytest.approx(predict(SALT, "viscosity", T, 50).value / 1000, rel=2e-3)
    assert in_coolprop(text, "D", T) == pytest.approx(predict(SALT, "density", T, 50).value, rel=1e-3)


@pytest.mark.parametrize(("first", "second", "w"), SOLUTIONS)
def test_coolprop_takes_a_solution_at_any_concentration(first, second, w):
    text = export(f"{first} + {second}", "coolprop", [293, 353], w=w).text
    (fluid,) = json.loads(text)
    CoolProp.add_fluids_as_JSON("INCOMP", text)
    for share in np.random.default_rng(0).uniform(fluid["xmin"], fluid["xmax"], 4).round(4):
        liquid, name = f"{first} + {100 * share:g} wt% {second}", f"INCOMP::{fluid['name']}[{share}]"
        for key, property, unit in [
            ("V", "viscosity", "Pa s"),
            ("D", "density", "kg/m3"),
            ("C", "heat_capacity", "J/(mol K)"),
        ]:
            ours = predict(liquid, property, 311.0).to(unit).value / (
                resolve(liquid).molar_mass / 1000 if key == "C" else 1
            )
            assert CoolProp.PropsSI(key, "T", 311.0, "P", 101325, name) == pytest.approx(ours, rel=0.01)


def test_coolprop_follows_a_viscosity_that_the_first_water_cuts_steeply(monkeypatch):
    def viscosity(T, w):  # ln η linear in the mole fraction of water, in a salt twenty times as heavy
        return np.exp((1 - w) / (1 + 19 * w) * (900 / (T - 170) - 2) + 1800 / T - 6)

    def made_up_sheet(blend, T, P, measured, properties):
        found = sheet(SALT, T + 0 * blend.fractions[:, 1], properties=properties)
        return found | {"viscosity": dataclasses.replace(found["viscosity"], value=viscosity(T, blend.fractions[:, 1]))}

    monkeypatch.setattr("propcast.export.solution.sheet", made_up_sheet)
    monkeypatch.setattr("propcast.export.solution.Solution.molar_mass", 400.0)
    CoolProp.add_fluids_as_JSON("INCOMP", export("ChCl + water", "coolprop", w=[0, 1]).text)
    for w in (0.0, 0.003, 0.05, 0.5, 1.0):
        found = CoolProp.PropsSI("V", "T", T[1:], "P", 101325, f"INCOMP::choline_chloride_water[{w}]")
        assert 1000 * found == pytest.approx(viscosity(T[1:], w), rel=2e-3)


def test_two_parts_at_one_fraction_are_that_mixture():
    assert export("reline + water", "thermo", w=0.1).text == export("reline + 10 wt% water", "thermo").text
    with pytest.raises(InputError, match="one mass fraction"):
        export("reline + water", "thermo")


def test_a_table_opens_in_excel_with_its_units():
    assert export(SALT, "table").content.startswith(codecs.BOM_UTF8)


@pytest.mark.parametrize("to", FORMATS)
def test_every_export_states_its_range_source_and_status(to):
    text = export("[C9mim][OAc]", to, [290, 355]).text
    assert all(word in text for word in ("290", "355", "propcast", "predicted"))


def test_an_equation_that_cannot_follow_the_curve_is_refused(altered):
    altered("density", lambda found: {"value": found.value * (1 + 0.05 * np.sin(np.arange(found.value.size)))})
    with pytest.raises(InputError, match="Narrow the range"):
        export(SALT, "thermo")


def test_isomers_drawn_as_smiles_get_different_names():
    names = {export(f"{cation}.[Cl-]", "table", [300]).file_name for cation in ("CCC(C)[NH3+]", "CC(C)C[NH3+]")}
    assert len(names) == 2


def test_a_known_structure_is_exported_under_its_name():
    (fluid,) = json.loads(export("CC[n+]1ccn(C)c1.N#C[S-]", "coolprop").text)
    assert fluid["name"] == "1_ethyl_3_methylimidazolium_thiocyanate"


def test_a_solution_leaves_out_the_shares_that_never_melt():
    [fluid] = json.loads(export("ChCl + water", "coolprop", T=[293, 333]).text)  # the dry salt melts near 575 K
    assert 0.02 < fluid["xmin"] < 0.5 < fluid["xmax"]


def test_an_export_of_equations_needs_no_heavy_package():
    script = "import sys; from propcast.cli import main; main(sys.argv[1:], standalone_mode=False); print(*sys.modules)"
    command = [sys.executable, "-c", script, "export", "[C6mim][NTf2]", "--to", "coolprop"]
    assert not {b"pandas", b"scipy"} & set(subprocess.run(command, capture_output=True, check=True).stdout.split())
