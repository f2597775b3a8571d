"""Stated amounts: a ratio of parts, or a component added as a percentage or a molality."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from propcast.errors import MaterialError
from propcast.materials.material import Material, Title, mixture

NUMBER = r"(?:\d+(?:[.,]\d+)?|\.\d+)"
_QUANTITY = "molar|moles?|mol|mass|weight|wt|volume|vol"
BASIS = rf"w/w|wt/wt|w:w|m/m|v/v|mol/mol|mol:mol|n/n|(?:by |in )?(?:{_QUANTITY})\.? ?%?(?: ratio| fractions?)?"
_MOLAL = r"mol ?/ ?kg|mol[ ·]?kg ?-1|molal\b|(?-i:m)(?= )"
_MOLAR = r"mol ?/ ?(?:L|dm3)|mol[ ·]?(?:L ?-1|dm ?-3)|molar\b|(?-i:m?M)(?= )"
UNIT = rf"(?:wt|w/w|mass|weight|mol|mole|vol)\.?[ -]?(?:%|percent)|% ?\(?(?:{BASIS})\)?|ppm|{_MOLAL}|{_MOLAR}"
MOLALITY = "mol/kg"
_WHOLES = {"wt%": 100, "mol%": 100, "ppm": 1e6}


class Addition(NamedTuple):
    """A part of a mixture in "wt%", "mol%" or "ppm" of the whole, or in "mol/kg" of what it is added to."""

    added: Material
    amount: float
    unit: str


def number(text: str) -> float:
    return float(text.replace(",", "."))


def is_by_mass(words: str) -> bool:
    """Whether the words beside an amount make it one of mass. Otherwise it is of moles."""
    words = words.lower()
    if "v/v" in words or "vol" in words:
        raise MaterialError("Amounts by volume depend on densities. Give them by mole or by mass (w/w).")
    return bool(re.search(r"w[/:]w|wt|m/m|mass|weight|ppm", words))


def unit_of(words: str) -> str:
    """The unit of an `Addition`, from the way it was typed."""
    if re.fullmatch(f"(?i)(?:{_MOLAR}) ", f"{words} "):
        raise MaterialError(
            "Moles per litre depend on the solution's density and temperature. How much is it by mass? "
            "Write mol/kg of solvent, wt% or a molar ratio, as in '0.5 mol/kg LiTFSI in Pyr14TFSI'."
        )
    if re.match(f"(?i){_MOLAL}", f"{words} "):
        return MOLALITY
    return "ppm" if words.lower() == "ppm" else "wt%" if is_by_mass(words) else "mol%"


def in_ratio(parts: Sequence[Material], amounts: Sequence[float], by_mass: bool) -> Material:
    """Parts in a ratio. The title keeps the numbers as typed, unless they are moles in a small whole ratio."""
    blend = _blend(parts, [n / part.molar_mass if by_mass else n for part, n in zip(parts, amounts, strict=True)])
    if len(blend.components) == 1 or (not by_mass and "." not in blend.smiles.rpartition(" ")[2]):
        return blend
    present = [(part, amount) for part, amount in zip(parts, amounts, strict=True) if amount]
    names = [piece for part, _ in present for piece in (" + ", *_as_part(part))][1:]
    return blend.titled(*names, " " + ":".join(f"{amount:g}" for _, amount in present) + " w/w" * by_mass)


def with_additions(base: Material, additions: Sequence[Addition]) -> Material:
    """One mole of `base` with the moles n of each addition, which solve n·size = share · (the size of the whole)."""
    parts = [base, *(addition.added for addition in additions)]
    masses = np.array([part.molar_mass for part in parts])
    equations, known = np.eye(len(parts)), np.eye(len(parts))[0]
    for row, (_, amount, unit) in enumerate(additions, 1):
        if unit == MOLALITY:
            known[row] = amount * base.molar_mass / 1000
        else:
            sizes = np.ones(len(parts)) if unit == "mol%" else masses
            equations[row] -= amount / _WHOLES[unit] * sizes / sizes[row]
    if not np.linalg.det(equations) > 1e-12 or (moles := np.linalg.solve(equations, known)).min() < -1e-12:
        stated = " and ".join(f"{amount:g} {unit} of {added.name}" for added, amount, unit in additions)
        raise MaterialError(f"{stated} leaves no room for {base.name}.")
    blend = _blend(parts, moles.clip(0).tolist())
    title = _as_part(base) if any(isinstance(piece, str) and "%" in piece for piece in base.title) else base.title
    for added, amount, unit in additions:
        title += (f" + {amount:g} {unit} ", *_as_part(added)) if amount else ()
    return blend if len(blend.components) == 1 else blend.titled(*title)


def _as_part(part: Material) -> Title:
    return ("(", *part.title, ")") if len(part.components) > 1 else part.title


def _blend(parts: Sequence[Material], moles: Sequence[float]) -> Material:
    return mixture(
        [component for part in parts for component in part.components],
        [amount * x for part, amount in zip(parts, moles, strict=True) for x in part.mole_fractions],
    )
