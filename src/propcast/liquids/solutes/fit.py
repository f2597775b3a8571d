"""Fitting the whole model of solutes to a table of measurements."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from propcast.arrays import Floats
from propcast.liquids.engine.inputs import Compositions, family
from propcast.liquids.solutes import calibration
from propcast.liquids.solutes.in_mixtures import by_rule
from propcast.liquids.solutes.isotherms import Isotherms, from_rules
from propcast.liquids.solutes.kernel import Known
from propcast.liquids.solutes.mixing import Blends
from propcast.liquids.solutes.model import Constants, SaltModel, SoluteModel
from propcast.liquids.solutes.pairs import Noise, Points, is_measurable, observed
from propcast.liquids.solutes.regression_fit import Evidence, fit_regression
from propcast.liquids.solutes.solute import Solute, Volatiles
from propcast.liquids.solutes.solvents import Solvents, mixtures_of, salts_of
from propcast.materials.material import Material
from propcast.materials.resolver import read_material
from propcast.materials.structure import species
from propcast.physics.isotherm import Exposure
from propcast.physics.solubility import CO2, Law

# A vapour nearer saturation is the solvent, or about to split off, and says little of its own dilute solution.
_MOST_ACTIVE = 0.75
_CURVATURE = 8.0  # see `Points`


class Pairs(NamedTuple):
    """A table sorted into pairs of one of its `materials` and one of its `solutes`."""

    frame: pd.DataFrame
    materials: list[Material]
    solutes: list[Solute]

    @classmethod
    def of(cls, frame: pd.DataFrame, solutes: Mapping[str, Solute]) -> "Pairs":
        frame = frame.sort_values(["material", "solute", "lab"], kind="stable")
        (liquid, materials), (number, used) = (pd.factorize(frame[name]) for name in ("material", "solute"))
        pair, series = (frame.groupby(["material", "solute", *by]).ngroup() for by in ([], ["lab"]))
        frame = frame.assign(liquid=liquid, number=number, pair=pair, series=series)
        return cls(frame, list(map(read_material, materials)), [solutes[smiles] for smiles in used])

    def evidence(self, solvents: Solvents, rules: list[Isotherms], strength: Floats) -> Evidence:
        """`rules` has each solute's isotherms in all the materials, and `strength` a number for each material."""
        frame, pairs = self.frame, self.frame.groupby("pair")
        liquid, solute = (pairs[name].first().to_numpy() for name in ("liquid", "number"))
        exposure = Exposure(*(frame[name].to_numpy() for name in Exposure._fields))
        series, uptake = frame.groupby("series"), frame["uptake"].to_numpy()
        points = Points(
            exposure, uptake, frame["series"].to_numpy(), series["pair"].first().to_numpy(), curvature=_CURVATURE
        )
        expected = rules[0][liquid]
        for number, isotherms in enumerate(rules):
            expected[solute == number] = isotherms[liquid[solute == number]]
        known = Known(solvents, np.array([each.descriptors for each in self.solutes]), liquid, solute)
        measured = np.column_stack([series["T"].min(), series["T"].max(), series["P"].max()])
        is_gas = np.array([each.is_gas for each in self.solutes])[solute]
        families = pd.factorize(pd.Series([family(material) or material.smiles for material in self.materials]))[0]
        paper = pd.factorize(series["lab"].first())[0]
        is_permanent = np.array([each.is_permanent_gas for each in self.solutes])[solute]
        biased_by = np.where(is_permanent & (np.bincount(points.pair) == 1), paper[pairs["series"].first()], -1)
        return Evidence(known, points, expected, measured, paper, strength[liquid], is_gas, families, biased_by)


def usable(frame: pd.DataFrame, solutes: Mapping[str, Solute]) -> pd.DataFrame:
    """The rows below saturation, each with its exposure and uptake. P is zero at infinite dilution."""
    parts = []
    for (smiles, name), rows in frame.groupby(["solute", "law"]):
        solute, law = solutes[smiles], Law[name]
        rows = rows[is_measurable(solute, law, rows["T"].to_numpy(), rows["P"].to_numpy())]
        exposure, uptake = observed(solute, law, *(rows[column].to_numpy() for column in ("T", "P", "value")))
        rows = rows.assign(**exposure._asdict(), uptake=uptake, P=rows["P"] * (law is Law.ISOTHERM))
        parts.append(rows if solute.is_gas else rows[rows["activity"] < _MOST_ACTIVE])
    return pd.concat(parts)


def fit(frame: pd.DataFrame, constants: dict[str, Floats], header: Mapping[str, Any]) -> SoluteModel:
    """From a table in the shape of `datasets.solutes.load`, and the `constants` of volatile compounds."""
    volatiles, noise = Volatiles.of(constants), Noise()
    solutes = {smiles: volatiles.solute(smiles) for smiles in frame["solute"].unique()}
    frame = usable(frame[frame["set_aside"] == ""], solutes)
    # The few blends of salts are left out: they follow the mixing rule, and have no molecules to correct it for.
    materials = {text: read_material(text) for text in frame["material"].unique()}
    is_salt = frame["material"].map({text: each.kind == "il" for text, each in materials.items()})
    has_molecules = frame["material"].map({text: not each.components[-1].is_salt for text, each in materials.items()})
    salts, mixtures = (Pairs.of(frame[rows], solutes) for rows in (is_salt, has_molecules))

    liquids = Compositions.of(salts.materials)
    rules = [from_rules(liquids, solute.smiles) for solute in salts.solutes]
    of_salts = salts.evidence(salts_of(liquids), rules, np.ones(len(liquids)))
    in_salts = fit_regression(of_salts, noise)
    regression = calibration.calibrated(of_salts, in_salts, noise)
    described = {**header, **_described(salts, mixtures)}
    parts = described, volatiles, liquids.identities(isomers_apart=False), regression, Constants()

    blends = Blends.of(mixtures.materials)
    solvents = mixtures_of(blends.species(np.arange(len(mixtures.materials))))
    of_mixtures = mixtures.evidence(solvents, [by_rule(SaltModel(*parts), blends, solutes[CO2])], blends.molecular)
    in_mixtures = fit_regression(of_mixtures, noise)
    corrections = calibration.calibrated(of_mixtures, in_mixtures, noise)
    corrections.pairs.parameters = corrections.pairs.parameters - in_mixtures.mean

    described["scores"] = {
        "split": "each liquid left out in turn, with the kernel fitted to all",
        "MAE of the logarithm, gases in salts": calibration.mean_error(of_salts, in_salts, is_gas=True),
        "MAE of the logarithm, other solutes in salts": calibration.mean_error(of_salts, in_salts, is_gas=False),
        "MAE of the logarithm, CO2 in other liquids": calibration.mean_error(of_mixtures, in_mixtures, is_gas=True),
    }
    return SoluteModel(*parts, corrections, calibration.of_solutes(of_salts, in_salts, regression, noise), noise)


def _described(salts: Pairs, mixtures: Pairs) -> dict[str, Any]:
    liquids = salts.frame.groupby("number")["liquid"].nunique().to_numpy()
    commonest = np.argsort(-liquids, kind="stable")
    gases, vapours = (
        [salts.solutes[j].name for j in commonest if salts.solutes[j].is_gas == kind] for kind in (True, False)
    )
    held = [part for material in salts.materials + mixtures.materials for part, _ in material.species]
    T = salts.frame["T"]
    return {
        "solutes": [solute.smiles for solute in salts.solutes],
        "gases": gases,
        "vapours": vapours,
        "elements": sorted(set().union(*(part.elements for part in held))),
        "solute_elements": sorted(set().union(*(species(solute.smiles).elements for solute in salts.solutes))),
        "coverage": (
            f"Covered are {len(gases)} gases (CO2, H2S, CH4, N2, O2, H2, N2O, NH3, light hydrocarbons and "
            f"refrigerants), water, and small organic molecules like the {len(vapours)} in the data (alkanes, alkenes, "
            "aromatics, alcohols, ethers, ketones and esters)."
        ),
        "domain": {
            "salts": f"{len(salts.materials)}, with {len(gases)} gases and {len(vapours)} other solutes",
            "pairs of a salt and a solute": f"{salts.frame['pair'].nunique():,}, with {len(salts.frame):,} points",
            "other liquids, with CO2": f"{len(mixtures.materials)}, with {len(mixtures.frame):,} points",
            "T": f"{T.min():.0f} to {T.max():.0f} K",
            "P": f"up to {salts.frame['P'].max():.0f} MPa, and below the solute's vapour pressure",
        },
    }
