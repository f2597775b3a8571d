"""Two analyses of one fuel: each has its own basis, and they must agree."""

import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast import InputError, hhv
from propcast.fuels.table import predict_fuel_table

ULTIMATE = {"C": 50, "H": 6, "N": 0.2}
PROXIMATE = {"ash": 1, "VM": 82, "FC": 17}
DRY = float(hhv(**ULTIMATE, **PROXIMATE).value)


def moist(dry, moisture):
    return {part: value * (1 - moisture / 100) for part, value in dry.items()}


@pytest.mark.parametrize("ultimate_moisture", [0, 30])
@pytest.mark.parametrize("proximate_moisture", [0, 30])
def test_each_analysis_has_the_basis_on_which_they_agree(ultimate_moisture, proximate_moisture):
    report = moist(ULTIMATE, ultimate_moisture) | moist(PROXIMATE, proximate_moisture) | {"moisture": 30}
    assert hhv(**report, to_basis="dry").value == pytest.approx(DRY)


@given(
    st.floats(1, 60),
    st.sets(st.sampled_from(["N", "O", "ash", "VM", "FC"]), max_size=3),
    st.booleans(),
)
def test_a_dry_ultimate_beside_a_moist_proximate_analysis_is_read_right_or_asked_about(moisture, left_out, as_table):
    report = ULTIMATE | {"O": 42.8} | moist(PROXIMATE, moisture) | {"moisture": moisture}
    report = {part: value for part, value in report.items() if part not in left_out}
    if as_table:
        (result,), _ = predict_fuel_table({part: [value] for part, value in report.items()})
    else:
        result = hhv(**report, errors="note")
    assert np.isnan(result.value).all() or result.value == pytest.approx(19.8, abs=1.0)


@pytest.mark.parametrize("oxygen", [{}, {"O": 42.8}])
def test_calling_a_dry_ultimate_analysis_moist_is_refused(oxygen):
    with pytest.raises(InputError, match=r"contradicts.*ultimate_basis"):
        hhv(**ULTIMATE, **oxygen, **moist(PROXIMATE, 30), moisture=30, basis="ar")


def test_where_either_basis_would_do_the_user_says_which(run):
    report = ULTIMATE | moist(PROXIMATE, 6) | {"moisture": 6}
    with pytest.raises(InputError, match="cannot be told"):
        hhv(**report)
    assert hhv(**report, ultimate_basis="dry").value == pytest.approx(DRY)
    assert hhv(**report, basis="dry", proximate_basis="ar").value == pytest.approx(DRY)
    words = [f"{part}={value}" for part, value in report.items()]
    assert "--ultimate-basis" in run("hhv", *words).output
    assert f"{DRY:.2f}" in run("hhv", *words, "--ultimate-basis", "dry").output
    text = ",".join(report) + "\n" + ",".join(map(str, report.values()))
    assert predict_fuel_table(io.StringIO(text), ultimate_basis="dry")[0][0].value == pytest.approx([DRY])


def test_the_ash_has_its_own_basis_too():
    expected = hhv(C=40, H=4.8, ash=16, moisture=20, basis="ar").value
    assert hhv(C=40, H=4.8, ash=20, moisture=20, basis="ar", ash_basis="dry").value == pytest.approx(expected)


@pytest.mark.parametrize("report", [{"C": 85, "H": 5} | PROXIMATE, {"C": 30, "H": 4, "ash": 2, "VM": 8, "FC": 90}])
def test_analyses_of_different_fuels_are_refused(report):
    with pytest.raises(InputError, match="contradict each other"):
        hhv(**report)


@pytest.mark.parametrize("more", [{}, {"N": 0.2, "ash": 1}, {"N": 0.2, "O": 42.8, "ash": 1}])
def test_a_lone_dry_analysis_of_wood_that_is_called_moist_is_refused(more):
    with pytest.raises(InputError, match=r"if it is dry, it is an ordinary one.*ultimate_basis"):
        hhv(C=50, H=6, **more, moisture=30, basis="ar")


def test_a_lone_moist_analysis_of_wood_that_is_called_dry_is_refused():
    with pytest.raises(InputError, match="if it is as received, it is an ordinary one"):
        hhv(C=35, H=4.2, ash=0.7, moisture=30, basis="dry")


@pytest.mark.parametrize(
    "dry",
    [
        pytest.param({"C": 64.7, "H": 4.6, "ash": 8.8}, id="lignite"),
        pytest.param({"C": 70.0, "H": 4.9}, id="sub-bituminous coal"),
        pytest.param({"C": 57.0, "H": 5.7, "ash": 4.0}, id="peat"),
        pytest.param({"C": 82.0, "H": 2.5, "ash": 5.0}, id="quenched char"),
    ],
)
def test_moist_fuels_that_are_rich_in_carbon_are_answered(dry):
    moisture = np.arange(0, 60, 5.0)
    result = hhv(**moist(dry, moisture), moisture=moisture, basis="ar", to_basis="dry")
    assert result.value == pytest.approx(float(hhv(**dry).value))


def test_a_name_vouches_for_an_odd_moist_analysis():
    assert hhv("pyrolysis oil", C=50, H=6, moisture=30, basis="ar", to_basis="dry").value > 30


def test_a_dry_analysis_of_a_named_fuel_that_is_called_moist_is_refused():
    dry = {"C": 50.5, "H": 6.1, "ash": 0.4}
    with pytest.raises(InputError, match="unlike pine"):
        hhv("pine", **dry, moisture=12, basis="ar")
    moist = hhv("pine", **{part: 0.88 * value for part, value in dry.items()}, moisture=12, basis="ar")
    assert moist.value == pytest.approx(0.88 * hhv("pine", **dry).value)
