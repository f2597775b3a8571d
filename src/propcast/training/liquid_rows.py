"""A problem as measurements of known liquids, which is what propcast's own kind of model is fitted to."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from propcast.arrays import Floats, Texts
from propcast.errors import InputError
from propcast.physics.curves import P_AMBIENT
from propcast.properties import KIND_NAMES, find_property
from propcast.training.naming import material_of
from propcast.training.problem import Problem
from propcast.units import convert

OWN_METHOD, OWN_LABEL = "propcast", "propcast's own kind of model"
FEWEST_SYSTEMS = 10


class LiquidRows(NamedTuple):
    """Each row's structure, T in K (NaN for a property without one) and P in MPa; and the unit of the target."""

    smiles: Texts
    T: Floats
    P: Floats
    unit: str


def liquid_rows(problem: Problem) -> LiquidRows:
    """The rows of a problem, or an error that says why they are not such measurements."""
    if not problem.measured.property or problem.names is None or not problem.chemical:
        raise InputError("It needs a liquid property that propcast knows, and a column of known names.")
    declared, materials = find_property(problem.measured.property), list(map(material_of, problem.names))
    if None in materials:
        raise InputError(f"It needs every name to be understood, and {problem.names[materials.index(None)]!r} is not.")
    kinds = {material.kind: name for material, name in zip(materials, problem.names, strict=True) if material}
    if len(kinds) > 1 or not set(kinds) <= set(KIND_NAMES):
        found = " and ".join(map(repr, kinds.values()))
        raise InputError(f"It needs either pure salts or mixtures in every row, and found {found}.")
    if len({material.components for material in materials if material}) < FEWEST_SYSTEMS:
        raise InputError(f"It needs {FEWEST_SYSTEMS} salts, or {FEWEST_SYSTEMS} sets of components.")
    unit = problem.unit or declared.unit
    values = convert(problem.y, unit, declared.unit)
    if not declared.plausible[0] <= values.min() <= values.max() <= declared.plausible[1]:
        raise InputError(f"Not every value is a liquid's {declared.label} in {unit}. State the unit in the header.")
    smiles = np.array([material.smiles for material in materials if material], dtype=object)
    T = np.full(len(smiles), np.nan) if declared.scalar else _condition(problem, "T", "K", None)
    P = _condition(problem, "P", "MPa", P_AMBIENT)
    states = pd.DataFrame({"smiles": smiles, "T": T, "P": P})
    wet = any(entry.fitted and entry.key in problem.design.apart[1:] for entry in problem.design.columns)
    if wet or len(states.drop_duplicates()) < len(states.join(pd.DataFrame(problem.X)).drop_duplicates()):
        raise InputError("It takes a liquid, T and P alone, and the table has a further condition.")
    return LiquidRows(smiles, T, P, unit)


def _condition(problem: Problem, name: str, unit: str, default: float | None) -> Floats:
    for entry, values in zip(problem.design.columns, problem.values.T, strict=False):
        if entry.condition and entry.condition.name == name:
            if not entry.known_unit:
                raise InputError(f"It needs the unit of {entry.text!r} in the header.")
            return convert(values, entry.known_unit, unit)
    if default is None:
        raise InputError(f"It needs a column {name}.")
    return np.full(len(problem.y), default)
