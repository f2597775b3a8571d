import io

import numpy as np
import pytest

from propcast import InputError, hhv
from propcast.fuels.columns import ROLES
from propcast.fuels.table import predict_fuel_table
from propcast.tables.reader import read_table

DRY = float(hhv(C=50, H=6, ash=2).value)


def predict(text, basis=None, columns=None):
    (result, *_), extra = predict_fuel_table(read_table(io.StringIO(text), roles=ROLES, columns=columns), basis)
    return result, extra


@pytest.mark.parametrize(
    ("text", "basis", "share"),
    [
        ("C,H,Ash\n50,6,2", None, 1),
        ("C (g/kg),H (g/kg),Ash (550 °C)\n500,60,2", None, 1),
        ("C,H,Ash 550°C (%)\n50,6,2", None, 1),
        ("C,H,Ash at 815 °C dry (%),Moisture 105°C (%)\n40,4.8,2,20", "ar", 0.8),
        ("C,H,Ash,N,S\n50 ± 0.2,6%,2,n.d.,-", None, 1),
        ("C,H,Ash,Cd (mg/kg),A\n50,6,2,0.3,7", None, 1),
        ("N°,C,H,Ash\n1,50,6,2", None, 1),
        ("Sample,C,H,Ash\noak,50,6,2", None, 1),
        ("C,H,Ash,Ash fusion (°C),H/C,Carbon yield\n50,6,2,1200,1.4,60", None, 1),
        ("C,H,Ash,Dry matter (%)\n40,4.8,1.6,80", "ar", 0.8),
        ("Carbono,Hidrógeno,Cenizas,Humedad\n40,4.8,1.6,20", "ar", 0.8),
        ("Cd,Hd,Ad\n50,6,2", None, 1),
        ("C,H,Ash,Moisture\n40,4.8,1.6,20", "ar", 0.8),
        ("C (ar),H (ar),Ash,Moisture\n40,4.8,1.6,20", None, 0.8),
        ("C (ar),H (ar),Ash (dry),Moisture (% db)\n40,4.8,2,25", None, 0.8),
        ("Fuels as received\n\nC,H,Ash,Moisture\n40,4.8,1.6,20", None, 0.8),
        ("Cad,Had,Aad,Mad,Mt\n45,5.4,1.8,10,20", None, 0.9),
        ("C,H,Ash,Moisture,Basis\n40,4.8,1.6,20,as received", None, 0.8),
        ("C,H,Ash,Moisture,Moisture basis,Ubasis,Pbasis\n40,4.8,2,25,db,wb,db", None, 0.8),
        ("C_ar,H_ar,Ash_ar,C_dry,H_dry,Ash_dry,Moisture\n40,4.8,1.6,50,6,2,20", "ar", 0.8),
        ("C_ar,H_ar,Ash_ar,C_dry,H_dry,Ash_dry,Moisture\n40,4.8,1.6,50,6,2,20", "dry", 1),
        (f"C (daf),H (daf),Ash\n{50 / 0.98},{6 / 0.98},2", None, 1 / 0.98),
    ],
)
def test_one_fuel_however_it_is_reported(text, basis, share):
    result, extra = predict(text, basis)
    assert result.value == pytest.approx([DRY * share])
    assert extra.get("hhv_dry_pred", result.value) == pytest.approx([DRY])


def test_two_moistures_give_both_moist_bases():
    assert predict("Cad,Had,Aad,Mad,Mt\n45,5.4,1.8,10,20")[1]["hhv_ar_pred"] == pytest.approx([0.8 * DRY])


def test_each_row_has_its_own_basis():
    result, extra = predict("C,H,Ash,Moisture,basis\n40,4.8,1.6,20,ar\n50,6,2,20,dry\n50,6,2,,\n50,6,2,,moist-ish")
    assert result.value[:3] == pytest.approx([0.8 * DRY, DRY, DRY])
    assert extra["hhv_basis"].tolist() == ["ar", "dry", "dry", ""]
    assert "'moist-ish' is not a basis" in result.note[3]


def test_bad_rows_are_refused_and_the_others_answered():
    result, _ = predict("C,H,O,Ash,S\n50,6,42,2,<0.01\n50,6,54,2,0\n{abc},6,42,2,0\n0.5,0.06,0.42,0.02,0")
    assert result.value[0] == pytest.approx(float(hhv(C=50, H=6, O=42, ash=2, S=0.005).value))
    assert result.status.tolist() == ["predicted", "", "", ""]
    for note, cause in zip(result.note[1:], ["sums to 112", "Row 4, column 'C': '{abc}'", "fractions"], strict=True):
        assert cause in note


def test_a_measured_value_outside_the_interval_is_remarked_on():
    result, _ = predict("C,H,Ash,HHV (Btu/lb)\n50,6,2,8550\n50,6,2,12000\n50,6,2,\n50,6,2,high")
    assert result.note[[0, 2]].tolist() == ["", ""]
    assert "27.91 MJ/kg, lies outside" in result.note[1]
    assert "not used" in result.note[3]
    assert result.value == pytest.approx([DRY] * 4)


@pytest.mark.parametrize(
    ("text", "basis", "message"),
    [
        ("C_ar,H_ar,C_dry,H_dry,Moisture\n40,4.8,50,6,20", None, "several bases.*basis='dry'"),
        ("C_dry,H_dry,Moisture\n50,6,20", "ar", "basis='dry'"),
        ("C,H,C,H\n50,6,80,3", None, "#1.*#3"),
        ("C,H,Moisture (kg/kg)\n40,4.8,0.2", None, "looks like the moisture"),
        ("C,H,Moisture (fraction)\n40,4.8,0.2", None, "looks like the moisture"),
        ("Fuel,Ash (-)\nstraw,0.07", None, "looks like the ash"),
        ("Fuel,Energy content (MJ/kg)\nstraw,14.1", None, "looks like a measured heating value"),
        ("C,H,Water in fuel (%)\n40,4.8,20", None, "'Water in fuel .%.' .*looks like the moisture.*ignore="),
        ("C,H,Total ash after ignition\n40,4.8,20", None, "looks like the ash"),
        ("name,mass\nA1,3", None, "needs columns for C and H"),
    ],
)
def test_tables_that_need_a_choice(text, basis, message):
    with pytest.raises(InputError, match=message):
        predict(text, basis)


def test_choosing_one_column_chooses_its_analysis():
    assert predict("C,H,Ash,C,H,Ash\n80,3,5,50,6,2", columns={"C": "#4"})[0].value == pytest.approx([DRY])


def test_air_dried_coal(data):
    table = read_table(data / "wild/air_dried_coal.xlsx")
    (result, *_), _ = predict_fuel_table(table)
    assert set(result.inputs["basis"]) == {"ad"}
    assert result.value == pytest.approx(table.numbers(0).values, abs=0.7)


def test_basis_per_row(data):
    table = read_table(data / "wild/basis_per_row.csv")
    (result, *_), extra = predict_fuel_table(table)
    row = {name: place for place, name in enumerate(table.texts(0))}
    assert [extra["hhv_basis"][row[name]] for name in ("Almond", "BeechWood", "CoalDT")] == ["ar", "dry", "daf"]
    beech = row["BeechWood"]  # 10.2 kg of water per 100 kg of dry wood
    assert extra["hhv_ar_pred"][beech] == pytest.approx(result.value[beech] / 1.102)
    assert np.isnan(result.value).sum() <= 5


def test_two_header_rows(data):
    (result, *_), _ = predict_fuel_table(data / "wild/two_header_rows.xlsx")
    assert "basis cannot be told" in result.note[0]
    assert np.isfinite(result.value).sum() > 300
    assert all(result.note[np.isnan(result.value)])


def test_feed_and_char(data):
    path = data / "wild/feed_and_char.xlsx"
    with pytest.raises(InputError, match=r"Feedstock.*#6.*#23.*columns="):
        predict_fuel_table(path)
    table = read_table(path, roles=ROLES, columns={"C": "#23"})
    (char, *_), _ = predict_fuel_table(table)
    assert np.nanmedian(abs(char.value - table.numbers(17).values)) < 0.6


def test_dry_matter_keeps_a_moist_analysis_from_passing_as_dry():
    result, _ = predict("C,H,Ash,Dry matter (%)\n34.6,4.2,1,70")
    assert "30 % moisture" in result.note[0] and np.isnan(result.value[0])


def test_a_certificate_with_samples_in_columns_is_told_to_transpose():
    with pytest.raises(InputError, match="Transpose"):
        predict("Parameter,Unit,S1,S2\nAsh,%,1,1\nCarbon,%,49,48\nHydrogen,%,6,5.9")


def test_a_column_n_that_counts_the_rows_is_no_nitrogen():
    assert predict("N,C,H,Ash\n1,50,6,2\n2,50,6,2\n3,50,6,2")[0].value == pytest.approx([DRY] * 3)


def test_summary_rows_are_not_predicted():
    result, _ = predict("Sample,C,H,Ash\nA,50,6,2\nB,52,6,2\nAverage,51,6,2\nSD,1.4,0,0")
    assert result.status.tolist() == ["predicted", "predicted", "", ""]


def test_a_basis_typed_against_the_header_wins():
    result, _ = predict("C_ar,H_dry,Ash_dry,Moisture\n50,6,2,20", columns={"C": "C_ar (dry)"})
    assert result.value == pytest.approx([DRY])


@pytest.mark.parametrize(
    ("header", "loss"),
    [("VS (% TS)", 65), ("LOI 550 °C (%)", 65), ("oTS", 65), ("Organic matter (g/kg)", 650), ("VS (% wet)", 13)],
)
def test_the_loss_on_ignition_gives_the_ash(header, loss):
    result, _ = predict(f"Fuel,Dry matter (%),{header}\nsewage sludge,20,{loss}")
    assert result.value == pytest.approx([float(hhv("sewage sludge", ash=35, moisture=80).value)])


def test_a_loss_on_ignition_that_may_be_of_the_moist_fuel_gets_a_question():
    result, _ = predict("Fuel,TS (%),VS (%)\nsewage sludge,20,13")
    assert np.isnan(result.value[0])
    assert "of the dry solids or of the moist fuel" in result.note[0]


def test_a_measured_value_without_its_unit_is_asked_about_if_the_lhv_is_wanted():
    table = {"C": [50], "H": [6], "Ash": [2], "GCV": [19800]}
    assert [result.property for result in predict_fuel_table(table)[0]] == ["hhv"]
    with pytest.raises(InputError, match="Add its unit"):
        predict_fuel_table(table, lhv=True)


def test_dry_analyses_called_moist_are_all_refused_if_most_show_it():
    moistures = "".join(f"50,6,1,{moisture}\n" for moisture in (10, 25, 35))
    assert np.isnan(predict(f"C,H,Ash,Moisture\n{moistures}", "ar")[0].value).all()
    assert not np.isnan(predict("C,H,Ash,Moisture\n50,6,1,10", "ar")[0].value).any()
