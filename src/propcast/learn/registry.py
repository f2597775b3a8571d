"""The methods by name, each with the settings worth tuning. A new learner is one entry here."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

from propcast.errors import InputError

Space = Mapping[str, Sequence[Any]]


class Method(NamedTuple):
    """Where an estimator lives, and its default search space, most influential setting first."""

    label: str
    module: str
    estimator: str
    space: Space
    extra: str = ""


_NETWORK: Space = {
    "hidden_layer_sizes": [(2,), (4,), (8,), (16,), (8, 8), (11, 11, 9)],
    "activation": ["tanh", "logistic", "arctan", "sine", "relu"],
}
METHODS = {
    "lm": Method(
        "Levenberg–Marquardt network",
        "networks",
        "LevenbergMarquardtRegressor",
        {**_NETWORK, "alpha": [0.0, 1e-3, 1e-2, 0.1, 1.0]},
    ),
    "br": Method("Bayesian-regularised network", "networks", "BayesianRegularizedRegressor", _NETWORK),
    "lssvm": Method(
        "LSSVM",
        "lssvm",
        "LSSVMRegressor",
        {"sigma2": [0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0], "gamma": [10.0**power for power in range(9)]},
    ),
    "tree": Method(
        "Decision tree",
        "libraries",
        "TreeRegressor",
        {"max_depth": [3, 5, 8, 12, None], "min_samples_leaf": [1, 2, 3, 5, 10, 20]},
    ),
    "catboost": Method(
        "CatBoost",
        "libraries",
        "BoostedRegressor",
        {"depth": [2, 4, 6, 8], "learning_rate": [0.03, 0.1, 0.3], "l2_leaf_reg": [1.0, 3.0, 10.0]},
        extra="catboost",
    ),
    "mlp": Method(
        "scikit-learn network",
        "libraries",
        "GradientMLPRegressor",
        {
            "hidden_layer_sizes": [(10,), (50,), (100,), (250,), (25, 25)],
            "activation": ["relu", "tanh", "logistic", "linear"],
            "solver": ["adam", "sgd", "lbfgs"],
            "alpha": [1e-5, 1e-4, 1e-2, 1.0],
            "batch_size": [50, 200, 400],
        },
    ),
    "committee": Method(
        "Committee machine",
        "committee",
        "CommitteeRegressor",
        {"members": [("br", "lssvm"), ("br", "lssvm", "tree"), ("lm", "br", "lssvm", "tree")]},
    ),
}


# By method. `trainlm` is MATLAB's fitnet with its documented defaults.
PRESETS: dict[str, dict[str, dict[str, Any]]] = {
    "trainlm": {
        "lm": {
            **{"hidden_layer_sizes": (10,), "scaling": "minmax", "mu": 1e-3, "mu_dec": 0.1, "mu_inc": 10.0},
            **{"max_iter": 1000, "n_iter_no_change": 6, "tol": 1e-12, "refit": False, "guidance": 0, "bound": None},
        }
    }
}


def available() -> list[str]:
    """The names of the methods whose packages are installed."""
    return [name for name, method in METHODS.items() if not method.extra or find_spec(method.extra)]


def make(method: str, preset: str | None = None, /, **settings: Any) -> Any:
    """An unfitted estimator, with the settings of a `preset` as far as they are not given.

    >>> make("lm", hidden_layer_sizes=(11, 11, 9))
    LevenbergMarquardtRegressor(hidden_layer_sizes=(11, 11, 9))
    """
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    if preset is not None and method not in PRESETS.get(preset, ()):
        known = ", ".join(f"{name} (for {' and '.join(methods)})" for name, methods in PRESETS.items())
        raise InputError(f"The method {method} has no preset {preset!r}. There is {known}.")
    entry, settings = METHODS[method], (PRESETS[preset][method] if preset else {}) | settings
    return configured(getattr(import_module(f"propcast.learn.{entry.module}"), entry.estimator)(), settings)


def configured(estimator: Any, settings: Mapping[str, Any]) -> Any:
    """An unfitted copy of an estimator with some settings changed."""
    from sklearn.base import clone

    known = estimator.get_params()
    for name in settings:
        if name not in known:
            raise InputError(f"{type(estimator).__name__} has no setting {name!r}. It has {', '.join(known)}.")
    return clone(estimator).set_params(**settings)
