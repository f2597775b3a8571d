"""The salts and molecules that a liquid holds, whichever compounds it was mixed from.

Only the totals of its ions and molecules count, and the result is continuous in them:

1. A hydrate or solvate is its salt and its solvent.
2. A metal halide takes up spare halide ions. Between two of its complexes the lever rule holds, so that [emim]Cl with
   AlCl3 has Cl- and AlCl4- up to 1:1, AlCl4- and Al2Cl7- up to 1:2, and Al2Cl7- and AlCl3 beyond.
3. Each remaining cation pairs with each anion in proportion to its share of the charge (Temkin's random mixing).
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from propcast.arrays import Floats
from propcast.materials.salts import NEVER_COMPLEXED, bind_ligands, free_ligands, is_bare_metal
from propcast.materials.structure import Species, species

# Each metal's halide complexes as (metal atoms, halide atoms), richest in halide first; the strongest acids first.
COMPLEXES = {
    "[Al+3]": ((1, 4), (2, 7)),
    **dict.fromkeys(("[Ga+3]", "[Fe+3]", "[In+3]"), ((1, 4),)),
    "[Zn+2]": ((1, 4), (1, 3)),
    "[Sn+2]": ((1, 3),),
    **dict.fromkeys(("[Cu+2]", "[Co+2]", "[Fe+2]", "[Mn+2]", "[Ni+2]"), ((1, 4),)),
    "[Cu+]": ((1, 2),),
}
_HALIDES = ("[Cl-]", "[Br-]", "[I-]")
_ROUNDING = 1e-12

Formula = tuple[tuple[Species, int], ...]
Amounts = defaultdict[Species, Floats]


def is_plain(formulas: Iterable[Formula]) -> bool:
    """Whether these compounds are the ones that their liquid holds, at every composition."""
    formulas = list(formulas)
    ions = {part for formula in formulas for part, _ in formula if part.charge}
    cations = sum(part.charge > 0 for part in ions)
    are_simple = all(len(formula) == (2 if formula[0][0].charge else 1) for formula in formulas)
    is_reciprocal = min(cations, len(ions) - cations) > 1
    has_acid = any(_freed(part)[0].smiles in COMPLEXES for part in ions)
    return are_simple and not is_reciprocal and not has_acid


def speciated(formulas: Sequence[Formula], x: Floats) -> dict[Formula, Floats]:
    """The moles of each salt and molecule in liquids mixed from `x[..., j]` moles of `formulas[j]`."""
    totals: Amounts = defaultdict(lambda: np.zeros(x.shape[:-1]))
    for place, formula in enumerate(formulas):
        for whole, count in formula:
            for part in _freed(whole):
                totals[part] = totals[part] + count * x[..., place]
    found: dict[Formula, Floats] = {((part, 1),): totals.pop(part) for part in list(totals) if not part.charge}
    halides = [part for part in map(species, _HALIDES) if part in totals]
    metals = [part for part in totals if is_bare_metal(part) and not part.elements <= NEVER_COMPLEXED]
    if halides and metals:
        _form_complexes(totals, metals, halides[:2])
        found |= _paired(totals, metals, halides)
    cations, anions = ([part for part in totals if part.charge * sign > 0] for sign in (1, -1))
    for formula, moles in _paired(totals, cations, anions).items():
        found[formula] = found.get(formula, 0.0) + moles
    least = _ROUNDING * x.sum(axis=-1)
    return {formula: moles * (moles > least) for formula, moles in found.items() if np.any(moles > least)}


@cache
def _freed(part: Species) -> tuple[Species, ...]:
    """A halide complex of a listed metal as that metal and its halides. Anything else stays whole."""
    metal, *ligands = pieces = free_ligands(part)
    is_listed = metal.smiles in COMPLEXES and {ion.smiles for ion in ligands} <= {metal.smiles, *_HALIDES}
    return pieces if is_listed else (part,)


def _form_complexes(totals: Amounts, metals: list[Species], halides: list[Species]) -> None:
    """Move metals and the halide that they have to spare, of one or two kinds, into complex anions."""
    pool = sum(totals[halide] for halide in halides)
    spare = np.maximum(pool - sum(metal.charge * totals[metal] for metal in metals), 0.0)
    first_share = _ratio(totals[halides[0]], pool)
    for metal in (part for part in map(species, COMPLEXES) if part in metals):
        rungs, moles = COMPLEXES[metal.smiles][::-1], totals[metal]
        steps = [0.0, *(ligands / atoms - metal.charge for atoms, ligands in rungs)]
        taken = np.minimum(_ratio(spare, moles), steps[-1])
        spare = spare - taken * moles
        for step, (atoms, ligands) in zip(steps[1:], rungs, strict=True):
            formed = moles / atoms * np.interp(taken, steps, np.equal(steps, step))
            totals[metal] = totals[metal] - atoms * formed
            for firsts in range(ligands + 1) if len(halides) > 1 else [ligands]:
                share = formed * np.maximum(1 - np.abs(ligands * first_share - firsts), 0.0)
                bound = (halides[0],) * firsts + (halides[-1],) * (ligands - firsts)
                totals[_complex((metal,) * atoms + bound)] += share
                totals[halides[0]] = totals[halides[0]] - firsts * share
                totals[halides[-1]] = totals[halides[-1]] - (ligands - firsts) * share


@cache
def _complex(ions: tuple[Species, ...]) -> Species:
    return bind_ligands(ions)[0]


def _paired(totals: Amounts, cations: list[Species], anions: list[Species]) -> dict[Formula, Floats]:
    """The salts that these ions form until either kind runs out. They are taken out of `totals`."""
    charges = {ion: abs(ion.charge) * np.maximum(totals[ion], 0.0) for ion in cations + anions}
    larger = np.maximum(sum(charges[ion] for ion in cations), sum(charges[ion] for ion in anions))
    salts: dict[Formula, Floats] = {}
    for cation in cations:
        for anion in anions:
            charge = math.lcm(cation.charge, anion.charge)
            formula = (cation, charge // cation.charge), (anion, -charge // anion.charge)
            salts[formula] = charges[cation] * _ratio(charges[anion], larger) / charge
            for ion, count in formula:
                totals[ion] = totals[ion] - count * salts[formula]
    return salts


def _ratio(part: Floats, whole: Floats | int) -> Floats:
    return part / np.maximum(whole, 1e-200)
