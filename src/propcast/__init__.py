"""Properties of ionic liquids, deep eutectic solvents and solid fuels, each with a 90 % interval and a status."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from propcast.version import __version__ as __version__

if TYPE_CHECKING:
    from propcast.errors import InputError as InputError
    from propcast.fuels.predict import combustion as combustion
    from propcast.fuels.predict import hhv as hhv
    from propcast.fuels.predict import lhv as lhv
    from propcast.fuels.sheet import blend as blend
    from propcast.liquids.curve import curve as curve
    from propcast.liquids.dilution import dilute as dilute
    from propcast.liquids.phases.diagram import eutectic as eutectic
    from propcast.liquids.predict import predict as predict
    from propcast.liquids.screening.screen import screen as screen
    from propcast.liquids.sheet import sheet as sheet
    from propcast.liquids.sources.lookup import sources as sources
    from propcast.loading import load as load
    from propcast.materials.blend import mixture as mixture
    from propcast.materials.critical import critical_properties as critical_properties
    from propcast.materials.resolver import resolve as resolve
    from propcast.prediction import Prediction as Prediction
    from propcast.rebuild.comparison import compare as compare
    from propcast.rebuild.own import train_property as train_property
    from propcast.tables.reader import read_table as read_table
    from propcast.training.example import example_table as example_table
    from propcast.training.workflow import train as train
    from propcast.training.workflow import tune as tune

# Imported on first use, so that the command's help does not wait for NumPy and RDKit.
_HOMES = {
    "InputError": "errors",
    "Prediction": "prediction",
    "blend": "fuels.sheet",
    "combustion": "fuels.predict",
    "compare": "rebuild.comparison",
    "critical_properties": "materials.critical",
    "curve": "liquids.curve",
    "dilute": "liquids.dilution",
    "eutectic": "liquids.phases.diagram",
    "example_table": "training.example",
    "hhv": "fuels.predict",
    "lhv": "fuels.predict",
    "load": "loading",
    "mixture": "materials.blend",
    "predict": "liquids.predict",
    "read_table": "tables.reader",
    "resolve": "materials.resolver",
    "screen": "liquids.screening.screen",
    "sheet": "liquids.sheet",
    "sources": "liquids.sources.lookup",
    "train": "training.workflow",
    "train_property": "rebuild.own",
    "tune": "training.workflow",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'propcast' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"propcast.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
