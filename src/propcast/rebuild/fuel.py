"""Rebuilding the shipped heating-value model from the public data."""

from pathlib import Path

from propcast.datasets import fuels
from propcast.fuels.fit import fit_fuel_model
from propcast.fuels.inputs import INPUT_SETS
from propcast.fuels.model import BOTH, FILE_NAME
from propcast.fuels.predict import UNIT
from propcast.fuels.validation import CLASS_SCORE, held_out, summary
from propcast.learn.metrics import r2


def rebuild(folder: Path) -> None:
    """Score the model on held-out fuels, fit it to all of them, and write it into `folder`."""
    ultimate, proximate = fuels.ultimate(), fuels.proximate()
    scores: dict[str, float | str] = {"split": "5 folds by fuel"}
    for inputs, row in summary(held_out(ultimate.frame, proximate.frame), "inputs").iterrows():
        scores[f"MAE from {inputs}, {UNIT}"] = round(row["MAE"], 3)
        scores[f"inside the interval from {inputs}, %"] = round(row["inside %"], 1)
    by_class = held_out(ultimate.frame, proximate.frame, "class").set_index("inputs").loc[BOTH]
    scores[CLASS_SCORE] = round(r2(by_class["HHV"], by_class["value"]), 3)
    domain = {
        "fuels": f"{len(ultimate.frame):,} with an ultimate analysis, {len(proximate.frame):,} with a proximate one"
    }
    header = {
        "property": "hhv",
        "unit": UNIT,
        "domain": domain,
        "scores": scores,
        "data": ultimate.hashes | proximate.hashes,
        "credits": list(dict.fromkeys(ultimate.credits + proximate.credits)),
    }
    model = fit_fuel_model(ultimate.frame, proximate.frame, header)
    for name in ("ultimate", "proximate"):
        inputs = INPUT_SETS[name]
        spans = (
            f"{part} {low:.3g}–{high:.3g}" for part, low, high in zip(inputs.parts, *model.ranges[name], strict=True)
        )
        domain[f"{inputs.label}, dry wt %"] = ", ".join(spans)
    model.save(folder / FILE_NAME)
