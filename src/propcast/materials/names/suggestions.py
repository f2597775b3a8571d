"""Known names that are close to what was typed. They are only ever offered, never taken."""

import difflib
import re
from functools import cache

from propcast.materials.names import ilthermo
from propcast.materials.names.amounts import NUMBER, UNIT
from propcast.materials.names.catalogue import cas_number, has_check_digit
from propcast.materials.names.compounds import counted_ions, cuts
from propcast.materials.names.mixtures import NAMED
from propcast.materials.names.spelling import unwrap
from propcast.materials.names.vocabulary import words

_CATIONS = ["C2mim", "C4mim", "C6mim", "C8mim", "C10mim", "emim", "bmim", "omim", "C4C1C1im", "Pyr13", "Pyr14", "Pip14"]
_CATIONS += ["C4Py", "N1114", "N4444", "P4444", "P66614", "S222", "Ch"]
_ANIONS = ["NTf2", "BF4", "PF6", "Cl", "Br", "OAc", "DCA", "OTf", "FSI", "SCN", "EtSO4", "FAP", "TCM"]
_BRANDS = r"(?i)cyphos|aliquat|adogen|basionic|ecoeng|ammoeng|iolilyte|tego"
_SHOWN = 3


def _spelt_out(kind: str) -> list[str]:
    return sorted({word.name for meanings in words(kind).values() for word in meanings if not word.sites.endswith("!")})


@cache
def _candidates(sign: int) -> dict[str, str]:
    """Names of cations (+1), anions (-1) or compounds (0), under their lower case."""
    if sign > 0:
        listed = {name.partition("ium ")[0] + "ium" for name, _ in ilthermo.entries() if "ium " in name}
        names = [*_spelt_out("cations"), *sorted(name for name in listed if len(name) < 40), *_CATIONS]
    else:
        names = [*_spelt_out("anions"), *_ANIONS] if sign else [*_spelt_out("compounds"), *NAMED, "ChCl"]
    return {name.lower(): name for name in names}


def _did_you_mean(text: str, sign: int) -> str:
    candidates = _candidates(sign)
    close = difflib.get_close_matches(unwrap(text).lower()[:100], candidates, _SHOWN, cutoff=0.72)
    return f" Did you mean {' or '.join(repr(candidates[name]) for name in close)}?" if close else ""


def unknown_ion(text: str, sign: int) -> str:
    """The message for a name that is no cation (+1) or anion (-1)."""
    return f"{text!r} is not a known {'cation' if sign > 0 else 'anion'}.{_did_you_mean(text, sign)}"


def unknown_compound(text: str) -> str:
    """The message for a name that is no compound. It names the half of a salt that is at fault."""
    advice = "Check the spelling, or give a SMILES."
    if number := cas_number(text):
        if has_check_digit(number):
            return f"{number} is a valid CAS number, but not one that propcast knows. Give the name or a SMILES."
        return f"{number} is not a CAS number: its check digit is wrong. Look for a slip of typing."
    if re.match(_BRANDS, text):
        return f"{text!r} is a trade name that propcast does not know, or a blend. Give the chemical name or a SMILES."
    if re.search(r"(?i)\b(?:aqueous|aq|wet|solution|in water|saturated)\b", text):
        return f"{text!r} is a solution of unknown strength. State it, as in '[C2mim][OAc] + 10 wt% water'."
    if re.match(rf"(?i){NUMBER} ?(?:{UNIT}|%) ?\D", text):
        return f"{text!r} does not say what it is dissolved in. Add that, as in '{text} in water'."
    if re.search(r"[+-]\d?]", text) and " " not in text:
        return f"{text!r} is not a valid SMILES. Check its brackets, ring numbers and charges."
    for sign, missing in ((+1, "anion"), (-1, "cation")):
        if counted_ions(text, sign, None) and not text.endswith(("ole", "amine")):
            return f"{text!r} is a single ion with a net charge. Add the {missing}, as in '[C4mim][PF6]'."
    for cut in reversed(cuts(text)[:40]):
        cation, anion = text[:cut].strip(), text[cut:].strip()
        if text[cut - 1] not in "])" and text[cut] not in " [":
            continue
        has_cation, has_anion = counted_ions(cation, +1, None), counted_ions(anion, -1, None)
        if has_cation and has_anion:
            return f"The charges in {text!r} do not balance, so it has a net charge. Correct the number of each ion."
        if has_cation or has_anion:
            return f"In {text!r}, {unknown_ion(anion, -1) if has_cation else unknown_ion(cation, +1)} {advice}"
    return f"{text!r} is not a known name or a valid SMILES.{_did_you_mean(text, 0)} {advice}"


@cache
def _completions() -> list[str]:
    salts = [f"[{cation}][{anion}]" for cation in _CATIONS for anion in _ANIONS]
    spelt = sorted({name for name, smiles in ilthermo.entries() if "ium " in name and "C" in smiles}, key=len)
    return [*NAMED, *NAMED.values(), "menthol:decanoic acid 1:1", "thymol:menthol 1:1", *salts, *spelt]


def completions(prefix: str) -> list[str]:
    """Names of liquids that start as typed, then those that hold the text further in."""
    typed = prefix.lower().lstrip("[ ")
    holding = [name for name in _completions() if typed in name.lower()] if typed else []
    return sorted(holding, key=lambda name: not name.lower().lstrip("[").startswith(typed))
