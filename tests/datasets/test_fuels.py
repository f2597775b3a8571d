import pandas as pd

from propcast.datasets import fuels


def test_ultimate_analyses(data):
    found = fuels.ultimate()
    assert (len(found.frame), sorted(found.dropped.values())) == (1713, [14, 41])
    assert found.frame.notna().all(axis=None)
    # Methane, among the fossil fuels, shows that the columns are in the right order.
    assert found.frame.nlargest(1, "HHV")[["C", "H", "HHV"]].round().to_numpy().tolist() == [[75, 25, 56]]


def test_a_fuel_in_both_sets_has_one_label(data):
    twins = fuels.both().frame.merge(fuels.ultimate().frame, on="sample")
    assert len(twins) > 400
    assert (twins["HHV_x"] - twins["HHV_y"]).abs().max() < 0.06
    assert twins["block_x"].equals(twins["block_y"])


def test_every_record_gets_a_name_and_every_name_a_record(data):
    frame, vocabulary = fuels.named().frame, fuels.vocabulary()
    assert set(frame["fuel"]) == set(vocabulary["name"]) - (set(vocabulary["parent"]) - set(frame["fuel"]))
    assert 15 < frame.loc[frame["fuel"] == "rice husks", "ash"].median() < 22


def test_a_run_of_values_from_a_formula_is_found_and_a_chance_match_is_not():
    carbon = pd.Series([45.0, 47, 49, 51, 53, 55, 57, 59])
    tillman = (0.4373 * carbon - 1.6701).round(2)
    records = pd.DataFrame({"C": carbon, "HHV": tillman + pd.Series([0.5, 0, -0.4, 0, 0, 0, 0.3, 0.6])})
    assert fuels.calculated(records).to_numpy().nonzero()[0].tolist() == [3, 4, 5]
