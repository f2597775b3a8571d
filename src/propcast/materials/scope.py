"""Which materials are ionic liquids or deep eutectic solvents, and which only look like them."""

from functools import cache

from propcast.errors import MaterialError
from propcast.materials.material import Component, Material
from propcast.materials.salts import NON_METALS
from propcast.materials.structure import species

# Water, the small alcohols and the usual aprotic solvents: they dilute a salt and form no eutectic with it.
_SOLVENTS = (
    "O CO CCO CCCO CC(C)O CCCCO CCC(C)O CC(C)CO CC(C)(C)O CCCCCO CC#N CC(C)=O CCC(C)=O CS(C)=O CN(C)C=O CC(=O)N(C)C "
    "CN1CCCC1=O C1CCOC1 C1COCCO1 CCOCC COCCOC CCOC(C)=O COC(C)=O CC1COC(=O)O1 O=C1OCCO1 COC(=O)OC CCOC(=O)OCC "
    "O=C1CCCO1 ClCCl ClC(Cl)Cl C[N+](=O)[O-] c1ccccc1 Cc1ccccc1 c1ccncc1 CCCCCC CCCCCCC CCCCCCCC C1CCCCC1 O=C=O"
)
_HALIDES = ("[Cl-]", "[Br-]", "[I-]")


def check_liquid(material: Material) -> None:
    """Refuse an inorganic salt, a salt with water or a cosolvent, and a blend of ionic liquids."""
    parts = material.components
    if material.kind == "il":
        _check_salt(parts[0])
    elif material.kind == "molecule":
        if len(parts[0].species) > 1 and not _is_hydrate(parts[0]):
            raise MaterialError(
                f"{material.name!r} holds several molecules. For a mixture, join them with ':' and add the ratio."
            )
    elif not all(map(_is_eutectic_former, salts := [part for part in parts if part.is_organic_salt])):
        solvents = [part for part in parts if part.smiles in _solvents()]
        if len(salts) + len(solvents) == len(parts):
            raise MaterialError(
                f"{' + '.join(part.name for part in parts)} is "
                f"{'an ionic liquid with water or a cosolvent' if solvents else 'a blend of ionic liquids'}, which is "
                "outside the models. They cover dry, pure ionic liquids and deep eutectic solvents."
            )


def _check_salt(salt: Component) -> None:
    cations = [part for part, _ in salt.species if part.charge > 0]
    anions = [part for part, _ in salt.species if part.charge < 0]
    metallic = all(not part.elements <= NON_METALS and "C" not in part.elements for part in cations)
    if metallic or not any("C" in part.elements for part in cations + anions):
        raise MaterialError(
            f"{salt.name!r} is {'a metal salt' if metallic else 'an inorganic salt'}, not an ionic liquid. "
            "It can be a component of a deep eutectic solvent, as in 'ZnCl2:urea 1:3.5'."
        )
    if any(part.charge == 0 for part, _ in salt.species):
        raise MaterialError(
            f"{salt.name!r} holds a salt and a neutral molecule. An ionic liquid with water or a cosolvent is outside "
            "the models; for a deep eutectic solvent, join the components with ':' and add the ratio."
        )
    if len(cations) > 1 or len(anions) > 1:
        raise MaterialError(f"{salt.name!r} is a blend of salts, which is outside the models. Give one pure salt.")


def _is_hydrate(part: Component) -> bool:
    return len(part.species) == 2 and species("O") in dict(part.species)


def _is_eutectic_former(salt: Component) -> bool:
    """Choline chloride and the other halides of open-chain cations are solids that water or DMSO turn into a DES."""
    (cation, _), *others = salt.species
    is_open_chain = not any(part in cation.smiles for part in ("n", "+]1", "[N+]2"))
    return is_open_chain and all(part.smiles in (*_HALIDES, "O") for part, _ in others)


@cache
def _solvents() -> frozenset[str]:
    return frozenset(species(smiles).smiles for smiles in _SOLVENTS.split())
