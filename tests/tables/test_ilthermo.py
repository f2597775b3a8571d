import json

import pytest

from propcast.errors import TableError
from propcast.liquids.reading.measurements import read_measurements

SALT = "1-butyl-3-methylimidazolium tetrafluoroborate"


def data_set(amount, phase="Liquid"):
    return json.dumps({
        "components": [{"name": SALT}, {"name": "water"}],
        "dhead": [["Temperature, K", None], [amount, phase], ["Viscosity, Pa&#8226;s", "Liquid"]],
        "data": [[["298.15"], ["0.25", "0.001"], ["0.04", "0.001"]]],
    }).encode()  # fmt: skip


@pytest.mark.parametrize(
    ("amount", "water"),
    [
        ("Mole fraction of water", 0.25),
        (f"Mole fraction of {SALT}", 0.75),
        ("Weight fraction of water", 0.25 / 18.015 / (0.25 / 18.015 + 0.75 / 226.02)),
    ],
)
def test_a_mixture_is_read_at_its_composition(amount, water):
    found = read_measurements(data_set(amount))["viscosity"]
    assert [part.smiles for part in found.systems[0].components][1:] == ["O"]
    assert (found.state.x[0, 1], found.value[0]) == pytest.approx((water, 40), rel=1e-4)


@pytest.mark.parametrize("amount", [("Mole fraction of water", "Gas"), ("MolaRity of water, mol/dm3", "Liquid")])
def test_a_mixture_of_unknown_composition_is_not_taken_for_the_pure_liquid(amount):
    with pytest.raises(TableError, match="do not stand for the pure liquid"):
        read_measurements(data_set(*amount))
