"""Fit the shipped liquid models to the public data."""

from pathlib import Path

import pandas as pd

from propcast import datasets
from propcast.datasets.catalogue import set_name
from propcast.datasets.dataset import Dataset
from propcast.liquids.engine.ceilings import with_ceilings
from propcast.liquids.engine.fit import fit_measurements
from propcast.liquids.engine.storage import file_name, save
from propcast.liquids.measurements import Measurements
from propcast.materials.material import Material
from propcast.materials.resolver import read_material
from propcast.properties import (
    DENSITY,
    MELTING_POINT,
    REFRACTIVE_INDEX,
    SPEED_OF_SOUND,
    SURFACE_TENSION,
    VISCOSITY,
    find_property,
)

# Heat capacities and conductivities are also measured on solids.
OF_LIQUIDS_ONLY = (VISCOSITY, DENSITY, SURFACE_TENSION, SPEED_OF_SOUND, REFRACTIVE_INDEX)


def training_data(kind: str, name: str) -> Dataset:
    """All that the model of one property for one kind of liquid learns from. For DESs that includes pure compounds."""
    kinds = [kind, "molecule"] if kind == "des" else [kind]
    sets = [datasets.load(set_name(each, find_property(name))) for each in kinds]
    frame = pd.concat([found.frame for found in sets], ignore_index=True)
    return Dataset.from_files(frame, list(dict.fromkeys(file for found in sets for file in found.hashes)), {})


def rebuild(folder: Path, kind: str, name: str) -> None:
    """Fit one model and save it in `folder`."""
    data = training_data(kind, name)
    property = find_property(name)
    model, _ = fit_measurements(Measurements.from_frame(property, data.frame), data.credits, data.hashes)
    if property == MELTING_POINT:
        model = with_ceilings(model, coldest_as_liquid())
    save(model, folder / file_name(kind, name))


def coldest_as_liquid() -> dict[Material, float]:
    """The lowest temperature at which each salt's properties as a liquid were measured."""
    rows = pd.concat(training_data("il", property.name).frame for property in OF_LIQUIDS_ONLY)
    coldest = rows[~rows["doubtful"]].groupby("material")["T"].min()
    return {read_material(str(smiles)): T for smiles, T in coldest.items()}
