import numpy as np
import pandas as pd

from propcast.datasets.tidy import table
from propcast.studies.labs import disagrees, one_lab_each


def series(name, factor=1.0, T=(293.0, 303.0, 313.0), material="A", **others):
    return table(material, factor * np.exp(3000 / np.array(T) - 6), name, "ilthermo", T=T, **others)


def test_only_the_series_that_stands_apart_is_set_aside():
    frame = pd.concat(
        [
            series("good"),
            series("near", 1.04, T=(298.0, 308.0)),
            series("wet", 0.7),
            series("hot", 2.0, T=(400.0, 410.0)),
            series("pressed", 2.0, P=50.0),
            series("alone", 2.0, material="B"),
        ]
    )
    assert set(frame["series"][disagrees(frame, 0.1)]) == {"wet"}


def test_a_lab_is_not_compared_with_itself():
    frame = pd.concat([series("a", lab="one"), series("b", 1.5, lab="one")])
    assert not disagrees(frame, 0.1).any()


def test_one_lab_each_prefers_trust_to_points():
    frame = pd.concat(
        [
            series("long but doubted", doubtful=True),
            series("short", T=(300.0,)),
            series("longer", T=(300.0, 310.0)),
            series("the only one", material="B", doubtful=True),
        ]
    )
    assert set(one_lab_each(frame)["lab"]) == {"longer", "the only one"}
