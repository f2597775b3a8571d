"""Intervals, on errors whose true spread is known."""

import numpy as np
import pytest

from propcast.liquids.mixtures.calibration import Trial, error_weights
from propcast.liquids.mixtures.uncertainty import CONSTANT, ERROR_COVARIATES, EUTECTIC


def test_known_eutectics_set_their_own_interval_among_the_solutions_that_resemble_them():
    family = np.arange(3000)
    known, alike = family < 500, family < 2000
    error = np.where(known, 0.03, 0.01) * np.random.default_rng(0).normal(size=len(family))
    covariates = np.zeros((1, len(family), ERROR_COVARIATES))
    covariates[..., CONSTANT], covariates[..., EUTECTIC] = 1, alike
    pairs, rest, sound = np.ones((1, len(family))), np.zeros(len(family)), np.abs(error) < 0.04
    trial = Trial(error, pairs, covariates, rest, family, sound, family >= 0, fold=0, excess=0.01)
    spread = np.sqrt(trial.variance(error_weights([trial], family[known]))[0])
    assert spread[known] == pytest.approx(0.03, rel=0.1)
    assert spread[~alike] == pytest.approx(0.01, rel=0.1)
