"""Fitting the heating-value model.

Boosted trees learn a formula's median error, and how large their own error is on held-out studies. Trees are slow,
jump at their thresholds and know no physics, so a small network then learns to mimic both, on jittered
copies of the data.
"""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import cross_val_predict

from propcast.arrays import Floats
from propcast.fuels.analysis import CONTENTS
from propcast.fuels.inputs import INPUT_SETS, TYPICAL, InputSet, complete
from propcast.fuels.mimic import mimic, quantile_ramps
from propcast.fuels.model import FuelModel
from propcast.fuels.network import Network
from propcast.fuels.sums import PROXIMATE, ULTIMATE, Contents, total
from propcast.learn.validation import make_folds
from propcast.physics.heating_value import by_formula
from propcast.prediction import COVERAGE

LEAVES = {"ultimate": 16, "ch": 6, "proximate": 4}
CARBON_STEPS = (0, 35, 42, 46, 49, 52, 62, 100)
COPIES = 16
JITTER = {"C": 0.02, "H": 0.04, "N": 0.15, "S": 0.15, "O": 0.02, "ash": 0.12, "VM": 0.03, "FC": 0.08}
MOST_UNDONE = 0.8  # the share of a formula's rise with C, H or FC that the correction may take back
OUTSIDE = 0.003  # the share of fuels beyond each end of a content's range
CLASS_PRIOR_ROWS = 30
WORST_ERROR = 5.0  # MJ/kg; larger errors are slips in the records, and say no more about the spread


def fit_fuel_model(ultimate: pd.DataFrame, proximate: pd.DataFrame, header: dict[str, Any]) -> FuelModel:
    """Fit to dry analyses with the columns HHV, `class` and `block`, as `propcast.datasets.fuels` gives them."""
    steps = ultimate.groupby(pd.cut(ultimate["C"], CARBON_STEPS), observed=True)
    typical = steps[["C", *TYPICAL]].median().to_numpy().T
    fuels = {
        "ultimate": contents(ultimate),
        "ch": complete(contents(ultimate[["C", "H", "N", "S"]]), typical),
        "proximate": contents(proximate),
    }
    networks: dict[str, Network] = {}
    ranges = {}
    for name, inputs in INPUT_SETS.items():
        frame = proximate if name == "proximate" else ultimate
        # From C and H alone, the interval must allow for whatever the rest of the analysis might have shown.
        floor = networks["ultimate"](INPUT_SETS["ultimate"].features(fuels["ultimate"]))[:, 1] if name == "ch" else None
        networks[name] = _fit_network(inputs, LEAVES[name], fuels[name], frame, floor)
        ranges[name] = np.quantile(frame[list(inputs.parts)], [OUTSIDE, 1 - OUTSIDE], axis=0)
        ranges[name][0, [part not in ("C", "H", "VM") for part in inputs.parts]] = 0
    both = proximate.dropna(subset=["H", "O"])
    elements = np.linalg.lstsq(both[["VM", "FC"]], both[["H", "O"]])[0].T
    return FuelModel(header, networks, ranges, typical, elements)


def contents(frame: pd.DataFrame) -> Contents:
    """A frame's dry analyses as arrays, NaN for the parts that it lacks."""
    return {part: values.to_numpy(float) for part, values in frame.reindex(columns=CONTENTS).items()}


def _fit_network(inputs: InputSet, leaves: int, fuel: Contents, frame: pd.DataFrame, floor: Floats | None) -> Network:
    features, measured = inputs.features(fuel), frame["HHV"].to_numpy()
    folds = make_folds(len(frame), frame["block"].to_numpy())
    residual = measured - by_formula(inputs.formula, fuel)
    median = _trees("absolute_error", leaves, steps=min(200, 25 * leaves))
    error = np.abs(measured - inputs.value(fuel, cross_val_predict(median, features, residual, cv=folds)))
    size, spread = error.clip(0.01, WORST_ERROR), _trees("gamma", 6, steps=80)
    factor = _conformal_factors(error / cross_val_predict(spread, features, size, cv=folds), frame["class"])

    parts = PROXIMATE if "VM" in inputs.parts else ULTIMATE
    jittered = _jittered(fuel, parts)
    copies, richer = inputs.features(jittered), _richer(jittered, parts)
    log_spread = np.log(spread.fit(features, size).predict(copies) * np.tile(factor, COPIES))
    if floor is not None:
        log_spread = np.maximum(log_spread, np.tile(floor, COPIES))
    targets = np.c_[median.fit(features, residual).predict(copies), log_spread]
    rise = by_formula(inputs.formula, richer) - by_formula(inputs.formula, jittered)
    return mimic(quantile_ramps(features), copies, targets, inputs.features(richer), -MOST_UNDONE * rise)


def _trees(loss: str, leaves: int, steps: int) -> HistGradientBoostingRegressor:
    return HistGradientBoostingRegressor(
        loss=loss,
        max_iter=steps,
        learning_rate=0.05,
        max_leaf_nodes=leaves,
        min_samples_leaf=8 if leaves > 8 else 15,
        max_features=0.4,
        early_stopping=False,
        random_state=0,
    )


def _conformal_factors(ratio: Floats, classes: pd.Series) -> Floats:
    """For each row, the multiple of the expected error that covers its class; small classes lean on the whole."""
    by_class = pd.Series(ratio).groupby(classes.to_numpy())
    rows = by_class.transform("size")
    own = by_class.transform("quantile", COVERAGE)
    return ((rows * own + CLASS_PRIOR_ROWS * np.quantile(ratio, COVERAGE)) / (rows + CLASS_PRIOR_ROWS)).to_numpy()


def _jittered(fuel: Contents, parts: tuple[str, ...]) -> Contents:
    """COPIES of the analyses with noise like a laboratory's, each with about its original sum."""
    random = np.random.default_rng(0)
    copies = {part: np.tile(values, COPIES) for part, values in fuel.items()}
    whole = total(copies, parts) + random.normal(0, 0.1, len(copies["ash"]))
    noisy = {part: v * random.lognormal(0, JITTER.get(part, 0), len(v)) for part, v in copies.items()}
    scale = whole / total(noisy, parts)
    return {part: values * scale for part, values in noisy.items()}


def _richer(fuel: Contents, parts: tuple[str, ...]) -> Contents:
    """The analyses with a little more C or H in place of O, or FC in place of VM: each must give more heat."""
    richer = dict(fuel)
    gains, loss = (("FC",), "VM") if parts == PROXIMATE else (("C", "H"), "O")
    turn = np.random.default_rng(1).integers(len(gains), size=len(fuel[loss]))
    for place, part in enumerate(gains):
        step = (turn == place) * JITTER[part] * fuel[part]
        richer |= {part: fuel[part] + step, loss: richer[loss] - step}
    return richer
