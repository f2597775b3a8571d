"""Opening a saved model of any kind."""

from importlib import import_module
from typing import Any

from propcast.model_file import read_model
from propcast.saving import FilePath

# The module whose `restore(header, arrays)` rebuilds each kind of model. Only the one that is needed is imported.
_RESTORERS = {
    "liquid": "liquids.saved",
    "mixture": "liquids.saved",
    "liquidus": "liquids.phases.melting",
    "splits": "liquids.phases.miscibility",
    "solutes": "liquids.solutes.storage",
    "fuel": "fuels.model",
    "table": "training.model",
}


def load(path: FilePath) -> Any:
    """Open a `.propcast` file. The model's `predict(table)` returns a `Prediction`."""
    return read_model(
        path, lambda header, arrays: import_module(f"propcast.{_RESTORERS[header['kind']]}").restore(header, arrays)
    )
