"""What is on record of one system's liquidus, and how likely that is if the liquidus lies at a given height.

A viscous melt supercools, so a published melting point may be a glass transition, a solidus or a delayed freezing. All
of these lie below the liquidus, and few errors lie far above it. So a record is sound, with a Student-t error; or
too low or too high, by any amount. A paper's records tend to share their fault, so each paper is of one of three kinds,
which are summed out.
"""

from dataclasses import dataclass

import numpy as np

from propcast.arrays import Floats, Indices, Mask
from propcast.learn.student import student_log_density, student_weight

FREEDOM, SUPERCOOLING_FREEDOM = 8.0, 3.0
# A careful paper, one that reports transitions below the liquidus, and one that is wrong throughout: their
# shares of all papers, and for each the shares of its records that are sound, too low and too high.
PAPERS = np.array([0.7993, 0.2, 0.0007])
FAULTS = np.array([[0.9499, 0.05, 1e-4], [0.3, 0.6999, 1e-4], [0.05, 0.3, 0.65]])
FARTHEST = 0.4  # in ln T: a faulty record is equally likely anywhere up to this far off
# The share of the unsuspected low records that are the solidus, at the lowest T of the curve; their scatter in ln T.
SOLIDUS, SOLIDUS_SCATTER = 0.6, 0.025
ROUNDING = 0.02  # in ln T, of the bound that a liquid state sets


@dataclass(frozen=True, eq=False)
class Records:
    """ln T at the mole fractions `x`: melting points, or where `liquid`, states that were measured as a liquid.

    `noise` is the scatter of a sound melting point, or the usual supercooling of a liquid. `suspicion` is the
    probability, on other evidence, that a melting point is too low. `faultless` ones have normal errors, and no other.
    """

    x: Floats
    log_T: Floats
    noise: Floats
    paper: Indices
    suspicion: Floats
    liquid: Mask
    faultless: bool = False

    @classmethod
    def of_one_laboratory(cls, x: Floats, T: Floats, noise: float) -> "Records":
        none = np.zeros(len(T))
        return cls(x, np.log(T), none + noise, none.astype(np.intp), none, none > 0)

    def soundness(self, miss: Floats, scale: Floats) -> tuple[Floats, float]:
        """The probability that each melting point is sound, and ln of their likelihood. `miss` is record − liquidus."""
        if self.faultless:
            return np.ones(len(miss)), float(-np.sum((miss / scale) ** 2) / 2)
        below = (1 - np.tanh(miss / scale)) / 2
        eutectic = np.min(self.log_T - miss, where=~self.liquid, initial=np.inf)
        solidus = np.exp(student_log_density(self.log_T - eutectic, SOLIDUS_SCATTER, FREEDOM))
        low = below * (SOLIDUS * solidus + (1 - SOLIDUS) / FARTHEST)
        sound, high = np.exp(student_log_density(miss, scale, FREEDOM)), (1 - below) / FARTHEST
        trust = 1 - self.suspicion
        by_kind = trust * (FAULTS @ [sound, low, high]) + self.suspicion * below / FARTHEST
        by_paper = np.log(PAPERS)[:, None] + [np.bincount(self.paper, np.log(row) * ~self.liquid) for row in by_kind]
        total = np.logaddexp.reduce(by_paper)
        kind = np.exp(by_paper - total)[:, self.paper]
        return (kind * FAULTS[:, :1] / by_kind).sum(axis=0) * trust * sound * ~self.liquid, float(total.sum())

    def bounds(self, miss: Floats) -> tuple[Floats, Floats, float]:
        """The residual and the weight by which each liquid state holds the liquidus down, and ln of their likelihood.

        The depth to which a state is supercooled has a Student-t tail. The n states of a system count as √n.
        """
        depth = ROUNDING * np.logaddexp(0, -miss / ROUNDING) + 1e-12
        slope = -np.expm1(-depth / ROUNDING)
        votes = self.liquid / np.sqrt(max(self.liquid.sum(), 1))
        weight = votes * student_weight(depth / self.noise, SUPERCOOLING_FREEDOM) * (slope / self.noise) ** 2
        return -depth / slope, weight, float(votes @ student_log_density(depth, self.noise, SUPERCOOLING_FREEDOM))

    def log_likelihood(self, miss: Floats) -> float:
        return self.soundness(miss, self.noise)[1] + (self.bounds(miss)[2] if self.liquid.any() else 0)

    def weighed(self, miss: Floats, scale: Floats, sound: Floats) -> tuple[Floats, Floats]:
        """The residuals and the weights of one step of reweighted least squares."""
        residual, weight = miss, sound * (1 if self.faultless else student_weight(miss / scale, FREEDOM)) / scale**2
        if self.liquid.any():
            bound, its_weight, _ = self.bounds(miss)
            residual, weight = np.where(self.liquid, bound, miss), weight + its_weight
        return residual, weight
