"""Fit the shipped mixture models to the public data. They share a network, so they are made together."""

from pathlib import Path

from propcast.datasets import mixtures
from propcast.liquids.mixtures.evidence import Corpus
from propcast.liquids.mixtures.fit import fit
from propcast.liquids.mixtures.storage import save_shipped
from propcast.liquids.mixtures.training import train_networks
from propcast.properties import PROPERTIES


def rebuild(folder: Path) -> None:
    """Fit the model of every property that has a mixing rule, and save them in `folder`. This needs PyTorch."""
    corpus = Corpus.of([mixtures.load(property) for property in PROPERTIES.values() if property.mixing])
    models = fit(corpus, train_networks(corpus), mixtures.gases(), mixtures.eutectics()).models
    for model in models.values():
        model.header |= mixtures.provenance(model.property)
    save_shipped(models, folder)
