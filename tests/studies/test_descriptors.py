import pandas as pd
import pytest

from propcast.materials.resolver import resolve
from propcast.studies.descriptors import atoms, per_row


def test_atoms_are_weighted_by_mole_fraction_and_follow_the_rows():
    frame = pd.DataFrame({"material": ["O", resolve("reline").smiles, "O"]}, index=[7, 8, 9])
    counts = per_row(frame, atoms)
    assert counts.loc[9].to_dict() == {"H": 2, "O": 1, "C": 0, "N": 0, "Cl": 0}
    assert (3 * counts.loc[8]).to_dict() == pytest.approx({"C": 7, "H": 22, "N": 5, "O": 3, "Cl": 1})
