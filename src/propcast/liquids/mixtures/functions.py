"""A surface as plain functions of floats, for solvers that call them in loops."""

import math
from collections.abc import Callable

import numpy as np

from propcast.arrays import Floats
from propcast.liquids.estimates import IN_MEASURED_RANGE, NEW_STRUCTURE
from propcast.liquids.mixtures import water
from propcast.liquids.mixtures.surface import Surface
from propcast.physics.curves import P_AMBIENT
from propcast.prediction import EXTRAPOLATED, MEASURED, PREDICTED

NODES, PLANE_NODES = 8192, 256
SHORTEST_RANGE = 5.0  # K


class FixedCurve:
    """A surface of one system at the amounts x. `status` holds within `T_range`, at ambient pressure.

    For viscosity and conductivity, `vft` is (A, B, T0) of ln y = A + B/(T − T0). It leaves out water's anomaly.
    """

    def __init__(self, surface: Surface, x: Floats) -> None:
        batch, equations = surface.batch(np.asarray(x, float)[:, None]), surface.equations
        self.parameters: list[float] = batch.parameters[:, 0].tolist()
        self.vft = equations.form.vft_constants(self.parameters) if equations.form.vft else None
        dry, anomaly = equations.form.function(self.parameters, math), (batch.anomalous * equations.anomaly).tolist()
        self.log_value: Callable[[float, float], float] = dry
        if any(anomaly):
            self.log_value = lambda T, P: dry(T, P) + water.anomaly(anomaly, T, P, min, max)

        spans = [measured.state[:2, 0] for measured in surface.ranges] + list(surface.members.measured[:2, :, 0].T)
        T = np.array([*sorted((span for span in spans if np.ptp(span) > SHORTEST_RANGE), key=np.ptp, reverse=True)])
        T = np.append(T, equations.domain[:, 0])
        flags = surface.evaluate(np.tile(x, (len(T), 1)), T, np.full(len(T), P_AMBIENT))[2].reshape(-1, 2)
        covered = np.flatnonzero((flags[:-1] & IN_MEASURED_RANGE).all(axis=1))
        self.status = MEASURED if covered.size else EXTRAPOLATED if flags[-1, 0] & NEW_STRUCTURE else PREDICTED
        self.T_range = tuple(T.reshape(-1, 2)[covered[0] if covered.size else -1].tolist())


def along(surface: Surface, amounts: Callable[[Floats], Floats]) -> Callable[[float, float, float], float]:
    """The value as a function of T (K), P (MPa) and the fraction of the second of two parts, which is under 1.

    `amounts` turns rows of the parts' fractions into the components' amounts. Curves are tabulated at sin²-spaced
    fractions, which crowd where traces matter, and interpolated to about one part in a million.
    """
    nodes = _nodes(NODES)
    columns = np.vstack([nodes, _tabulated(surface, amounts(np.column_stack([1 - nodes, nodes])))])
    table = np.vstack([columns[:, :-1], np.diff(columns[1:]) / np.diff(nodes)]).T.tolist()
    table.append(table[-1])
    equation, anomaly, coefficients = surface.equations.form.equation(math), water.anomaly, _anomaly(surface)
    asin, sqrt, exp, scale = math.asin, math.sqrt, math.exp, NODES * 2 / math.pi

    def value(T: float, P: float, fraction: float) -> float:
        node, size, a, b, c, wet, d_size, d_a, d_b, d_c, d_wet = table[int(scale * asin(sqrt(fraction)))]
        step = fraction - node
        level = (wet + step * d_wet) * anomaly(coefficients, T, P, min, max) if wet else 0.0
        return (size + step * d_size) * exp(equation(level, a + step * d_a, b + step * d_b, c + step * d_c, T, P))

    return value


def across(surface: Surface, amounts: Callable[[Floats], Floats]) -> Callable[[float, float, float, float], float]:
    """The same for three parts, of the two shares that `three_fractions` takes, to a few parts in ten thousand."""
    nodes = _nodes(PLANE_NODES)
    grid = _tabulated(surface, amounts(three_fractions(nodes).reshape(-1, 3))).reshape(-1, len(nodes), len(nodes))
    table, places = [list(map(tuple, line)) for line in np.moveaxis(grid, 0, -1).tolist()], nodes.tolist()
    widths = np.diff(nodes).tolist()
    equation, anomaly, coefficients = surface.equations.form.equation(math), water.anomaly, _anomaly(surface)
    asin, sqrt, exp, scale = math.asin, math.sqrt, math.exp, PLANE_NODES * 2 / math.pi * (1 - 1e-15)

    def value(T: float, P: float, second: float, third: float) -> float:
        i, j = int(scale * asin(sqrt(second))), int(scale * asin(sqrt(third)))
        u, v = (second - places[i]) / widths[i], (third - places[j]) / widths[j]
        # The point lies in one of its cell's two triangles, whose corners have the weights p, q and r.
        if u > v:
            p, q, r, (size_q, a_q, b_q, c_q, wet_q) = 1.0 - u, u - v, v, table[i + 1][j]
        else:
            p, q, r, (size_q, a_q, b_q, c_q, wet_q) = 1.0 - v, v - u, u, table[i][j + 1]
        (size_p, a_p, b_p, c_p, wet_p), (size_r, a_r, b_r, c_r, wet_r) = table[i][j], table[i + 1][j + 1]
        wet = p * wet_p + q * wet_q + r * wet_r
        a, b, c = p * a_p + q * a_q + r * a_r, p * b_p + q * b_q + r * b_r, p * c_p + q * c_q + r * c_r
        level = wet * anomaly(coefficients, T, P, min, max) if wet else 0.0
        return (p * size_p + q * size_q + r * size_r) * exp(equation(level, a, b, c, T, P))

    return value


def three_fractions(shares: Floats) -> Floats:
    """Three parts' fractions: by the second's share of the first two, by the third's share of all, and by part."""
    second, third = np.meshgrid(shares, shares, indexing="ij")
    return np.stack([(1 - second) * (1 - third), second * (1 - third), third], axis=-1)


def _nodes(steps: int) -> Floats:
    return np.sin(np.linspace(0, np.pi / 2, steps + 1)) ** 2


def _tabulated(surface: Surface, x: Floats) -> Floats:
    """For each row of amounts, a column: y at the curves' reference state, their other constants, water's anomaly."""
    columns = []
    for _, batch in surface.batches(x):
        level, *others = surface.equations.form.constants(batch.parameters)
        columns.append([np.exp(level), *others, batch.anomalous])
    return np.hstack(columns)


def _anomaly(surface: Surface) -> list[float]:
    return list(surface.equations.anomaly.tolist())
