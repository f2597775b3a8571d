"""A solute as the model sees it: its descriptors and, where its vapour pressure is known, its fugacity."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rdkit import Chem, rdBase

from propcast.arrays import Floats
from propcast.materials.features import describe
from propcast.materials.material import component
from propcast.materials.names.naming import named_component
from propcast.materials.sites import pattern
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.physics.isotherm import Exposure
from propcast.physics.solubility import liquid_fugacity, peng_robinson, wagner_terms

_PERMANENT_BELOW = 220.0  # K, of the critical temperature
# Hydrogens on carbon that bond to anions: those of chloroform and refrigerants, and of alkynes.
_ACIDIC_CARBONS = ("[#6;!H0][F,Cl,Br]", "[#6;!H0]([F,Cl,Br])[F,Cl,Br]", "[CH]#C", "[#6;!H0][$(C#N),$([N+][O-]),$(C=O)]")


@dataclass(frozen=True, eq=False)
class Solute:
    """`constants` are Tc in K, Pc in MPa, ω and Wagner's four coefficients, or None.

    `spread` is the standard deviation that it adds to the level of every isotherm, if it is new to the model.
    """

    smiles: str
    constants: Floats | None
    descriptors: Floats
    spread: float = 0.0

    @cached_property
    def name(self) -> str:
        return named_component(component(self.smiles)).name

    @cached_property
    def is_gas(self) -> bool:
        """Whether it boils below room temperature."""
        return self.constants is not None and bool(self.saturation(np.array([T_ROOM]))[0] > P_AMBIENT)

    @property
    def is_permanent_gas(self) -> bool:
        return self.constants is not None and bool(self.constants[0] < _PERMANENT_BELOW)

    def saturation(self, T: Floats) -> Floats:
        """The vapour pressure in MPa: infinite above the critical temperature, and NaN if it is not known."""
        if self.constants is None:
            return np.full(len(T), np.nan)
        Tc, Pc, _, *wagner = self.constants
        return np.where(Tc > T, Pc * np.exp(wagner_terms(T / Tc) @ wagner), np.inf)

    def exposure(self, T: Floats, P: Floats) -> Exposure:
        """At the partial pressure P, in MPa."""
        if self.constants is None:
            return Exposure(T, np.zeros(len(T)), np.full(len(T), np.nan))
        if len(T) > 1 and np.ptp(T) == 0 and np.ptp(P) == 0:
            return self.exposure(T[:1], P[:1]).at(np.zeros(len(T), np.intp))
        Tc, Pc, omega, *wagner = self.constants
        log_reference = np.log(Pc) + liquid_fugacity(T / Tc, omega, np.array(wagner))
        return Exposure(T, P * np.exp(peng_robinson(T / Tc, P / Pc, omega) - log_reference), log_reference)


def structure_descriptors(smiles: str) -> Floats:
    """Counts of groups and measures of shape, with a last column of 1."""
    with rdBase.BlockLogs():  # RDKit warns of the hydrogen molecule
        features, molecule = describe(smiles), Chem.MolFromSmiles(smiles)
    acidic = [len(molecule.GetSubstructMatches(pattern(smarts))) for smarts in _ACIDIC_CARBONS]
    return np.r_[np.log1p(features.counts), features.shape, np.log1p(acidic), features.volume / 50, 1]


def volatility(constants: Floats) -> Floats:
    """Descriptors from the critical point: of cohesion, its density, polarity and size."""
    Tc, Pc, omega = constants[:3]
    return np.array([Tc / 100, 2 * np.log(Pc), 4 * omega, 2 * np.log(Tc / Pc)])


@dataclass(frozen=True, eq=False)
class Volatiles:
    """The `constants` of known fluids, and the `regression` that gives other solutes' volatility from structure."""

    constants: dict[str, Floats]
    regression: Floats

    @classmethod
    def of(cls, constants: dict[str, Floats], ridge: float = 1.0) -> "Volatiles":
        X, y = (
            np.array(list(map(structure_descriptors, constants))),
            np.array(list(map(volatility, constants.values()))),
        )
        return cls(constants, np.linalg.solve(X.T @ X + ridge * np.eye(X.shape[1]), X.T @ y))

    def solute(self, smiles: str) -> Solute:
        constants, structure = self.constants.get(smiles), structure_descriptors(smiles)
        volatile = structure @ self.regression if constants is None else volatility(constants)
        return Solute(smiles, constants, np.r_[structure, volatile])
