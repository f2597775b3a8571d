"""Which cells of a training table name its materials, and which names mean the same material or the same system."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from propcast.arrays import Texts
from propcast.errors import InputError, TableError
from propcast.liquids.reading.materials import MATERIAL, row_materials
from propcast.materials.material import Material
from propcast.materials.resolver import resolve
from propcast.materials.salts import WATER
from propcast.tables.blocks import labels
from propcast.tables.columns import chosen_column
from propcast.tables.headers import Header, fold
from propcast.tables.reasons import no_reasons
from propcast.tables.table import Table

# Per row: a text that `resolve` reads, and the reason where there is none.
Named = tuple[Texts, Texts]

SAMPLED_NAMES = 12
_RATIO = re.compile(r"[\s(\[_]*\d+(?:[.,]\d+)?(?:\s*:\s*\d+(?:[.,]\d+)?)+[\s)\]]*(?:w/w)?")


class Names(NamedTuple):
    """A table's materials as written. Unless they are `chemical`, they are mere labels."""

    texts: Texts
    reasons: Texts
    chemical: bool


def named_materials(table: Table, column: str | None, apart: Collection[str]) -> Named | None:
    """The materials in `column`, or in the usual columns. Headers whose keys are in `apart` play no part in them."""
    chosen = {"material": column} if column and not chosen_column(table, MATERIAL) else {}
    headers = [Header(header.text, "") if header.key in apart else header for header in table.headers]
    overrides = {role: text for role, text in table.overrides.items() if fold(role) not in apart}
    return row_materials(replace(table, headers=headers, overrides=overrides | chosen))


def scratch_copy(table: Table) -> Table:
    """The same cells, to be read without a record of it."""
    return replace(table, understood=dict(table.understood), remarks=[], applied=set())


def find_names(table: Table, column: str | None, apart: Collection[str], asked: bool) -> Names | None:
    """The materials under the usual headers, else in whichever column holds known names, else labels under such a
    header. If they were `asked` for, they count as chemical whatever they are.
    """
    by_header, error, trial = None, None, scratch_copy(table)
    try:
        by_header = named_materials(trial, column, apart)
    except TableError as refusal:
        error = refusal
    outright = column or chosen_column(trial, MATERIAL)
    if not outright and not (by_header and are_chemical(by_header[0])):
        found = [] if error else substance_columns(table)
        if found and all(name_the_same(table, found[0], other) for other in found[1:]):
            column, asked = table.address(found[0]), True
        elif not asked:
            return _labels(table, trial)
    named = named_materials(table, column, apart)
    return named and Names(*named, True)


def substance_columns(table: Table) -> list[int]:
    """The unused columns whose cells name several substances."""
    texts = {index: table.texts(index) for index in table.unused() if not table.is_numeric(index)}
    return [index for index, cells in texts.items() if len(set(cells) - {""}) > 1 and are_chemical(cells)]


def name_the_same(table: Table, first: int, second: int) -> bool:
    """Whether two columns divide the rows alike, as a name and its SMILES do."""
    pairs = pd.DataFrame(dict(enumerate(labels(scratch_copy(table), first, second)))).drop_duplicates()
    return bool(pairs.nunique().min() >= 0.8 * len(pairs))


def are_chemical(texts: Texts) -> bool:
    """Whether half of the different texts are names of materials, going by a sample from all over the table."""
    distinct = pd.unique(texts[texts != ""])
    sample = distinct[np.unique(np.linspace(0, len(distinct) - 1, SAMPLED_NAMES).astype(int))] if len(distinct) else []
    # A batch called C or B2 is no SMILES.
    return 2 * sum(len(text) > 2 and material_of(text) is not None for text in sample) >= max(1, len(sample))


@lru_cache(maxsize=100_000)
def material_of(text: str) -> Material | None:
    """What a text means, if anything."""
    try:
        return resolve(text)
    except InputError:
        return None


def identities(texts: Texts, chemical: bool) -> Texts:
    """For each text, its structure if it is `chemical` and understood; else the text without case and punctuation."""
    return _for_each(texts, lambda text: found.smiles if chemical and (found := material_of(text)) else fold(text))


def one_spelling(names: Names) -> Texts:
    """The texts, with every name of one material replaced by the first, so that they are held out together."""
    first: dict[object, str] = {}
    return _for_each(names.texts, lambda text: first.setdefault((names.chemical and material_of(text)) or text, text))


def systems(names: Names) -> Texts:
    """A name for each row's set of components, whatever their amounts, their water and their stereochemistry."""
    first: dict[object, str] = {}

    def system(text: str) -> str:
        if not names.chemical or (material := material_of(text)) is None:
            return _RATIO.sub("", text) or text
        parts = [part for part in material.components if part.smiles != WATER] or material.components
        name = " + ".join(part.name for part in parts) if material.components[1:] else text
        return first.setdefault(frozenset(part.flat_smiles for part in parts), name)

    return _for_each(names.texts, system)


def _labels(table: Table, trial: Table) -> Names | None:
    """The column that a trial reading took for the materials, unless it holds measurements."""
    index = trial.column_of("material")
    if index is None or (table.is_numeric(index) and (table.numbers(index).values % 1 > 0).any()):
        return None
    table.explain("material", index)
    return Names(labels(table, index)[0], no_reasons(len(table)), False)


def _for_each(texts: Texts, function: Callable[[str], str]) -> Texts:
    codes, distinct = pd.factorize(texts)
    return np.array(list(map(function, distinct)), dtype=object)[codes]
