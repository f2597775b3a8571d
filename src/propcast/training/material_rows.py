"""The rows of a training table whose material cannot be used, and names that the model will take no account of."""

import numpy as np
import pandas as pd

from propcast.arrays import Mask
from propcast.errors import Hint, Remark, TableError
from propcast.tables.reasons import in_row
from propcast.tables.table import Table, listed_rows
from propcast.training.choice import MOST_INCOMPLETE
from propcast.training.grouping import Grouping
from propcast.training.naming import Names, name_the_same, substance_columns
from propcast.training.problem import Findings
from propcast.training.structures import FEATURES, Structures, structures


def named_rows(table: Table, names: Names | None, keep: Mask, needed: bool, findings: Findings) -> Mask:
    """Without those whose name was forgotten: they could be of any material, and so cannot be held out with it."""
    if names is None:
        return keep
    blank = keep & (names.texts == "") & np.array([not r or "is empty" in r for r in names.reasons])
    of_samples = not names.chemical and len(pd.unique(names.texts[keep & ~blank])) > (keep & ~blank).sum() / 2
    if not blank.any() or (of_samples and not needed) or (blank == keep).all():
        return keep
    if blank.sum() > MOST_INCOMPLETE * keep.sum():
        raise TableError(f"{table.name} names no material in {listed_rows(table.rows[blank])}. Fill those cells in.")
    findings.notes.append(f"Left out for naming no material: {listed_rows(table.rows[blank])}.")
    return keep & ~blank


def described_rows(
    table: Table, names: Names | None, features: str, keep: Mask, findings: Findings
) -> tuple[Structures, Mask]:
    """A name that is not understood stops the work. A material that has no such features is left out."""
    found = structures(table, names and (names.texts, names.reasons), features)
    failed = keep & (found.reasons != "")
    unknown = failed & pd.isna(found.materials) if (keep & ~failed).any() else failed
    if unknown.any():
        advice = f"Rows without a usable material: {unknown.sum():,}. Correct or delete them."
        raise TableError(in_row(table.rows[unknown][0], found.reasons[unknown][0], advice))
    if names and failed.any():
        listed = ", ".join(map(repr, pd.unique(names.texts[failed])[:5]))
        findings.notes.append(
            f"Left out for having no {FEATURES[features]}: {listed}, in {listed_rows(table.rows[failed])}. "
            f"{found.reasons[failed][0]}"
        )
    return found, keep & ~failed


def warn_of_unused_names(table: Table, names: Names | None, groups: Grouping, told: bool, findings: Findings) -> None:
    """Say so if the rows are of different substances, and the inputs have not `told` them apart."""
    material = table.column_of("material")
    others = [i for i in substance_columns(table) if material is None or not name_the_same(table, material, i)]
    if others and names and names.chemical:
        findings.warnings.append(
            f"Column {table.label(others[0])} names substances too, but is no part of the material. If it is a "
            "component, head the columns 'component 1' and 'component 2', and add their 'ratio'."
        )
    elif not told and (others or (groups.size > 1 and not groups.held_out_by.startswith("rows"))):
        cause = "No input tells the materials apart, as their names are not understood, so all get the same value."
        findings.warnings.append(
            Remark(cause, Hint("Add columns that describe them, or choose their names", "material"))
        )
