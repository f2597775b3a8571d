import pytest

from propcast.errors import TableError
from propcast.liquids.reading.measured import read_measured

SALT = "CCCCn1cc[n+](C)c1.F[P-](F)(F)(F)(F)F"  # 284.18 g/mol


def points(text, property=None):
    measured = read_measured(text.encode(), SALT, property)
    return {name: [*found["T"].round(2), *found["value"].round(1)] for name, found in measured.items()}


@pytest.mark.parametrize(
    "text",
    [
        "T,viscosity\n298.15,271",
        "t/°C;η (Pa s)\n25;0,271",
        "Viscosity at 25 °C (cP)\n271",
        "property,T,value,unit\nviscosity,298.15,2.71,P",
        f"material,T,viscosity\n{SALT},298.15,271\nCCn1cc[n+](C)c1.[Cl-],298.15,50",
        "sample,T,viscosity\nbatch 7,298.15,271\nbatch 8,310,n.d.",
        "T,phase,viscosity\n298.15,Liquid,271\n200,Glass,1e15",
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


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("T,value\n300,1360", "Which property"),
        ("viscosity\n271", "temperatures"),
        ("T,viscosity (cSt)\n300,200", "kinematic"),
        ("T,viscosity\n300,about 200", "Row 2, column 'viscosity'"),
        ("material,T,viscosity\nCCn1cc[n+](C)c1.[Cl-],300,50", "No row"),
        ("T,wavelength,refractive index\n300,450,1.42", "589 nm"),
    ],
)
def test_doubt_gets_a_message(text, message):
    with pytest.raises(TableError, match=message):
        points(text)


def test_ilthermo_data_sets(data):
    density = read_measured(data / "wild/ilthermo_density_setid_FRzVp.json", "[emim][NTf2]")["density"]
    assert [density[part][1] for part in ("T", "P", "value")] == [293.15, 1, 1526]
    melting = read_measured(data / "wild/ilthermo_meltingtemp_setid_SvbxT.json", "1-ethylimidazolium bistriflimide")
    assert melting["melting_point"]["value"] == [279.1]
