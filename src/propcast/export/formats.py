"""The formats that a liquid can be exported in. Only the tables import pandas, which takes longer than an export."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from propcast.arrays import Floats
from propcast.errors import Hint, InputError
from propcast.export import coolprop, dwsim, thermo
from propcast.export.liquid import Liquid, identifier, source
from propcast.export.solution import Solution
from propcast.export.volatility import STATEMENT
from propcast.liquids.conditions import as_numbers
from propcast.liquids.query import liquid_or_blend
from propcast.liquids.sheet import sheet
from propcast.materials.blend import Blend, mixture
from propcast.materials.material import Material
from propcast.materials.names.amounts import Addition, in_ratio, with_additions
from propcast.materials.names.naming import named
from propcast.physics.curves import P_AMBIENT

if TYPE_CHECKING:
    import pandas as pd

FORMATS = {
    "coolprop": "CoolProp (incompressible fluid)",
    "thermo": "thermo (correlations)",
    "dwsim": "DWSIM (user compound)",
    "dippr": "DIPPR coefficients (Aspen Plus and others)",
    "table": "Plain table",
}
USUAL_T = 283.15 + 10 * np.arange(10)
USUAL_W = np.arange(11) / 10

_DOCUMENTS = {"coolprop": coolprop.fluid, "thermo": thermo.correlations, "dwsim": dwsim.compound}


@dataclass(frozen=True, eq=False)
class Export:
    """A file's name and text, and what it states about itself. A CSV export also has its table in `frame`."""

    file_name: str
    text: str
    remarks: list[str]
    frame: "pd.DataFrame | None" = None

    @classmethod
    def of_table(cls, file_name: str, frame: "pd.DataFrame", remarks: list[str]) -> "Export":
        from propcast.tables.writer import table_text

        return cls(file_name, table_text(frame), remarks, frame)

    @property
    def content(self) -> bytes:
        """The file as it is saved. A table starts with the mark that tells Excel its encoding."""
        if self.frame is None:
            return self.text.encode()
        from propcast.tables.writer import table_bytes

        return table_bytes(self.frame, ".csv")


def export(
    material: str | Material | Blend,
    to: str,
    T: ArrayLike | None = None,
    measured: Mapping[str, Any] | None = None,
    P: ArrayLike = P_AMBIENT,
    w: ArrayLike | None = None,
) -> Export:
    """A liquid at the pressure `P` (MPa), in one of `FORMATS`.

    Equations cover the range of `T` (K), and a table has a row for each. `measured` is as for `sheet`. For two parts
    without amounts, as in "[C2mim][OAc] + water", `w` is the mass fraction of the second: one value for any format,
    or a range for a table or for CoolProp, which then takes it as a variable.
    """
    if to not in FORMATS:
        raise InputError(f"There is no export format {to!r}. Choose from: {', '.join(FORMATS)}.")
    if as_numbers(P, "P").size != 1:
        raise InputError("An export holds at one pressure.", Hint("Give one", "P"))
    T, P = as_numbers(USUAL_T if T is None else T, "T").ravel(), as_numbers(P, "P").item()
    w, measured = None if w is None else as_numbers(w, "w").ravel(), dict(measured or {})
    subject = exported_liquid(material, w)
    stem = f"{identifier(subject.name)}_{to}"
    if to == "table":
        return _table(f"{stem}.csv", subject, T, P, w, measured)
    if isinstance(subject, Blend):
        if to != "coolprop":
            raise InputError(
                f"This format holds one composition of {subject.name}; only CoolProp and a table take a range.",
                Hint("Give one mass fraction", "w", "0.1"),
            )
        mixed = Solution(subject, T, P, w, measured)
        text = _json(coolprop.solution(mixed))
        load = f"Its name in CoolProp is INCOMP::{identifier(subject.name)}[{np.median(mixed.w):.2g}], for example."
        return Export(f"{stem}.json", text, [*mixed.statement(), load])
    liquid = Liquid(subject, T, P, measured)
    if to == "dippr":
        from propcast.export.dippr import coefficients

        return Export.of_table(f"{stem}.csv", coefficients(liquid), liquid.statement())
    text = _json(_DOCUMENTS[to](liquid))
    more = {"coolprop": [f"Its name in CoolProp is INCOMP::{identifier(subject.name)}"], "dwsim": [STATEMENT]}
    return Export(f"{stem}.json", text, liquid.statement() + more.get(to, []))


def exported_liquid(material: str | Material | Blend, w: Floats | None = None) -> Material | Blend:
    """One named composition, or two parts whose amounts stay open."""
    material = liquid_or_blend(material)
    if isinstance(material, Material):
        found = named(material)
        if w is not None:
            raise InputError(f"{found.name} is one liquid. To vary a second part, write it as in 'reline + water'.")
        return found
    blend = mixture(list(map(named, material.parts)))
    if material.fractions is not None and w is None:
        if material.fractions.ndim > 1:
            raise InputError("An export takes one composition, or two parts and a range.", Hint("Give that", "w"))
        return in_ratio(blend.parts, material.fractions.tolist(), by_mass=material.measure == "w")
    blend.along("w", 0.5 if w is None else w)  # refuses more than two parts, and fractions outside 0 to 1
    if w is None or w.size > 1:
        return blend
    first, second = blend.parts
    return second if w.item() == 1 else with_additions(first, [Addition(second, 100 * w.item(), "wt%")])


def _table(
    file_name: str, subject: Material | Blend, T: Floats, P: float, w: Floats | None, measured: Mapping[str, Any]
) -> Export:
    from propcast.tables.results import sheet_table

    if isinstance(subject, Blend):
        w = USUAL_W if w is None else w
        found = sheet(subject.along("w", w.repeat(len(T))), np.tile(T, len(w)), P, measured)
        structure = subject.system.smiles
    else:
        found, structure = sheet(subject, T, P, measured), subject.smiles
    frame = sheet_table(found).assign(source=source(measured))
    remark = f"{subject.name} ({structure}) from {T.min():g} to {T.max():g} K at {P:g} MPa."
    return Export.of_table(file_name, frame, [remark])


def _json(document: Any) -> str:
    return json.dumps(document, indent=2) + "\n"
