import io
import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread

import propcast
from propcast.report import citations
from propcast.report.document import Figure, Report, Section, Table
from propcast.report.manuscript import paper_files
from propcast.report.methods import methods_paragraph
from propcast.report.training import training_report


@pytest.fixture(scope="module")
def table():
    table = propcast.example_table()[:140].assign(**{"P (MPa)": np.arange(140) // 7 % 2 * 40 + 0.1})
    return table.assign(**{"viscosity (mPa s)": table["viscosity (mPa s)"] * np.exp(table["P (MPa)"] / 40)})


@pytest.fixture(scope="module")
def result(table):
    return propcast.train(table, "viscosity", preset="trainlm", split="70/15/15", folds=2)


@pytest.fixture(scope="module")
def files(result):
    """Of two figures, as the rest take the same way."""
    report = training_report(result)
    figures = [figure for figure in report.parts(Figure) if figure.name in ("trend-temperature", "relevancy")]
    return dict(paper_files(result, Report("", "", [Section("", [*figures, *report.parts(Table)])])))


def test_a_figure_is_one_column_wide_at_600_dpi_and_names_its_liquid(files):
    assert imread(io.BytesIO(files["trend-temperature.png"])).shape[1] == pytest.approx(85 / 25.4 * 600, abs=1)
    assert b"/Type3" not in files["trend-temperature.pdf"]
    assert "synthetic-01 at P = 0.1 MPa" in files["trend-temperature.svg"].decode()


def test_a_figures_data_are_the_numbers_that_it_shows(files, table, result):
    measured = pd.read_csv(io.BytesIO(files["trend-temperature.csv"])).query("series == 'measured'")
    np.testing.assert_allclose(measured.iloc[:, 1:], table[["T (K)", "viscosity (mPa s)"]][:7])
    relevancy = pd.read_csv(io.BytesIO(files["relevancy.csv"]), index_col=0).iloc[:, 0]
    assert relevancy["P (MPa)"] == pytest.approx(np.corrcoef(table["P (MPa)"], np.log(result.fitted))[0, 1])


def test_tables_keep_every_digit_in_the_workbook(files, result):
    scores = pd.read_excel(io.BytesIO(files["tables.xlsx"]), header=2, index_col=0, engine="openpyxl")
    assert scores.loc["test", "AARD %"] == pytest.approx(result.scores["test"]["AARD %"], rel=1e-12)
    assert r"rows & ARD \% & AARD \%" in files["tables.tex"].decode("ascii")


def test_the_methods_say_what_was_run_and_cite_what_the_bibtex_holds(files):
    text = files["methods.txt"].decode()
    for phrase in ("140 values", "4-10-1", "μ from 0.001", "6 epochs", "the validation set", "training (98 rows)"):
        assert phrase in text
    cited = {
        key for keys in re.findall(r"\\cite\{(.*?)\}", files["methods.tex"].decode("ascii")) for key in keys.split(",")
    }
    assert cited == set(re.findall(r"@\w+\{(\w+),", files["references.bib"].decode())) >= {"Marquardt1963"}


@pytest.mark.parametrize("method", ["br", "mlp", "committee"])
def test_every_citation_of_every_method_is_known(method):
    settings = {"members": ("lssvm", "tree")} if method == "committee" else {"max_iter": 5}
    result = propcast.train(propcast.example_table()[:35], "viscosity", method, settings=settings, folds=2)
    assert "[@" not in citations.plain(methods_paragraph(result))
