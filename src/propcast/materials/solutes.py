"""What is dissolved in a liquid: one gas or neutral molecule."""

from propcast.errors import MaterialError
from propcast.materials.material import Component
from propcast.materials.names.naming import named_component
from propcast.materials.resolver import resolve_component

_FORMULAS = {
    **{"H2": "hydrogen", "He": "helium", "Ne": "neon", "Ar": "argon", "Kr": "krypton", "Xe": "xenon"},
    **{"N2": "nitrogen", "O2": "oxygen", "NO": "nitric oxide", "N2O": "nitrous oxide", "SF6": "sulfur hexafluoride"},
    **{"CO": "carbon monoxide", "COS": "carbonyl sulfide", "OCS": "carbonyl sulfide", "CS2": "carbon disulfide"},
    **{"CH4": "methane", "C2H6": "ethane", "C2H4": "ethene", "C2H2": "ethyne", "C3H8": "propane", "C3H6": "propene"},
    **{"C4H10": "butane", "n-C4H10": "butane", "i-C4H10": "isobutane", "C6H6": "benzene", "CF4": "R14", "CHF3": "R23"},
    **{"CH2F2": "R32", "CH3F": "R41", "C2F6": "R116", "C2HF5": "R125", "CH2FCF3": "R134a", "CHClF2": "R22"},
    **{"CHCl3": "chloroform", "C7H8": "toluene", "C6H14": "hexane", "C7H16": "heptane"},
}
_BY_CAPITALS = {formula.upper(): name for formula, name in _FORMULAS.items()}


def resolve_solute(text: str, gas: bool = True) -> Component:
    """The molecule that a name, a formula, a refrigerant's number, a CAS number or a SMILES means, with its name.

    "CO" is both a formula and a SMILES. It is carbon monoxide where a `gas` is expected, and otherwise methanol.

    >>> [resolve_solute(text).name for text in ("CO₂", "R-134a", "c1ccsc1")]
    ['carbon dioxide', '1,1,1,2-tetrafluoroethane', 'thiophene']
    """
    typed = text.strip().translate(str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")) if isinstance(text, str) else ""
    is_formula = typed.upper() in _BY_CAPITALS and (gas or typed != "CO")
    solute = resolve_component(_BY_CAPITALS[typed.upper()] if is_formula else text)
    if len(solute.species) > 1:
        found = "a salt" if solute.is_salt else "several molecules"
        raise MaterialError(f"{solute.name!r} is {found}. A solute is one gas or molecule, such as CO2 or benzene.")
    return named_component(solute)
