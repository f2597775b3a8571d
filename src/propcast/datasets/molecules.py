"""Pure neutral liquids near ambient pressure. They teach the DES models what each component brings."""

import pandas as pd

from propcast.datasets import thermoml, tidy
from propcast.datasets.dataset import Dataset, drop
from propcast.datasets.eutectics import MELTING
from propcast.datasets.fetch import fetch
from propcast.materials.material import Material
from propcast.materials.salts import WATER

_RANGES = tidy.RANGES | {"viscosity": (0.1, 1e5)}


def _files(property: str) -> list[str]:
    """The public files that hold a property of pure compounds."""
    return [MELTING, thermoml.FILE] if property == "melting_point" else [thermoml.FILE]


def load(property: str) -> Dataset:
    """One property of water and organic liquids. Melting points include every DES component, salts too."""
    dropped: dict[str, int] = {}
    frame = thermoml.measurements("molecule", property, dropped)
    frame = drop(frame, [not _is_solvent(m) for m in tidy.materials(frame)], "inorganic, or an adduct", dropped)
    frames = [_components()] if property == "melting_point" else []
    if not frames:
        ambient = frame["P"].between(0.07, 0.12) & frame["T"].between(250, 400)
        frame = drop(frame, ~ambient, "not near 1 bar, or outside 250 to 400 K", dropped)
    frames = [tidy.clean(each, _RANGES[property], dropped) for each in (*frames, frame)]
    return Dataset.from_files(tidy.join(frames, property, dropped), _files(property), dropped)


def _is_solvent(material: Material) -> bool:
    (molecule, _), *others = material.components[0].species
    return not others and ("C" in molecule.elements or molecule.smiles == WATER)


def _components() -> pd.DataFrame:
    """The melting points of the pure components, which DESignSolvents repeats on every row of a mixture."""
    raw = pd.read_csv(fetch(MELTING))
    places = (raw[[f"Smiles#{place}", f"T#{place}"]].set_axis(["smiles", "T"], axis=1) for place in (1, 2))
    pure = pd.concat(places, ignore_index=True).dropna().drop_duplicates()
    materials = [material.smiles if material else "" for material in map(tidy.compound, pure["smiles"])]
    return tidy.table(materials, pure["T"], "designsolvents", "designsolvents")
