"""The liquid that each row of a table names: in one column, in two of ions, or as components and their amounts."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from math import lcm
from typing import Any

import numpy as np

from propcast.arrays import Texts
from propcast.errors import InputError, TableError
from propcast.liquids.reading.additives import ADDITIVE_ROLES, water, with_additions
from propcast.liquids.reading.amounts import Basis, basis_in
from propcast.liquids.reading.components import AMOUNTS, COMPONENTS, RATIO, component_recipe, ratio_text
from propcast.liquids.reading.recipe import Recipe
from propcast.materials.resolver import resolve_ion
from propcast.tables.blocks import labels
from propcast.tables.columns import Column, Role, candidates, chosen_column, find_column, find_columns
from propcast.tables.headers import Header, fold
from propcast.tables.reasons import no_reasons
from propcast.tables.table import Table

_STRUCTURES = ("material", "smiles", "canonical smiles", "il smiles", "inchi")
_NAMES = (
    *("liquid", "ionic liquid", "il", "il name", "des", "deep eutectic solvent", "liquid name", "ionic liquid name"),
    *("des name", "material name", "ionic liquids", "ils", "il 1", "salt", "compound", "compound name", "solvent"),
)
LABELS = ("substance", "mixture", "system", "fluid", "name", "abbreviation", "sample", "sample name")


def _names_liquids(header: Header) -> bool:
    """ "IL (wt %)" does not."""
    return header.key in MATERIAL.keys and not header.unit and basis_in(header.qualifier) is None


MATERIAL: Role = Role(
    "material", (*_STRUCTURES, *_NAMES, *LABELS), required=False, ranked=True, accepts=_names_liquids, listed=True
)
IONS = [
    Role(ion, (f"{ion} smiles", f"smiles {ion}", f"{ion} name"), required=False, ranked=True)
    for ion in ("cation", "anion")
]
MATERIAL_ROLES = [MATERIAL, *IONS, *COMPONENTS, *AMOUNTS, RATIO, *ADDITIVE_ROLES]


def named_liquids(table: Table) -> Recipe | None:
    """The liquid of each row, before anything is added to it. None if no column names one."""

    def present(roles: list[Role]) -> bool:
        return all(chosen_column(table, role) or candidates(table, role) for role in roles)

    keys = {table.headers[index].key for index in candidates(table, MATERIAL)}
    in_parts = chosen_column(table, COMPONENTS[0]) or chosen_column(table, IONS[0])
    outright = chosen_column(table, MATERIAL) or (keys & set(map(fold, _STRUCTURES)) and not in_parts)
    if not outright and present(COMPONENTS[:2]):
        return component_recipe(table)
    if not outright and present(IONS):
        return Recipe.of(*_each(_salt, *labels(table, *(ion.index for ion in find_columns(table, IONS).values()))))
    column = find_column(table, MATERIAL)
    return _named(column) if column else None


def row_materials(table: Table) -> tuple[Texts, Texts] | None:
    """Per row a text for the liquid with its water, and the reason where there is none. None if no column names one.

    No name is looked up, so mere labels will do. This serves models that take a material as a label or a structure.
    """
    recipe = named_liquids(table)
    if recipe is None:
        return None
    recipe, count = with_additions(recipe, water(table)), len(recipe.names)

    def written(by_mass: bool, *cells: Any) -> str:
        parts = {name: share for name, share in zip(cells[:count], cells[count:], strict=False) if share}
        ratio = ":".join(np.format_float_positional(share, 9, trim="-") for share in parts.values())
        text = " + ".join(parts) + f" {ratio}{' w/w' * by_mass}" * (len(parts) > 1)
        for addition, amount in zip(recipe.additions, cells[2 * count :], strict=True):
            unit = {Basis.MOLE: f"{100 * amount:g} mol%", Basis.MASS: f"{100 * amount:g} wt%"}
            text += f" + {unit.get(addition.basis, f'{amount:g} mol/kg')} water" * bool(amount)
        return text

    if count == 1 and not recipe.additions:
        return recipe.names[0], recipe.reasons
    numbers = [recipe.by_mass, *recipe.shares, *(addition.amount for addition in recipe.additions)]
    by_mass, *amounts = (column.tolist() for column in numbers)
    return _each(written, by_mass, *recipe.names, *amounts)[0], recipe.reasons


def _each(build: Callable[..., str], *columns: Iterable[Any]) -> tuple[Texts, Texts]:
    """Build each distinct row's text once, and keep the reason where that fails."""

    @cache
    def attempt(*cells: Any) -> tuple[str, str]:
        try:
            return build(*cells), ""
        except InputError as error:
            return "", error.remark

    built = np.array(list(map(attempt, *columns)), dtype=object)
    return built[:, 0], built[:, 1]


def _named(column: Column) -> Recipe:
    table = column.table
    [texts], reasons = labels(table, column.index), no_reasons(len(table))
    ratios = [index for index in candidates(table, RATIO) if not table.is_numeric(index)]
    if ratio := find_column(table, RATIO, ratios):

        def join(name: str, cell: str) -> str:
            if not name or not re.search(r"\d\s*[:/]", cell):
                return name
            if not (own := _shares(name)):
                return f"{name} {ratio_text(cell, ratio.header)}"
            if own != _shares(cell):
                raise TableError(f"{name!r} has one ratio, and column {table.label(ratio.index)} another: {cell}.")
            return name

        texts, reasons = _each(join, *labels(table, column.index, ratio.index))
    empty = np.flatnonzero(texts == "")
    label = table.label(column.index)
    reasons[empty] = [reasons[i] or f"Row {table.rows[i]}, column {label}: the cell is empty." for i in empty]
    return Recipe.of(texts, reasons)


def _shares(text: str) -> list[float]:
    """The ratio in a text as fractions, smallest first."""
    ratio = re.findall(r"\d+(?:\.\d+)?(?:\s*[:/]\s*\d+(?:\.\d+)?)+", text.replace(",", "."))
    amounts = sorted(filter(None, map(float, re.split("[:/]", ratio[-1])))) if ratio else []
    return [round(amount / sum(amounts), 2) for amount in amounts]


def _salt(cation: str, anion: str) -> str:
    ions = resolve_ion(cation, +1), resolve_ion(anion, -1)
    charge = lcm(*(ion.charge for ion in ions))
    return ".".join(ion.smiles for ion in ions for _ in range(charge // abs(ion.charge)))
