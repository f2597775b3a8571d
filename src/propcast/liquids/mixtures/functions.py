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

NODES = 8192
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
    """The value as a function of T (K), P (MPa) and a fraction from 0 to 1, such as that of one part in a blend of two.

    `amounts` gives a row of the components' amounts for each of many fractions. Curves are tabulated at
    sin²-spaced fractions, which crowd where traces matter, and interpolated to about one part in a million.
    """
    nodes = np.sin(np.linspace(0, np.pi / 2, NODES + 1)) ** 2
    batch = surface.batch(amounts(nodes).T)
    curve_of, coefficients = surface.equations.form.function, surface.equations.anomaly.tolist()
    shapes = [curve_of((0.0, *slopes), math) for slopes in batch.parameters[1:].T.tolist()]
    columns = np.array([nodes, np.exp(batch.parameters[0]), batch.anomalous])
    table = list(zip(shapes, shapes[1:], *columns.tolist(), *np.diff(columns).tolist(), strict=False))
    table.append(table[-1])
    asin, sqrt, exp, anomaly, scale = math.asin, math.sqrt, math.exp, water.anomaly, NODES * 2 / math.pi

    def value(T: float, P: float, fraction: float) -> float:
        left, right, node, size, wet, width, growth, wetting = table[int(scale * asin(sqrt(fraction)))]
        step = (fraction - node) / width
        shape = (1 - step) * left(T, P) + step * right(T, P)
        if wet:
            shape += (wet + step * wetting) * anomaly(coefficients, T, P, min, max)
        return (size + step * growth) * exp(shape)

    return value
