"""Pure ionic liquids: ILThermo first, then what ThermoML and ILBERT add to it."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache

import numpy as np
import pandas as pd
from rdkit import Chem

from propcast.datasets import copies, eutectics, references, thermoml, thermoml_tables, tidy
from propcast.datasets.dataset import Dataset, drop, read_sheet
from propcast.datasets.fetch import fetch
from propcast.errors import InputError
from propcast.liquids.sources.citations import UNREFERENCED
from propcast.materials.salts import strongest_acid, with_protons
from propcast.materials.structure import species
from propcast.physics.curves import P_AMBIENT
from propcast.properties import MELTING_POINT, Property, find_property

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
    "glass_transition": ("il/Norm_GTT.csv", "Tg/K"),
    "decomposition_temperature": ("il/Norm_TDT.csv", "Td/K"),
    "cytotoxicity": ("il/Norm_C.csv", "EC50"),
}
_WEAKEST_ACID = 6.0  # pKa
_ILBERT = UNREFERENCED + "ILBERT (Qiu et al., doi:10.1039/d5dd00035a)"


def files(property: Property) -> list[str]:
    """The public files that hold a property of ionic liquids."""
    compiled = [source[property.name][0] for source in (ILTHERMO, ILBERT) if property.name in source]
    return compiled + [thermoml.FILE] * bool(property.thermoml) + [eutectics.MELTING] * (property is MELTING_POINT)


def load(property: Property) -> Dataset:
    """Every public measurement of one property of pure ionic liquids."""
    dropped: dict[str, int] = {}
    frames = []
    if property.name in ILTHERMO:
        frame = _ilthermo(property.name, dropped)
        lab = references.ilthermo_dois(frame["lab"], frame["material"])
        frames.append(frame.assign(lab=lab, sources=tidy.cited(lab)))
    if property.thermoml:
        frames.append(thermoml_tables.pure_table(property, lambda compound: compound.is_organic_salt, dropped))
    if property.name in ILBERT:
        frames.append(_ilbert(property.name))
    if property is MELTING_POINT:
        frames.append(_salts_of_eutectics(set().union(*(frame["material"] for frame in frames))))
    frames = [copies.clean(frame, property.usual or property.plausible, dropped) for frame in frames]
    frame = copies.join(frames, property, dropped)
    if property.thermoml:
        mislabelled = copies.repeats(frame, thermoml_tables.other_phases(property), property) & (
            frame["source"] != "thermoml"
        )
        frame.loc[mislabelled, ["set_aside", "doubtful"]] = "its paper gives it for another phase", True
    return Dataset.from_files(frame, files(property), dropped)


def ilthermo(property: str, dropped: dict[str, int]) -> pd.DataFrame:
    """ILThermo's rows alone, cleaned."""
    declared = find_property(property)
    return copies.clean(_ilthermo(property, dropped), declared.usual or declared.plausible, dropped)


def _ilthermo(property: str, dropped: dict[str, int]) -> pd.DataFrame:
    file, column = ILTHERMO[property]
    raw = read_sheet(file)
    if "density_Kg*m-3" in raw:
        raw[column] = raw[column].mask(raw[column] < 5, raw[column] * 1000)  # given in g/cm³
    if wavelength := find_property(property).wavelength:
        raw = drop(raw, ~((raw["wavelength_nm"] - wavelength).abs() <= 1.3), f"not at {wavelength:.0f} nm", dropped)
        raw = raw.replace({"pressure_MPa": {101.3: 0.1013}})  # given in kPa
    if "conductivity_S-m" in raw:
        # A sweep of frequencies gives many values for one state; the file has lost the frequency itself.
        sweep = raw.groupby(["id", "temperature_K", "pressure_MPa"])[column]
        raw = raw.assign(**{column: sweep.transform("median")})
    conditions = {"T": raw["temperature_K"], "P": raw["pressure_MPa"]}
    return tidy.table(
        _salts(raw["il_smile"], raw["il_name"]), raw[column], raw["id"], "ilthermo", lab=raw["references"], **conditions
    )


def _salts_of_eutectics(known: set[str]) -> pd.DataFrame:
    """The melting points at which the phase diagrams of DESs end, for the organic salts that are not `known`."""
    frame = eutectics.component_melting_points()
    frame = frame[(frame["material"] != "") & ~frame["material"].isin(known)]
    return frame.loc[[material.components[0].is_organic_salt for material in tidy.materials(frame)]]


def _ilbert(property: str) -> pd.DataFrame:
    file, column = ILBERT[property]
    raw = pd.read_csv(fetch(file))
    T = raw["T/K"] if "T/K" in raw else pd.Series(np.nan, index=raw.index)
    P = raw["P/bar"] / 10 if "P/bar" in raw else pd.Series(P_AMBIENT, index=raw.index)
    if "Dataset ID" in raw:
        series, doubtful = raw["Dataset ID"], raw["Excluded IL"] | ~raw["Accepted dataset"]
    elif T.isna().all():
        series, doubtful = pd.Series(raw.index + 1), False
    else:
        # These files name no series, but keep their order: a new one starts with a new salt, or where T falls back.
        restarts = (T.diff() < 0) & (P.diff() == 0) & (P < 0.2)
        series, doubtful = ((raw["IL"].diff() != 0) | restarts).cumsum(), False
    series = "ilbert-" + series.astype(str)
    salts = _salts(raw["Normalized SMILES"].map(_mended), raw.get("Name", [""] * len(raw)))
    return tidy.table(salts, raw[column], series, "ilbert", T=T, P=P, doubtful=doubtful, reference=_ILBERT)


@cache
def _mended(smiles: str) -> str:
    """ILBERT lists each ion once whatever its charge, and in places draws an anion with an H for its charge.

    Its marks on stereocentres are left from modelling in 3D, and say nothing of the sample.
    """
    ions = smiles.replace("@", "").replace("F[PH](F)(F)(F)(F)F", "F[P-](F)(F)(F)(F)F").split(".")
    ions = [_with_usual_hydrogens(ion) for ion in ions]
    with suppress(InputError):
        charges = [species(ion).charge for ion in ions]
        if len(ions) == 2 and sorted(charges) == [0, 1]:
            ions = _acid_as_anion(*sorted(ions, key=lambda ion: species(ion).charge))
        elif len(ions) == 2 and charges[0] * charges[1] < 0:
            ions = [ions[0]] * abs(charges[1]) + [ions[1]] * abs(charges[0])
    return ".".join(ions)


def _with_usual_hydrogens(ion: str) -> str:
    """An ion that is no molecule as it is drawn, with the hydrogens on its charged atoms counted afresh."""
    with suppress(InputError):
        species(ion)
        return ion
    mol = Chem.MolFromSmiles(ion, sanitize=False)
    for atom in mol.GetAtoms():
        if atom.GetFormalCharge() and not atom.GetIsAromatic():
            atom.SetNumExplicitHs(0)
            atom.SetNoImplicit(False)
    mol.UpdatePropertyCache(strict=False)
    return str(Chem.MolToSmiles(mol))


def _acid_as_anion(acid: str, cation: str) -> list[str]:
    acidity, site = strongest_acid(species(acid))
    return [cation, with_protons(species(acid), site, -1).smiles if acidity < _WEAKEST_ACID else acid]


def _salts(structures: Iterable[str], names: Iterable[str]) -> list[str]:
    """Each structure as a material's text; empty for one that is not a salt."""
    return [salt.smiles if salt and salt.is_salt else "" for salt in map(tidy.compound, structures, names)]
