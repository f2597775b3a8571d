import contextlib
import io
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast import limits
from propcast.errors import InputError, LimitError, TableError
from propcast.tables.columns import Role, find_columns
from propcast.tables.reader import read_table

ROLES = [Role("material"), Role("T", unit="K")]
NAME = "1,3-dimethylimidazolium chloride"
SAVED = {
    "clean": f'material,T\nreline,298.15\n"{NAME}",313.15\n',
    "German": f"material;T\r\nreline;298,15\r\n{NAME};313,15\r\n",
    "German with commas in the header": f"material;T, °C\nreline;25,0\n{NAME};40,0\n",
    "tabs": f"material\tT/°C\nreline\t25\n{NAME}\t40",
    "old Mac line ends": f"material;T\rreline;298,15\r{NAME};313,15\r",
    "separator line": f"sep=|\nmaterial|T\nreline|298.15\n{NAME}|313.15",
    "title": f'Run 4, May\n\nmaterial,T\nreline,298.15\n"{NAME}",313.15\n',
    "details above": f'Operator,AB\nRun,4\nmaterial,T\nreline,298.15\n"{NAME}",313.15\n',
    "units below": f'material,T\n,°C\nreline,25\n"{NAME}",40\n',
    "groups above": f'Liquid,Conditions\nmaterial,T\nreline,298.15\n"{NAME}",313.15\n',
    "blank rows and columns": f',,,\n,material,T,\n,reline,298.15,\n\n \t\n,"{NAME}", 313.15,\n,,,\n',
}


def understood(source):
    columns = find_columns(read_table(source, roles=ROLES), ROLES)
    return columns["material"].texts().tolist(), columns["T"].numbers().values.round(6).tolist()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("form", SAVED)
def test_saved_forms_read_as_the_clean_table(form, encoding):
    assert understood(SAVED[form].encode(encoding)) == (["reline", NAME], [298.15, 313.15])


def test_every_kind_of_source(tmp_path):
    frame = pd.DataFrame({"material": ["reline"], "T": [300.5]})
    frame.to_csv(tmp_path / "in.dat", index=False)
    records = frame.to_dict("records")
    sources = [frame, frame.to_dict("list"), records, records[0], json.dumps(records).encode(), tmp_path / "in.dat"]
    for source in [*sources, io.StringIO(frame.to_csv())]:
        assert understood(source) == (["reline"], [300.5])


@pytest.mark.parametrize("names", [[NAME, "reline"], [NAME, "[P6,6,6,14]Cl"], ["N,N-dimethylurea", "ChCl, urea 1:2"]])
@pytest.mark.parametrize("roles", [(), ROLES])
def test_one_column_of_names_with_commas(names, roles):
    assert read_table("\n".join(["material", *names]).encode(), roles=roles).frame.to_dict("list") == {
        "material": names
    }


@pytest.mark.parametrize("first", ["reline,n.d.", "reline,-", "reline,warm", "reline,", ",warm", "C,1"])
def test_a_bad_first_row_is_still_a_row(first):
    assert len(read_table(f"material,T\n{first}\nreline,300".encode())) == 2


def test_ions_in_brackets_are_not_a_row_of_units():
    assert len(read_table(b"cation,anion\n[bmim],[PF6]\n[emim],[BF4]")) == 2


def test_a_row_with_too_many_cells_gives_no_number():
    numbers = read_table(b"material,T\nreline,298,15\nreline,300\n").numbers(1)
    assert numbers.bad.tolist() == [True, False]
    assert "Row 2" in numbers.reasons()[0]


def test_a_row_of_totals_gives_no_number():
    assert read_table(b"id,y\na,1\nb,2\nTotal,3").numbers(1).bad.tolist() == [False, False, True]


def test_header_rows_are_joined():
    table = read_table(b",Feed,,Char,\nid,C,H,C,H\n,wt% ar,wt% ar,%,%\na,40,5,80,2")
    assert [(h.name, h.qualifier, h.group) for h in table.headers[1::2]] == [("C", "ar", "Feed"), ("C", "", "Char")]


def test_unknown_units_and_numbers_in_the_header():
    assert list(read_table(b"speed,time\nrpm,h\n1,2\n3,4").frame) == ["speed (rpm)", "time (h)"]
    assert list(read_table(b"y,400,410\n1,2,3\n4,5,6").frame) == ["y", "400", "410"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"material,T\n", "no rows"),
        (b"reline,300\nethaline,310", "no header"),
        (b'material,T\n"reline,300\nethaline,310', "quotation mark"),
        (b'{"a": [1, 2', "not valid JSON"),
        (b'{"a": [1, 2], "b": [1]}', "one length"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b'<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "(?i)entit"),
    ],
)
def test_an_unusable_file_gets_one_message(content, message):
    with pytest.raises(TableError, match=message):
        read_table(content)


def test_a_missing_file(tmp_path):
    with pytest.raises(TableError, match="Could not open"):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize("limit", ["FILE_BYTES", "TABLE_ROWS", "TABLE_CELLS", "TABLE_COLUMNS"])
def test_limits(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(LimitError):
        read_table(b"a,b,c\n" + b"1,2,3\n" * 3)


@given(st.binary(max_size=60) | st.text('aT1.,;\t"\n\r -K', max_size=40).map(str.encode))
def test_any_bytes_give_a_table_or_our_error(content):
    with contextlib.suppress(InputError):
        table = read_table(content, roles=ROLES)
        assert len(table.numbers(0).values) == len(table) > 0


def test_ilthermo_data_sets(data):
    table = read_table(data / "wild/ilthermo_density_setid_FRzVp.json")
    assert table.numbers(table.locate("Pressure")[0], "MPa").values[0] == 0.1
    with pytest.raises(TableError, match="mixture of carbon dioxide"):
        read_table(data / "wild/ilthermo_density_setid_sekyi.json")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,C,H\nсосна,49.1,6.2\nберёза,48.1,6.0".encode("cp1251"), "CSV UTF-8"),
        ("样品,material,T/℃\n样品一,reline,30\n玉米秸秆,reline,40".encode("gbk"), "CSV UTF-8"),
        ("id,C,H\nsłoma żytnia,49.1,6.2".encode("cp1250"), "CSV UTF-8"),
        ("id,C,H\nfındık kabuğu,49.1,6.2".encode("cp1254"), "CSV UTF-8"),
        ("id,C,H\ndřevní štěpka,49.1,6.2".encode("cp1250"), "CSV UTF-8"),
        ("id,C,H\n杉チップ,49.1,6.2".encode("cp932"), "CSV UTF-8"),
        (b"material T\nChCl:urea 1:2 300", "parted by spaces"),
    ],
)
def test_text_that_would_be_misread_gets_a_message(content, message):
    with pytest.raises(TableError, match=message):
        read_table(content, roles=[Role("material"), Role("T")])


@pytest.mark.parametrize("header", ["density (kg/m³)", "µS/cm", "V/cm³mol-1", "año", "T/°C"])
@pytest.mark.parametrize(
    "name", ["caña de azúcar", "halm, åker", "bagaço, carvão", "49.4 ± 0.2", "CoCl2·6H2O", "Größe"]
)
def test_western_text_from_excel_is_read_intact(header, name):
    table = read_table(f"material;{header}\n{name};1".encode("cp1252"), roles=ROLES)
    assert table.frame.to_dict("list") == {"material": [name], header: ["1"]}


@given(st.text("αη₄µ°±é…сосна玉[]-mim ", min_size=1).map(str.strip).filter(bool), st.sampled_from(["utf-8", "utf-16"]))
def test_unicode_text_is_never_garbled(name, encoding):
    assert read_table(f"material,T\n{name},300".encode(encoding), roles=ROLES).texts(0)[0] == name
