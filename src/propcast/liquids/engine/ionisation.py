"""Salts that are ionic only on paper: a weak base with a carboxylic acid stays largely a mixture of the two.

Pyridinium acetate flows like pyridine and acetic acid, which says nothing of a pyridinium salt that has no proton to
give back. So the models of transport mark the ions of protic and of poorly ionised salts as other species, and
predict the level of an aprotic salt without the poorly ionised ones.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from propcast.arrays import Mask
from propcast.learn.gaussian_process import FeatureBlock, Features
from propcast.liquids.engine.inputs import SIZE_COLUMNS, Compositions
from propcast.materials.features import GROUPS
from propcast.materials.sites import MOBILE, Skeleton
from propcast.materials.structure import CACHED, Species, read_smiles

# On the rounded scale of pKa in `materials.sites`.
WEAK_ACIDS = 3.5, 5.0  # the range of the carboxylic acids
FULL_TRANSFER = 4.0  # how far the base must exceed such an acid
TERTIARY = 3.0  # a tertiary amine acts as a base this much weaker: its ion has no second hydrogen to bind anions with
MARKS, MARK = 2, 2.0  # how many descriptors mark an ion, and the value of one that is set. Their scales are learned


def is_protic(inputs: Features) -> Mask:
    """Whether each liquid has a protonated nitrogen."""
    return inputs.linear[:, SIZE_COLUMNS + list(GROUPS).index("protonated nitrogen")] > 0


def poorly_ionised(liquids: Compositions) -> Mask:
    """Whether each salt has a cation that would give a proton back to its anion."""
    pKa = np.array(list(map(_pKa, liquids.species)))[liquids.slots]
    base = np.where(liquids.charges > 0, pKa, np.inf).min(axis=1)
    acid = np.where(liquids.charges < 0, pKa, -np.inf).max(axis=1)
    return (WEAK_ACIDS[0] < acid) & (acid < WEAK_ACIDS[1]) & (base < acid + FULL_TRANSFER)


def takes_proton_back(cations: Sequence[Species], anions: Sequence[Species]) -> Mask:
    """By cation and anion: whether the anion is as strong a base as the cation's, so that they make no salt at all."""
    return np.less_equal.outer(list(map(_pKa, cations)), list(map(_strongest_base, anions)))


def with_ionisation(inputs: Features, liquids: Compositions) -> Features:
    """The inputs, with each ion marked if its salt is poorly ionised and if it is protic. The trend gets the first."""
    protic = is_protic(inputs)
    poor, blocks = protic & poorly_ionised(liquids), []
    for block in inputs.blocks:
        distinct, index = np.unique(3 * block.index + protic + poor, return_inverse=True)
        row, marks = np.divmod(distinct, 3)
        descriptors = np.column_stack([block.descriptors[row], MARK * (marks > 1), MARK * (marks > 0)])
        blocks.append(FeatureBlock(descriptors.astype(np.float16), block.fragments[row], index))
    return Features(tuple(blocks), np.column_stack([inputs.linear, poor]))


@lru_cache(maxsize=CACHED)
def _pKa(ion: Species) -> float:
    """That of a cation or of an anion's acid. It is infinite for an ion that can neither give nor take a proton."""
    skeleton = Skeleton(read_smiles(ion.smiles))
    near, hydrogens, charges = skeleton.near, skeleton.hydrogens, skeleton.charges
    sites = [i for i, element in enumerate(skeleton.element) if element in MOBILE and charges[i] * ion.charge > 0]
    if ion.charge < 0:
        # Charges that cancel on neighbours, as in nitro, take no proton.
        return max((skeleton.acidity(i) for i in sites if not any(charges[j] for j in near[i])), default=-math.inf)
    return min(
        (skeleton.basicity(i, hydrogens[i]) - TERTIARY * (len(near[i]) == 3) for i in sites if hydrogens[i]),
        default=math.inf,
    )


def _strongest_base(anion: Species) -> float:
    """The highest pKa of an anion's sites. That of glycinate is its amino group's, which leaves the zwitterion."""
    skeleton = Skeleton(read_smiles(anion.smiles))
    amines = [i for i, element in enumerate(skeleton.element) if element == "N" and not skeleton.charges[i]]
    return max([_pKa(anion), *(skeleton.basicity(i, skeleton.hydrogens[i] + 1) for i in amines)])
