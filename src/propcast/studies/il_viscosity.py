"""Viscosity of Ionic Liquids: Application of the Eyring's Theory and a Committee Machine Intelligent System."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from propcast.arrays import Floats
from propcast.learn import diagnostics
from propcast.learn.folds import Fold, make_folds, split
from propcast.learn.metrics import aard
from propcast.learn.parallel import Workers
from propcast.learn.validation import fit_rows, held_out
from propcast.liquids.engine.storage import shipped
from propcast.liquids.predict import predict
from propcast.materials.groups import substructure_counts
from propcast.physics.viscosity import GENERAL_INPUTS, eyring, fit_general_correlation, general_correlation
from propcast.properties import VISCOSITY
from propcast.report import plots, sections
from propcast.report.document import Figure, Report, Section, Table
from propcast.studies import descriptors, viscosity_liquids
from propcast.studies.labs import disagrees
from propcast.studies.own_model import METHOD, SHIPPED, own_predictions, shipped_score
from propcast.studies.results import Row, results_section, set_names, split_scores, verdict
from propcast.studies.viscosity_models import Committee, eyring_factors, for_new_liquids, members

UNIT = "mPa·s"
LABEL = f"Viscosity ({UNIT})"
TREND_LIQUID, TREND_MPA = "[C2mim][EtSO4]", 75.0
LEAST_OMEGA = 0.21  # in the paper's Table 2

# The paper's AARD in %: on test rows (Tables 3 and 4), but on all rows for the two equations.
PAPER = {
    "Model I": 28.34, "Eyring": 21.86,
    "II, tree": 17.454, "II, LSSVM-bat": 8.151, "II, LM": 4.929, "II, BR": 5.004, "II, committee": 3.117,
    "III, tree": 24.345, "III, LSSVM-bat": 6.604, "III, LM": 4.624, "III, BR": 4.949, "III, committee": 3.454,
}  # fmt: skip


class Effort(NamedTuple):
    epochs: int
    bat_generations: int
    starts: int


@dataclass(frozen=True)
class Fits:
    """Every model fitted to the training rows of one split, and its prediction for every row."""

    constants: Floats
    factors: pd.Series
    committees: dict[str, Committee]
    predictions: dict[str, Floats]


def run(quick: bool = False, workers: Workers | None = None) -> Report:
    """Fit the paper's models by its protocol, with and without the labs that disagree, and on held-out liquids."""
    dataset = viscosity_liquids.measurements()
    frame = described(dataset.frame, quick)
    density = predict(frame["material"].to_numpy(), "density", frame["T"].to_numpy(), frame["P"].to_numpy())
    frame["V"] = 1000 * frame["M"] / density.value
    agreed = frame[~frame["apart"]].reset_index(drop=True)

    by_rows, by_all_rows = split(len(agreed)), split(len(frame))
    by_liquid = make_folds(len(agreed), agreed["liquid"], 2 if quick else 5)
    effort = Effort(20, 2, 1) if quick else Effort(300, 15, 8)
    tasks = [(agreed, by_rows, effort, False), (frame, by_all_rows, effort, False)]
    tasks += [(agreed, fold, effort, True) for fold in by_liquid]
    main, all_kept, *folds = (workers or Workers()).map(_fit, tasks, "Fitting every model to each split")

    y = agreed["value"].to_numpy()
    ours = _test_errors(agreed, main, by_rows)
    unseen = {name: aard(y, held_out(np.array([f.predictions[name] for f in folds]), by_liquid)) for name in ours}
    with_all = _test_errors(frame, all_kept, by_all_rows)
    summary = (
        f"On random test rows the Model II committee has an AARD of {ours['II, committee']:.2f} %, against the paper's "
        f"3.12 %: that {verdict(ours['II, committee'], PAPER['II, committee'])}, once series over 10 % from the other "
        f"labs are set aside ({with_all['II, committee']:.2f} % with all kept). On liquids that it has not seen, "
        f"a committee of the same learners is off by {unseen['II, committee']:.0f} %."
    )
    parts = [
        _results(frame, ours, unseen, with_all, quick),
        Section("Liquids", [Table(viscosity_liquids.summary(agreed), "The liquids (the paper's Table 1).")]),
        sections.data_section(descriptors.with_units(model_inputs(agreed, "II")).assign(**{LABEL: y})),
        _equations(y, main, by_rows),
        *(section for model in main.committees for section in _learners(agreed, model, main, by_rows)),
        *_domain(agreed, main),
    ]
    return Report(
        "Viscosity of ionic liquids: Eyring's theory and a committee machine", summary, parts, dataset.credits
    )


def described(frame: pd.DataFrame, quick: bool = False) -> pd.DataFrame:
    """The measurements with their critical properties, and whether their series lies `apart` from the other labs."""
    frame = frame.assign(apart=disagrees(frame, 0.1))
    if quick:
        frame = frame.sample(frac=1, random_state=0).groupby(["liquid", frame["P"] == TREND_MPA]).head(12)
    return frame.join(descriptors.per_row(frame, descriptors.critical)).reset_index(drop=True)


def model_inputs(frame: pd.DataFrame, model: str) -> pd.DataFrame:
    if model == "II":
        return frame[list(GENERAL_INPUTS)]
    # The paper does not say how it encodes structure. Counts that are the same or repeat another tell nothing.
    counts = descriptors.per_row(frame, substructure_counts)
    return frame[["T", "P"]].join(counts.loc[:, (counts.nunique() > 1) & ~counts.T.duplicated()])


def _fit(task: tuple[pd.DataFrame, Fold, Effort, bool]) -> Fits:
    frame, (train, _), effort, by_liquid = task
    y, liquids = frame["value"].to_numpy(), frame["liquid"].to_numpy()
    inputs = {model: model_inputs(frame, model).to_numpy() for model in ("II", "III")}
    positive = model_inputs(frame.assign(omega=frame["omega"].mask(frame["omega"] <= 0, LEAST_OMEGA)), "II").to_numpy()
    constants = fit_general_correlation(positive[train], y[train], effort.starts)
    factors = eyring_factors(frame, train)
    predictions = {
        "Model I": general_correlation(positive, constants),
        "Eyring": eyring(frame["T"], frame["Tb"], frame["V"], frame["liquid"].map(factors)),
    }
    committees = {}
    for model, X in inputs.items():
        unfitted = members(model, effort.epochs, effort.bat_generations, seed=0)
        if by_liquid:
            found = for_new_liquids(unfitted, X, y, liquids, train)
        else:
            fitted = {name: fit_rows(X, y, None, (member, train)) for name, member in unfitted.items()}
            committees[model] = Committee.of(fitted, X[train], y[train])
            found = {name: each.predict(X) for name, each in committees[model].models.items()}
        predictions |= {f"{model}, {name}": predicted for name, predicted in found.items()}
    predictions[METHOD] = own_predictions(VISCOSITY, frame, train)
    return Fits(constants, factors, committees, predictions)


def _test_errors(frame: pd.DataFrame, fits: Fits, fold: Fold) -> dict[str, float]:
    return {
        name: aard(frame["value"].iloc[fold[1]], predicted[fold[1]]) for name, predicted in fits.predictions.items()
    }


def _results(
    frame: pd.DataFrame, ours: dict[str, float], unseen: dict[str, float], with_all: dict[str, float], quick: bool
) -> Section:
    rows: dict[str, Row] = {name: (PAPER.get(name), ours[name], unseen[name]) for name in ours}
    score, on_shipped = shipped_score(shipped("il", VISCOSITY.name).header)
    rows[SHIPPED] = (None, None, score)
    missed = [name for name in PAPER if verdict(ours[name], PAPER[name]) != "reproduces"]
    apart = frame[frame["apart"]]
    remarks = [
        f"Of {len(frame):,} points on {frame['liquid'].nunique()} of the paper's 44 liquids, {len(apart):,} in "
        f"{apart['series'].nunique()} series lie over 10 % from the other labs and are set aside. The paper's protocol "
        "tests on a random fifth of the rows, so every test liquid is a training liquid too. The last column predicts "
        "each liquid from folds without it. The learners are then fitted with propcast's anchors and bounds, the "
        "committee blends out-of-fold predictions, and Eyring's λ is the median of the other liquids.",
        f"More than a tenth above the paper's error, and so not reproduced: {'; '.join(missed) or 'none'}.",
        on_shipped,
    ]
    section = results_section(rows, "AARD in % on test rows.", "liquids", remarks, quick)
    kept = pd.Series(with_all, name="AARD %").rename_axis("Model").to_frame()
    return Section(section.title, [*section.parts, Table(kept, "The paper's protocol with every series kept.")])


def _equations(y: Floats, fits: Fits, fold: Fold) -> Section:
    predictions = {name: fits.predictions[name] for name in ("Model I", "Eyring")}
    terms = {"coefficient": [*fits.constants[:8], None], "exponent": fits.constants[8:]}
    constants = pd.DataFrame(terms, pd.Index([*GENERAL_INPUTS, "T, the divisor"], name="Term"))
    cross_plot = partial(plots.cross_plot, y=y, label=LABEL, sets=set_names(fold))
    parts: sections.Parts = [
        f"Model I takes a power of ω. Where group contribution makes ω negative, as for the largest ions, "
        f"{LEAST_OMEGA} stands in: the least in the paper.",
        "Eyring's molar volume comes from propcast's density model, which follows any measurements.",
        Table(split_scores(y, predictions, fold), sections.scores_caption(UNIT)),
        Figure("model-I", "Model I, the general correlation.", partial(cross_plot, predicted=predictions["Model I"])),
        Figure("eyring", "Eyring's equation.", partial(cross_plot, predicted=predictions["Eyring"])),
        Table(constants, "The 17 constants of Model I (Eq. 42)."),
        Table(fits.factors.to_frame(), "Eyring's λ for each liquid."),
    ]
    return Section("Model I and Eyring's equation", parts)


def _learners(frame: pd.DataFrame, model: str, fits: Fits, fold: Fold) -> list[Section]:
    y, committee, inputs, test = frame["value"].to_numpy(), fits.committees[model], model_inputs(frame, model), fold[1]
    predictions = {name: fits.predictions[f"{model}, {name}"] for name in committee.models}
    liquid = frame[frame["liquid"] == TREND_LIQUID]
    losses = diagnostics.loss_curves({name: committee.members[name] for name in ("LM", "BR")})
    draw_losses = partial(plots.lines, frame=losses, x_label="Epoch", label="Scaled mean squared error", log_y=True)

    def trend(column: str, rows: pd.DataFrame, caption: str) -> Figure:
        span = np.linspace(rows[column].min(), rows[column].max(), 60)
        curves = diagnostics.trend(committee.models, inputs.loc[rows.index[0]], column, span)
        x, x_label = rows[column], f"{column} ({descriptors.UNITS[column]})"
        draw = partial(plots.trend, curves=curves, x_measured=x, y_measured=rows["value"], x_label=x_label, label=LABEL)
        title = f"{TREND_LIQUID} at {caption}"
        return Figure(f"{model}-trend-{column}", f"{title}.", partial(draw, title=title))

    isobar = liquid[liquid["P"] == TREND_MPA]
    middle = isobar["T"].quantile(interpolation="nearest")
    overview: sections.Parts = [
        f"Inputs: {', '.join(inputs)}.",
        Table(split_scores(y, predictions, fold), sections.scores_caption(UNIT)),
        Table(committee.settings(), "The committee's weights, on ln η."),
        trend("T", isobar, f"{TREND_MPA:g} MPa"),
        trend("P", liquid[(liquid["T"] - middle).abs() < 0.2], f"{middle:.0f} K"),
        Figure(f"{model}-loss", "Training loss of the two networks.", draw_losses),
    ]
    compared = {name: p[test] for name, p in predictions.items()}
    if model == "II":
        fitted = {name: p[fold[0]] for name, p in predictions.items()}
        draw_taylor = partial(plots.taylor_diagram, y=y[fold[0]], predictions=fitted, unit=UNIT)
        overview.append(Figure("II-taylor-training", "Taylor diagram of the training rows.", draw_taylor))
        compared |= {name: fits.predictions[name][test] for name in ("Model I", "Eyring")}
    return [
        Section(f"Model {model}", overview),
        sections.comparison_section(y[test], compared, UNIT, f"Model {model}: test rows", f"{model}-"),
        sections.error_section(
            y, predictions["committee"], LABEL, set_names(fold), materials=frame["liquid"],
            title=f"Model {model}: the committee's errors", prefix=f"{model}-",
        ),
    ]  # fmt: skip


def _domain(frame: pd.DataFrame, fits: Fits) -> list[Section]:
    X, predicted = descriptors.with_units(model_inputs(frame, "II")), fits.predictions["II, committee"]
    rows = descriptors.with_units(frame[["liquid", "T", "P", "lab"]])
    draw = partial(plots.bars, series=diagnostics.relevancy_factors(X, predicted), label="Relevancy factor r")
    caption = "Relevancy factors of the Model II committee, on η itself. In the paper, only P and ω are positive."
    return [
        sections.leverage_section(X, frame["value"], predicted, rows=rows),
        Section("Inputs that matter", [Figure("relevancy", caption, draw)]),
    ]
