"""Prediction by a Gaussian process whose kernel is a sum of products over a liquid's two sides.

    k = M₀ + M₁ + M₀M₁ + T₀M₁ + M₀T₁ + linear, each with its own amplitude

M is a Matérn 3/2 kernel on a side's descriptors, with a learned scale for each. T is Tanimoto's kernel on its
fragments. Since every term factors by side, a grid of cations by anions costs a few small matrix products.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats
from propcast.liquids.engine.inputs import Inputs, Side

# Each term's kernel on the first and on the second side; "1" is a constant.
TERMS = ("M1", "1M", "MM", "TM", "MT")
NEIGHBOURHOOD = 0.3  # in standard deviations of the property


def distances(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    """Euclidean distances between the rows of `a` and those of `b`."""
    squared = _squares(a)[:, None] + _squares(b) - 2 * a @ b.T
    return np.sqrt(np.maximum(squared, 0, out=squared), out=squared)


def matern(distance: NDArray[Any]) -> NDArray[Any]:
    return (1 + distance) * np.exp(-distance)


def tanimoto(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    shared = a @ b.T
    return shared / (_squares(a)[:, None] + _squares(b) - shared)


def _squares(rows: NDArray[Any]) -> NDArray[Any]:
    return np.vecdot(rows, rows)


class Comparison:
    """New liquids set against the training liquids. Every process of one model works from the same comparison."""

    def __init__(self, new: Inputs, known: tuple[Side, ...]) -> None:
        self.new, self.known = new, known
        self.pairs = list(zip(new.sides, known, strict=True))
        self.tanimoto = [tanimoto(a.fragments.astype(float), b.fragments.astype(float)) for a, b in self.pairs]
        self._matern: dict[bytes, list[Floats]] = {}

    def matern(self, scales: Floats) -> list[Floats]:
        """Each side's kernel. The level's is asked for twice, for its value and for its spread."""
        if (key := scales.tobytes()) not in self._matern:
            self._matern[key] = [
                matern(distances(a.descriptors * scale, b.descriptors * scale))
                for (a, b), scale in zip(self.pairs, scales, strict=True)
            ]
        return self._matern[key]

    def side_sum(self, side: int, kernel: Floats, weights: Floats | None = None) -> Floats:
        """Σⱼ weightⱼ · kernel(i, j) over the training liquids j, for a kernel on one side alone."""
        new, known = self.pairs[side]
        return (kernel @ np.bincount(known.index, weights, kernel.shape[1]))[new.index]

    def weighted_sum(self, first: Floats, second: Floats, weights: Floats) -> Floats:
        """Σⱼ weightⱼ · first(i, j) · second(i, j) over the training liquids j, for each new liquid i."""
        (rows, columns), (known_rows, known_columns) = (
            (side.index for side in s) for s in (self.new.sides, self.known)
        )
        if len(rows) <= 2 * max(len(first), len(second)):  # few liquids share a side, so a grid would save nothing
            return np.einsum("ij,ij,j->i", first[:, known_rows][rows], second[:, known_columns][columns], weights)
        grid = np.zeros((first.shape[1], second.shape[1]))
        np.add.at(grid, (known_rows, known_columns), weights)
        return (first @ (grid @ second.T))[rows, columns]


@dataclass(frozen=True)
class Process:
    """A fitted process: `trend` has the intercept and linear weights, `dual` a weight per training liquid."""

    trend: Floats
    scales: Floats
    amplitudes: Floats
    dual: Floats

    def predict(self, comparison: Comparison) -> Floats:
        mean = self.trend[0] + comparison.new.linear @ self.trend[1:]
        if not self.dual.any():
            return mean
        first, second = (
            dict[str, Any]({"M": smooth, "T": fragment, "1": 1.0})
            for smooth, fragment in zip(comparison.matern(self.scales), comparison.tanimoto, strict=True)
        )
        weighted = list(zip(self.amplitudes, TERMS, strict=True))
        for kernel, factor in second.items():
            partner: Any = sum(amplitude * first[term[0]] for amplitude, term in weighted if term[1] == kernel)
            if kernel == "1":
                mean += comparison.side_sum(0, partner, self.dual)
            else:
                mean += comparison.weighted_sum(partner, factor, self.dual)
        return mean

    def gaps(self, comparison: Comparison) -> list[Floats]:
        """For each side, how much the property may differ between two rows, in its standard deviations."""
        variances = [sum(a for a, term in zip(self.amplitudes, TERMS, strict=True) if term[s] == "M") for s in (0, 1)]
        return [
            np.sqrt(2 * variance * np.maximum(1 - kernel, 0) + 1e-6)
            for variance, kernel in zip(variances, comparison.matern(self.scales), strict=True)
        ]

    def strangeness(self, comparison: Comparison) -> Floats:
        """Per liquid: the gap to the nearest known row on each side, and how sparse the training liquids are nearby."""
        gaps = self.gaps(comparison)
        nearness = [np.exp(-gap / NEIGHBOURHOOD) for gap in gaps]
        nearest = [gap.min(axis=1)[new.index] for gap, (new, _) in zip(gaps, comparison.pairs, strict=True)]
        crowds = [comparison.side_sum(side, near) for side, near in enumerate(nearness)]
        both = comparison.weighted_sum(nearness[0], nearness[1], np.ones(len(self.dual)))
        return np.column_stack([*nearest, *(-np.log(crowd + 0.05) / 4 for crowd in (*crowds, both))])
