"""What the name of one cation or anion can mean."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from propcast.materials.names.abbreviations import spelt_out
from propcast.materials.names.chains import STEM
from propcast.materials.names.descriptors import configured
from propcast.materials.names.metallates import metallate
from propcast.materials.names.nomenclature import systematic
from propcast.materials.names.spelling import squash, unwrap
from propcast.materials.names.vocabulary import known
from propcast.materials.salts import strongest_acid, strongest_base, with_protons
from propcast.materials.sites import pattern
from propcast.materials.structure import CACHED, Species, is_smiles, read_smiles, species

# A source of last resort. It takes a name and the sign of its charge, 0 for a whole compound, and gives a SMILES.
Source = Callable[[str, int], str | None]

_KINDS = {1: "cations", -1: "anions"}
_CHARGE_MARK = re.compile(r"(?:(?<=[\])])\d?[+-]|\(\d?[+-]\)|[+-]| (?:cat|an)?ion)$")
_OXIDATION_STATE = re.compile(r"([A-Za-z]+)\((\d)\+\)")
_ACID_GROUP = "[OX2H][$(C=O),$(S(=O)=O),$(P=O)]"
# How the name of an ion follows from that of its neutral acid or base
_ACIDS = [("ate", "icacid"), ("inate", "ine"), ("anate", "an"), ("olate", "ol"), ("ide", "e"), ("olate", "ole")]
_BASES = [("ammonium", "amine"), ("ium", "e")]


class Ion(NamedTuple):
    name: str
    species: Species


@lru_cache(maxsize=CACHED)
def ions(text: str, sign: int, source: Source | None = None) -> tuple[Ion, ...]:
    """Every cation (+1) or anion (-1) that a name or an abbreviation can mean.

    >>> [ion.name for ion in ions("[Hmim]+", +1)]
    ['1-hexyl-3-methylimidazolium', '1-methylimidazolium']
    """
    if ("+" if sign > 0 else "-") in text and "." not in text and is_smiles(text):
        return (Ion(text, species(text)),) if species(text).charge * sign > 0 else ()
    if sign > 0 and (metal := _OXIDATION_STATE.fullmatch(text)):
        return tuple(ion for ion in ions(metal[1], sign) if ion.species.charge == int(metal[2]))
    text = unwrap(_CHARGE_MARK.sub("", unwrap(text)))
    key = squash(text)
    if words := known(_KINDS[sign], key):
        found = [(word.name, word.smiles or _structure(word.name, sign)) for word in words]
    elif names := spelt_out(key, sign) or _with_likely_slip(key):
        if text.islower() and text.startswith("h"):  # a proton is never written in lower case
            names = [name for name in names if "hexyl" in name] or names
        found = [(name, _structure(name, sign)) for name in names]
    else:
        found = [(text, _structure(text, sign) or (source(text, sign) if source else None))]
    distinct = {configured(species(smiles), text): name for name, smiles in found if smiles}
    return tuple(Ion(name, ion) for ion, name in distinct.items() if ion.charge * sign > 0)


def _with_likely_slip(key: str) -> list[str]:
    """Out of habit from imidazolium, authors write 1-butyl-3-methylpyrrolidinium for the 1,1 isomer."""
    match = re.fullmatch(r"1N?([a-z]+)3methyl(pyrrolidinium|piperidinium)", key)
    return [f"1-{match[1]}-{place}-methyl{match[2]}" for place in "13"] if match else []


def molecule(key: str) -> str | None:
    """The SMILES of the neutral molecule with this squashed name."""
    words = known("compounds", key)
    if len(words) > 1:
        return None
    smiles = (words[0].smiles if words else "") or systematic("compounds", squash(words[0].name) if words else key)
    return smiles if smiles and "." not in smiles else None


def _structure(name: str, sign: int) -> str | None:
    key = squash(name)
    if sign < 0:
        key = re.sub("icacidsalt$", "ate", key)
        key = re.sub(r"^(?:1|O(?:,O)?)(?=[a-z\d(]+yl\)?(?:sulfate|phosphate|phosphorodithioate)$)", "", key)
    else:
        key = re.sub(
            r"(?<=imidazol|.pyridin)e$", "ium", re.sub(r"(?<=yl)amine$", "ammonium", key)
        )  # "triethylamine acetate"
        key = re.sub(r"(?<=[a-z])\d(?=ium)", "", key)  # imidazol-3-ium: the substituents already fix the charge
    named = [word.smiles for word in known(_KINDS[sign], key) if word.smiles]
    if smiles := named[0] if len(named) == 1 else systematic(_KINDS[sign], key):
        return smiles
    return _two_rings(key) or _protonated(key) if sign > 0 else metallate(key.lower()) or _deprotonated(key)


def _two_rings(key: str) -> str | None:
    """1,4-bis(3-methylimidazolium-1-yl)butane, which is also 1,1'-(butane-1,4-diyl)bis(3-methylimidazolium)."""
    key = re.sub(rf"(1,\d+)({STEM}ane)diyl", r"\2\1diyl", key)
    if match := re.fullmatch(rf"(\d),\d'?\(?({STEM}ane)(1,\d+)diyl\)?(?:bis|di)(.+)", key):
        key = f"{match[3]}bis({unwrap(match[4])}{match[1]}yl){match[2]}"
    return systematic("compounds", key) if re.search(rf"ium\dyl\){STEM}ane$", key) else None


def _protonated(key: str) -> str | None:
    """Lidocainium from lidocaine, triethanolammonium from triethanolamine."""
    for ending, neutral in _BASES:
        if key.endswith(ending) and (smiles := molecule(key.removesuffix(ending) + neutral)):
            base = species(smiles)
            strength, site = strongest_base(base)
            # "Ethylenediammonium" has two charges, which the neutral name does not tell.
            if strength > 0 and not key.endswith(("diammonium", "diaminium", "diium")):
                return with_protons(base, site, +1).isomeric_smiles
    return None


def _deprotonated(key: str) -> str | None:
    """Lactate from lactic acid, hydrogen malonate from malonic acid, imidazolide from imidazole."""
    kept = re.match(r"(mono|di|tri)?hydrogen", key)
    key = re.sub(r"(?<=[a-z])\d(?=ide$)", "", key[kept.end() :] if kept else key)
    for ending, neutral in _ACIDS:
        if key.endswith(ending) and (smiles := molecule(key.removesuffix(ending) + neutral)):
            ion = species(smiles)
            acid_groups = len(read_smiles(ion.smiles).GetSubstructMatches(pattern(_ACID_GROUP)))
            # The acid groups that are named as prefixes keep their protons.
            protons = acid_groups - len(re.findall("carboxy(?!late)|sulfo(?!nate)", key)) if neutral == "icacid" else 1
            protons -= {"di": 2, "tri": 3}.get(kept[1], 1) if kept else 0
            if protons < 1 or strongest_acid(ion)[0] > (11 if ending == "ide" else 16):
                return None
            for _ in range(protons):
                ion = with_protons(ion, strongest_acid(ion)[1], -1)
            return ion.isomeric_smiles
    return None
