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
