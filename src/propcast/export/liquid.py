"""A liquid's curves over the range of an export, and what the export must say about them."""

import math
import re
import zlib
from collections.abc import Mapping
from importlib.metadata import version
from itertools import groupby
from typing import Any

import numpy as np

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.export import refit
from propcast.export.refit import Refit
from propcast.liquids.curve import curve
from propcast.liquids.sheet import sheet
from propcast.materials.material import Material
from propcast.physics.curves import P_AMBIENT
from propcast.prediction import REFUSED

EXPORTED = ("viscosity", "density", "heat_capacity", "thermal_conductivity", "surface_tension")
POINTS = 101
WORST_ERROR = 0.01
NARROWEST = 1.0  # K


class Liquid:
    """The property sheet on a fine grid of T. Each refit is checked, and recorded for the `statement`."""

    def __init__(self, material: Material, T: Floats, measured: Mapping[str, Any]) -> None:
        if np.ptp(T) < NARROWEST:
            raise InputError(f"An equation needs a range of at least {NARROWEST:g} K. Write, for example, -T 283:373.")
        self.material, self.measured = material, dict(measured)
        self.T_min, self.T_max = float(T.min()), float(T.max())
        self.T = np.linspace(self.T_min, self.T_max, POINTS)
        whole = sheet(material, self.T, P_AMBIENT, self.measured)
        self.sheet = {name: result for name, result in whole.items() if (result.status != REFUSED).all()}
        self.lacking = {name: result.note[0] for name, result in whole.items() if name not in self.sheet}
        if "thermal_conductivity" not in whole:
            self.lacking["thermal_conductivity"] = "There is no model of it for deep eutectic solvents."
        self.errors: dict[str, float] = {}

    @property
    def melting_point(self) -> float | None:
        return float(self.sheet["melting_point"].value[0]) if "melting_point" in self.sheet else None

    def values(self, name: str, unit: str) -> Floats:
        if name in self.lacking:
            raise InputError(f"This format needs the {name.replace('_', ' ')}. {self.lacking[name]} Export a table.")
        return self.sheet[name].to(unit).value

    def polynomial(self, name: str, values: Floats, base: float = 0.0) -> list[float]:
        return self._accept(name, refit.polynomial(self.T, values, base))

    def dippr_101(self) -> list[float]:
        """A to E for the viscosity in Pa·s."""
        return self._accept("viscosity", refit.dippr_101(self.T, self.values("viscosity", "Pa s")))

    def vft(self) -> list[float]:
        """A, B and T0 of ln(η / Pa·s) = A + B/(T − T0)."""
        values = self.values("viscosity", "Pa s")
        A, B, T0 = map(float, curve(self.material, "viscosity", self.measured.get("viscosity")).vft or ())
        return self._accept("viscosity", refit.vogel(self.T, values, A - math.log(1e3), B, T0))

    def quality(self, name: str) -> str:
        """A property's statuses over the range, and its widest interval."""
        result, spans = self.sheet[name], []
        for status, points in groupby(zip(self.T, result.status, strict=True), key=lambda point: point[1]):
            T = [point[0] for point in points]
            ends = " to ".join(dict.fromkeys([f"{T[0]:.0f}", f"{T[-1]:.0f}"]))
            spans.append(status if len(T) == POINTS else f"{status} {ends} K")
        low, high = 100 * (result.low / result.value - 1).min(), 100 * (result.high / result.value - 1).max()
        return f"{', '.join(spans)}; 90 % interval at most {low:+.1f} % to {high:+.1f} %"

    def statement(self) -> list[str]:
        """The material, range and source, then each exported property's status, interval and refit error."""
        lines = [
            f"{self.material.name} ({self.material.smiles}), {self.material.molar_mass:.2f} g/mol",
            f"Valid from {self.T_min:g} to {self.T_max:g} K at {P_AMBIENT} MPa.",
            f"Source: {source(self.measured)}.",
        ]
        lines += [
            f"{name}: {self.quality(name)}; worst refit error {100 * e:.3f} %." for name, e in self.errors.items()
        ]
        lines += [f"{name}: left out. {reason}" for name, reason in self.lacking.items() if name in EXPORTED]
        if melting := self.sheet.get("melting_point"):
            solid = " It may be solid in part of the range." * bool(melting.high[0] > self.T_min)
            interval = f"90 % interval {melting.low[0]:.0f} to {melting.high[0]:.0f} K"
            lines.append(f"melting_point: {melting.value[0]:.0f} K, {melting.status[0]}; {interval}.{solid}")
        return lines

    def _accept(self, name: str, fitted: Refit) -> list[float]:
        if not fitted.error <= WORST_ERROR:
            raise InputError(
                f"From {self.T_min:g} to {self.T_max:g} K this format's equation misses the {name.replace('_', ' ')} "
                f"by more than {100 * WORST_ERROR:g} %. Narrow the range with -T, or export a table."
            )
        self.errors[name] = fitted.error
        return fitted.coefficients


def source(measured: Mapping[str, Any]) -> str:
    """Where the numbers come from."""
    own = f", updated with your measurements of {', '.join(measured)}" if measured else ""
    return f"propcast {version('propcast')}, models fitted to public measurements (see: propcast models){own}"


def checksum(material: Material) -> int:
    """A number that stays with a material, for formats that need an identifier."""
    return zlib.crc32(material.smiles.encode())


def identifier(material: Material) -> str:
    """The name in letters, digits and underscores, as file names and CoolProp need it.

    Punctuation tells SMILES apart, so a name that is one, or is cut short, gets a checksum.
    """
    name = re.sub(r"[^A-Za-z0-9]+", "_", material.name).strip("_")
    if len(name) <= 100 and not any(part.name.startswith(part.smiles) for part in material.components):
        return name
    return f"{name[:40].strip('_')}_{checksum(material):08x}"
