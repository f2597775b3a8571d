"""The model of solutes: the isotherm of any solute that is like the data, in salts and in their mixtures."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Indices, Texts
from propcast.errors import MaterialError
from propcast.liquids.engine.inputs import Compositions
from propcast.liquids.solutes.isotherms import PHYSICAL, Isotherms, diagonal, from_rules
from propcast.liquids.solutes.kernel import Comparison
from propcast.liquids.solutes.pairs import Noise
from propcast.liquids.solutes.regression import Regression
from propcast.liquids.solutes.solute import Solute, Volatiles
from propcast.liquids.solutes.solvents import salts_of
from propcast.materials.features import describe
from propcast.materials.structure import species
from propcast.physics.isotherm import HIGHEST, LEVEL, LOWEST

LIQUIDS = (
    "Covered are ionic liquids and their blends, dry or with up to about 20 wt% water; "
    "and for CO2 also DESs and other mixtures of organic salts and molecules."
)
_SET_ASIDE = "its published values are set aside, being far off what like pairs show"
_NOVEL_IONS = np.array(
    ["", *(f"no {ion} like this one is in the data on solutes" for ion in ("cation", "anion", "cation or anion"))],
    object,
)


class Constants(NamedTuple):
    """What the answers depend on, beyond what is fitted.

    - `most_water` is the largest volume fraction of it that a rule answers for.
    - `largest_solute` is a McGowan volume in cm³/mol: hexadecane's.
    - `blending` and `permanent_gas` are standard deviations added to the level: by an equal blend of two salts, and
      for N2, CH4 and the like, of which so little dissolves that whole papers differ by a factor of two.
    - `least_error` is that of ln x, however full the liquid is.
    - `same_liquid` is the kernel from which a mixture counts as a measured one.
    - `margins` stretch a measured range in T and, as a factor, in P. Beyond the data, each of the `widening_steps`
      (in T and ln P) adds 0.1 to the standard deviation.
    - A point above `highest_P`, or whose interval spans over `useless_span`, is refused.
    """

    most_water: float = 0.3
    largest_solute: float = 240.0
    blending: float = 0.15
    permanent_gas: float = 0.3
    least_error: float = 0.05
    same_liquid: float = 0.97
    margins: tuple[float, float] = (5.0, 1.1)
    widening_steps: tuple[float, float] = (15.0, 0.5)
    highest_P: float = 100.0
    useless_span: float = 1e4


class Calibration(NamedTuple):
    """From held-out salts and solutes.

    The errors of two solutes in one liquid have the correlation `correlation` · (1, c, c⁴), c being their Matérn
    kernel, and the spread of their difference is widened by `ratio_factor`. A solute farther from all known ones than
    `solute_distance` is refused; a nearer one adds `solute_spread` times its distance to the spread of the level.
    """

    correlation: tuple[float, float, float]
    ratio_factor: float
    solute_distance: float
    solute_spread: float


@dataclass(frozen=True, eq=False)
class SaltModel:
    """The part for pure salts. `salts` knows those with the given `identities`, and the header's solutes."""

    header: dict[str, Any]
    volatiles: Volatiles
    identities: NDArray[np.uint64]
    salts: Regression
    constants: Constants

    @cached_property
    def solute_numbers(self) -> dict[str, int]:
        return {smiles: number for number, smiles in enumerate(self.header["solutes"])}

    def in_salts(self, salts: Compositions, *solutes: Solute) -> list[Isotherms]:
        """Each solute's isotherms in pure salts."""
        compared, identities = self.salts.compare(salts_of(salts)), salts.identities(isomers_apart=False)
        order = np.argsort(self.identities)
        nearest = order[np.searchsorted(self.identities, identities, sorter=order).clip(0, len(order) - 1)]
        known = np.where(self.identities[nearest] == identities, nearest, -1)
        novelty, refusal = self.salts.is_unlike(compared) @ [1, 2] * (known < 0), self.refusals(salts)
        found = [self._in_salts(salts, compared, known, novelty, solute) for solute in solutes]
        for each in found:
            each.refusal[:] = refusal
        return found

    def _in_salts(
        self, salts: Compositions, compared: Comparison, known: Indices, novelty: Indices, solute: Solute
    ) -> Isotherms:
        found = from_rules(salts, solute.smiles)
        found.parameters[:, :PHYSICAL] += self.salts.mean(compared, solute)
        found.parameters.clip(LOWEST, HIGHEST, out=found.parameters)
        diagonal(found.covariance)[:, :PHYSICAL] = self.salts.variance(compared, solute)
        diagonal(found.covariance)[:, LEVEL] += solute.spread**2
        found.novel, found.remark = novelty > 0, _NOVEL_IONS[novelty]
        pairs = np.flatnonzero(self.salts.known.solute == self.solute_numbers.get(solute.smiles, -1))
        pair_of = np.full(len(self.identities) + 1, -1)
        pair_of[self.salts.known.liquid[pairs]] = pairs
        measured = np.flatnonzero(pair_of[known] >= 0)
        found[measured] = self.salts.pairs[pair_of[known[measured]]]
        found.remark[measured[np.isnan(found.measured[measured, 0])]] = _SET_ASIDE
        diagonal(found.covariance)[:, LEVEL] += solute.is_permanent_gas * self.constants.permanent_gas**2
        return found

    def refusals(self, liquids: Compositions) -> Texts:
        """For each liquid, why it has no answer, or ""."""
        reasons = [
            f"No liquid in the data on solutes contains {', '.join(sorted(unknown))}. {LIQUIDS}" if unknown else ""
            for unknown in (part.elements.difference(self.header["elements"]) for part in liquids.species)
        ]
        refused = np.array(list(map(bool, reasons)))[liquids.slots]
        return np.array(reasons, object)[liquids.slots[np.arange(len(liquids)), refused.argmax(axis=1)]]


@dataclass(frozen=True, eq=False)
class SoluteModel(SaltModel):
    """The whole. `mixtures` knows CO2 alone."""

    mixtures: Regression
    calibration: Calibration
    noise: Noise
    _solutes: dict[str, Solute] = field(default_factory=dict, init=False)

    def solute(self, smiles: str) -> Solute:
        """The solute that a SMILES draws, unless it is unlike all in the data."""
        if smiles not in self._solutes:
            molecule = species(smiles)
            found = self.volatiles.solute(molecule.smiles)
            unknown = molecule.charge or molecule.elements.difference(self.header["solute_elements"])
            too_large = describe(molecule.smiles).volume > self.constants.largest_solute
            if unknown or too_large or (distance := self.salts.distance_to(found)) > self.calibration.solute_distance:
                raise MaterialError(f"The solute {found.name} is unlike any in the data. {self.header['coverage']}")
            self._solutes[smiles] = replace(found, spread=self.calibration.solute_spread * distance)
        return self._solutes[smiles]
