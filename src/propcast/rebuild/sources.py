"""Write the catalogue of sources from the public data and the shipped models."""

from pathlib import Path

from propcast.datasets import thermoml
from propcast.datasets.evidence import evidence
from propcast.liquids.sources import catalogue
from propcast.liquids.sources.papers import Paper
from propcast.liquids.sources.summary import summarised
from propcast.materials.material import Component
from propcast.materials.system import is_pure_salt
from propcast.properties import Property, find_property


def rebuild(folder: Path, name: str) -> None:
    """List a property's sources under `folder`. This follows any refit, since it holds deviations from the models."""
    property, folder = find_property(name), folder / catalogue.FOLDER.name
    if entries := _entries(property, pure_salts=True) | _entries(property, pure_salts=False):
        catalogue.save_entries(folder, property, entries)
    papers = thermoml.papers()[list(Paper._fields[1:-1])]
    catalogue.save_papers(folder, map(Paper._make, papers.assign(note="").itertuples()))


def _entries(property: Property, pure_salts: bool) -> dict[str, list[catalogue.Entry]]:
    def wanted(components: list[Component]) -> bool:
        return is_pure_salt(components) if pure_salts else len(components) > 1

    return summarised(measured, wanted) if (measured := evidence(property, pure_salts)) else {}
