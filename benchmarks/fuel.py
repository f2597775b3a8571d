"""Held-out accuracy of the heating-value model, beside the published formulas on the same rows. Needs the data."""

import pandas as pd

from propcast.datasets import fuels
from propcast.fuels.inputs import combustible
from propcast.fuels.validation import held_out, summary
from propcast.physics.heating_value import by_formula

BASELINES = ("Channiwala–Parikh", "Boie", "Parikh")


def show(title: str, results: pd.DataFrame, by: str | list[str]) -> None:
    errors = {name: abs(by_formula(name, results) - results["HHV"]) for name in BASELINES}
    formulas = results.assign(**errors).groupby(by)[list(BASELINES)].agg(lambda error: error.mean(skipna=False))
    table = summary(results, by).join(formulas).dropna(axis=1, how="all")
    print(f"\n{title}\n{table.round(3).to_string(na_rep='')}")


def main() -> None:
    ultimate, proximate = fuels.ultimate().frame, fuels.proximate().frame
    print("Errors and half-widths in MJ/kg; the formulas' columns are their MAE. Target: MAE ≤ 0.80, 85–95 % inside.")
    for by, split in (("sample", "5 folds by fuel"), ("block", "5 folds by block of neighbouring records")):
        results = held_out(ultimate, proximate, by)
        show(split, results, "inputs")
        show(f"{split}, by status", results, "status")
        full = results[results["inputs"] == "ultimate analysis"]
        coal = (full["class"] == "fossil fuel") & (full["C"] / combustible(full) > 66) & (full["H"] < 7)
        show(
            f"{split}, from the ultimate analysis, by class",
            full.assign(**{"class": full["class"].mask(coal, "coal")}),
            "class",
        )


if __name__ == "__main__":
    main()
