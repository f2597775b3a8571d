import numpy as np

from propcast.datasets import mixtures
from propcast.properties import SPEED_OF_SOUND


def test_each_measurement_is_there_once_with_its_paper(data):
    table = mixtures.load(SPEED_OF_SOUND)
    members = np.array([" ".join(sorted(part.smiles for part in system.components)) for system in table.systems])
    reline = table[(members[table.system] == "C[N+](C)(C)CCO.[Cl-] NC(N)=O") & (table.state.x.max(axis=1) < 1)]
    assert len(set(zip(reline.state.T.round(1), reline.value, reline.series, strict=True))) == len(reline) > 10
    assert all(sources[0].startswith("10.") for sources in reline.sources)


def test_gases_are_told_from_solvents(data):
    assert "O=C=O" in mixtures.gases()
    assert not mixtures.gases() & {"O", "CO", "CCCCC", "CCOCC", "ClCCl"}
