"""A column's header, split into name, unit and qualifier."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from propcast.units import Unit, find_unit

LONGEST = 120  # characters; a longer header is a sentence, and no unit is sought in it

# A lone letter is a unit only beside its quantity: "Fixed C", "H/C" and "Pressure (P)" hold none.
_TEMPERATURE = re.compile(r"t|θ|t[a-z]|tmelt|tfus|mp|.*(temp|melt|point).*")
_VISCOSITY = re.compile(r"η|μ|ν|eta|mu|.*vis[ck].*")
_LETTERS = {"c": _TEMPERATURE, "f": _TEMPERATURE, "p": _VISCOSITY, "st": _VISCOSITY}
_WORD = re.compile(r"%|°[^\s,;:/()\[\]_]*|[^\s,;:/()\[\]_%°]+")
_PUNCTUATION = " ,;:/_()[]."


@dataclass(frozen=True)
class Header:
    """`text` is the header as written, and `group` what stands above it in a header of several rows."""

    text: str
    name: str
    unit: Unit | None = None
    qualifier: str = ""
    group: str = ""

    @property
    def key(self) -> str:
        return fold(self.name)

    @property
    def whole_key(self) -> str:
        return fold(self.name + self.qualifier)


def fold(text: str) -> str:
    """Text without case, spaces and punctuation, for comparing names."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


@lru_cache(maxsize=4096)
def parse_header(text: str, group: str = "") -> Header:
    """Split a header.

    >>> header = parse_header("C (wt% daf)")
    >>> header.name, header.unit.symbol, header.qualifier
    ('C', 'wt %', 'daf')
    """
    marked = re.sub(r"10(?=⁻?[⁰¹²³⁴-⁹])", "10^", text).replace("º", "°").replace("˚", "°")
    plain = " ".join(unicodedata.normalize("NFKC", marked).split())
    start, end, unit = _find_unit(plain)
    before, after = plain[:start], plain[end:]
    if unit and not before:
        before, after = after, ""
    name, *rest = re.split(r"(?<=.)[(\[,;]| /| at |@", re.sub(r"(?<=.)[ _]in[ _]$", "", before.strip("/ ") + " "))
    qualifier = " ".join(re.sub(r"[()\[\],;]", " ", " ".join([*rest, after])).split())
    return Header(text, name.strip(_PUNCTUATION), unit, qualifier.strip(_PUNCTUATION), group)


def _find_unit(text: str) -> tuple[int, int, Unit | None]:
    """The longest run of words that spells a unit, and where it stands. A bracketed one comes first."""
    words = list(_WORD.finditer(text)) if len(text) <= LONGEST else []
    spans = [(first.start(), last.end()) for i, first in enumerate(words) for last in words[i : i + 6]]
    spans.sort(key=lambda span: (not text[: span[0]].endswith(("(", "[")), span[0] - span[1], -span[0]))
    for start, end in spans:
        written, before, after = text[start:end], text[:start], text[end:]
        unit = find_unit(written) or find_unit(written.replace("_", "/", 1))
        if unit and _stands_as_unit(unit, written, before, after):
            return start, end, unit
    return len(text), len(text), None


def _stands_as_unit(unit: Unit, written: str, before: str, after: str) -> bool:
    if written.casefold() in ("of", "oc") and after.strip(")] "):
        return False  # "oF" for °F ends a header
    if not before:
        return "%" in written and bool(fold(after))
    if re.match(r"\)?/[^\W_]", after) or re.search(r"(?: at |@)\s*[-\d.]+\s*$", before):
        return False  # the "°C" of "°C/min", or of "viscosity at 25 °C"
    if before.endswith("/") and re.search(r"[(\[/,][^)\]]*/$", before):
        return False  # the "K" of "(Btu/K)"
    if unit.quantity == "pure number":
        return before.endswith(("(", "[")) and after.startswith((")", "]"))
    if unit.symbol == "K" and before.endswith("/") and fold(before) in ("na", "ca", "mg", "n", "p"):
        return False  # a ratio to potassium
    if written in ("C", "F") and before.endswith(("(", "[")) and after.startswith((")", "]")):
        return not re.search(r"carbon|fluor|kohl|^c\W", before, re.I)
    beside = _LETTERS.get(written.casefold())
    return beside is None or bool(beside.fullmatch(fold(re.sub(r"[ _]in[ _]$", "", before))))
