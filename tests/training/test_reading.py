"""How a table becomes inputs, a target and groups."""

import io

import numpy as np
import pandas as pd
import pytest

import propcast
from propcast.errors import TableError
from propcast.training.reading import read_problem


@pytest.fixture
def table():
    return propcast.example_table()


@pytest.fixture
def salts():
    names = [f"[C{chain}mim][{anion}]" for chain in (2, 4, 6) for anion in ("BF4", "NTf2")]
    return pd.DataFrame({"material": np.repeat(names, 3), "T": [300, 320, 340] * 6, "y": np.arange(18.0) % 7})


def test_names_units_and_materials_are_found(table):
    problem = read_problem(table, "viscosity")
    assert problem.input_names == ["molar mass", "polarity", "T"]
    assert problem.input_units == ["g/mol", "", "K"]
    assert (problem.target, problem.unit, problem.temperature, problem.pressure) == ("viscosity", "mPa·s", 2, None)
    assert list(problem.groups) == list(table["material"])


def test_inputs_may_be_listed_with_commas(table):
    table = table.rename(columns={"polarity": "polarity, scaled"})
    assert read_problem(table, "viscosity", inputs=["T, molar mass", "polarity, scaled"]).X.shape == (280, 3)


def test_a_german_spreadsheet_gives_the_same_numbers(table):
    text = "Messreihe 4\n\n" + table.to_csv(sep=";", decimal=",", index=False)
    assert read_problem(io.StringIO(text), "viscosity").digest == read_problem(table, "viscosity").digest


@pytest.mark.parametrize("labels", [{}, {"sample": [f"s{n}" for n in range(280)]}])
def test_rows_that_differ_only_in_t_and_p_are_noticed(table, labels):
    unnamed = table.drop(columns="material").assign(**{"p / bar": np.arange(280) % 3 + 1}, **labels)
    problem = read_problem(unnamed, "viscosity")
    assert problem.held_out_by == "rows that differ only in T and P"
    assert list(pd.factorize(problem.groups)[0]) == list(pd.factorize(table["material"])[0])


def test_one_material_or_a_request_falls_back_to_random_rows(table):
    assert read_problem({"T": range(300, 320), "y": range(20)}, "y").groups is None
    assert read_problem(table, "viscosity", group="none").groups is None


def test_labels_and_copies_of_the_target_are_not_inputs(table):
    y = table["viscosity (mPa s)"]
    extra = {"Sample ID": range(280), "viscosity (Pa s)": y / 1000, "ln viscosity": np.log(y), "viscosity_pred": y}
    problem = read_problem(table.assign(**extra, operator="Kim"), "viscosity (mPa s)")
    assert problem.input_names == ["molar mass", "polarity", "T"]
    assert all(name in problem.notes[0] for name in [*extra, "operator"])


def test_a_quantity_is_found_by_its_symbol_and_unused_structures_are_pointed_out(salts):
    table = salts.rename(columns={"T": "Temp. (K)", "y": "Viscosity (cP)"}).assign(mass=salts.index // 3)
    problem = read_problem(table, "η", inputs="T,mass")
    assert (problem.target, problem.input_names) == ("Viscosity", ["Temp", "mass"])
    assert "features='groups'" in problem.notes[0]


def test_an_empty_cell_leaves_its_row_out_with_a_note(table):
    table.loc[3, "polarity"] = table.loc[9, "viscosity (mPa s)"] = None
    problem = read_problem(io.StringIO(table.to_csv(index=False)), "viscosity")
    assert sorted(set(range(2, 282)) - set(problem.lines)) == [5, 11]
    assert "row 11" in problem.notes[0] and "row 5" in problem.notes[1]


def test_names_become_counts_when_nothing_else_describes_the_material(salts):
    problem = read_problem(salts, "y")
    assert list(problem.X[::6, problem.input_names.index("cation -CH2-")]) == [1, 3, 5]
    assert read_problem(salts.assign(mass=salts.index // 3), "y").input_names == ["T", "mass"]


def test_critical_properties_as_inputs(salts):
    problem = read_problem(salts, "y", features="critical")
    assert problem.input_names == ["T", "M", "Tb", "Tc", "Pc", "Vc", "omega"]
    assert problem.X[6, 1] == pytest.approx(226.02, abs=0.01)  # C8H15BF4N2


@pytest.mark.parametrize("group", [None, "material"])
def test_two_spellings_of_a_material_are_held_out_together(salts, group):
    salts.loc[6, "material"] = "1-butyl-3-methylimidazolium tetrafluoroborate"
    assert len(set(read_problem(salts, "y", group=group).groups)) == 6


def test_an_unknown_material_names_its_row(salts):
    salts.loc[4, "material"] = "[C2mim][XYZ]"
    with pytest.raises(TableError, match=r"Row 6: .*XYZ"):
        read_problem(io.StringIO(salts.to_csv(index=False)), "y")


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"viscosity (mPa s)": 4.0}, {}, "is constant: 4 in every row"),
        ({"polarity": [0.5, "high", *np.linspace(0, 1, 278)]}, {}, "Row 3, column 'polarity': 'high' is not a number"),
        ({"polarity": [0.5, 1e300, *np.linspace(0, 1, 278)]}, {}, "Row 3, column 'polarity'.*too large"),
        ({"polarity": [0.5, None] * 140}, {}, "'polarity' has no value in 140 rows"),
        ({"lab": ["a", "b"] * 140}, {"group": "lab"}, "too few groups: 2"),
        ({"lab": ["a", "b", "c", "d"] * 70}, {"group": "lab"}, "folds=4"),
        ({"lab": ["a", "b", "c", "d", ""] * 56}, {"group": "lab"}, "Row 6, column 'lab': the cell is empty"),
        ({}, {"inputs": ["viscosity"]}, "cannot be an input too"),
        ({}, {"inputs": ["density"]}, "no column 'density'"),
        ({"P": 0.1}, {"inputs": ["P"]}, "no input that varies"),
    ],
)
def test_a_table_that_cannot_be_learnt_from_is_refused(table, change, options, message):
    with pytest.raises(TableError, match=message):
        read_problem(io.StringIO(table.assign(**change).to_csv(index=False)), "viscosity", **options)


def test_water_in_a_salt_is_an_input(salts):
    wet = salts.assign(**{"water (wt %)": np.arange(18) % 4 * 5})
    training = propcast.train(wet, "y", "tree")
    assert {"water", "cation -CH2-"} <= set(training.problem.input_names)
    assert set(training.model.predict(wet).status) == {"measured"}


def test_fractions_are_inputs_unless_they_go_into_the_structure():
    donors = np.repeat(["urea", "glycerol", "ethylene glycol"], 4)
    table = pd.DataFrame({"HBA": "choline chloride", "HBD": donors, "x1": [0.25, 0.4] * 6, "y": np.arange(12.0)})
    assert "x1" not in read_problem(table, "y").input_names
    assert read_problem(table.assign(mass=table.index // 4), "y").input_names == ["x1", "mass"]


@pytest.mark.parametrize(
    "names", [["sample", "ratio", "water"], ["x1", "cation", "anion"], ["component 1", "component 2", "x1"]]
)
def test_numbers_under_headers_that_could_name_a_material_stay_inputs(names):
    values = np.random.default_rng(0).random((20, 4))
    assert read_problem(pd.DataFrame(values, columns=[*names, "y"]), "y").input_names == names
