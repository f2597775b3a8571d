"""Drawings of ions and molecules, one to an image."""

from functools import cache, lru_cache
from typing import Any

from rdkit import Chem
from rdkit.Chem import rdAbbreviations, rdCoordGen

from propcast import limits
from propcast.materials.structure import read_smiles

BOND_PIXELS = 32
DARKER_ELEMENTS = {9: (0.0, 0.5, 0.5), 15: (0.8, 0.35, 0.0), 16: (0.6, 0.5, 0.0), 17: (0.0, 0.5, 0.0)}
LONGEST_PERFLUOROALKYL = 8


@lru_cache(maxsize=256)
def structure_svg(smiles: str) -> str:
    """As large as the molecule needs. Perfluoroalkyl groups are written as formulas, or FAP would be a clump."""
    from rdkit.Chem.Draw import rdMolDraw2D  # here, so that the page works without RDKit's drawing libraries

    limits.check(len(smiles), limits.NAME_CHARACTERS, "characters in a structure")
    molecule = rdAbbreviations.CondenseMolAbbreviations(Chem.Mol(read_smiles(smiles)), _perfluoroalkyls(), 1.0)
    rdCoordGen.AddCoords(molecule)
    drawing = rdMolDraw2D.MolDraw2DSVG(-1, -1)
    options = drawing.drawOptions()
    options.clearBackground, options.scalingFactor, options.fixedFontSize = False, BOND_PIXELS, 13
    options.bondLineWidth = 1.5
    options.updateAtomPalette(DARKER_ELEMENTS | {0: DARKER_ELEMENTS[9]})
    rdMolDraw2D.PrepareAndDrawMolecule(drawing, molecule)
    drawing.FinishDrawing()
    return drawing.GetDrawingText()


@cache
def _perfluoroalkyls() -> Any:
    """Lines of a name, a pattern, and the labels for a bond from the left and from the right; the longest first."""
    lines = []
    for carbons in range(LONGEST_PERFLUOROALKYL, 0, -1):
        carbon, fluorine = "C" + f"<sub>{carbons}</sub>" * (carbons > 1), f"F<sub>{2 * carbons + 1}</sub>"
        lines.append(f"Rf{carbons} {'C(F)(F)' * carbons}F {carbon}{fluorine} {fluorine}{carbon}")
    return rdAbbreviations.ParseAbbreviations("\n".join(lines))
