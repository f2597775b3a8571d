"""The rows of a table of measurements that are of one liquid's system, at any composition."""

from dataclasses import replace

import numpy as np

from propcast.arrays import Mask, Texts
from propcast.errors import TableError
from propcast.liquids.reading.additives import added_smiles
from propcast.liquids.reading.materials import LABELS, named_liquids
from propcast.liquids.reading.open_mixtures import open_parts, settled
from propcast.liquids.reading.recipe import Compositions, Recipe, compositions
from propcast.liquids.reading.rows import mixed, with_additives
from propcast.materials.blend import Blend
from propcast.materials.material import Material, mixture
from propcast.materials.system import System
from propcast.tables.headers import fold
from propcast.tables.table import Table


def liquids_of(material: Material | Blend, table: Table, solutes: Texts) -> tuple[Compositions, Mask]:
    """Each row as a composition of the material's system, and which rows are of it: those with nothing else in them.

    Where no column names a liquid, each row is the material itself, but with the amounts that other columns give.
    """
    system = material.system if isinstance(material, Blend) else System(material.components)
    recipe = named_liquids(table)
    if recipe is None or _are_labels(table, recipe, material.name):
        found = compositions(_unnamed(material, table, solutes))
    else:
        found = mixed(table, recipe, solutes)
    x = np.column_stack([found.share_of(part.smiles) for part in system.components])
    ours = x.sum(axis=1) > 1 - 1e-9

    unknown = np.flatnonzero(found.system < 0)
    why = f" Row {table.rows[unknown[0]]} gives no known liquid: {found.reasons[unknown[0]]}" if unknown.size else ""
    if not ours.any():
        other = "" if unknown.size else f" Its first row is of {_described(found.systems[found.system[0]])}."
        raise TableError(f"No row of {table.name} is of {system.name}.{other}{why}")
    if not ours.all():
        table.remarks.append(f"Rows that are not of {system.name} ({(~ours).sum():,}) are left out.{why}")
    return Compositions([system], np.where(ours, 0, -1), x, found.reasons), ours


def _described(system: System) -> str:
    return "the mixture " * (len(system.components) > 1) + system.name


def _are_labels(table: Table, recipe: Recipe, name: str) -> bool:
    """Whether a column such as "sample" names no known liquid at all."""
    index = table.column_of("material")
    if index is None or table.headers[index].key not in map(fold, LABELS) or compositions(recipe).systems:
        return False
    if any(map(open_parts, set(recipe.names[0]))):
        return False
    table.explain("material", index, f"only labels: every row is taken as {name}")
    return True


def _unnamed(material: Material | Blend, table: Table, solutes: Texts) -> Recipe:
    """The material in every row, less the components whose amounts the table gives."""
    recipe = with_additives(table, Recipe.of(np.full(len(table), "", object)), solutes)
    if isinstance(material, Blend):
        blend = material
        if (found := settled(table, recipe, lambda _: blend.parts)).names[0][0]:
            return found
        if blend.fractions is None or blend.fractions.size > len(blend.parts):
            raise TableError(
                f"{table.name} does not say at which compositions of {blend} it was measured. "
                f"Add a column such as 'x({blend.labels[-1]})' or '{blend.labels[-1]} (wt %)'."
            )
        material = blend.system.at(blend.mole_fractions.ravel())
    added, parts = added_smiles(recipe), zip(material.components, material.mole_fractions, strict=True)
    kept = [x * (part.smiles not in added) for part, x in parts]
    rest = mixture(material.components, kept) if any(kept) else material
    return replace(recipe, names=[np.full(len(table), rest.smiles, object)])
