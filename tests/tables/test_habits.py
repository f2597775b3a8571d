"""A clean table, dressed in random combinations of the habits of people who keep spreadsheets."""

import csv
import io
import math

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from propcast.tables.blocks import labels
from propcast.tables.columns import Role, find_columns
from propcast.tables.reader import read_table

ROLES = [Role("material"), Role("T", unit="K"), Role("viscosity", ["η"], "mPa·s"), Role("water", unit="wt %")]
CLEAN = [
    (name, T, viscosity * 2 ** ((298.15 - T) / 10), water)
    for name, viscosity, water in (("α-terpineol", 40.0, 0.5), ("1,2-propanediol", 52.0, 12.5), ("[C₄mim]Cl", 8e3, 30))
    for T in (298.15, 308.15, 318.15)
]
TEMPERATURES = {("T", "K"): lambda T: T, ("T", "°C"): lambda T: T - 273.15}
VISCOSITIES = {
    ("viscosity", "cP"): float,
    ("viscosity", "ln mPa s"): math.log,
    ("log10 η", "Pa s"): lambda value: math.log10(value / 1000),
    ("10³ η", "Pa s"): float,
    ("η×10^2", "Pa s"): lambda value: value / 10,
}
HABITS = ["title", "units below", "blocks", "summary", "numbered", "marks", "percent", "comma", "hidden", "blank row"]


def dressed(habits, temperature, viscosity, mark):
    """Rows of cells, and the place of one that is to be hidden. A percentage is a pair with its format."""
    names = [("material", ""), temperature, viscosity, ("water", "wt %")]
    top = [[f"{name} ({unit})" if unit else name for name, unit in names]]
    top = list(map(list, zip(*names, strict=True))) if "units below" in habits else top
    rows = []
    for number, (name, T, value, water) in enumerate(CLEAN):
        value = round(VISCOSITIES[viscosity](value), 9)
        rows.append(
            [
                "" if "blocks" in habits and number % 3 else name,
                round(TEMPERATURES[temperature](T), 2),
                (f"{value:.9f}", mark) if "marks" in habits and number % 2 else value,
                (water,) if "percent" in habits else water,
            ]
        )
    if "numbered" in habits:
        top = [["N°" if row is top[0] else "", *row] for row in top]
        rows = [[number, *row] for number, row in enumerate(rows, 1)]
    rows[6:6] = [[]] * ("blank row" in habits)
    rows += [[word, *[""] * ("numbered" in habits), 308, 99, 14] for word in ("Average", "SD") if "summary" in habits]
    return [["Results, May"], []] * ("title" in habits) + top + rows, len(top) + 2 * ("title" in habits) + 1


def as_text(cell, comma):
    number, after = (cell[0], cell[1] if cell[1:] else "%") if isinstance(cell, tuple) else (cell, "")
    plain = isinstance(cell, str) or not comma
    return f"{number if plain else str(number).replace('.', ',')}{after}"


def as_csv(rows, habits, encoding):
    comma, stream = "comma" in habits, io.StringIO()
    csv.writer(stream, delimiter=";" if comma else ",").writerows([as_text(c, comma) for c in row] for row in rows)
    return stream.getvalue().encode(encoding)


def as_xlsx(rows, habits, hidden):
    if "hidden" in habits:
        rows = [*rows[:hidden], [*rows[hidden][:-3], 400, 1, 1], *rows[hidden:]]
    with xlsxwriter.Workbook(stream := io.BytesIO(), {"in_memory": True}) as book:
        sheet, percent = book.add_worksheet(), book.add_format({"num_format": "0%"})
        sheet.set_row(hidden, options={"hidden": "hidden" in habits})
        for i, row in enumerate(rows):
            for j, cell in enumerate(row):
                if isinstance(cell, tuple) and not cell[1:]:
                    sheet.write(i, j, cell[0] / 100, percent)
                else:
                    sheet.write(i, j, as_text(cell, "comma" in habits) if isinstance(cell, tuple) else cell)
    return stream.getvalue()


@settings(max_examples=120)
@given(
    st.sets(st.sampled_from(HABITS)),
    st.sampled_from(list(TEMPERATURES)),
    st.sampled_from(list(VISCOSITIES)),
    st.sampled_from(["a", "c", "*", "ᵇ", "(3)", " [12]", " ± 1", "ab"]),
    st.sampled_from(["xlsx", "xlsx", "utf-8", "utf-8-sig", "utf-16"]),
)
def test_a_dressed_table_reads_as_the_clean_one(habits, temperature, viscosity, mark, form):
    rows, hidden = dressed(habits, temperature, viscosity, mark)
    content = as_xlsx(rows, habits, hidden) if form == "xlsx" else as_csv(rows, habits, form)
    table = read_table(content, roles=ROLES).for_fitting()
    material, *quantities = find_columns(table, ROLES).values()
    names, *numbers = zip(*CLEAN, strict=True)
    assert labels(table, material.index)[0].tolist() == list(names)
    for column, expected in zip(quantities, numbers, strict=True):
        assert column.numbers().values == pytest.approx(expected, rel=1e-7)
