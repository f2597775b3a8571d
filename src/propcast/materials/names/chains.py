"""Carbon chains and rings named by a stem and a suffix: butyl, prop-2-enyl, butane-1,4-diol, decanoic acid."""

import re
from collections.abc import Iterable

from propcast.materials.names.vocabulary import Word

_TEENS = ["undec", "dodec", "tridec", "tetradec", "pentadec", "hexadec", "heptadec", "octadec", "nonadec"]
STEMS = ["meth", "eth", "prop", "but", "pent", "hex", "hept", "oct", "non", "dec", *_TEENS, "icos", "henicos", "docos"]
STEMS += ["tricos", "tetracos", "pentacos", "hexacos", "heptacos", "octacos", "nonacos", "triacont"]
_LENGTHS = {stem: length for length, stem in enumerate(STEMS, 1)} | {"eicos": 20}
MULTIPLIERS = {"mono": 1, "di": 2, "bis": 2, "tri": 3, "tris": 3, "tetra": 4, "tetrakis": 4} | {
    f"{stem}a": length for length, stem in enumerate(STEMS[4:21], 5)
}
TIMES = {count: word for word, count in MULTIPLIERS.items() if word[-1] != "s"} | {1: ""}


def any_of(texts: Iterable[str]) -> str:
    """A pattern for any of these words, the longest first."""
    return "(?:" + "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) + ")"


STEM = any_of(_LENGTHS)
_NUMBERS = r"\d{1,2}(?:,\d{1,2})*"
# What each suffix hangs on its carbon. "*" is the bond to the parent.
_SUFFIXES = {
    "substituents": {"yl": "*", "oxy": "O*", "oyl": "=O)(*", "sulfonyl": "S(=O)(=O)*"},
    "cations": {"aminium": "[NH3+]", "ammonium": "[NH3+]"},
    "anions": {},
    "compounds": {
        "oicacid": "=O)(O",
        "carboxylicacid": "C(=O)O",
        "sulfonicacid": "S(=O)(=O)O",
        "ol": "O",
        "thiol": "S",
        "one": "=O",
        "al": "=O",
        "amine": "N",
        "amide": "=O)(N",
        "nitrile": "#N",
        "": "",
    },
}
_AT_THE_END = {"oyl", "al", "oicacid", "amide", "nitrile"}
_CHAIN = (
    rf"(?P<early>{_NUMBERS})?N?(?P<ring>cyclo)?(?P<stem>{STEM})"
    rf"(?:(?P<saturated>an)|a?(?P<bonds>{_NUMBERS})?(?P<bond_count>di|tri)?(?P<unsaturated>en|yn))?e?"
    rf"(?P<places>{_NUMBERS})?(?P<count>di|tri|tetra?|penta?|hexa?)?(?P<suffix>%s)$"
)
_COUNTS = MULTIPLIERS | {"tetr": 4, "pent": 5, "hex": 6, None: 1}


def chain(kind: str, key: str) -> tuple[str, Word] | None:
    """The text before the chain that ends a squashed name, and that chain as a parent.

    >>> chain("compounds", "2methyl2,4pentanediol")
    ('2methyl', Word(name='', smiles='CC(O)CC(O)C', locants='1 2 - 3 4 - 5', sites=''))
    """
    match = re.search(_CHAIN % any_of(_SUFFIXES[kind]), key) if _SUFFIXES[kind] else None
    if not match or not (match["saturated"] or match["unsaturated"] or match["suffix"] in ("yl", "oxy")):
        return None
    length, suffix, count = _LENGTHS[match["stem"]], match["suffix"], _COUNTS[match["count"]]
    early, bonds, places = (_numbers(match[group]) for group in ("early", "bonds", "places"))
    if early and match["unsaturated"] and not bonds:
        bonds, early = early, []
    if early and (places or not suffix):
        return None
    if match["unsaturated"] and not bonds and (length == 2 or (not suffix and (length == 3 or match["ring"]))):
        bonds = [1]
    places = places or early or _usual_places(suffix, count, length, bool(match["ring"]))
    if len(bonds) != (_COUNTS[match["bond_count"]] if match["unsaturated"] else 0) or len(places) != count:
        return None
    if not all(1 <= place <= length for place in places + [bond + 1 for bond in bonds] + bonds):
        return None
    if (match["ring"] and length < 3) or (suffix == "yl" and count > 1):
        return None
    bond = "=" if match["unsaturated"] == "en" else "#"
    group = _SUFFIXES[kind][suffix]
    return key[: match.start()], _draw(length, bool(match["ring"]), dict.fromkeys(bonds, bond), places, group)


def _numbers(text: str | None) -> list[int]:
    return [int(number) for number in text.split(",")] if text else []


def _usual_places(suffix: str, count: int, length: int, ring: bool) -> list[int]:
    """Where a suffix without locants stands, if custom leaves no doubt."""
    if count == 1:
        return [] if suffix == "one" and not ring else [1]
    return [1, length] if count == 2 and (suffix in _AT_THE_END or length == 2) else []


def _draw(length: int, ring: bool, bonds: dict[int, str], places: list[int], group: str) -> Word:
    smiles, locants, primes = "", [], ""
    for place in range(1, length + 1):
        smiles += "C1" if ring and place in (1, length) else "C"
        locants.append(str(place))
        for _ in range(places.count(place) if group else 0):
            smiles += f"({group})"
            for atom in re.findall(r"\[.*?]|[A-Z*]", group):
                locants.append(f"N{primes}" if "N" in atom else "-")
            primes += "'"
        smiles += bonds.get(place, "")
    if length == 1:
        sites = "1 1 1 1"
    elif not group and not bonds and (ring or length == 2):
        sites = "1"  # every place is alike
    elif "*" in group and not ring and places == [1]:
        sites = f"~{length}"  # "hydroxyethyl" and "sulfobutyl" carry their group at the far end
    else:
        sites = ""
    return Word("", smiles, " ".join(locants), sites)
