"""A liquid's properties as text for the terminal."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from propcast.cli import layout
from propcast.cli.wording import for_terminal

if TYPE_CHECKING:
    from propcast.materials.blend import Blend
    from propcast.materials.material import Material
    from propcast.prediction import Prediction

Rows = list[list[str]]
_UNITS = {"T": "K", "P": "MPa"}


def sheet_text(liquid: "Material | Blend", sheet: Mapping[str, "Prediction"]) -> str:
    """The structure that was understood, a line per value, and the notes, numbered."""
    inputs = next(iter(sheet.values())).columns()
    # Of a blend's fractions, the last is the one that is swept.
    conditions = [*[name for name in inputs if name[:2] in ("x(", "w(")][-1:], *_UNITS]
    varying = [name for name in conditions if inputs[name].min() != inputs[name].max()]
    fixed = [
        f"{name} = {inputs[name][0]:g} {_UNITS.get(name, '')}".strip() for name in conditions if name not in varying
    ]
    notes: dict[str, int] = {}
    rows = {name: _rows(result, varying, notes) for name, result in sheet.items()}
    results = ["90 % interval", "status", "note" if notes else ""]
    if varying:
        titles = [name if result.unit in ("1", "") else f"{name}, {result.unit}" for name, result in sheet.items()]
        labels = [f"{name}/{_UNITS[name]}" if name in _UNITS else name for name in varying]
        body = _blocks(dict(zip(titles, rows.values(), strict=True)), [*labels, "value", *results])
    else:
        lines = [[name, value, sheet[name].unit, *rest] for name, ((value, *rest), *_) in rows.items()]
        body = layout.columns(["property", "value", "unit", *results], lines)
    mass = [f"M = {molar_mass:.2f} g/mol"] if (molar_mass := getattr(liquid, "molar_mass", None)) else []
    heading = [
        *dict.fromkeys([liquid.name, inputs["resolved_smiles"][0]]),
        ", ".join([*mass, *(f"solute {name}" for name in inputs.get("solute", [])[:1]), *fixed]),
    ]
    footnotes = [f"({number}) {note}" for note, number in notes.items()]
    return "\n\n".join(filter(None, ["\n".join(heading), body, "\n".join(footnotes)]))


def _rows(result: "Prediction", varying: list[str], notes: dict[str, int]) -> Rows:
    """Conditions, value, interval, status and the number of its note, which is added to `notes` if new."""
    from propcast.properties import PROPERTIES, is_scalar

    idle = set(_UNITS) if is_scalar(result.property) else set()
    digits = getattr(PROPERTIES.get(result.property), "digits", 4)
    rows, seen = [], set[Any]()
    for point in result.records():
        where = tuple("" if name in idle else f"{point[name]:g}" for name in varying)
        if idle and where in seen:
            continue
        seen.add(where if idle else None)
        value = "" if point["value"] is None else layout.number(point["value"], digits)
        note = f"({notes.setdefault(for_terminal(point['note']), len(notes) + 1)})" if point["note"] else ""
        rows.append([*where, value, layout.interval(point, digits), point["status"], note])
    return rows


def _blocks(blocks: Mapping[str, Rows], header: list[str]) -> str:
    """Each property's rows under its title, aligned with one header."""
    lines = iter(layout.columns(header, [row for rows in blocks.values() for row in rows]).splitlines())
    top = f"  {next(lines)}\n"
    return top + "\n\n".join("\n  ".join([title, *(next(lines) for _ in rows)]) for title, rows in blocks.items())
