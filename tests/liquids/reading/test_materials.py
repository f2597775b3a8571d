import datetime

import pytest

from propcast.errors import TableError
from propcast.liquids.reading.materials import row_materials
from propcast.liquids.reading.rows import liquid_rows
from propcast.materials.resolver import read_material, resolve
from propcast.properties import VISCOSITY
from propcast.tables.reader import read_table

CHCL, UREA = "C[N+](C)(C)CCO.[Cl-]", "NC(N)=O"
RELINE = f"{CHCL} + {UREA} 1:2"
PAIR = {"HBA": "choline chloride", "HBD": "urea"}


@pytest.mark.parametrize(
    ("row", "meant"),
    [
        ({"name": "batch 7", "SMILES": CHCL}, CHCL),
        ({"cation": "[Ch]", "anion": "[Cl-]"}, CHCL),
        ({"cation": "[Ch]", "anion": "[O-]S([O-])(=O)=O"}, "C[N+](C)(C)CCO.C[N+](C)(C)CCO.[O-]S([O-])(=O)=O"),
        ({"DES": "ChCl:urea 1:2", "ratio": "01:02:00"}, RELINE),
        ({"DES": "ChCl:urea", "molar ratio": "1:2"}, RELINE),
        ({"name": "DES 1", **PAIR, "ratio": "1:2"}, RELINE),
        ({**PAIR, "ratio": datetime.time(1, 2)}, RELINE),
        ({**PAIR, "ratio": "01:02:00"}, RELINE),
        ({**PAIR, "HBD:HBA ratio": "2:1"}, RELINE),
        ({**PAIR, "mass ratio": "1:2"}, "ChCl:urea 1:2 w/w"),
        ({**PAIR, "x_HBA": 0.333}, RELINE),
        ({**PAIR, "X#1 (molar fraction)": 0.333}, RELINE),
        ({**PAIR, "HBD:HBA ratio": "02:01:00"}, RELINE),
        ({**PAIR, "component 3": "", "ratio": "1:2"}, RELINE),
        ({**PAIR, "HBA (mol %)": 33.33}, RELINE),
        ({**PAIR, "x_HBA": 0.25, "x_HBD": 0.5, "x_water": 0.25}, f"{CHCL} + {UREA} + O 1:2:1"),
        ({**PAIR, "w1": 0.25, "w2": 0.75}, "ChCl:urea 1:3 w/w"),
        ({"Component#1": UREA, "Component#2": CHCL, "Component#3": "", "X#1": 0.667, "X#2": 0.333, "X#3": ""}, RELINE),
        ({"material": "reline", "water (wt%)": 5}, "reline + 5 wt% water"),
        ({"material": "reline", "x_water": 0.25}, f"{CHCL} + {UREA} + O 1:2:1"),
        ({"material": CHCL, "water content (ppm)": 200}, CHCL),
    ],
)
def test_ways_to_name_a_liquid(row, meant):
    texts, reasons = row_materials(read_table([row]))
    rows = liquid_rows(read_table([row]), [VISCOSITY])
    assert reasons[0] == rows.reasons[0] == ""
    assert resolve(texts[0]) == rows.systems[0].at(rows.state.x[0]) == resolve(meant)


def test_five_components_in_pairs_of_columns():
    names = ["[C2mim][OAc]", "[C4mim][BF4]", "DMSO", "ethanol", "water"]
    row = {}
    for number, (name, x) in enumerate(zip(names, [0.1, 0.15, 0.2, 0.25, 0.3], strict=True), 1):
        row |= {f"component {number}": name, f"mole fraction {number}": x}
    rows = liquid_rows(read_table([row]), [VISCOSITY])
    assert rows.systems[0].at(rows.state.x[0]) == read_material(" + ".join(names) + " 2:3:4:5:6")


def test_components_written_once_hold_for_their_block():
    table = read_table(b"HBA,HBD,ratio,T\nChCl,urea,1:2,300\n,,,310\n,,1:3,300\n,,,310\n,glycerol,1:1,300\n,,,310")
    rows = liquid_rows(table, [VISCOSITY])
    assert rows.system.tolist() == [0, 0, 0, 0, 1, 1]
    assert rows.state.x[:, 0] == pytest.approx([1 / 3, 1 / 3, 1 / 4, 1 / 4, 1 / 2, 1 / 2])


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ({"material": "", "T": 300}, "empty"),
        ({**PAIR, "ratio": 2}, "1:2"),
        ({"material": "ChCl:urea 1:2", "ratio": "1:3"}, "another"),
        ({**PAIR, "ratio": "1:2:3"}, "one number for each"),
        ({**PAIR, "ratio": "1:2 v/v"}, "by volume"),
        ({**PAIR, "x1": 0.5, "x2": 0.9}, "sum to 1"),
        ({**PAIR, "x1": "n.d."}, "missing"),
        ({"HBA": "ChCl", "HBD": "", "x1": 0.5, "x2": 0.5}, "no name"),
    ],
)
def test_a_doubtful_row_has_its_reason(row, reason):
    assert reason in row_materials(read_table([row]))[1][0]


@pytest.mark.parametrize(("row", "message"), [(PAIR, "amounts"), ({"material": "reline", "water": 5}, "no unit")])
def test_a_doubtful_table_gets_a_message(row, message):
    with pytest.raises(TableError, match=message):
        row_materials(read_table([row]))
