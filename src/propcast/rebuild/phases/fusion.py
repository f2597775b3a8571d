"""Fitting the model of pure components' melting points and entropies of fusion."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import torch

from propcast.arrays import Floats
from propcast.learn.conformal import conformal_quantile
from propcast.learn.folds import split
from propcast.liquids.mixtures.components import Structures
from propcast.liquids.phases.network import Inputs, Network
from propcast.liquids.phases.solids import CENTRE, SPREAD, Fusion
from propcast.materials.material import Component, component
from propcast.materials.system import Mixtures
from propcast.physics.phases import R
from propcast.rebuild.phases.descent import Recipe, fitted, pseudo_huber, tensor

RECIPE = Recipe(hidden=48, contact=0, members=3, steps=300, decay=0.3)
MEASURED_HALF_WIDTH = 0.006  # in ln T: laboratories differ by about 2 K on one compound
METAL_SALT_HALF_WIDTH = 0.5  # too few are in the data to score; their melting points span a factor of three
SMALLEST_ENTROPY, LARGEST_ENTROPY = 0.5, 60.0  # ΔS/R


def fit_fusion(table: pd.DataFrame, saturated: Mixtures, T: Floats) -> tuple[Fusion, float]:
    """The model, from `datasets.phases.fusion`, and its MAE in K on a fifth of the molecules held out.

    The liquids that are `saturated` at T bound the melting points that were not measured.
    """
    parts = list(map(component, table.index))
    structures = Structures.of(parts)
    entropy = (table["H"] / (R * table["T"])).where(lambda found: found.between(SMALLEST_ENTROPY, LARGEST_ENTROPY))
    known = np.column_stack([np.log(table["T"]), np.hypot(MEASURED_HALF_WIDTH, table["scatter"]), np.log(entropy)])
    targets = (known[:, [0, 2]] - CENTRE) / SPREAD

    train, test = split(len(parts), [part.flat_smiles for part in parts])
    test = test[structures.charge[test] == 0]
    guess = _network(structures.inputs[train], targets[train]).of_components(structures.inputs[test]).mean(axis=0)
    miss = (guess - targets[test])[:, 0] * SPREAD[0]
    half_widths = np.array([conformal_quantile(np.abs(miss)), METAL_SALT_HALF_WIDTH])

    bounded, warmest = _warmest_crystals(dict(zip(parts, table["T"], strict=True)), saturated, T)
    identity = np.r_[structures.identity, Structures.of(bounded).identity]
    identity, rows = np.unique(identity, return_index=True)
    known = np.vstack([known, np.full((len(bounded), known.shape[1]), np.nan)])[rows]
    warmest = np.r_[np.full(len(parts), np.nan), np.log(warmest)][rows]
    model = Fusion(_network(structures.inputs, targets), identity, known, warmest, half_widths)
    return model, float(np.abs(np.expm1(miss) * table["T"].to_numpy()[test]).mean())


def _network(inputs: Inputs, targets: Floats) -> Network:
    wanted, present = tensor(np.nan_to_num(targets)), tensor(np.isfinite(targets))

    def loss(outputs: torch.Tensor) -> torch.Tensor:
        return (pseudo_huber(outputs - wanted, 0.2) * present).mean()

    return fitted(inputs, None, targets.shape[1], loss, RECIPE)


def _warmest_crystals(
    melting: dict[Component, float], saturated: Mixtures, T: Floats
) -> tuple[Sequence[Component], Floats]:
    """Compounds of unknown melting point that must be a row's solid, as the others melt lower; and their highest T."""
    slots = saturated.slots[saturated.which]
    points = np.where(saturated.x > 0, np.array([melting.get(part, np.nan) for part in saturated.components])[slots], 0)
    sure = (np.isnan(points).sum(axis=1) == 1) & (np.nan_to_num(points).max(axis=1) < T - 5)
    warmest = pd.Series(T[sure]).groupby(slots[sure][np.isnan(points[sure])]).max()
    return [saturated.components[j] for j in warmest.index], warmest.to_numpy()
