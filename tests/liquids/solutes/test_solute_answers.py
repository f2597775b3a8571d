import numpy as np
import pytest

import propcast
from propcast.errors import InputError
from propcast.liquids.engine.inputs import Compositions
from propcast.liquids.solutes import estimates
from propcast.liquids.solutes.storage import shipped
from propcast.properties import GAS_SOLUBILITY, SELECTIVITY

REFERENCE, NEW_SALT, ACETATE = "[C6mim][NTf2]", "[C7mim][DCA]", "[C2mim][OAc]"
AZOLIDE = "CCCCCCCCCCCCCC[P+](CCCCCC)(CCCCCC)CCCCCC.c1c[n-]cn1"
SALTS = [REFERENCE, NEW_SALT, ACETATE, AZOLIDE, "[C2mim][Gly]"]


def solubility(liquid, solute="CO2", T=313.15, P=0.1, **options):
    return propcast.predict(liquid, "gas_solubility", T=T, P=P, solute=solute, errors="note", **options)


def henry(liquid, solute="CO2", T=313.15):
    return propcast.predict(liquid, "henry_constant", T=T, solute=solute, errors="note")


def width(found):
    return np.log(found.high / found.low)


@pytest.mark.parametrize("liquid", [*SALTS, "[C4mim][BF4] + 5 wt% water", "reline", "thymol:menthol 1:1"])
def test_an_isotherm_starts_at_zero_with_henrys_slope(liquid):
    x = solubility(liquid, P=[0.0, 1e-16]).value
    assert x[0] == 0
    assert 1e-16 / x[1] == pytest.approx(henry(liquid).value, rel=1e-3)


@pytest.mark.parametrize("solute", ["CO2", "H2S", "N2", "H2", "CH4", "NH3", "R134a", "propane", "SO2", "water"])
@pytest.mark.parametrize("T", [283.15, 305.0, 400.0])
def test_an_isotherm_rises_and_stays_below_one_until_it_is_refused(solute, T):
    found = solubility([[salt] for salt in SALTS], solute, T, np.geomspace(1e-6, 100, 60))
    for x, high in zip(found.value, found.high, strict=True):
        answered = np.count_nonzero(~np.isnan(x))
        assert answered > 15
        assert (np.diff(x[:answered]) > 0).all()
        assert (high[:answered] < 1).all()


@pytest.mark.parametrize(
    ("solute", "T", "saturation"), [("CO2", 293.15, 5.729), ("water", 373.15, 0.1014), ("R134a", 298.15, 0.6654)]
)
def test_an_isotherm_stops_at_the_vapour_pressure(solute, T, saturation):
    found = solubility(REFERENCE, solute, T, [0.99 * saturation, 1.04 * saturation])
    assert np.isnan(found.value).tolist() == [False, True]
    assert "condenses" in found.note[1]


def test_carbon_dioxide_in_the_iupac_reference_liquid():
    """Points from doi:10.1016/j.jct.2006.01.013."""
    found = solubility(REFERENCE, T=[293.15, 293.15, 333.15, 333.15], P=[0.601, 2.733, 1.159, 4.127])
    assert found.value == pytest.approx([0.1816, 0.5405, 0.1802, 0.4541], rel=0.04)
    assert set(found.status) == {"measured"}


def test_gases_dissolve_in_their_known_order():
    constants = [henry(NEW_SALT, gas).value for gas in ("SO2", "H2S", "CO2", "ethane", "CH4", "N2", "H2")]
    assert constants == sorted(constants)


def test_a_henry_constant_is_the_activity_coefficient_times_the_vapour_pressure():
    gamma = propcast.predict(NEW_SALT, "activity_coefficient", T=323.15, solute="benzene").value
    assert henry(NEW_SALT, "benzene", 323.15).value == pytest.approx(gamma * 0.0362, rel=0.03)


@pytest.mark.parametrize(
    ("salt", "low", "high"),
    [
        (AZOLIDE, 0.4, 0.55),  # one CO2 for each anion
        ("[P4444][Ala]", 0.35, 0.55),
        ("[C6mim][OAc]", 0.15, 0.33),  # under one for two
        ("CCCC[P+](CCCC)(CCCC)CCCC.c1nnn[n-]1", 0.005, 0.05),  # tetrazolide is no base
        ("[C6mim][TFA]", 0.005, 0.05),
        ("CCC[NH3+].CC(=O)[O-]", 0.002, 0.05),
    ],
)
def test_only_basic_salts_bind_carbon_dioxide(salt, low, high):
    found = solubility(salt)
    assert low < found.value < high
    assert ("chemically" in found.note.item()) == (low > 0.1)


@pytest.mark.parametrize(
    ("salt", "solute", "low", "high"),
    [
        (
            "[C4mim][BF4]",
            "water",
            1.5,
            3.5,
        ),  # 1.5 at 314 K and x = 0.37 (doi:10.1021/je100839v), and rising as both fall
        ("[C4mim][PF6]", "ethyl acetate", 1, 3),  # not the 0.2 of a paper that is as far off for benzene
        ("[C4mim][NTf2]", "butyl acetate", 1, 2.5),  # not 0.18: it is 1.05 in [C8mim][NTf2] in the same paper
    ],
)
def test_misleading_series_give_way(salt, solute, low, high):
    assert low < propcast.predict(salt, "activity_coefficient", solute=solute).value < high


def test_nitrogen_dissolves_no_better_than_carbon_monoxide():
    assert henry(REFERENCE, "N2").value > 0.95 * henry(REFERENCE, "CO").value


def test_an_amine_in_a_eutectic_takes_up_its_carbamate():
    x = solubility("ChCl:MEA 1:6").value
    assert x / (1 - x) / (6 / 7) == pytest.approx(0.5, abs=0.12)


def test_a_selectivity_is_a_ratio_whose_shared_errors_cancel():
    def selectivity(pair):
        return propcast.predict(NEW_SALT, "selectivity", T=313.15, solute=pair)

    assert selectivity("CO2/N2").value == pytest.approx(henry(NEW_SALT, "N2").value / henry(NEW_SALT).value)
    assert selectivity("CO2/N2").value * selectivity("N2/CO2").value == pytest.approx(1)
    alone = propcast.predict(NEW_SALT, "activity_coefficient", T=313.15, solute="hexane")
    assert width(selectivity("hexane/heptane")) < width(alone) / 2 < width(selectivity("CO2/N2"))


@pytest.mark.parametrize("solute", ["CO2", "CH4", "toluene"])
@pytest.mark.parametrize(
    ("salt", "other"), [("[C4mim][BF4]", "water"), (ACETATE, "water"), (REFERENCE, "[C6mim][PF6]")]
)
def test_a_mixture_ends_at_the_pure_salt_and_says_what_it_rests_on(salt, other, solute):
    blend = propcast.mixture([salt, other], x=[[1, 0], [1 - 1e-12, 1e-12], [0.6, 0.4]])
    found = solubility(blend, solute, P=0.005)
    assert found.value[1] == pytest.approx(found.value[0], rel=1e-4)
    assert found.status[2] == "extrapolated"
    assert "mixing rule" in found.note[2]
    assert width(found)[2] > width(found)[0]


@pytest.mark.parametrize(
    ("liquid", "solute", "words"),
    [
        (REFERENCE, "helium", "unlike any in the data. Covered are"),
        (REFERENCE, "glucose", "unlike any in the data"),
        (REFERENCE, "C" * 30, "unlike any in the data"),
        (REFERENCE, "limonene", "vapour pressure"),
        ("reline", "N2", "for CO2 also DESs"),
        ("[C4mim][BF4] + 60 wt% water", "N2", "no model of"),
        ("[C4mim][BF4] + 5 wt% water", "water", "holds water already"),
        ("[C2mim][AlCl4]", "CO2", "contains Al"),
    ],
)
def test_what_is_outside_the_data_is_refused_with_the_reason(liquid, solute, words):
    found = henry([liquid], solute, T=[313.15, 323.15])
    assert np.isnan(found.value).all()
    assert words in found.note[0]


def test_a_new_solute_and_far_conditions_are_extrapolated_and_less_sure():
    found = henry(REFERENCE, "CO2", T=[313.15, 600.0])
    assert found.status.tolist() == ["measured", "extrapolated"]
    assert width(found)[1] > 2 * width(found)[0]
    known, new = henry(REFERENCE, "R32"), henry(REFERENCE, "R22")
    assert new.status == "extrapolated"
    assert width(new) > width(known)


@pytest.mark.parametrize("liquid", [REFERENCE, NEW_SALT, "[C6mim][OAc]", "ChCl:malonic acid 1:1"])
def test_a_users_isotherm_is_followed_and_a_stray_point_is_set_aside(liquid):
    P = np.array([0.1, 0.3, 0.6, 1.0, 1.5])
    before = solubility(liquid, P=P)
    loading = 0.7 * before.value / (1 - before.value)
    mine = loading / (1 + loading)
    after = solubility(liquid, P=P, measured={"T": [313.15] * 5, "P": P, "value": mine * [1, 1, 0.5, 1, 1]})
    assert after.value == pytest.approx(mine, rel=0.04)
    assert set(after.status) == {"measured"}
    assert "4 of your 5" in after.note[0]


def test_a_users_henry_constant_moves_the_solubility():
    mine = {"henry_constant": {"T": [313.15], "value": [8.0]}}
    assert solubility(NEW_SALT, P=0.01, measured=mine).value == pytest.approx(0.01 / 8, rel=0.06)


@pytest.mark.parametrize(
    ("P", "value", "words"), [(0.1, 2e-5, "unit slip"), (100.0, 0.02, "vapour pressure"), (0.1, 1.0, "below 1")]
)
def test_impossible_measurements_are_refused(P, value, words):
    with pytest.raises(InputError, match=words):
        solubility(REFERENCE, measured={"T": [298.15], "P": [P], "value": [value]})


@pytest.mark.parametrize(
    ("property", "solute", "smiles"), [(GAS_SOLUBILITY, "CO2", "O=C=O"), (SELECTIVITY, "CO2/N2", "O=C=O N#N")]
)
def test_a_grid_of_salts_gives_what_each_does_alone(property, solute, smiles):
    salts = [
        propcast.resolve(f"[{cation}][{anion}]") for cation in ("C2mim", "P4444", "C9mim") for anion in ("OAc", "NTf2")
    ]
    grid = estimates.estimate_salts(property, Compositions.of(salts), 313.15, 0.1, smiles)
    for salt, log_value, half_width in zip(salts, grid.log_value, grid.half_width, strict=True):
        alone = propcast.predict(salt, property.name, T=313.15, P=0.1, solute=solute)
        assert (log_value, 2 * half_width) == pytest.approx((np.log(alone.value), width(alone)), rel=1e-6)


def test_every_solute_that_is_said_to_be_covered_has_an_answer():
    names = estimates.covered(GAS_SOLUBILITY)
    assert names[0] == "carbon dioxide"
    assert len(names) == len(shipped().header["solutes"])
    for name in names[::4]:
        assert 0 < henry(REFERENCE, name).value < 1e4


def test_a_published_slip_does_not_become_a_measured_value():
    """The one paper on 1,4-dioxane in this salt implies a γ twenty times below that in its homologues."""
    found = propcast.predict(REFERENCE, "activity_coefficient", T=[298.15, 380.0], solute="1,4-dioxane")
    assert ((found.value > 0.3) & (found.value < 1.2)).all()
    assert "measured" not in found.status


@pytest.mark.parametrize(
    ("salt", "solute", "T", "published"),
    [("[C4mim][BF4]", "water", 363.65, 0.61), ("[C4mim][NTf2]", "methanol", 333.15, 1.09)],
)
def test_like_pairs_settle_a_dispute_between_papers(salt, solute, T, published):
    """From doi:10.1016/j.jct.2005.04.013 and 10.1016/j.fluid.2019.01.028. Other papers imply under a third of it."""
    found = propcast.predict(salt, "activity_coefficient", T=T, solute=solute)
    assert float(found.value) == pytest.approx(published, rel=0.2)
