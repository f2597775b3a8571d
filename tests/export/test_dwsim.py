"""DWSIM is not run. `Stream` is a small model of it, written from its source with every setting at its default."""

import json

import numpy as np
import pytest
from chemicals.dippr import EQ100, EQ101
from chemicals.viscosity import Lucas
from chemicals.volume import COSTALD_compressed
from scipy.integrate import quad
from scipy.optimize import brentq
from thermo import PR

from propcast import predict, resolve
from propcast.errors import InputError
from propcast.export.formats import export

ATMOSPHERE = 101325.0
LIQUIDS = ["[C6mim][NTf2]", "[C4mim]Cl", "ethylammonium formate", "[P66614][NTf2]", "[C2mim][TCB]", "reline"]
LIQUIDS += ["menthol:decanoic acid 1:1", "reline + 20 wt% water"]


class Stream:
    """One "User" compound under Raoult's law, in kJ/kg: PropertyPackage.vb, Ideal.vb, SingleCompFlash.vb."""

    def __init__(self, text):
        self.file = json.loads(text)
        assert self.file["OriginalDB"] == "User" and not self.file["IsSalt"]
        keys = "Critical_Temperature", "Critical_Pressure", "Acentric_Factor"
        self.critical = self.Tc, self.Pc, self.omega = [self.file[key] for key in keys]

    def equation(self, name, stem, T):
        A, B, C, D, E = (self.file[f"{stem}_{letter}"] for letter in "ABCDE")
        forms = {"100": EQ100, "101": EQ101, "10": lambda *_: np.exp(A - B / (T + C))}
        return forms[self.file[f"{name}Equation"]](T, A, B, C, D, E)

    def vapour_pressure(self, T):
        return self.equation("VaporPressure", "Vapor_Pressure_Constant", T)

    def gas_enthalpy(self, T):
        per_kilomole = quad(lambda t: self.equation("IdealgasCp", "Ideal_Gas_Heat_Capacity_Const", t), 298.15, T)[0]
        return per_kilomole / 1000 / self.file["Molar_Weight"]

    def density(self, T, P):
        saturated = self.equation("LiquidDensity", "Liquid_Density_Const", T)
        return saturated / COSTALD_compressed(T, P, self.vapour_pressure(T), *self.critical, 1.0)

    def viscosity(self, T, P):
        saturated = self.equation("LiquidViscosity", "Liquid_Viscosity_Const", T)
        return Lucas(T, P, *self.critical, self.vapour_pressure(T), saturated)

    def enthalpy(self, T, P=ATMOSPHERE):
        vaporisation = self.file["HVap_A"] * ((self.Tc - T) / (self.Tc - self.file["Normal_Boiling_Point"])) ** 0.375
        return (
            self.gas_enthalpy(T) - vaporisation + P / 1000 / self.equation("LiquidDensity", "Liquid_Density_Const", T)
        )

    def phase(self, T, P=ATMOSPHERE):
        return (
            "vapour" if self.vapour_pressure(T) > P else "solid" if self.file["TemperatureOfFusion"] > T else "liquid"
        )

    def temperature(self, enthalpy):
        """A heater's outlet, which DWSIM seeks between 10 K and the boiling point."""
        boiling = brentq(lambda T: self.vapour_pressure(T) - ATMOSPHERE, 100, 10_000)
        return brentq(lambda T: self.enthalpy(T) - enthalpy, 10, boiling)


def duty(liquid, cold, hot):
    T = np.linspace(cold, hot, 41)
    return np.trapezoid(predict(liquid, "heat_capacity", T).to("J/(mol K)").value, T) / resolve(liquid).molar_mass


@pytest.mark.parametrize("liquid", LIQUIDS)
def test_a_heater_takes_the_true_duty_and_the_stream_stays_liquid(liquid):
    stream = Stream(export(liquid, "dwsim", [283, 363]).text)
    assert {stream.phase(T) for T in (283, 320, 363)} == {"liquid"}
    assert stream.enthalpy(360) - stream.enthalpy(290) == pytest.approx(duty(liquid, 290, 360), rel=0.005)
    assert stream.temperature(stream.enthalpy(300) + duty(liquid, 300, 350)) == pytest.approx(350, abs=0.3)
    assert resolve(liquid).kind != "il" or stream.vapour_pressure(363) < 1e-3


@pytest.mark.parametrize("liquid", LIQUIDS)
def test_peng_robinson_keeps_it_liquid_with_the_same_duty(liquid):
    stream = Stream(export(liquid, "dwsim", [283, 363]).text)
    cold, hot = (PR(*stream.critical, T=T, P=ATMOSPHERE) for T in (290, 360))
    departure = (hot.H_dep_l - cold.H_dep_l) / stream.file["Molar_Weight"]
    assert hot.Psat(360) < ATMOSPHERE
    heat = stream.gas_enthalpy(360) - stream.gas_enthalpy(290) + departure
    assert heat == pytest.approx(duty(liquid, 290, 360), rel=0.005)


@pytest.mark.parametrize("P", [0.101325, 50])
@pytest.mark.parametrize("liquid", ["[C6mim][NTf2]", "[C2mim][BF4]"])
def test_dwsim_s_own_correction_for_pressure_is_not_counted_twice(liquid, P):
    stream = Stream(export(liquid, "dwsim", [290, 360], P=P).text)
    for T in (290.0, 325.0, 360.0):
        assert stream.density(T, 1e6 * P) == pytest.approx(predict(liquid, "density", T, P).value, rel=2e-3)
        assert 1000 * stream.viscosity(T, 1e6 * P) == pytest.approx(predict(liquid, "viscosity", T, P).value, rel=0.01)


def test_a_range_in_which_it_would_boil_is_refused():
    with pytest.raises(InputError, match="would boil"):
        export("reline + 50 wt% water", "dwsim", [300, 400])
