"""Critical constants and vapour pressures of gases and solvents, from the libraries chemicals and thermo (MIT)."""

from collections.abc import Iterable
from importlib.metadata import version

import numpy as np
from rdkit import Chem, rdBase

from propcast.arrays import Floats
from propcast.datasets import tidy
from propcast.datasets.cache import cached, code_version
from propcast.errors import import_extra
from propcast.physics.solubility import wagner_terms

CREDIT = "Critical constants and vapour pressures from chemicals and thermo, by Caleb Bell and others (MIT licence)"
_TABLES = ("Psat_data_Perrys2_8", "Psat_data_WagnerMcGarry", "Psat_data_WagnerPoling", "Psat_data_VDI_PPDS_3")
_HIGHEST_TC = 900.0  # K; what is less volatile is no solute of a gas phase


def load(solutes: Iterable[str]) -> dict[str, Floats]:
    """By SMILES: Tc in K, Pc in MPa, ω and Wagner's coefficients, of common fluids and of any of `solutes` known."""
    import_extra("thermo", "rebuild")
    wanted = sorted(solutes)
    key = [version("thermo"), version("chemicals"), *wanted, code_version("datasets/volatiles.py")]
    with rdBase.BlockLogs():
        return cached("volatiles", key, lambda: _load(wanted))


def _load(solutes: list[str]) -> dict[str, Floats]:
    import chemicals
    from thermo.coolprop import coolprop_dict

    numbers = {number for table in _TABLES for number in getattr(chemicals.vapor_pressure, table).index}
    numbers |= set(coolprop_dict)
    found = {}
    for name in [*sorted(numbers), *solutes]:
        try:
            entry = chemicals.search_chemical(
                name if name in numbers else f"InChIKey={Chem.MolToInchiKey(Chem.MolFromSmiles(name))}"
            )
        except ValueError:
            continue
        molecule = tidy.compound(entry.smiles if name in numbers else name)
        if (
            not molecule
            or "." in molecule.smiles
            or molecule.smiles in found
            or abs(molecule.molar_mass - entry.MW) > 0.5
        ):
            continue
        if (constants := _constants(entry.CASs)) is not None:
            found[molecule.smiles] = constants
    return found


def _constants(cas: str) -> Floats | None:
    import chemicals
    from thermo import VaporPressure

    Tc, Pc, omega = chemicals.Tc(cas), chemicals.Pc(cas), chemicals.omega(cas)
    if not (Tc and Pc) or omega is None or Tc > _HIGHEST_TC:
        return None
    curve = VaporPressure(CASRN=cas, Tb=chemicals.Tb(cas), Tc=Tc, Pc=Pc, omega=omega)
    T = Tc * np.linspace(0.42, 0.98, 25)
    P = np.array([curve(each) or np.nan for each in T])
    if not np.isfinite(P).all():
        return None
    return np.r_[Tc, Pc / 1e6, omega, np.linalg.lstsq(wagner_terms(T / Tc), np.log(P / Pc))[0]]
