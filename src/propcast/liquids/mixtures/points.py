"""Measurements of mixtures as the fits read them: each under the components that are really in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np

from propcast.arrays import Floats, Indices, Mask
from propcast.liquids.measurements import Measurements
from propcast.materials.canonical import canonical
from propcast.materials.material import Component

ELEVATED_PRESSURE = 1.0  # MPa


@dataclass(frozen=True, eq=False)
class Points:
    """Points of systems of one size, sorted by system. `x[j, n]` is of component `slots[system[n], j]`; y is ln value.

    `row` is each point's place in the measurements, and `lab` its series. `bias` is the part of y that is due to that
    laboratory's samples of the pure liquids.
    """

    slots: Indices
    system: Indices
    x: Floats
    T: Floats
    P: Floats
    y: Floats
    lab: Indices
    row: Indices
    doubtful: Mask
    bias: Floats

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, kept: Mask | slice) -> "Points":
        used, system = np.unique(self.system[kept], return_inverse=True)
        return Points(self.slots[used], system, *(getattr(self, field.name)[..., kept] for field in fields(self)[2:]))

    @property
    def starts(self) -> Indices:
        """The first point of each system, then the number of points."""
        return self.system.searchsorted(np.arange(len(self.slots) + 1))

    def systems(self) -> Iterator[slice]:
        starts = self.starts.tolist()
        return map(slice, starts, starts[1:])

    def holding(self, kind: Mask) -> Mask:
        """Whether each point's system has a component of this kind."""
        return np.asarray(kind[self.slots].any(axis=1))[self.system]

    def series(self) -> Indices:
        """A number for each laboratory's points of each system."""
        return np.unique(self.system * (self.lab.max(initial=0) + 1) + self.lab, return_inverse=True)[1]

    def thinned(self, most: int) -> "Points":
        """At most so many points of each series, drawn at random, and a quarter as many at elevated pressure."""
        pressed = self.P > ELEVATED_PRESSURE
        group = 2 * self.series() + pressed
        order = np.lexsort((np.random.default_rng(0).random(len(self)), group))
        rank = np.empty(len(self), int)
        rank[order] = np.arange(len(self)) - group[order].searchsorted(group[order])
        return self[rank < np.where(pressed, most // 4, most)]


def points_of(measurements: Measurements, numbers: dict[Component, int]) -> dict[int, Points]:
    """The points by the number of components in them. `numbers` numbers the components, and gains any that are new."""
    found: dict[int, list[tuple[Sequence[int], Indices, Floats, Floats]]] = {}
    order = measurements.system.argsort(kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(measurements.system[order])) + 1):
        written = measurements.systems[measurements.system[rows[0]]]
        system, moles = canonical(written, measurements.state.x[rows, : len(written.components)])
        slots = np.array([numbers.setdefault(part, len(numbers)) for part in system.components])
        slots, moles = np.sort(slots), moles[:, slots.argsort()]
        total, face = moles.sum(axis=1), (moles > 0) @ 2 ** np.arange(len(slots))
        for same in (face == code for code in np.unique(face[face > 0])):
            present = moles[same.argmax()] > 0
            x = moles[same][:, present] / total[same, None]
            found.setdefault(int(present.sum()), []).append((slots[present], rows[same], x, total[same]))
    return {size: _gathered(measurements, found[size]) for size in sorted(found)}


def _gathered(measurements: Measurements, parts: list[tuple[Sequence[int], Indices, Floats, Floats]]) -> Points:
    members, *columns = zip(*parts, strict=True)
    slots, which = np.unique(np.array(members), axis=0, return_inverse=True)
    system = np.repeat(which.ravel(), [len(rows) for rows in columns[0]])
    order = system.argsort(kind="stable")
    row, x, moles = (np.concatenate(column)[order] for column in columns)
    value = measurements.value[row] / (moles if measurements.property.per_mass else 1)
    state = measurements.state
    return Points(
        slots,
        system[order],
        x.T.copy(),
        state.T[row],
        state.P[row],
        np.log(value),
        measurements.series[row],
        row,
        measurements.doubtful[row],
        np.zeros(len(row)),
    )
