"""The bat algorithm (Yang, 2010), as in Eqs. 31–36 of the viscosity paper."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from propcast.arrays import Floats

HIGHEST_FREQUENCY = 1.0
LOUDNESS_DECAY = 0.6
PULSE_RATE, PULSE_GROWTH = 0.5, 0.9
# How far a bat at full loudness strays from the best position, as a share of each range.
WALK = 0.2


def bat_search(
    losses: Callable[[Floats], ArrayLike],
    low: ArrayLike,
    high: ArrayLike,
    bats: int = 10,
    generations: int = 15,
    seed: Any = 0,
) -> tuple[Floats, list[float]]:
    """The position of least loss in a box, and the least loss at the start and after each generation.

    `losses` scores a whole generation, (bats, dimensions), at once, so that it can do so in parallel.

    >>> best, _ = bat_search(lambda x: ((x - 2) ** 2).sum(axis=1), [0, 0], [5, 5], generations=30)
    >>> best.round(1)
    array([2., 2.])
    """
    random = check_random_state(seed)
    start, span = np.asarray(low, dtype=float), np.subtract(high, low, dtype=float)

    def score(unit: Floats) -> Floats:
        return np.nan_to_num(np.asarray(losses(start + span * unit), dtype=float), nan=np.inf, posinf=np.inf)

    # A Latin hypercube spreads the few bats over every range.
    positions = np.column_stack([(random.permutation(bats) + random.rand(bats)) / bats for _ in span])
    velocities, loudness, pulse_rates = np.zeros_like(positions), np.ones(bats), np.zeros(bats)
    fitness = score(positions)
    best, history = positions[fitness.argmin()].copy(), [float(fitness.min())]
    for generation in range(1, generations + 1):
        frequencies = HIGHEST_FREQUENCY * random.rand(bats, 1)  # Eq. 31
        # Eq. 32 is printed with the opposite sign, which drives every bat away from the best one.
        velocities = np.clip(velocities + (best - positions) * frequencies, -0.5, 0.5)
        flights = positions + velocities  # Eq. 33
        walks = best + WALK * loudness.mean() * random.uniform(-1, 1, positions.shape)  # Eq. 34
        candidates = np.clip(np.where(random.rand(bats, 1) > pulse_rates[:, None], walks, flights), 0, 1)
        scored = score(candidates)
        accepted = (scored <= fitness) & (random.rand(bats) < loudness)
        positions[accepted], fitness[accepted] = candidates[accepted], scored[accepted]
        loudness[accepted] *= LOUDNESS_DECAY  # Eq. 35
        pulse_rates[accepted] = PULSE_RATE * (1 - np.exp(-PULSE_GROWTH * generation))  # Eq. 36
        if scored.min() < history[-1]:
            best = candidates[scored.argmin()]
        history.append(min(history[-1], float(scored.min())))
    return start + span * best, history
