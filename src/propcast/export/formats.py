"""The formats that a liquid can be exported in."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from propcast.errors import InputError
from propcast.export import coolprop, dippr, dwsim, thermo
from propcast.export.liquid import Liquid, identifier, source
from propcast.liquids.sheet import sheet
from propcast.materials.material import Material
from propcast.materials.names.naming import named
from propcast.materials.resolver import resolve
from propcast.physics.curves import P_AMBIENT
from propcast.tables.results import sheet_table
from propcast.tables.writer import table_text

FORMATS = {
    "coolprop": "CoolProp (incompressible fluid)",
    "thermo": "thermo (correlations)",
    "dwsim": "DWSIM (user compound)",
    "dippr": "DIPPR coefficients (Aspen Plus and others)",
    "table": "Plain table",
}
USUAL_T = 283.15 + 10 * np.arange(10)

_DOCUMENTS = {"coolprop": coolprop.fluid, "thermo": thermo.correlations, "dwsim": dwsim.compound}


@dataclass(frozen=True, eq=False)
class Export:
    """A file's name and text, and what it states about itself. A CSV export also has its table in `frame`."""

    file_name: str
    text: str
    remarks: list[str]
    frame: pd.DataFrame | None = None


def export(
    material: str | Material, to: str, T: ArrayLike | None = None, measured: Mapping[str, Any] | None = None
) -> Export:
    """A liquid at one atmosphere, in one of `FORMATS`.

    Equations cover the range of `T` (K), and a table has a row for each. `measured` is as for `sheet`.
    """
    if to not in FORMATS:
        raise InputError(f"There is no export format {to!r}. Choose from: {', '.join(FORMATS)}.")
    material, measured = named(resolve(material)), dict(measured or {})
    temperatures = np.ravel(np.asarray(USUAL_T if T is None else T, dtype=float))
    stem = f"{identifier(material)}_{to}"
    if to == "table":
        frame = sheet_table(sheet(material, temperatures, P_AMBIENT, measured)).assign(source=source(measured))
        remark = f"{material.name} ({material.smiles}) from {temperatures.min():g} to {temperatures.max():g} K."
        return Export(f"{stem}.csv", table_text(frame), [remark], frame)
    liquid = Liquid(material, temperatures, measured)
    if to == "dippr":
        frame = dippr.coefficients(liquid)
        return Export(f"{stem}.csv", table_text(frame), liquid.statement(), frame)
    text = json.dumps(_DOCUMENTS[to](liquid), indent=2) + "\n"
    load = [f"Its name in CoolProp is INCOMP::{identifier(material)}"] * (to == "coolprop")
    return Export(f"{stem}.json", text, liquid.statement() + load)
