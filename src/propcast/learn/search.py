"""Searches over an estimator's settings, every candidate scored on the same folds."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from propcast import limits
from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.learn.base import ScaledRegressor
from propcast.learn.bat import bat_search
from propcast.learn.folds import Fold
from propcast.learn.metrics import fit_error, scores
from propcast.learn.parallel import Workers
from propcast.learn.registry import Space, configured
from propcast.learn.validation import fold_predictions, held_out, trained_on
from propcast.limits import check_choice, check_number

Settings = dict[str, Any]

# Candidates are fitted in batches that hold at most this many predictions at once.
BATCH_PREDICTIONS = 20_000_000


@dataclass(frozen=True)
class Trial:
    """One candidate. The errors are RMSEs over the folds, of ln y for a log target."""

    settings: Settings
    varied: str
    train_error: float
    test_error: float
    train_scores: dict[str, float]
    test_scores: dict[str, float]


@dataclass(frozen=True)
class Search:
    """Every candidate, in the order tried."""

    trials: list[Trial]

    @property
    def best(self) -> Settings:
        """Of the candidates that give every setting a value, the one with the least cross-validated error."""
        return _best([t for t in self.trials if len(t.settings) == len(self.trials[-1].settings)]).settings


# Scores candidates; the text names the one setting that they vary, if so.
Score = Callable[[list[Settings], str], list[Trial]]


def architectures(
    neurons: Sequence[int] = (2, 4, 8, 12, 16, 24), layers: Sequence[int] = (1, 2, 3)
) -> list[tuple[int, ...]]:
    """Values of `hidden_layer_sizes` for a sweep.

    >>> architectures([4, 8], [1, 2])
    [(4,), (8,), (4, 4), (8, 8)]
    """
    return [(size,) * depth for depth in layers for size in neurons]


def search(
    estimator: Any,
    X: ArrayLike,
    y: ArrayLike,
    space: Space,
    strategy: str = "stepwise",
    *,
    folds: Sequence[Fold],
    groups: ArrayLike | None = None,
    trials: int = 30,
    seed: int = 0,
    workers: Workers | None = None,
) -> Search:
    """Look for the best of the values that `space` lists for each setting.

    "stepwise" is the biomass paper's search: it varies one setting at a time, in the order given, and keeps the best
    value. "grid" tries every combination, "random" tries `trials` of them, and "bat" flies over the lists, which
    should be in order, for at most `trials` evaluations. The best error is optimistic: test on other rows.
    """
    check_choice("strategy", strategy, STRATEGIES)
    check_number("trials", trials, 1, limits.SEARCH_CANDIDATES, whole=True)
    if not space or any(isinstance(v, str) or not hasattr(v, "__len__") or not len(v) for v in space.values()):
        raise InputError(f"The search space is {space!r}. Give each setting a list of values to try.")
    inputs, target = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
    history: list[Trial] = []
    known: dict[str, tuple[Any, ...]] = {}

    def build(settings: Settings) -> Any:
        candidate = configured(estimator, settings)
        if isinstance(candidate, ScaledRegressor):
            candidate.check(*inputs.shape)
        return candidate

    def score(candidates: list[Settings], varied: str) -> list[Trial]:
        built = [build(settings) for settings in candidates]
        keys = [repr(candidate.get_params()) for candidate in built]
        new = list({key: candidate for key, candidate in zip(keys, built, strict=True) if key not in known}.items())
        step = max(1, BATCH_PREDICTIONS // (len(folds) * len(target)))
        for start in range(0, len(new), step):
            batch = dict(new[start : start + step])
            stage = f"Trying {varied or 'settings'}"
            predicted = fold_predictions(list(batch.values()), inputs, target, folds, groups, workers, stage=stage)
            log = bool(getattr(estimator, "log_target", False))
            known.update({key: _measure(target, p, folds, log) for key, p in zip(batch, predicted, strict=True)})
        scored = [Trial(settings, varied, *known[key]) for settings, key in zip(candidates, keys, strict=True)]
        seen = {(repr(trial.settings), trial.varied) for trial in history}
        history.extend({repr(t.settings): t for t in scored if (repr(t.settings), varied) not in seen}.values())
        return scored

    for name, values in space.items():  # a slip in the last list should not surface after an hour's work
        for value in values:
            build({name: value})
    STRATEGIES[strategy](score, space, trials, seed)
    return Search(history)


def _measure(y: Floats, predictions: Floats, folds: Sequence[Fold], log: bool) -> tuple[Any, ...]:
    tested = np.concatenate([test for _, test in folds])
    train, test = trained_on(y, predictions, folds), (y[tested], held_out(predictions, folds)[tested])
    return fit_error(*train, log), fit_error(*test, log), scores(*train), scores(*test)


def _best(trials: Sequence[Trial]) -> Trial:
    return min(trials, key=lambda trial: (math.isnan(trial.test_error), trial.test_error))


def _combination(space: Space, number: int) -> Settings:
    chosen = {}
    for name in reversed(list(space)):
        number, place = divmod(number, len(space[name]))
        chosen[name] = space[name][place]
    return {name: chosen[name] for name in space}


def _stepwise(score: Score, space: Space, trials: int, seed: int) -> None:
    limits.check(sum(map(len, space.values())), limits.SEARCH_CANDIDATES, "values to try", "List fewer.")
    kept: Settings = {}
    for name, values in space.items():
        kept = _best(score([{**kept, name: value} for value in values], name)).settings


def _grid(score: Score, space: Space, trials: int, seed: int) -> None:
    size = math.prod(map(len, space.values()))
    limits.check(size, limits.SEARCH_CANDIDATES, "combinations in the grid", "Use the stepwise, random or bat search.")
    score([_combination(space, number) for number in range(size)], "")


def _random(score: Score, space: Space, trials: int, seed: int) -> None:
    size = math.prod(map(len, space.values()))
    score([_combination(space, number) for number in random.Random(seed).sample(range(size), min(trials, size))], "")


def _bat(score: Score, space: Space, trials: int, seed: int) -> None:
    def losses(flock: Floats) -> list[float]:
        candidates = [
            {name: values[min(int(x), len(values) - 1)] for x, (name, values) in zip(bat, space.items(), strict=True)}
            for bat in flock
        ]
        return [trial.test_error for trial in score(candidates, "")]

    bats = math.isqrt(trials)
    bat_search(losses, [0] * len(space), [len(values) for values in space.values()], bats, trials // bats - 1, seed)


STRATEGIES = {"stepwise": _stepwise, "grid": _grid, "random": _random, "bat": _bat}
