"""Ready-made sections of a report, for any model. `prefix` keeps figures' names apart when one is used twice."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from propcast.learn import diagnostics
from propcast.learn.diagnostics.residuals import Predictions, is_relative, paired
from propcast.report import plots
from propcast.report.document import Figure, Section, Table
from propcast.report.palette import labelled

MOST_CORRELATED = 25
Parts = list[str | Table | Figure]


def data_section(frame: pd.DataFrame, prefix: str = "") -> Section:
    """A summary of each column, and the correlations between them. The target goes last."""
    matrix = diagnostics.pearson_matrix(frame)
    caption = "Pearson's correlation between columns. Inputs that correlate near ±1 repeat one another."
    if len(matrix) > MOST_CORRELATED:
        closest = np.sort(np.argsort(-matrix.iloc[-1].abs().to_numpy())[:MOST_CORRELATED])
        caption += f" Shown: the {MOST_CORRELATED} of {len(matrix)} that follow the target most closely."
        matrix = matrix.iloc[closest, closest]
    figure = Figure(f"{prefix}pearson", caption, partial(plots.pearson_matrix, matrix=matrix), matrix.rename_axis("r"))
    return Section("Data", [Table(diagnostics.data_summary(frame), "Summary of the columns."), figure])


def error_section(
    y: ArrayLike, predicted: ArrayLike, label: str, sets: ArrayLike | None = None, T: ArrayLike | None = None,
    materials: ArrayLike | None = None, title: str = "Errors", prefix: str = "", unit: str = "",
    T_label: str = "T (K)",
) -> Section:  # fmt: skip
    """The cross-plot, the error against the value and against T, its histogram, and the error of each material."""
    against = partial(plots.error_against, y=y, predicted=predicted, sets=sets, unit=unit)
    figures = {
        "cross-plot": (
            "Cross-plot. A perfect model lies on the line.",
            partial(plots.cross_plot, y=y, predicted=predicted, label=label, sets=sets),
        ),
        "error-by-value": (
            "Error against the measured value. Above the line, the model is too low.",
            partial(against, x=y, x_label=f"{label}, measured"),
        ),
        "error-histogram": (
            "Error histogram. The outermost bars also hold the worst 1 % of rows.",
            partial(plots.error_histogram, y=y, predicted=predicted, unit=unit),
        ),
    }
    if T is not None:
        figures["error-by-temperature"] = ("Error against temperature.", partial(against, x=T, x_label=T_label))
    parts: Parts = [Figure(prefix + name, caption, draw) for name, (caption, draw) in figures.items()]
    if materials is not None:
        metric, heading = ("AARD", "AARD %") if is_relative(y) else ("MAE", "MAE")
        table = diagnostics.material_errors(materials, y, {heading: predicted}, metric)
        parts.append(Table(table, "Error by material or group, worst first."))
    return Section(title, parts)


def comparison_section(
    y: ArrayLike, predictions: Predictions, unit: str = "", title: str = "Models side by side", prefix: str = "",
    logarithmic: bool = False,
) -> Section:  # fmt: skip
    """Scores, error bars, cumulative frequency and the Taylor diagram of several models on the same rows.

    `logarithmic` draws the last for ln y, so that the few largest values do not decide it alone.
    """
    shared: dict[str, Any] = {"y": y, "predictions": predictions, "unit": unit}
    metric = "AARD" if is_relative(y) else "MAE"
    spread = shared
    if logarithmic:
        logarithms = {name: np.log(predicted) for name, predicted in predictions.items()}
        spread = {"y": np.log(y), "predictions": logarithms, "unit": "ln units"}
    taylor = (
        "Taylor diagram. The radius is the spread of the predictions, the angle their correlation with the "
        "measurements, and the distance to the star (dotted arcs) the centred RMSE."
    )
    statistics = diagnostics.taylor_statistics(spread["y"], spread["predictions"])
    parts: Parts = [
        Table(diagnostics.model_scores(y, predictions), scores_caption(unit)),
        Figure(f"{prefix}error-bars", f"{metric} of each model.", partial(plots.error_bars, metric=metric, **shared)),
        Figure(
            f"{prefix}cumulative-frequency",
            "Cumulative frequency of the error. A better model lies to the upper left.",
            partial(plots.cumulative_frequency, **shared),
        ),
        Figure(f"{prefix}taylor", taylor, partial(plots.taylor_diagram, **spread), statistics),
    ]
    return Section(title, parts)


def scores_caption(unit: str) -> str:
    """What the columns of a table of scores mean."""
    units = f" MAE and RMSE are in {unit}." if unit else ""
    return f"ARD is the signed and AARD the absolute mean relative error; SD is the relative error's spread.{units}"


def leverage_section(
    X: ArrayLike, y: ArrayLike, predicted: ArrayLike, prefix: str = "", rows: pd.DataFrame | None = None,
    logarithmic: bool = False,
) -> Section:  # fmt: skip
    """The Williams plot and its suspect rows. `rows` holds columns that tell the reader which row is which."""
    measured, estimated = paired(y, predicted)
    scale = np.log if logarithmic else np.asarray
    found = diagnostics.williams(X, scale(measured), scale(estimated))
    counts = found.counts
    parts: Parts = [
        f"{counts['valid']:,} of {measured.size:,} rows lie inside the domain: leverage up to {found.limit:.3g} and a "
        f"standardised residual{' of the logarithm' * logarithmic} within ±3. Suspect rows, with a larger residual: "
        f"{found.suspect.size:,}. Rows of high leverage, whose inputs are unusual: {counts['good high leverage']:,} "
        f"good (predicted well) and {counts['bad high leverage']:,} bad (also suspect).",
        Figure(f"{prefix}williams", "Williams plot.", partial(plots.williams_plot, williams=found)),
    ]
    if found.suspect.size:
        names = pd.DataFrame({"row": range(1, measured.size + 1)}) if rows is None else rows
        table = names.assign(measured=measured, predicted=estimated, residual=found.residual, leverage=found.leverage)
        caption = "Suspect rows, worst first. Check them against their source; none was left out of any score."
        parts.append(Table(table.iloc[found.suspect], caption))
    return Section("Suspect rows and domain", parts)


def importance_section(
    X: ArrayLike, y: ArrayLike, model: Any, prefix: str = "", unit: str = "", names: list[str] | None = None
) -> Section:
    """Relevancy factors, permutation importance and, for a network, Garson's importance."""
    logarithmic = getattr(model, "log_target", False)
    relevancy = diagnostics.relevancy_factors(X, (np.log if logarithmic else np.asarray)(model.predict(X)))
    fitted = "logarithm of the prediction" if logarithmic else "prediction"
    shuffled = diagnostics.permutation_importance(model, X, y)
    rise = "Rise in RMSE of the logarithm" if logarithmic else labelled("Rise in RMSE", unit)
    if names:
        relevancy.index = shuffled.index = pd.Index(names)
    parts = [
        Figure(
            f"{prefix}relevancy",
            f"Relevancy factor: how the {fitted} follows each input across the rows. The sign gives the direction.",
            partial(plots.bars, series=relevancy, label="Relevancy factor r"),
            relevancy.rename_axis("input").to_frame(),
        ),
        Figure(
            f"{prefix}permutation",
            "Permutation importance: how much worse the fit gets when an input is shuffled, ± its sd.",
            partial(plots.bars, series=shuffled["mean"], label=rise, spread=shuffled["sd"]),
            shuffled.rename_axis("input"),
        ),
    ]
    if hasattr(model, "coefs_"):
        shares = diagnostics.garson_importance(model.coefs_, list(relevancy.index))
        draw = partial(plots.bars, series=shares, label="Importance (%)")
        parts.append(Figure(f"{prefix}garson", "Garson's importance: each input's share of the weights.", draw))
    return Section("Inputs that matter", parts)
