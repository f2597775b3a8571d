import pandas as pd

from propcast.materials.resolver import resolve
from propcast.studies.viscosity_liquids import LIQUIDS


def test_the_liquids_are_those_of_the_papers_table_but_one(data):
    table = pd.read_csv(data / "reference/viscosity_paper_liquids.csv")
    printed = {
        resolve(smiles).smiles for smiles in table["smiles"][table["abbreviation_as_printed"] != "[DMIM] [Tf2N]"]
    }
    assert sorted(resolve(name).smiles for name in LIQUIDS) == sorted(printed)
