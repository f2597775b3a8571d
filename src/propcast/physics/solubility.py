"""How much of a gas or a vapour dissolves in a liquid: the solute's fugacity, and its isotherm."""

from enum import Enum

import numpy as np

from propcast.arrays import Floats

CO2 = "O=C=O"
HYPOTHETICAL_FROM = 0.8  # T/Tc


class Law(Enum):
    """What a property says about a solute's isotherm."""

    ISOTHERM = "the mole fraction at a partial pressure"
    HENRY = "the pressure over the mole fraction, at infinite dilution"
    ACTIVITY = "the same over the fugacity of the pure liquid solute"
    SELECTIVITY = "the ratio of two solutes' solubilities at infinite dilution"

    @property
    def solutes(self) -> int:
        """How many solutes a question names."""
        return 2 if self is Law.SELECTIVITY else 1


def wagner_terms(reduced_T: Floats) -> Floats:
    """The terms of Wagner's equation, ln(P/Pc) = (aτ + bτ^1.5 + cτ^2.5 + dτ^5)/Tr with τ = 1 − Tr.

    They are zero past the critical point.
    """
    tau = np.maximum(1 - reduced_T, 0)
    root = np.sqrt(tau)
    return np.stack([tau, tau * root, tau**2 * root, tau**5], axis=-1) / reduced_T[..., None]


def peng_robinson(reduced_T: Floats, reduced_P: Floats, omega: float) -> Floats:
    """ln φ − bP/RT of a pure fluid: its fugacity coefficient (Peng and Robinson, 1976) less a Poynting correction.

    The covolume b stands for the volume of the dissolved fluid. It is less than the fluid's own volume at any
    pressure, so P φ exp(−bP/RT) always rises with P. Where the cubic has three roots, the stable one counts; below
    0.7 Tc, where a vapour is far from its spinodal, the vapour's does.

    >>> T, P = np.array([313.15 / 304.13]), np.array([5.0 / 7.377])  # CO2, for which φ is about 0.78
    >>> np.exp(peng_robinson(T, P, 0.224) + 0.0778 * P / T).round(2).tolist()
    [0.78]
    """
    alpha = np.maximum(1 + (0.37464 + 1.54226 * omega - 0.26992 * omega**2) * (1 - np.sqrt(reduced_T)), 0) ** 2
    B, attraction = 0.0778 * reduced_P / reduced_T, 0.45724 / 0.0778 * alpha / reduced_T
    A = attraction * B
    # Z³ + c₂Z² + c₁Z + c₀ = 0, by Cardano's formula where it has one real root and by Viète's where it has three.
    c2, c1, c0 = B - 1, A - B * (3 * B + 2), B * (B * B + B - A)
    p, q = c1 / 3 - c2 * c2 / 9, c2 * (c2 * c2 / 27 - c1 / 6) + c0 / 2
    discriminant = q * q + p * p * p
    root, radius = np.sqrt(np.abs(discriminant)), 2 * np.sqrt(np.abs(p))
    single, angle = np.cbrt(root - q) - np.cbrt(root + q), np.arctan2(root, -q) / 3
    Z = np.where(discriminant > 0, single, radius * np.cos([angle, angle + 2 * np.pi / 3])) - c2 / 3
    # At low pressure the liquid's root is lost in rounding.
    Z = np.where((Z > B) & (reduced_P > 1e-3) & (reduced_T > 0.7), Z, Z[0])
    log_phi = Z - 1 - np.log(Z - B) - attraction / 8**0.5 * np.log((Z + (1 + 2**0.5) * B) / (Z + (1 - 2**0.5) * B))
    return log_phi.min(axis=0) - B


def liquid_fugacity(reduced_T: Floats, omega: float, wagner: Floats) -> Floats:
    """ln(f°/Pc) of the pure liquid at zero pressure, from Wagner's four coefficients.

    A dissolved gas knows nothing of its own critical point. So past `HYPOTHETICAL_FROM` the liquid is a hypothetical
    one, whose ln f° goes on as a straight line against 1/T.
    """
    real = np.r_[np.minimum(reduced_T, HYPOTHETICAL_FROM), 1 / (1 / HYPOTHETICAL_FROM + np.array([1e-3, 0]))]
    log_saturation = wagner_terms(real) @ wagner
    log_fugacity = log_saturation + peng_robinson(real, np.exp(log_saturation), omega)
    slope = (log_fugacity[-2] - log_fugacity[-1]) / 1e-3
    return log_fugacity[:-2] + slope * (1 / reduced_T - 1 / real[:-2])
