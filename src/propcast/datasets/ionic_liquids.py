"""Pure ionic liquids: ILThermo first, then what ILBERT and ThermoML add to it."""

from contextlib import suppress
from functools import cache

import numpy as np
import pandas as pd

from propcast.datasets import thermoml, tidy
from propcast.datasets.dataset import Dataset, drop, read_sheet
from propcast.datasets.fetch import fetch
from propcast.errors import InputError
from propcast.materials.structure import species
from propcast.physics.curves import P_AMBIENT

# For each property: the file, and its column of values.
ILTHERMO = {
    "viscosity": ("il/viscosity_all_condition_range.xlsx", "viscosity_cP"),
    "density": ("il/density_all_condition_range.xlsx", "density_Kg*m-3"),
    "electrical_conductivity": ("il/conductivity_all_condition_range.xlsx", "conductivity_S-m"),
    "refractive_index": ("il/refractive_index_all_condition_range.xlsx", "refractive_index"),
}
ILBERT = {
    "viscosity": ("il/viscosity_P.csv", "n_mPas(o)"),
    "density": ("il/density_P.csv", "d_kg m-3"),
    "surface_tension": ("il/Norm_surface.csv", "s_mNm"),
    "heat_capacity": ("il/Norm_HC.csv", "hc"),
    "thermal_conductivity": ("il/TC_Norm.csv", "TC/W m-1 K-1"),
    "melting_point": ("il/MP.csv", "MP_K"),
}


def _files(property: str) -> list[str]:
    """The public files that hold a property of ionic liquids."""
    return [source[property][0] for source in (ILTHERMO, ILBERT) if property in source] + [thermoml.FILE]


def load(property: str) -> Dataset:
    """Every public measurement of one property of pure ionic liquids."""
    dropped: dict[str, int] = {}
    frames = [ilthermo(property, dropped)] if property in ILTHERMO else []
    if property in ILBERT:
        frames.append(tidy.clean(_ilbert(property), tidy.RANGES[property], dropped))
    salts = thermoml.measurements("il", property, dropped)
    molten = [not material.components[0].is_organic_salt for material in tidy.materials(salts)]
    frames.append(tidy.clean(drop(salts, molten, "inorganic salt", dropped), tidy.RANGES[property], dropped))
    return Dataset.from_files(tidy.join(frames, property, dropped), _files(property), dropped)


def ilthermo(property: str, dropped: dict[str, int]) -> pd.DataFrame:
    """ILThermo's rows alone, cleaned."""
    file, column = ILTHERMO[property]
    raw = read_sheet(file)
    if property == "density":
        raw[column] = raw[column].mask(raw[column] < 5, raw[column] * 1000)  # given in g/cm³
    if property == "refractive_index":
        raw = drop(raw, ~raw["wavelength_nm"].between(588, 590), "not at 589 nm", dropped)
        raw = raw.replace({"pressure_MPa": {101.3: 0.1013}})  # given in kPa
    if property == "electrical_conductivity":
        # A sweep of frequencies gives many values for one state; the file has lost the frequency itself.
        sweep = raw.groupby(["id", "temperature_K", "pressure_MPa"])[column]
        raw = raw.assign(**{column: sweep.transform("median")})
    conditions = {"T": raw["temperature_K"], "P": raw["pressure_MPa"]}
    frame = tidy.table(_salts(raw["il_smile"]), raw[column], raw["id"], "ilthermo", lab=raw["references"], **conditions)
    return tidy.clean(frame, tidy.RANGES[property], dropped)


def _ilbert(property: str) -> pd.DataFrame:
    file, column = ILBERT[property]
    raw = pd.read_csv(fetch(file))
    T = raw["T/K"] if "T/K" in raw else pd.Series(np.nan, index=raw.index)
    P = raw["P/bar"] / 10 if "P/bar" in raw else pd.Series(P_AMBIENT, index=raw.index)
    if "Dataset ID" in raw:
        series, doubtful = raw["Dataset ID"], raw["Excluded IL"] | ~raw["Accepted dataset"]
    else:
        # These files name no series, but keep their order: a new one starts with a new salt, or where T falls back.
        restarts = (T.diff() < 0) & (P.diff() == 0) & (P < 0.2)
        series, doubtful = ((raw["IL"].diff() != 0) | restarts).cumsum(), False
    series = "ilbert-" + series.astype(str)
    salts = _salts(raw["Normalized SMILES"].map(_mended))
    return tidy.table(salts, raw[column], series, "ilbert", T=T, P=P, doubtful=doubtful)


@cache
def _mended(smiles: str) -> str:
    """ILBERT lists each ion once whatever its charge, and in places draws PF6⁻ with an H for its charge."""
    ions = smiles.replace("F[PH](F)(F)(F)(F)F", "F[P-](F)(F)(F)(F)F").split(".")
    with suppress(InputError):
        charges = [species(ion).charge for ion in ions]
        if len(ions) == 2 and charges[0] * charges[1] < 0:
            ions = [ions[0]] * abs(charges[1]) + [ions[1]] * abs(charges[0])
    return ".".join(ions)


def _salts(structures: pd.Series) -> pd.Series:
    """Each structure as a material's text; empty for one that is not a salt."""
    found = {structure: tidy.compound(structure) for structure in structures.unique()}
    return structures.map({key: salt.smiles if salt and salt.is_salt else "" for key, salt in found.items()})
