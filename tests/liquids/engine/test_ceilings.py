import pytest

import propcast


@pytest.mark.parametrize(("name", "liquid_at"), [("EMIMCl:AlCl3 1:2", 293.15), ("[C4py][Cl]:AlCl3 1:2", 298.15)])
def test_an_unfamiliar_salt_melts_below_where_it_was_measured_as_a_liquid(name, liquid_at):
    assert propcast.predict(name, "melting_point").value < liquid_at
