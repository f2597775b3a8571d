"""What the data say of the isotherms in one kind of liquid: pure salts, or liquids that hold molecules."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from propcast.arrays import Floats, Mask
from propcast.liquids.solutes.isotherms import Isotherms
from propcast.liquids.solutes.kernel import Comparison, Known, Scales, SoluteComparison, liquid_weights
from propcast.liquids.solutes.solute import Solute
from propcast.liquids.solutes.solvents import Solvents

# The terms by which nearby data are counted: of any solute, and of solutes like the one in question.
_ANY_SOLUTE, _LIKE_SOLUTES = ("C1", "1C", "CC", "N1", "1N", "NN"), ("11", "1C", "CC", "NN")
OF_SOLUTE = 3  # how many covariates of the error come before those counts
ERROR_COVARIATES = OF_SOLUTE + len(_ANY_SOLUTE) + len(_LIKE_SOLUTES)


@dataclass(frozen=True, eq=False)
class Regression:
    """A process for each physical parameter, with its `amplitudes` and its weight `alpha` for each known pair.

    The standard deviation of a predicted level is exp(`error_weights` · covariates). Those of the other parameters
    are `spreads`, for vapours and for gases, and each kind has its conformal `widening`.
    `pairs` has the posterior of each known pair, and `usual_distance` the
    distance in each block within which most known liquids have a neighbour. `strength` is the share of the process
    that counts in each known pair: 1 in a salt, and in a mixture the volume fraction of its molecules.
    """

    known: Known
    scales: Scales
    amplitudes: Floats
    alpha: Floats
    error_weights: Floats
    spreads: Floats
    usual_distance: Floats
    pairs: Isotherms
    strength: Floats
    widening: Floats

    def compare(self, solvents: Solvents) -> Comparison:
        return Comparison(solvents, self.known.solvents, self.scales)

    def compare_solutes(self, *solutes: Solute) -> SoluteComparison:
        return SoluteComparison(np.array([each.descriptors for each in solutes]), self.known.solutes, self.scales)

    def mean(self, liquids: Comparison, solute: Solute) -> Floats:
        """What the data add to each physical parameter in each liquid."""
        kernels = self.compare_solutes(solute).kernels[:, 0]
        processes = zip(self.amplitudes, self.alpha, strict=True)
        return np.column_stack([liquids.mean(liquid_weights(self.known, kernels, *each)) for each in processes])

    def variance(self, liquids: Comparison, solute: Solute) -> Floats:
        """That of each physical parameter, where the pair is not measured."""
        compared = self.compare_solutes(solute)
        crowds = nearby_data(liquids, self.known, closeness(compared.distance[0]))
        variance = np.tile(self.spreads[int(solute.is_gas)] ** 2, (len(crowds), 1))
        variance[:, 0] = np.exp(2 * error_covariates(crowds, compared.amplitude[0], solute.is_gas) @ self.error_weights)
        return variance * self.widening[int(solute.is_gas)] ** 2

    def distance_to(self, solute: Solute) -> float:
        """How far the nearest known solute lies."""
        return float(self.compare_solutes(solute).distance.min())

    def is_unlike(self, liquids: Comparison) -> Mask:
        """For each liquid and each of its blocks, whether nothing like it is known."""
        far = [
            distance.min(axis=1) > usual for distance, usual in zip(liquids.distances, self.usual_distance, strict=True)
        ]
        return np.column_stack([far[block][liquids.new.index[:, block]] for block in (0, 1)])

    @cached_property
    def ranges(self) -> Floats:
        """For each known solute, the lowest and highest T and the highest P of its data."""
        of_each = (self.pairs.measured[self.known.solute == solute] for solute in range(len(self.known.solutes)))
        return np.array([(np.fmin.reduce(rows[:, 0]), *np.fmax.reduce(rows[:, 1:])) for rows in of_each])


def closeness(distance: Floats) -> Floats:
    """How much the data of a solute at this distance count as data of the one in question."""
    return np.exp(-4 * distance)


def nearby_data(liquids: Comparison, known: Known, like: Floats, hidden: Mask | None = None) -> Floats:
    """How many known liquids lie near each liquid, and how many pairs, given how `like` each known solute is."""
    every, pairs = np.ones(len(known.solvents)), np.bincount(known.liquid, like[known.solute], len(known.solvents))
    counted = [(term, every) for term in _ANY_SOLUTE] + [(term, pairs) for term in _LIKE_SOLUTES]
    return np.array([liquids.total(term, np.asarray(weights, float), hidden) for term, weights in counted]).T


def without_own_pair(crowds: Floats) -> Floats:
    """The same counts for a known pair, had it not been measured."""
    return np.maximum(crowds - (np.arange(crowds.shape[1]) >= len(_ANY_SOLUTE)), 0)


def error_covariates(crowds: Floats, amplitude: Floats | float, is_gas: Mask | bool) -> Floats:
    """What the error of a level is learned from."""
    of_solute = np.broadcast_arrays(np.ones(len(crowds)), np.log(amplitude), is_gas)
    return np.column_stack([*of_solute, np.log(crowds + 0.05)])
