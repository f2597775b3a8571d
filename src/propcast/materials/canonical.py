"""One description of a liquid however it was written, for arrays of compositions. The rules are in `speciation`."""

import numpy as np

from propcast.arrays import Floats
from propcast.materials.material import held_compounds
from propcast.materials.speciation import is_plain
from propcast.materials.system import System


def canonical(system: System, x: Floats) -> tuple[System, Floats]:
    """The salts and molecules that a system holds, and their moles in one mole of it as it was written.

    `x` has mole fractions along its last axis, and may be padded. Compounds that no row holds are left out. Most
    systems are their own canonical form, and come back as they are.

    >>> from propcast.materials.material import component
    >>> written = System((component("CC[n+]1ccn(C)c1.[Cl-]"), component("Cl[Al](Cl)Cl")))
    >>> held, moles = canonical(written, np.array([[0.75, 0.25]]))
    >>> held.smiles, moles.tolist()
    ('CC[n+]1ccn(C)c1.[Cl-] + CC[n+]1ccn(C)c1.[Cl][Al-]([Cl])([Cl])[Cl]', [[0.5, 0.25]])
    """
    x = np.asarray(x, float)[..., : len(system.components)]
    if is_plain(part.species for part in system.components):
        return system, x
    held = held_compounds(system.components, x)
    return System(tuple(held)), np.stack(list(held.values()), axis=-1) if held else x[..., :0]
