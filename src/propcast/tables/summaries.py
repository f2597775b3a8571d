"""Rows such as Average, SD and footnotes, which describe the other rows and are no samples themselves."""

import re

import numpy as np
import pandas as pd

from propcast.tables.cells import NUMBER, parse_cell

LABEL_COLUMNS = 4  # the word is sought in so many leading columns

_WORD = (
    r"(?:grand |sub-?|overall |arithmetic |weighted )?(?:totals?|averages?|means?)(?: values?)?|avg|ave|aver|median|"
    r"sum|min(?:imum)?|max(?:imum)?|range|count|variance|"
    r"(?:rel(?:ative)?\.? )?st(?:an)?d(?:ard)?\.? ?(?:dev\w*|err\w*)|"
    r"st\.? ?dev\w*|std|r?s\.?d|s\.e\.?m?|sem|cv|σ|ø|x̄|summe|gesamt|mittel(?:wert)?|durchschnitt|stabw|standardabw\w*|"
    r"moyenne|[ée]cart.type|m[eé]dia|promedio|desviaci[óo]n \w+|平均值?|标准差|合计"
)
_SUMMARY = re.compile(
    rf"[±(\[ ]*(?P<word>{_WORD})\.?(?: ?(?:±|\+/-|/|and) ?(?:{_WORD})\.?)?"
    r"(?: (?:of|for) .+| ?\(.*\)|,? ?n ?= ?\d+)?[ :%)\]]*",
    re.I,
)
# These may be a sample's own code, as SD is for sawdust. They count only beside a plainer word.
_DOUBTFUL = re.compile(r"r?s\.?d|std|sem|s\.e\.?m?|cv|ave|σ|ø|count|range|media", re.I)
_FOOTNOTE = re.compile(r"(?:[*†‡ᵃᵇᶜᵈᵉᶠ]|\(?[a-f][).:]? |(?:[Nn]otes?|[Ss]ources?|[Aa]bbreviations?):).*\w \w.*", re.S)


def summary_rows(frame: pd.DataFrame) -> dict[int, str]:
    """By position, the label of each row that holds a statistic of other rows, or a footnote.

    >>> summary_rows(pd.DataFrame({"sample": ["SD", "oak", "pine", "Mean", "SD"], "C": [49, 50, 51, 50, 1]}))
    {3: 'Mean', 4: 'SD'}
    """
    found: dict[int, str] = {}
    for index in range(min(frame.shape[1], LABEL_COLUMNS)):
        column = frame.iloc[:, index]
        if column.dtype.kind == "O" and (labels := _labels(column)):
            rows = np.flatnonzero(column.isin(labels).to_numpy()).tolist()
            found = {row: column.iloc[row].strip() for row in rows if _leads(frame, row, index)} | found
    if 0 in found and not _is_doubtful(found[0]):
        # A table that starts with a mean gives each sample as its mean, perhaps with its deviation below.
        return {row: found[row] for row in sorted(found) if found[row] != found[0]}
    sure = {row for row, label in found.items() if not _is_doubtful(label)}
    for step in (1, -1):
        for row in sorted(found)[::step]:
            if row - step in sure:
                sure.add(row)
    footnotes = _footnotes(frame)
    last = len(frame) - len(footnotes) - 1
    if last in found and last > 1 and _is_spread(frame.iloc[: last + 1]):
        sure.add(last)
    return {row: found[row] for row in sorted(sure)} | footnotes


def _footnotes(frame: pd.DataFrame) -> dict[int, str]:
    """The last rows, as long as each holds nothing but a sentence that starts with a footnote's mark."""
    found: dict[int, str] = {}
    for row in range(len(frame) - 1, max(len(frame) - 20, 0), -1):
        cells = [cell for cell in frame.iloc[row].dropna().tolist() if not isinstance(cell, str) or cell]
        if len(cells) != 1 or not isinstance(cells[0], str) or not _FOOTNOTE.fullmatch(cells[0][:200]):
            break
        found = {row: cells[0][:20] + "…" * (len(cells[0]) > 20)} | found
    return found


def _labels(column: pd.Series) -> list[str]:
    try:
        distinct = pd.unique(column.to_numpy())
    except TypeError:  # cells that hold lists
        return []
    # Numbers and serial codes, which may all differ, are passed over quickly.
    worded = (cell for cell in distinct if isinstance(cell, str) and (not cell[-1:].isdigit() or "=" in cell))
    return [cell for cell in worded if len(cell) < 60 and _SUMMARY.fullmatch(cell)]


def _leads(frame: pd.DataFrame, row: int, index: int) -> bool:
    """Whether the word labels its row. After a value it is only a remark, but a row's number may precede it."""
    numeric = [parse_cell(cell).kind == NUMBER for cell in frame.iloc[row, :50].tolist()]
    return not any(numeric[1:index]) and (not numeric[0] or any(numeric[index:]))


def _is_doubtful(label: str) -> bool:
    return bool(_DOUBTFUL.fullmatch(label.partition("(")[0].strip(" ±.:%)[]")))


def _is_spread(frame: pd.DataFrame) -> bool:
    """Whether most numbers of the last row are far below all the others of their column, as a deviation is."""
    values = np.array([[parse_cell(cell).value for cell in row] for row in frame.iloc[-50:, :50].to_numpy(object)])
    least = np.where(np.isnan(values[:-1]), np.inf, values[:-1]).min(axis=0)
    compared = np.isfinite(values[-1]) & np.isfinite(least)
    return bool(compared.any() and np.mean(values[-1, compared] < least[compared] / 2) >= 0.5)
