"""Pure neutral liquids: the solvents, and the formers of DESs."""

import pandas as pd

from propcast.datasets import copies, thermoml, thermoml_tables, tidy
from propcast.datasets.dataset import Dataset
from propcast.datasets.eutectics import COMPILATION, MELTING
from propcast.datasets.fetch import fetch
from propcast.materials.material import Component
from propcast.materials.salts import WATER
from propcast.properties import MELTING_POINT, Property


def files(property: Property) -> list[str]:
    """The public files that hold a property of pure compounds."""
    return [thermoml.FILE] * bool(property.thermoml) + [MELTING] * (property is MELTING_POINT)


def load(property: Property) -> Dataset:
    """One property of water and organic liquids, at any T and P. Melting points include the salts of DESs."""
    dropped: dict[str, int] = {}
    frames = [thermoml_tables.pure_table(property, _is_solvent, dropped)]
    if property is MELTING_POINT:
        frames.append(_components())
    frames = [copies.clean(each, property.plausible, dropped) for each in frames]
    return Dataset.from_files(copies.join(frames, property, dropped), files(property), dropped)


def _is_solvent(compound: Component) -> bool:
    (molecule, _), *others = compound.species
    return not others and ("C" in molecule.elements or molecule.smiles == WATER)


def _components() -> pd.DataFrame:
    """The melting points of the pure components, which DESignSolvents repeats on every row of a mixture."""
    raw = pd.read_csv(fetch(MELTING))
    places = (raw[[f"Smiles#{place}", f"T#{place}"]].set_axis(["smiles", "T"], axis=1) for place in (1, 2))
    pure = pd.concat(places, ignore_index=True).dropna().drop_duplicates()
    materials = [material.smiles if material else "" for material in map(tidy.compound, pure["smiles"])]
    return tidy.table(materials, pure["T"], "designsolvents", "designsolvents", reference=COMPILATION)
