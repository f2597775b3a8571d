"""Number formats and hidden rows in Excel's old binary format."""

import io

import xlrd

from propcast.tables.workbooks.display import Display


class XlsDisplays:
    """Gives the `Display` of a sheet by its title."""

    def __init__(self, content: bytes) -> None:
        self._book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
        )
        formats = {key: entry.format_str for key, entry in self._book.format_map.items()}
        self._patterns = [formats.get(style.format_key) or "General" for style in self._book.xf_list]

    def __call__(self, title: str) -> Display:
        sheet, display = self._book.sheet_by_name(title), Display()
        display.hidden = [row for row, info in sheet.rowinfo_map.items() if info.hidden or not info.height]
        for row in range(sheet.nrows):
            for column in range(sheet.row_len(row)):
                pattern = self._patterns[sheet.cell_xf_index(row, column)]
                if pattern.lower() != "general":
                    display.formats[pattern].extend((row, column))
        self._book.unload_sheet(title)
        return display
