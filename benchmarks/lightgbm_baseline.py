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


def describe(material, kind):
    """A salt's cation and anion side by side; for a mixture, the sum over its parts by mole fraction."""
    parts = material.species
    if kind == "il":
        return np.concatenate(
            [descriptors(next(s for s, _ in parts if s.charge * sign > 0).smiles) for sign in (1, -1)]
        )
    return sum(amount * descriptors(species.smiles) for species, amount in parts)


def table(data):
    described = {material: describe(material, data.kind) for material in set(data.given)}
    conditions = np.column_stack([data.points.T, data.points.P]).astype(np.float32)
    return np.column_stack([np.array([described[material] for material in data.given]), conditions])


def fit(inputs, y):
    settings = {"learning_rate": 0.05, "feature_fraction": 0.3, "min_data_in_leaf": 10, "max_bin": 63, "verbose": -1}
    return lightgbm.train(settings, lightgbm.Dataset(inputs, y), TREES)


def held_out_errors(data, fold):
    """The error in ln y of each row that has a fold. It learns from every other row, doubtful ones too."""
    inputs, y, errors = table(data), data.points.y, np.full(len(fold), np.nan)
    for k in range(fold.max() + 1):
        errors[fold == k] = fit(inputs[fold != k], y[fold != k]).predict(inputs[fold == k]) - y[fold == k]
    return errors
