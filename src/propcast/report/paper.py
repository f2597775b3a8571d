"""A report as the files that a manuscript needs: figures at a journal's width, their data, and tables."""

import io
from collections.abc import Iterator

import pandas as pd

from propcast.errors import InputError
from propcast.report.document import Figure, Report, Table
from propcast.report.figures import COLUMN_INCHES, PRINT_DOTS_PER_INCH, drawn, render
from propcast.tables.writer import table_bytes
from propcast.training import typesetting
from propcast.training.export.spreadsheet import text_sheet

File = tuple[str, bytes]

MOST_TYPESET_ROWS = 100


def report_files(report: Report, width: str = "single") -> Iterator[File]:
    """Each figure as PDF, SVG and 600 dpi PNG with its data as CSV; their captions; the tables as xlsx and LaTeX."""
    if width not in COLUMN_INCHES:
        raise InputError(f"The figure width is {width!r}. Choose from {', '.join(COLUMN_INCHES)}.")
    figures, tables = report.parts(Figure), report.parts(Table)
    for figure in figures:
        with drawn(figure.draw, width) as drawing:
            files = render(drawing, ["pdf", "svg", "png"], PRINT_DOTS_PER_INCH)
            files["csv"] = table_bytes(figure.numbers(drawing.axes[0]), ".csv")
        yield from ((f"{figure.name}.{kind}", content) for kind, content in files.items())
    yield "captions.txt", "".join(f"{figure.name}: {figure.caption}\n" for figure in figures).encode()
    if tables:
        yield "tables.xlsx", _workbook(tables)
        yield "tables.tex", typesetting.document(map(_typeset, tables)).encode()


def _workbook(tables: list[Table]) -> bytes:
    """A sheet for each table, with its caption above it and every row at full precision."""
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="xlsxwriter") as writer:
        for number, table in enumerate(tables, 1):
            sheet = text_sheet(writer.book, f"Table {number}")
            table.whole.to_excel(writer, sheet_name=sheet.name, startrow=2, index=False)
            sheet.autofit()
            sheet.write_string(0, 0, table.caption)
    return content.getvalue()


def _typeset(table: Table) -> str:
    cut = f" The first {MOST_TYPESET_ROWS} of {len(table.frame)} rows." * (len(table.frame) > MOST_TYPESET_ROWS)
    numeric = table.numeric()
    rows = [
        [typesetting.escaped(cell.replace("-", "−", flush)) for cell, flush in zip(row, numeric, strict=True)]
        for row in table.rows()[:MOST_TYPESET_ROWS]
    ]
    headers, alignment = list(map(typesetting.escaped, table.shown.columns)), "".join("lr"[flush] for flush in numeric)
    return typesetting.table(typesetting.escaped(table.caption + cut), headers, rows, alignment)
