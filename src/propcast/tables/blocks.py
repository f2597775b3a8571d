"""Names that are written once for a block of rows."""

import numpy as np
import pandas as pd

from propcast.arrays import Mask, Texts
from propcast.tables.table import Table, listed_rows

_DITTO = ('"', "''", "”", "“", "„", "″", "〃", '-"-', "ditto", "Ditto", "do.", "idem", "same as above")


def labels(table: Table, *indices: int) -> list[Texts]:
    """Columns of names as text, each name filled down through its block. Not for columns of numbers.

    Of several columns, an empty cell is filled only if those to its left are empty too, so that a block of two
    components does not inherit the third of the block above.
    """
    if table.whole:  # a hidden row may hold the name of its block
        return [texts[table.whole[1]] for texts in labels(table.whole[0], *indices)]
    texts = {index: table.texts(index) for index in indices}
    data = ~table.summaries
    # An empty row of the sheet ends a block, as the table's top does.
    parted = np.r_[True, np.diff(table.rows) > 1] if table.on_sheet else np.arange(len(table)) == 0
    open_rows = data
    for index in sorted(texts):
        cells = texts[index]
        empty = open_rows & (cells == "")
        ditto = pd.Series(cells, dtype=object).isin(_DITTO).to_numpy()
        inherits = (ditto | (empty & _in_blocks(table, index, cells[data], empty))) & ~parted
        open_rows = empty | ditto
        if inherits.any():
            source = np.maximum.accumulate(np.where(inherits | (~data & ~parted), 0, np.arange(len(table))))
            texts[index] = np.where(inherits, cells[source], cells)
            if (filled := inherits & (texts[index] != "")).any():
                table.remarks.append(f"{table.label(index)} is taken from above in {listed_rows(table.rows[filled])}.")
    return [texts[index] for index in indices]


def _in_blocks(table: Table, index: int, cells: Texts, empty: Mask) -> bool:
    """Whether empty cells continue the name above them, rather than being names that were forgotten."""
    named, rows = cells != "", np.flatnonzero(empty[1:])[:100] + 1
    if not rows.size or (named[1:] & (cells[1:] == cells[:-1])).any():
        return False  # whoever repeats a name writes it in every row
    others = [other for other in range(len(table.headers)) if other != index]
    here, above = (table.frame.iloc[chosen, others].astype(str).to_numpy() for chosen in (rows, rows - 1))
    common = (named[:-1] & ~named[1:]).sum() >= named.sum() / 2 or np.mean(~named) >= 1 / 3
    return bool(common and (here != above).any())
