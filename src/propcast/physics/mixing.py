"""Mixing rules, and the smooth functions of composition in which departures from them are written.

A mixture's curve has the parameters of a pure liquid's (`physics.curves`), so no composition can reverse a trend.
Arrays have the components on their first axis. `xp` is NumPy, or PyTorch in training.
"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from propcast.arrays import Floats

SHAPES = 6  # of excess: one for each of five affinities, and one more
# Ions move as viscosity to this power: the fractional Walden rule.
WALDEN_EXPONENT = 0.9


@dataclass(frozen=True)
class Mixing:
    """The rule y^power = Σ wᵢ yᵢ^power, or ln y = Σ wᵢ ln yᵢ for a power of 0, with w the fractions `by`.

    `excess` is the usual size in ln y of a mixture's departure from it. Each of the `affinities` says how many times
    its share of the volume a guest fills of a host's surroundings, and gives one shape of that departure. A shape's
    size falls as its affinity to the power `falloff`: little, if traces matter. For a property that is
    `carried_by_ions` the rule holds for the Walden product, y times viscosity over the concentration of charge.
    One that is `thinned_by_water` falls when water is added to a viscous liquid. Mixtures shift the guessed curves
    of their components; where they are too few to do so reliably, only the share `shift_kept` of that is kept.
    """

    by: Literal["mole", "mass", "volume"]
    power: float
    excess: float
    affinities: tuple[float, float, float, float, float] = (1.0, 2.5, 7.0, 25.0, 150.0)
    falloff: float = 0.6
    carried_by_ions: bool = False
    thinned_by_water: bool = False
    shift_kept: float = 1.0

    def blend(self, weights: Any, curves: Any, xp: Any = np) -> list[Any]:
        """Level, log slope, bend and log pressure of the ideal mixture. `curves[p, i]` is parameter p of component i.

        Differentiating the rule gives slopes in T and P as means of the components', each by its share of y^power.
        """
        level, log_slope, bend, log_pressure = curves
        if self.power:
            weights = weights * xp.exp(self.power * level)
            total = weights.sum(0)
            level, weights = xp.log(total) / self.power, weights / total
        else:
            level = (weights * level).sum(0)
        slope, pressure = ((weights * xp.exp(logarithm)).sum(0) for logarithm in (log_slope, log_pressure))
        return [level, xp.log(slope), (weights * bend).sum(0), xp.log(pressure)]

    def shapes(self, volume: Floats, charge_share: Floats) -> Floats:
        """What multiplies a guest's volume fraction in each shape of excess, for each host: (hosts, SHAPES, points).

        With local compositions as in NRTL (Renon and Prausnitz, 1968), a host of volume fraction φ gives
        φ·G/(φ + G·(1 − φ)) for each affinity G. The last shape is φ³, or for ions the host's share of all charge,
        which lasts to infinite dilution.
        """
        shapes = np.empty((len(volume), SHAPES, *volume.shape[1:]))
        for number, affinity in enumerate(self.affinities):
            shapes[:, number] = volume * (2 * affinity ** (1 - self.falloff)) / (affinity - (affinity - 1) * volume)
        shapes[:, -1] = charge_share if self.carried_by_ions else 4 * volume * volume * volume
        return shapes

    @property
    def scales(self) -> Floats:
        """The usual size of the excess in each parameter of the curve."""
        return np.array([self.excess, 0.2, 0.1, 0.1])


def walden(viscosity: Any) -> list[Any]:
    """What a liquid's viscosity curve adds to each parameter of its conductivity curve."""
    level, *slopes = viscosity
    return [-WALDEN_EXPONENT * level, *slopes]


ARRHENIUS = Mixing("volume", power=0, excess=0.5, thinned_by_water=True)
ADDITIVE_VOLUMES = Mixing("mass", power=-1, excess=0.01)
WOOD = Mixing("volume", power=-2, excess=0.03)
LOG_VOLUME = Mixing("volume", power=0, excess=0.12, affinities=(1, 6, 40, 400, 5000), falloff=0.1)
KOPP = Mixing("mole", power=1, excess=0.04, shift_kept=0.5)
WALDEN = Mixing("volume", power=0, excess=0.6, affinities=(1, 3, 10, 60, 800), falloff=0.4, carried_by_ions=True)
FILIPPOV = Mixing("mass", power=0, excess=0.05)
ARAGO_BIOT = Mixing("volume", power=1, excess=0.003)
