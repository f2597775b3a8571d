"""Estimators with scikit-learn's interface, and the validation and searches around them. Knows no chemistry."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from propcast.learn.registry import METHODS

if TYPE_CHECKING:
    from propcast.learn.committee import CommitteeRegressor as CommitteeRegressor
    from propcast.learn.libraries import BoostedRegressor as BoostedRegressor
    from propcast.learn.libraries import GradientMLPRegressor as GradientMLPRegressor
    from propcast.learn.libraries import TreeRegressor as TreeRegressor
    from propcast.learn.lssvm import LSSVMRegressor as LSSVMRegressor
    from propcast.learn.networks import BayesianRegularizedRegressor as BayesianRegularizedRegressor
    from propcast.learn.networks import LevenbergMarquardtRegressor as LevenbergMarquardtRegressor

# Imported on first use, so that predicting from a saved model does not wait for scikit-learn.
_HOMES = {method.estimator: method.module for method in METHODS.values()}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'propcast.learn' has no attribute {name!r}")
    return getattr(import_module(f"propcast.learn.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
