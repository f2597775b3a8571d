"""Fitting the network that predicts the slopes of a liquidus branch."""

import numpy as np
import torch

from propcast.arrays import Floats, Mask
from propcast.liquids.phases.conditioning import can_crystallise, companions
from propcast.liquids.phases.melting import FLATTEST, STEEPEST
from propcast.liquids.phases.network import Network
from propcast.liquids.phases.pairs import Pairs, in_use
from propcast.liquids.phases.solids import Fusion
from propcast.materials.system import Mixtures
from propcast.physics.phases import KNOTS, depression_basis
from propcast.rebuild.phases.descent import Recipe, fitted, pseudo_huber, tensor
from propcast.rebuild.phases.points import at_most

RECIPE = Recipe(hidden=64, contact=48, members=4, steps=550, decay=0.5, input_dropout=0.15)
# A DES counts for more than a solubility curve, of which a few points say all.
EUTECTIC_WEIGHT, SOLUBILITY_ROWS = 6.0, 6
ROUNDING = 0.01  # in ln T: of the absolute error, and of the corner at which two branches meet
ROUGHNESS, NON_IDEALITY = 2e-4, 2e-5  # penalties on the squares of the outputs' steps, and of the outputs


def fit_slopes(fusion: Fusion, mixtures: Mixtures, log_T: Floats, eutectic: Mask, recipe: Recipe = RECIPE) -> Network:
    """Lowers the absolute error of the liquidus. A system's weight is the square root of its number of rows."""
    others = np.flatnonzero(~eutectic)
    rows = np.r_[np.flatnonzero(eutectic), others[at_most(SOLUBILITY_ROWS, mixtures.which[others])]]
    mixtures, log_T = in_use(mixtures[rows]), log_T[rows]
    solids, pairs, slots = fusion.solids(mixtures.components), Pairs.of(mixtures), mixtures.slots[mixtures.which]
    weight = np.where(eutectic[rows], EUTECTIC_WEIGHT, 1) / np.sqrt(np.bincount(mixtures.which))[mixtures.which]

    share, eligible = companions(mixtures.x), can_crystallise(solids.log_T[slots] + ROUNDING, mixtures.x, log_T)
    row, solid, companion = np.nonzero((share > 0) & eligible[..., None])
    needed, pair = np.unique(pairs.number[solid, companion, mixtures.which[row]], return_inverse=True)
    ideal_slope = share[row, solid, companion] * np.exp(-solids.log_entropy[slots[row, solid]])
    basis = tensor(depression_basis(mixtures.x[row, solid]) * ideal_slope[:, None])
    ends = tensor(np.where(eligible, solids.log_T[slots], 0).T.copy())
    cell, branch, observed, weights = map(tensor, (solid * len(rows) + row, pair, log_T, weight / weight.sum()))

    def loss(outputs: torch.Tensor) -> torch.Tensor:
        terms = (outputs.clip(FLATTEST, STEEPEST).exp().index_select(0, branch) * basis).sum(dim=1)
        depression = torch.zeros(ends.numel()).index_add(0, cell, terms).view(ends.shape)
        liquidus = ROUNDING * torch.logsumexp((ends - depression.log1p()) / ROUNDING, dim=0)
        penalty = ROUGHNESS * (outputs.diff(dim=1) ** 2).sum() + NON_IDEALITY * (outputs**2).sum()
        return weights @ pseudo_huber(liquidus - observed, ROUNDING) + penalty / len(outputs)

    return fitted(
        solids.inputs, Pairs(pairs.first[needed], pairs.second[needed], pairs.number), len(KNOTS), loss, recipe
    )
