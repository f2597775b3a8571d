"""How well each atom of a molecule holds a charge or a hydrogen.

Every judgement here reads only the skeleton: the elements, who is bonded to whom, and the hydrogens on carbon.
All resonance forms, tautomers and protonation isomers share that, so they are all ranked alike. The numbers
are rounded aqueous pKa values of each kind of site; only their order matters.
"""

from functools import cache

from rdkit import Chem

CHALCOGENS = ("O", "S", "Se")
MOBILE = ("N", *CHALCOGENS)
HALOGENS = ("F", "Cl", "Br", "I")


@cache
def pattern(smarts: str) -> Chem.Mol:
    """A SMARTS pattern, compiled once."""
    return Chem.MolFromSmarts(smarts)


class Skeleton:
    """The heavy atoms of one molecule or ion."""

    def __init__(self, mol: Chem.Mol) -> None:
        atoms = [mol.GetAtomWithIdx(i) for i in range(mol.GetNumAtoms())]
        self.element = [atom.GetSymbol() for atom in atoms]
        self.charges = tuple(atom.GetFormalCharge() for atom in atoms)
        self.hydrogens = tuple(atom.GetTotalNumHs() for atom in atoms)
        self.near = [[other.GetIdx() for other in atom.GetNeighbors()] for atom in atoms]
        rings = mol.GetRingInfo().AtomRings()
        flat = [ring for ring in rings if not any(map(self.is_saturated_carbon, ring))]
        self.in_ring = {i for ring in rings for i in ring}
        self.in_flat_ring = {i for ring in flat for i in ring}
        self.in_benzene = {i for ring in flat if all(self.element[j] == "C" for j in ring) for i in ring}

    def is_saturated_carbon(self, i: int) -> bool:
        return self.element[i] == "C" and len(self.near[i]) + self.hydrogens[i] == 4

    def count(self, i: int, element: str) -> int:
        """How many neighbours of atom `i` are of an element."""
        return sum(self.element[j] == element for j in self.near[i])

    def oxo(self, i: int) -> int:
        """How many O, S and Se atoms hang on atom `i` alone."""
        return sum(self.element[j] in CHALCOGENS and len(self.near[j]) == 1 for j in self.near[i])

    def is_nitrile_carbon(self, i: int) -> bool:
        return self.element[i] == "C" and len(self.near[i]) == 2 and not self.hydrogens[i]

    def is_nitrile_nitrogen(self, i: int) -> bool:
        return self.element[i] == "N" and len(self.near[i]) == 1 and self.is_nitrile_carbon(self.near[i][0])

    def is_azide_centre(self, i: int) -> bool:
        """Whether atom `i` is the middle of N=N+=N−. No hydrogen ever moves there, so its charge can be trusted."""
        return (
            self.element[i] == "N"
            and self.charges[i] == 1
            and self.count(i, "N") == len(self.near[i]) == 2
            and not self.hydrogens[i]
            and i not in self.in_ring
        )

    def acidity(self, i: int) -> float:
        """The pKa of the acid whose anion has its charge on atom `i`."""
        element, near = self.element[i], self.near[i]
        if element in HALOGENS and not near:
            return 3.0 if element == "F" else -7.0
        if element in CHALCOGENS and len(near) == 1:
            return self._oxo_acidity(near[0]) - (0.0 if element == "O" else 0.5)
        if element != "N":
            return 18.0
        if self.is_nitrile_nitrogen(i):
            return 21.0
        if len(near) == 1 and self.is_azide_centre(near[0]):
            return -4.0
        pulling = [j for j in near if self.is_nitrile_carbon(j) or (self.oxo(j) and not self.is_saturated_carbon(j))]
        if len(pulling) == 2:
            return 8.0 if all(self.element[j] == "C" and self.oxo(j) for j in pulling) else -3.0
        return 11.0 if i in self.in_flat_ring else 15.0 if pulling else 17.0

    def _oxo_acidity(self, centre: int) -> float:
        element, oxo = self.element[centre], self.oxo(centre)
        if element == "C":
            if oxo > 1:
                return 4.0
            if self.is_nitrile_carbon(centre):
                return 3.0
            return 10.5 if centre in self.in_flat_ring else 16.0
        if element == "N":
            return {1: 10.0, 2: 22.0}.get(oxo, -1.5)  # an oxime or N-oxide, a nitro group, nitrate
        if element == "P":
            return 2.0 if oxo > 1 else 20.0
        return -2.0 if oxo > 2 else 2.0 if oxo == 2 and len(self.near[centre]) < 4 else 20.0

    def basicity(self, i: int, hydrogens: int) -> float:
        """The pKa of the cation whose charge is on atom `i`, which then has that many hydrogens."""
        near = self.near[i]
        if self.element[i] != "N":
            return {"O": -0.5, "S": -0.4, "P": 5.0}.get(self.element[i], -20.0)
        unsaturated = [j for j in near if self.element[j] != "N" and not self.is_saturated_carbon(j)]
        crowding = 0.1 * len(near)
        if len(near) + hydrogens == 4:
            if i in self.in_flat_ring:
                return -4.0
            return (0.5 if unsaturated else 10.0) - crowding
        if len(near) + hydrogens < 3:
            return -10.0
        if i in self.in_flat_ring:
            return 6.0 - crowding
        if self.oxo(i) or any(self.oxo(j) for j in unsaturated):
            return -1.0
        amidine = any(self.count(j, "N") > 1 and j not in self.in_flat_ring for j in unsaturated)
        return (13.0 if amidine else 3.0) - crowding

    def hydrogen_cost(self, i: int) -> float:
        """Ranks tautomers: amides before imidic acids, amino groups before imines, 1H-azoles before the others."""
        near = self.near[i]
        if any(j in self.in_benzene for j in near) and i not in self.in_ring:
            return -0.5 if self.element[i] == "N" else -1.0  # anilines and phenols keep their benzene ring
        if self.element[i] != "N":
            return self._hydroxyl_cost(near[0] if near else i) - (0.0 if self.element[i] == "O" else 1.0)
        if self.is_nitrile_nitrogen(i) or any(map(self.is_azide_centre, [i, *near])):
            return 4.0
        if self.oxo(i):
            return 2.9
        if i in self.in_ring:
            return 1.0 if self.count(i, "N") == 1 else 1.5
        return 0.0 if len(near) == 1 else 0.5

    def _hydroxyl_cost(self, centre: int) -> float:
        if self.oxo(centre) > 1:
            return 3.4 if self.element[centre] == "N" else 2.95  # a nitro group, an acid
        if self.element[centre] == "N":
            return -1.0  # an oxime
        return 3.2 if self.count(centre, "O") > 1 else 3.0  # an ester, an enol
