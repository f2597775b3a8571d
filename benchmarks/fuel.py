"""Held-out accuracy of the heating-value model, beside the published formulas on the same rows. Needs the data."""

from functools import cache

import figures
import pandas as pd

from propcast.datasets import fuels
from propcast.fuels.fit import ULTIMATE
from propcast.fuels.validation import held_out, summary
from propcast.physics.heating_value import by_formula

FORMULAS = {"channiwala": "Channiwala–Parikh", "boie": "Boie", "parikh": "Parikh"}
LEAST_CLASS = 40  # fuels


@cache
def results(by: str) -> pd.DataFrame:
    frame, vocabulary = fuels.named().frame, fuels.vocabulary()
    classes, parents = frame["fuel"], vocabulary.set_index("name")["parent"]
    while (above := classes.map(parents)).any():
        classes = above.where(above != "", classes)
    return held_out(frame.assign(kind=classes, phyllis=frame["block"].str.startswith("Phyllis2")), vocabulary, by)


def save_groups(save, rows: pd.DataFrame, by: str) -> None:
    errors = pd.DataFrame({key: abs(by_formula(name, rows) - rows["HHV"]) for key, name in FORMULAS.items()})
    formulas = errors.groupby(rows[by]).agg(lambda error: error.mean(skipna=False))
    for group, count, error, half_width, inside in summary(rows, by).itertuples():
        save(group, fuels=count, error=error, half_width=half_width, inside=inside, **formulas.loc[group])


def save_classes(save, inputs: str) -> None:
    rows = results("block").query("inputs == @inputs")
    save_groups(save, rows[rows.groupby("kind")["kind"].transform("size") >= LEAST_CLASS], "kind")


def by_fuel(save):
    save_groups(save, results("sample"), "inputs")


def by_block(save):
    save_groups(save, results("block"), "inputs")
    save_groups(save, results("block"), "status")


def by_class(save):
    save_classes(save, ULTIMATE)


def by_named_class(save):
    save_classes(save, "ultimate analysis and name")


def other_sources(save):
    """Fitted to Phyllis2 alone, and scored on the rest."""
    rows = results("phyllis").query("~phyllis")
    save_groups(save, rows, "inputs")
    save_groups(save, rows.query("inputs == @ULTIMATE and kind == 'torrefied biomass'"), "kind")


def data(save):
    frame = fuels.named().frame
    sizes = {name.removeprefix("fuel-"): len(read().frame) for name, read in fuels.SETS.items()}
    save("fuels", **sizes, calculated=frame["calculated"].sum(), names=len(fuels.vocabulary()))


if __name__ == "__main__":
    figures.run("fuel", by_fuel, by_block, by_class, by_named_class, other_sources, data)
