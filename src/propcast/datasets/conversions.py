"""What follows from ThermoML's other quantities. Each function takes and gives rows of the archive, in its units."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from propcast.datasets import tidy
from propcast.datasets.archive import PLACES
from propcast.tables.thermoml_report import DENSITY

COMPONENTS = [f"c{place}" for place in PLACES]
FRACTIONS = [f"x{place}" for place in PLACES]
_AMBIENT = 0.2  # MPa


@cache
def is_salt(smiles: str) -> bool:
    return bool(smiles and (part := tidy.compound(smiles)) and part.is_salt)


def vapour_pressure(found: pd.DataFrame, known: pd.DataFrame) -> pd.Series:
    """In MPa, by Raoult's law and a line of ln P against 1/T through each compound's `known` boiling points."""
    known = known[(known["size"] == 1) & (known["phases"] == "Gas;Liquid") & (known["P"] > 0) & (known["T"] > 0)]
    lines = {
        smiles: np.polyfit(1 / points["T"], np.log(points["P"]), 1)
        for smiles, points in known[known["c1"].isin(set(found[COMPONENTS].to_numpy().flat))].groupby("c1")
        if np.ptp(points["T"]) > 20
    }
    total = pd.Series(0.0, found.index)
    for c, x in zip(COMPONENTS, FRACTIONS, strict=True):
        slope, level = np.array([lines.get(smiles, (np.nan, np.nan)) for smiles in found[c]]).reshape(-1, 2).T
        total += (found[x] * np.exp(slope / found["T"] + level)).where(found[x] > 0, 0)
    return total


def _masses(found: pd.DataFrame) -> pd.DataFrame:
    """The kilograms of each component in a mole of the liquid."""
    parts = {smiles: tidy.compound(smiles) for smiles in set(found[COMPONENTS].to_numpy().flat) if smiles}
    masses = {smiles: part.molar_mass / 1000 for smiles, part in parts.items() if part} | {"": 0.0}
    return found[COMPONENTS].apply(lambda column: column.map(masses)) * found[FRACTIONS].to_numpy()


def _molar_mass(found: pd.DataFrame) -> pd.Series:
    return _masses(found).sum(axis=1, skipna=False)


def _density_beside(found: pd.DataFrame, densities: pd.DataFrame, key: list[str]) -> pd.Series:
    """The ambient density that the same paper gives at the same T, for the liquid that the columns in `key` name."""
    key = ["doi", "phase", "T", *key]
    found, densities = (frame.round({"T": 1} | dict.fromkeys(FRACTIONS, 4)) for frame in (found, densities))
    known = densities[~(densities["P"] > _AMBIENT)].groupby(key)["value"].median().rename("density")
    return found.join(known, on=key)["density"].mask(found["P"] > _AMBIENT)


def _from_molar_volume(found: pd.DataFrame, _: pd.DataFrame) -> pd.Series:
    return _molar_mass(found) / found["value"]


def _from_excess_volume(found: pd.DataFrame, densities: pd.DataFrame) -> pd.Series:
    """ρ = M / (Σ xᵢ Mᵢ / ρᵢ + Vᴱ), with the paper's own densities of the pure liquids."""
    pure, masses, volume = densities[densities["size"] == 1], _masses(found), found["value"]
    for c in COMPONENTS:
        volume = volume + (masses[c] / _density_beside(found.assign(c1=found[c]), pure, ["c1"])).mask(masses[c] == 0, 0)
    return _molar_mass(found) / volume


def _from_kinematic_viscosity(found: pd.DataFrame, densities: pd.DataFrame) -> pd.Series:
    return found["value"] * _density_beside(found, densities, COMPONENTS + FRACTIONS)


def _from_molar_conductivity(found: pd.DataFrame, densities: pd.DataFrame) -> pd.Series:
    """It is per mole of the salt, so the liquid must have just one."""
    salts = found[COMPONENTS].map(is_salt)
    molarity = _density_beside(found, densities, COMPONENTS + FRACTIONS) / _molar_mass(found)
    molarity *= (found[FRACTIONS] * salts.to_numpy()).sum(axis=1)
    return (found["value"] * molarity).where((salts.sum(axis=1) == 1) & (molarity > 0))


class Conversion(NamedTuple):
    """`convert` takes the rows of the `quantity` and their papers' densities, and gives NaN where those do not do."""

    quantity: str
    gives: str
    convert: Callable[[pd.DataFrame, pd.DataFrame], pd.Series]


CONVERSIONS = (
    Conversion("Specific volume, m3/kg", DENSITY, lambda found, _: 1 / found["value"]),
    Conversion("Molar volume, m3/mol", DENSITY, _from_molar_volume),
    Conversion("Excess molar volume, m3/mol", DENSITY, _from_excess_volume),
    Conversion("Kinematic viscosity, m2/s", "Viscosity, Pa*s", _from_kinematic_viscosity),
    Conversion("Molar conductivity, S*m2/mol", "Electrical conductivity, S/m", _from_molar_conductivity),
)
