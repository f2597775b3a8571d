"""The biomass paper, "How to Train an Artificial Neural Network to Predict Higher Heating Values of Biofuel"."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from propcast.datasets import fuels
from propcast.fuels.model import shipped
from propcast.fuels.validation import CLASS_SCORE
from propcast.learn import diagnostics
from propcast.learn.folds import make_folds
from propcast.learn.libraries import GradientMLPRegressor
from propcast.learn.metrics import r2
from propcast.learn.parallel import Workers
from propcast.learn.validation import fold_predictions, held_out, out_of_fold
from propcast.physics.heating_value import FORMULAS, by_formula
from propcast.report import plots
from propcast.report.document import Figure, Report, Section, Table
from propcast.studies.biomass_sweeps import (
    CHOSEN,
    INPUT_SETS,
    Sweeps,
    architecture_section,
    inputs_section,
    solver_section,
)
from propcast.studies.results import Row, results_section, set_names

HHV = "HHV (MJ/kg)"
COLUMNS = ["C", "H", "N", "ash", "VM", "FC", "HHV"]
PAPER_R2, PAPER_SD = 0.880, 0.025
PAPER_FORMULAS = {"Tillman": "Eq. 10", "Friedl": "Eq. 11"}


def run(quick: bool = False, workers: Workers | None = None) -> Report:
    """The paper's final network beside the formulas, and every step of its tuning."""
    workers, data = workers or Workers(), fuels.both()
    frame = data.frame
    X, y = frame[INPUT_SETS[CHOSEN]], frame["HHV"].to_numpy()
    # The paper's conclusion, with scikit-learn's learning rate; a quick run takes fewer and larger steps.
    steps: dict[str, Any] = (
        {"learning_rate": 0.01, "max_iter": 30} if quick else {"learning_rate": 0.001, "max_iter": 1000}
    )
    network = GradientMLPRegressor((100,), "relu", solver="adam", alpha=1e-5, batch_size=200, **steps)

    splits = make_folds(len(y), count=4)
    sweeps = Sweeps(frame, network, splits[:1] if quick else splits, workers, quick)
    inputs, by_inputs = inputs_section(sweeps)
    folds, class_folds = make_folds(len(y)), make_folds(len(y), frame["class"])
    by_fold = fold_predictions([network], X, y, folds, workers=workers)[0]
    fold_r2 = np.array([r2(y[test], predicted[test]) for predicted, (_, test) in zip(by_fold, folds, strict=True)])
    predictions = {"Network": held_out(by_fold, folds)} | {name: by_formula(name, frame) for name in FORMULAS}

    def by_class(columns: list[str]) -> float:
        return r2(y, out_of_fold(network, frame[columns], y, class_folds, workers=workers))

    class_r2 = {name: by_class(columns) for name, columns in INPUT_SETS.items()}
    rows: dict[str, Row] = {
        "Final network, 5 folds": (f"{PAPER_R2:.3f} ± {PAPER_SD}", fold_r2.mean(), class_r2[CHOSEN])
    }
    for name, result in by_inputs.xs("centralised", level=1).iterrows():
        rows[f"Set {name}"] = (result["paper"], result["test"], class_r2[name])
    for name in FORMULAS:
        label = f"{name} ({PAPER_FORMULAS[name]})" if name in PAPER_FORMULAS else name
        rows[label] = (None, r2(y, predictions[name]), r2(y, predictions[name]))
    rows["propcast's model"] = (None, None, shipped().header["scores"][CLASS_SCORE])

    best = max(FORMULAS, key=lambda name: r2(y, predictions[name]))
    outcome = "reproduces" if fold_r2.mean() >= PAPER_R2 - PAPER_SD else "does not reproduce"
    verdict = (
        f"The paper's R² of {PAPER_R2:.3f} ± {PAPER_SD} {outcome}: on {len(y)} public fuels its network scores "
        f"{fold_r2.mean():.3f} ± {fold_r2.std():.3f}, and {class_r2[CHOSEN]:.3f} on classes of fuel that it has not "
        f"seen. The best formula, {best}, scores {r2(y, predictions[best]):.3f} with no fitting."
    )
    remarks = [
        "The input sets are scored on 3:1 splits, centralised. Formulas are not fitted, so their two columns agree.",
        "propcast's model also learns from fuels that have only one of the two analyses. Its score leaves out the "
        "few fuels here whose analysis misses 100 %, because it refuses them.",
    ]
    first_fold = partial(plots.cross_plot, y=y, predicted=by_fold[0], label=HHV, sets=set_names(folds[0]))
    cross_plot = Figure("cross-plot", "The final network, in its first fold.", first_fold)
    return Report("Heating value of biomass by a neural network", verdict=verdict, credits=data.credits, sections=[
        results_section(rows, "R² on test rows.", "fuel classes", remarks, quick),
        _data_section(frame, set_names(splits[0])),
        inputs,
        architecture_section(sweeps),
        solver_section(sweeps),
        _final_section(y, predictions, fold_r2, cross_plot),
    ])  # fmt: skip


def _data_section(frame: pd.DataFrame, sets: np.ndarray) -> Section:
    classes = pd.concat([frame.sort_values("class"), frame.assign(**{"class": "all"})]).groupby("class", sort=False)
    spans = classes[COLUMNS].agg(lambda v: f"{v.min():.1f}–{v.mean():.1f}–{v.max():.1f}")
    matrix = diagnostics.pearson_matrix(frame[COLUMNS])
    ranked = matrix["HHV"].drop("HHV").abs().sort_values()
    quantiles = frame["HHV"].groupby(sets).quantile(np.linspace(0, 1, 51)).unstack(0).rename(lambda q: 100 * q)
    return Section("Data", [
        Table(
            classes.size().to_frame("fuels").join(spans),
            "Minimum–mean–maximum by class, in dry wt % and MJ/kg (the paper's Table 1). Fuels take their class from "
            "Phyllis2's classification where they can be matched to it. As in the paper, no outlier is removed.",
        ),
        f"HHV follows {ranked.index[-1]} most closely (|r| = {ranked.iloc[-1]:.2f}) and {ranked.index[0]} least "
        f"({ranked.iloc[0]:.2f}). The paper drops N as noise, and VM because ash and FC determine it.",
        Table(matrix.round(3).rename_axis("r"), "Pearson's correlation (the paper's Table 2)."),
        Figure("pearson", "Pearson's correlation.", partial(plots.pearson_matrix, matrix=matrix)),
        Figure(
            "split", "After shuffling, the training and test rows of a 3:1 split are distributed alike.",
            partial(plots.lines, frame=quantiles, x_label="Percentile", label=HHV),
        ),
    ])  # fmt: skip


def _final_section(y: np.ndarray, predictions: dict[str, Any], fold_r2: np.ndarray, cross_plot: Figure) -> Section:
    folds = pd.DataFrame({"R²": fold_r2}, pd.RangeIndex(1, len(fold_r2) + 1, name="Fold"))
    return Section("The network and the formulas", [
        Table(folds, "Test R² of the final network in each fold."),
        Table(diagnostics.model_scores(y, predictions), "Scores on all fuels, in MJ/kg; the network's are held out."),
        cross_plot,
        *(
            Figure(name.lower(), f"{name}'s formula, the paper's {number}.",
                   partial(plots.cross_plot, y=y, predicted=predictions[name], label=HHV))
            for name, number in PAPER_FORMULAS.items()
        ),
        Figure(
            "formulas", "Mean absolute error of the network, held out, and of each formula.",
            partial(plots.error_bars, y=y, predictions=predictions, metric="MAE", unit="MJ/kg"),
        ),
    ])  # fmt: skip
