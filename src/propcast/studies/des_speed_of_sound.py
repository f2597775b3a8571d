"""The speed of sound of DESs by group contribution with a network and CatBoost (doi:10.1038/s41598-025-14094-w)."""

from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from propcast import datasets
from propcast.arrays import Floats
from propcast.datasets.tidy import materials
from propcast.learn import diagnostics
from propcast.learn.folds import Fold, split
from propcast.learn.metrics import aard
from propcast.learn.parallel import Workers
from propcast.learn.registry import available, make
from propcast.learn.validation import fit_rows
from propcast.liquids.engine.storage import shipped
from propcast.liquids.mixtures import storage as mixtures
from propcast.properties import DENSITY, SPEED_OF_SOUND, SURFACE_TENSION
from propcast.report import plots, sections
from propcast.report.document import Figure, Report, Section, Table
from propcast.studies import descriptors, sound_correlations
from propcast.studies.labs import one_lab_each
from propcast.studies.own_model import METHOD, SHIPPED, own_predictions, shipped_score
from propcast.studies.results import Row, results_section, set_names, split_scores, verdict
from propcast.studies.sound_search import INPUTS, search_section, tuned_network

UNIT = "m/s"
LABEL = f"Speed of sound ({UNIT})"
TEST_SHARE, TEST_DES = 0.28, 10

# The paper's "ARD" in %, which is our AARD. Its text gives no figure for CatBoost.
PAPER_ALL, PAPER_TEST = 0.032, 0.053
PAPER_CORRELATIONS = {
    "Peyrovedin": 5.67, "Haghbakhsh refit": 9.52, "Hekayati refit": 9.38, "Gardas–Coutinho": 9.45, "Singh–Singh": 39.0,
}  # fmt: skip


@dataclass(frozen=True)
class Fits:
    """The learners fitted to the training rows of one split, and their predictions for every row."""

    fold: Fold
    models: dict[str, Any]
    predictions: dict[str, Floats]

    def error(self, name: str, y: Floats) -> float:
        """The AARD on the test rows."""
        return aard(y[self.fold[1]], self.predictions[name][self.fold[1]])


def run(quick: bool = False, workers: Workers | None = None) -> Report:
    """Fit the paper's models to a random 72 % of the rows, and to all but ten whole DESs."""
    dataset, workers = datasets.load("des-speed-of-sound"), workers or Workers()
    frame = _rows(dataset.frame)
    X, y = frame[INPUTS].to_numpy(), frame["value"].to_numpy()
    by_rows = _fit(frame, split(len(y), fraction=TEST_SHARE), quick, workers)
    by_des = _fit(frame, split(len(y), frame["DES"], TEST_DES / frame["DES"].nunique()), quick, workers)
    refits = sound_correlations.refit()
    correlated = sound_correlations.correlations(frame, refits)
    everything = by_rows.predictions | correlated

    overall, unseen = aard(y, everything["Network"]), by_des.error("Network", y)
    summary = (
        f"Fitted to random rows, the 16-neuron network has an AARD of {overall:.3f} % over all rows, against the "
        f"paper's {PAPER_ALL} %: that {verdict(overall, PAPER_ALL)}. On ten DESs that it has not seen it is off by "
        f"{unseen:.1f} %, where the paper reports {PAPER_TEST} %: that {verdict(unseen, PAPER_TEST)}."
    )
    parts = [
        _results(frame, by_rows, by_des, correlated, quick),
        _solvents(frame),
        sections.data_section(descriptors.with_units(frame[["T", "Tc", "Vc", "M", "omega"]]).assign(**{LABEL: y})),
        search_section(frame.iloc[by_rows.fold[0]], quick, workers),
        _learners(y, by_rows, by_des),
        *(
            sections.error_section(
                y, p, LABEL, set_names(by_rows.fold), frame["T"], title=f"{name}: errors", prefix=f"{name.lower()}-"
            )
            for name, p in by_rows.predictions.items()
        ),
        _correlations(frame, everything, by_des, refits),
        sections.comparison_section(y, everything, UNIT, "All models on all rows"),
        sections.leverage_section(X, y, everything["Network"], rows=descriptors.with_units(frame[["DES", "T", "lab"]])),
        sections.importance_section(X, y, by_rows.models["Network"], unit=UNIT, names=INPUTS),
    ]
    borrowed = [m for p in (SURFACE_TENSION, DENSITY) for m in (shipped("il", p.name), mixtures.shipped(p))]
    credits = dict.fromkeys(chain(dataset.credits, *(model.header.get("credits", ()) for model in borrowed)))
    return Report("Speed of sound of deep eutectic solvents", summary, parts, list(credits))


def _rows(frame: pd.DataFrame) -> pd.DataFrame:
    """Binary DESs, one lab for each, numbered as in the paper, with every input that a model needs."""
    frame = one_lab_each(frame[[len(material.components) == 2 for material in materials(frame)]])
    frame = frame.sort_values(["material", "T"], ignore_index=True)
    frame["DES"] = [f"DES {code + 1}" for code in pd.factorize(frame["material"])[0]]
    inputs = [descriptors.per_row(frame, descriptors.critical), sound_correlations.surface_tension_and_density(frame)]
    return frame.join(inputs)


def _fit(frame: pd.DataFrame, fold: Fold, quick: bool, workers: Workers) -> Fits:
    X, y = frame[INPUTS].to_numpy(), frame["value"].to_numpy()
    learners = {"Network": tuned_network(frame.iloc[fold[0]], quick, workers)}
    if "catboost" in available():
        learners["CatBoost"] = make("catboost", iterations=100 if quick else 3000)
    fitted = workers.map(partial(fit_rows, X, y, None), [(each, fold[0]) for each in learners.values()], "Fitting")
    models = dict(zip(learners, fitted, strict=True))
    return Fits(fold, models, {name: model.predict(X) for name, model in models.items()})


def _results(frame: pd.DataFrame, by_rows: Fits, by_des: Fits, correlated: dict[str, Floats], quick: bool) -> Section:
    y, ten = frame["value"].to_numpy(), by_des.fold[1]
    rows: dict[str, Row] = {}
    for name, predicted in by_rows.predictions.items():
        overall, test = (PAPER_ALL, PAPER_TEST) if name == "Network" else (None, None)
        rows[f"{name}, all rows"] = (overall, aard(y, predicted), None)
        rows[f"{name}, test rows"] = (test, by_rows.error(name, y), by_des.error(name, y))
    rows |= {name: (PAPER_CORRELATIONS[name], aard(y, u), aard(y[ten], u[ten])) for name, u in correlated.items()}
    rows[f"{METHOD}, test rows"] = (None, _own_error(frame, by_rows.fold), _own_error(frame, by_des.fold))
    score, on_shipped = shipped_score(mixtures.shipped(SPEED_OF_SOUND).header)
    rows[SHIPPED] = (None, None, score)
    remarks = [
        f"There are {len(y)} points on {frame['DES'].nunique()} binary DESs, from one lab for each; the paper has 415 "
        "on 38. It tests on 28 % of its points and speaks of ten test DESs. By its protocol we test on a random 28 % "
        "of the rows, so nearly every test DES is a training DES too; the last column tests on ten whole DESs.",
        "The correlations are fitted to no DES here, and are scored on all rows and on those ten DESs. The paper's "
        "figures beside the two refits are for the published correlations, whose constants could not be found.",
        on_shipped,
    ]
    if "CatBoost" not in by_rows.models:
        remarks.append('CatBoost is left out, as it is not installed. In the checkout, run: pip install ".[catboost]"')
    return results_section(rows, "AARD in %.", "DESs", remarks, quick)


def _own_error(frame: pd.DataFrame, fold: Fold) -> float:
    train, test = fold
    return aard(frame["value"].iloc[test], own_predictions(SPEED_OF_SOUND, frame, train)[test])


def _solvents(frame: pd.DataFrame) -> Section:
    solvents = frame.groupby("DES", sort=False)
    table = solvents[["material", "lab", "Tc", "Vc", "M", "omega"]].first().assign(points=solvents.size())
    caption = "Critical properties by modified Lydersen–Joback–Reid and Lee–Kesler mixing (the paper's Table 1)."
    return Section("Solvents", [Table(descriptors.with_units(table), caption)])


def _learners(y: Floats, by_rows: Fits, by_des: Fits) -> Section:
    network = by_rows.models["Network"]
    weights = pd.DataFrame(network.coefs_[0].T, pd.RangeIndex(1, 17, name="Neuron"), INPUTS)
    weights = weights.assign(bias=network.intercepts_[0], output=network.coefs_[1][:, 0])
    scaled = network.predictor_
    offsets, scales = [*scaled.x_offset, scaled.y_offset], [*scaled.x_scale, scaled.y_scale]
    scaling = pd.DataFrame({"offset": offsets, "scale": scales}, pd.Index([*INPUTS, "u"], name="Quantity"))
    unseen = partial(
        plots.cross_plot, y=y, predicted=by_des.predictions["Network"], label=LABEL, sets=set_names(by_des.fold)
    )
    parts: sections.Parts = [
        Table(split_scores(y, by_rows.predictions, by_rows.fold), f"Split by rows. {sections.scores_caption(UNIT)}"),
        Table(split_scores(y, by_des.predictions, by_des.fold), "Split by ten whole DESs."),
        Figure("ten-des", "The network, tested on ten DESs that it has not seen.", unseen),
        Table(
            weights,
            f"Weights of the tanh network fitted to random rows (decay {network.alpha:g}). "
            f"Its output bias is {network.intercepts_[1][0]:.4g}.",
        ),
        Table(scaling, "The weights act on (value − offset) / scale. Rounded as here, they give only a rough result."),
    ]
    return Section("The learners", parts)


def _correlations(
    frame: pd.DataFrame, predictions: dict[str, Floats], by_des: Fits, refits: sound_correlations.Refits
) -> Section:
    y, T, ten = frame["value"].to_numpy(), frame["T"].to_numpy(), by_des.fold[1]
    longest = frame["DES"].value_counts().index[:4]

    def trend(des: str, names: list[str], prefix: str) -> Figure:
        rows = (frame["DES"] == des).to_numpy()
        curves = pd.DataFrame({name: predictions[name][rows] for name in names}, T[rows])
        draw = partial(plots.trend, curves=curves, x_measured=T[rows], y_measured=y[rows], x_label="T (K)", label=LABEL)
        return Figure(f"{prefix}-{des.split()[1]}", f"{des}: {frame['material'][rows].iloc[0]}.", draw)

    unseen = predictions | by_des.predictions
    repeated, names = np.tile(y[ten], len(unseen)), np.repeat(list(unseen), len(ten))
    stacked = np.concatenate([predicted[ten] for predicted in unseen.values()])
    spread = partial(plots.error_against, x=repeated, y=repeated, predicted=stacked, x_label=LABEL, sets=names)
    parts: sections.Parts = [
        "Three correlations need surface tension and density. These come from propcast's models, which follow the "
        f"measurements where there are any: both were measured for {frame['measured'].sum()} of the {len(y)} points.",
        Table(
            diagnostics.material_errors(frame["DES"], y, predictions), "AARD in % for each DES (the paper's Table 7)."
        ),
        *(trend(des, ["Network", "Peyrovedin"], "trend") for des in longest[1:]),
        trend(longest[0], list(predictions), "all-models"),
        Figure("ten-des-errors", "Errors on the ten DESs that the learners were not fitted to.", spread),
        Table(refits.table(), "Constants of the two refits, fitted to ionic liquids. They are not the published ones."),
    ]
    return Section("Beside the five correlations", parts)
