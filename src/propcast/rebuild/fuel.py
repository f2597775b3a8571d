"""Rebuilding the shipped heating-value model from the public data."""

from pathlib import Path

from propcast.datasets import fuels
from propcast.fuels.correction import FORMULA_PARTS
from propcast.fuels.estimator import FILE_NAME
from propcast.fuels.fit import BOTH, fit_estimator
from propcast.fuels.parts import UNIT
from propcast.fuels.validation import CLASS_SCORE, held_out, summary
from propcast.learn.metrics import r2
from propcast.model_file import write_model


def rebuild(folder: Path) -> None:
    """Score the model on held-out fuels, fit it to all of them, and write it into `folder`."""
    data, vocabulary = fuels.named(), fuels.vocabulary()
    scores: dict[str, float | str] = {"split": "5 folds by fuel"}
    for inputs, row in summary(held_out(data.frame, vocabulary), "inputs").iterrows():
        scores[f"MAE from {inputs}, {UNIT}"] = round(row["MAE"], 3)
        scores[f"inside the interval from {inputs}, %"] = round(row["inside %"], 1)
    by_class = held_out(data.frame, vocabulary, "class").set_index("inputs").loc[BOTH]
    scores[CLASS_SCORE] = round(r2(by_class["HHV"], by_class["value"]), 3)

    model = fit_estimator(data.frame, vocabulary)
    analysed = data.frame.dropna(subset="C")
    spans = (f"{part} {low:.3g}–{high:.3g}" for part, low, high in zip(FORMULA_PARTS, *model.ranges, strict=True))
    domain = {
        "fuels": f"{len(analysed):,} with an ultimate analysis, {analysed['FC'].count():,} with a proximate one too",
        "names": f"{len(model.names.fuels)} fuels and classes",
        "dry wt %": ", ".join(spans),
    }
    described = {"property": "hhv", "unit": UNIT, "domain": domain, "scores": scores}
    header, arrays = model.stored()
    write_model(folder / FILE_NAME, "fuel", described | {"data": data.hashes, "credits": data.credits} | header, arrays)
