"""What a column that has no role looks like, going by its header, its unit and a sample of its cells."""

import re
import unicodedata
from collections.abc import Collection
from functools import cached_property

import numpy as np
import pandas as pd

from propcast.arrays import Floats, Indices
from propcast.liquids.reading import header_words
from propcast.liquids.reading.additives import compound_named
from propcast.liquids.reading.amounts import Basis, amount_in
from propcast.liquids.reading.values import value_role
from propcast.properties import PROPERTIES, Property
from propcast.tables.cells import BAD, NUMBER, Cell, parse_cell
from propcast.tables.headers import fold
from propcast.tables.results import SUFFIXES
from propcast.tables.table import Table
from propcast.units import Unit, find_unit

SAMPLE = 200  # rows, spread over the table
_WORD_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])|_")


class Glance:
    """One column, as far as can be told without reading it whole."""

    def __init__(self, table: Table, index: int) -> None:
        self.table, self.index, self.header = table, index, table.headers[index]
        self.words = _WORD_BREAK.sub(" ", unicodedata.normalize("NFKC", self.header.text))
        self.amount = amount_in(self.header)
        self.sampled: Indices = np.unique(np.linspace(0, len(table) - 1, SAMPLE).astype(np.intp))

    @cached_property
    def cells(self) -> list[Cell]:
        return [parse_cell(cell) for cell in self.table.frame.iloc[self.sampled, self.index].tolist()]

    @cached_property
    def numbers(self) -> Floats:
        return np.array([cell.value if cell.kind == NUMBER else np.nan for cell in self.cells])

    @cached_property
    def numeric(self) -> bool:
        kinds = [cell.kind for cell in self.cells]
        return kinds.count(NUMBER) > kinds.count(BAD)

    @cached_property
    def unit(self) -> Unit | None:
        """The unit in its header, as its whole header, or in its cells."""
        alone = find_unit(self.header.text) if len(self.header.text) > 1 else None
        units = (self.header.unit, alone, *(cell.unit for cell in self.cells))
        return next((unit for unit in units if unit and unit.quantity != "pure number"), None)

    @property
    def quantity(self) -> str:
        return self.unit.quantity if self.unit else ""

    @cached_property
    def cannot_matter(self) -> bool:
        """Whether it is a property of the material, an uncertainty, or among the results of an earlier run."""
        name, _, suffix = self.header.text.removesuffix("_2").rpartition("_")
        predicted = [h.text.removesuffix("_pred") for h in self.table.headers if h.text.endswith("_pred")]
        if (name in predicted and suffix in SUFFIXES.values()) or (predicted and self.header.key in ("note", "note2")):
            return True
        if self._has(header_words.SCATTER) or self._has(header_words.OF_THE_MATERIAL):
            return True
        return any(map(self._is_of, PROPERTIES.values()))

    def _is_of(self, property: Property) -> bool:
        """The temperature of a viscosity's measurement is no viscosity."""
        if value_role(property).fits(self.header):
            return True
        own = find_unit(property.unit)
        fitting = self.unit.fits(own) if self.unit and own else not self._has(header_words.TEMPERATURE)
        return fitting and fold(property.name) in self.header.key

    @property
    def of_a_citation(self) -> bool:
        return self._has(header_words.CITATION)

    @property
    def of_provenance(self) -> bool:
        return bool(self.of_a_citation or self._has(header_words.LABEL) or self._has(header_words.HISTORY))

    @property
    def of_phase(self) -> bool:
        return self._has(header_words.PHASE)

    @property
    def of_dryness(self) -> bool:
        """Whether "yes" in it would mean a dry, pure liquid."""
        return self._has(header_words.DRYNESS)

    def like_temperature(self, liquids: Indices) -> bool:
        """`liquids` numbers each row's liquid: a temperature varies for one liquid, as its molar mass does not."""
        if self.cannot_matter or self._has(header_words.HISTORY):
            return False
        if self.quantity not in ("", "thermal expansion"):  # 1000/T is in 1/K
            return self.quantity == "temperature"
        if self._has(header_words.TEMPERATURE):
            return not re.search(r"\b(?:time|s|sec|min|h|hours?|days?)\b", self.words, re.I)
        if not self.numeric:
            return not self._is_free_text and self._mentions(r"\d ?(?:°\s?[CF]|K)\b")
        if self.of_provenance or self.unit or self.header.qualifier or self.amount.basis:
            return False
        known = ~np.isnan(self.numbers)
        values = self.numbers[known]
        varies = pd.Series(values).groupby(liquids[self.sampled][known]).nunique().max() > 1
        if values.min() >= 200 and values.max() <= 500:
            return bool(varies or _are_round(values) or _are_round(values - 273.15))
        return bool(varies and values.min() >= -50 and 20 <= values.max() <= 200 and _are_round(values))

    def like_pressure(self) -> bool:
        if self.cannot_matter or self._has(header_words.HISTORY):
            return False
        if self.quantity:
            return self.quantity == "pressure"
        if self._has(header_words.PRESSURE):
            return "value" not in self.words.lower()
        return not (self.numeric or self._is_free_text) and self._mentions(r"\d ?(?:[kMG]Pa|bar|atm|psi)\b")

    def like_water(self) -> bool:
        if self.cannot_matter or self.quantity in ("temperature", "pressure"):
            return False
        return self._has(header_words.WATER) and (self.numeric or not self.of_provenance)

    def like_share_in_gas(self) -> bool:
        """As y_CO2 and "CO2 (vol %)" are."""
        return self.numeric and self._has(header_words.IN_THE_GAS) and bool(self._all_fractions or self.amount.basis)

    def like_composition(self, solutes: Collection[str]) -> bool:
        """The amount of one of the `solutes`, given as SMILES, is a result and no part of the liquid."""
        amount, named = self.amount, compound_named(self.amount.subject)
        if self.cannot_matter or (amount.of_an_element and self.header.text[0] not in "xw"):
            return False
        if solutes and (amount.key in ("", "gas", "solute") or (named and named.smiles in solutes)):
            return False
        if self.quantity in ("temperature", "pressure", "speed", "molar mass"):
            return False
        if self._has(header_words.COMPOSITION) or (self.numeric and named and not self.of_provenance):
            return True
        if not self.numeric or amount.basis is None:
            return False
        if amount.basis in (Basis.PERCENT, Basis.VOLUME) and not (amount.of_liquid or amount.key in ("", "solvent")):
            return amount.basis is Basis.VOLUME
        if amount.basis is Basis.RATIO:
            return bool(re.search(r"(?i)mol|equiv", self.words))
        # A lone x or w may be anything, unless all its values are fractions.
        return not self.header.text.isalpha() or len(self.header.text) > 1 or bool(self.unit) or self._all_fractions

    @property
    def _all_fractions(self) -> bool:
        return not ((self.numbers < 0) | (self.numbers > 1)).any()

    @property
    def _is_free_text(self) -> bool:
        return self.of_provenance or bool(re.match(r"note|comment|remark|descr", self.header.key))

    def _has(self, words: re.Pattern[str]) -> bool:
        return bool(words.search(self.words))

    def _mentions(self, pattern: str) -> bool:
        return any(re.search(pattern, str(cell)) for cell in self.table.frame.iloc[self.sampled, self.index])


def _are_round(values: Floats) -> bool:
    """Whether most values are near multiples of five, as the set points of a thermostat are."""
    return bool(np.mean(abs((values + 2.5) % 5 - 2.5) <= 0.2) >= 0.8)
