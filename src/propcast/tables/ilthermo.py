"""A data set as ILThermo serves it in JSON."""

import re
from typing import Any

from propcast.errors import TableError


def is_ilthermo(document: Any) -> bool:
    return isinstance(document, dict) and {"dhead", "data", "components"} <= document.keys()


def ilthermo_columns(document: dict[str, Any], name: str) -> dict[str, Any]:
    """One row per point, with its liquid, the phase if stated, and each quantity's uncertainty if given."""
    try:
        components = [str(component["name"]) for component in document["components"]]
        shares = {
            f"{measure} fraction of {component}": f"{symbol}{number}"
            for number, component in enumerate(components, 1)
            for measure, symbol in (("Mole", "x"), ("Weight", "w"))
        }
        roles = [f"component {number + 1}" for number in range(len(components))] if components[1:] else ["material"]
        columns: dict[str, Any] = {
            role: [component] * len(document["data"]) for role, component in zip(roles, components, strict=True)
        }
        for index, (label, *phase) in enumerate(document["dhead"]):
            header = re.sub(r"</?SU[BP]>", "", label, flags=re.I).replace("&#8226;", "·")
            header = shares.get(label, header) if phase == ["Liquid"] and not document.get("solvent") else header
            cells = [row[index] for row in document["data"]]
            columns[header] = [cell[0] for cell in cells]
            if any(len(cell) > 1 for cell in cells):
                columns[f"Uncertainty of {header}"] = [cell[1] if len(cell) > 1 else "" for cell in cells]
            if any(phase):
                columns["phase"] = phase[0]
    except (LookupError, TypeError, ValueError) as error:
        raise TableError(f"{name} is not a complete ILThermo data set. Download it again.") from error
    if len(columns.keys() & shares.values()) < len(components) - 1:
        raise TableError(
            f"{name} holds data on a mixture of {' and '.join(components)}, which do not stand for the pure liquid. "
            "Choose a data set with one component, or one that gives the liquid's mole or weight fractions."
        )
    return columns
