import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast.tables.cells import BAD, BELOW, MISSING, NUMBER, parse_cell
from propcast.tables.reader import read_table


def column(*cells, beside="x", decimal=None):
    text = "id\tvalue\n" + "".join(f"{beside}\t{cell}\n" for cell in cells)
    return read_table(text.encode(), decimal=decimal).numbers(1)


@pytest.mark.parametrize(
    "text", ["49.4", "49,4", "49.4 ± 0.2", "49.4+/-0.2", "49.4%", "49,4 ± 0,2 %", "4.94E1", "4.94×10¹", "４９.４"]
)
def test_ways_to_write_a_number(text):
    assert parse_cell(text)[:2] == (NUMBER, pytest.approx(49.4))


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        (MISSING, ["", "n.d.", "-", "–", "N/A", "#N/A", "NaN"]),
        (BELOW, ["<0.01", "< 0,01", "<LOD", "bdl", "trace"]),
        (BAD, ["about 5", "5-6", ">5", "1.2.3", "1,23,4", "inf", "1e999", "#DIV/0!", "5-", "5 1", "10²", "1_0"]),
    ],
)
def test_cells_without_a_value(kind, texts):
    assert [parse_cell(text).kind for text in texts] == [kind] * len(texts)
    assert all(map(math.isnan, column("1", *texts).values[1:]))


@pytest.mark.parametrize(
    ("cells", "beside", "values"),
    [
        (["1.234", "1.198"], "x", [1.234, 1.198]),
        (["1,234", "0,98"], "x", [1.234, 0.98]),
        (["1,234"], "49,4", [1.234]),
        (["8,500", "12,000"], "49.4", [8500, 12000]),
        (["1.234", "987,5"], "x", [1234, 987.5]),
        (["1,234", "1,234.5", "1 234.5"], "x", [1234, 1234.5, 1234.5]),
    ],
)
def test_the_other_cells_settle_a_doubtful_mark(cells, beside, values):
    assert column(*cells, beside=beside).values == pytest.approx(values)


@pytest.mark.parametrize(("cells", "beside"), [(["1,234"], "x"), (["1.234"], "49,4"), (["1,234", "0.98"], "x")])
def test_an_open_mark_is_asked_about(cells, beside):
    assert re.match(r"Row 2, column 'value'.*1\.234 or 1234.*decimal mark", column(*cells, beside=beside).reasons()[0])


def test_the_user_settles_it():
    assert [column("1,234", decimal=mark).values[0] for mark in ",."] == [1.234, 1234]


def test_a_detection_limit_is_kept_apart():
    numbers = column("0.3", "<0.01", "n.d.", "?!")
    assert numbers.below[1] == 0.01
    assert (numbers.missing.tolist(), numbers.bad.tolist()) == (
        [False, False, True, False],
        [False, False, False, True],
    )
    assert numbers.reasons()[3] == "Row 5, column 'value': '?!' is not a number."


def test_a_cell_may_carry_its_unit():
    numbers = read_table({"T": ["25 °C", "300 K", "310", "2 bar"]}).numbers(0, "K")
    assert numbers.values == pytest.approx([298.15, 300, 310, math.nan], nan_ok=True)


@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(".,"))
def test_any_float_reads_back(value, mark):
    assert parse_cell(repr(value).replace(".", mark)).value == value


@given(st.text() | st.text("0123456789.,e<±+- %'", max_size=12))
def test_any_text_is_a_finite_number_or_says_why_not(text):
    numbers = read_table({"x": [text]}).numbers(0)
    assert math.isfinite(numbers.values[0]) != bool(numbers.reasons()[0])
