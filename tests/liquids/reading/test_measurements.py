import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast.errors import TableError
from propcast.liquids.reading.measurements import read_measurements
from propcast.materials.blend import mixture
from propcast.materials.resolver import read_material
from propcast.properties import PROPERTIES, SURFACE_TENSION
from propcast.tables.reader import read_table

SALT = "CCCCn1cc[n+](C)c1.F[P-](F)(F)(F)(F)F"  # 284.18 g/mol


def points(text, property=None, material=SALT):
    measured = read_measurements(text.encode(), property, material and read_material(material))
    return {name: [*found.state.T.round(2), *found.value.round(1)] for name, found in measured.items()}


@pytest.mark.parametrize(
    "text",
    [
        "T,viscosity\n298.15,271",
        "t/°C;η (Pa s)\n25;0,271",
        "Viscosity at 25 °C (cP)\n271",
        "η (25 °C) / Pa s\n0.271",
        "T,viscosity (ln mPa s)\n298.15,5.6021",
        "T,log10(η/cP)\n298.15,2.43297",
        "T,10^3 η/Pa s\n298.15,271",
        "property,T,value,unit\nviscosity,298.15,2.71,P",
        "property,T,value\nη (Pa s),298.15,0.271\ncolour,298.15,yellow",
        f"material,T,viscosity\n{SALT},298.15,271\nCCn1cc[n+](C)c1.[Cl-],298.15,50",
        "sample,T,viscosity\nbatch 7,298.15,271\nbatch 8,310,n.d.",
        "T,phase,viscosity\n298.15,Liquid,271\n200,Glass,1e15",
        "T,x1,viscosity\n298.15,0.5,9\n298.15,1,271",
        "T,moisture (wt%),viscosity\n298.15,2,150\n298.15,0,271",
    ],
)
def test_ways_to_give_a_viscosity(text):
    assert points(text) == {"viscosity": [298.15, 271]}


def test_the_unit_tells_a_symbol_s_meaning():
    assert points("T,σ (mN/m),k (mS/cm),Cp (J/g/K)\n300,43,2,1.44") == {
        "surface_tension": [300, 43],
        "heat_capacity": [300, 409.2],
        "electrical_conductivity": [300, 0.2],
    }


def test_a_column_called_value_is_the_property_asked_for():
    assert points("T,value\n300,1360", "density") == {"density": [300, 1360]}


def test_a_column_for_each_temperature():
    assert points("viscosity at 25 °C,viscosity at 40 °C\n271,120") == {"viscosity": [298.15, 313.15, 271, 120]}


def test_a_value_per_mass_takes_the_molar_mass_of_its_own_row():
    text = f"IL,T,specific heat (J/(g K))\n{SALT},300,1.44\n[C4mim][BF4],300,1.6"
    assert points(text, material=None) == {"heat_capacity": [300, 300, 409.2, 361.6]}


def test_other_compositions_of_the_system_are_kept_and_other_systems_left_out():
    names = ["reline", "urea:ChCl 3:1", "urea", "ethaline", "reline + 5 wt% water"]
    table = read_table({"DES": names, "T": 420, "viscosity": [9, 8, 2, 3, 4]})
    found = read_measurements(table, "viscosity", read_material("reline"))["viscosity"]
    assert found.state.x[:, 0] == pytest.approx([1 / 3, 1 / 4, 0]) and found.value.tolist() == [9, 8, 2]
    assert "(2) are left out" in table.describe()


def test_a_table_without_names_varies_the_water_of_the_liquid_asked_about():
    table = {"T": 300, "x_water": [0, 0.2], "viscosity": [250, 120]}
    found = read_measurements(table, "viscosity", read_material(f"{SALT} + O 9:1"))["viscosity"]
    assert found.state.x.tolist() == [[1, 0], [0.8, 0.2]]


def test_a_property_declared_later_is_read(monkeypatch):
    new = replace(SURFACE_TENSION, name="wetting", headers=("wet strength",), symbols=("ξ",), wavelength=500)
    monkeypatch.setitem(PROPERTIES, "wetting", new)
    assert points("T,ξ (N/m),wavelength (nm)\n300,0.04,500\n300,0.05,589") == {"wetting": [300, 40]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("T,value\n300,1360", "Which property"),
        ("viscosity\n271", "temperatures"),
        ("T,viscosity (cSt)\n300,200", "kinematic"),
        ("T,viscosity\n300,about 200", "Row 2, column 'viscosity'"),
        ("T,density (g/cm3)\n300,1360", "1000× off"),
        ("material,T,viscosity\nCCn1cc[n+](C)c1.[Cl-],300,50", "No row"),
        ("T,water (wt%),viscosity\n300,5,50", "mixture"),
        ("T,x1,viscosity\n300,0.5,50", "mixture"),
        ("T,load (bar),viscosity\n300,500,450", "looks like a pressure"),
        ("T,wavelength,refractive index\n300,450,1.42", "589 nm"),
        ("T,refractive index at 450 nm\n300,1.42", "589 nm"),
        ("property,T,value,unit\nviscosity,300,1.36,g/cm3", "unit of density"),
        ("property,T,value,unit\nviscosity,290,450,cP\nviscosity,300,250,cP\nviscosity,310,0.14,", "unit is missing"),
    ],
)
def test_doubt_gets_a_message(text, message):
    with pytest.raises(TableError, match=message):
        points(text)


def test_a_row_that_names_no_known_liquid_is_not_trained_on():
    with pytest.raises(TableError, match=r"Row 3: .*unobtainium"):
        points(f"IL,T,viscosity\n{SALT},300,250\nunobtainium,300,20", material=None)


CLEAN = [(SALT, 298.15, 271.0), (SALT, 323.15, 74.0), ("[emim][NTf2]", 298.15, 33.0), ("[emim][NTf2]", 323.15, 15.5)]
UNITS = {"mPa s": 1, "Pa s": 1e-3, "P": 1e-2}


@given(
    habits=st.sets(st.sampled_from(["long", "blocks", "celsius", "crystal", "summary", "log", "extras", "dry"])),
    units=st.lists(st.sampled_from(list(UNITS)), min_size=4, max_size=4),
)
def test_a_table_in_any_dress_gives_the_clean_measurements(habits, units):
    records = []
    for number, ((name, T, value), unit) in enumerate(zip(CLEAN, units, strict=True)):
        row = {"Liquid name": "" if "blocks" in habits and number % 2 else name}
        row |= {"t (°C)": T - 273.15} if "celsius" in habits else {"T": T}
        if "long" in habits:
            row |= {"property": "Viscosity", "value": value * UNITS[unit], "unit": unit}
        else:
            row |= {"ln(η/cP)": math.log(value)} if "log" in habits else {f"η ({units[0]})": value * UNITS[units[0]]}
        row |= {"phase": "Liquid"} if "crystal" in habits else {}
        row |= {"MW": 284.2, "u(T)": 0.1, "ref.": "water"} if "extras" in habits else {}
        records.append(row | ({"KF (ppm)": 150} if "dry" in habits else {}))
    if "crystal" in habits:
        records.append(records[-1] | {"phase": "Crystal 1"})
    if "long" in habits:
        records.append(records[-1] | {"property": "density", "value": 1.5, "unit": "g/cm3"})
    if "summary" in habits:
        records.append(records[-1] | {"Liquid name": "Average"})
    text = "\n".join(";".join(map(str, line)) for line in [records[0], *(row.values() for row in records)])
    found = read_measurements(text.encode(), "viscosity")["viscosity"]
    assert found.materials.tolist() == [read_material(name) for name, _, _ in CLEAN]
    assert [*found.state.T, *found.value] == pytest.approx([row[part] for part in (1, 2) for row in CLEAN])


def test_ilthermo_data_sets(data):
    path, salt = data / "wild/ilthermo_density_setid_FRzVp.json", read_material("[emim][NTf2]")
    density = read_measurements(path, None, salt)["density"]
    assert [density.state.T[1], density.state.P[1], density.value[1]] == [293.15, 1, 1526]
    assert read_measurements(data / "wild/ilthermo_meltingtemp_setid_SvbxT.json")["melting_point"].value == [279.1]


@pytest.mark.parametrize("header", ["x(water)", "x2"])
def test_measurements_of_a_blend_need_only_their_compositions(header):
    blend, table = mixture(["reline", "water"]), {"T": [300], "viscosity": [50]}
    found = read_measurements(table | {header: [0.4]}, "viscosity", blend)["viscosity"]
    assert found.state.x[0] == pytest.approx([0.2, 0.4, 0.4])
    with pytest.raises(TableError, match="which compositions"):
        read_measurements(table, "viscosity", blend)
    assert read_measurements(table, "viscosity", blend.at([3, 1]))["viscosity"].state.x[0, 2] == 0.25


def test_a_viscosity_is_read_for_the_conductivity_that_it_informs():
    assert points("T,viscosity\n300,250", "electrical_conductivity") == {"viscosity": [300, 250]}
    assert points("T,value\n300,0.2", "electrical_conductivity") == {"electrical_conductivity": [300, 0.2]}
