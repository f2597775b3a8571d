"""Water and cosolvents that stand in columns of their own. A wet or diluted liquid must not pass for the pure one."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from propcast.arrays import Texts
from propcast.errors import Hint, InputError, TableError
from propcast.liquids.reading.amounts import TRACE, USABLE, Basis, amount_in, amounts, basis_in, is_nothing
from propcast.liquids.reading.components import COMPONENTS
from propcast.liquids.reading.conditions import SOLUTE
from propcast.liquids.reading.quantities import through_blocks
from propcast.liquids.reading.recipe import Addition, Recipe, compositions
from propcast.materials.material import Component
from propcast.materials.names.compounds import compounds
from propcast.materials.names.spelling import tidy
from propcast.tables.blocks import labels
from propcast.tables.cells import parse_cell
from propcast.tables.columns import Column, Role, candidates, chosen_column, find_column
from propcast.tables.headers import Header
from propcast.tables.reasons import first_reason
from propcast.tables.table import Table

_WATER_PER_KG = 55.508  # mol
_SECOND = re.compile(
    r"(?:second|added|molecular|organic|lithium|li|metal)?(?:(?:co)?solvent|diluent|additive|dopant|solute|salt)[1-4]?"
    r"(?:name|smiles)?|(?:component|comp|compound|il)[2-5]|second(?:component|liquid|il)"
)


def _is_water(header: Header) -> bool:
    amount = amount_in(header)
    return amount.of_water and (amount.basis in (*USABLE, Basis.PERCENT) or not (amount.basis or header.unit))


def _is_cosolvent(header: Header) -> bool:
    return bool(_SECOND.fullmatch(header.key)) and amount_in(header).basis is None


WATER = Role("water", required=False, accepts=_is_water)
COSOLVENT = Role("cosolvent", required=False, accepts=_is_cosolvent)
COSOLVENT_AMOUNT = Role("cosolvent amount", required=False)
LIQUID_AMOUNT = Role("liquid amount", required=False)
ADDITIVE_ROLES = [WATER, COSOLVENT, COSOLVENT_AMOUNT, LIQUID_AMOUNT]

Found = tuple[Addition, Texts]  # with, for each row, the reason if it cannot be read


def with_additions(recipe: Recipe, found: Iterable[Found]) -> Recipe:
    """A recipe with more in it."""
    for addition, reasons in found:
        recipe = replace(recipe, additions=[*recipe.additions, addition], reasons=first_reason(recipe.reasons, reasons))
    return recipe


def added_smiles(recipe: Recipe) -> set[str]:
    """The compounds that are added in any row."""
    names = [name for addition in recipe.additions for name in set(addition.names)]
    return set(compositions(Recipe.of(np.array(names, object))).smiles.flat) - {""} if names else set()


def water(table: Table) -> Iterator[Found]:
    """The water of each row. Of several columns the wettest is taken; the others must then agree, or hold traces."""
    wet = candidates(table, WATER)
    if len(wet) > 1:
        wet.sort(key=lambda index: -np.nansum(amounts(table, index, table.headers[index]).values))
    column = find_column(table, WATER, wet[:1])
    if column is None:
        return
    addition, reasons = addition_of(column, np.full(len(table), "water", object), in_header=True)
    trace = TRACE * (_WATER_PER_KG if addition.basis is Basis.MOLALITY else 1)
    table.explain("water", column.index, f"as a {addition.basis.value}; up to {100 * TRACE:g} % counts as dry")
    yield replace(addition, amount=np.where(addition.amount > trace * (1 + 1e-9), addition.amount, 0.0)), reasons


def cosolvents(table: Table, solutes: Collection[str] = ()) -> Iterator[Found]:
    """What else is mixed in: named in one column with its amount in another, or named in the header of its amount.

    The amounts of `solutes`, given as SMILES, are results and no part of the liquid.
    """
    chosen = chosen_column(table, COSOLVENT)
    fitting = [i for i in table.unused() if COSOLVENT.fits(table.headers[i]) and not table.is_numeric(i)]
    fitting.sort(key=lambda index: table.headers[index].key.endswith("smiles"))
    by_stem = {_stem(table.headers[i]): i for i in fitting if not names_again(table, i)}  # a structure before its name
    named = [chosen.index] if chosen else sorted(by_stem.values())
    for index in named:
        if column := _amount_of(table, index, alone=len(named) == 1):
            table.explain(_free_role(table, "cosolvent"), index)
            yield addition_of(column, labels(table, index)[0], in_header=False)
    seen = {*solutes, *["O"] * ("water" in table.understood)}
    for index in table.unused():
        amount = amount_in(table.headers[index])
        part = compound_named(amount.subject) if amount.basis in USABLE and not amount.of_an_element else None
        if part and part.smiles not in seen:
            seen.add(part.smiles)
            column = Column(table, COSOLVENT_AMOUNT, index, table.headers[index])
            yield addition_of(column, np.full(len(table), amount.subject, object), in_header=True)


def names_again(table: Table, index: int) -> bool:
    """Whether a column is of a component, cosolvent or solute that another gave, as a name beside its SMILES."""
    header = table.headers[index]
    read = {
        _stem(table.headers[i]) for role, (i, _) in table.understood.items() if re.fullmatch(r"cosolvent ?\d*", role)
    }
    return _stem(header) in read or any(r.name in table.understood and r.fits(header) for r in (*COMPONENTS, SOLUTE))


def compound_named(text: str) -> Component | None:
    """The one compound that a few words name beyond doubt. Initials, such as an element's symbol, name none."""
    with suppress(InputError):
        if 2 < len(text) <= 80 and len(found := compounds(tidy(text))) == 1:
            return found[0]
    return None


def _stem(header: Header) -> str:
    return re.sub(r"(?:name|smiles)$", "", header.key)


def _amount_of(table: Table, index: int, alone: bool) -> Column | None:
    """The column that says how much there is of the cosolvent in column `index`, or of the liquid in it."""
    if alone and (chosen := chosen_column(table, COSOLVENT_AMOUNT) or chosen_column(table, LIQUID_AMOUNT)):
        return chosen
    key = _stem(table.headers[index])
    stated = {i: amount_in(table.headers[i]) for i in table.unused() if i != index}
    stated = {i: amount for i, amount in stated.items() if amount.basis or amount.subject != table.headers[i].text}
    liquid = {table.headers[i].key for role, (i, _) in table.understood.items() if role == "material"} | {"1"}
    own = {key, re.sub(r"^(?:component|comp|compound)", "", key), *(("2", "cosolvent", "solvent") if alone else ())}
    if alone and key.endswith("salt"):
        own.add("salt")
    found = [(COSOLVENT_AMOUNT, i) for i, amount in stated.items() if amount.key in own]
    found += [
        (LIQUID_AMOUNT, i) for i, amount in stated.items() if alone and (amount.of_liquid or amount.key in liquid)
    ]
    bare = [i for i, amount in stated.items() if not amount.key and table.is_numeric(i)]
    if not found and alone and bare:
        if re.search(r"additive|dopant|solute|salt", key):
            found = [(COSOLVENT_AMOUNT, bare[0])]
        elif key == "solvent" and stated[bare[0]].basis is Basis.MOLALITY:
            found = [(LIQUID_AMOUNT, bare[0])]  # a molality is by definition that of what is dissolved in the solvent
        else:
            raise TableError(
                f"Column {table.label(bare[0])} of {table.name} can be the amount of the liquid or of its "
                f"{table.label(index)}. Say which in the header, as in 'x_IL' or 'cosolvent (wt %)'.",
                Hint("If it is the cosolvent's, choose it", "columns", f"cosolvent amount={table.address(bare[0])}"),
            )
    found.sort(key=lambda pair: stated[pair[1]].basis not in USABLE)
    return next((Column(table, role, i, table.headers[i]) for role, i in found), None)


def addition_of(column: Column, names: Texts, in_header: bool) -> Found:
    """A column of amounts of `names`. An empty cell is none of what is named `in_header`, but a gap beside a name."""
    table, label = column.table, column.table.label(column.index)
    basis, of_liquid = _basis(column), column.role is LIQUID_AMOUNT
    numbers, absent = through_blocks(column, amounts(table, column.index, column.header)), is_nothing(names)
    if in_header and (empty := numbers.missing.sum()):
        table.remarks.append(f"Rows with no amount in {label} ({empty:,}) are taken to hold none.")
    reasons = numbers.reasons(~(numbers.missing & (absent | in_header)))
    none = 0.0 if not of_liquid else np.inf if basis is Basis.MOLALITY else 1.0
    amount = np.where(np.isnan(numbers.values), none, numbers.values)
    impossible = (amount < 0) | ((amount > 1 + 1e-9) & (basis is not Basis.MOLALITY))
    reasons[impossible] = f"Column {label} holds no possible {basis.value}. For percentages, add % to its header."
    reasons[absent & (amount != none) & ~impossible] = f"Column {label} gives an amount, but no cosolvent is named."
    if column.role is not WATER:
        table.explain(_free_role(table, column.role.name), column.index, f"as a {basis.value}")
    on_top = "add" in column.header.text.lower()
    return Addition(names, np.where(impossible, none, amount), basis, label, of_liquid, on_top), reasons


def _basis(column: Column) -> Basis:
    """How a column counts, by its header and the units in its cells. A bare percentage of water is by mass."""
    cells = list(map(parse_cell, column.table.frame.iloc[:2000, column.index].tolist()))
    stated = {amount_in(column.header).basis, *(basis_in(cell.unit.symbol) for cell in cells if cell.unit)} - {None}
    if column.role is WATER and not column.header.unit and not stated:
        if np.nansum(column.table.numbers(column.index).values) > 0:
            raise _ask_basis(column, "has no unit")
        return Basis.MASS
    if column.role is WATER and stated == {Basis.PERCENT}:
        return Basis.MASS
    definite = [basis for basis in stated if basis and basis is not Basis.PERCENT]
    if len(definite) != 1 or definite[0] not in USABLE:
        raise _ask_basis(column, "does not give one kind of amount, by mole or by mass")
    return definite[0]


def _free_role(table: Table, role: str) -> str:
    count = sum(bool(re.fullmatch(rf"{role}(?: \d+)?", taken)) for taken in table.understood)
    return f"{role} {count + 1}" if count else role


def _ask_basis(column: Column, finding: str) -> TableError:
    table = column.table
    return TableError(
        f"Column {table.label(column.index)} of {table.name} {finding}. "
        "Its header needs wt %, ppm, mol %, mole fraction, mass fraction or mol/kg.",
        Hint("If it is in wt %, say so", "columns", f"{column.role.name}=#{column.index + 1} (wt %)"),
    )
