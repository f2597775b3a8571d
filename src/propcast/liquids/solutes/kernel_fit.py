"""Fitting the process: Adam on the marginal likelihood of batches of pairs, then one solve with all of them.

The gradient by any setting is ½ tr((K⁻¹ − ααᵀ) ∂K) (Rasmussen and Williams, 2006, equation 5.9). A pair far from what
the others expect gets more noise, as under Student's t.
"""

from typing import NamedTuple

import numpy as np

from propcast.arrays import Floats, Indices, Mask
from propcast.learn.adam import Adam
from propcast.learn.gaussian_process_fit import solve
from propcast.learn.gaussian_process_kernel import membership, summed, through_linear, through_matern
from propcast.learn.student import student_weight
from propcast.liquids.solutes.kernel import (
    LIQUID_TERMS,
    SOLUTE_TERMS,
    TERMS,
    Comparison,
    Known,
    Scales,
    SoluteComparison,
    standardised,
)

# Each setting's first value and the spread of its normal prior. All but the third row of "solute" are logarithms.
_PRIORS = {
    "blocks": (-2.0, 1.3),
    "linear": (-2.0, 1.3),
    "solute": (-2.0, 1.3),
    "amplitudes": (-2.5, 3.0),
    "nugget": (-3.0, 1.0),
}
_AMPLITUDE_UNIT = 0.04  # of the solute's ln amplitude per descriptor, so that one step size suits every setting
_PAPER_BIAS = 0.4  # in ln m of a permanent gas, for which whole papers differ by a factor of two
_BATCH, _RATE, _FREEDOM = 1100, 0.08, 3.0

Settings = dict[str, Floats]


class Targets(NamedTuple):
    """Noisy values of one parameter for the known pairs `rows`. `inflation` is the variance that strays have gained.

    A value is `biased_by` the paper of that number, or by none if it is −1.
    """

    rows: Indices
    value: Floats
    noise: Floats
    inflation: Floats
    biased_by: Indices


def first_settings(known: Known) -> Settings:
    """Where the search starts, and the middle of its prior."""
    shapes = {
        "blocks": (2, known.solvents.blocks[0].shape[1]),
        "linear": known.solvents.linear.shape[1],
        "solute": (3, known.solutes.shape[1]),
        "amplitudes": (LIQUID_TERMS, SOLUTE_TERMS),
        "nugget": 1,
    }
    settings = {name: np.full(shapes[name], first) for name, (first, _) in _PRIORS.items()}
    settings["solute"][2], settings["amplitudes"][0] = 0, 0
    return settings


class Covariance:
    """The prior covariance of the known pairs under some settings."""

    def __init__(self, known: Known, settings: Settings) -> None:
        solute = np.vstack([np.exp(settings["solute"][:2]), _AMPLITUDE_UNIT * settings["solute"][2]])
        self.known, self.scales = known, Scales(np.exp(settings["blocks"]), np.exp(settings["linear"]), solute)
        self.amplitudes, self.nugget = np.exp(settings["amplitudes"]), float(np.exp(2 * settings["nugget"][0]))
        self.liquids = Comparison(known.solvents, known.solvents, self.scales)
        self.solutes = SoluteComparison(known.solutes, known.solutes, self.scales)
        linear = self.liquids.linear[1]
        self.terms = np.array([*map(self.liquids.matrix, TERMS), linear @ linear.T])
        self.partners = np.tensordot(self.amplitudes.T**2, self.terms, 1)  # what multiplies each solute kernel

    def solved(self, rows: Indices, noise: Floats, y: Floats, biased_by: Indices) -> tuple[Floats, Floats]:
        """α = (K + noise)⁻¹ y among some pairs, and that inverse. Those `biased_by` one paper share its error."""
        liquid, solute = self.known.liquid[rows], self.known.solute[rows]
        K = _among(self.partners[0], liquid)
        for partner, kernel in zip(self.partners[1:], self.solutes.kernels[1:], strict=True):
            term = _among(partner, liquid)
            term *= _among(kernel, solute)
            K += term
        biased = np.flatnonzero(biased_by >= 0)
        K[np.ix_(biased, biased)] += _PAPER_BIAS**2 * (biased_by[biased, None] == biased_by[biased])
        alpha, lower = solve(K, noise + self.nugget, y)
        inverse = lower + lower.T
        inverse[np.diag_indices_from(K)] /= 2
        return alpha, inverse

    def mean(self, alpha: Floats) -> Floats:
        """The posterior mean of every known pair, given a weight for each."""
        weights = np.zeros((len(self.known.solvents), len(self.known.solutes)))
        weights[self.known.liquid, self.known.solute] = alpha
        return (self.partners @ weights @ self.solutes.kernels).sum(axis=0)[self.known.liquid, self.known.solute]

    def gradient(self, rows: Indices, by_K: Floats) -> Settings:
        """The gradient by each setting, given that by the covariance of some pairs."""
        liquid, solute = self.known.liquid[rows], self.known.solute[rows]
        of_liquid, of_solute = membership(liquid, len(self.known.solvents)), membership(solute, len(self.known.solutes))
        by_partner = np.array([summed(by_K * _among(S, solute), of_liquid) for S in self.solutes.kernels])
        by_smooth, by_linear, by_same = (summed(by_K * _among(L, liquid), of_solute) for L in self.partners[1:])
        by_term = np.tensordot(self.amplitudes**2, by_partner, 1)
        solutes, (smooth, linear, _) = self.solutes, self.scales.solute
        by_amplitude = (by_smooth * solutes.kernels[1] + by_same * solutes.kernels[3]).sum(axis=1)
        return {
            "amplitudes": 2 * self.amplitudes**2 * np.tensordot(self.terms, by_partner, ((1, 2), (1, 2))),
            "nugget": np.array([2 * self.nugget * np.trace(by_K)]),
            "linear": through_linear(by_term[-1], self.liquids.linear[1]),
            "blocks": np.array([self._through_block(block, by_term) for block in (0, 1)]),
            "solute": np.array([
                through_matern(by_smooth * solutes.amplitudes, solutes.distance, solutes.rows * smooth),
                through_linear(by_linear, solutes.rows * linear),
                2 * _AMPLITUDE_UNIT * by_amplitude @ solutes.rows,
            ]),
        }  # fmt: skip

    def _through_block(self, block: int, by_term: Floats) -> Floats:
        alone, other = ("M1", "1M") if block == 0 else ("1M", "M1")
        by_matern = by_term[TERMS.index(alone)] + by_term[TERMS.index("MM")] * self.terms[TERMS.index(other)]
        rows = self.known.solvents.blocks[block]
        by_rows = summed(by_matern, membership(self.known.solvents.index[:, block], len(rows)))
        return through_matern(
            by_rows, self.liquids.distances[block], standardised(rows, rows) * self.scales.blocks[block]
        )


def optimise(
    known: Known,
    targets: Targets,
    scarce: Mask,
    settings: Settings,
    free: tuple[str, ...],
    steps: int,
    own_constant: float,
) -> None:
    """Move the `free` settings in place. The `scarce` pairs, those of gases, are in every batch.

    The amplitude of each solute's own constant is kept at `own_constant` or more.
    """
    random, middle = np.random.default_rng(0), first_settings(known)
    adam = Adam({name: settings[name] for name in free}, beta1=0.8, beta2=0.99)
    for step in range(steps):
        # Batches are by turns a few solutes in many liquids, and many solutes in a few.
        group, jitter = ((known.solute, 0.5), (known.liquid, 3.3))[step % 2]
        order = random.random(group.max() + 1)[group] + jitter * random.random(len(group))
        batch = np.argsort(np.where(scarce, -1, order)[targets.rows])[:_BATCH]
        covariance = Covariance(known, settings)
        noise = (targets.noise + targets.inflation)[batch]
        alpha, inverse = covariance.solved(targets.rows[batch], noise, targets.value[batch], targets.biased_by[batch])
        if step > 15:
            targets.inflation[batch] = inflation(alpha, inverse, targets.inflation[batch])
        gradient = covariance.gradient(targets.rows[batch], (inverse - np.outer(alpha, alpha)) / 2)
        pulled = {name: gradient[name] + (settings[name] - middle[name]) / _PRIORS[name][1] ** 2 for name in free}
        adam.step(pulled, _RATE * min(1, 2 * (1 - step / steps)))
        settings["amplitudes"][0, -1] = max(settings["amplitudes"][0, -1], np.log(own_constant))


def inflation(alpha: Floats, inverse: Floats, present: Floats) -> Floats:
    """The variance to add to each pair, from its miss when it is left out."""
    miss, variance = alpha / inverse.diagonal(), 1 / inverse.diagonal() - present
    return variance * np.maximum(1 / student_weight(miss / np.sqrt(variance), _FREEDOM) - 1, 0)


def left_out(alpha: Floats, inverse: Floats, groups: Indices) -> Floats:
    """Each value less its prediction without its whole group, in closed form."""
    miss = np.empty(len(alpha))
    for group in np.unique(groups):
        rows = np.flatnonzero(groups == group)
        miss[rows] = np.linalg.solve(_among(inverse, rows), alpha[rows])
    return miss


def _among(matrix: Floats, rows: Indices) -> Floats:
    return matrix[rows].take(rows, axis=1)
