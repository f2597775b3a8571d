"""The materials that a model was trained on, each with the conditions over which it was measured."""

import hashlib
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from propcast.arrays import Floats, Indices, Mask, Texts
from propcast.training.design import Reading
from propcast.training.naming import identities
from propcast.training.problem import Problem
from propcast.training.structures import written_as

Keys = NDArray[np.uint64]

# The attributes of a material by which a model may know it.
IDENTITIES = ("smiles", "flat_smiles")
# Newer releases of RDKit bracket the neighbours of a metal: Cl[Al-] became [Cl][Al-]. A saved key must fit both.
_BRACKETED = re.compile(r"\[(Cl|Br|[BCNOFPSI])\]")


@dataclass(frozen=True, eq=False)
class KnownMaterials:
    """A material is known by a key made of its `fixed` inputs and, if its structure is an input, its `identity`.

    `low` and `high` are the ranges of its `moving` inputs. Where only numbers are inputs, an isomer may share them, so
    a row that names its material must also be among the `named` keys, if there are any.
    """

    identity: str
    fixed: Indices
    moving: Indices
    keys: Keys
    low: Floats
    high: Floats
    named: Keys

    @classmethod
    def of(cls, problem: Problem, rows: Mask) -> "KnownMaterials":
        """Those of some rows of a problem. There are none unless the rows come in groups that the inputs tell apart."""
        values, columns = problem.values[rows], problem.design.columns
        groups = np.arange(len(values)) if problem.groups is None else pd.factorize(problem.groups[rows])[0]
        first = np.unique(groups, return_index=True)[1]
        steady = (values == values[first[groups]]).all(axis=0) | (np.arange(values.shape[1]) >= len(columns))
        steady[[place for place, entry in enumerate(columns) if entry.condition]] = False
        fixed, moving = np.flatnonzero(steady), np.flatnonzero(~steady)
        smiles = None if problem.materials is None else written_as(problem.materials[rows], IDENTITIES[0])
        by_key = pd.DataFrame(values[:, moving]).groupby(_keys(values[:, fixed], smiles))
        low, high, named = by_key.min(), by_key.max(), np.empty(0, np.uint64)
        # Inputs that several groups share, such as a two-level setting of each batch, do not identify a material.
        if problem.groups is None or (smiles is None and by_key.ngroups < 0.9 * len(first)):
            low = high = low[:0]
        elif smiles is None and problem.names is not None:
            named = np.unique(_keys(values[:, fixed], identities(problem.names[rows], problem.chemical)))
        ranges = low.to_numpy(float), high.to_numpy(float)
        return cls(IDENTITIES[0], fixed, moving, low.index.to_numpy(np.uint64), *ranges, named)

    def include(self, rows: Reading, slack: Floats) -> Mask:
        """Which rows are of a known material, within the `slack` of each input of where it was measured."""
        if not len(self.keys):
            return np.zeros(len(rows.values), dtype=bool)
        fixed, moving, slack = rows.values[:, self.fixed], rows.values[:, self.moving], slack[self.moving]
        keys = _keys(fixed, None if rows.materials is None else written_as(rows.materials, self.identity))
        at = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        known = (self.keys[at] == keys) & ((moving >= self.low[at] - slack) & (moving <= self.high[at] + slack)).all(1)
        if not len(self.named) or rows.names is None:
            return known
        unmatched = known.copy()
        for chemical in (False, True):  # a label is compared far sooner than a name is looked up
            names = identities(rows.names[unmatched], chemical)
            unmatched[unmatched] = ~np.isin(_keys(fixed[unmatched], names), self.named)
        return known & ~unmatched


def _keys(values: Floats, texts: Texts | None) -> Keys:
    """A 64-bit FNV-style hash of each row. Rounding to float32 forgives a conversion of units."""
    keys = np.zeros(len(values), np.uint64)
    if texts is not None:
        codes, distinct = pd.factorize(texts)
        digests = (hashlib.sha256(_BRACKETED.sub(r"\1", text).encode()).hexdigest() for text in distinct)
        keys = np.array([int(digest[:16], 16) for digest in digests], np.uint64)[codes]
    for column in (values.T + 0.0).astype(np.float32):
        keys = (keys ^ column.view(np.uint32)) * np.uint64(0x100000001B3)
    return keys
