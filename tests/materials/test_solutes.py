import pytest
from chemicals.identifiers import search_chemical
from rdkit import Chem

from propcast.errors import MaterialError
from propcast.materials.material import component
from propcast.materials.solutes import resolve_solute

# Each is also a name or a formula in the database of the package chemicals.
NAMES = (
    "CO2|H2S|CH4|N2|O2|N2O|NH3|SO2|C2H4|C3H8|SF6|argon|propene|ethylbenzene|methylcyclohexane|cyclohexene|butanal|"
    "vinyl acetate|methyl propanoate|diisopropyl ether|methyl ethyl ketone|tributyl phosphate|thiophene|p-xylene"
)


@pytest.mark.parametrize("name", NAMES.split("|"))
def test_solutes_agree_with_another_database(name):
    assert resolve_solute(name) == component(search_chemical(name).smiles)


@pytest.mark.parametrize("number", ["32", "22", "125", "134a", "143a", "152a", "227ea", "245fa", "141b", "1234yf"])
def test_a_refrigerant_has_the_atoms_that_its_number_encodes(number):
    """ASHRAE 34: the digits count double bonds, carbons less one, hydrogens plus one, and fluorines."""
    mol = Chem.AddHs(Chem.MolFromSmiles(resolve_solute(f"R-{number}").smiles))
    C, H, F = (sum(atom.GetSymbol() == symbol for atom in mol.GetAtoms()) for symbol in "CHF")
    assert 1000 * Chem.MolToSmiles(mol).count("=") + 100 * (C - 1) + 10 * (H + 1) + F == int(number.rstrip("abdefyz"))
    assert resolve_solute(f"HFC-{number}") == resolve_solute(f"r{number}")


def test_a_formula_that_is_also_a_smiles():
    assert [resolve_solute("CO", gas).name for gas in (True, False)] == ["carbon monoxide", "methanol"]
    assert resolve_solute("H₂") == resolve_solute("[H][H]") == resolve_solute("InChI=1S/H2/h1H")


def test_a_salt_is_no_solute():
    with pytest.raises(MaterialError, match="a salt"):
        resolve_solute("NaCl")
