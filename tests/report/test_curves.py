import numpy as np
import pytest

import propcast
from propcast.errors import InputError
from propcast.prediction import Prediction
from propcast.report.curves import curves_figure, save_curves


def sheet(name, T, P=0.1):
    value = np.asarray(np.exp(1500 / np.asarray(T)) * (1 + np.asarray(P) / 100))
    status = np.where(np.broadcast_to(T, value.shape) > 350, "extrapolated", "predicted")
    inputs = {"material": name, "T": T, "P": P}
    return {"viscosity": Prediction("viscosity", "mPa·s", value, value / 2, value * 2, status, status, inputs)}


def test_each_liquid_gets_a_line_and_a_band():
    figure = curves_figure([sheet("first", [360.0, 280.0, 300.0]), sheet("second", [280.0, 300.0])])
    (ax,) = figure.axes
    assert (ax.get_xlabel(), ax.get_ylabel(), len(ax.collections)) == ("T (K)", "Viscosity (mPa·s)", 2)
    assert [text.get_text() for text in figure.legends[0].texts] == ["first", "second"]
    solid = ax.lines[1].get_xydata()
    assert solid[:, 0].tolist() == [280, 300, 360] and np.isnan(solid[:, 1]).tolist() == [False, False, True]


def test_pressures_give_the_axis_or_separate_curves():
    assert curves_figure([sheet("a", 300.0, [1.0, 50.0])]).axes[0].get_xlabel() == "P (MPa)"
    grid = curves_figure([sheet("a", np.array([[280.0], [300.0]]), np.array([1.0, 50.0]))])
    assert [text.get_text() for text in grid.legends[0].texts] == ["a, 1 MPa", "a, 50 MPa"]


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")])
def test_the_suffix_picks_the_format(tmp_path, name, start):
    save_curves([sheet(r"$\bad$", [280.0, 300.0])], tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(("T", "name", "cause"), [(300.0, "a.png", "Give a range"), ([280.0, 300.0], "a.txt", ".png")])
def test_what_cannot_be_drawn_is_refused(tmp_path, T, name, cause):
    with pytest.raises(InputError, match=cause):
        save_curves([sheet("a", T)], tmp_path / name)
    assert not any(tmp_path.iterdir())


def test_a_solutes_panels_name_it_and_none_is_flat():
    found = propcast.sheet("[C4mim][NTf2]", 300, [0.1, 1.0], solute="CO2")
    labels = [ax.get_ylabel() for ax in curves_figure([found]).axes]
    assert "Gas solubility of CO2 (mol/mol)" in labels and not any("Henry" in label for label in labels)
