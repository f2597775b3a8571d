"""Units as people write them, and conversion between them.

Case is ignored: within these quantities `cp` can only be centipoise and `mpa` only megapascals.
"""

import math
import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import permutations

import numpy as np
from numpy.typing import ArrayLike

from propcast.arrays import Floats
from propcast.errors import InputError

CALORIE = 4.1868  # joules in the International Table calorie, which calorimetry of fuels uses
THERMOCHEMICAL_CALORIE = 4.184
PSI = 0.006894757293168  # MPa

# The size of each unit in the first of its kind. Other names of a unit follow a bar.
SIZES: dict[str, dict[str, float]] = {
    "temperature": {"K|kelvin|°K": 1, "°C|C|celsius|centigrade": 1, "°F|F|fahrenheit": 5 / 9},
    "pressure": {
        "MPa": 1, "GPa": 1e3, "kPa": 1e-3, "hPa": 1e-4, "Pa": 1e-6, "bar|bara|bars": 0.1, "mbar": 1e-4, "kbar": 100,
        "atm": 0.101325, "psi|psia": PSI, "mmHg|Torr": 0.101325 / 760,
    },
    "viscosity": {
        "mPa·s|mPa·sec|mN·s/m2": 1, "cP|cps|centipoise": 1, "Pa·s|Pa·sec|N·s/m2|kg/m·s": 1e3, "P|poise": 100,
        "μPa·s|uPa·s": 1e-3,
    },
    "kinematic viscosity": {"mm2/s": 1, "cSt|centistokes": 1, "m2/s": 1e6, "cm2/s|St|stokes": 100},
    "density": {"kg/m3|g/L|g/dm3": 1, "g/cm3|g/mL|g/cc|kg/L|kg/dm3": 1e3, "lb/ft3": 16.01846337396},
    "speed": {"m/s|m/sec": 1, "km/s": 1e3, "cm/s": 1e-2, "ft/s": 0.3048},
    "surface tension": {"mN/m|mJ/m2": 1, "dyn/cm|dyne/cm|dynes/cm": 1, "N/m|J/m2": 1e3},
    "molar heat capacity": {"J/mol·K": 1, "kJ/kmol·K": 1, "kJ/mol·K": 1e3, "J/kmol·K": 1e-3,
                            "cal/mol·K": THERMOCHEMICAL_CALORIE},
    "specific heat capacity": {"J/kg·K": 1, "J/g·K|kJ/kg·K|J/g·°C|kJ/kg·°C": 1e3,
                               "cal/g·K": 1e3 * THERMOCHEMICAL_CALORIE},
    "electrical conductivity": {"S/m": 1, "mS/cm|dS/m": 0.1, "S/cm": 100, "mS/m": 1e-3, "μS/cm|uS/cm": 1e-4},
    "thermal conductivity": {"W/m·K|W/m·°C": 1, "mW/m·K": 1e-3},
    "heating value": {
        "MJ/kg|kJ/g|GJ/t": 1, "kJ/kg|J/g": 1e-3, "J/kg": 1e-6, "Btu/lb|Btu/lbm": 0.002326,
        "kcal/kg|cal/g": CALORIE / 1e3, "kcal/g|Mcal/kg": CALORIE, "kWh/kg|MWh/t": 3.6,
    },
    "molar volume": {"cm3/mol|mL/mol": 1, "m3/mol": 1e6, "L/mol|dm3/mol|m3/kmol": 1e3},
    "molar mass": {"g/mol|kg/kmol": 1, "kg/mol": 1e3},
    "thermal expansion": {"1/K": 1, "1/kK": 1e-3},
    "compressibility": {"1/GPa": 1, "1/TPa": 1e-3, "1/MPa": 1e3, "1/Pa": 1e9, "1/bar": 1e4},
    "concentration": {"μmol/L|umol/L|μmol/dm3|mmol/m3|μM|uM": 1, "mmol/L|mmol/dm3|mol/m3|mM": 1e3,
                      "mol/L|mol/dm3|kmol/m3": 1e6, "nmol/L": 1e-3},
    "molality": {"mol/kg|mmol/g": 1, "mmol/kg": 1e-3},
    # The last three are shares, all measured in percent.
    "percentage": {"%|percent|pct": 1, "wt %|% wt|mass %|% mass|weight %|% w/w|w/w %|% m/m|w %|g/100g": 1,
                   "mass fraction|weight fraction": 100, "g/kg|mg/g": 0.1, "ppm|ppmw|mg/kg|μg/g": 1e-4},
    "mole percentage": {"mol %|% mol|mole %|% mol/mol|mol/mol %": 1, "mole fraction|mol fraction|mol/mol": 100,
                        "mmol/mol": 0.1},
    "pure number": {"1|-|dimensionless": 100},
}  # fmt: skip
SHARES = ("percentage", "mole percentage", "pure number")
LOGARITHMS = {"ln": math.e, "log10": 10.0}
_ZEROS = {"°C": 273.15, "°F": 459.67 * 5 / 9}
_SIGNS = str.maketrans("−–⁻º˚", "---°°")
_LOGARITHM = re.compile(r"(ln|log10)\((.+)\)")
_POWER_OF_TEN = re.compile(r"\s*[x×]?\s*(?:10\^\(?([-+]?\d\d?)\)?|10(-\d\d?)|1e([-+]?\d\d?))(.*)", re.S)


@dataclass(frozen=True)
class Unit:
    """A value v in this unit is `size` × v + `zero` in the first unit of its `quantity`.

    With a `base`, v is a logarithm, and the power of that base takes its place.
    """

    symbol: str
    quantity: str
    size: float
    zero: float = 0.0
    base: float | None = None

    def fits(self, other: "Unit") -> bool:
        """Whether values convert between the two. A bare % or 1 does not say if a share is by mass or by moles."""
        bare = any(unit.symbol == "%" or unit.quantity == "pure number" for unit in (self, other))
        return self.quantity == other.quantity or (bare and self.quantity in SHARES and other.quantity in SHARES)


def with_carets(text: str) -> str:
    """A caret before each raised power of ten, which would else become 103 when 10³ is made plain text."""
    return re.sub(r"10(?=⁻?[⁰¹²³⁴-⁹])", "10^", text)


@lru_cache(maxsize=1024)
def find_unit(text: str) -> Unit | None:
    """The unit that `text` spells, if any.

    >>> find_unit("g cm⁻³").symbol, find_unit("mPas").symbol, find_unit("10^-3 Pa s").size, find_unit("cup")
    ('g/cm3', 'mPa·s', 1.0, None)
    """
    if (logged := _LOGARITHM.fullmatch(text)) and (inner := find_unit(logged[2])):
        return None if inner.base else replace(inner, symbol=f"{logged[1]}({inner.symbol})", base=LOGARITHMS[logged[1]])
    scaled = _POWER_OF_TEN.fullmatch(_plain(with_carets(text)))
    if not scaled:
        unit = _spellings().get(_key(text))
        # Only their case tells millimolar and micromolar from lengths.
        return None if unit and _key(text) in ("mm", "μm", "um") and "M" not in text else unit
    power = int(scaled[1] or scaled[2] or scaled[3])
    unit = _spellings().get(_key(scaled[4]))
    if unit is None or unit.zero:
        return None
    return replace(unit, symbol=f"1e{power} {unit.symbol}", size=unit.size * 10.0**power)


def parse_unit(text: str, like: str | None = None) -> Unit:
    """The unit that `text` spells. With `like`, it must measure the same thing as that unit."""
    unit, wanted = find_unit(text), find_unit(like) if like else None
    if wanted and (unit is None or not unit.fits(wanted)):
        found = f"is a unit of {unit.quantity}, not of" if unit else "is not a known unit of"
        choices = ", ".join(names.split("|")[0] for names in SIZES[wanted.quantity])
        raise InputError(f"{text!r} {found} {wanted.quantity}. Use one of: {choices}.")
    if unit is None:
        raise InputError(f"{text!r} is not a known unit. Write units like K, bar, mPa·s, g/cm3 or MJ/kg.")
    return unit


def convert(values: ArrayLike, from_unit: str, to_unit: str) -> Floats:
    """Convert values between two units of one quantity.

    >>> float(convert(25, "°C", "K")), float(convert(84, "cP", "Pa s"))
    (298.15, 0.084)
    """
    numbers = np.asarray(values, dtype=float)
    if from_unit == to_unit:
        return numbers
    source = parse_unit(from_unit, like=to_unit if find_unit(from_unit) is None else None)
    target = parse_unit(to_unit, like=from_unit)
    with np.errstate(all="ignore"):
        linear = source.base**numbers if source.base else numbers
        linear = (linear * source.size + (source.zero - target.zero)) / target.size
        return np.asarray(np.log(linear) / math.log(target.base) if target.base else linear)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text.translate(_SIGNS)).casefold()


def _key(text: str) -> str:
    plain = re.sub(r"deg(?:rees?)?[ ._]*(?=[cfk])|^\s*o(?=[cf]\s*$)", "°", _plain(text))
    return re.sub(r"[\s·⋅∙•.*×^()\[\]{}_]|-(?=[a-z])|°(?=celsius|fahrenheit)", "", re.sub(r"[ _]per[ _]", "/", plain))


@cache
def _spellings() -> dict[str, Unit]:
    return {
        _key(spelling): Unit(symbol, quantity, size, _ZEROS.get(symbol, 0.0))
        for quantity, sizes in SIZES.items()
        for names, size in sizes.items()
        for symbol in names.split("|")[:1]
        for name in names.split("|")
        for spelling in _forms(name)
    }


def _forms(name: str) -> list[str]:
    """J/mol·K is also J/K/mol, J mol-1 K-1 and so on."""
    above, _, below = name.partition("/")
    forms = [name]
    for order in permutations(below.split("·")) if below else ():
        powers = [f"{part[:-1]}-{part[-1]}" if part[-1].isdigit() else f"{part}-1" for part in order]
        forms += [f"{above}/{''.join(order)}", "/".join([above, *order]), above.removeprefix("1") + "".join(powers)]
    return forms
