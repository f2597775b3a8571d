"""The constants of a liquid's vapour, for simulators that reach a liquid's enthalpy and phase by way of its gas.

A salt has no vapour to speak of, so these are not predictions. They are chosen to agree with each other, to keep the
material liquid, and to give its own heat capacity back.
"""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from propcast.arrays import Floats
from propcast.errors import Hint, InputError, MaterialError
from propcast.export import refit
from propcast.export.liquid import Liquid
from propcast.export.refit import Refit
from propcast.materials.critical import critical_properties
from propcast.materials.material import Component, pure
from propcast.physics.critical import Critical
from propcast.properties import DENSITY, HEAT_CAPACITY

GAS_CONSTANT, ATMOSPHERE = 8.314462618, 101325.0
WATSON = 0.375  # ΔH(T) = ΔH(Tb) ((Tc − T)/(Tc − Tb))^WATSON, with the exponent that DWSIM uses
# Aprotic ionic liquids take about 130 kJ/mol to evaporate, and would boil at 800 K or more if they lasted.
SALT_ENTHALPY, SALT_BOILING_POINT = 130e3, 800.0
TROUTON = 109.0  # J/(mol K): the entropy of vaporisation of water and the alcohols
HIGHEST_VAPOUR_PRESSURE = 1.0  # MPa; beyond it the critical point is near
# Typical ratios, for a structure that has no group-contribution estimate
TB_OVER_TC, VC_OVER_VOLUME, COMPRESSIBILITY = 0.72, 3.4, 0.25
STATEMENT = (
    "The vapour pressure, enthalpy of vaporisation, ideal-gas heat capacity and critical constants are made to keep "
    "the material liquid and to give back its heat capacity. Do not use them for evaporation."
)


@dataclass(frozen=True)
class Vapour:
    """ln(p / Pa) = A + B/T, the enthalpy of vaporisation at Tb in J/mol, and Cp of the gas in J/(kmol K)."""

    critical: Critical
    pressure: Refit
    enthalpy: float
    heat_capacity: Refit


def critical_point(liquid: Liquid) -> Critical:
    """The constants of `vapour` alone, which do without a heat capacity."""
    A, B = _clausius_clapeyron(liquid)
    return _critical(liquid, Tb=B / (math.log(ATMOSPHERE) - A))


def vapour(liquid: Liquid) -> Vapour:
    """Raoult's law over the components gives the vapour pressure, and with it Tb; the critical point scales with Tb."""
    (A, B), critical, T = _clausius_clapeyron(liquid), critical_point(liquid), liquid.T
    # Watson's enthalpy is made to fall over the range as Peng and Robinson's does, so that either gives the same duty.
    ends = T[[0, -1]]
    shape = ((critical.Tc - ends) / (critical.Tc - critical.Tb)) ** WATSON
    enthalpy = float(np.ptp(_peng_robinson_departure(ends, critical)) / np.ptp(shape))
    # H(liquid) = ∫ Cp(gas) dT − ΔH(T), so Cp(gas) = Cp(liquid) + dΔH/dT.
    falling = WATSON * enthalpy * (critical.Tc - T) ** (WATSON - 1) / (critical.Tc - critical.Tb) ** WATSON
    own = liquid.values(HEAT_CAPACITY, "J/(kmol K)")
    gas = refit.polynomial(T, np.maximum(own - 1000 * falling, 0.05 * own), positive_up_to=critical.Tc)
    error = np.abs((np.polynomial.polynomial.polyval(T, gas.coefficients) + 1000 * falling) / own - 1).max()
    return Vapour(critical, Refit(101, [A, B], 0.0), enthalpy, Refit(100, gas.coefficients, float(error)))


def _peng_robinson_departure(T: Floats, critical: Critical) -> Floats:
    """H(liquid) − H(ideal gas) in J/mol at zero pressure, where the cubic in v = V/b is a quadratic.

    ΔH = −RT + (T da/dT − a) / (2√2 b) ln((v + 1 + √2) / (v + 1 − √2)) (Peng and Robinson, 1976)
    """
    Tr, kappa = T / critical.Tc, 0.37464 + 1.54226 * critical.omega - 0.26992 * critical.omega**2
    root_alpha, a_over_b = 1 + kappa * (1 - np.sqrt(Tr)), 0.45724 / 0.07780 * GAS_CONSTANT * critical.Tc
    theta = a_over_b * root_alpha**2 / (GAS_CONSTANT * T)
    v = (theta - 2 - np.sqrt(np.maximum((theta - 2) ** 2 - 4 * (theta - 1), 0))) / 2
    logarithm = np.log((v + 1 + math.sqrt(2)) / (v + 1 - math.sqrt(2)))
    return -GAS_CONSTANT * T - a_over_b * root_alpha * (1 + kappa) / math.sqrt(8) * logarithm


def _clausius_clapeyron(liquid: Liquid) -> tuple[float, float]:
    """A and B of the vapour pressure. A liquid that it would boil within the range is refused."""
    material, T = liquid.material.canonical(), liquid.T
    pressure = sum(x * _pressure(part, T) for part, x in zip(material.components, material.mole_fractions, strict=True))
    B, A = np.polyfit(1 / T, np.log(pressure), 1).tolist()
    boiling = T[math.log(1e6 * min(max(liquid.P, 1e-6), HIGHEST_VAPOUR_PRESSURE)) < A + B / T]
    if boiling.size:
        raise InputError(
            f"At {liquid.P:g} MPa a simulator would boil {liquid.material.name} from about {boiling[0]:.0f} K.",
            Hint("End the range below that", "T"),
        )
    return A, B


def _pressure(part: Component, T: Floats) -> Floats:
    """In Pa, by Clausius and Clapeyron from an estimate of the boiling point."""
    Tb = SALT_BOILING_POINT
    with suppress(MaterialError):
        Tb = critical_properties(pure(part)).Tb
    Tb, enthalpy = (max(Tb, SALT_BOILING_POINT), SALT_ENTHALPY) if part.is_salt else (Tb, TROUTON * Tb)
    return ATMOSPHERE * np.exp(enthalpy / GAS_CONSTANT * (1 / Tb - 1 / T))


def _critical(liquid: Liquid, Tb: float) -> Critical:
    """The group-contribution constants with both temperatures scaled to `Tb`, which leaves ω as it is."""
    with suppress(MaterialError):
        found = critical_properties(liquid.material)
        if 0 < found.omega < 2 and found.Tb < 0.9 * found.Tc:
            return Critical(Tb, found.Tc * Tb / found.Tb, found.Pc, found.Vc, found.omega)
    Tc, Vc = Tb / TB_OVER_TC, VC_OVER_VOLUME * liquid.material.molar_mass / float(liquid.values(DENSITY, "g/cm3")[0])
    Pc = COMPRESSIBILITY * 10 * GAS_CONSTANT * Tc / Vc
    return Critical(Tb, Tc, Pc, Vc, 3 / 7 * Tb / (Tc - Tb) * math.log10(1e5 * Pc / ATMOSPHERE) - 1)  # Edmister's ω
