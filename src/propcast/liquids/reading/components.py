"""Mixtures written with a column for each component, and their ratio or fractions in further columns."""

import re

import numpy as np
import pandas as pd

from propcast.arrays import Floats, Mask, Texts
from propcast.errors import Hint, TableError
from propcast.liquids.reading.amounts import Basis, amount_in, amounts, is_nothing
from propcast.liquids.reading.quantities import through_blocks
from propcast.liquids.reading.recipe import Recipe
from propcast.tables.blocks import labels
from propcast.tables.columns import Column, Role, find_column, find_columns
from propcast.tables.headers import Header, fold
from propcast.tables.reasons import first_reason, no_reasons
from propcast.tables.table import Table

SUM_TOLERANCE = 0.015  # of fractions printed with two decimals

_OTHER_NAMES = {
    1: ("component a", "hba", "hydrogen bond acceptor", "acceptor"),
    2: ("component b", "hbd", "hydrogen bond donor", "donor", "hbd 1"),
    3: ("component c", "hbd 2"),
    4: ("component d", "hbd 3"),
    5: ("component e",),
}
_RATIO_HEADER = re.compile(
    r"(?=.*(ratio|hb))(mol|molar|mole|mass|weight)?(ratio)?(hbahbd|hbdhba)?(mol|molar|mole|mass|weight)?(ratio)?"
)
_NUMBER = r"(?:\d+(?:[.,]\d+)?|\.\d+)"
_RATIO_CELL = re.compile(rf"\(?({_NUMBER}(?: ?(?::|/| to ) ?{_NUMBER})+)([^\d]*)")
_BY_MASS = re.compile(r"mass|weight|w[/:]w|wt|m/m", re.I)
_BY_VOLUME = re.compile(r"vol|v[/:]v", re.I)


def _component(number: int) -> Role:
    parts = (f"component {number}", *_OTHER_NAMES[number])
    marks = (number, "abcde"[number - 1])
    names = [form.format(part) for form in ("{} smiles", "smiles {}") for part in parts]
    names += [f"smiles {mark}" for mark in marks]
    names += [form.format(part) for form in ("{}", "{} name") for part in parts]
    names += [f"{word} {mark}" for word in ("comp", "compound", "material", "substance", "name") for mark in marks]
    keys = list(map(fold, names))

    def accepts(header: Header) -> bool:
        return header.key in keys and amount_in(header).basis is None

    return Role(f"component{number}", names, required=False, accepts=accepts, rank=lambda h: keys.index(h.key))


def _amount(number: int) -> Role:
    subjects = {str(number), "abcde"[number - 1], *_component(number).keys}

    def accepts(header: Header) -> bool:
        return amount_in(header).key in subjects and amount_in(header).basis in (Basis.MOLE, Basis.MASS)

    return Role(f"x{number}", required=False, accepts=accepts, aliases=(f"w{number}",), rank=_by_mass)


def _by_mass(header: Header) -> bool:
    return amount_in(header).basis is Basis.MASS


COMPONENTS = [_component(number) for number in _OTHER_NAMES]
AMOUNTS = [_amount(number) for number in _OTHER_NAMES]
RATIO = Role("ratio", required=False, accepts=lambda header: bool(_RATIO_HEADER.fullmatch(header.key)))


def component_recipe(table: Table) -> Recipe:
    """The components of each row, and their shares."""
    components = list(find_columns(table, COMPONENTS).values())
    indices = [column.index for column in components]
    if ratio := find_column(table, RATIO):
        *names, cells = labels(table, *indices, ratio.index)
        return _in_ratio(names, cells, ratio.header)
    roles = [AMOUNTS[COMPONENTS.index(column.role)] for column in components]
    found = find_columns(table, roles)
    if len(found) < len(components) - 1:
        raise TableError(
            f"{table.name} names components but not their amounts. Its columns are {table.listing()}. "
            "Add a column 'ratio' (1:2), mole fractions 'x1', 'x2', or mass fractions 'w1', 'w2'.",
            Hint("Or choose one", "columns", "x1=HEADER"),
        )
    return _in_fractions(table, labels(table, *indices), [found.get(role.name) for role in roles])


def ratio_text(cell: str, header: Header) -> str:
    """A ratio as `resolve` reads it, with what the header says of order and kind."""
    if _is_reversed(header) and (found := _RATIO_CELL.fullmatch(cell)):
        numbers = re.findall(_NUMBER, re.sub(r"(?<=\d:\d\d):00$", "", found[1]))
        cell = ":".join(numbers[::-1]) + found[2].replace(")", "")
    kind = " v/v" if _BY_VOLUME.search(header.text) else " w/w" if _BY_MASS.search(header.text) else ""
    return cell if kind.strip() in cell else cell + kind


def _is_reversed(header: Header) -> bool:
    return "hbdhba" in header.whole_key


def _in_ratio(names: list[Texts], cells: Texts, header: Header) -> Recipe:
    """The numbers of a ratio go to the components that the row names, in turn, or to all the columns."""
    codes, distinct = pd.factorize(cells)
    kind = ratio_text("", header)
    cut = [
        _RATIO_CELL.fullmatch(ratio_text(cell, header) if _is_reversed(header) else cell + kind) for cell in distinct
    ]
    written = pd.Series([found[1].replace(",", ".") if found else "0" for found in cut], dtype=object)
    parts = [ratio.replace(" to ", ":").replace("/", ":").split(":") for ratio in written]
    width = len(names) + 1
    numbers = np.array([[*row, *[0] * width][:width] for row in parts], float)
    counts, timelike = np.array(list(map(len, parts))), written.str.endswith(":00").to_numpy(bool)  # 1:2 as 01:02:00
    which, words = pd.factorize(np.array([found[2] if found else "" for found in cut], object))
    by_mass, by_volume = (np.array([bool(p.search(text)) for text in words])[which] for p in (_BY_MASS, _BY_VOLUME))
    problems, unread = no_reasons(len(distinct)), ~numbers.any(axis=1)
    problems[by_volume] = "Amounts by volume depend on densities. Give them by mole or by mass (w/w)."
    problems[unread] = [
        f"The ratio {cell!r} does not give each component's amount. Write 1:2." for cell in distinct[unread]
    ]

    named = ~np.array(list(map(is_nothing, names)))
    given = counts[codes] - (timelike[codes] & (named.sum(axis=0) < counts[codes]))
    in_turn = given == named.sum(axis=0)
    position = np.where(in_turn, named.cumsum(axis=0) - 1, np.arange(len(names))[:, None])
    shares = np.where(named | ~in_turn, numbers[codes, position], 0.0)
    reasons = problems[codes]
    reasons[(reasons == "") & ~in_turn & (given != len(names))] = "The ratio needs one number for each component."
    return Recipe(names, list(shares), by_mass[codes], first_reason(reasons, _unnamed(shares, named)))


def _in_fractions(table: Table, names: list[Texts], columns: list[Column | None]) -> Recipe:
    """One fraction may be left out. They sum to 1 or to 100, perhaps only with a fraction of water."""
    kinds = {_by_mass(column.header) or _chosen_by_mass(column) for column in columns if column}
    if len(kinds) > 1:
        raise TableError(f"{table.name} mixes mole and mass fractions. Give one kind for all components.")
    basis = Basis.MASS if kinds.pop() else Basis.MOLE
    named = ~np.array(list(map(is_nothing, names)))
    shares, reasons = np.zeros(named.shape), []
    for share, column, is_named in zip(shares, columns, named, strict=True):
        if column:
            numbers = through_blocks(column, amounts(table, column.index, column.header))
            share[:] = np.nan_to_num(numbers.values)
            reasons.append(numbers.reasons(~numbers.missing | is_named))
            table.explain(column.role.name, column.index, basis.value)
    left_out = np.array([column is None for column in columns])
    rest = (1 - shares.sum(axis=0)).round(9)
    shares[left_out] = np.where(named[left_out] | (abs(rest) > SUM_TOLERANCE), rest, 0.0)

    total = shares.sum(axis=0)
    sums = np.array([total, total + _added(table, basis)])
    sound = (shares >= 0).all(axis=0) & (total > 0)
    sound &= ((abs(sums - 1) <= SUM_TOLERANCE) | (abs(sums / 100 - 1) <= SUM_TOLERANCE)).any(axis=0)
    wrong = no_reasons(len(table))
    wrong[~sound] = [
        f"The fractions {', '.join(f'{x:g}' for x in row)} must be positive and sum to 1." for row in shares.T[~sound]
    ]
    by_mass = np.full(len(table), basis is Basis.MASS)
    return Recipe(names, list(shares), by_mass, first_reason(*reasons, wrong, _unnamed(shares, named)))


def _chosen_by_mass(column: Column) -> bool:
    """Whether the user chose a column as w1 rather than x1."""
    return column.chosen and column.role.aliases[0] in map(fold, column.table.applied)


def _added(table: Table, basis: Basis) -> Floats:
    """The share of water, where a column gives it on the same basis as the components'."""
    for index in table.unused():
        if (amount := amount_in(table.headers[index])).of_water and amount.basis is basis:
            return np.nan_to_num(amounts(table, index, table.headers[index]).values)
    return np.zeros(len(table))


def _unnamed(shares: Floats, named: Mask) -> Texts:
    return np.array(["", "A component has a fraction but no name."], object)[((shares > 0) & ~named).any(axis=0) * 1]
