"""The heating-value model. It fills the gaps of an analysis with what is typical, then corrects a published formula."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any

import numpy as np

from propcast.arrays import Floats
from propcast.fuels.analysis import like_fractions
from propcast.fuels.correction import FORMULA_PARTS, Correction, Features, features
from propcast.fuels.elementwise import (
    ONE,
    ZERO,
    Contents,
    Values,
    at_most,
    known,
    missing,
    not_negative,
    some,
    where,
    within,
)
from propcast.fuels.estimate import Estimate, Estimator
from propcast.fuels.format1 import Format1
from propcast.fuels.names import Fuel, Names
from propcast.fuels.notes import Notes
from propcast.fuels.population import VARIABLES, Population
from propcast.fuels.report import UNNAMED
from propcast.model_file import SHIPPED, Arrays, read_model

FILE_NAME = "hhv.propcast"
BLOCK_ROWS = 8192  # keeps the working arrays small, however many analyses there are
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Constants:
    """What the results depend on besides the weights. Contents are in wt %."""

    # The correction fades out over this carbon content of the ash-free fuel, from peat to lignite. For coal, char,
    # oil and most plastics, nothing learned did better than the formula on held-out fuels. It never fades for a
    # proximate analysis alone.
    fade_from: float = 60.0
    fade_to: float = 68.0
    most_correction: float = 5.0  # MJ/kg; more would rest on a few slips in the records, and spoil pure compounds
    widest: float = 10.0  # MJ/kg; a wider half-width would rest on fuels of which nearly all samples were held out
    hydrogen_gaps: float = 1.645  # the half-width of an estimated H in standard deviations, which is calibrated
    widening: float = 2.0  # of the interval, for each whole range that a content lies beyond the fitted one
    unusual: float = 4.0  # the distance from a named fuel's typical analysis at which the status changes
    # Beside the name of a fuel with over so much ash, one that is so many times less was given as a fraction.
    ashy: float = 3.0
    ash_like_fraction: float = 25.0
    most_chlorine: float = 2.0  # the data do not report chlorine
    # Fixed carbon of the ash-free fuel. Below the first, starch cannot be told from polyethylene; above the second,
    # char cannot be told from coal.
    all_volatile: float = 4.0
    much_fixed: float = 40.0
    polyethylene: float = 46.5  # MJ/kg

    def trust(self, seen: Features) -> Values:
        """The share of the correction that is applied to the dry fuel: none to its ash."""
        faded = at_most(not_negative((self.fade_to - seen.carbon) / (self.fade_to - self.fade_from)), ONE)
        return where(seen.proximate_only, ONE, faded) * seen.combustible


@dataclass(frozen=True, eq=False)
class CorrectedFormula:
    """`ranges` has the lowest and the highest content of each of FORMULA_PARTS that the model is sound for."""

    names: Names
    population: Population
    correction: Correction
    ranges: Floats
    constants: Constants

    def estimate(self, dry: Contents, fuel: Values, notes: Notes) -> Estimate:
        """Estimate each dry analysis from as much of it as there is."""
        if notes.rows is None or notes.rows <= BLOCK_ROWS:
            return self._estimate(dry, fuel, notes)
        numbers = np.empty((len(FORMULA_PARTS) + 5, notes.rows))
        for rows in (slice(start, start + BLOCK_ROWS) for start in range(0, notes.rows, BLOCK_ROWS)):
            block = Contents({part: within(values, rows) for part, values in dry.items()})
            *first_four, complete, hydrogen = self._estimate(block, within(fuel, rows), notes.within(rows))
            for row, values in zip(numbers, (*first_four, hydrogen, *map(complete.get, FORMULA_PARTS)), strict=True):
                row[rows] = values
        value, low, high, outside, hydrogen, *filled = numbers
        complete = Contents(dry | dict(zip(FORMULA_PARTS, filled, strict=True)))
        return Estimate(value, low, high, outside > 0, complete, hydrogen)

    def density(self, dry: Contents, fuel: Values) -> Values:
        return self.population.gaps(dry, fuel).density

    def _estimate(self, dry: Contents, fuel: Values, notes: Notes) -> Estimate:
        constants, named = self.constants, fuel != UNNAMED
        complete, gaps = self.population.complete(dry, fuel)
        seen = features(dry, complete, gaps, named)
        matrix, back = seen.matrix()
        correction, log_width = self.correction(matrix)[back]
        correction = at_most(constants.trust(seen) * correction, ONE * constants.most_correction)
        value = not_negative(seen.formula + correction)
        beyond = self._beyond(complete)
        margin = at_most(np.exp(log_width), ONE * constants.widest) * (1 + constants.widening * beyond)
        low, high = not_negative(value - margin), value + margin

        chlorinated, unusual = dry["Cl"] > constants.most_chlorine, named & (gaps.distance > constants.unusual)
        notes.remark(beyond > 0, "The composition is beyond nearly all the fuels that the model was fitted to.")
        notes.remark(chlorinated, "The model has no data on chlorine, and takes it to give no heat.")
        notes.remark(unusual, "The analysis is unusual for {}.", self.names.labels[fuel])
        if some(lone_ash := named & like_fractions(dry["ash"]) & missing(dry["C"]) & missing(dry["FC"])):
            typical = self.population.location[fuel, VARIABLES.index("ash")]
            notes.refuse(
                lone_ash & (typical > constants.ashy) & (dry["ash"] < typical / constants.ash_like_fraction),
                "The ash looks like a fraction: {} has about {:.2g} wt %. Give it in wt %, or give C and H too.",
                self.names.labels[fuel],
                typical,
            )
        outside = (beyond > 0) | chlorinated | unusual
        if some(unclear := seen.proximate_only & ~named):
            volatile = unclear & (seen.fixed < constants.all_volatile)
            fixed, advice = unclear & (seen.fixed > constants.much_fixed), "give C and H, or the fuel's name."
            notes.remark(volatile, f"With so little fixed carbon it may be starch, a plastic or an oil: {advice}")
            notes.remark(fixed, f"A proximate analysis cannot tell coal from char: {advice}")
            plastic = constants.polyethylene * (1 - dry["ash"] / 100)
            high, outside = where(volatile & (plastic > high), plastic, high), outside | volatile
        hydrogen = where(known(dry["H"]), ZERO, constants.hydrogen_gaps * gaps.hydrogen_deviation)
        return Estimate(value, low, high, outside, complete, hydrogen)

    def _beyond(self, complete: Contents) -> Values:
        """How far the furthest content lies outside its range, as a share of that range up to 1."""
        furthest = ZERO
        for part, (lowest, highest) in zip(FORMULA_PARTS, self.ranges.T.tolist(), strict=True):
            outside = abs(complete[part] - (lowest + highest) / 2) / (highest - lowest) - 0.5
            furthest = where(outside > furthest + _ROUNDING, outside, furthest)
        return at_most(furthest, ONE)

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        """The keys and arrays that a model file holds."""
        population = self.population
        fuels = [fuel._asdict() for fuel in self.names.fuels]
        header = {"fuels": fuels, "constants": asdict(self.constants), "degrees_of_freedom": population.freedom}
        arrays = {f"correction.{name}": getattr(self.correction, name) for name in _CORRECTION}
        arrays |= {f"population.{name}": getattr(population, name) for name in _POPULATION}
        return header, arrays | {"ranges": self.ranges}


_CORRECTION = ("scales", "centres", "weights")
_POPULATION = ("location", "scale", "classes", "shares", "noise")


def restore_estimator(header: Mapping[str, Any], arrays: Arrays) -> Estimator:
    """The estimator in a model file of either format."""
    if header["format_version"] == 1:
        return Format1(arrays)
    location, scale, classes, shares, noise = (arrays[f"population.{name}"] for name in _POPULATION)
    return CorrectedFormula(
        Names([Fuel(fuel["name"], fuel["parent"], fuel["synonyms"], fuel["samples"]) for fuel in header["fuels"]]),
        Population(location, scale, classes, shares, noise, header["degrees_of_freedom"]),
        Correction(*(arrays[f"correction.{name}"] for name in _CORRECTION)),
        arrays["ranges"],
        Constants(**header["constants"]),
    )


@cache
def shipped_estimator() -> Estimator:
    return read_model(SHIPPED / FILE_NAME, restore_estimator)
