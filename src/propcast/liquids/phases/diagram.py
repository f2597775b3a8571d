"""The phase diagram of two parts: its eutectic, and the ratios that are liquid at a temperature."""

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from propcast.arrays import Floats
from propcast.errors import InputError, MaterialError
from propcast.learn.distances import squared_distances
from propcast.liquids.conditions import as_numbers, refusals
from propcast.liquids.estimates import Estimates, Z
from propcast.liquids.given import given
from propcast.liquids.groups import given_of
from propcast.liquids.measurements import Measurements
from propcast.liquids.phases.melting import liquidus
from propcast.liquids.phases.miscibility import splits
from propcast.materials.blend import Blend, mixture
from propcast.materials.canonical import canonical
from propcast.materials.material import Material
from propcast.materials.system import Mixtures
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.prediction import Prediction
from propcast.properties import MELTING_POINT

STEPS, REFINEMENT = 200, 100
LIKELY = 0.9


@dataclass(frozen=True)
class LiquidRange:
    """The mole fractions of the first part that are one liquid at `T`, as pairs of ends; none if all are solid.

    `ranges` lie above the liquidus, and `likely` are liquid with a probability of 90 % or more. `probability` is that
    of the likeliest ratio.
    """

    T: float
    ranges: list[tuple[float, float]]
    likely: list[tuple[float, float]]
    probability: float


@dataclass(frozen=True, eq=False, repr=False)
class Eutectic:
    """The lowest point of a liquidus: the mole fraction `x` of the first part, and `T`.

    `liquidus` is the whole curve, at the mole fractions `fractions`. The two rows of `points` are the mole
    fractions and the T of the user's measurements.
    """

    blend: Blend
    x: float
    T: Prediction
    fractions: Floats
    liquidus: Prediction
    points: Floats

    @property
    def w(self) -> float:
        """The mass fraction of the first part."""
        return float(self.blend.at(x=[self.x, 1 - self.x]).shares("w")[0])

    def two_liquids(self, T: ArrayLike) -> np.ndarray:
        """Which of the `fractions` clearly split, at one T in K or at one for each."""
        return splits(_held(self.blend, self.fractions), np.broadcast_to(T, self.fractions.shape)) != ""

    def probability(self, T: float = T_ROOM) -> Floats:
        """That each of the `fractions` is one liquid at T, in K, taking the error of ln T on the liquidus as normal."""
        T, curve = _temperature(T), self.liquidus
        score = Z * np.log(T / curve.value) / np.log(curve.high / curve.value)
        return np.where(self.two_liquids(T), 0, [math.erfc(-z / math.sqrt(2)) / 2 for z in score.tolist()])

    def liquid_range(self, T: float = T_ROOM) -> LiquidRange:
        """The ratios that are one liquid at T, in K."""
        chance = self.probability(T)
        ranges, likely = (_above(self.fractions, chance, level) for level in (0.5, LIKELY))
        return LiquidRange(float(T), ranges, likely, float(chance.max()))

    def to_dict(self, temperatures: Iterable[float] = (T_ROOM,)) -> dict[str, Any]:
        """Plain values, fit for JSON: the eutectic, the liquid ratios at each of the `temperatures`, and the curve."""
        first, second = self.blend.labels
        point = {"first": first, "second": second, "x": self.x, "w": self.w, "T": self.T.to_records()[0]}
        liquid = [asdict(self.liquid_range(T)) for T in temperatures]
        return point | {"liquid": liquid, "liquidus": self.liquidus.to_records()}

    def __repr__(self) -> str:
        return f"<eutectic of {self.blend}: x = {self.x:.3f} of the first, {self.T!r}>"


def eutectic(first: str | Material, second: str | Material, measured: Any = None) -> Eutectic:
    """The eutectic of two compounds, with their phase diagram. Either may be a mixture, such as "reline".

    `measured` holds the user's own points of the liquidus, as for `predict`: a table, or a dictionary of "value" (K)
    and "x" or "w", with a row of two fractions for each.

    >>> point = eutectic("lauric acid", "decanoic acid")
    >>> round(point.x, 1), round(float(point.T.value), -1)
    (0.3, 290.0)
    """
    blend = mixture([first, second])
    if blend.parts[0].key == blend.parts[1].key:
        raise MaterialError(f"{blend.labels[0]!r} and {blend.labels[1]!r} are the same. Give two different compounds.")
    points = _points(measured, blend)
    coarse = np.linspace(0, 1, STEPS + 1)
    lowest = int(_estimates(blend, coarse, points).log_value.argmin())
    fine = np.linspace(coarse[max(lowest - 1, 0)], coarse[min(lowest + 1, STEPS)], 2 * REFINEMENT + 1).round(6)
    # The coarse grid stays in each question, so that all of them are of the same canonical system.
    x = float(fine[_estimates(blend, np.r_[fine, coarse], points).log_value[: len(fine)].argmin()])
    fractions = np.union1d(coarse.round(6), x)
    found = _estimates(blend, fractions, points)
    label, at = f"x({blend.labels[0]})", fractions == x
    inputs = {"material": np.array(str(blend), object)}
    curve = found.prediction(MELTING_POINT.name, MELTING_POINT.unit, fractions.shape, inputs | {label: fractions})
    point = Estimates(*(column[at] for column in vars(found).values()))
    melt = np.full(len(fractions), max(T_ROOM, np.exp(point.log_value[0])))
    if reasons := list(filter(None, splits(_held(blend, fractions), melt))):
        point.remark(np.arange(1), f"not every ratio melts to one liquid. {reasons[len(reasons) // 2]}")
    T = point.prediction(curve.property, curve.unit, (), inputs | {label: x})
    return Eutectic(blend, x, T, fractions, curve, _placed(blend, points))


def _points(measured: Any, blend: Blend) -> Measurements | None:
    if measured is None:
        return None
    found = given(measured, blend, MELTING_POINT)
    held = _held(blend, np.linspace(0, 1, STEPS + 1)).system(0)
    if points := given_of(found, held).get(MELTING_POINT.name):
        return points
    raise InputError(f"The measurements hold no melting point of {blend.name}.")


def _placed(blend: Blend, points: Measurements | None) -> Floats:
    """Each point's mole fraction of the first part, to the nearest thousandth, and its T."""
    if points is None:
        return np.empty((2, 0))
    fractions = np.linspace(0, 1, 1001)
    nearest = squared_distances(points.state.x, _held(blend, fractions).x).argmin(axis=1)
    return np.array([fractions[nearest], points.value])


def _held(blend: Blend, fractions: Floats) -> Mixtures:
    system, moles = canonical(blend.system, blend.at(x=np.column_stack([fractions, 1 - fractions])).mole_fractions)
    return Mixtures.of([system], np.zeros(len(fractions), np.intp), moles / moles.sum(axis=1, keepdims=True))


def _estimates(blend: Blend, fractions: Floats, points: Measurements | None) -> Estimates:
    return liquidus(_held(blend, fractions), points)


def _temperature(T: float) -> float:
    values = as_numbers(T, "T").ravel()
    if values.size != 1:
        raise InputError(f"Found {values.size} temperatures. Ask for one at a time.")
    if reason := refusals(values, np.full(1, P_AMBIENT))[0]:
        raise InputError(reason)
    return float(values[0])


def _above(x: Floats, y: Floats, level: float) -> list[tuple[float, float]]:
    """The stretches of x over which y, taken as linear between its points, is at least `level`."""
    above = y >= level
    before = np.flatnonzero(above[1:] != above[:-1])
    crossings = x[before] + np.diff(x)[before] * (level - y[before]) / np.diff(y)[before]
    ends = np.r_[x[:1][above[:1]], crossings, x[-1:][above[-1:]]].round(4).tolist()
    return list(zip(ends[::2], ends[1::2], strict=True))
