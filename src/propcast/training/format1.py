"""A table model of format 1 in the terms of format 2, with the constants that the first release held in its code."""

from typing import Any

import numpy as np

from propcast.model_file import Arrays
from propcast.tables.headers import parse_header

_RULES = {"margin": 0.02, "odd": 1.25, "growth": 0.5}
_LARGEST_LOG = 700.0


def upgraded(header: dict[str, Any], arrays: Arrays) -> tuple[dict[str, Any], Arrays]:
    """Such a model has no bounds, looks at no column but its inputs, and knows materials without stereochemistry."""
    design, old = header["design"], header["intervals"]
    widths = {status: old[f"{status}_width"] for status in ("measured", "predicted", "extrapolated")}
    changed = {
        "design": design
        | {"watched": None, "columns": list(map(_column, design["columns"]))}
        | {"structure": list(map(_input, design["structure"]))},
        "predictor": _predictor(header["predictor"]),
        "intervals": {"identity": "flat_smiles", "target_spread": old["target_spread"], **widths, **_RULES},
    }
    return header | changed, {**arrays, "intervals.named": np.empty(0, np.uint64)}


def _input(entry: dict[str, Any]) -> dict[str, Any]:
    return entry | {"fitted": entry["high"] > entry["low"]}


def _column(entry: dict[str, Any]) -> dict[str, Any]:
    """The numbers were fitted as they stood. So their unit is what the header is now known to say, as "ln(cP)"."""
    header = parse_header(entry["text"])
    if header.unit and header.unit.quantity != "pure number":
        entry = entry | {"unit": header.unit.symbol, "qualifier": header.qualifier}
    elif header.scale:
        entry = entry | {"unit": "", "qualifier": header.qualifier}
    return _input(entry)


def _predictor(part: dict[str, Any]) -> dict[str, Any]:
    if part["type"] == "scaled":
        y_bounds = [-_LARGEST_LOG, _LARGEST_LOG] if part["log"] else [None, None]
        return part | {"core": _predictor(part["core"]), "x_bounds": None, "y_bounds": y_bounds}
    return part | {"members": list(map(_predictor, part["members"]))} if part["type"] == "blend" else part
