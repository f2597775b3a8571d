"""The view of the papers behind one liquid's values, and of the measured liquids that are most like it."""

from collections import Counter
from functools import lru_cache
from typing import Any

from propcast.errors import InputError
from propcast.export.liquid import identifier
from propcast.liquids.sources.lookup import Source, bibtex, cited_liquid, find_sources
from propcast.liquids.sources.neighbours import neighbours
from propcast.materials.material import Material
from propcast.properties import PROPERTIES, Property
from propcast.web.liquid.names import typable
from propcast.web.liquid.query import Query
from propcast.web.liquid.results import File

PLOT_DOTS_PER_INCH = 150


def show(query: Query) -> dict[str, Any]:
    material, property, solute = _asked(query)
    shown: dict[str, Any] = {"properties": PROPERTIES, "property": property, "counts": {}}
    with query.form.field("solute" if solute else f"material-{query.chosen.position}"):
        every = find_sources(material)
        counts = Counter(name for name, _ in {(source.property, source.citation) for source in every})
        papers = find_sources(material, property.name, solute)
        alike = [(typable(each.name, each.smiles), each) for each in neighbours(material, property.name, solute)]
        shown |= {"counts": counts, "papers": papers, "alike": alike}
        if papers and query.form.text("plot"):
            with query.form.field("plot", solute="solute"):
                shown["plot"] = bool(_plot(material, property.name, solute))
    return shown


def file(query: Query, to: str) -> File:
    """The plot, or BibTeX for the papers in use: those listed ("bibtex") or those of every property ("bibtex-all")."""
    material, property, solute = _asked(query)
    stem = identifier(query.chosen.name)
    if to == "plot":
        return File(_plot(material, property.name, solute), f"{stem}_{property.name}.png")
    if to == "bibtex":
        return _bibliography(find_sources(material, property.name, solute), f"{stem}_{property.name}.bib")
    if to == "bibtex-all":
        return _bibliography(find_sources(material), f"{stem}.bib")
    raise InputError(f"This view has no download {to[:40]!r}.")


def _asked(query: Query) -> tuple[Material, Property, str | None]:
    property = PROPERTIES[query.form.choice("property", PROPERTIES)]
    return (
        cited_liquid(query.chosen.subject),
        property,
        (query.form.text("solute") or None) if property.with_solute else None,
    )


def _bibliography(papers: list[Source], name: str) -> File:
    return File(bibtex([paper for paper in papers if paper.used]).encode(), name)


@lru_cache(maxsize=8)
def _plot(material: Material, property: str, solute: str | None) -> bytes:
    """It takes seconds. The page makes it, so as to show a refusal in words, and its image then finds it here."""
    from propcast.report.figures import render
    from propcast.report.sources import sources_figure

    return render(sources_figure(material, property, solute), ["png"], PLOT_DOTS_PER_INCH)["png"]
