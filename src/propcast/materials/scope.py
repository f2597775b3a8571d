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
_HEAVIEST_FORMER = 150  # g/mol: up to acetylcholine
_HALIDES = ("[Cl-]", "[Br-]", "[I-]")


def check_liquid(material: Material) -> None:
    """Refuse an inorganic salt, a salt with water or a cosolvent, and a blend of ionic liquids or of solvents."""
    parts = material.components
    if material.kind == "il":
        _check_salt(parts[0])
    elif material.kind == "molecule":
        if len(parts[0].species) > 1 and not _is_hydrate(parts[0]):
            raise MaterialError(
                f"{material.name!r} holds several molecules. For a mixture, join them with ':' and add the ratio."
            )
    else:
        _check_mixture(parts)


def _check_mixture(parts: tuple[Component, ...]) -> None:
    solutes = [part for part in parts if part.smiles not in _solvents()]
    formers = [_is_eutectic_former(part) for part in solutes]
    only_salts = all(part.is_organic_salt for part in solutes)
    if not solutes:
        found = "a mixture of ordinary solvents"
    elif only_salts and len(solutes) < len(parts) and not all(formers):
        found = "an ionic liquid with water or a cosolvent"
    elif only_salts and not any(formers):
        found = "a blend of ionic liquids"
    elif len(solutes) == 1 and solutes[0].is_salt and not solutes[0].is_organic_salt:
        found = "a solution of a metal or inorganic salt"
    else:
        return
    raise MaterialError(
        f"{' + '.join(part.name for part in parts)} is {found}, which is outside the models. "
        "They cover dry, pure ionic liquids and deep eutectic solvents."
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
    """Choline chloride and other small ammonium halides are solids that water or DMSO turn into a eutectic solvent."""
    (cation, _), *others = salt.species
    is_small_ammonium = "[N" in cation.smiles and "1" not in cation.smiles and cation.molar_mass < _HEAVIEST_FORMER
    return is_small_ammonium and all(part.smiles in (*_HALIDES, "O") for part, _ in others)


@cache
def _solvents() -> frozenset[str]:
    return frozenset(species(smiles).smiles for smiles in _SOLVENTS.split())
