"""The isotherm of a solute in a liquid: physical dissolution, plus chemical binding at a limited number of sites.

With a the solute's fugacity f over that of its pure liquid, f°, the moles of solute per mole of solvent are

    m = (a/γ) · (1 + 2a/γ)^s₁ · exp(s₂ c(a))  +  n K f / (1 + (K f)^t)^(1/t)

The first term starts with Henry's slope. s₁ < 0 bends it down as the best places fill, and s₂ > 0 bends it up as the
solute nears condensation. The second is Tóth's isotherm (1971) of n sites; t = 1 makes it Langmuir's. ln γ and ln K are
straight lines against 1/T. Within `LOWEST` and `HIGHEST`, m rises with f from zero, and so does x = m/(1 + m) < 1.
"""

from typing import NamedTuple

import numpy as np

from propcast.arrays import Floats, Indices, Mask

T_REFERENCE = 320.0  # K

# ln γ and its slope against T_REFERENCE/T; s₁; s₂; ln n; ln K in 1/MPa and its slope; −ln t.
PARAMETERS = ("level", "heat", "filling", "condensing", "sites", "affinity", "binding_heat", "heterogeneity")
LEVEL, HEAT, FILLING, CONDENSING, SITES, AFFINITY, BINDING_HEAT, HETEROGENEITY = range(len(PARAMETERS))
NO_SITES = -60.0
LOWEST = np.array([-np.inf, -15.0, -0.85, 0.0, NO_SITES, -np.inf, 5.0, 0.0])
HIGHEST = np.array([np.inf, 15.0, 0.5, 3.0, 2.0, np.inf, 35.0, 1.2])


class Exposure(NamedTuple):
    """What a liquid is exposed to: T in K, the solute's activity a (0 at infinite dilution), and ln f° in MPa."""

    T: Floats
    activity: Floats
    log_reference: Floats

    def at(self, points: Indices | Mask | slice) -> "Exposure":
        return Exposure(*(column[points] for column in self))


def uptake(parameters: Floats, exposure: Exposure) -> tuple[Floats, Floats]:
    """ln(m/a) at each point, from a row of parameters for each, and its gradient by them. At a = 0 it is −ln γ∞.

    >>> raoult = np.array([[0, 0, 0, 1, NO_SITES, 0, 20, 0]])
    >>> m = 0.5 * np.exp(uptake(raoult, Exposure(*np.array([[300.0], [0.5], [0.0]])))[0])
    >>> (m / (1 + m)).round(2).tolist()
    [0.5]
    """
    coldness, a = T_REFERENCE / exposure.T - 1, exposure.activity
    log_gamma = parameters[:, LEVEL] + parameters[:, HEAT] * coldness
    full = 2 * a * np.exp(-log_gamma)
    filling, capped = np.log1p(full), a / np.sqrt(np.sqrt(1 + np.square(np.square(a / 1.5))))
    condensing = capped * (1 + 1.5 * capped**2)  # −ln(1 − a), which gives Raoult's law, but finite past a = 1
    value = parameters[:, FILLING] * filling + parameters[:, CONDENSING] * condensing - log_gamma
    gradient = np.zeros_like(parameters)
    gradient[:, LEVEL] = -1 - parameters[:, FILLING] * full / (1 + full)
    gradient[:, HEAT], gradient[:, FILLING], gradient[:, CONDENSING] = (
        gradient[:, LEVEL] * coldness,
        filling,
        condensing,
    )

    binds = np.flatnonzero(parameters[:, SITES] > NO_SITES / 2)
    bound, by_parameter = _bound(parameters[binds], exposure.at(binds))
    value[binds] = np.logaddexp(value[binds], bound)
    share = np.exp(bound - value[binds])[:, None]
    gradient[binds] = (1 - share) * gradient[binds] + share * by_parameter
    return value, gradient


def _bound(parameters: Floats, exposure: Exposure) -> tuple[Floats, Floats]:
    coldness, t = T_REFERENCE / exposure.T - 1, np.exp(-parameters[:, HETEROGENEITY])
    log_slope = parameters[:, AFFINITY] + parameters[:, BINDING_HEAT] * coldness + exposure.log_reference
    log_drive = log_slope + np.log(np.maximum(exposure.activity, 1e-300))
    saturation = np.logaddexp(0, t * log_drive) / t
    free = np.exp(-t * saturation)
    gradient = np.zeros_like(parameters)
    gradient[:, SITES], gradient[:, AFFINITY], gradient[:, BINDING_HEAT] = 1, free, free * coldness
    gradient[:, HETEROGENEITY] = (1 - free) * log_drive - saturation
    return parameters[:, SITES] + log_slope - saturation, gradient
