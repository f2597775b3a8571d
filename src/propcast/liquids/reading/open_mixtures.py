"""Mixtures that are named without amounts, as "[C2mim][OAc] + water" is beside a column x_water or x1."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from propcast.errors import InputError
from propcast.liquids.reading.additives import (
    COSOLVENT_AMOUNT,
    LIQUID_AMOUNT,
    added_smiles,
    addition_of,
    with_additions,
)
from propcast.liquids.reading.amounts import USABLE, amount_in
from propcast.liquids.reading.recipe import Recipe
from propcast.materials.material import Material
from propcast.materials.resolver import read_material, resolve_parts
from propcast.tables.columns import Column
from propcast.tables.reasons import no_reasons
from propcast.tables.table import Table

_JOINED = re.compile(r" ?\+ ?[\w[]|[:/]| (?:and|in|with) ")


def open_parts(name: str) -> Sequence[Material]:
    """The parts of a mixture that is named without amounts, in the order written. None for any other name."""
    if not _JOINED.search(name):
        return ()
    try:
        read_material(name)
    except InputError:
        with suppress(InputError):
            return resolve_parts(name)
        with suppress(InputError):  # the first part has a ratio, as in "ChCl + urea 1:2 + water"
            return [read_material(part) for part in name.rsplit(" + ", 1)]
    return ()


def settled(table: Table, recipe: Recipe, parts_of: Callable[[str], Sequence[Material]] = open_parts) -> Recipe:
    """The recipe with each such name cut down to the part whose amount no column gives."""
    codes, names = pd.factorize(recipe.names[0])
    found = [parts_of(name) for name in names] if len(recipe.names) == 1 else []
    if not any(found):
        return recipe
    added, column = added_smiles(recipe), _numbered_amount(table)
    first, second = np.array(names, object), no_reasons(len(names))
    for place, parts in enumerate(found):
        rest = [part for part in parts if part.smiles not in added] or list(parts[:1])
        if len(rest) == 1:
            first[place] = rest[0].smiles
        elif len(parts) == len(rest) == 2 and column:
            if amount_in(column.header).of_liquid:
                rest.sort(key=lambda part: not part.components[0].is_organic_salt)
            first[place], second[place] = rest[0].smiles, rest[1].smiles
    recipe = replace(recipe, names=[first[codes]])
    if column and any(second):
        return with_additions(recipe, [addition_of(column, second[codes], in_header=False)])
    return recipe


def _numbered_amount(table: Table) -> Column | None:
    """A column such as x1, w2 or x_IL."""
    for index in table.unused():
        amount = amount_in(table.headers[index])
        if amount.basis in USABLE and (amount.of_liquid or amount.key in ("1", "2")):
            return Column(table, COSOLVENT_AMOUNT if amount.key == "2" else LIQUID_AMOUNT, index, table.headers[index])
    return None
