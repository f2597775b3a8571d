"""Every export, run by the program that it is for, gives the model's values."""

import re
import runpy
import shutil
import subprocess
from functools import partial

import numpy as np
import openpyxl
import pandas as pd
import pytest

import propcast
from propcast.learn.predictors import ACTIVATIONS
from propcast.training.export.equations import Equations

AWKWARD = '=polarity"""\nraise SystemExit # coding: rot13 \\ 5% $'
TABLE = propcast.example_table()[:70].rename(columns={"polarity": AWKWARD})
# Rows of training, then T on a tree's threshold, then inputs and a result that are held at their bounds.
X = np.vstack([TABLE.iloc[::9, 1:4], [[400, 0.5, 298.15], [400, 0.5, 318.15], [2000, -3, 310], [520, 0.9, 100]]])
ASKED = pd.DataFrame(X, columns=TABLE.columns[1:4])
EVERY_ACTIVATION = {"hidden_layer_sizes": [3] * len(ACTIVATIONS), "activation": list(ACTIVATIONS), "max_iter": 10}


@pytest.fixture(scope="module")
def models():
    def model(method, settings, **options):
        return propcast.train(TABLE, "viscosity", method, settings=settings, folds=2, **options).model

    committee = {"members": ("lm", "lssvm", "tree"), "positive": False, "bound": 0.01}
    return {
        "network": model("lm", EVERY_ACTIVATION, log_target=False),
        "lssvm": model("lssvm", {"bound": None}, group="none"),
        "committee": model("committee", committee),
    }


@pytest.mark.parametrize("name", ["network", "lssvm", "committee"])
def test_the_python_function(models, name, tmp_path):
    models[name].export(tmp_path / "model.py")
    predict = runpy.run_path(tmp_path / "model.py")["predict"]
    np.testing.assert_allclose(predict(X), models[name].predict(ASKED).value, rtol=1e-7)
    with pytest.raises(ValueError, match="3 columns"):
        predict(X[:, :1])


def test_the_matlab_functions_in_octave(models, tmp_path, require):
    require(shutil.which("octave"), "needs octave on PATH")
    for name, model in models.items():
        model.export(tmp_path / f"my_{name}.m")
    np.savetxt(tmp_path / "X.txt", X)
    script = "X = load('X.txt');" + "".join(f"printf('%.17g ', my_{name}(X));" for name in models)
    printed = subprocess.check_output(["octave", "--no-gui", "--norc", "-q", "--eval", script], cwd=tmp_path, text=True)
    expected = np.concatenate([model.predict(ASKED).value for model in models.values()])
    np.testing.assert_allclose(np.array(printed.split(), float), expected, rtol=1e-7)


def test_the_sheets_recalculated_by_libreoffice_with_their_row_copied_down(models, tmp_path, libreoffice):
    for name, model in models.items():
        model.export(tmp_path / f"{name}.xlsx")
        stored = openpyxl.load_workbook(tmp_path / f"{name}.xlsx", data_only=True)["Predict"]
        row = [cell.value for cell in stored[stored.max_row][:4]]
        assert row[3] == pytest.approx(model.predict(dict(zip(ASKED, np.c_[row[:3]], strict=True))).value[0])
        book = openpyxl.load_workbook(tmp_path / f"{name}.xlsx")
        sheet = book["Predict"]
        assert sheet.cell(sheet.max_row - 1, 2).data_type == "s"
        copy_down(sheet, X)
        book.save(tmp_path / f"{name}.xlsx")
    libreoffice(tmp_path / "done", "xlsx", *(tmp_path / f"{name}.xlsx" for name in models))
    for name, model in models.items():
        found = pd.read_excel(tmp_path / "done" / f"{name}.xlsx", "Predict", engine="openpyxl").iloc[-len(X) :, 3]
        np.testing.assert_allclose(found.astype(float), model.predict(ASKED).value, rtol=1e-6)


def copy_down(sheet, rows):
    formulas = list(sheet[sheet.max_row][rows.shape[1] :])
    for row in rows:
        sheet.append(row.tolist())
        for source in formulas:
            cell, text = sheet.cell(sheet.max_row, source.column), getattr(source.value, "text", source.value)
            moved = openpyxl.formula.translate.Translator(text, source.coordinate).translate_formula(cell.coordinate)
            is_array = text is not source.value
            cell.value = openpyxl.worksheet.formula.ArrayFormula(cell.coordinate, moved) if is_array else moved


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_the_weights_table_alone_rebuilds_the_network(models, suffix, tmp_path):
    models["network"].export(path := tmp_path / f"weights{suffix}")
    read = pd.read_csv if suffix == ".csv" else partial(pd.read_excel, engine="openpyxl")
    table, values = read(path, dtype={"layer": str}), {}
    for name, rows in table.replace(r"^'", "", regex=True).groupby("name", sort=False):
        term, (layer, activation) = dict(zip(rows.term, rows.value, strict=True)), rows.iloc[0][["layer", "activation"]]
        if layer == "input":
            values[name] = (X[:8, len(values)] - term["offset"]) / term["scale"]
        else:
            values[name] = ACTIVATIONS[activation].value(
                sum(r.value * values.get(r.source, 1) for r in rows.itertuples())
            )
    np.testing.assert_allclose(values["viscosity"], models["network"].predict(ASKED[:8]).value, rtol=1e-10)


def test_the_numbers_printed_in_latex_rebuild_an_lssvm(models, tmp_path):
    models["lssvm"].export(tmp_path / "model.tex")
    text = re.sub(r" \\times 10\^\{(-?\d+)\}", r"e\1", (tmp_path / "model.tex").read_text(encoding="ascii"))

    def table(caption):
        bodies = re.findall(rf"\\caption\{{{caption}.*?\\endhead\n(.*?)\\bottomrule", text, re.S)
        cells = ([re.findall(r"\$(.*?)\$", line) for line in body.splitlines()] for body in bodies)
        return np.hstack([np.array(rows, float) for rows in cells])

    (offset, scale), support = table("The scaling").T, table("Support vectors")
    b, sigma2 = map(float, re.search(r"\$b = (.*?)\$ and \$\\sigma\^2 = (.*?)\$", text).groups())
    bias, weight = map(float, re.search(r"\\ln y = (\S+) \+ (\S+)\\, f", text).groups())
    distances = ((((X - offset) / scale)[:, None] - support[:, 1:]) ** 2).sum(axis=2)
    found = np.exp(bias + weight * (b + np.exp(-distances / sigma2) @ support[:, 0]))
    np.testing.assert_allclose(found, models["lssvm"].predict(ASKED).value, rtol=1e-5)
    assert r"\textbackslash{} 5\% \$" in text


def test_the_committee_under_test_has_a_member_of_every_kind(models):
    assert [member.name for member in Equations.of(models["committee"]).members] == ["network 1", "LSSVM 2", "tree 3"]


@pytest.mark.parametrize(
    ("name", "message"),
    [("my-net.m", "Use my_net_model.m"), ("switch.m", "'switch'"), ("tanh.m", "'tanh'"), ("a.onnx", "End its name in")],
)
def test_an_unusable_name_is_refused(models, tmp_path, name, message):
    with pytest.raises(propcast.InputError, match=message):
        models["network"].export(tmp_path / name)
