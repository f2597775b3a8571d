"""A Gaussian process over pairs of a liquid and a solute (Rasmussen and Williams, 2006, section 2.2).

    k = Σᵢ Σⱼ aᵢⱼ² Lᵢ(liquid, liquid′) Sⱼ(solute, solute′)

L is linear in the liquid's groups, or a product of a kernel on each of its two blocks (`TERMS`): "1" is constant, "M"
is Matérn's 3/2 with a learned scale for each descriptor, and "N" is 1 for the same ion and falls off fast. S is
constant, Matérn's, linear, or 1 for the same solute. The terms that are linear in the solute make an Abraham
correlation whose coefficients vary smoothly with the salt. For one solute the mean is a weighted sum over the known
liquids, and a grid of cations and anions costs a few small matrix products.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from propcast.arrays import Floats, Indices, Mask
from propcast.learn.distances import distances, squared_distances
from propcast.learn.gaussian_process import matern, product_sum
from propcast.liquids.solutes.solvents import Solvents

TERMS = ("11", "M1", "1M", "MM", "N1", "1N", "NN")
LIQUID_TERMS, SOLUTE_TERMS = len(TERMS) + 1, 4
_LEAST_SPREAD = 0.3  # keeps a rare group from counting as many standard deviations


@dataclass(frozen=True, eq=False)
class Known:
    """What a process was fitted to. Pair p is of the solvent `liquid[p]` and the row `solute[p]` of `solutes`."""

    solvents: Solvents
    solutes: Floats
    liquid: Indices
    solute: Indices


@dataclass(frozen=True, eq=False)
class Scales:
    """The weight of each descriptor. `solute` has a row each for the smooth term, the linear one, and ln amplitude."""

    blocks: Floats
    linear: Floats
    solute: Floats


def standardised(rows: Floats, known: Floats, bounded: bool = False) -> Floats:
    """In the spread of the known rows about their mean; if `bounded`, within their range, as a linear term needs."""
    rows = rows.clip(known.min(axis=0), known.max(axis=0)) if bounded else rows
    return (rows - known.mean(axis=0)) / (known.std(axis=0) + _LEAST_SPREAD)


class SoluteComparison:
    """Solutes set against the known ones: their `distance`, their `amplitude`, and the four `kernels`."""

    def __init__(self, new: Floats, known: Floats, scales: Scales) -> None:
        smooth, linear, by_descriptor = scales.solute
        self.rows, bounded = standardised(known, known), standardised(new, known, bounded=True)
        self.placed = standardised(new, known) * smooth
        self.distance = distances(self.placed, self.rows * smooth)
        self.amplitude = np.exp(bounded @ by_descriptor)
        self.amplitudes = np.outer(self.amplitude, np.exp(self.rows @ by_descriptor))
        self.kernels = np.array([
            np.ones_like(self.distance),
            matern(self.distance) * self.amplitudes,
            (bounded * linear**2) @ self.rows.T,
            (self.distance < 1e-4) * self.amplitudes,
        ])  # fmt: skip


class Comparison:
    """Liquids set against the known ones. `kernels[b]` has each kind of kernel between the rows of block b.

    Its kind "C", for closeness, is no term of the process: it measures how much data lies near.
    """

    def __init__(self, new: Solvents, known: Solvents, scales: Scales) -> None:
        self.new, self.known, self.scales = new, known, scales
        self.distances, self.kernels = [], []
        for rows, seen, scale in zip(new.blocks, known.blocks, scales.blocks, strict=True):
            rows, seen = standardised(rows, seen), standardised(seen, seen)
            distance = distances(rows * scale, seen * scale)
            near = np.exp(-squared_distances(rows, seen))
            self.distances.append(distance)
            self.kernels.append({"1": np.ones_like(near), "M": matern(distance), "N": near, "C": np.exp(-3 * distance)})

    @cached_property
    def linear(self) -> tuple[Floats, Floats]:
        """The scaled columns of the linear term, of the new liquids and of the known."""
        known = self.known.linear
        new, seen = (standardised(rows, known, bounded=True) * self.scales.linear for rows in (self.new.linear, known))
        return new, seen

    def matrix(self, term: str) -> Floats:
        """One term between each new liquid and each known one."""
        first, second = (
            self.kernels[b][kind][:, self.known.index[:, b]][self.new.index[:, b]] for b, kind in enumerate(term)
        )
        return first * second

    def total(self, term: str, weights: Floats, hidden: Mask | None = None) -> Floats:
        """Σⱼ weightⱼ · term(i, j) over the known liquids j that are not `hidden` from the new liquid i."""
        if hidden is not None:
            return (self.matrix(term) * ~hidden) @ weights
        first, second = (self.kernels[b][kind] for b, kind in enumerate(term))
        return product_sum(first, second, self.new.index.T, self.known.index.T, weights)

    def mean(self, weights: Floats) -> Floats:
        """Σ over the terms and the known liquids, given a row of weights for each term; the linear one is last."""
        new, known = self.linear
        return sum(map(self.total, TERMS, weights[:-1]), new @ (weights[-1] @ known))


def liquid_weights(known: Known, solute_kernels: Floats, amplitudes: Floats, alpha: Floats) -> Floats:
    """A process's mean for one solute, as the weights that `Comparison.mean` takes."""
    by_term = [np.bincount(known.liquid, alpha * row[known.solute], len(known.solvents)) for row in solute_kernels]
    return amplitudes**2 @ by_term
