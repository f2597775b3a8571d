"""Rebuilding the shipped model of solutes from the public data."""

from pathlib import Path

from propcast.datasets import solutes, volatiles
from propcast.liquids.solutes import storage
from propcast.liquids.solutes.fit import fit


def rebuild(folder: Path) -> None:
    """Fit the model to all the data, and write it into `folder`."""
    data = solutes.load()
    header = {
        "property": "gas solubility, Henry constant, activity coefficient and selectivity",
        "unit": "",
        "data": data.hashes,
        "credits": [*data.credits, volatiles.CREDIT],
    }
    model = fit(data.frame, volatiles.load(data.frame["solute"].unique()), header)
    storage.save(model, folder / storage.FILE_NAME)
