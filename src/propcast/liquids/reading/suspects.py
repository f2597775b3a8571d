"""What a column that has no role looks like, going by its header, its unit and a sample of its cells."""

import re
import unicodedata
from collections.abc import Collection
from functools import cached_property

import numpy as np
import pandas as pd

from propcast.arrays import Floats, Indices
from propcast.liquids.reading.additives import compound_named
from propcast.liquids.reading.amounts import Basis, amount_in
from propcast.properties import PROPERTIES
from propcast.tables.cells import BAD, NUMBER, Cell, parse_cell
from propcast.tables.headers import fold
from propcast.tables.results import SUFFIXES
from propcast.tables.table import Table

SAMPLE = 200  # rows, spread over the table


def _words(pattern: str) -> re.Pattern[str]:
    """A search for words that start in one of these ways. Those that end in "!" must be whole."""
    return re.compile(r"\b(?:" + "|".join(word.replace("!", r"\b") for word in pattern.split()) + ")", re.I)


# Statistics of another column.
_SCATTER = _words(r"uncert unc! err!  error s\.?d! std stdev deviat dev! precis toler accura delta ^u[cr]?\W+\w ^δ ±")
# Quantities of the material or of its making, which share words or units with conditions and compositions.
_OF_THE_MATERIAL = _words(
    r"melt fus freez eutectic liquidus glass transition decomp degrad onset boil flash critical crystalli[sz] cloud "
    r"t\s?(?:m|g|d|b|c|f|fus|melt|dec|onset|peak|eut|cc|0|5|10|50)! mp! m\.p bp! p\s?(?:c|sat|vap)! vapou?r saturation "
    r"modulus henry cohesive internal solub miscib immiscib stab toxic ec50 contact octanol partition hydroph "
    r"mw! mr! m\.w molar\smass mol(?:ec(?:ular)?|\.)?\s?(?:weight|wt|mass) formula purity assay yield conversion "
    r"recovery efficiency loss! free\svolume price cost drying storage stored synthesis reaction preparation wash "
    r"calibra precursor standard atmosphere! acentric calc pred aard"
)
# Where a row comes from. Such cells may hold any words and numbers.
_PROVENANCE = _words(
    r"ref! refs! reference doi! source citation title author journal paper method instrument technique supplier vendor "
    r"operator analyst cas! id! no! nr! number index lot! batch run! rep! replicate date time! year page unit units! "
    r"url link cation anion family class type! appearance colou?r count points"
)
_TEMPERATURE = _words(r"temp! temper tmp! ^t! kelvin celsius bath oven thermostat set\s?point 温度 температур")
_PRESSURE = _words(r"pres! press! pressu pressi presi ^p! ^p(?:co2|abs|tot) \w*druck baro vacuum 压力 давлен")
_WATER = _words(
    r"water h2o moist humid rh! kf! fisc?her wet! wetness hydrat aq! aqueous wasser feucht a\s?w! 含水 水分"
)
_DRYNESS = _words(r"dry! dried anhydrous neat! pure!")
_COMPOSITION = _words(
    r"conc! concentr dilut loading composition content fraction frac! ratio! dopant additive co-?solvent"
)
_ELEMENT = re.compile(r"[A-Z][a-z]?")
_SYMBOL_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])|_")


class Glance:
    """One column, as far as can be told without reading it whole."""

    def __init__(self, table: Table, index: int) -> None:
        self.table, self.index, self.header = table, index, table.headers[index]
        self.words = _SYMBOL_WORDS.sub(" ", unicodedata.normalize("NFKC", self.header.text))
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
    def quantity(self) -> str:
        """What the unit in its header or its cells measures, or ""."""
        units = [self.header.unit] if self.header.unit else (cell.unit for cell in self.cells)
        return next((unit.quantity for unit in units if unit and unit.quantity != "pure number"), "")

    @cached_property
    def cannot_matter(self) -> bool:
        """Whether it is a property of the material, an uncertainty, or among the results of an earlier run."""
        name, _, suffix = self.header.text.removesuffix("_2").rpartition("_")
        if suffix in SUFFIXES.values() and name:
            return self.header.key not in ("tlow", "thigh", "plow", "phigh")
        if self.header.key in ("note", "note2", "resolvedsmiles"):
            return any(header.text.endswith("_status") for header in self.table.headers)
        names = (name for found in PROPERTIES.values() for name in (found.name, *found.headers))
        keys = [key for key in map(fold, names) if key == self.header.key or (len(key) > 6 and key in self.header.key)]
        return bool(keys or _SCATTER.search(self.words) or _OF_THE_MATERIAL.search(self.words))

    @property
    def of_provenance(self) -> bool:
        return bool(_PROVENANCE.search(self.words))

    @property
    def of_dryness(self) -> bool:
        """Whether "yes" in it would mean a dry, pure liquid."""
        return bool(_DRYNESS.search(self.words))

    def like_temperature(self, liquids: Indices) -> bool:
        """`liquids` numbers each row's liquid: a temperature varies for one liquid, as its molar mass does not."""
        if self.cannot_matter or self.quantity:
            return not self.cannot_matter and self.quantity == "temperature"
        if _TEMPERATURE.search(self.words):
            return not re.search(r"\b(?:time|s|sec|min|h|hours?|days?)\b", self.words, re.I)
        if not self.numeric:
            return not self._is_free_text and self._mentions(r"\d ?(?:°\s?[CF]|K)\b")
        if self.of_provenance or self.header.qualifier or self.amount.basis:
            return False
        known = ~np.isnan(self.numbers)
        values = self.numbers[known]
        varies = pd.Series(values).groupby(liquids[self.sampled][known]).nunique().max() > 1
        if values.min() >= 200 and values.max() <= 500:
            return bool(varies or _are_round(values) or _are_round(values - 273.15))
        return bool(varies and values.min() >= -50 and 20 <= values.max() <= 200 and _are_round(values))

    def like_pressure(self) -> bool:
        if self.cannot_matter or self.quantity:
            return not self.cannot_matter and self.quantity == "pressure"
        if _PRESSURE.search(self.words) or re.search(r"\b(?:barg|psig|kpag|mpag)\b", self.words, re.I):
            return not re.search(r"value", self.words, re.I)
        return not (self.numeric or self._is_free_text) and self._mentions(r"\d ?(?:[kMG]Pa|bar|atm|psi)\b")

    def like_water(self) -> bool:
        if self.cannot_matter or self.quantity in ("temperature", "pressure"):
            return False
        return bool(_WATER.search(self.words)) and (self.numeric or not self.of_provenance)

    def like_composition(self, solutes: Collection[str]) -> bool:
        """The amount of one of the `solutes`, given as SMILES, is a result and no part of the liquid."""
        amount, named = self.amount, compound_named(self.amount.subject)
        if self.cannot_matter or (_ELEMENT.fullmatch(amount.subject) and self.header.text[0] not in "xw"):
            return False
        if solutes and (amount.key in ("", "gas", "solute") or (named and named.smiles in solutes)):
            return False
        if self.quantity in ("temperature", "pressure", "speed", "viscosity", "molar mass"):
            return False
        if _COMPOSITION.search(self.words) or (self.numeric and named and not self.of_provenance):
            return True
        if not self.numeric or amount.basis is None:
            return False
        if amount.basis in (Basis.PERCENT, Basis.VOLUME) and not (amount.of_liquid or amount.key in ("", "solvent")):
            return self.quantity != "density" and amount.basis is Basis.VOLUME
        # A lone x or w may be anything, unless all its values are fractions.
        return len(self.header.text) > 1 or not ((self.numbers < 0) | (self.numbers > 1)).any() or bool(self.quantity)

    @property
    def _is_free_text(self) -> bool:
        return self.of_provenance or bool(re.match(r"note|comment|remark|descr", self.header.key))

    def _mentions(self, pattern: str) -> bool:
        return any(re.search(pattern, str(cell)) for cell in self.table.frame.iloc[self.sampled, self.index])


def _are_round(values: Floats) -> bool:
    """Whether most values are near multiples of five, as the set points of a thermostat are."""
    return bool(np.mean(abs((values + 2.5) % 5 - 2.5) <= 0.2) >= 0.8)
