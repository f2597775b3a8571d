"""The ions, compounds and ratios that a screen combines: the user's lists, or the built-in ones."""

import json
import math
import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from rdkit import Chem

from propcast.errors import InputError
from propcast.liquids.conditions import parse_shares
from propcast.materials.structure import Species
from propcast.model_file import SHIPPED

CATIONS = [
    *(f"C{n}mim" for n in (1, 2, 3, 4, 5, 6, 7, 8, 10, 12)),
    *(family.format(n) for family in ("C{}C1C1im", "C{}Py", "Pyr1{}", "Pip1{}") for n in (2, 3, 4, 5, 6, 8)),
    *(family.format(n) for family in ("N111{}", "N222{}", "P222{}", "P444{}") for n in (3, 4, 6, 8)),
    *("N1888", "N4444", "P4441", "P66614", "S122", "S222", "cholinium"),
    *("1-allyl-3-methylimidazolium", "1-benzyl-3-methylimidazolium", "1,3-diethylimidazolium"),
    *("1-(2-hydroxyethyl)-3-methylimidazolium", "1-(2-methoxyethyl)-3-methylimidazolium"),
    *("1-(2-methoxyethyl)-1-methylpyrrolidinium", "1-butyl-3-methylpyridinium", "1-butyl-4-methylpyridinium"),
    *("4-butyl-4-methylmorpholinium", "ethylammonium", "triethylammonium", "2-hydroxyethylammonium"),
]
ANIONS = [
    *("NTf2", "FSI", "BETI", "BF4", "PF6", "OTf", "FAP", "TFA", "DCA", "TCM", "TCB", "SCN", "Cl", "Br", "I", "NO3"),
    *("HSO4", "MeSO4", "EtSO4", "MeSO3", "tosylate", "octyl sulfate", "dimethyl phosphate", "diethyl phosphate"),
    *("formate", "acetate", "propanoate", "hexanoate", "octanoate", "lactate", "glycinate", "alaninate", "prolinate"),
]
RATIOS = ["2:1", "1:1", "1:2", "1:3", "1:4"]
FORMERS_FILE = "eutectic-formers.json"
_LOCANT = r"(?:\d|\b[HNOSα-ω])['′]*"
_LISTED_NAME = re.compile(rf"(?:{_LOCANT},(?=\d|{_LOCANT}[-,)\]])|\([^()]*\)|\[[^][]*]|[^,])+")

Part = TypeVar("Part")


def formers(role: str) -> list[str]:
    """The names of the "acceptor" or "donor" compounds that are common in the public data on eutectic solvents."""
    return json.loads((SHIPPED / FORMERS_FILE).read_bytes())[role]


def element_symbols(elements: Iterable[str]) -> set[str]:
    """Symbols, from symbols or names.

    >>> sorted(element_symbols(["fluorine", "cl"]))
    ['Cl', 'F']
    """
    table = Chem.GetPeriodicTable()
    symbols = {z: table.GetElementSymbol(z) for z in range(1, 104)}
    known = {word.lower(): symbol for z, symbol in symbols.items() for word in (symbol, table.GetElementName(z))}
    try:
        return {known[element.strip().lower()] for element in listed(elements, [])}
    except KeyError as error:
        raise InputError(f"{error} is not an element. Give symbols or names, such as F or chlorine.") from error


def water_share(water: float | str) -> float:
    """A mass fraction, from a number or as it was typed.

    >>> water_share("10 wt%"), water_share(0.1)
    (0.1, 0.1)
    """
    w, *others = parse_shares(str(water), "w").tolist()
    if others or w == 1:
        raise InputError(f"Give one share of water, below 100 %; found {str(water)[:40]!r}.")
    return w


def split_names(text: str) -> list[str]:
    """The names that commas part. Those between locants or chain lengths belong to a name.

    >>> split_names("urea,1,2-propanediol, N,N-dimethylurea"), split_names("P6,6,6,14,Pyr13,Pyr14")
    (['urea', '1,2-propanediol', 'N,N-dimethylurea'], ['P6,6,6,14', 'Pyr13', 'Pyr14'])
    """
    names = [text] if text.startswith("InChI=") else _LISTED_NAME.findall(text)
    return [name.strip() for name in names if name.strip()]


def listed(given: Iterable[Any] | None, usual: list[str]) -> list[Any]:
    return usual if given is None else [given] if isinstance(given, str) else list(given)


def distinct(
    names: Iterable[str] | None,
    usual: list[str],
    role: str,
    without: set[str],
    read: Callable[[str], Part],
    species: Callable[[Part], list[Species]],
) -> dict[Part, str]:
    """Each different ion or compound that has none of the unwanted elements, with the first name given for it."""
    found: dict[Part, str] = {}
    for name in listed(names, usual):
        part = read(name)
        if not any(ion.elements & without for ion in species(part)):
            found.setdefault(part, name)
    if not found:
        raise InputError(f"No {role} is left to search. Check the list, and the elements to go without.")
    return found


def molar_ratio(ratio: Any) -> list[float]:
    try:
        amounts = [float(part) for part in (ratio.split(":") if isinstance(ratio, str) else ratio)]
    except (TypeError, ValueError):
        amounts = []
    if len(amounts) != 2 or not all(0 < amount < math.inf for amount in amounts):
        raise InputError(f"{ratio!r} is not a molar ratio of acceptor to donor. Write it as 1:2.")
    return amounts
