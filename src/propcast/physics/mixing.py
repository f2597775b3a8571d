"""Mixing rules, and the smooth functions of composition in which departures from them are written.

A mixture's curve has the parameters of a pure liquid's (`physics.curves`), so no composition can reverse a trend.
Arrays have the components on their first axis. `xp` is NumPy, or PyTorch in training.
"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np


@dataclass(frozen=True)
class Mixing:
    """The rule y^power = Σ wᵢ yᵢ^power, or ln y = Σ wᵢ ln yᵢ for a power of 0, with w the fractions `by`.

    `excess` is the usual size in ln y of a mixture's departure from it. For a property that is `carried_by_ions`
    the rule holds for the Walden product, y times viscosity over the concentration of charge.
    """

    by: Literal["mole", "mass", "volume"]
    power: float
    excess: float
    carried_by_ions: bool = False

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


ARRHENIUS = Mixing("volume", power=0, excess=0.5)
ADDITIVE_VOLUMES = Mixing("mass", power=-1, excess=0.01)
WOOD = Mixing("volume", power=-2, excess=0.03)
LOG_VOLUME = Mixing("volume", power=0, excess=0.1)
KOPP = Mixing("mole", power=1, excess=0.04)
WALDEN = Mixing("volume", power=0, excess=0.6, carried_by_ions=True)
FILIPPOV = Mixing("mass", power=0, excess=0.05)
ARAGO_BIOT = Mixing("volume", power=1, excess=0.003)
