"""Whatever a table is headed, the rows of one material or one set of components are held out together."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from propcast.errors import TableError
from propcast.training.reading import read_problem

SALTS = [f"[C{chain}mim][{anion}]" for chain in (2, 4, 6, 8, 10) for anion in ("BF4", "NTf2", "PF6", "OTf")]
MATERIAL = np.arange(80) // 4
DONORS = ["urea", "glycerol", "ethylene glycol", "phenol", "malonic acid"]


@pytest.fixture
def table():
    """The density changes with T, so that no two rows differ in T alone."""
    T = np.tile([290.0, 310, 330, 350], 20)
    columns = {"T (K)": T, "density": 1500 - 7.3 * MATERIAL - 0.6 * T, "y": np.exp(MATERIAL % 7 + 900 / T)}
    return pd.DataFrame({"names": np.repeat(SALTS, 4), **columns})


def read(table, **options):
    return read_problem(io.StringIO(table.to_csv(index=False)), "y", **options)


def codes(problem):
    return list(pd.factorize(problem.groups)[0])


@pytest.mark.parametrize("header", ["Liquid name", "ILs", "Flüssigkeit", "what was measured"])
@pytest.mark.parametrize("names", [SALTS, [f"IL-{number}" for number in range(20)]], ids=["known", "private"])
@pytest.mark.parametrize("once", [False, True], ids=["every row", "once a block"])
def test_materials_are_found_by_their_cells(table, header, names, once):
    written = np.where(once & (np.arange(80) % 4 > 0), "", np.repeat(names, 4))
    problem = read(table.assign(names=written, operator=["Kim", "Lee"] * 40).rename(columns={"names": header}))
    assert codes(problem) == list(MATERIAL)


def test_a_forgotten_name_leaves_its_row_out(table):
    table.loc[5, "names"] = ""
    problem = read(table)
    assert codes(problem) == list(np.delete(MATERIAL, 5)) and "naming no material: row 7" in problem.notes[-1]


def test_without_names_the_inputs_that_repeat_show_the_series(table):
    assert codes(read(table.drop(columns="names").assign(M=200 + MATERIAL))) == list(MATERIAL)


@pytest.mark.parametrize("form", ["one name", "columns", "private names", "numbers alone"])
def test_the_ratios_of_one_pair_are_held_out_together(form):
    pair, ratio = np.arange(30) // 6, np.arange(30) // 2 % 3 + 1
    donors = np.array(DONORS)[pair]
    columns = {
        "one name": {"DES": [f"ChCl:{donor} 1:{n}" for donor, n in zip(donors, ratio, strict=True)]},
        "columns": {"HBA": "ChCl", "HBD": donors, "ratio": [f"1:{n}" for n in ratio]},
        "private names": {
            "DES": [f"DES-{p} (1:{n})" for p, n in zip(pair, ratio, strict=True)],
            "M": 60 * pair + ratio,
        },
        "numbers alone": {"M of HBD": 60 + pair, "mole fraction of HBD": ratio / (1 + ratio)},
    }[form]
    assert codes(read(pd.DataFrame(columns | {"T (K)": [300, 320] * 15, "y": np.arange(30) % 7}))) == list(pair)


def test_one_pair_alone_is_tested_by_ratio_and_that_is_said():
    table = pd.DataFrame({"DES": [f"ChCl:urea 1:{n // 3 + 1}" for n in range(12)], "T": [300, 320, 340] * 4})
    problem = read(table.assign(y=np.arange(12) % 5))
    assert problem.grouping.size == 4 and "nothing of a new set" in problem.grouping.why


def test_unknown_names_at_the_top_do_not_hide_the_structures(table):
    table.loc[:19, "names"] = np.repeat([f"my salt {number}" for number in range(5)], 4)
    with pytest.raises(TableError, match=r"Row 2: .*my salt 0"):
        read(table.drop(columns="density"))


def test_names_that_cannot_be_inputs_get_a_warning(table):
    problem = read(table.drop(columns="density").assign(names=[f"IL-{number}" for number in MATERIAL]))
    assert "all get the same value" in problem.warnings[0]


def test_a_second_column_of_substances_gets_a_warning(table):
    assert "'partner'" in read(table.rename(columns={"names": "salt"}).assign(partner=DONORS * 16)).warnings[0]


def test_a_salt_without_critical_properties_is_left_out(table):
    table.loc[:3, "names"] = "[C4mim][FeCl4]"
    problem = read(table, features="critical")
    assert len(problem.y) == 76 and "'[C4mim][FeCl4]', in 4 rows" in problem.notes[-1]


def test_summary_rows_and_hidden_rows_are_never_trained_on(table, tmp_path):
    book = openpyxl.Workbook()
    for row in [list(table), *table.itertuples(index=False), ["Average", *table.iloc[:, 1:].mean()]]:
        book.active.append(list(row))
    book.active.row_dimensions[3].hidden = True
    book.save(tmp_path / "table.xlsx")
    assert list(read_problem(tmp_path / "table.xlsx", "y").lines) == [2, *range(4, 82)]
