import numpy as np
import pytest

from propcast import compare, train, tune
from propcast.report.document import Figure, Table
from propcast.report.training import training_report, verdict
from propcast.training.example import example_table

EVERY_MODEL = {
    "cross-plot", "error-by-value", "error-by-temperature", "error-histogram", "trend-temperature", "williams",
    "relevancy", "permutation", "pearson",
}  # fmt: skip


def parts(report, kind):
    return [part for section in report.sections for part in section.parts if isinstance(part, kind)]


def test_a_networks_report_has_every_diagnostic_and_finds_a_typing_slip(tmp_path):
    table = example_table().rename(columns={"polarity": r"<b>$\x$"})
    table.loc[100, "viscosity (mPa s)"] *= 10
    table.to_csv(tmp_path / "mine.csv", index=False)
    result = train(
        tmp_path / "mine.csv", "viscosity", "lm", settings={"hidden_layer_sizes": (3,)}, log_target=True, folds=2
    )
    report = training_report(result)
    report.save(tmp_path / "report.html")
    report.save_figures(tmp_path / "figures")
    drawn = {path.stem for path in tmp_path.glob("figures/*.svg")}
    assert drawn >= EVERY_MODEL | {"garson", "loss", "learning-curve", "network-size"}
    assert drawn == {path.stem for path in tmp_path.glob("figures/*.png")}
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<b>" not in page and "&lt;b&gt;" in page
    assert page.split("Suspect rows, worst first")[1].split("<td", 1)[1].startswith(' class="number">102<')


def test_a_comparison_names_the_winner_and_its_held_out_error():
    result = compare(example_table(), "viscosity", ["tree", "lssvm"], log_target=True, folds=2)
    report = training_report(result)
    error = 100 * np.mean(np.abs(1 - result.best.held_out / example_table()["viscosity (mPa s)"]))
    assert report.verdict.startswith(f"LSSVM predicts viscosity with a mean error of {error:#.3g} %")
    assert {figure.name for figure in parts(report, Figure)} >= {"error-bars", "cumulative-frequency", "taylor"}
    assert parts(report, Table)[0].frame.index.tolist() == ["LSSVM", "Decision tree"]


def test_a_search_is_judged_on_the_rows_it_never_saw():
    report = training_report(tune(example_table(), "viscosity", "tree", space={"max_depth": [1, 6]}))
    tables = {table.caption.split(",")[0]: table.frame for table in parts(report, Table)}
    assert tables["Every trial"]["max_depth"].tolist() == ["6", "1"]
    assert len(tables["Error by material or group"]) == 40 / 5
    assert all(figure.files for figure in parts(report, Figure) if figure.name.startswith("search"))


def test_a_report_states_the_method_and_shows_the_trend_when_an_input_moves_with_t():
    table = example_table().eval("density = 1500 - `T (K)` + `molar mass (g/mol)`")
    report = training_report(compare(table, "viscosity", ["tree"], seed=7))
    settings = next(table.frame["value"] for table in parts(report, Table) if table.caption == "Settings.")
    assert settings["random_state"] == "7"
    trend = next(figure for figure in parts(report, Figure) if figure.name == "trend-temperature")
    assert trend.draw.keywords["curves"].index.tolist() == table["T (K)"][:7].tolist()


def test_a_model_of_noise_is_called_useless():
    x, y = np.random.default_rng(0).normal(size=(2, 60))
    assert "Do not rely on it" in verdict(train({"x": x, "y": y}, "y", "tree"))


@pytest.mark.parametrize("method", ["tree", "lm"])
def test_the_smallest_table_gets_a_report(method):
    result = train({"x": range(10), "y": np.arange(10) - 4.0}, "y", method)
    assert "Held out: random rows" in training_report(result).html()
