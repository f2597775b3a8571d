"""Properties of ionic liquids, deep eutectic solvents and solid fuels, each with a 90 % interval and a status."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from propcast.version import __version__ as __version__

if TYPE_CHECKING:
    from propcast.errors import InputError as InputError
    from propcast.materials.critical import critical_properties as critical_properties
    from propcast.materials.resolver import resolve as resolve
    from propcast.models.file import load as load
    from propcast.models.fuel.predict import hhv as hhv
    from propcast.models.fuel.predict import lhv as lhv
    from propcast.models.liquids.curve import curve as curve
    from propcast.models.liquids.predict import predict as predict
    from propcast.models.liquids.screen import screen as screen
    from propcast.models.liquids.sheet import sheet as sheet
    from propcast.models.result import Prediction as Prediction
    from propcast.models.trained.example import example_table as example_table
    from propcast.models.trained.workflow import compare as compare
    from propcast.models.trained.workflow import train as train
    from propcast.models.trained.workflow import tune as tune
    from propcast.rebuild.own import train_property as train_property

# Imported on first use, so that `propcast --help` does not wait for NumPy and RDKit.
_HOMES = {
    "InputError": "errors",
    "Prediction": "models.result",
    "compare": "models.trained.workflow",
    "critical_properties": "materials.critical",
    "curve": "models.liquids.curve",
    "example_table": "models.trained.example",
    "hhv": "models.fuel.predict",
    "lhv": "models.fuel.predict",
    "load": "models.file",
    "predict": "models.liquids.predict",
    "resolve": "materials.resolver",
    "screen": "models.liquids.screen",
    "sheet": "models.liquids.sheet",
    "train": "models.trained.workflow",
    "train_property": "rebuild.own",
    "tune": "models.trained.workflow",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'propcast' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"propcast.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
