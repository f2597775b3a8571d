"""The archive's pure liquids and DESs in the shape that all tables of liquids share."""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd

from propcast.datasets import thermoml, tidy
from propcast.datasets.conversions import COMPONENTS, FRACTIONS
from propcast.datasets.dataset import drop
from propcast.materials.material import Component, component, mixture
from propcast.physics.curves import P_AMBIENT
from propcast.properties import Property


def pure_table(property: Property, wanted: Callable[[Component], bool], dropped: dict[str, int]) -> pd.DataFrame:
    """The `wanted` pure liquids in the shared shape, not yet cleaned. The neat ends of mixtures count too."""
    found = thermoml.liquid_rows(property)
    found = found[found[FRACTIONS].max(axis=1) > 1 - 1e-9]
    neat = found[COMPONENTS].to_numpy()[np.arange(len(found)), found[FRACTIONS].to_numpy().argmax(axis=1)]
    return _table(found.loc[[wanted(component(smiles)) for smiles in neat]], property, dropped)


def eutectic_table(property: Property, dropped: dict[str, int]) -> pd.DataFrame:
    """The mixtures in papers on DESs, in the shared shape. They are not yet cleaned."""
    found = thermoml.liquid_rows(property)
    found = found[found["doi"].map(thermoml.papers()["on_eutectics"]) & (found[FRACTIONS].max(axis=1) <= 1 - 1e-9)]
    return _table(found, property, dropped)


def other_phases(property: Property) -> pd.DataFrame:
    """Pure compounds' values that a compiler could take for this property, but that are of a solid or a glass."""
    found = thermoml.rows(*property.thermoml)
    found = found[~thermoml.is_liquid(found, property) & (found["size"] == 1) & (found["c1"] != "")]
    value = found["value"] * found["quantity"].map(dict(property.thermoml)).astype(float)
    T = np.nan if property.scalar else found["T"]
    return tidy.table(found["c1"], value, found["series"], "thermoml", T=T, P=found["P"].fillna(P_AMBIENT))


def _table(found: pd.DataFrame, property: Property, dropped: dict[str, int]) -> pd.DataFrame:
    @cache
    def material(parts: tuple[str, ...], x: tuple[float, ...]) -> str:
        present = [(component(smiles), share) for smiles, share in zip(parts, x, strict=True) if share > 1e-9]
        return tidy.unrounded(mixture(*zip(*present, strict=True))).smiles

    states = (map(tuple, found[columns].to_numpy().tolist()) for columns in (COMPONENTS, FRACTIONS))
    found = found.assign(
        material=list(map(material, *states)), end_point=found["size"] > (found[FRACTIONS] > 1e-9).sum(axis=1)
    )
    # A series of dilutions starts from the neat liquid, for which the paper usually has a table of its own.
    has_own_table = ~found.groupby(["doi", "material"])["end_point"].transform("all")
    found = drop(found, found["end_point"] & has_own_table, "duplicate row", dropped)
    if property.scalar:
        found = found[found["P"] <= 0.2].assign(T=np.nan, P=P_AMBIENT)
    conditions = {"T": found["T"], "P": found["P"]}
    return tidy.table(found["material"], found["value"], found["series"], "thermoml", lab=found["doi"], **conditions)
