"""The liquid that each row of a table means: one column of names, two of ions, or components and their amounts."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from math import lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast.errors import InputError, TableError
from propcast.liquids.reading.additives import WATER, with_water
from propcast.materials.resolver import resolve_ion
from propcast.tables.columns import Role, candidates, find_columns
from propcast.tables.headers import Header, fold
from propcast.tables.table import Table

Texts = NDArray[Any]

_STRUCTURES = ("material", "smiles", "canonical smiles", "il smiles", "inchi")
_NAMES = ("liquid", "ionic liquid", "il", "il name", "des", "deep eutectic solvent", "salt", "compound", "solvent")
LABELS = ("substance", "mixture", "system", "fluid", "name", "abbreviation", "sample", "sample name")
_ORDINALS = {1: ("hba", "hydrogen bond acceptor", "acceptor"), 2: ("hbd", "hydrogen bond donor", "donor"), 3: (), 4: ()}
_RATIO = re.compile(
    r"(?=.*(ratio|hb))(mol|molar|mole|mass|weight)?(ratio)?(hbahbd|hbdhba)?(mol|molar|mole|mass|weight)?(ratio)?"
)


def _optional(name: str, *names: str) -> Role:
    return Role(name, names, required=False, ranked=True)


def _amount(number: int) -> Role:
    parts = "|".join([f"(component|comp)?{number}", *_ORDINALS[number][:1]])
    pattern = re.compile(rf"(x|w|(mole?|molar|mass|weight)fraction(of)?)({parts})|({parts})(mole?|mass)fraction")
    return Role(
        f"x{number}", required=False, accepts=lambda header: any(map(pattern.fullmatch, (header.key, header.whole_key)))
    )


MATERIAL = _optional("material", *_STRUCTURES, *_NAMES, *LABELS)
IONS = [_optional(ion, f"{ion} smiles", f"smiles {ion}", f"{ion} name") for ion in ("cation", "anion")]
COMPONENTS = [
    _optional(
        f"component{n}",
        *(form.format(part) for form in ("{}", "{} smiles", "smiles {}", "{} name") for part in parts),
        *(f"{word} {n}" for word in ("smiles", "comp", "compound", "name")),
    )
    for n, parts in ((n, (f"component {n}", *names)) for n, names in _ORDINALS.items())
]
AMOUNTS = [_amount(number) for number in _ORDINALS]
RATIO = Role("ratio", required=False, accepts=lambda header: bool(_RATIO.fullmatch(header.key)))
MATERIAL_ROLES = [MATERIAL, *IONS, *COMPONENTS, *AMOUNTS, RATIO, WATER]


def row_materials(table: Table) -> tuple[Texts, Texts] | None:
    """Per row a text that `resolve` reads, and the reason where there is none. None if no column names a liquid."""
    chosen = set(map(fold, table.overrides))

    def present(roles: list[Role]) -> bool:
        return all(role.name in chosen or candidates(table, role) for role in roles)

    keys = {table.headers[index].key for index in candidates(table, MATERIAL)}
    outright = "material" in chosen or (keys & set(map(fold, _STRUCTURES)) and not chosen & {"component1", "cation"})
    if not outright and present(COMPONENTS[:2]):
        texts, reasons = _mixtures(table)
    elif not outright and present(IONS):
        texts, reasons = _each(table, _salt, *(column.texts() for column in find_columns(table, IONS).values()))
    elif present([MATERIAL]):
        texts, reasons = _named(table)
    else:
        return None
    if water := find_columns(table, [WATER]).get("water"):
        texts, unread = with_water(water, texts)
        reasons = first_reason(reasons, unread)
    return texts, reasons


def first_reason(*reasons: Texts) -> Texts:
    """For each row, the first of several reasons that is not empty."""
    return np.select([reason != "" for reason in reasons], reasons, "")


def _each(table: Table, build: Callable[..., str], *columns: Iterable[Any]) -> tuple[Texts, Texts]:
    """Build each distinct row's text once, and keep the reason where that fails."""

    @cache
    def attempt(*cells: Any) -> tuple[str, str]:
        try:
            return build(*cells), ""
        except InputError as error:
            return "", str(error)

    built = np.array(list(map(attempt, *columns)), dtype=object)
    return built[:, 0], built[:, 1]


def _named(table: Table) -> tuple[Texts, Texts]:
    columns = find_columns(table, [MATERIAL, RATIO])
    texts = columns["material"].texts()
    reasons = np.full(len(table), "", dtype=object)
    if ratio := columns.get("ratio"):

        def join(name: str, cell: str) -> str:
            if not name or not re.search(r"\d\s*:", cell):
                return name
            if not (own := _shares(name)):
                return f"{name} {_ratio(cell, ratio.header)}"
            if own != _shares(cell):
                raise TableError(f"{name!r} has one ratio, and column {table.label(ratio.index)} another: {cell}.")
            return name

        texts, reasons = _each(table, join, texts, ratio.texts())
    empty = np.flatnonzero(texts == "")
    label = table.label(columns["material"].index)
    reasons[empty] = [reasons[i] or f"Row {table.rows[i]}, column {label}: the cell is empty." for i in empty]
    return texts, reasons


def _shares(text: str) -> list[float]:
    """The ratio in a text as fractions, smallest first."""
    ratio = re.findall(r"\d+(?:\.\d+)?(?:\s*:\s*\d+(?:\.\d+)?)+", text.replace(",", "."))
    amounts = sorted(filter(None, map(float, ratio[-1].split(":")))) if ratio else []
    return [round(amount / sum(amounts), 2) for amount in amounts]


def _salt(cation: str, anion: str) -> str:
    ions = resolve_ion(cation, +1), resolve_ion(anion, -1)
    charge = lcm(*(ion.charge for ion in ions))
    return ".".join(ion.smiles for ion in ions for _ in range(charge // abs(ion.charge)))


def _mixtures(table: Table) -> tuple[Texts, Texts]:
    components = list(find_columns(table, COMPONENTS).values())
    names = [column.texts() for column in components]
    if ratio := find_columns(table, [RATIO]).get("ratio"):
        return _each(
            table, lambda cell, *parts: f"{_joined(parts)} {_ratio(cell, ratio.header)}", ratio.texts(), *names
        )
    roles = [AMOUNTS[COMPONENTS.index(column.role)] for column in components]
    amounts = find_columns(table, roles)
    if len(amounts) < len(components) - 1:
        raise TableError(
            f"{table.name} names components but not their amounts. Add a column 'ratio' (1:2), or mole fractions "
            f"'x1', 'x2', or choose one with --column. Its columns are {table.listing()}."
        )
    by_mass = {
        bool(re.match(r"w|.*mass", c.header.whole_key)) or "w" in getattr(c.header.unit, "symbol", "")
        for c in amounts.values()
    }
    if len(by_mass) > 1:
        raise TableError(f"{table.name} mixes mole and mass fractions. Give one kind for all components.")
    suffix = " w/w" if by_mass.pop() else ""
    shares, reasons = np.zeros((len(components), len(table))), []
    for share, role, name in zip(shares, roles, names, strict=True):
        if role.name in amounts:
            numbers = amounts[role.name].numbers()
            share[:] = np.nan_to_num(numbers.values) / (100 if numbers.unit else 1)
            reasons.append(numbers.reasons(~numbers.missing | _is_named(name)))
            table.explain(role.name, amounts[role.name].index, "mass fraction" if suffix else "mole fraction")
    shares[[role.name not in amounts for role in roles]] = (1 - shares.sum(axis=0)).round(9)

    def build(*cells: Any) -> str:
        parts, fractions = cells[: len(names)], cells[len(names) :]
        pairs = [(part, x) for part, x in zip(parts, fractions, strict=True) if x]
        if min(fractions) < 0 or not any(abs(sum(fractions) / whole - 1) <= 0.015 for whole in (1, 100)):
            raise TableError(f"The fractions {', '.join(f'{x:g}' for x in fractions)} must be positive and sum to 1.")
        if not _is_named(np.array([part for part, _ in pairs], dtype=object)).all():
            raise TableError("A component has a fraction but no name.")
        ratio = ":".join(np.format_float_positional(x, 9, trim="-") for _, x in pairs)
        return pairs[0][0] if len(pairs) == 1 else f"{' + '.join(part for part, _ in pairs)} {ratio}{suffix}"

    texts, failed = _each(table, build, *names, *shares.tolist())
    return texts, first_reason(*reasons, failed)


def _is_named(names: Texts) -> NDArray[np.bool_]:
    return (names != "") & (names != "-")


def _joined(parts: tuple[str, ...]) -> str:
    return " + ".join(part for part in parts if part not in ("", "-"))


def _ratio(cell: str, header: Header) -> str:
    """A ratio as `resolve` reads it, with what the header says of order and kind."""
    if ":" not in cell and "/" not in cell:
        raise TableError(f"The ratio {cell!r} does not say how much there is of each component. Write it as 1:2.")
    if "hbdhba" in header.whole_key:
        cell = ":".join(cell.split(":")[::-1])
    by_mass = re.search(r"mass|weight|w/w|wt", header.text, re.I) and "w/w" not in cell
    return f"{cell} w/w" if by_mass else cell
