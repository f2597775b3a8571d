"""Conditions as typed: `298.15`, `25C`, lists, `20 to 80 °C` and `start:stop[:step]`."""

import math
import re

import numpy as np

from propcast import limits
from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.units import convert, parse_unit

COLDEST = 150.0  # K; a bare temperature below this was meant as °C
HIGHEST_BARE_PRESSURE = 1000.0  # MPa
DEFAULT_POINTS = 11

# What one atmosphere, as a laboratory reads it, looks like in other units.
_ATMOSPHERES = {
    "bar": (1.01, 1.015),
    "kPa": (101.0, 101.4),
    "mbar": (1000.0, 1050.0),
    "Pa": (80_000.0, 110_000.0),
    "mmHg": (760.0, 760.0),
}
_UP_TO = re.compile(r"(?<=[\w°])(?<!\d[eE])(?:-|\s*[–—~…]\s*|\s+-\s+|\s*\.{2,3}\s*|\s+to\s+)(?=[-+]?\.?\d)")
_STEP = re.compile(r",?\s+(?:in steps of|steps?(?: of)?|by|every)\s+", re.I)
_QUANTITY = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*([^\d\s.+-][^\d]*)?", re.I | re.A)


def parse_temperatures(text: str) -> Floats:
    """Temperatures in K. A range includes both ends, and a unit at the end holds for all that have none.

    >>> parse_temperatures("298.15"), parse_temperatures("20,40C"), parse_temperatures("300:320:10")
    (array([298.15]), array([293.15, 313.15]), array([300., 310., 320.]))
    """
    values, bare = _parse(text, "K", "298.15, 25C, 20C,40C or 283:373:10")
    if bare and values.min() < COLDEST:
        raise InputError(f"Temperature {values.min():g} K is below any liquid's range. For °C, write {text.strip()}C.")
    return values


def parse_pressures(text: str) -> Floats:
    """Pressures in MPa, written like temperatures.

    >>> parse_pressures("1,100bar")
    array([ 0.1, 10. ])
    """
    values, bare = _parse(text, "MPa", "0.1, 1bar, 101.325kPa or 0.1:100:10")
    if bare and len(values) == 1 and (unit := likely_pressure_unit(values)):
        value = f"{values[0]:g}"
        raise InputError(
            f"Pressure {value} has no unit, so it would be MPa. Is it {unit}? Write {value}{unit}, or {value}MPa."
        )
    return values


def parse_fractions(text: str) -> Floats:
    """Fractions from 0 to 1, or percentages, written like temperatures.

    >>> parse_fractions("0.1"), parse_fractions("0:50:25%")
    (array([0.1]), array([0.  , 0.25, 0.5 ]))
    """
    values, bare = _parse(text, "1", "0.1, 10%, 5,10,20% or 0:0.5:0.1")
    if values.min() < 0 or values.max() > 1:
        advice = f" For a percentage, write {text.strip()}%." if bare and 1 < values.max() <= 100 else ""
        raise InputError(f"A fraction lies between 0 and 1, or 0 and 100 %; found {text.strip()[:40]!r}.{advice}")
    return values


def likely_pressure_unit(values: Floats) -> str | None:
    """The unit in which pressures that name none were probably meant, if that is not MPa."""
    known = values[np.isfinite(values)]
    if known.size == 0:
        return None
    for unit, (low, high) in _ATMOSPHERES.items():
        if low <= known.min() <= high:
            return unit
    return "kPa" if np.median(known) > HIGHEST_BARE_PRESSURE else None


def _parse(text: str, unit: str, examples: str) -> tuple[Floats, bool]:
    """The values in `unit`, and whether no unit was written."""
    text = _with_decimal_point(text.replace("−", "-").strip(), unit)
    items = re.split(r"\s*[,;]\s*|(?<![\s:])\s+(?=[-+.\d])", _with_colons(text).strip("[]"))
    parsed = []
    for item in items:
        parts = [_QUANTITY.fullmatch(part.strip()) for part in item.split(":")]
        numbers = [(float(part[1]), part[2]) for part in parts if part and math.isfinite(float(part[1]))]
        if len(numbers) < len(parts) or len(parts) > 3:
            raise InputError(f"Could not read {item[:40]!r} as a number or a range. Write, for example, {examples}.")
        parsed.append(numbers)
    last = next((written for item in parsed[::-1] for _, written in item[::-1] if written), None)
    values, count = [], 0
    for item in parsed:
        values.append(_expand(item, last or unit, unit))
        count += len(values[-1])
        limits.check(count, limits.RANGE_POINTS, "points in the list", "Use a larger step.")
    return np.concatenate(values).round(10), last is None


def _with_colons(text: str) -> str:
    """A range in words, or with a dash, as start:stop:step.

    >>> _with_colons("from -20 to 80 °C in steps of 5"), _with_colons("20-80 °C"), _with_colons("20 -10C")
    ('-20:80 °C:5', '20:80 °C', '20 -10C')
    """
    ranged = _UP_TO.sub(":", re.sub(r"^(?:from|between) ", "", text, flags=re.I))
    ranged = ranged.replace(" and ", ":") if text.lower().startswith("between ") else ranged
    return _STEP.sub(":", ranged)


def _with_decimal_point(text: str, unit: str) -> str:
    """A comma between digits is a decimal mark where no list was meant, as in 298,15 and 1,5 bar."""
    pairs = re.findall(r"(?<![\d,.])(-?\d{1,9}),(\d{1,9})(?![\d.]|,\d)", text)
    if not pairs or "." in text or re.search(r"\d,\d+,\d", text):
        return text
    pointed = re.sub(r"(?<=\d),(?=\d)", ".", text)
    below_one = unit == "1" and "%" not in text and all(whole == "0" for whole, _ in pairs)
    if ";" in text or below_one or all(_is_fraction(whole, part, unit) for whole, part in pairs):
        return pointed
    whole, part = pairs[0]
    rising = int(whole) < int(part) and not part.startswith("0")
    if rising and not (unit == "MPa" and whole == "1" and len(part) == 2 and int(part) % 10):  # 1,25 bar, not 1,10 bar
        return text
    one, two = pointed, re.sub(r"(?<=\d),(?=\d)", ", ", text)
    raise InputError(f"Is {text!r} one value or two? Write {one}, or {two!r} with a space.")


def _is_fraction(whole: str, part: str, unit: str) -> bool:
    """Whether the digits after a comma can be neither a value of their own nor the thousands of 1,013."""
    hundredths = len(part) == 2 and (part[0] == "0" or abs(int(whole)) >= COLDEST)
    return len(part) == 1 or hundredths or (whole == "0" and unit == "MPa")


def _expand(item: list[tuple[float, str | None]], default: str, unit: str) -> Floats:
    default = next((written for _, written in item[1::-1] if written), default)
    sizes = [parse_unit(written or default, like=unit).size / parse_unit(unit).size for _, written in item]
    ends = [float(convert(value, written or default, unit)) for value, written in item[:2]]
    if max(map(abs, ends)) > 1e12:
        raise InputError(f"{max(ends, key=abs):g} {unit} is too large to be meant.")
    if len(item) == 1:
        return np.array(ends)
    if len(item) == 2:
        return np.linspace(ends[0], ends[1], DEFAULT_POINTS if ends[0] != ends[1] else 1)
    step = abs(item[2][0]) * sizes[2]
    span = ends[1] - ends[0]
    if step == 0 or 0 < abs(span) < step * (1 - 1e-9):
        raise InputError(f"The step {item[2][0]:g} does not fit the range. The order is start:stop:step.")
    limits.check(abs(span) / step, limits.RANGE_POINTS, "points in the range", "Use a larger step.")
    # Both ends are kept: an export or a plot must cover the whole range that was asked for.
    return np.append(ends[0] + math.copysign(step, span) * np.arange(math.ceil(abs(span) / step - 1e-9)), ends[1])
