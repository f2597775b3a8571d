"""The Gaussian process's kernel matrix among training samples, and its gradient by the settings."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from propcast.arrays import Indices
from propcast.learn.distances import distances
from propcast.learn.gaussian_process import TERMS, FeatureBlock, Features, matern

# The logs of the descriptors' "scales", and of the "amplitudes" of the terms and then of the linear part.
Settings = dict[str, NDArray[Any]]


def starting_settings(inputs: Features) -> Settings:
    """Scales that make a block's rows about one length apart, with less say for descriptors that vary widely."""
    spreads = np.array([block.descriptors[block.index].astype(float).std(axis=0) for block in inputs.blocks])
    scales = np.maximum(spreads, 0.15) ** -0.5
    scales *= 0.7 / np.maximum(np.linalg.norm(scales * spreads, axis=1, keepdims=True), 1)
    return {"scales": np.log(scales), "amplitudes": np.log([0.5, 0.5, 0.9, 0.3, 0.3, 0.15])}


def membership(index: Indices, size: int, precision: type[np.floating[Any]] = np.float64) -> sparse.csr_array:
    """A row for each of `size` groups, with a 1 for each sample in it."""
    return sparse.csr_array((np.ones(len(index), precision), (index, np.arange(len(index)))), (size, len(index)))


def summed(matrix: NDArray[Any], groups: sparse.csr_array) -> NDArray[Any]:
    """A symmetric matrix between samples, summed over each pair of the groups of a `membership`."""
    return groups @ (groups @ matrix).T


def through_linear(by_kernel: NDArray[Any], scaled: NDArray[Any]) -> NDArray[Any]:
    """The gradient by ln of each column's scale, given that by the kernel `scaled` @ `scaled`.T."""
    return 2 * (scaled * (by_kernel @ scaled)).sum(axis=0)


def through_matern(by_kernel: NDArray[Any], distance: NDArray[Any], scaled: NDArray[Any]) -> NDArray[Any]:
    """The same for Matérn's kernel, whose derivative by ln of a scale is −exp(−r) times the squared step along it."""
    weights = by_kernel * np.exp(-distance)
    return through_linear(weights, scaled) - 2 * weights.sum(axis=1) @ scaled**2


class Kernel:
    """What the settings do not change is worked out once, and the terms again only when the scales move."""

    def __init__(self, inputs: Features, precision: type[np.floating[Any]]) -> None:
        self.precision, self.scales = precision, np.zeros(0)
        self.index, self.descriptors, self.tanimoto, self.membership = [], [], [], []
        for block in inputs.blocks:
            used, index = np.unique(block.index, return_inverse=True)
            block = FeatureBlock(block.descriptors[used], block.fragments[used], index)
            descriptors = block.descriptors.astype(precision)
            self.index.append(index)
            self.descriptors.append(descriptors - descriptors.mean(axis=0))
            self.tanimoto.append(block.tanimoto(block).astype(precision).take(index, 1).take(index, 0))
            self.membership.append(membership(index, len(used), precision))
        linear = inputs.linear.astype(precision)
        self.linear = linear @ linear.T

    def matrix(self, settings: Settings) -> NDArray[Any]:
        scales = np.exp(settings["scales"]).astype(self.precision)
        if not np.array_equal(scales, self.scales):
            self._set_terms(scales)
        self.amplitudes = np.exp(2 * settings["amplitudes"]).tolist()
        total = np.ones_like(self.linear)
        for amplitude, term in zip(self.amplitudes, self.terms, strict=True):
            total += amplitude * term
        return total

    def _set_terms(self, scales: NDArray[Any]) -> None:
        self.scales = scales
        self.scaled = [rows * scale for rows, scale in zip(self.descriptors, scales, strict=True)]
        self.distances = [distances(rows, rows) for rows in self.scaled]
        self.factors: list[dict[str, Any]] = [
            {"M": matern(distance).take(index, 1).take(index, 0), "T": fragment, "1": 1}
            for distance, index, fragment in zip(self.distances, self.index, self.tanimoto, strict=True)
        ]
        self.terms = [self.factors[0][term[0]] * self.factors[1][term[1]] for term in TERMS] + [self.linear]

    def gradient(self, outer: NDArray[Any], with_scales: bool = True) -> Settings:
        """The gradient of a function of the last matrix. `outer` is twice its derivative by that matrix."""
        by_amplitude = [a * np.vdot(outer, term) for a, term in zip(self.amplitudes, self.terms, strict=True)]
        if not with_scales:
            return {"amplitudes": np.array(by_amplitude)}
        by_scale = []
        for block, (rows, member) in enumerate(zip(self.scaled, self.membership, strict=True)):
            partners = sum(
                amplitude * self.factors[1 - block][term[1 - block]]
                for amplitude, term in zip(self.amplitudes, TERMS, strict=False)
                if term[block] == "M"
            )
            by_scale.append(through_matern(summed(outer * partners, member), self.distances[block], rows) / 2)
        return {"scales": np.array(by_scale), "amplitudes": np.array(by_amplitude)}
