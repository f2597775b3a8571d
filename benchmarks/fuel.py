"""Held-out accuracy of the heating-value model, beside the published formulas on the same rows. Needs the data."""

import pandas as pd

from propcast.datasets import fuels
from propcast.fuels.fit import ULTIMATE
from propcast.fuels.validation import held_out, summary
from propcast.physics.heating_value import by_formula

BASELINES = ("Channiwala–Parikh", "Boie", "Parikh")


def show(title: str, results: pd.DataFrame, by: str) -> None:
    errors = {name: abs(by_formula(name, results) - results["HHV"]) for name in BASELINES}
    formulas = results.assign(**errors).groupby(by)[list(BASELINES)].agg(lambda error: error.mean(skipna=False))
    table = summary(results, by).join(formulas).dropna(axis=1, how="all")
    print(f"\n{title}\n{table.round(3).to_string(na_rep='')}")


def main() -> None:
    frame, vocabulary = fuels.named().frame, fuels.vocabulary()
    classes, parents = frame["fuel"], vocabulary.set_index("name")["parent"]
    while (above := classes.map(parents)).any():
        classes = above.where(above != "", classes)
    print("Errors and half-widths in MJ/kg; the formulas' columns are their MAE. Target: MAE ≤ 0.79, 85–95 % inside.")
    for by, split in (("sample", "5 folds by fuel"), ("block", "5 folds by block of neighbouring records")):
        results = held_out(frame.assign(kind=classes), vocabulary, by)
        show(split, results, "inputs")
        show(f"{split}, by status", results, "status")
    for inputs in (ULTIMATE, "ultimate analysis and name", "name and ash"):
        show(f"By block and class, from the {inputs}", results[results["inputs"] == inputs], "kind")
    results = held_out(frame.assign(source=frame["block"].str.startswith("Phyllis2")), vocabulary, "source")
    show("Fitted to Phyllis2 alone, and scored on the other sources", results[~results["source"]], "inputs")


if __name__ == "__main__":
    main()
