"""What a column's header says about a fuel: which content it holds, and on which basis."""

import re
from typing import NamedTuple

from propcast.fuels.bases import AIR_DRIED, AS_RECEIVED, ASH_FREE, DRY, UNSTATED, Basis, find_basis
from propcast.fuels.parts import ELEMENTS, MEASURED, PART_OF
from propcast.tables.headers import Header

_HEAT = "(cv|(heating|calorific|heat)value|heatcombustion)"
# The coal trade's gross and net values, with their basis.
_TRADE = {"gar": ("HHV", AS_RECEIVED), "gad": ("HHV", AIR_DRIED), "nar": ("LHV", AS_RECEIVED)}
# Qgr is the gross value, and Qb the bomb value, which is within about 0.1 MJ/kg of it.
_MEASURED = {
    "HHV": re.compile(rf"qgrv?|qb|ho|brennwert|pcs|(higher|high|gross|upper)?{_HEAT}"),
    "LHV": re.compile(rf"qnet[pv]?|hu|heizwert|pci|(lower|low|net){_HEAT}"),
}
_FILLER = {
    "content", "contents", "wt", "pct", "perc", "percent", "percentage", "mass", "basis", "in", "of", "on", "by",
    "diff", "difference", "ultimate", "elemental", "proximate", "analysis", "measured", "exp", "experimental", "mean",
}  # fmt: skip
_ANOTHER_QUANTITY = {"mol", "molar", "atomic", "sd", "std", "stdev", "error", "ratio", "yield", "g", "mg", "kg"}
_CALCULATED = {"calc", "calculated", "pred", "predicted", "est", "estimated", "model", "dulong", "boie", "milne"}
_NO_HEAT = {"low", "high", "unit", "status", "basis", "sd", "std", "error", "uncertainty", "latent", "activation"}
_ROW_NUMBER = re.compile(r"\s*n\s*[.]?\s*[°º˚#].*|\s*#\s*n\s*|\s*n[.]\s*", re.I)  # N°, Nº, N.
DRY_OR_OTHER = ("cd", "nd", "md", "sd")  # contents of the dry fuel, or cadmium, a standard deviation and so on
_FORMULA_OR_RATIO = re.compile(r"\b[A-Za-z]{1,2}\d|[/:+]")  # H2O, C14, H/O
_OVEN = re.compile(r"(?:\bat|\bbei|@)?\s*\d{3} ?[°º]? ?C\b")  # Ash at 550 °C
_SUFFIX = re.compile(r"(.+?)(ad|ar|daf|db|dry|wet|wb|adb|arb|waf|wf|d)")
_MOISTURE = {AIR_DRIED: r"inherent|residual|analytical|^im$", AS_RECEIVED: r"total|^mt$|^tm$"}
_DRY_MATTER = re.compile(r"(?:drymatter|drysolids|totalsolids)(?:content)?|dm|ts|trocken(?:masse|substanz)")
_IGNITION_LOSS = re.compile(
    r"(?:loi|loss ignition|ignition loss|t?vs|volatile solids|om|organic matter|glühverlust"
    r"|(?P<of_dry>o[dt]m|ots|organic dry matter))"
    r"(?: (?P<basis>.+))?"
)
_LIKE = {
    part: re.compile(pattern)
    for part, pattern in {
        "moisture": r"moist.*|water|wetness|hum[ie]d.*|.*feucht.*|wasser.*|umid.*|mc|lod|solids|dm|dryness",
        "ash": r"ash|ashes|asche.*|cendres?|cenizas?|minerals?",
        "VM": r"volatil.*|vm|flüchtig.*",
        "FC": r"fixed|fc",
        "C": r"carbon|toc",
        "H": r"hydrogen",
        "N": r"nitrogen|tkn",
        "S": r"sul[fp]h?ur",
        "O": r"oxygen",
        "Cl": r"chlorine|chloride",
    }.items()
}
_NO_CONTENT = _ANOTHER_QUANTITY - {"g", "mg", "kg"} | {
    "basis", "fusion", "melting", "temperature", "softening", "deformation", "soluble", "extractives", "recovery",
    "retention", "conversion", "emission", "dioxide", "gas", "uncertainty", "method",
}  # fmt: skip
_IN_TITLE = re.compile(r"as.received|air.dr(?:y|ied)|dry,? (?:and )?ash.free|\bdaf\b|\b(?:dry|wet) basis", re.I)


class Meaning(NamedTuple):
    """`part` is a key of PARTS, or one of MEASURED. A `doubtful` header may be something else: Cd, A, M."""

    part: str
    basis: Basis
    doubtful: bool = False


def meaning(header: Header) -> Meaning | None:
    """What a header holds, if that is part of a fuel analysis.

    >>> from propcast.tables.headers import parse_header
    >>> [meaning(parse_header(text)).part for text in ("St,ad", "Vdaf")], meaning(parse_header("Carbon yield"))
    (['S', 'VM'], None)
    """
    if _ROW_NUMBER.fullmatch(header.text):
        return None
    if header.key in _TRADE:
        return Meaning(*_TRADE[header.key])
    if header.key == "ts" and (basis := stated_basis(header, "S")) in (AIR_DRIED, DRY, ASH_FREE):
        return Meaning("S", basis)  # total sulfur; total solids have no such basis
    if is_dry_matter(header):
        return Meaning("moisture", UNSTATED, doubtful=True)
    if (of_solids := ignition_basis(header)) is not None:
        return Meaning("ash", of_solids, doubtful=True)
    words = ["water"] if header.key == "h2o" else _words(_OVEN.sub(" ", header.name))
    named = None if header.key != "h2o" and _FORMULA_OR_RATIO.search(header.name) else _named(words)
    qualifiers = set(_words(header.qualifier))
    if named is None or qualifiers & _ANOTHER_QUANTITY or (named.part in MEASURED and qualifiers & _CALCULATED):
        return None
    if "basis" in words and named.basis == UNSTATED:  # "Moisture basis" gives each row's basis
        return None
    quantities = ("heating value",) if named.part in MEASURED else ("percentage", "pure number")
    if header.unit and header.unit.quantity not in quantities and not names_oven(header):
        return None
    # Nothing would show these two to be fractions, and a fraction of moisture is as often of the dry mass as not.
    in_fractions = header.unit.quantity == "pure number" if header.unit else "fraction" in _words(header.text)
    if in_fractions and named.part in ("moisture", "ash"):
        return None
    # The brackets come first: that is where the user corrects a header's basis.
    bracketed = basis_in(header.qualifier) != UNSTATED
    basis = stated_basis(header, named.part) if bracketed or named.basis == UNSTATED else named.basis
    bare = header.key in ("a", "v", "m", "w", "tm", "h2o") and basis == UNSTATED
    part = "LHV" if named.part == "HHV" and qualifiers & {"net", "lower"} else named.part
    return Meaning(part, basis, named.doubtful or bare)


def resembles(header: Header, part: str) -> bool:
    """Whether a header that was not understood may yet hold a part of the analysis.

    >>> from propcast.tables.headers import parse_header
    >>> [resembles(parse_header(text), "ash") for text in ("Total ash after ignition", "Ash fusion (°C)", "Cash")]
    [True, False, False]
    """
    words = set(_words(header.text))
    plain = header.unit is None or header.unit.quantity in ("percentage", "pure number") or names_oven(header)
    if not header.name or not plain or words & _NO_CONTENT or (part != "moisture" and re.search("[/:]", header.name)):
        return False
    symbol = part in ELEMENTS and re.match(rf"{part}(?:[ _]?(?:org|tot)|[ _](?:fuel|sample|value|avg))", header.name)
    return bool(symbol or (part in _LIKE and any(map(_LIKE[part].fullmatch, words))))


def is_dry_matter(header: Header) -> bool:
    """Whether a column gives the moisture by what is left without it, as farm and sludge laboratories do."""
    in_percent = header.unit is None or header.unit.quantity == "percentage"
    return in_percent and bool(_DRY_MATTER.fullmatch(header.key))


def ignition_basis(header: Header) -> Basis | None:
    """The basis of a column that gives the ash by the solids that burn (LOI, volatile solids); None for any other."""
    in_percent = header.unit is None or header.unit.quantity == "percentage" or names_oven(header)
    if not in_percent or _ANOTHER_QUANTITY & set(_words(header.qualifier)):
        return None
    words = _words(_OVEN.sub(" ", header.name))
    found = _IGNITION_LOSS.fullmatch(" ".join(word for word in words if word not in _FILLER))
    if found and found["of_dry"]:
        return DRY
    if found and found["basis"]:
        return find_basis(found["basis"])
    return stated_basis(header, "ash") if found else None


def resembles_heat(header: Header) -> bool:
    """Whether a header that was not understood may yet hold a measured heating value."""
    in_heat_unit = header.unit is not None and header.unit.quantity == "heating value"
    named = any(_part(word) in MEASURED for word in _words(f"{header.group} {header.name}") if len(word) > 2)
    return (in_heat_unit or named) and not (_CALCULATED | _NO_HEAT).intersection(_words(header.text))


def names_oven(header: Header) -> bool:
    """Whether the header's unit is that of the oven's temperature, as in "Ash (815 °C)"."""
    return bool(re.search(r"\d{3} ?°C", header.text)) and header.unit is not None and header.unit.symbol == "°C"


def stated_basis(header: Header, part: str) -> Basis:
    """The basis in a header's brackets or above it. For the moisture, DRY means that it is per dry mass."""
    basis = basis_in(header.qualifier)
    if basis != UNSTATED:
        return basis
    above = basis_in(header.group)
    if part != "moisture":
        return above
    implied = [code for code, words in _MOISTURE.items() if re.search(words, header.key)]
    return next((code for code in (*implied, above) if code in _MOISTURE), UNSTATED)


def basis_in(text: str) -> Basis:
    """The basis that a header's words name. The longest run of words counts, so "dry ash free" is not "dry"."""
    words = _words(text)[:30]
    runs = ("".join(words[i : i + size]) for size in (4, 3, 2, 1) for i in range(len(words) - size + 1))
    found = (find_basis(run) for run in runs if len(run) > 1 or len(words) == 1)
    return next((code for code in found if code is not None), UNSTATED)


def title_basis(title: str) -> Basis:
    """The basis that the text above a table names, if it names just one."""
    named = {basis_in(phrase) for phrase in _IN_TITLE.findall(title)}
    return named.pop() if len(named) == 1 else UNSTATED


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.casefold())


def _named(words: list[str]) -> Meaning | None:
    """A name, with a basis after it, before it or joined to it."""
    words = [word for word in words if word not in _FILLER] or words
    for cut in range(len(words), 0, -1):
        for name, rest in ((words[:cut], words[cut:]), (words[-cut:], words[:-cut])):
            part, basis = _part("".join(name)), find_basis("".join(rest)) if rest else UNSTATED
            if part and basis is not None:
                return Meaning(part, basis)
    joined = _SUFFIX.fullmatch("".join(words))
    if joined and (part := _part(joined[1])):
        return Meaning(part, basis_in(joined[2]), doubtful=joined[0] in DRY_OR_OTHER)
    # A moisture that went unnoticed would make a moist analysis pass for a dry one.
    if "moisture" in words and not {"free", "surface", "loss"}.intersection(words):
        return Meaning("moisture", basis_in(" ".join(words)), doubtful=not {"inherent", "residual"}.intersection(words))
    return None


def _part(name: str) -> str | None:
    return PART_OF.get(name) or next((part for part, names in _MEASURED.items() if names.fullmatch(name)), None)
