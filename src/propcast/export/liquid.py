"""A liquid's curves over the range of an export, and what the export must say about them."""

import re
import zlib
from collections.abc import Callable, Mapping
from itertools import groupby
from typing import Any

import numpy as np

from propcast.arrays import Floats
from propcast.errors import Hint, InputError
from propcast.export import refit
from propcast.export.refit import Refit
from propcast.liquids.sheet import sheet
from propcast.materials.material import Material
from propcast.prediction import REFUSED, Prediction
from propcast.properties import (
    DENSITY,
    HEAT_CAPACITY,
    MELTING_POINT,
    SURFACE_TENSION,
    THERMAL_CONDUCTIVITY,
    VISCOSITY,
    Property,
)
from propcast.version import __version__

EXPORTED = (VISCOSITY, DENSITY, HEAT_CAPACITY, THERMAL_CONDUCTIVITY, SURFACE_TENSION)
POINTS = 101
WORST_ERROR = 0.01
NARROWEST = 1.0  # K


class Liquid:
    """The property sheet on a fine grid of T, at one P in MPa. Each refit is checked, and kept for the `statement`."""

    def __init__(self, material: Material, T: Floats, P: float, measured: Mapping[str, Any]) -> None:
        self.material, self.P, self.measured = material, P, dict(measured)
        self.T = grid(T, POINTS)
        self.T_min, self.T_max = float(self.T[0]), float(self.T[-1])
        asked = (*EXPORTED, MELTING_POINT)
        whole = sheet(material, self.T, P, self.measured, properties=[property.name for property in asked])
        self.sheet = {p: whole[p.name] for p in asked if (whole[p.name].status != REFUSED).all()}
        self.lacking = {p: refusal(whole[p.name]) for p in EXPORTED if p not in self.sheet}
        self.errors: dict[Property, float] = {}

    def values(self, property: Property, unit: str) -> Floats:
        if property in self.lacking:
            raise needed(property, self.lacking[property])
        return self.sheet[property].to(unit).value

    def accept(self, property: Property, fitted: Refit) -> Refit:
        """An equation for a property, unless it misses the curve."""
        if not fitted.error <= WORST_ERROR:
            raise InputError(
                f"From {self.T_min:g} to {self.T_max:g} K this format's equation misses the {property.label} "
                f"by more than {100 * WORST_ERROR:g} %. A table has no such limit.",
                Hint("Narrow the range", "T"),
            )
        self.errors[property] = fitted.error
        return fitted

    def polynomial(self, property: Property, values: Floats, **options: float) -> Refit:
        return self.accept(property, refit.polynomial(self.T, values, **options))

    def viscosity(self, values: Floats) -> Refit:
        """Vogel's equation, which extrapolates best, or DIPPR's 101 where that does not follow the curve."""
        return self.accept(VISCOSITY, refit.simplest(fit(self.T, values) for fit in (refit.vogel, refit.dippr_101)))

    def quality(self, property: Property) -> str:
        """A property's statuses over the range, and its widest interval."""
        result, spans = self.sheet[property], []
        for status, points in groupby(zip(self.T, result.status, strict=True), key=lambda point: point[1]):
            T = [point[0] for point in points]
            ends = " to ".join(dict.fromkeys([f"{T[0]:.0f}", f"{T[-1]:.0f}"]))
            spans.append(status if len(T) == POINTS else f"{status} {ends} K")
        return f"{', '.join(spans)}; {widest_interval(result)}"

    def statement(self) -> list[str]:
        """The material, range and source, then each exported property's status, interval and refit error."""
        lines = [
            f"{self.material.name} ({self.material.smiles}), {self.material.molar_mass:.2f} g/mol",
            f"Valid from {self.T_min:g} to {self.T_max:g} K at {self.P:g} MPa.",
            f"Source: {source(self.measured)}.",
        ]
        lines += property_lines(self.errors, self.quality, self.lacking)
        if melting := self.sheet.get(MELTING_POINT):
            solid = " It may be solid in part of the range." * bool(melting.high[0] > self.T_min)
            interval = f"90 % interval {melting.low[0]:.0f} to {melting.high[0]:.0f} K"
            lines.append(f"{MELTING_POINT.name}: {melting.value[0]:.0f} K, {melting.status[0]}; {interval}.{solid}")
        return lines


def grid(T: Floats, points: int) -> Floats:
    """Even steps over the range of `T`."""
    if not np.ptp(T) >= NARROWEST:
        raise InputError(f"An equation needs a range of at least {NARROWEST:g} K.", Hint("Give one", "T", "283:373"))
    return np.linspace(T.min(), T.max(), points)


def refusal(result: Prediction) -> str:
    """Why the first refused point of a prediction was refused."""
    return str(result.note[result.status == REFUSED][0])


def needed(property: Property, reason: str) -> InputError:
    return InputError(f"This format needs the {property.label} over the whole range; a table does not. {reason}")


def property_lines(
    errors: Mapping[Property, float], quality: Callable[[Property], str], lacking: Mapping[Property, str]
) -> list[str]:
    """A line on each property that was refitted, with the refit's error, and on each that was left out."""
    lines = [f"{p.name}: {quality(p)}; worst refit error {100 * error:.3f} %." for p, error in errors.items()]
    return lines + [f"{p.name}: left out. {reason}" for p, reason in lacking.items()]


def widest_interval(result: Prediction) -> str:
    low, high = 100 * (result.low / result.value - 1).min(), 100 * (result.high / result.value - 1).max()
    return f"90 % interval at most {low:+.1f} % to {high:+.1f} %"


def source(measured: Mapping[str, Any]) -> str:
    """Where the numbers come from."""
    own = f", updated with your measurements of {', '.join(measured)}" if measured else ""
    return f"propcast {__version__}, models fitted to public measurements (see: propcast models){own}"


def checksum(text: str) -> int:
    """A number that stays with a structure, for formats that need an identifier."""
    return zlib.crc32(text.encode())


def identifier(name: str) -> str:
    """A name in letters, digits and underscores, as file names and CoolProp need it.

    Punctuation tells SMILES apart, so a name that holds one, or is cut short, gets a checksum.
    """
    plain = re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")
    if len(plain) <= 100 and not re.search(r"[=#@]|[+-]\d?]|CC|C\(|cc", name):
        return plain
    return f"{plain[:40].strip('_')}_{checksum(name):08x}"
