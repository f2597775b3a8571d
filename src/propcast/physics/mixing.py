"""Mixing rules, and the smooth functions of composition in which departures from them are written.

A mixture's curve has the parameters of a pure liquid's (`physics.curves`), so no composition can reverse a trend.
Arrays have the components on their first axis, or on their second after the curve's parameters.
"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from propcast.arrays import Floats

SHAPES = 6  # of excess: one for each of five affinities, and one more
# Ions move as viscosity to this power: the fractional Walden rule.
WALDEN_EXPONENT = 0.9
# Of the scale on which viscosities mix: the height in ln y over which it straightens, and its slope in the end.
BEND_HEIGHT, FINAL_SLOPE = 8.0, 0.55
# A viscosity's slope against T grows as its height above the floor to this power.
FRAGILITY = 0.9
USUAL_HEIGHT = 5.5
BARE_AFFINITY, TRAUBE_FACTOR = 10.0, 3.0


@dataclass(frozen=True)
class Mixing:
    """The rule y^power = Σ wᵢ yᵢ^power, or ln y = Σ wᵢ ln yᵢ for a power of 0, with w the fractions `by`.

    `excess` is the usual size in ln y of a mixture's departure from it. Each of the `affinities` says how many times
    its share of the volume a guest fills of a host's surroundings, and gives one shape of that departure. A shape's
    size falls as its affinity to the power `falloff`: little, if traces matter. For a property that is
    `carried_by_ions` the rule holds for the Walden product, y times viscosity over the concentration of charge.
    One that is `thinned_by_water` falls when water is added to a viscous liquid. Where ln y has a `floor`, which
    all liquids tend to when hot, the rule and the excess apply to `straightened` curves. For a property that
    goes `by_tails`, only a guest with a long tail acts in traces.
    """

    by: Literal["mole", "mass", "volume"]
    power: float
    excess: float
    affinities: tuple[float, float, float, float, float] = (1.0, 2.5, 7.0, 25.0, 150.0)
    falloff: float = 0.6
    carried_by_ions: bool = False
    thinned_by_water: bool = False
    floor: float | None = None
    by_tails: bool = False

    def straightened(self, curves: Floats) -> Floats:
        """Curves on the scale on which they mix: much as in Refutas's ln ln ν, but linear for the thickest liquids.

        So a thin solvent takes most off at first, and the slope against T follows the level.
        """
        if self.floor is None:
            return curves
        height = np.maximum(curves[0] - self.floor, 0.2)
        level = FINAL_SLOPE * BEND_HEIGHT * np.log(np.expm1(height / BEND_HEIGHT))
        return np.array([level, curves[1] - FRAGILITY * np.log(height), *curves[2:]])

    def restored(self, straight: Floats) -> Floats:
        """The inverse of `straightened`."""
        if self.floor is None:
            return straight
        height = BEND_HEIGHT * np.log1p(np.exp(straight[0] / (FINAL_SLOPE * BEND_HEIGHT)))
        return np.array([self.floor + height, straight[1] + FRAGILITY * np.log(height), *straight[2:]])

    def sensitivity(self, log_value: Floats) -> Floats | float:
        """How large an error of the excess is at a value of ln y, beside a usual one."""
        return 1.0 if self.floor is None else ((log_value - self.floor) / USUAL_HEIGHT).clip(0.2, 1.4)

    def blend(self, weights: Floats, curves: Floats) -> tuple[Floats, Floats]:
        """The ideal mixture's curve, and each component's share of y^power. `curves[p, i]` is parameter p of the i-th.

        Differentiating the rule gives slopes in T and P as means of the components', by those shares.
        """
        level, log_slope, bend, log_pressure = curves
        if self.power:
            weights = weights * np.exp(self.power * level)
            total = weights.sum(0)
            level, weights = np.log(total) / self.power, weights / total
        else:
            level = (weights * level).sum(0)
        slope, pressure = ((weights * np.exp(logarithm)).sum(0) for logarithm in (log_slope, log_pressure))
        return np.array([level, np.log(slope), (weights * bend).sum(0), np.log(pressure)]), weights

    def shapes(self, volume: Floats) -> Floats:
        """What multiplies φ_host·φ_guest in each shape of excess, for each guest: (guests, SHAPES, points).

        With local compositions as in NRTL (Renon and Prausnitz, 1968), it is G/(1 + (G − 1)·φ_guest) for each affinity
        G. The last shape is (1 − φ_guest)². So a guest acts alike on one host and on a blend of two similar ones.
        """
        shapes = np.empty((len(volume), SHAPES, *volume.shape[1:]))
        for number, affinity in enumerate(self.affinities):
            shapes[:, number] = 2 * affinity ** (1 - self.falloff) / (1 + (affinity - 1) * volume)
        shapes[:, -1] = 4 * np.square(1 - volume)
        return shapes

    def reach(self, tail: Floats) -> Floats:
        """How much of each shape guests can have, by their tails' lengths: (SHAPES, guests).

        Each methylene group triples a solute's affinity for the surface (Traube, 1891).
        """
        reach = np.ones((SHAPES, len(tail)))
        if self.by_tails:
            reach[:-1] /= np.hypot(1, np.outer(self.affinities, TRAUBE_FACTOR**-tail / BARE_AFFINITY))
        return reach

    @property
    def traces_matter(self) -> bool:
        return self.falloff < 0.5

    @property
    def scales(self) -> Floats:
        """The usual size of the excess in each parameter of the curve."""
        return np.array([self.excess, 0.2, 0.1, 0.1])


def walden(viscosity: Any) -> list[Any]:
    """What a liquid's viscosity curve adds to each parameter of its conductivity curve."""
    level, *slopes = viscosity
    return [-WALDEN_EXPONENT * level, *slopes]


ARRHENIUS = Mixing("volume", power=0, excess=0.5, thinned_by_water=True, floor=-2.5)
ADDITIVE_VOLUMES = Mixing("mass", power=-1, excess=0.01)
LINEAR_BY_MASS = Mixing("mass", power=1, excess=0.03)
SURFACE_ENRICHMENT = Mixing(
    "volume", power=-2, excess=0.12, affinities=(1, 6, 40, 400, 5000), falloff=0.1, by_tails=True
)
KOPP = Mixing("mole", power=1, excess=0.04)
WALDEN = Mixing("volume", power=0, excess=0.6, affinities=(1, 3, 10, 60, 800), falloff=0.4, carried_by_ions=True)
FILIPPOV = Mixing("mass", power=0, excess=0.05)
ARAGO_BIOT = Mixing("volume", power=1, excess=0.003)
