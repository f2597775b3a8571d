"""A column's header, split into name, unit and qualifier."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache

from propcast.tables.scales import has_stray_power, without_scale
from propcast.units import Unit, find_unit, with_carets

LONGEST = 120  # characters; a longer header is a sentence, and no unit is sought in it

BASIS = re.compile(
    r"(?<![a-z])(?:a\.?r\.?|a\.?d\.?b?|d\.?b?\.?|w\.?b\.?|daf|dry|wet|as.received|air.dr(?:y|ied))(?![a-z])", re.I
)

# A lone letter is a unit only beside its quantity: "Fixed C", "H/C" and "Pressure (P)" hold none.
_TEMPERATURE = re.compile(r"t|θ|t[a-z]|tmelt|tfus|mp|.*(temp|melt|point).*")
_VISCOSITY = re.compile(r"η|μ|ν|eta|mu|.*vis[ck].*")
_LETTERS = {"c": _TEMPERATURE, "f": _TEMPERATURE, "p": _VISCOSITY, "st": _VISCOSITY}
_WORD = re.compile(r"%|°[^\s,;:/()\[\]_]*|[^\s,;:/()\[\]_%°]+")
_PUNCTUATION = " ,;:/_()[]."
# A raised letter after a single capital is a basis, as in Cᵃ.
_FOOTNOTE = re.compile(r"(?:(?<=[a-z]{2})|(?<=[)\]α-ω%]))[ᵃᵇᶜ]|(?<=[)\]]) ?[*†‡]+$")
_ROW_NUMBER = re.compile(r"n\.? ?°\.?(?: .*)?|n\.o", re.I)


@dataclass(frozen=True)
class Header:
    """`text` is the header as written, and `group` what stands above it in a header of several rows.

    A logarithm or a power of ten is part of the `unit`. Where there is no unit, it is the `scale`, a unit of pure
    numbers. The `name` keeps what tells such a column from a plain one, and `subject` is the name without that.
    """

    text: str
    name: str
    unit: Unit | None = None
    qualifier: str = ""
    group: str = ""
    scale: Unit | None = None
    subject: str = ""

    @property
    def key(self) -> str:
        return fold(self.subject or self.name)

    @property
    def whole_key(self) -> str:
        return self.key + fold(self.qualifier)


def fold(text: str) -> str:
    """Text without case, spaces and punctuation, for comparing names."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


@lru_cache(maxsize=4096)
def parse_header(text: str, group: str = "") -> Header:
    """Split a header.

    >>> header = parse_header("C (wt% daf)")
    >>> header.name, header.unit.symbol, header.qualifier
    ('C', 'wt %', 'daf')
    >>> [parse_header(text).unit.symbol for text in ("10³ η/Pa s", "ln(η/cP)")]
    ['1e-3 Pa·s', 'ln(cP)']
    """
    marked = with_carets(text).replace("º", "°").replace("˚", "°")
    plain = " ".join(unicodedata.normalize("NFKC", _FOOTNOTE.sub("", marked)).split())
    if _ROW_NUMBER.fullmatch(plain):
        return Header(text, "number", group=group)
    header = _split(text, plain, group)
    rest, form = without_scale(plain) if len(plain) <= LONGEST else (plain, "")
    if not form:
        return header
    inner = _split(text, rest, group)
    logged = form.startswith("l")
    name = f"{form.partition('(')[0]} {inner.name}" if logged else inner.name if inner.unit else header.name
    if inner.unit and (unit := find_unit(form.format(inner.unit.symbol))):
        return replace(inner, name=name, unit=unit, subject=inner.name)
    if inner.unit or not inner.key or (logged and re.fullmatch("[a-v]", inner.key)):
        return header  # log P and log S are descriptors, not a pressure and sulfur
    return replace(inner, name=name, scale=find_unit(form.format("1")), subject=inner.name)


def amended(header: Header, words: str) -> Header:
    """A header with the unit, the basis or both that the user gave it. What they leave unsaid stays.

    >>> header = amended(parse_header("C (daf)"), "%")
    >>> header.unit.symbol, header.qualifier
    ('%', 'daf')
    """
    added = parse_header(f"{header.subject or header.name or 'column'} ({words})")
    unit = added.unit or find_unit(words)
    if BASIS.search(added.qualifier):  # it replaces one in the name, as in C_ar
        header = replace(header, name=re.sub(rf"[ _,.-]+{BASIS.pattern}$", "", header.name, flags=re.I))
    if unit is None:
        return replace(header, qualifier=added.qualifier, scale=added.scale or header.scale)
    # Beside no unit, a qualifier that is no basis is rather a unit that was not understood.
    kept = header.qualifier if header.unit or BASIS.search(header.qualifier) else ""
    kept = re.sub(r"\bmol\b ?", "", "" if has_stray_power(kept) else kept)
    if header.scale and not unit.base and not unit.symbol.startswith("1e"):
        unit = find_unit(re.sub(r"(?<=[ (])1\b", unit.symbol, header.scale.symbol)) or unit
    return Header(header.text, header.subject or header.name, unit, added.qualifier or kept, header.group)


def _split(text: str, plain: str, group: str) -> Header:
    start, end, unit = _find_unit(plain)
    before, after = plain[:start], plain[end:]
    if unit and not before:
        before, after = after, ""
    name, *rest = re.split(r"(?<=.)[(\[,;]| /| at |@", re.sub(r"(?<=.)[ _]in[ _]$", "", before.strip("/ ") + " "))
    by_mole = "mol" if unit and unit.quantity == "mole percentage" else ""
    qualifier = " ".join(re.sub(r"[()\[\],;]", " ", " ".join([*rest, by_mole, after])).split())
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
    if unit.symbol.endswith("fraction") or unit.base:
        return False  # these words belong to the name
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
