"""A data set as ILThermo serves it in JSON."""

import re
from typing import Any

from propcast.errors import TableError


def is_ilthermo(document: Any) -> bool:
    return isinstance(document, dict) and {"dhead", "data", "components"} <= document.keys()


def ilthermo_columns(document: dict[str, Any], name: str) -> dict[str, Any]:
    """One row per point, with the material's name, the phase if stated, and each quantity's uncertainty if given."""
    try:
        components = [str(component["name"]) for component in document["components"]]
        columns: dict[str, Any] = {"material": [components[0]] * len(document["data"])}
        for index, (label, *phase) in enumerate(document["dhead"]):
            header = re.sub(r"</?SU[BP]>", "", label, flags=re.I).replace("&#8226;", "·")
            cells = [row[index] for row in document["data"]]
            columns[header] = [cell[0] for cell in cells]
            if any(len(cell) > 1 for cell in cells):
                columns[f"Uncertainty of {header}"] = [cell[1] if len(cell) > 1 else "" for cell in cells]
            if any(phase):
                columns["phase"] = phase[0]
    except (LookupError, TypeError, ValueError) as error:
        raise TableError(f"{name} is not a complete ILThermo data set. Download it again.") from error
    if len(components) > 1:
        raise TableError(
            f"{name} holds data on a mixture of {' and '.join(components)}, which do not stand for the pure liquid. "
            "Choose a data set with one component."
        )
    return columns
