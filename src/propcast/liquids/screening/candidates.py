"""The liquids that a screen searches: every cation with every anion, or every acceptor with every donor."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any, TypeVar

import numpy as np
from rdkit import Chem

from propcast import limits
from propcast.arrays import Floats, Indices
from propcast.errors import InputError, MaterialError
from propcast.liquids import routing
from propcast.liquids.engine.curves import Curves
from propcast.liquids.engine.estimate import estimate
from propcast.liquids.engine.inputs import Compositions
from propcast.liquids.engine.storage import shipped
from propcast.liquids.estimates import Estimates
from propcast.liquids.query import Liquids, Query
from propcast.materials.material import Material, mixture
from propcast.materials.resolver import resolve_component, resolve_ion
from propcast.materials.scope import check_liquid
from propcast.materials.structure import Species
from propcast.properties import Property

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
ACCEPTORS = [
    *("choline chloride", "betaine", "tetraethylammonium chloride", "tetrapropylammonium bromide"),
    *("tetrabutylammonium chloride", "tetrabutylammonium bromide", "benzyltrimethylammonium chloride"),
    *("methyltriphenylphosphonium bromide", "methyltrioctylammonium chloride", "menthol", "thymol", "lidocaine"),
]
DONORS = [
    *("urea", "acetamide", "ethylene glycol", "diethylene glycol", "triethylene glycol", "1,2-propanediol"),
    *("1,4-butanediol", "glycerol", "xylitol", "glucose", "phenol", "ethanolamine", "acetic acid", "lactic acid"),
    *("levulinic acid", "malonic acid", "malic acid", "octanoic acid", "decanoic acid", "dodecanoic acid"),
]
RATIOS = ["2:1", "1:1", "1:2", "1:3", "1:4"]

Part = TypeVar("Part")


@dataclass(frozen=True)
class Candidates:
    """`estimates` gives a property of each at one T and P. `labels` gives the names and structures of some."""

    estimates: Callable[[Property, float, float], Estimates]
    labels: Callable[[Indices], tuple[Sequence[str], Sequence[str]]]
    molar_mass: Floats


def salts(cations: Iterable[str] | None, anions: Iterable[str] | None, without: set[str]) -> Candidates:
    """Every pair. No material is made for each, which would take longer than predicting."""
    positive = _distinct(cations, CATIONS, "cation", without, lambda name: resolve_ion(name, +1), lambda ion: [ion])
    negative = _distinct(anions, ANIONS, "anion", without, lambda name: resolve_ion(name, -1), lambda ion: [ion])
    limits.check(len(positive) * len(negative), limits.SCREENED_SALTS, "pairs of ions", "Shorten the lists.")
    for cation, name in positive.items():
        if "C" not in cation.elements:
            raise MaterialError(f"The cation {name!r} is inorganic; its salts are not ionic liquids.")
    species = [*positive, *negative]
    slots = np.indices((len(positive), len(negative))).reshape(2, -1).T + np.array([0, len(positive)])
    charges = np.array([abs(ion.charge) for ion in species])[slots]
    counts = charges[:, ::-1] // np.gcd(*charges.T)[:, None]
    liquids = Compositions(species, slots, counts.astype(float))
    molar_mass = (np.array([ion.molar_mass for ion in species])[slots] * counts).sum(axis=1)

    def labels(rows: Indices) -> tuple[Sequence[str], Sequence[str]]:
        most = int(counts.max()) + 1
        names = [f"[{name.strip('[]')}]" for name in (*positive.values(), *negative.values())]
        spelt = np.array([[name + str(count) * (count > 1) for count in range(most)] for name in names], object)
        drawn = np.array([[".".join([ion.smiles] * count) for count in range(most)] for ion in species], object)
        (cation, anion), (cation_smiles, anion_smiles) = (
            texts[slots[rows], counts[rows]].T for texts in (spelt, drawn)
        )
        return cation + anion, cation_smiles + "." + anion_smiles

    @cache
    def curves(property: Property) -> Curves:
        return shipped("il", property.name).curves_of(liquids)

    def estimates(property: Property, T: float, P: float) -> Estimates:
        count = len(liquids)
        model = shipped("il", property.name)
        return estimate(model, curves(property), np.arange(count), np.full(count, T), np.full(count, P))

    return Candidates(estimates, labels, molar_mass)


def mixtures(
    acceptors: Iterable[str] | None, donors: Iterable[str] | None, ratios: Iterable[Any] | None, without: set[str]
) -> Candidates:
    """Every acceptor with every donor at every molar ratio, but for those that are no deep eutectic solvent."""
    first, second = (
        _distinct(names, usual, role, without, resolve_component, lambda part: [ion for ion, _ in part.species])
        for names, usual, role in ((acceptors, ACCEPTORS, "acceptor"), (donors, DONORS, "donor"))
    )
    amounts = list(map(_ratio, _listed(ratios, RATIOS)))
    limits.check(len(first) * len(second) * len(amounts), limits.SCREENED_MIXTURES, "mixtures", "Shorten the lists.")
    made = (mixture(pair, ratio) for pair in product(first, second) for ratio in amounts)
    materials = list(filter(_is_des, dict.fromkeys(made)))
    if not materials:
        raise InputError("No acceptor and donor in the lists make a deep eutectic solvent.")
    liquids = Liquids.of(materials)
    return Candidates(
        lambda property, T, P: routing.estimates(Query.of_liquids(liquids, T, P), property, {}),
        lambda rows: ([materials[i].name for i in rows], [materials[i].smiles for i in rows]),
        np.array([material.molar_mass for material in materials]),
    )


def element_symbols(elements: Iterable[str]) -> set[str]:
    """Symbols, from symbols or names.

    >>> sorted(element_symbols(["fluorine", "cl"]))
    ['Cl', 'F']
    """
    table = Chem.GetPeriodicTable()
    symbols = {z: table.GetElementSymbol(z) for z in range(1, 104)}
    known = {word.lower(): symbol for z, symbol in symbols.items() for word in (symbol, table.GetElementName(z))}
    try:
        return {known[element.strip().lower()] for element in _listed(elements, [])}
    except KeyError as error:
        raise InputError(f"{error} is not an element. Give symbols or names, such as F or chlorine.") from error


def _listed(given: Iterable[Any] | None, usual: list[str]) -> list[Any]:
    return usual if given is None else [given] if isinstance(given, str) else list(given)


def _distinct(
    names: Iterable[str] | None,
    usual: list[str],
    role: str,
    without: set[str],
    read: Callable[[str], Part],
    species: Callable[[Part], list[Species]],
) -> dict[Part, str]:
    """Each different ion or compound that has none of the unwanted elements, with the first name given for it."""
    found: dict[Part, str] = {}
    for name in _listed(names, usual):
        part = read(name)
        if not any(ion.elements & without for ion in species(part)):
            found.setdefault(part, name)
    if not found:
        raise InputError(f"No {role} is left to search. Check the list, and the elements to go without.")
    return found


def _ratio(ratio: Any) -> list[float]:
    try:
        amounts = [float(part) for part in (ratio.split(":") if isinstance(ratio, str) else ratio)]
    except (TypeError, ValueError):
        amounts = []
    if len(amounts) != 2 or not all(0 < amount < math.inf for amount in amounts):
        raise InputError(f"{ratio!r} is not a molar ratio of acceptor to donor. Write it as 1:2.")
    return amounts


def _is_des(material: Material) -> bool:
    try:
        check_liquid(material)
    except MaterialError:
        return False
    return material.kind == "des"
