import openpyxl
import pytest

# As typed into a German spreadsheet.
TYPED = '''\
material;ratio;T (°C);P (bar);water (wt %);x_water;double
ChCl:urea;1:2;25,5;1,013;35%;12,5%;=C2*2
ChCl:urea;1:3;=C2+10;=1/0;0,5%;=1/8;"=IF(C2>99;1;"""")"
'''
# Semicolons, quotation marks, UTF-8, from line 1, German, detect special numbers, evaluate formulas.
GERMAN = "CSV:59,34,76,1,,1031,false,true,false,false,false,0,true"


def styled():
    book = openpyxl.Workbook()
    sheet = book.active
    for row in (
        ["Batch 4"],
        [],
        ["id", "material", "T", "purity", "water (%)"],
        [7, "reline", 25, 0.995, 30],
        [8, None, 35, 0.99, 20],
        [9, "ethaline", 45, 0.9, 10],
        [10, "glyceline", 55, 0.8, 5],
        ["Average", None, "=AVERAGE(C4:C7)"],
    ):
        sheet.append(row)
    for row in range(4, 8):
        for column, pattern in zip("ACDE", ("0000", '0.0 "°C"', "0.0%", r"0\%"), strict=True):
            sheet[f"{column}{row}"].number_format = pattern
    sheet.merge_cells("B4:B5")
    sheet.row_dimensions[6].hidden = True
    return book


@pytest.fixture(scope="session")
def saved(libreoffice, tmp_path_factory):
    """A folder in which LibreOffice saved `typed` and `styled`, each as xlsx, xls and ods."""
    sources, folder = tmp_path_factory.mktemp("sources"), tmp_path_factory.mktemp("saved")
    (sources / "typed.csv").write_text(TYPED, encoding="utf-8")
    styled().save(sources / "styled.xlsx")

    libreoffice(folder, "ods", f"--infilter={GERMAN}", sources / "typed.csv")
    libreoffice(folder, "ods", sources / "styled.xlsx")
    for suffix in ("xlsx", "xls"):
        libreoffice(folder, suffix, folder / "typed.ods", folder / "styled.ods")
    return folder
