"""The one table of measurements, whether they are a user's or public."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from propcast.arrays import Floats, Indices, Mask, Texts
from propcast.materials.material import Material
from propcast.materials.resolver import read_material
from propcast.materials.system import State, System, systems_of
from propcast.physics.curves import P_AMBIENT
from propcast.properties import Property

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Measurements:
    """Values of one property in its own unit, one a row. Row i is of `systems[system[i]]`, in `state[i]`.

    T is NaN for a property that does not vary with it. Rows with the same `series` come from one laboratory and share
    its errors. `sources` has a tuple for each row, of the papers or files that report it, the best citation first.
    `doubtful` rows are those that their compilers or a rule distrust; `set_aside` names the rule that keeps a row
    out of training, or is empty.
    """

    property: Property
    systems: Sequence[System]
    system: Indices
    state: State
    value: Floats
    series: Indices
    sources: NDArray[np.object_]
    doubtful: Mask
    set_aside: Texts

    @classmethod
    def of(
        cls,
        property: Property,
        materials: Material | Iterable[Material | str],
        value: ArrayLike,
        *,
        T: ArrayLike = np.nan,
        P: ArrayLike = P_AMBIENT,
        solute: ArrayLike = "",
        series: ArrayLike = "",
        sources: Iterable[tuple[str, ...]] | None = None,
        doubtful: ArrayLike = False,
        set_aside: ArrayLike = "",
    ) -> "Measurements":
        """From columns, or single values that hold for every row. A material may be given by its `smiles`.

        `series` labels each row's laboratory, and is also its source unless `sources` are given.
        """
        values = np.array(value, float, ndmin=1)

        def column(cells: Any, dtype: type) -> NDArray[Any]:
            return np.broadcast_to(np.asarray(cells, dtype), values.shape).copy()

        row, distinct = _numbered(column(materials, object))
        systems, system, x = systems_of([m if isinstance(m, Material) else read_material(m) for m in distinct])
        labels = column(series, object)
        cited = np.fromiter(sources if sources is not None else ((str(label),) for label in labels), object)
        state = State(column(T, float), column(P, float), x[row], column(solute, object))
        doubts = column(doubtful, bool), column(set_aside, object)
        return cls(property, systems, system[row], state, values, _numbered(labels)[0], cited, *doubts)

    @classmethod
    def from_frame(cls, property: Property, frame: "pd.DataFrame") -> "Measurements":
        """From the columns material, T, P and value, and perhaps solute, lab (or series) and the last three fields."""
        return cls.of(
            property,
            frame["material"],
            frame["value"],
            T=frame["T"],
            P=frame["P"].fillna(P_AMBIENT),
            solute=frame.get("solute", ""),
            series=frame.get("lab", frame.get("series", frame["material"])).fillna(""),
            sources=frame.get("sources"),
            doubtful=frame.get("doubtful", False),
            set_aside=frame.get("set_aside", ""),
        )

    @classmethod
    def joined(cls, parts: Sequence["Measurements"]) -> "Measurements":
        """Several tables of one property as one, row after row. No series is shared between two of them."""
        system, systems = _numbered(part.systems[number] for part in parts for number in part.system.tolist())
        starts = np.cumsum([0, *(part.series.max(initial=-1) + 1 for part in parts)])
        width = max(part.state.x.shape[1] for part in parts)
        x = np.vstack([np.pad(part.state.x, ((0, 0), (0, width - part.state.x.shape[1]))) for part in parts])
        columns = [
            (p.state.T, p.state.P, p.state.solute, p.value, p.series + start, p.sources, p.doubtful, p.set_aside)
            for p, start in zip(parts, starts, strict=False)
        ]
        T, P, solute, *others = map(np.concatenate, zip(*columns, strict=True))
        return cls(parts[0].property, systems, system, State(T, P, x, solute), *others)

    def __len__(self) -> int:
        return len(self.value)

    def __getitem__(self, rows: Mask | Indices) -> "Measurements":
        columns = {name: getattr(self, name)[rows] for name in ("system", "state", "value", "series", "sources")}
        return replace(self, doubtful=self.doubtful[rows], set_aside=self.set_aside[rows], **columns)

    @cached_property
    def materials(self) -> NDArray[np.object_]:
        """Each row's system at that row's composition."""
        row, distinct = _numbered(zip(self.system.tolist(), map(tuple, self.state.x.tolist()), strict=True))
        return np.fromiter((self.systems[system].at(x) for system, x in distinct), object)[row]


def _numbered(labels: Any) -> tuple[Indices, list[Any]]:
    """A number for each label, from 0 in order of appearance, and the different labels."""
    numbers: dict[Any, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.intp), list(numbers)
