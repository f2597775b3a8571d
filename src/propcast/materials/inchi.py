"""Ions and molecules from an InChI.

An InChI holds no bond orders and keeps protons apart from the ions they belong to. RDKit's guess at a drawing is
sometimes no valid molecule, so those cases are redrawn here.
"""

from rdkit import Chem, rdBase

from propcast.errors import MaterialError
from propcast.materials.drawings import Rule, redrawn
from propcast.materials.salts import strongest_acid, strongest_base, with_protons
from propcast.materials.structure import Species, species

_WEAKEST_OXOACID = 5.0
_REPAIRS = (
    Rule("[S-;v7]=[#6,#7]", {(0, 1): 1}, charges=(1, -1)),
    Rule("[S-;v7]=[O+0]", {(0, 1): 1}, charges=(1, -1)),
    Rule("[NX1;H0;v1;+0]-N=[N-]", {(0, 1): 2}, charges=(-1, 1)),
)


def read_inchi(inchi: str) -> list[Species]:
    """Each ion and molecule in an InChI, as often as it occurs.

    >>> [part.smiles for part in read_inchi("InChI=1S/CH4N2O/c2-1(3)4/h(H4,2,3,4)")]
    ['NC(N)=O']
    """
    with rdBase.BlockLogs():
        mol = Chem.MolFromInchi(inchi, sanitize=False, removeHs=False, logLevel=None) if inchi.isascii() else None
    if mol is None or not mol.GetNumAtoms() or " " in inchi:
        raise MaterialError(f"{inchi!r} is not a valid InChI. Check that it is complete, or give a SMILES.")
    mol.UpdatePropertyCache(strict=False)
    pieces = Chem.MolToSmiles(redrawn(mol, _REPAIRS)).split(".")
    undrawn = f"{inchi!r} does not tell how its atoms are bonded. Give a SMILES or a name."
    try:
        parts = [species(piece) for piece in pieces if piece != "[H+]"]
    except MaterialError as error:
        raise MaterialError(undrawn) from error
    # Beside some anions, such as tris(triflyl)methide, RDKit gives the cation a proton too many.
    if len(parts) > 1 and sum(part.charge for part in parts) + pieces.count("[H+]"):
        raise MaterialError(undrawn)
    for _ in range(pieces.count("[H+]")):
        base = max(parts, key=strongest_base, default=None)
        if base is None or strongest_base(base)[0] < 0:
            raise MaterialError(f"{inchi!r} does not tell where its protons are. Give a SMILES.")
        parts[parts.index(base)] = with_protons(base, strongest_base(base)[1], +1)
    return _as_salt(parts)


def _as_salt(parts: list[Species]) -> list[Species]:
    """An oxoacid and a base as weak as an amide. Only their salt would be written as one InChI."""
    if len(parts) == 2 and not any(part.charge for part in parts):
        acid, base = sorted(parts, key=strongest_acid)
        (acidity, donor), (basicity, acceptor) = strongest_acid(acid), strongest_base(base)
        if acidity < _WEAKEST_OXOACID and basicity > 0:
            return [with_protons(base, acceptor, +1), with_protons(acid, donor, -1)]
    return parts
