"""Prediction by a Gaussian process whose inputs come in two blocks (Rasmussen and Williams, 2006, section 2.2).

    mean(x) = trend(x) + Σⱼ αⱼ k(x, xⱼ),    k = a₀M₀ + a₁M₁ + a₂M₀M₁ + a₃T₀M₁ + a₄M₀T₁

M is a Matérn 3/2 kernel on a block's descriptors, with a learned scale for each. T is Tanimoto's kernel on its
fragment counts. Since every term factors by block, a grid of all pairs of rows costs a few small matrix products.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats, Indices, Mask
from propcast.learn.distances import distances

# Each term's kernel on the first and on the second block; "1" is a constant.
TERMS = ("M1", "1M", "MM", "TM", "MT")


@dataclass(frozen=True)
class FeatureBlock:
    """Distinct rows of descriptors and fragments, and the row of each sample. Half precision keeps files small."""

    descriptors: NDArray[np.float16]
    fragments: NDArray[np.float16]
    index: Indices
    _scaled: dict[bytes, Floats] = field(default_factory=dict, init=False, repr=False)

    def __getitem__(self, samples: Mask | Indices) -> "FeatureBlock":
        return FeatureBlock(self.descriptors, self.fragments, self.index[samples])

    def scaled(self, scales: Floats) -> Floats:
        """The descriptors times `scales`. They are kept, since converting them costs more than one prediction."""
        if (key := scales.tobytes()) not in self._scaled:
            self._scaled[key] = self.descriptors * scales
        return self._scaled[key]

    def tanimoto(self, known: "FeatureBlock") -> Floats:
        """Tanimoto's similarity of each row to each known one, from the few fragments that these rows have."""
        (fragments, squares), (known_fragments, known_squares) = self._by_fragment, known._by_fragment
        present = fragments.any(axis=1)
        shared = fragments[present].T @ known_fragments[present]
        union = np.add.outer(squares, known_squares)
        union -= shared
        return np.divide(shared, union, out=shared)

    @cached_property
    def _by_fragment(self) -> tuple[Floats, Floats]:
        """The counts with a row for each fragment, and the squared length of each column."""
        counts = np.ascontiguousarray(self.fragments.T).astype(float)
        return counts, np.einsum("ij,ij->j", counts, counts)


@dataclass(frozen=True)
class Features:
    """The two blocks that the kernel compares, and the columns of the `linear` trend."""

    blocks: tuple[FeatureBlock, ...]
    linear: Floats

    def __getitem__(self, samples: Mask | Indices) -> "Features":
        return Features(tuple(block[samples] for block in self.blocks), self.linear[samples])


def matern(distance: NDArray[Any]) -> NDArray[Any]:
    """The Matérn 3/2 kernel (1 + r) exp(−r), with √3 taken into the scales."""
    kernel = np.exp(-distance)
    kernel *= 1 + distance
    return kernel


def product_sum(
    first: Floats, second: Floats, new: Iterable[Indices], known: Iterable[Indices], weights: Floats
) -> Floats:
    """Σⱼ weightⱼ · first(i, j) · second(i, j) over the known samples j, for each new sample i.

    Each kernel is between the rows of one block. `new` and `known` give the samples' rows in both.
    """
    (rows, columns), (known_rows, known_columns) = new, known
    # Where few samples share a row, a grid would save nothing.
    if len(rows) <= 2 * max(len(first), len(second)):
        return np.einsum("ij,ij,j->i", first[:, known_rows][rows], second[:, known_columns][columns], weights)
    # Sum within each known row of the first block, which leaves one matrix product for all pairs.
    order = np.argsort(known_rows, kind="stable")
    present, starts = np.unique(known_rows[order], return_index=True)
    summed = np.zeros((first.shape[1], len(second)))
    summed[present] = np.add.reduceat(second.T[known_columns[order]] * weights[order, None], starts)
    return (first @ summed)[rows, columns]


class Comparison:
    """New samples set against the training samples. Every process of one model works from the same comparison."""

    def __init__(self, new: Features, known: tuple[FeatureBlock, ...]) -> None:
        self.new, self.known = new, known
        self.pairs = list(zip(new.blocks, known, strict=True))
        self.tanimoto = [a.tanimoto(b) for a, b in self.pairs]
        self._matern: dict[bytes, list[Floats]] = {}

    def matern(self, scales: Floats) -> list[Floats]:
        """Each block's kernel. It is kept, since a mean and a distance both need it."""
        if (key := scales.tobytes()) not in self._matern:
            self._matern[key] = [
                matern(distances(a.descriptors * scale, b.scaled(scale)))
                for (a, b), scale in zip(self.pairs, scales, strict=True)
            ]
        return self._matern[key]

    def block_sum(self, block: int, kernel: Floats, weights: Floats | None = None) -> Floats:
        """Σⱼ weightⱼ · kernel(i, j) over the training samples j, for a kernel on one block alone."""
        new, known = self.pairs[block]
        return (kernel @ np.bincount(known.index, weights, kernel.shape[1]))[new.index]

    def weighted_sum(self, first: Floats, second: Floats, weights: Floats) -> Floats:
        """The `product_sum` of a kernel on each block over the training samples."""
        new, known = ([block.index for block in blocks] for blocks in (self.new.blocks, self.known))
        return product_sum(first, second, new, known, weights)


@dataclass(frozen=True)
class GaussianProcess:
    """A fitted process: `trend` has the intercept and linear weights, `alpha` a weight per training sample.

    One with no `alpha` is a constant.
    """

    trend: Floats
    scales: Floats
    amplitudes: Floats
    alpha: Floats

    def predict(self, comparison: Comparison) -> Floats:
        if not self.alpha.size:
            return np.full(len(comparison.new.linear), self.trend[0])
        mean = self.trend[0] + comparison.new.linear @ self.trend[1:]
        first, second = (
            dict[str, Any]({"M": smooth, "T": fragment, "1": 1.0})
            for smooth, fragment in zip(comparison.matern(self.scales), comparison.tanimoto, strict=True)
        )
        weighted = list(zip(self.amplitudes, TERMS, strict=True))
        for kernel, factor in second.items():
            partner: Any = sum(amplitude * first[term[0]] for amplitude, term in weighted if term[1] == kernel)
            if kernel == "1":
                mean += comparison.block_sum(0, partner, self.alpha)
            else:
                mean += comparison.weighted_sum(partner, factor, self.alpha)
        return mean

    def gaps(self, comparison: Comparison) -> list[Floats]:
        """For each block, the prior standard deviation of the difference between two rows: √(2σ²(1 − M))."""
        variances = [sum(a for a, term in zip(self.amplitudes, TERMS, strict=True) if term[s] == "M") for s in (0, 1)]
        return [
            np.sqrt(2 * variance * np.maximum(1 - kernel, 0) + 1e-6)
            for variance, kernel in zip(variances, comparison.matern(self.scales), strict=True)
        ]

    def distance_to_training(self, comparison: Comparison, neighbourhood: float, itself: bool = False) -> Floats:
        """Five columns: the gap to the nearest training row in each block, then how sparse the training samples are.

        Sparseness is −ln(Σⱼ exp(−gapⱼ / neighbourhood) + 0.05) / 4: in the first block, the second, and both at once.
        With `itself`, the new samples are the training samples, and each is left out of its own comparison.
        """
        gaps = self.gaps(comparison)
        nearness = [np.exp(-gap / neighbourhood) for gap in gaps]
        crowds = [comparison.block_sum(block, near) - itself for block, near in enumerate(nearness)]
        both = comparison.weighted_sum(nearness[0], nearness[1], np.ones(len(self.alpha))) - itself
        nearest = []
        for gap, (new, known) in zip(gaps, comparison.pairs, strict=True):
            if itself and len(gap) > 1:
                np.fill_diagonal(gap, np.where(np.bincount(known.index) == 1, np.inf, gap.diagonal()))
            nearest.append(gap.min(axis=1)[new.index])
        return np.column_stack([*nearest, *(-np.log(crowd + 0.05) / 4 for crowd in (*crowds, both))])
