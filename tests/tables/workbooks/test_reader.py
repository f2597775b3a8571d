import io
import zipfile

import openpyxl
import pytest
import xlsxwriter

from propcast import limits
from propcast.errors import LimitError, TableError
from propcast.tables.columns import Role
from propcast.tables.reader import read_table

ROWS = [["id", "T"], ["007", 300], [12, 310.5]]


def xlsx(change=lambda sheet: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    change(sheet)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def ods(repeat):
    """A header, then one number repeated over a square, in the markup of OpenDocument 1.2."""
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    content = (
        f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="a">'
        '<table:table-row><table:table-cell office:value-type="string"><text:p>T</text:p></table:table-cell>'
        '<table:table-cell office:value-type="string"><text:p>P</text:p></table:table-cell></table:table-row>'
        f'<table:table-row table:number-rows-repeated="{repeat}">'
        f'<table:table-cell table:number-columns-repeated="{repeat}" office:value-type="float" office:value="1.5"/>'
        '</table:table-row><table:table-row table:number-rows-repeated="1000000">'
        '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>'
        "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content)
    return stream.getvalue()


@pytest.mark.parametrize("roles", [(), [Role("T")]])
def test_a_notes_sheet_is_passed_over(roles):
    table = read_table(xlsx(notes=[["Read me"], ["Measured in May"]], data=[["Title"], [], *ROWS]), roles=roles)
    assert table.frame.to_numpy().tolist() == ROWS[1:]
    assert table.rows.tolist() == [4, 5]


def test_the_user_chooses_the_sheet():
    content = xlsx(first=ROWS, second=[["x"], [1]])
    assert "'second'" in read_table(content).describe()
    assert list(read_table(content, "Second").frame) == list(read_table(content, "2").frame) == ["x"]
    with pytest.raises(TableError, match="'first', 'second'"):
        read_table(content, "third")


def test_a_name_merged_down_holds_for_its_rows():
    assert read_table(xlsx(lambda sheet: sheet.merge_cells("A2:A3"), data=ROWS)).texts(0).tolist() == ["007", "007"]


def test_an_error_cell_is_not_an_empty_one():
    assert "#DIV/0!" in read_table(xlsx(data=[*ROWS, ["a", "#DIV/0!"]])).numbers(1).reasons()[2]


def test_opendocument():
    assert read_table(ods(2)).frame.to_dict("list") == {"T": [1.5, 1.5], "P": [1.5, 1.5]}


def test_a_small_file_that_spans_a_huge_sheet_is_refused():
    for content in (xlsx(lambda sheet: sheet.cell(1_000_000, 4000, 1), data=ROWS), ods(16_000)):
        with pytest.raises(LimitError, match="stray cells"):
            read_table(content)


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_UNPACKED_BYTES", 1000)
    with pytest.raises(LimitError, match="unpacked"):
        read_table(xlsx(data=ROWS))


@pytest.mark.parametrize(
    ("name", "rows", "header"),
    [("air_dried_coal", 5, "St,ad"), ("two_header_rows", 1006, "Ash (%)"), ("feed_and_char", 226, "HHV (MJ/kg)")],
)
def test_real_workbooks(data, name, rows, header):
    table = read_table(data / f"wild/{name}.xlsx")
    assert len(table) == rows
    assert table.is_numeric(table.locate(header)[0])


def written(fill):
    with xlsxwriter.Workbook(stream := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["T", "P"])
        sheet.write_column(1, 0, [300, 310, 320])
        fill(book, sheet)
    return stream.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        xlsx(data=[["T", "P"], [300, "=A2/100"], [310, 2]]),
        written(lambda book, sheet: sheet.write_column(1, 1, ["=A2/100", 2])),
    ],
    ids=["no value", "placeholder"],
)
def test_a_formula_that_was_never_calculated_is_neither_empty_nor_zero(content):
    numbers = read_table(content).numbers(1)
    assert numbers.bad[0] and numbers.values[1] == 2
    assert numbers.reasons()[0].startswith("Row 2, column 'P': the formula '=A2/100' has no stored value.")


def test_a_value_stored_with_its_formula_is_used():
    assert read_table(written(lambda book, sheet: sheet.write_formula(1, 1, "=A2/100", None, 3))).texts(1)[0] == "3"


def test_a_failed_lookup_is_not_a_missing_value():
    assert read_table(xlsx(data=[*ROWS, ["a", "#N/A"]])).numbers(1).bad[2]


def test_superscripts_are_not_digits():
    def fill(book, sheet):
        raised = book.add_format({"font_script": 1})
        sheet.write_rich_string(0, 1, "10", raised, "3", " η/Pa s")
        sheet.write_rich_string(1, 1, "49.4", raised, "2")

    assert read_table(written(fill)).numbers(1, "mPa·s").values[0] == 49.4


@pytest.mark.parametrize(
    ("pattern", "value", "text"),
    [
        ("0%", 0.304, "30.4%"),
        ("0.0 %;[Red]-0.0 %", 0.07, "7 %"),
        ('0.0"%"', 30, "30%"),
        ('"<"0.00', 0.01, "<0.01"),
        ('"1:"0', 2, "1:2"),
        ("#,##0.0,", 18500, "18.5"),
        ("#,##0.00_ ;[Red]\\-#,##0.00\\ ", 1234.567, "1234.567"),
        ('0 "rpm"', 200, "200"),
        ("0.00E+00", 1500, "1500"),
    ],
)
def test_number_formats(pattern, value, text):
    content = written(lambda book, sheet: sheet.write(1, 1, value, book.add_format({"num_format": pattern})))
    assert read_table(content).texts(1)[0] == text
