"""Columns which say that a row's liquid is not alone. A wet or diluted one must not pass for the pure one."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast.errors import InputError, TableError
from propcast.materials.names.spelling import squash
from propcast.materials.names.vocabulary import known
from propcast.materials.resolver import resolve
from propcast.tables.cells import MISSING, parse_cell
from propcast.tables.columns import Column, Role
from propcast.tables.table import Table

Texts = NDArray[Any]

DRY = 0.1  # % of water up to which a sample counts as dry, as most "pure" samples in the literature are

_WATER = re.compile(r"(x|w|molefraction(of)?|massfraction(of)?)?(water|h2o)(content|molefraction|massfraction)?")
_SYMBOL = re.compile(r"[xXw](?:[1-4]?|[_ (#].+|IL|DES|[A-Z]\w*[a-zH]\w*)")
_AMOUNT = re.compile(r"(?:mole?|molar|mass|weight|volume)(?:fraction|percent)|molality|molarity|^conc(?:entration|$)")
_OF_THE_LIQUID = re.compile(r"(?:[xw]|\w+?(?:fraction|percent)(?:of)?)(?:1|il|des|salt|ionicliquid)?|(?:il|des)\w*")
_SECOND_LIQUID = re.compile(r"(?:co)?solvent(?:name)?|diluent|additive|solute|component[2-4]")
_NOTHING = ("none", "neat", "pure", "no", "0")

WATER = Role(
    "water",
    required=False,
    accepts=lambda header: bool(_WATER.fullmatch(header.key + header.qualifier.lower() * (header.key in ("x", "w")))),
)


def with_water(column: Column, texts: Texts) -> tuple[Texts, Texts]:
    """Each material with its water, and the reason where the content cannot be read."""
    table, header = column.table, column.header
    by_mole = bool(re.match(r"x|.*mol", header.whole_key))
    fraction = header.unit is None and bool(re.match(r"x|w(?!ater)|.*fraction", header.key))
    numbers = table.numbers(column.index, None if fraction else "%", header)
    if not fraction and numbers.unit is None and np.nansum(numbers.values) > 0:
        raise TableError(
            f"Column {table.label(column.index)} of {table.name} has no unit. Add it to the header, "
            f'or write --column "water={header.text} (wt %)" or (ppm).'
        )
    percent = np.nan_to_num(numbers.values) * (100 if fraction else 1)
    kind = "mol%" if by_mole else "wt%"
    table.explain("water", column.index, f"as {kind} of the whole; up to {DRY} % counts as dry")
    wet = percent > DRY
    texts = texts.copy()
    texts[wet] = [f"{text} + {share:g} {kind} water" for text, share in zip(texts[wet], percent[wet], strict=True)]
    return texts, numbers.reasons(numbers.bad)


def diluted_rows(table: Table, materials: Sequence[str] | Texts) -> Texts:
    """For each row that an unused column shows to be a mixture with something else, the reason to refuse it."""
    reasons = np.full(len(table), "", dtype=object)
    used = {index for index, _ in table.understood.values()}
    for index in sorted(set(range(len(table.headers))) - used):
        if _SECOND_LIQUID.fullmatch(table.headers[index].key):
            role, mixed = "cosolvent", np.array(list(map(cache(_names_something), table.texts(index))), dtype=bool)
        elif (share := _share(table, index)) is not None:
            role, mixed = "composition", _is_mixed(share, table.headers[index].whole_key, materials)
        else:
            continue
        table.explain(f"{role} #{index + 1}", index, "rows of a mixture with something else are refused")
        reasons[mixed] = (
            f"Column {table.label(index)} makes this a mixture. A liquid with a cosolvent is outside the models; "
            "a eutectic solvent needs all its components named. If the column means something else, rename it."
        )
    return reasons


def _names_something(cell: str) -> bool:
    return cell.casefold() not in _NOTHING and parse_cell(cell).kind != MISSING


def _share(table: Table, index: int) -> NDArray[np.float64] | None:
    """A column's numbers, percentages as fractions, if its header is that of a composition."""
    header = table.headers[index]
    measure = re.search(r"%|mol ?/ ?(?:kg|[lL])\b|mol (?:kg|[lL]|dm)", header.text)
    subject = re.sub(r"(?i)^of |[ _]content$", "", header.name)
    named = subject in ("IL", "DES") or (len(subject) > 2 and known("compounds", squash(subject)))
    stated = _AMOUNT.search(header.whole_key) or (measure and (named or _SECOND_LIQUID.search(header.key)))
    if "purity" in header.whole_key or not (stated or _SYMBOL.fullmatch(header.text)) or not table.is_numeric(index):
        return None
    values = table.numbers(index).values / (100 if "%" in header.text else 1)
    # A bare symbol may be anything, unless all its values are fractions.
    return values if stated or not ((values < 0) | (values > 1)).any() else None


def _is_mixed(share: NDArray[np.float64], key: str, materials: Sequence[str] | Texts) -> NDArray[np.bool_]:
    """Whether a share is neither that of the pure liquid nor one that a eutectic solvent's name already gives."""

    @cache
    def is_own(text: str, value: float) -> bool:
        with suppress(InputError):
            fractions = resolve(text).mole_fractions
            return len(fractions) > 1 and any(abs(value - fraction) < 0.006 for fraction in fractions)
        return False

    mixed = abs(share - bool(_OF_THE_LIQUID.fullmatch(key))) > DRY / 100
    for row in np.flatnonzero(mixed).tolist():
        mixed[row] = not is_own(materials[row], share[row])
    return mixed
