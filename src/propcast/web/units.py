"""The units in which a page shows its results. What is typed is read the same way whichever is chosen."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from propcast.arrays import Floats
from propcast.prediction import Prediction
from propcast.properties import PROPERTIES
from propcast.report.rounding import number
from propcast.units import convert

if TYPE_CHECKING:
    import pandas as pd

_CONDITION_HEADERS = {"T (K)": "K", "P (MPa)": "MPa"}


@dataclass(frozen=True)
class Units:
    """`instead` gives the unit that is shown in place of each of the library's."""

    label: str
    instead: Mapping[str, str]

    def unit(self, own: str) -> str:
        return self.instead.get(own, own)

    def values(self, values: ArrayLike, own: str) -> Floats:
        """Values in the library's unit `own`, as they are shown."""
        return convert(values, own, self.unit(own))

    def text(self, value: float, own: str) -> str:
        """A condition with its unit.

        >>> UNITS["lab"].text(313.15, "K")
        '40 °C'
        """
        return f"{round(float(self.values(value, own)), 9):g} {self.unit(own)}"

    def prediction(self, result: Prediction) -> Prediction:
        return result.to(self.unit(result.unit))

    def table(self, frame: "pd.DataFrame") -> "pd.DataFrame":
        """A table of results, in which each quantity has columns such as `density_pred` and `density_unit`."""
        columns: dict[str, Any] = {}
        for label in (name.removesuffix("_unit") for name in frame if name.endswith("_unit")):
            if own := max(frame[f"{label}_unit"]):  # it is empty in a refused row
                columns[f"{label}_unit"] = frame[f"{label}_unit"].replace(own, self.unit(own))
                for name in (f"{label}_pred", f"{label}_low", f"{label}_high"):
                    columns[name] = self.values(frame[name], own)
        headers = {}
        for header, own in _CONDITION_HEADERS.items():
            for name in (name for name in frame if name.endswith(header)):
                columns[name] = self.values(frame[name], own).round(9)
                headers[name] = name.replace(f"({own})", f"({self.unit(own)})")
        return frame.assign(**columns).rename(columns=headers)


UNITS = {
    "": Units("K, mPa·s, kg/m³", {}),
    "lab": Units(
        "°C, cP, g/cm³",
        {"K": "°C", "MPa": "bar", "mPa·s": "cP", "kg/m³": "g/cm³", "S/m": "mS/cm"}
        | {"mm²/s": "cSt", "J/(kg·K)": "J/(g·K)"},
    ),
    "si": Units(
        "SI",
        {"MPa": "Pa", "mPa·s": "Pa·s", "mN/m": "N/m", "mm²/s": "m²/s", "cm³/mol": "m³/mol", "1/GPa": "1/Pa"}
        | {"µmol/L": "mol/m³"},
    ),
}  # fmt: skip


def figure(value: float, property: str = "", unit: str = "") -> str:
    """A value with as many digits as its property deserves. A temperature in °C has those that it would have in K.

    >>> figure(1.408612, "refractive_index"), figure(0.0412, "melting_point", "°C")
    ('1.4086', '0.0')
    """
    if unit == "°C":
        return f"{value:z.1f}"
    return number(value, PROPERTIES[property].digits if property in PROPERTIES else 4)
