"""Complex anions of one metal, by formula or by name: AuCl4, Au(CN)2, trichlorostannate(II)."""

import re

from propcast.materials.names.chains import MULTIPLIERS, any_of
from propcast.materials.salts import bind_ligands
from propcast.materials.structure import species

# Each metal's stem and usual oxidation state. Where that depends on the number of ligands, it is given for each.
_METALS: dict[str, tuple[str, int | dict[int, int]]] = {
    **{"Al": ("alumin", 3), "Ga": ("gall", 3), "In": ("ind", 3), "Bi": ("bismuth", 3), "Cr": ("chrom", 3)},
    **{"Zn": ("zinc", 2), "Cd": ("cadm", 2), "Hg": ("mercur", 2), "Pb": ("plumb", 2), "Pd": ("pallad", {4: 2})},
    **{"Mn": ("mangan", 2), "Co": ("cobalt", {3: 2, 4: 2}), "Ni": ("nickel", 2), "Fe": ("ferr", {4: 3})},
    **{"Cu": ("cupr", {2: 1, 4: 2}), "Ag": ("argent", 1), "Au": ("aur", {2: 1, 4: 3}), "Pt": ("platin", {4: 2, 6: 4})},
    **{"Sn": ("stann", {3: 2, 5: 4, 6: 4}), "Sb": ("antimon", {4: 3, 6: 5}), "Nb": ("niob", 5), "Ta": ("tantal", 5)},
    **{"Ti": ("titan", 4), "Zr": ("zircon", 4), "Gd": ("gadolin", 3), "Dy": ("dyspros", 3), "La": ("lanthan", 3)},
}
_LIGANDS = {
    **dict.fromkeys(("f", "fluoro"), "[F-]"),
    **dict.fromkeys(("cl", "chloro"), "[Cl-]"),
    **dict.fromkeys(("br", "bromo"), "[Br-]"),
    **dict.fromkeys(("i", "iodo"), "[I-]"),
    **dict.fromkeys(("(cn)", "cyano"), "[C-]#N"),
    **dict.fromkeys(("(scn)", "(ncs)", "thiocyanato", "isothiocyanato"), "N#C[S-]"),
}
_BY_WORD = {word: symbol for symbol, (stem, _) in _METALS.items() for word in (symbol.lower(), stem)}
_STATES = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5}
_IN_FORMULA = rf"(?P<ligand>{any_of(word for word in _LIGANDS if word[-1] != 'o')})(?P<count>[2-9]?)"
_IN_NAME = rf"(?P<count>{any_of(MULTIPLIERS)}?)(?P<ligand>{any_of(word for word in _LIGANDS if word[-1] == 'o')})"
_FORMULA = re.compile(rf"(?P<metal>{any_of(map(str.lower, _METALS))})(?P<atoms>[23]?)(?P<ligands>(?:{_IN_FORMULA})+)")
_NAME = re.compile(
    rf"(?P<ligands>(?:{_IN_NAME})+)(?P<atoms>di|tri)?(?P<metal>{any_of(stem for stem, _ in _METALS.values())})ate"
    rf"(?:\((?P<state>{any_of(_STATES)})\))?"
)


def metallate(key: str) -> str | None:
    """The SMILES for the squashed name or formula of a halide, cyanide or thiocyanate complex.

    >>> metallate("aucl4") == metallate("tetrachloroaurate(iii)") == "[Cl][Au-]([Cl])([Cl])[Cl]"
    True
    """
    match = _FORMULA.fullmatch(key) or _NAME.fullmatch(key)
    if not match:
        return None
    each = re.finditer(_IN_FORMULA if match.re is _FORMULA else _IN_NAME, match["ligands"])
    ligands = [species(_LIGANDS[found["ligand"]]) for found in each for _ in range(_count(found["count"]))]
    symbol, atoms = _BY_WORD[match["metal"]], _count(match["atoms"])
    usual = _METALS[symbol][1]
    state = _STATES.get(match.groupdict().get("state") or "")
    state = state or (usual if isinstance(usual, int) else usual.get(len(ligands)) if atoms == 1 else None)
    bound = bind_ligands([species(f"[{symbol}+{state}]")] * atoms + ligands) if state else []
    return bound[0].smiles if len(bound) == 1 else None


def _count(text: str | None) -> int:
    return int(text) if text and text.isdigit() else MULTIPLIERS.get(text or "", 1)
