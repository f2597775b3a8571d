import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import propcast
from propcast.cli.progress import progress_bars
from propcast.learn import TreeRegressor

TREE = ["train", "example.csv", "--target", "viscosity", "--method", "tree"]


@pytest.fixture(autouse=True)
def example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    propcast.example_table().to_csv("example.csv", index=False)


def test_train_then_predict(run):
    trained = run(
        "train", "example.csv", "--target", "viscosity", "--log-target", "--group", "material", "-o", "mine.propcast",
        "--set", "hidden_layer_sizes=4-3", "--set", "activation=tanh,logistic", "--export", "network.py",
    )  # fmt: skip
    assert trained.exit_code == 0
    assert all(word in trained.stdout for word in ("training", "test, random rows", "all rows", "AARD %", "R2"))
    assert propcast.load("mine.propcast").predictor.core.activations == ["tanh", "logistic"]
    assert run("predict", "--table", "example.csv", "--model", "mine.propcast", "-o", "out.csv").exit_code == 0
    out = pd.read_csv("out.csv")
    assert np.median(np.abs(out["viscosity_pred"] / out["viscosity (mPa s)"] - 1)) < 0.08
    assert set(out["viscosity_status"]) == {"measured"}


def test_a_unit_given_with_column_is_kept_in_the_model(run):
    propcast.example_table().rename(columns={"T (K)": "oven"}).to_csv("example.csv", index=False)
    assert run(*TREE, "--column", "T=oven (K)", "-o", "mine.propcast").exit_code == 0
    assert propcast.load("mine.propcast").design.columns[2].unit == "K"


def test_an_interrupt_keeps_the_earlier_model(run, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    (tmp_path / "mine.propcast").write_text("earlier")
    monkeypatch.setattr(TreeRegressor, "_fit", interrupt)
    assert run(*TREE, "-o", "mine.propcast").exit_code == 1
    assert (tmp_path / "mine.propcast").read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-o", "example.csv"], "never overwritten"),
        (["-o", "a", "--report", "a"], "same name"),
        (["--figures", "example.csv"], "neither a folder"),
        (["--export", "switch.m"], "Use switch_model.m"),
        (["-o", "other.csv"], "is not replaced by a model"),
        (["--split", "80/30"], '--split "70/15/15"'),
        (["--preset", "trainlm"], "has no preset"),
        (["--set", "max_depth"], "is not NAME=VALUE"),
        (["--set", "max_depth=deep"], "max_depth is 'deep'"),
        (["--jobs", "0"], "jobs is 0"),
        (["--with-public"], "goes with --property"),
        (["--property", "viscosity"], "--method does not go with --property"),
    ],
)
def test_slips_are_refused_before_any_work(run, words, message):
    Path("other.csv").write_text("a,b\n1,2\n")
    result = run(*TREE, *words)
    assert result.exit_code and message in result.stderr and not result.stdout


def test_a_read_only_folder_is_refused_before_any_work(run, tmp_path):
    (tmp_path / "figures").mkdir(0o555)
    result = run(*TREE, "--figures", "figures")
    assert result.exit_code and "read-only" in result.stderr and not result.stdout


def test_the_shipped_kind_of_model_learns_a_users_salts(run):
    def viscosity(chain, anion, T):
        return np.exp(-2 + 0.1 * chain + 0.5 * (anion == "BF4") + 750 / (T - 165))

    rows = [(n, a, T) for n in (2, 3, 4, 6, 7, 8) for a in ("BF4", "NTf2") for T in (293, 313, 333, 353)]
    table = [(f"[C{n}mim][{a}]", T, viscosity(n, a, T) / 1000) for n, a, T in rows]
    pd.DataFrame(table, columns=["liquid", "T (K)", "viscosity (Pa s)"]).to_csv("salts.csv", index=False)
    trained = run(
        "train", "salts.csv", "--property", "viscosity", "-o", "mine.propcast", "--report", "mine.html", "--folds", 3
    )
    assert trained.exit_code == 0 and "Your 48 rows" in trained.stdout
    assert "Your 12 liquids" in Path("mine.html").read_text(encoding="utf-8")
    result = propcast.load("mine.propcast").predict({"material": ["[C5mim][BF4]"], "T": [303]})
    assert result.value == pytest.approx([viscosity(5, "BF4", 303)], rel=0.15)


def test_a_terminal_shows_the_stage(monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with progress_bars() as progress:
        progress("Trying [alpha]", 2, 5)
    assert "Trying [alpha]" in capsys.readouterr().err


def test_help_imports_nothing_heavy():
    script = "import sys, propcast.cli.train, propcast.cli.compare, propcast.cli.tune; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
