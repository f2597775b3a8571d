import io

import numpy as np
import pytest

from propcast import InputError, hhv, lhv
from propcast.fuels.estimator import shipped_estimator
from propcast.fuels.table import predict_fuel_table

NAMES = shipped_estimator().names


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Wheat Straw", "wheat straw"),
        ("straw, wheat", "wheat straw"),
        ("wheat straw pellets", "wheat straw"),
        ("rice hull", "rice husks"),
        ("corncob", "corn cobs"),
        ("switch grass", "switchgrass"),
        ("pine wood chips", "pine"),
        ("woodchips", "wood"),
        ("brown coal", "lignite"),
        ("rdf", "refuse-derived fuel"),
        ("torrefied wood pellets", "torrefied wood"),
    ],
)
def test_spellings(typed, name):
    assert NAMES.labels[NAMES.find(typed)] == name


def test_every_name_and_synonym_means_one_fuel():
    assert len(NAMES.fuels) >= 60
    for fuel in NAMES.fuels:
        assert {NAMES.labels[NAMES.find(text.upper())] for text in (fuel.name, *fuel.synonyms)} == {fuel.name}


@pytest.mark.parametrize(
    ("typed", "offered"), [("weat straw", "'wheat straw'"), ("pine cones", "'pine'"), ("x", "Try")]
)
def test_an_unknown_name_gets_suggestions(typed, offered):
    with pytest.raises(InputError, match=offered):
        hhv(typed, ash=3)


# Net values of the dry ash-free fuel, as handbooks give them.
@pytest.mark.parametrize(("fuel", "typical"), [("softwood", 19.2), ("hardwood", 19.0), ("wheat straw", 18.5)])
def test_typical_values(fuel, typical):
    assert lhv(fuel, ash=2, to_basis="daf").value == pytest.approx(typical, abs=0.8)


def test_what_is_known_narrows_the_interval():
    results = [hhv("sewage sludge"), hhv("sewage sludge", ash=40), hhv("sewage sludge", ash=40, C=31, H=4.5)]
    assert np.all(np.diff([result.high - result.low for result in results]) < 0)


def test_ash_dilutes_every_biomass():
    fuels = [fuel.name for fuel in NAMES.fuels if fuel.parent in ("straw", "grass", "softwood", "hardwood", "sludge")]
    clean, dirty = hhv(fuels, ash=[[5], [25]]).value
    assert dirty / clean == pytest.approx(75 / 95, abs=0.07)


def test_a_moisture_alone_asks_for_the_moist_fuel():
    assert hhv("wheat straw", ash=7, moisture=12).value == pytest.approx(0.88 * hhv("wheat straw", ash=7).value)
    with pytest.raises(InputError, match="State the basis"):
        hhv("sewage sludge", ash=10, moisture=75)


@pytest.mark.parametrize("analysis", [{"C": 50, "H": 6, "moisture": 30, "basis": "ar"}, {"C": 85, "H": 4}])
def test_an_analysis_that_is_not_of_that_fuel_is_refused(analysis):
    with pytest.raises(InputError, match="contradicts"):
        hhv("pine", **analysis)


def test_an_array_of_names():
    result = hhv(["pine", None, "peet"], C=[np.nan, 50, np.nan], H=[np.nan, 6, np.nan], errors="note")
    assert result.value[:2] == pytest.approx(np.r_[hhv("pine").value, hhv(C=50, H=6).value])
    assert "'peat'" in result.note[2]


def test_a_column_of_names():
    text = "Fuel,C,H,Ash\nRice hulls,,,18\nweat straw,,,7\nbatch 7,50,6,1\npine,85,3,2"
    (result,), extra = predict_fuel_table(io.StringIO(text))
    expected = [hhv("rice husks", ash=18).value, np.nan, hhv(C=50, H=6, ash=1).value, hhv(C=85, H=3, ash=2).value]
    assert result.value == pytest.approx(np.array(expected), nan_ok=True)
    assert extra["resolved_fuel"].tolist() == ["rice husks", "", "", ""]
    assert extra["fuel_samples"][0] >= 10
    assert "'wheat straw'" in result.note[1] and "name is not used" in result.note[3]


@pytest.mark.parametrize("header", ["", "Fuel\n", "name\n"])
def test_a_list_of_names_needs_no_header(header):
    _, extra = predict_fuel_table(io.StringIO(f"{header}wheat straw\n\uff50ine"))
    assert extra["resolved_fuel"].tolist() == ["wheat straw", "pine"]


def test_the_word_wood_is_dropped_only_from_a_kind_of_wood():
    assert hhv("rubber wood").value == hhv("hardwood").value
    assert np.isnan(hhv(["tyre wood", "oil wood chips"], errors="note").value).all()
