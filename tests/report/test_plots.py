import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from propcast.learn import diagnostics
from propcast.report import plots
from propcast.report.figures import render

Y = np.geomspace(1, 1e4, 50)


@pytest.fixture
def ax():
    return Figure().add_subplot()


def test_cross_plot_puts_measured_across_and_owns_up_to_hidden_points(ax):
    predicted = np.append(2 * Y[:-1], -1)
    plots.cross_plot(ax, Y, predicted, "η (mPa·s)")
    assert np.array_equal(ax.lines[0].get_xydata(), np.column_stack([Y, predicted]))
    assert (ax.get_xlabel(), ax.get_xscale()) == ("η (mPa·s), measured", "log")
    assert ax.texts[0].get_text() == "not shown: 1 predicted ≤ 0"


def test_an_error_axis_names_its_unit(ax):
    plots.error_against(ax, Y, Y - 5, Y, "T (K)", unit="°C")
    assert ax.get_ylabel() == "Measured − predicted (°C)"


def test_a_model_lies_as_far_from_the_star_as_its_centred_error(ax):
    noise = np.random.default_rng(0).normal(0, 500, 50)
    plots.taylor_diagram(ax, Y, {"noisy": Y + noise, "wild": -100 * Y})
    places = {line.get_label(): line.get_xydata() for line in ax.lines}
    assert np.linalg.norm(places["noisy"] - places["measured"]) == pytest.approx(noise.std())
    assert places["wild (off the scale)"].size == 0


def test_bars_rank_by_size_whatever_the_sign(ax):
    plots.bars(ax, pd.Series({"P": 0.2, "T": -0.9}), "r")
    assert [label.get_text() for label in ax.get_yticklabels()] == ["T", "P"]
    assert [bar.get_width() for bar in ax.patches] == [-0.9, 0.2]


def test_25000_points_make_a_small_vector_file(ax):
    X = np.random.default_rng(0).normal(size=(25_000, 2))
    plots.williams_plot(ax, diagnostics.williams(X, X[:, 0], X[:, 1]))
    assert len(render(ax.figure, ["svg"])["svg"]) < 400_000


@pytest.mark.parametrize("text", [r"$\frac$ and $x^2$", "_hidden", "US$ 5"])
def test_users_text_is_drawn_as_typed(text):
    figure, frame = Figure(), pd.DataFrame({text: [1.0, 2.0], "other": [2.0, 1.0]}, [text, "other"])
    left, middle, right = figure.subplots(1, 3)
    plots.lines(left, frame, text, text)
    plots.bars(middle, frame[text], text)
    plots.pearson_matrix(right, frame)
    assert render(figure, ["svg"])["svg"].decode().count(f"{text}</text>") == 8
