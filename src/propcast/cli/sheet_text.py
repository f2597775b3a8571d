"""A liquid's properties as text for the terminal."""

from collections.abc import Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any

from propcast.cli import layout
from propcast.cli.wording import for_terminal

if TYPE_CHECKING:
    from propcast.materials.material import Material
    from propcast.prediction import Prediction

Rows = list[list[str]]


def sheet_text(material: "Material", sheet: Mapping[str, "Prediction"], T: Any, P: Any) -> str:
    """The structure that was understood, a line per value, and the notes, numbered."""
    varying = {label: values for label, values in (("T/K", T), ("P/MPa", P)) if values.min() != values.max()}
    fixed = [f"T = {T[0]:g} K"] * ("T/K" not in varying) + [f"P = {P[0]:g} MPa"] * ("P/MPa" not in varying)
    notes: dict[str, int] = {}
    rows = {name: _rows(result, varying, notes) for name, result in sheet.items()}
    results = ["90 % interval", "status", "note" if notes else ""]
    if varying:
        titles = [name if result.unit == "1" else f"{name}, {result.unit}" for name, result in sheet.items()]
        body = _blocks(dict(zip(titles, rows.values(), strict=True)), [*varying, "value", *results])
    else:
        lines = [[name, value, sheet[name].unit, *rest] for name, ((value, *rest), *_) in rows.items()]
        body = layout.columns(["property", "value", "unit", *results], lines)
    heading = [
        *dict.fromkeys([material.name, material.smiles]),
        ", ".join([f"M = {material.molar_mass:.2f} g/mol", *fixed]),
    ]
    footnotes = [f"({number}) {note}" for note, number in notes.items()]
    return "\n\n".join(filter(None, ["\n".join(heading), body, "\n".join(footnotes)]))


def _rows(result: "Prediction", varying: Mapping[str, Any], notes: dict[str, int]) -> Rows:
    """Conditions, value, interval, status and the number of its note, which is added to `notes` if new."""
    from propcast.properties import PROPERTIES, is_scalar

    constant = is_scalar(result.property)
    digits = getattr(PROPERTIES.get(result.property), "digits", 4)
    rows = []
    for i, point in enumerate(islice(result.records(), 1 if constant else None)):
        value, low, high = (layout.number(point[part] or float("nan"), digits) for part in ("value", "low", "high"))
        note = f"({notes.setdefault(for_terminal(point['note']), len(notes) + 1)})" if point["note"] else ""
        where = ["" if constant else f"{values[i]:g}" for values in varying.values()]
        rows.append([*where, value, f"{low} to {high}" * bool(value), point["status"], note])
    return rows


def _blocks(blocks: Mapping[str, Rows], header: list[str]) -> str:
    """Each property's rows under its title, aligned with one header."""
    lines = iter(layout.columns(header, [row for rows in blocks.values() for row in rows]).splitlines())
    top = f"  {next(lines)}\n"
    return top + "\n\n".join("\n  ".join([title, *(next(lines) for _ in rows)]) for title, rows in blocks.items())
