"""The rows of a table of measurements that are of one liquid's system, at any composition."""

from dataclasses import replace

import numpy as np

from propcast.arrays import Mask, Texts
from propcast.errors import TableError
from propcast.liquids.reading.materials import LABELS, named_liquids
from propcast.liquids.reading.recipe import Compositions, Recipe, compositions
from propcast.liquids.reading.rows import with_additives
from propcast.materials.material import Material, mixture
from propcast.materials.system import System
from propcast.tables.headers import fold
from propcast.tables.table import Table


def liquids_of(material: Material, table: Table, solutes: Texts) -> tuple[Compositions, Mask]:
    """Each row as a composition of the material's system, and which rows are of it: those with nothing else in them.

    Where no column names a liquid, each row is the material itself, but with the amounts that other columns give.
    """
    recipe = named_liquids(table)
    if recipe is None or _are_labels(table, recipe, material):
        recipe = with_additives(table, Recipe.of(np.full(len(table), material.smiles, object)), solutes)
        recipe = replace(recipe, names=[np.full(len(table), _without_additions(material, recipe).smiles, object)])
    else:
        recipe = with_additives(table, recipe, solutes)
    found = compositions(recipe)
    x = np.column_stack([found.share_of(part.smiles) for part in material.components])
    ours = x.sum(axis=1) > 1 - 1e-9

    unknown = np.flatnonzero(found.system < 0)
    why = f" Row {table.rows[unknown[0]]} gives no known liquid: {found.reasons[unknown[0]]}" if unknown.size else ""
    system = System(material.components)
    if not ours.any():
        other = "" if unknown.size else f" Its first row is of {_described(found.systems[found.system[0]])}."
        raise TableError(f"No row of {table.name} is of {system.name}.{other}{why}")
    if not ours.all():
        table.remarks.append(f"Rows that are not of {system.name} ({(~ours).sum():,}) are left out.{why}")
    return Compositions([system], np.where(ours, 0, -1), x, found.reasons), ours


def _described(system: System) -> str:
    return "the mixture " * (len(system.components) > 1) + system.name


def _are_labels(table: Table, recipe: Recipe, material: Material) -> bool:
    """Whether a column such as "sample" names no known liquid at all."""
    index = table.understood.get("material", (None,))[0]
    if index is None or table.headers[index].key not in map(fold, LABELS) or compositions(recipe).systems:
        return False
    table.explain("material", index, f"only labels: every row is taken as {material.name}")
    return True


def _without_additions(material: Material, recipe: Recipe) -> Material:
    """What is left of a material without the components whose amounts the table gives."""
    names = np.array([name for addition in recipe.additions for name in set(addition.names)] or [""], object)
    added = set(compositions(Recipe.of(names)).smiles.flat)
    amounts = [
        x * (part.smiles not in added) for part, x in zip(material.components, material.mole_fractions, strict=True)
    ]
    return mixture(material.components, amounts) if added - {""} and any(amounts) else material
