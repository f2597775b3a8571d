"""The physical curve that every liquid property follows.

    ln y = level ± exp(log slope) · shape(T, bend) ± exp(log pressure) · squeeze(T, P)

The parameters are free numbers, and no value of them can reverse the trend in P, or that in T at ambient
pressure; a VFT curve keeps its trend in T at any pressure. In model files of format 1, a fifth says how quickly added
water moves a mixture's curve to that of water.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from propcast.arrays import Floats

T_ROOM = 298.15
P_AMBIENT = 0.101325
PARAMETERS = ("level", "log slope", "bend", "log pressure", "log dilution")


@dataclass(frozen=True)
class Form:
    """One property's curve.

    `with_T` and `with_P` are the signs of its trends, 0 for none. `vft` chooses the Vogel–Fulcher–Tammann shape
    over a power of T. The effect of pressure flattens above `stiffness` MPa, as in Tait's equation, and varies
    with T by the exponent `heating`. `typical` and `spread` give the parameters' usual values and ranges.
    `limit` is the ln y that all liquids tend to when very hot. `water` holds water's own level, log slope and bend.
    The level is ln y at `T_reference`. The VFT temperature T0 stays within `vft_middle` ± `vft_half_range`; nearer to
    it than `vft_closest`, the curve goes on as a straight line.
    """

    with_T: int
    with_P: int
    typical: tuple[float, float, float, float, float]
    spread: tuple[float, float, float, float, float]
    vft: bool = False
    stiffness: float = 200.0
    heating: float = 0.0
    limit: float | None = None
    water: tuple[float, float, float] | None = None
    T_reference: float = 313.15
    vft_middle: float = 140.0
    vft_half_range: float = 100.0
    vft_closest: float = 25.0

    def function(self, parameters: Any, xp: Any = np) -> Callable[[Any, Any], Any]:
        """ln y as a function of T (K) and P (MPa): of arrays, or of floats if `xp` is the module `math`."""
        return partial(self.equation(xp), *self.constants(parameters, xp))

    def constants(self, parameters: Any, xp: Any = np) -> tuple[Any, Any, Any, Any]:
        """What `equation` takes before T and P: the level, the factor and the shape of the trend in T, that in P."""
        level, log_slope, bend, log_pressure = parameters[:4]
        slope = self.with_T * xp.exp(log_slope)
        pressure = self.with_P * xp.exp(log_pressure) * self.stiffness / 100
        if self.vft:
            pole = self._vft_temperature(bend, xp)
            return level, slope * (self.T_reference - pole) / self.T_reference, pole, pressure
        # The power is never exactly 0, where the equation has a removable pole.
        return level, slope, 1 + 3 * xp.tanh(bend) + 1e-7, pressure

    def equation(self, xp: Any = np) -> Callable[..., Any]:
        """ln y as a function of a curve's `constants`, T and P."""
        stiffness, heating, log = self.stiffness + P_AMBIENT, self.heating, xp.log
        reference, closest, larger = self.T_reference, self.vft_closest, getattr(xp, "maximum", None)

        def vft_curve(level: Any, steepness: Any, pole: Any, pressure: Any, T: Any, P: Any) -> Any:
            above = T - pole
            gap = larger(above, closest) if larger else above if above > closest else closest  # max() is slow
            closeness = (reference - pole) / gap * (2.0 - above / gap)
            squeeze = log(1.0 + (P - P_AMBIENT) / stiffness) * closeness**heating
            return level + steepness * (1.0 - closeness) + pressure * squeeze

        def power_curve(level: Any, slope: Any, power: Any, pressure: Any, T: Any, P: Any) -> Any:
            reduced = T / reference
            squeeze = log(1.0 + (P - P_AMBIENT) / stiffness) * reduced**heating
            return level + slope * (reduced**power - 1.0) / power + pressure * squeeze

        return vft_curve if self.vft else power_curve

    def vft_constants(self, parameters: list[float]) -> tuple[float, float, float]:
        """A, B and T0 of the same curve written as ln y = A + B/(T − T0), at ambient pressure."""
        level, steepness, pole, _ = self.constants(parameters, math)
        return level + steepness, -steepness * (self.T_reference - pole), pole

    def diluted(self, parameters: Floats, water: Floats) -> Floats:
        """The parameters after adding a mass fraction of water, by a Gordon–Taylor weight between the two curves."""
        if self.water is None or not water.any():
            return parameters
        weighted = water * np.exp(parameters[:, 4])
        share = weighted / (weighted + 1 - water)
        wet = parameters.copy()
        wet[:, :3] += share[:, None] * (self.water - parameters[:, :3])
        wet[:, 1] = np.log((1 - share) * np.exp(parameters[:, 1]) + share * np.exp(self.water[1]))
        return wet

    def log_value(self, parameters: Floats, T: Floats, P: Floats, water: Floats) -> Floats:
        """ln y for one row of parameters per point."""
        return self.function(self.diluted(parameters, water).T)(T, P)

    def gradient(self, parameters: Floats, T: Floats, P: Floats, water: Floats) -> tuple[Floats, Floats]:
        """ln y, and its derivatives by the parameters."""
        value, step = self.log_value(parameters, T, P, water), 1e-6
        gradient = np.zeros(parameters.shape, order="F")
        gradient[:, 0] = 1
        wet = self.water is not None and water.any()
        pressed = self.with_P and (P != P_AMBIENT).any()
        for i in np.flatnonzero(np.array([wet, self.with_T, self.with_T, pressed, wet])):
            shifted = parameters + step * (np.arange(len(PARAMETERS)) == i)
            gradient[:, i] = (self.log_value(shifted, T, P, water) - value) / step
        return value, gradient

    def warp(self, level: Floats) -> tuple[Floats, Floats]:
        """The level on the scale where effects of structure add up, and the derivative of that change.

        The distance from `limit` is an activation energy over RT, which structure multiplies rather than shifts.
        """
        if self.limit is None:
            return level, np.ones_like(level)
        distance = np.maximum(self.with_T * (self.limit - level), 0.1)
        return np.log(distance), 1 / distance

    def unwarp(self, warped: Floats) -> Floats:
        """The inverse of `warp`."""
        return warped if self.limit is None else self.limit - self.with_T * np.exp(np.minimum(warped, 3.3))

    def _vft_temperature(self, bend: Any, xp: Any) -> Any:
        return self.vft_middle + self.vft_half_range * xp.tanh(bend)
