"""How a model responds to more rows, more neurons, more iterations, and to one input at a time."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone

from propcast.learn.folds import Fold, make_folds
from propcast.learn.metrics import fit_error
from propcast.learn.validation import fit_rows

FEWEST_ROWS = 10


def learning_curve(
    estimator: Any, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None,
    fractions: Sequence[float] = (0.1, 0.25, 0.5, 0.75, 1.0), folds: int = 5, seed: int = 0,
) -> pd.DataFrame:  # fmt: skip
    """Training and test RMSE, with their sd over folds, against the number of training rows.

    With `groups`, whole groups are held out and the training rows grow a group at a time, so the curve
    tells what measuring more materials would gain. An estimator with `log_target` is scored on ln y.
    """
    random = np.random.default_rng(seed)
    codes = np.arange(np.size(y)) if groups is None else pd.factorize(np.asarray(groups))[0]
    turn = random.permutation(codes.max() + 1)[codes]
    splits = [(train[np.argsort(turn[train])], test) for train, test in make_folds(codes.size, groups, folds, seed)]
    available = min(train.size for train, _ in splits)
    counts = sorted({min(available, max(FEWEST_ROWS, round(share * available))) for share in fractions})
    rows = [_errors(estimator, X, y, groups, [(train[:count], test) for train, test in splits]) for count in counts]
    return pd.DataFrame(rows, pd.Index(counts, name="rows"))


def size_sweep(
    estimator: Any, X: ArrayLike, y: ArrayLike, sizes: Sequence[Sequence[int]], groups: ArrayLike | None = None,
    folds: int = 5, seed: int = 0,
) -> pd.DataFrame:  # fmt: skip
    """Training and test RMSE, as in `learning_curve`, for each `hidden_layer_sizes` in `sizes`."""
    splits = make_folds(np.size(y), groups, folds, seed)
    networks = [clone(estimator).set_params(hidden_layer_sizes=tuple(size)) for size in sizes]
    names = pd.Index(["-".join(map(str, size)) for size in sizes], name="neurons")
    return pd.DataFrame([_errors(network, X, y, groups, splits) for network in networks], names)


def loss_curves(models: Mapping[str, Any]) -> pd.DataFrame:
    """The training loss by iteration of each fitted model that keeps a `loss_curve_`."""
    curves = {name: getattr(model, "loss_curve_", []) for name, model in models.items()}
    columns = {name: pd.Series(loss, range(1, len(loss) + 1)) for name, loss in curves.items() if len(loss)}
    return pd.DataFrame(columns).rename_axis("iteration")


def trend(models: Mapping[str, Any], row: pd.Series, column: str, values: ArrayLike) -> pd.DataFrame:
    """Each model's prediction as the input `column` runs through `values` and the others stay as in `row`."""
    index = pd.Index(np.ravel(values), name=column)
    inputs = pd.DataFrame({**row.to_dict(), column: index})
    curves = {}
    for name, model in models.items():
        curves[name] = model.predict(inputs if hasattr(model, "feature_names_in_") else inputs.to_numpy())
    return pd.DataFrame(curves, index)


def _errors(
    estimator: Any, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None, splits: list[Fold]
) -> dict[str, float]:
    inputs, measured = np.asarray(X), np.ravel(y)
    logarithmic = getattr(estimator, "log_target", False)
    found = []
    for train, test in splits:
        model = fit_rows(inputs, measured, groups, (estimator, train))
        found.append([fit_error(measured[rows], model.predict(inputs[rows]), logarithmic) for rows in (train, test)])
    return dict(zip(("train", "test", "train_sd", "test_sd"), [*np.mean(found, 0), *np.std(found, 0)], strict=True))
