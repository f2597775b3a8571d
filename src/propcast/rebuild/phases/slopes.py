"""Fitting the network that predicts the slopes of a liquidus branch."""

import numpy as np
import torch

from propcast.liquids.phases.conditioning import can_crystallise, companions
from propcast.liquids.phases.melting import FLATTEST, STEEPEST
from propcast.liquids.phases.network import Network
from propcast.liquids.phases.pairs import Pairs, in_use
from propcast.liquids.phases.solids import Fusion
from propcast.physics.phases import KNOTS, depression_basis
from propcast.rebuild.phases.descent import Recipe, fitted, pseudo_huber, tensor
from propcast.rebuild.phases.points import at_most
from propcast.rebuild.phases.rows import Rows

RECIPE = Recipe(hidden=64, contact=48, members=4, steps=550, decay=0.5, input_dropout=0.15)
# A DES counts for more than a solubility curve, of which a few points say all.
EUTECTIC_WEIGHT, SOLUBILITY_ROWS, LIQUID_ROWS = 6.0, 6, 2
# The weight of a melting point below the curve, beside one above it, and that of a liquid state below the curve.
LOW_WEIGHT, LIQUID_WEIGHT = 0.8, 0.5
ROUNDING = 0.01  # in ln T: of the absolute error, and of the corner at which two branches meet
# Penalties on the squares of the outputs' steps, of the outputs, and of those for a molecule in its own liquid.
ROUGHNESS, NON_IDEALITY, RAOULT = 2e-4, 2e-5, 0.01


def fit_slopes(fusion: Fusion, rows: Rows, recipe: Recipe = RECIPE) -> Network:
    """Lowers the absolute error of the liquidus. A system's weight is the square root of its number of rows.

    A suspect melting point only pushes the curve up, and a liquid state only pushes it down. A molecule is ideal in its
    own liquid, which teaches that like molecules are nearly so.
    """
    kinds = (np.flatnonzero(~rows.eutectic & ~rows.liquid), SOLUBILITY_ROWS), (np.flatnonzero(rows.liquid), LIQUID_ROWS)
    samples = (found[at_most(count, rows.mixtures.which[found])] for found, count in kinds)
    rows = rows[np.concatenate([np.flatnonzero(rows.eutectic), *samples])]
    mixtures, log_T = in_use(rows.mixtures), np.log(rows.T)
    solids, pairs, slots = fusion.solids(mixtures.components), Pairs.of(mixtures), mixtures.slots[mixtures.which]
    weight = np.where(rows.eutectic, EUTECTIC_WEIGHT, 1) / np.sqrt(np.bincount(mixtures.which))[mixtures.which]
    weight /= weight[~rows.liquid].sum()
    if_below = tensor(weight * ~rows.liquid)
    if_above = tensor(weight * np.where(rows.liquid, LIQUID_WEIGHT, LOW_WEIGHT * (1 - rows.suspicion)))

    share, eligible = companions(mixtures.x), can_crystallise(solids.log_T[slots] + ROUNDING, mixtures.x, log_T)
    row, solid, companion = np.nonzero((share > 0) & eligible[..., None])
    needed, pair = np.unique(pairs.number[solid, companion, mixtures.which[row]], return_inverse=True)
    ideal_slope = share[row, solid, companion] * np.exp(-solids.log_entropy[slots[row, solid]])
    basis = tensor(depression_basis(mixtures.x[row, solid]) * ideal_slope[:, None])
    ends = tensor(np.where(eligible, solids.log_T[slots], 0).T.copy())
    cell, branch, observed = map(tensor, (solid * len(log_T) + row, pair, log_T))
    molecules = np.flatnonzero(solids.structures.charge == 0)

    def loss(outputs: torch.Tensor) -> torch.Tensor:
        terms = (outputs.clip(FLATTEST, STEEPEST).exp().index_select(0, branch) * basis).sum(dim=1)
        depression = torch.zeros(ends.numel()).index_add(0, cell, terms).view(ends.shape)
        miss = ROUNDING * torch.logsumexp((ends - depression.log1p()) / ROUNDING, dim=0) - observed
        size = pseudo_huber(miss, ROUNDING)
        penalty = ROUGHNESS * (outputs.diff(dim=1) ** 2).sum() + NON_IDEALITY * (outputs**2).sum()
        ideal = RAOULT * (outputs[len(needed) :] ** 2).mean()
        return (if_above @ (size + miss) + if_below @ (size - miss)) / 2 + penalty / len(outputs) + ideal

    first, second = (np.r_[side[needed], molecules] for side in (pairs.first, pairs.second))
    return fitted(solids.inputs, Pairs(first, second, pairs.number), len(KNOTS), loss, recipe)
