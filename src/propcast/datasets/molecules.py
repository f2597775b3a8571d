"""Pure neutral liquids: the solvents, and the formers of DESs."""

from propcast.datasets import copies, eutectics, thermoml, thermoml_tables
from propcast.datasets.dataset import Dataset
from propcast.materials.material import Component
from propcast.materials.salts import WATER
from propcast.properties import MELTING_POINT, Property


def files(property: Property) -> list[str]:
    """The public files that hold a property of pure compounds."""
    return [thermoml.FILE] * bool(property.thermoml) + [eutectics.MELTING] * (property is MELTING_POINT)


def load(property: Property) -> Dataset:
    """One property of water and organic liquids, at any T and P. Melting points include the salts of DESs."""
    dropped: dict[str, int] = {}
    frames = [thermoml_tables.pure_table(property, _is_solvent, dropped)]
    if property is MELTING_POINT:
        frames.append(eutectics.component_melting_points())
    frames = [copies.clean(each, property.plausible, dropped) for each in frames]
    return Dataset.from_files(copies.join(frames, property, dropped), files(property), dropped)


def _is_solvent(compound: Component) -> bool:
    (molecule, _), *others = compound.species
    return not others and ("C" in molecule.elements or molecule.smiles == WATER)
