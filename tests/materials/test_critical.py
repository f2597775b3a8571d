import csv

import pytest

from propcast import critical_properties
from propcast.errors import MaterialError


def test_reline_has_the_published_values():
    found = critical_properties("ChCl:urea 1:2")
    assert (found.Tc, found.Pc, found.omega) == pytest.approx((644.44, 49.536, 0.6509), rel=2e-3)


def test_the_extremes_of_the_viscosity_papers_table():
    found = critical_properties("[C2mim][HSO4]")
    assert (found.Vc, found.Pc) == pytest.approx((550.65, 57.60), abs=0.02)


def test_a_molecule_is_near_its_measured_values():
    found = critical_properties("1-butanol")
    assert (found.Tb, found.Tc, found.Pc, found.Vc) == pytest.approx((390.9, 563.0, 44.1, 274), rel=0.08)


def test_water_in_a_mixture_takes_its_measured_constants():
    found = critical_properties("ChCl:water 1:99999")
    assert found.Tc == pytest.approx(647.1, rel=1e-3)
    assert "measured" in found.notes[0]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("[C4mim][FeCl4]", "no group for Fe"), ("oxalic acid dihydrate", "H2O"), ("C" * 120, "range of sizes")],
)
def test_what_the_method_cannot_describe_is_named(name, cause):
    with pytest.raises(MaterialError, match=cause):
        critical_properties(name)


@pytest.mark.parametrize(("name", "note"), [("[P66614][FAP]", "negative"), ("ethylammonium formate", "HCOO-")])
def test_weak_results_carry_a_note(name, note):
    assert note in critical_properties(name).notes[0]


def test_published_eutectic_solvents(data):
    with (data / "reference" / "des_critical_properties.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["reproduced"] == "yes"]
    assert len(rows) == 57
    for row in rows:
        found = critical_properties(f"{row['HBA']}:{row['HBD']} {row['HBA:HBD'].replace(';', ':')}")
        published = [float(row[column]) for column in ("Tc(K)", "Pc(bar)", "ω")]
        assert [found.Tc, found.Pc, found.omega] == pytest.approx(published, rel=2e-3)
