"""Write the catalogue of sources from the public data and the shipped models."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from propcast.datasets import thermoml
from propcast.datasets.evidence import evidence
from propcast.liquids.sources import catalogue
from propcast.liquids.sources.papers import Paper
from propcast.liquids.sources.summary import summarised
from propcast.properties import Property


def rebuild(properties: Iterable[Property], folder: Path = catalogue.FOLDER) -> None:
    """List the sources of these properties anew. It follows any refit, since it holds deviations from the models."""
    for property in properties:
        entries: dict[str, list[catalogue.Entry]] = defaultdict(list)
        for measured in evidence(property):
            for system, found in summarised(measured).items():
                entries[system] += found
        catalogue.save_entries(folder, property, entries)
    papers = thermoml.papers()[list(Paper._fields[1:-1])]
    catalogue.save_papers(folder, map(Paper._make, papers.assign(note="").itertuples()))
