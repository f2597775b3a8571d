"""Fit the shipped mixture models to the public data. They share their components, so they are made together."""

from pathlib import Path

from propcast.datasets import mixtures
from propcast.liquids.mixtures.evidence import Corpus
from propcast.liquids.mixtures.fit import fit
from propcast.liquids.mixtures.storage import save_shipped
from propcast.properties import PROPERTIES


def rebuild(folder: Path) -> None:
    """Fit the model of every property that has a mixing rule, and save them in `folder`."""
    corpus = Corpus.of([mixtures.load(property) for property in PROPERTIES.values() if property.mixing])
    models = {name: found.model for name, found in fit(corpus, mixtures.gases(), mixtures.eutectics()).items()}
    for model in models.values():
        model.header |= mixtures.provenance(model.property)
    save_shipped(models, folder)
