import numpy as np
import pytest

from propcast.materials.canonical import canonical
from propcast.materials.resolver import resolve
from propcast.materials.system import Mixtures, System


@pytest.fixture
def held():
    """A material's name as the models of phases take it."""

    def of(name):
        material = resolve(name)
        system, moles = canonical(System(material.components), np.array([material.mole_fractions]))
        return Mixtures.of([system], np.zeros(1, np.intp), moles / moles.sum())

    return of
