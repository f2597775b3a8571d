"""The biomass paper's tuning: its network with one thing changed at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from propcast.learn.folds import Fold
from propcast.learn.libraries import GradientMLPRegressor
from propcast.learn.metrics import r2
from propcast.learn.parallel import Workers
from propcast.report import plots
from propcast.report.document import Figure, Section, Table

CHOSEN = "4: C, H, ash, FC"
INPUT_SETS = {
    "1: C, H, N": ["C", "H", "N"],
    "2: ash, VM, FC": ["ash", "VM", "FC"],
    "3: all six": ["C", "H", "N", "ash", "VM", "FC"],
    CHOSEN: ["C", "H", "ash", "FC"],
}
SCALINGS = {"none": "no scaling", "minmax": "normalised", "standard": "centralised"}

# The paper's Tables 3 to 5.
PAPER_INPUTS = [0.8604, 0.8192, 0.8738, 0.2922, 0.3347, 0.3151, 0.8192, 0.7997, 0.8946, 0.8591, 0.8200, 0.9012]
PAPER_ITERATIONS = [300, 40, 100, 200, 40, 100, 280, 40, 220, 460, 40, 240]
PAPER_ACTIVATIONS = {"linear": 0.86225, "logistic": 0.8479, "tanh": 0.8357, "relu": 0.9012}
PAPER_SOLVERS = {"sgd": (0.85176, 0.81938), "lbfgs": (0.60501, 0.48802), "adam": (0.90123, 0.89721)}


@dataclass(frozen=True)
class Sweeps:
    """Each figure is the mean over `folds`, which split the fuels 3:1."""

    fuels: pd.DataFrame
    network: GradientMLPRegressor
    folds: Sequence[Fold]
    workers: Workers
    quick: bool

    def run(self, stage: str, trials: Mapping[Any, Mapping[str, Any]]) -> pd.DataFrame:
        """Training and test R², iterations and the loss curve of each trial: its settings, and perhaps its `inputs`."""
        tasks = [(settings, fold) for settings in trials.values() for fold in self.folds]
        fits = self.workers.map(partial(_fit, self.fuels, self.network), tasks, stage)
        groups = pd.DataFrame(fits).groupby(np.arange(len(fits)) // len(self.folds))
        spread = groups[["train", "test"]].std(ddof=0).add_suffix("_sd")
        results = groups.agg({"train": "mean", "test": "mean", "iterations": "mean", "loss": "first"}).join(spread)
        return results.set_axis(pd.Index(list(trials)))

    def some(self, values: Sequence[Any]) -> Sequence[Any]:
        """All the values or, in a quick run, the first and the middle one."""
        return [values[0], values[len(values) // 2]] if self.quick else values


def _fit(fuels: pd.DataFrame, network: GradientMLPRegressor, task: tuple[Mapping[str, Any], Fold]) -> dict[str, Any]:
    settings, (train, test) = dict(task[0]), task[1]
    X, y = fuels[settings.pop("inputs", INPUT_SETS[CHOSEN])].to_numpy(), fuels["HHV"].to_numpy()
    train = np.random.default_rng(0).permutation(train)[: settings.pop("rows", None)]
    fitted = clone(network).set_params(**settings).fit(X[train], y[train])
    scores = {name: r2(y[rows], fitted.predict(X[rows])) for name, rows in (("train", train), ("test", test))}
    return scores | {"iterations": fitted.n_iter_, "loss": fitted.loss_curve_}


def _loss_figure(name: str, caption: str, results: pd.DataFrame) -> Figure:
    curves = pd.DataFrame({str(label): pd.Series(loss) for label, loss in results["loss"].items()})
    draw = partial(plots.lines, frame=curves.rename(lambda i: i + 1), x_label="Iteration", label="Loss", log_y=True)
    return Figure(name, caption, draw)


def _r2_figure(name: str, caption: str, results: pd.DataFrame, x_label: str) -> Figure:
    return Figure(name, caption, partial(plots.train_test, frame=results, x_label=x_label, label="R²"))


def inputs_section(sweeps: Sweeps) -> tuple[Section, pd.DataFrame]:
    """The four input sets under the three scalings, and their results."""
    trials = {
        (name, label): {"inputs": inputs, "scaling": scaling}
        for name, inputs in INPUT_SETS.items()
        for scaling, label in SCALINGS.items()
    }
    results = (
        sweeps.run("Input sets and scalings", trials).rename_axis(["Inputs", "Scaling"]).assign(paper=PAPER_INPUTS)
    )
    table = pd.DataFrame({
        "R², the paper": results["paper"], "R², ours": results["test"], "sd": results["test_sd"],
        "Iterations, the paper": PAPER_ITERATIONS, "Iterations, ours": results["iterations"].round().astype(int),
    })  # fmt: skip
    scores = partial(plots.lines, frame=results["test"].unstack(sort=False), x_label="Inputs", label="R²")
    return Section("Input sets and scaling", [
        "Normalised is scaled to [−1, 1], and centralised to mean 0 and sd 1. We scale the HHV as well as the inputs.",
        Table(table, "Test R² and iterations to converge (the paper's Table 3)."),
        Figure("input-sets", "Test R² of each input set.", scores),
        _loss_figure("loss-by-inputs", "Convergence by input set, centralised.", results.xs("centralised", level=1)),
        _loss_figure("loss-by-scaling", "Convergence of set 4; each loss is on its own scale.", results.loc[CHOSEN]),
    ]), results  # fmt: skip


def architecture_section(sweeps: Sweeps) -> Section:
    depths, widths = range(1, 7), sweeps.some((5, 10, 25, 50, 100, 150))
    trials = {(layers, n): {"hidden_layer_sizes": (n,) * layers} for layers in depths for n in widths}
    trials |= {(1, n): {"hidden_layer_sizes": (n,)} for n in ([] if sweeps.quick else [250, 400])}
    sizes = sweeps.run("Layers and neurons", trials).sort_index()
    by_depth = {"test": sizes["test"], "gap": sizes["train"] - sizes["test"]}
    curves = {name: values.unstack(0).add_suffix(" hidden") for name, values in by_depth.items()}
    lines = partial(plots.lines, x_label="Neurons in each layer", log_x=True)
    firsts = sweeps.some((2, 5, 10, 20, 25, 30, 40, 45, 48))
    shared = sweeps.run("Two layers", {n: {"hidden_layer_sizes": (n, 50 - n)} for n in firsts})
    named = shared.iloc[::2].rename(lambda n: f"{n} and {50 - n}")
    return Section("Architecture", [
        Figure("layers", "Test R² with 1 to 6 hidden layers.", partial(lines, frame=curves["test"], label="R²")),
        Figure(
            "overfitting", "The paper's sign of overfitting: a network does much better on its training rows.",
            partial(lines, frame=curves["gap"], label="Training R² − test R²"),
        ),
        _r2_figure("one-layer", "Training and test R² of one hidden layer.", sizes.loc[1], "Neurons"),
        _r2_figure("two-layers", "50 neurons shared between two layers.", shared, "Neurons in the first layer"),
        _loss_figure("loss-by-architecture", "Convergence of two layers of 50 neurons in all.", named),
    ])  # fmt: skip


def solver_section(sweeps: Sweeps) -> Section:
    activations = sweeps.run("Activations", {name: {"activation": name} for name in PAPER_ACTIVATIONS})
    shapes = {"100": (100,), "25 and 25": (25, 25)}
    trials = {
        (solver, label): {"solver": solver, "hidden_layer_sizes": shape}
        for solver in PAPER_SOLVERS
        for label, shape in shapes.items()
    }
    solvers = sweeps.run("Solvers", trials).rename_axis(["Solver", "Neurons"])
    strengths = sweeps.some((1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1, 1, 10))
    alphas = sweeps.run("Regularisation", {f"{alpha:g}": {"alpha": alpha} for alpha in strengths})
    batches = sweeps.run("Batch sizes", {n: {"batch_size": n} for n in sweeps.some((25, 50, 100, 150, 200, 300, 400))})
    most = len(sweeps.folds[0][0])
    rows = sweeps.run("Learning curve", {n: {"rows": n} for n in sweeps.some((50, 100, 150, 200, 250, 300, 350, most))})

    def beside(paper: Sequence[float], results: pd.DataFrame) -> pd.DataFrame:
        return pd.DataFrame({"The paper": paper, "Ours": results["test"], "sd": results["test_sd"]})

    return Section("Activation and solver", [
        Table(
            beside(list(PAPER_ACTIVATIONS.values()), activations).rename_axis("Activation"),
            "Test R² by activation function (the paper's Table 4).",
        ),
        Table(beside(sum(PAPER_SOLVERS.values(), ()), solvers), "Test R² by solver (the paper's Table 5)."),
        _r2_figure("alpha", "Regularisation.", alphas, "α"),
        _loss_figure("loss-by-alpha", "Convergence for several α; the loss includes the penalty.", alphas.iloc[1::2]),
        _r2_figure("batch-size", "Size of the mini-batch.", batches, "Rows in a batch"),
        _r2_figure("learning-curve", "Learning curve.", rows, "Training rows"),
    ])  # fmt: skip
