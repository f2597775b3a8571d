"""The shapes of a liquidus branch and of a miscibility gap.

A solid of melting point Tm and entropy of fusion ΔS is in equilibrium with a liquid in which its activity is a when

    Tm/T − 1 = −(R/ΔS) ln a    (Schröder and van Laar).

The left side is called the depression here. In a stable liquid a rises with the mole fraction x, so the depression is
the integral over −ln x of a positive slope: R/ΔS times the thermodynamic factor ∂ ln a/∂ ln x, which is 1 in an
ideal solution. The slope is given at `KNOTS` and is linear between them. Any positive slopes give a smooth branch that
starts at Tm and falls with dilution.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from propcast.arrays import Floats, Indices

R = 8.314462618  # J/(mol·K)
KNOT_FRACTIONS = np.array([1, 0.85, 0.7, 0.55, 0.4, 0.27, 0.15, 0.05, 0.01, 1e-3, 1e-5])
KNOTS = -np.log(KNOT_FRACTIONS)
_STEPS = np.diff(KNOTS)
_ENDS = np.eye(len(KNOTS))[:, :-1] + np.eye(len(KNOTS))[:, 1:]
_TRAPEZIA = np.cumulative_sum(_ENDS * _STEPS / 2, axis=1, include_initial=True)
T_GAP = 310.0  # K; the temperature at which a gap's parameters are stated


def ideal_liquidus(x: ArrayLike, melting_point: ArrayLike, enthalpy: ArrayLike) -> Floats:
    """The T in K at which an ideal solution is saturated with a solid, from its enthalpy of fusion in J/mol.

    >>> float(ideal_liquidus(0.99, 273.15, 6010).round(2))  # 0.56 mol/kg in water, at 1.86 K·kg/mol
    272.12
    """
    return 1 / (1 / np.asarray(melting_point, float) - R * np.log(x) / np.asarray(enthalpy, float))


def among_knots(x: Floats) -> tuple[Indices, Floats]:
    """The last knot before each mole fraction, and the distance from it in −ln x."""
    dilution = -np.log(x.clip(1e-300, 1))
    passed = np.zeros(x.shape, np.uint8)
    for position in KNOTS[1:]:  # several times quicker than a binary search
        passed += dilution >= position
    knot = passed.astype(np.intp)
    return knot, dilution - KNOTS[knot]


def at_knots(slopes: Floats) -> Floats:
    """The depression at each knot, by the trapezium rule, which is exact here. Knots are along the last axis."""
    return slopes @ _TRAPEZIA


def spline(slopes: Floats) -> Floats:
    """The depression at each knot, its slope, and half its curvature from there on. Knots are along the last axis."""
    table = np.zeros((3, *slopes.shape))
    table[0], table[1] = at_knots(slopes), slopes
    table[2, ..., :-1] = np.diff(slopes) / (2 * _STEPS)
    return table


def depression(table: Floats, cell: Indices, beyond: Floats) -> Floats:
    """The value of splines, each at a distance `beyond` the knot that has the flat index `cell`."""
    level, slope, bend = (part.ravel().take(cell) for part in table)
    return level + beyond * (slope + beyond * bend)


def depression_basis(x: Floats) -> Floats:
    """The depression's derivative by the slope at each knot, along a new last axis. It is linear in them."""
    knot, beyond = among_knots(x)
    size = len(KNOTS)
    return depression(spline(np.eye(size)), knot[..., None] + size * np.arange(size), beyond[..., None])


def gap_depth(z: Any, T: Any, gap: Any) -> Any:
    """How far a mixture lies inside a miscibility gap; negative for one liquid. It takes arrays or tensors.

        depth = r₀ + r₁u + r₂u² − √(1 + (z − c₀ − c₁u)²),    u = 5 (T_GAP/T − 1)

    z is ln of the ratio of the two liquids' volumes, and `gap` is (r₀, r₁, r₂, c₀, c₁). The gap closes in a parabola
    where r falls to 1, at a critical solution temperature. Far from that, the depth at a low concentration is ln of
    its ratio to the solubility.

    >>> gap_depth(0.75, 310.0, (1.25, 0, 0, 0, 0))
    0.0
    """
    reach, centre = gap_at(T, gap)
    return reach - (1 + (z - centre) ** 2) ** 0.5


def gap_at(T: Any, gap: Any) -> tuple[Any, Any]:
    """The reach r and the centre c of `gap_depth` at T, in K."""
    u = 5 * (T_GAP / T - 1)
    return gap[0] + u * (gap[1] + u * gap[2]), gap[3] + u * gap[4]
