"""Abbreviations of whole families of ions, such as C4mim, Pyr14, P6,6,6,14 and C8SO4, spelt out as names."""

import re
from collections.abc import Iterator
from itertools import product

from propcast.materials.names.chains import STEMS

# Each short form of a side chain. "" is hydrogen.
_SHORT = {
    "m": ["methyl"],
    "me": ["methyl"],
    "e": ["ethyl"],
    "et": ["ethyl"],
    "p": ["propyl", "pentyl"],
    "pr": ["propyl"],
    "b": ["butyl"],
    "bu": ["butyl"],
    "pe": ["pentyl"],
    "pent": ["pentyl"],
    "h": ["hexyl", ""],
    "hx": ["hexyl"],
    "hex": ["hexyl"],
    "hp": ["heptyl"],
    "hept": ["heptyl"],
    "o": ["octyl"],
    "oc": ["octyl"],
    "oct": ["octyl"],
    "dec": ["decyl"],
    "dd": ["dodecyl"],
    "a": ["allyl"],
    "v": ["vinyl"],
    "bz": ["benzyl"],
    "bn": ["benzyl"],
    "ph": ["phenyl"],
    "moe": ["(2-methoxyethyl)"],
    "eoe": ["(2-ethoxyethyl)"],
    "mom": ["(methoxymethyl)"],
    "meoe": ["(2-methoxyethyl)"],
    "meoet": ["(2-methoxyethyl)"],
    "coc2": ["(2-methoxyethyl)"],
    "c1oc2": ["(2-methoxyethyl)"],
    "c2oc1": ["(2-methoxyethyl)", "(ethoxymethyl)"],
    "c2oc2": ["(2-ethoxyethyl)"],
    "all": ["allyl"],
    "ipr": ["isopropyl"],
    "ic3": ["isopropyl"],
    "ib": ["isobutyl"],
    "ic4": ["isobutyl"],
    "ae": ["(2-aminoethyl)"],
    "ap": ["(3-aminopropyl)"],
    "cp": ["(3-cyanopropyl)"],
    "bso3h": ["(4-sulfobutyl)"],
    "hso3b": ["(4-sulfobutyl)"],
} | {short: ["(2-hydroxyethyl)"] for short in ("hoe", "ohe", "hoet", "etoh", "heo")}
_SIDE = rf"(?:c\d\d?(?:oh|cn|nh2|so3h|och2)?|(?:ho|oh|cn|nc)c\d\d?|{'|'.join(sorted(_SHORT, key=len, reverse=True))})"
_END_GROUPS = {"oh": "hydroxy", "ho": "hydroxy", "cn": "cyano", "nc": "cyano", "nh2": "amino", "so3h": "sulfo"}
_METHYL = "(?:m|me|c1)"
_RINGS = {"pyrr?o?|pl": "pyrrolidinium", "pip": "piperidinium", "mor(?:ph?)?": "morpholinium"}
# Each pattern's groups are side chains, which fill the names in order.
_CATIONS = [
    (rf"({_SIDE})(?:{_METHYL}{{2}}|dm|m2)im?", ["1-{}-2,3-dimethylimidazolium"]),
    (rf"c1c1({_SIDE})im", ["1-{}-2,3-dimethylimidazolium"]),
    (rf"({_SIDE})mi", ["1-{}-3-methylimidazolium"]),
    (r"h(c\d\d?)im|(?!c21)(c\d\d?)h?im", ["1-{}imidazolium"]),
    (rf"({_SIDE})({_SIDE})im", ["1-{}-3-{}imidazolium"]),
    (r"\((c\d\d?)\)2im", ["1-{0}-3-{0}imidazolium"]),
    (rf"n?({_SIDE})py", ["1-{}pyridinium"]),
    (rf"({_SIDE})pyr", ["1-{}pyridinium", "1-{}pyrrolidinium"]),
    (rf"({_SIDE})(?:dmap|4dmapy)", ["1-{}-4-(dimethylamino)pyridinium"]),
    (rf"({_SIDE})dabco", ["1-{}-1,4-diazabicyclo[2.2.2]octanium"]),
    (rf"(?!h)({_SIDE})dbu", ["8-{}-1,8-diazabicyclo[5.4.0]undec-7-enium"]),
    (rf"({_SIDE})iquin?", ["2-{}isoquinolinium"]),
    (rf"({_SIDE})quin", ["1-{}quinolinium"]),
    *[(rf"1?({_SIDE})(?:{n}{_METHYL}|m{n})py|{n}({_SIDE})mpy", [f"1-{{}}-{n}-methylpyridinium"]) for n in (2, 3, 4)],
    (
        rf"({_SIDE}){_METHYL}py|m({_SIDE})py",
        ["1-{}-3-methylpyridinium", "1-{}-4-methylpyridinium", "1-{}-1-methylpyrrolidinium"],
    ),
    *[(rf"({_SIDE})({_SIDE})(?:{short})", [f"N-{{}}-N-{{}}{ring}"]) for short, ring in _RINGS.items()],
    (rf"({_SIDE})4n|n({_SIDE})4", ["tetra{}ammonium"]),
    (rf"({_SIDE})4p|p({_SIDE})4", ["tetra{}phosphonium"]),
    (rf"({_SIDE})3nh|hn({_SIDE})3", ["tri{}ammonium"]),
    (rf"({_SIDE})3({_SIDE})n|n({_SIDE})3({_SIDE})", ["tri{}{}ammonium"]),
    (rf"({_SIDE})3({_SIDE})p|p({_SIDE})3({_SIDE})", ["tri{}{}phosphonium"]),
    (rf"({_SIDE})({_SIDE})3n", ["{}tri{}ammonium"]),
    (rf"({_SIDE})({_SIDE})3p", ["{}tri{}phosphonium"]),
    (rf"({_SIDE})3s", ["tri{}sulfonium"]),
    (rf"({_SIDE})nh3", ["{}ammonium"]),
]
_ANIONS = [
    (rf"(?!h)({_SIDE})(?:so4|oso3)", ["{} sulfate"]),
    (r"(c\d\d?|me|et|pr|bu|oct|ph)so3", ["{}sulfonate"]),
    (r"(me|et|bu)2po4|\((me|et|bu|c\d)o\)2po2", ["di{} phosphate"]),
]
_START = rf"[\d(hmnop]|{_SIDE}|et|bu"  # of every pattern above, which take 10 ms to compile
_CENTRES = {"n": ("ammonium", 4), "p": ("phosphonium", 4), "s": ("sulfonium", 3)}
_RING_CENTRES = {"pyr": "pyrrolidinium", "pyrr": "pyrrolidinium", "py": "pyrrolidinium", "p": "pyrrolidinium"}
_RING_CENTRES |= {"pip": "piperidinium", "pp": "piperidinium", "mor": "morpholinium", "im": "imidazolium"}
_NUMBERED = {"h": "", "0": "", "2oh": "(2-hydroxyethyl)", "2o1": "(2-methoxyethyl)", "2o2": "(2-ethoxyethyl)"}
_NUMBERED |= {"1o1": "(methoxymethyl)", "3oh": "(3-hydroxypropyl)", "bz": "benzyl", "a": "allyl"}
_NUMBERED |= {"101": "(methoxymethyl)", "201": "(2-methoxyethyl)", "202": "(2-ethoxyethyl)"}  # a zero for the O
_NUMBERED |= {"i3": "isopropyl", "i4": "isobutyl"}
_NUMBERED |= {str(length): f"{stem}yl" for length, stem in enumerate(STEMS[:22], 1)}
_LONG_CHAINS = {f"{stem}yl" for stem in STEMS[9:]}
_RARE_CHAINS = {"undecyl", "nonadecyl", "henicosyl"}
_ALKYL_FORMULA = re.compile(r"c(\d\d?)?h(\d\d?)")
_LONGEST = 24


def spelt_out(key: str, sign: int) -> list[str]:
    """Every name that a squashed abbreviation of a cation (+1) or an anion (-1) can stand for.

    >>> spelt_out("c12mim", +1), spelt_out("p66614", +1)
    (['1-dodecyl-3-methylimidazolium'], ['trihexyl(tetradecyl)phosphonium'])
    """
    key = key.lower()
    if len(key) > _LONGEST:
        return []
    if sign > 0:
        key = re.sub(r"\((c\d\d?)\)(?=[34][nps])", r"\1", _ALKYL_FORMULA.sub(_by_length, key))
    if names := _numbered(key) or _twin_rings(key) if sign > 0 else _from_formula(key):
        return names
    if not re.match(_START, key):
        return []
    for pattern, templates in _CATIONS if sign > 0 else _ANIONS:
        if match := re.fullmatch(pattern, key):
            choices = product(*(_side_chains(short) for short in match.groups() if short))
            return [_without_hydrogen(template.format(*sides)) for sides in choices for template in templates]
    return []


def _by_length(formula: re.Match[str]) -> str:
    """C4 for C4H9."""
    carbons = int(formula[1] or 1)
    return f"c{carbons}" if int(formula[2]) == 2 * carbons + 1 else formula[0]


def _without_hydrogen(name: str) -> str:
    """A name without the locants that were left with no substituent."""
    return re.sub(r"^1--3-|^N--N-", "1-", name).replace("-3-imid", "imid").replace("1--", "").replace("1-pyr", "pyr")


def _side_chains(short: str) -> list[str]:
    if short in _SHORT:
        return _SHORT[short]
    before, digits, after = re.split(r"c(\d\d?)", short, maxsplit=1)
    if not 1 <= int(digits) <= len(STEMS):
        return []
    alkyl = f"{STEMS[int(digits) - 1]}yl"
    if after == "och2":
        return [f"({alkyl}oxymethyl)"]
    return [f"({digits}-{_END_GROUPS[before or after]}{alkyl})" if before or after else alkyl]


def _numbered(key: str) -> list[str]:
    """A centre and the lengths of its chains: N1114, P6,6,6,14, Pyr14, N111(2OH)."""
    match = re.fullmatch(r"([a-z]+?)\(?([\dh][\da-z,.()]*)", key)
    if not match:
        return []
    centre, lengths = match[1], re.sub(r"[.()]", ",", match[2]).strip(",")
    names = []
    if centre in _CENTRES:
        parent, count = _CENTRES[centre]
        names = [_joined([side for side in sides if side]) + parent for sides in _readings(lengths, count)]
    if not names and centre in _RING_CENTRES and (centre != "p" or re.fullmatch(r"1,?[2-8]", lengths)):
        ring, readings = _RING_CENTRES[centre], _readings(lengths, 2)
        names = ["-".join(f"N-{side}" for side in reversed(sides) if side) + ring for sides in readings]
        if key in ("py10", "pyr10", "py12", "py16", "py18"):
            names.append(f"1-{_NUMBERED[lengths]}pyridinium")  # surfactants are named by their one chain
    return names


def _readings(lengths: str, count: int) -> list[list[str]]:
    """The ways to cut digits into `count` chains.

    Without commas, nobody writes a rare chain, two unlike long chains, or a proton's 0 after a 1. Three like
    chains and a fourth are so usual that they settle N22212.
    """
    readings = list(_cuts(lengths, count))
    if lengths.count(",") < count - 1:
        readings = [sides for sides in readings if len(_LONG_CHAINS.intersection(sides)) < 2]
    likely = [sides for sides in readings if _RARE_CHAINS.isdisjoint(sides) and not ("" in sides and "10" in lengths)]
    return [sides for sides in likely if max(map(sides.count, sides)) > 2] or likely or readings


def _cuts(lengths: str, count: int) -> Iterator[list[str]]:
    if not count or not lengths:
        if not count and not lengths:
            yield []
        return
    for size in range(1, min(3, len(lengths)) + 1):
        if lengths[:size] in _NUMBERED:
            yield from ([_NUMBERED[lengths[:size]], *rest] for rest in _cuts(lengths[size:].lstrip(","), count - 1))


def _joined(sides: list[str]) -> str:
    """Substituents as one prefix, such as trihexyl(tetradecyl)."""
    text = ""
    for side in dict.fromkeys(sides):
        times = sides.count(side)
        if side.startswith("(") or (side == "decyl" and times > 2):
            text += ["", "bis", "tris", "tetrakis"][times - 1] + f"({side.strip('()')})"
        else:
            text += (
                f"({side})" if times == 1 and side.endswith("decyl") else ["", "di", "tri", "tetra"][times - 1] + side
            )
    return text


def _twin_rings(key: str) -> list[str]:
    """Two rings on one chain: C4(MIm)2."""
    rings = {
        "mim": "3-methylimidazolium",
        "c1im": "3-methylimidazolium",
        "bim": "3-butylimidazolium",
        "py": "pyridinium",
    }
    rings |= dict.fromkeys(("mpyr", "mpyrr"), "1-methylpyrrolidinium")
    match = re.fullmatch(r"c(\d\d?)\((\w+)\)2", key)
    if not match or match[2] not in rings or not 1 <= int(match[1]) <= len(STEMS):
        return []
    return [f"1,{match[1]}-bis({rings[match[2]]}-1-yl){STEMS[int(match[1]) - 1]}ane"]


def _from_formula(key: str) -> list[str]:
    """An alkyl or perfluoroalkyl formula on an acid group: C7H15COO, C4F9SO3, C2H5OSO3, C3COO."""
    match = re.fullmatch(r"c(\d\d?)?(?:([hf])(\d\d?))?(coo|co2|so3|so4|oso3|bf3)", key)
    if not match or not (match[1] or match[2]):
        return []
    length, fluorinated = int(match[1] or 1), "perfluoro" * (match[2] == "f")
    if not 1 <= length < len(STEMS) or (match[3] and int(match[3]) != 2 * length + 1):
        return []
    if match[4] in ("coo", "co2"):
        return [f"{fluorinated}{STEMS[length]}anoate"]
    ending = {"so3": "anesulfonate", "bf3": "yltrifluoroborate"}.get(match[4], "yl sulfate")
    return [f"{fluorinated}{STEMS[length - 1]}{ending}"]
