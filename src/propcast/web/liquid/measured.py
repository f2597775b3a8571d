"""The measurements typed on the Liquid page. They belong to the liquid that they were typed for.

The form carries that liquid in `measured_of`, and a checksum of each row in `measured_rows`. As long as one of those
rows is left, the measurements are still of that liquid, whatever the other fields say. If none is, they are new, and
of the first liquid.
"""

import zlib
from dataclasses import dataclass, replace
from typing import ClassVar

from propcast import limits
from propcast.liquids.predict import predict
from propcast.liquids.reading.measurements import measurement_roles, read_measurements
from propcast.materials.blend import Blend, mixture
from propcast.materials.material import Material
from propcast.materials.names.naming import named
from propcast.materials.resolver import read_material
from propcast.tables.reader import read_table
from propcast.web.forms import Fields, Form
from propcast.web.liquid.names import Liquid
from propcast.web.wording import for_page

REMEMBERED_ROWS = 30
# This page has no fields for a table's settings: the text itself is corrected.
_PHRASES = {
    "columns": "by rewriting its header",
    "ignore": "by deleting that column",
    "decimal": "by writing the numbers with a decimal point and no other mark",
    **dict.fromkeys(("T", "P", "property", "solute"), "in the table"),
}


@dataclass(frozen=True)
class OwnPoints:
    """`fields` carry the measurements to the next page. `reading` says how they were read, if they are in use.

    `stranded` names their liquid if it is not among those shown.
    """

    MOST_CHARACTERS: ClassVar[int] = 20_000  # every link on the page carries them

    fields: Fields
    reading: str = ""
    stranded: str = ""


def apply_measurements(form: Form, liquids: list[Liquid]) -> tuple[list[Liquid], OwnPoints]:
    """The liquids, one of which gets the measurements: their own, or else the first that holds all its components."""
    text, found = form.values.get("measured", ""), OwnPoints({})
    if not text.strip():
        return liquids, found
    with form.field("measured"):
        limits.check(len(text), OwnPoints.MOST_CHARACTERS, "characters", "The propcast command takes more.")
        rows = _checksums(form.lines("measured"))
        parts = _parts_of_owner(form, rows, liquids)
        structures, remembered = [part.smiles for part in parts], "-".join(rows[:REMEMBERED_ROWS])
        found = OwnPoints({"measured": text, "measured_of": structures, "measured_rows": remembered})
        if not (parts and liquids):
            return liquids, found
        owner = mixture(parts) if parts[1:] else parts[0]
        holders = [each for each in liquids if set(owner.components) <= set(each.subject.components)]
        if not holders:
            return liquids, replace(found, stranded=owner.name)
        holder = next((each for each in holders if each.subject == owner), holders[0])
        informed, reading = _with_points(holder, text, owner)
        return [informed if each is holder else each for each in liquids], replace(found, reading=reading)
    form.errors["measured"] = for_page(form.errors["measured"], _PHRASES)
    return liquids, found


def _parts_of_owner(form: Form, rows: list[str], liquids: list[Liquid]) -> list[Material]:
    """The measurements' liquid, or the parts of one without amounts. There is none until the first liquid is known."""
    earlier = form.text("measured_rows")
    if form.texts("measured_of") and (not earlier or set(rows) & set(earlier.split("-"))):
        return [named(read_material(smiles)) for smiles in form.texts("measured_of")]
    if not liquids or liquids[0].position > 0:
        return []
    first = liquids[0].subject
    return list(first.parts) if isinstance(first, Blend) else [first]


def _with_points(liquid: Liquid, text: str, owner: Material | Blend) -> tuple[Liquid, str]:
    table = read_table(text.encode(), roles=measurement_roles(), name="your table")
    measured = read_measurements(table, material=owner)
    # A slip of unit is refused here, so that every view and every download does without these points.
    subject = liquid.subject.along("w", 0.5) if isinstance(liquid.subject, Blend) else liquid.subject
    for points in measured.values():
        solute = points.state.solute[0].replace(" ", "/") or None
        predict(subject, points.property.name, measured=measured, solute=solute, errors="note")
    return replace(liquid, measured=measured), table.describe(lambda remark: for_page(remark, _PHRASES))


def _checksums(lines: list[str]) -> list[str]:
    """Of the rows under the header, which is the same for any liquid."""
    return [f"{zlib.crc32(line.encode()):x}" for line in lines[1:] or lines]
