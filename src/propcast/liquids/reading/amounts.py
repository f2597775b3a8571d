"""Columns that say how much of something a liquid holds: of what, and counted how."""

import re
import unicodedata
from dataclasses import replace
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from propcast.arrays import Floats, Mask, Texts
from propcast.tables.cells import MISSING, Numbers, parse_cell
from propcast.tables.headers import Header, fold, parse_header
from propcast.tables.scales import without_scale
from propcast.tables.table import Table
from propcast.units import with_carets

TRACE = 1e-3  # share of water up to which a sample counts as dry, as most "pure" samples in the literature are


class Basis(Enum):
    """How an amount is counted. The first three give a composition; the others need more than a table says."""

    MOLE = "mole fraction"
    MASS = "mass fraction"
    MOLALITY = "molality"
    VOLUME = "amount by volume"
    RATIO = "ratio"
    PERCENT = "percentage"


USABLE = (Basis.MOLE, Basis.MASS, Basis.MOLALITY)

_SHARE = r"[ .-]*(?:%|percent(?:age)?|pct|frac(?:tion)?s?\.?)"
_PER = r" ?(?:/|per ) ?|[ ·⋅.*]?(?=\w+\^?[-−]\d)"
_SPELLINGS = {
    Basis.MOLALITY: rf"molality|molal\b|\bm?mol(?:{_PER})k?g(?:\^?[-−]1)?|\bmol kg\b",
    Basis.VOLUME: rf"molarity|\b[mμu]?(?:mol|g)(?:{_PER})(?:m?l|dm\^?3?)\b(?:\^?[-−][13])?|(?-i:[(\[/] ?m?M\b[)\]]?$)"
    rf"|vol(?:ume)?{_SHARE}|% ?\(?vol\b|\bv/v\b|^φ",
    Basis.RATIO: r"(?:(?:mol(?:e|ar)?|mass|weight) )?\bratio\b|\bequiv\w*|\beq\b|\bper mole?\b|dry basis|\bd\.?b\b",
    Basis.MOLE: rf"mol(?:e|ar)?{_SHARE}|% ?\(?(?:by )?mol(?:e|ar)?\b(?:/mol)?",
    Basis.MASS: rf"(?:wt|mass|weight|gew|\bw){_SHARE}|% ?\(?(?:by )?(?:wt|mass|weight)\b|\b(?:w/w|wt/wt|m/m)\b"
    r"|ppmw?\b|\b(?:m?g/kg|[mμu]g/g|g/100 ?g)\b",
    Basis.PERCENT: r"%|percent(?:age)?|pct",
}
_BASES = {basis: re.compile(spelling, re.I) for basis, spelling in _SPELLINGS.items()}
# x and w stand for mole and mass fractions, as in x1, x_IL, w(H2O) and xwater; m, b and c lead a concentration.
_SYMBOL = re.compile(r"[xXwW](?![A-Za-z]|/w|-[a-z]| ?%)|[xw](?=[A-Z])|(?i:[xw](?=(?:water|h2o|il|des|hb[ad]|w)\b))")
_OTHER_SYMBOL = re.compile(r"^[mbc](?![a-z]| ?[/%])")
_QUOTIENT = re.compile(r"\bm?mol/mol\b|\bg/g\b|\bkg/kg\b")  # a fraction beside x or w, but alone perhaps a ratio
_FILLER = re.compile(
    r"\b(?:in (?:the )?(?:il|des|sample|mixture|liquid|solution)|(?:before|after) \w+|calculated"
    r"|measure(?:d|ment)|exp|of|by|the|wet basis"
    r"|wb|residual|initial|final|total|sample|absorbed|level|loading|titration|coulometric|in(?= *$))\b"
    r"|(?:content|conc(?:entration)?|amount|add(?:ed|ition)|frac(?:tion)?|gehalt|anteil)\b\.?|\([-1]\)",
    re.I,
)
_WATER = re.compile(r"(?:kft?|karlfisc?her)?(?:water|h2o|moisture|wasser|feuchte|eau|agua)?(?:kft?|karlfisc?her)?")
_LIQUID = ("il", "des", "nades", "ionicliquid", "liquid", "material")
_ELEMENT = re.compile(r"[A-Z][a-z]?|(?i:carbon|hydrogen|nitrogen|oxygen|sul(?:f|ph)ur|fluorine|chlorine|bromine)")
_NOTHING = re.compile(r"none|neat|pure|no|nil|dry|dried|anhydrous|false|0", re.I)


class Amount(NamedTuple):
    """What a header says: of which `subject`, and on which `basis`."""

    subject: str
    basis: Basis | None

    @property
    def key(self) -> str:
        return fold(self.subject)

    @property
    def of_water(self) -> bool:
        return bool(self.key and _WATER.fullmatch(self.key))

    @property
    def of_an_element(self) -> bool:
        """As in an elemental analysis."""
        return bool(_ELEMENT.fullmatch(self.subject))

    @property
    def of_liquid(self) -> bool:
        return self.key in _LIQUID


@lru_cache(maxsize=4096)
def amount_in(header: Header) -> Amount:
    """Read a header as an amount. Its basis is None if it states none.

    >>> [tuple(amount_in(parse_header(text))) for text in ("x(EtOH)", "KF water (ppm)")]
    [('EtOH', <Basis.MOLE: 'mole fraction'>), ('KF water', <Basis.MASS: 'mass fraction'>)]
    """
    if not header.name:
        return Amount("", None)
    text = unicodedata.normalize("NFKC", with_carets(header.text))
    text = " ".join(without_scale(text)[0].replace("_", " ").split())
    symbol = _SYMBOL.match(text)
    # A unit that the user added to the header outranks what the header says.
    added = "" if header == parse_header(header.text, header.group) else f"{header.qualifier} {_symbol(header)}"
    stated = [basis_in(added), basis_in(text), symbol and (Basis.MOLE if symbol[0] in "xX" else Basis.MASS)]
    basis = min(filter(None, stated), key=lambda basis: basis is Basis.PERCENT, default=None)
    if basis is None and _QUOTIENT.search(text):
        basis = Basis.RATIO

    subject = text[symbol.end() :] if symbol else _OTHER_SYMBOL.sub("", text) if basis else text
    for words in (*_BASES.values(), _QUOTIENT, _FILLER):
        subject = words.sub(" ", subject)
    subject = _unbracketed(subject)
    return Amount("water" if symbol and subject == "w" else subject, basis)


def basis_in(words: str) -> Basis | None:
    """The basis that a unit or a few words state."""
    return next((basis for basis, spelling in _BASES.items() if spelling.search(words)), None)


def amounts(table: Table, index: int, header: Header) -> Numbers:
    """A column of amounts as fractions, or in mol/kg. "none" and "dry" are zero, as is less than a `TRACE`."""
    if amount_in(header).basis is Basis.MOLALITY:
        unit, scale = "mol/kg", 1.0
    elif _symbol(header) or not re.search("%|percent|pct|ppm", header.text, re.I):
        unit, scale = "1", 1.0
    else:  # the unit is run together with the name, as in water_molpct
        unit, scale = ("ppm", 1e-6) if "ppm" in header.text.lower() else ("%", 1e-2)
    numbers = table.numbers(index, unit, header)
    zero = numbers.below * scale <= TRACE
    if numbers.bad.any():
        zero |= numbers.bad & is_nothing(table.texts(index))
    values: Floats = np.where(zero, 0.0, np.clip(numbers.values * scale, -1e9, 1e9))
    return replace(numbers, values=values, bad=numbers.bad & ~zero)


def is_nothing(cells: Texts) -> Mask:
    """Which cells are empty, or say that there is none."""
    codes, distinct = pd.factorize(cells)
    return np.array([bool(_NOTHING.fullmatch(c)) or parse_cell(c).kind == MISSING for c in distinct], bool)[codes]


def _symbol(header: Header) -> str:
    return header.unit.symbol if header.unit and header.unit.quantity != "pure number" else ""


def _unbracketed(text: str) -> str:
    """What is left of a header, without the brackets and marks that stood around the words taken out."""
    text = re.sub(r"\([\s,;/.]*\)|\[[\s,;/.]*]|[(\[]\s*$", " ", text).strip(" ,;:/.#-")
    while text.count(")") > text.count("(") and text.endswith(")"):
        text = text[:-1].strip(" ,;")
    inner = re.fullmatch(r"\(([^()]*)\)|\[([^][]*)]", text)
    return " ".join((inner[1] or inner[2] or "" if inner else text).split()).strip(" ,;")
