"""The usual alternative: LightGBM on RDKit's descriptors, with T and P as two more columns."""

from functools import cache

import lightgbm
import numpy as np
from rdkit import Chem, rdBase
from rdkit.Chem import Descriptors

TREES = 600


@cache
def descriptors(smiles):
    with rdBase.BlockLogs():
        values = list(Descriptors.CalcMolDescriptors(Chem.MolFromSmiles(smiles), missingVal=0).values())
    return np.nan_to_num(values).clip(-1e9, 1e9).astype(np.float32)


def describe(salt):
    """Its cation and its anion, side by side."""
    ions = (next(species for species, _ in salt.species if species.charge * sign > 0) for sign in (1, -1))
    return np.concatenate([descriptors(ion.smiles) for ion in ions])


def table(data):
    described = {material: describe(material) for material in set(data.given)}
    conditions = np.column_stack([data.points.T, data.points.P]).astype(np.float32)
    return np.column_stack([np.array([described[material] for material in data.given]), conditions])


def fit(inputs, y):
    settings = {"learning_rate": 0.05, "feature_fraction": 0.3, "min_data_in_leaf": 10, "max_bin": 63, "verbose": -1}
    return lightgbm.train(settings, lightgbm.Dataset(inputs, y), TREES)


def held_out_errors(data, fold):
    """The error in ln y of each row. It learns from the other folds' rows that the audit did not set aside."""
    inputs, y, errors = table(data), data.points.y, np.full(len(fold), np.nan)
    for k in range(fold.max() + 1):
        known = (fold != k) & ~data.set_aside
        errors[fold == k] = fit(inputs[known], y[known]).predict(inputs[fold == k]) - y[fold == k]
    return errors
