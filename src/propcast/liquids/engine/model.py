"""A fitted model of one property for one kind of liquid, and its file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats
from propcast.errors import MaterialError
from propcast.liquids.engine.estimate import Curves
from propcast.liquids.engine.inputs import SIZE_COLUMNS, Compositions, Side, inputs_of
from propcast.liquids.engine.process import Comparison, Process
from propcast.liquids.engine.water import split_water, water_refusal
from propcast.loading import load
from propcast.materials import features
from propcast.materials.material import Material
from propcast.model_file import SHIPPED, write_model
from propcast.physics.curves import Form
from propcast.prediction import Prediction
from propcast.properties import KIND_NAMES, PROPERTIES, Property
from propcast.saving import FilePath

# How many liquids, and of how many species, are compared with the training set at once. Salts share their ions.
BLOCK, SALT_BLOCK, BLOCK_SPECIES = 500, 100_000, 2_000


@dataclass
class Population:
    """How the parameters vary among liquids: each one's slope against the level, and what the processes leave."""

    coupling: Floats
    residual_variance: Floats

    def covariance(self, level_spread: Floats) -> Floats:
        """The covariance of the parameters when the level is known to within `level_spread`."""
        return self.shift(level_spread**2) + np.diag(self.residual_variance)

    def shift(self, level_variance: Floats) -> Floats:
        """The covariance that comes of an uncertain level, which the other parameters follow."""
        return level_variance[:, None, None] * np.outer(self.coupling, self.coupling)


@dataclass
class OwnCurves:
    """The curves of the training liquids, fitted to their own measurements. See `Curves` for the fields."""

    identities: NDArray[np.uint64]
    parameters: Floats
    covariance: Floats
    floor: Floats
    measured: Floats
    doubtful: NDArray[np.bool_]


@dataclass
class Calibration:
    """What held-out liquids taught about the errors.

    The log of the level's spread is linear in a liquid's cues, within `cue_range`, by `weights`. A structure is
    new past `usual_gap`. `factors` widen the intervals of ordinary, new and user-measured liquids.
    """

    weights: Floats
    cue_range: Floats
    usual_gap: Floats
    factors: Floats

    @classmethod
    def neutral(cls) -> "Calibration":
        return cls(np.zeros(CUES + 1), np.zeros((2, CUES)), np.full(2, np.inf), np.ones(3))

    def spread(self, cues: Floats) -> Floats:
        return np.exp(self.weights[0] + cues.clip(*self.cue_range) @ self.weights[1:])


CUES = 6  # five of strangeness, and the level
ORDINARY, NEW, USER = range(3)


@dataclass
class LiquidModel:
    """Curves from structure. `header` describes the model; its "materials" are the rows of `own`."""

    header: dict[str, Any]
    form: Form
    sides: tuple[Side, ...]
    processes: list[Process]
    population: Population
    own: OwnCurves
    calibration: Calibration

    @property
    def declared(self) -> Property:
        return PROPERTIES[self.header["property"]]

    @property
    def kind(self) -> str:
        return self.header["liquids"]

    @cached_property
    def domain(self) -> Floats:
        """The lowest and the highest T and P of the data."""
        return np.array([self.header["T_range"], self.header["P_range"]], float).T

    def curves(self, materials: Sequence[Material]) -> Curves:
        """The curve of each material. The result may be shared with other callers, so it is not to be changed."""
        return self._remembered(tuple(materials)) if len(materials) == 1 else self._curves(materials)

    @cached_property
    def _remembered(self) -> Callable[[Sequence[Material]], Curves]:
        return lru_cache(maxsize=1024)(self._curves)

    def _curves(self, materials: Sequence[Material]) -> Curves:
        dry, water = split_water(self.form, materials)
        curves = self.curves_of(Compositions.of(dry))
        curves.water = water
        for i, material in enumerate(materials):
            curves.refusal[i] = curves.refusal[i] or water_refusal(self.declared, material)
        return curves

    def curves_of(self, liquids: Compositions) -> Curves:
        """The curve of each composition, for callers with too many to make materials of."""
        blocks = liquids.blocks(BLOCK if self.kind == "des" else SALT_BLOCK, BLOCK_SPECIES)
        return Curves.joined([self.finish(block, *self.from_structure(block)) for block in blocks])

    def from_structure(self, liquids: Compositions) -> tuple[Floats, Floats, NDArray[Any]]:
        """The parameters that structure predicts, the cues to their error, and any group that training lacked."""
        inputs = inputs_of(liquids, self.kind)
        comparison = Comparison(inputs, self.sides)
        parameters = parameters_of(self.form, self.processes, self.population, comparison)
        level = parameters[:, 0]
        cues = np.column_stack([self.processes[0].strangeness(comparison), level / self.form.spread[0]])
        new_group = np.full(len(liquids), "", object)
        for name in self.header["absent_groups"]:
            new_group[inputs.linear[:, SIZE_COLUMNS + list(features.GROUPS).index(name)] > 0] = name
        return parameters, cues, new_group

    def finish(self, liquids: Compositions, parameters: Floats, cues: Floats, new_group: NDArray[Any]) -> Curves:
        """Curves from `from_structure`'s results: with their uncertainty, and with own curves where there are any."""
        count, calibration = len(liquids), self.calibration
        novelty = np.full(count, "", object)
        for side, name in enumerate(("cation", "anion") if self.kind == "il" else ("mixture", "mixture")):
            novelty[cues[:, side] > calibration.usual_gap[side]] = f"the {name} is unlike any in the data"
        novelty[new_group != ""] = "no liquid in the data has this group: " + new_group[new_group != ""]
        curves = Curves(
            parameters.copy(),
            self.population.covariance(calibration.spread(cues)),
            floor=np.full(count, self.declared.scatter.lab**2),
            water=np.zeros(count),
            measured=np.full((count, 2, 3), np.nan),
            novelty=novelty,
            refusal=self._refusals(liquids),
            remark=np.full(count, "", object),
        )
        order = self.own.identities.argsort()
        rows = order[self.own.identities.searchsorted(liquids.identities, sorter=order) % len(order)]
        known = self.own.identities[rows] == liquids.identities
        for name in ("parameters", "covariance", "floor", "measured"):
            getattr(curves, name)[known] = getattr(self.own, name)[rows[known]]
        novelty[known] = ""
        curves.remark[known & self.own.doubtful[rows]] = "the compilers of its measurements doubt them"
        curves.widen(calibration.factors[np.where(novelty == "", ORDINARY, NEW)] ** ~known)
        return curves

    def _refusals(self, liquids: Compositions) -> NDArray[Any]:
        refusal, label = np.full(len(liquids), "", object), self.declared.label
        for slot, species in enumerate(liquids.species):
            if unknown := species.elements.difference(self.header["elements"]):
                refusal[(liquids.slots == slot).any(axis=1)] = (
                    f"No liquid in the {label} data contains {', '.join(sorted(unknown))}, so there is nothing to "
                    "predict from."
                )
        if self.declared.needs_ions:
            refusal[~liquids.charges.any(axis=1)] = f"This liquid has no ions, which the {label} model needs."
        return refusal

    def nearest(self, material: Material) -> list[str]:
        """The training liquids, from the most to the least like `material`."""
        comparison = Comparison(inputs_of(Compositions.of([material]), self.kind), self.sides)
        gaps = self.processes[0].gaps(comparison)
        distance = sum(gap[0, side.index] ** 2 for gap, side in zip(gaps, self.sides, strict=True))
        return [self.header["materials"][row] for row in np.argsort(distance, kind="stable")]

    def predict(self, table: Any) -> Prediction:
        """This model's property for each row of a table with the columns material, T and P."""
        from propcast.liquids.table import predict_table

        return predict_table(table, model=self)[0]

    def save(self, path: FilePath) -> None:
        parts = {"population": self.population, "own": self.own, "calibration": self.calibration}
        parts |= {f"side{i}": side for i, side in enumerate(self.sides)}
        parts |= {f"process{i}": process for i, process in enumerate(self.processes)}
        arrays = {f"{name}/{field}": array for name, part in parts.items() for field, array in vars(part).items()}
        write_model(path, "liquid", self.header | {"form": vars(self.form), "features": features.VERSION}, arrays)


def parameters_of(form: Form, processes: list[Process], population: Population, comparison: Comparison) -> Floats:
    """The first process gives the warped level; the others give what the level leaves of their parameter."""
    warped, *remainders = (process.predict(comparison) for process in processes)
    return np.outer(form.unwarp(warped), population.coupling) + np.column_stack([0 * warped, *remainders])


@cache
def shipped(kind: str, name: str) -> LiquidModel:
    """The model that comes with propcast for a kind of liquid ("il" or "des") and a property."""
    if kind not in PROPERTIES[name].kinds:
        raise MaterialError(f"There is no {PROPERTIES[name].label} model for {KIND_NAMES[kind]}: too few are measured.")
    return load(SHIPPED / file_name(kind, name))


def file_name(kind: str, name: str) -> str:
    return f"{kind}-{name.replace('_', '-')}.propcast"
