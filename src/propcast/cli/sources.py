"""propcast sources: the papers behind a liquid's values."""

import json
import textwrap
from itertools import groupby
from typing import TYPE_CHECKING

import click

from propcast.cli.layout import columns

if TYPE_CHECKING:
    from propcast.liquids.sources.lookup import Source
    from propcast.liquids.sources.neighbours import Neighbour
    from propcast.materials.material import Material

_WIDTH = 110


@click.command()
@click.argument("words", metavar="MATERIAL", nargs=-1, required=True)
@click.option("--property", metavar="NAME", help="List its papers, such as for viscosity. Default: count them for all.")
@click.option("--solute", metavar="NAME", help="Only papers on this gas or molecule in the liquid.")
@click.option("--bibtex", is_flag=True, help="Print BibTeX for the papers that were used.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("-o", "--output", metavar="FILE", help="Write the list as .csv, .tsv, .xlsx or .json.")
@click.option(
    "--plot", metavar="FILE", help="Draw each paper's points on our curve: .png, .svg or .pdf. Needs the data."
)
def command(
    words: tuple[str, ...], property: str | None, solute: str | None, bibtex: bool, as_json: bool, output: str | None,
    plot: str | None,
) -> None:  # fmt: skip
    """List the papers that measured a liquid, how far each lies from our values, and whether it was used.

    If none has measured the property, the most similar liquids that have been measured are shown.

    \b
      propcast sources "[C4mim][PF6]"
      propcast sources "[C4mim][PF6]" --property viscosity --plot labs.png
      propcast sources reline --property density --bibtex > density.bib
    """
    from propcast.liquids.query import liquid
    from propcast.liquids.sources import lookup

    if bibtex + as_json + (output == "-") > 1:
        raise click.UsageError("Choose one of --bibtex, --json and -o -.")
    if plot and not property:
        raise click.UsageError("A plot is of one property. Name it, as in: --property viscosity")
    material = liquid(" ".join(words))
    found = lookup.find_sources(material, property, solute)
    if output:
        from propcast.tables.writer import write_table

        write_table(lookup.sources(material, property, solute=solute), output)
    if plot and property:
        from propcast.report.image_file import save_figure
        from propcast.report.sources import sources_figure

        save_figure(sources_figure(material, property, solute), plot)
    if bibtex:
        used = [source for source in found if source.used]
        click.echo(
            lookup.bibtex(used) or f"No paper to cite for {material.name}: its values are predicted.", err=not used
        )
    elif as_json:
        click.echo(json.dumps([source._asdict() for source in found], indent=1))
    elif not output:
        click.echo(_papers(material, property, solute, found) if property else _overview(material, solute, found))


def _overview(material: "Material", solute: str | None, found: list["Source"]) -> str:
    from propcast.liquids.sources.lookup import asked_for, span

    rows: list[list[object]] = []
    for name, group in groupby(found, lambda source: source.property):
        papers = list(group)
        T = [T for source in papers for T in (source.T_min, source.T_max) if T and source.used]
        counts = (len({source.citation for source in papers if source.used or every}) for every in (True, False))
        rows.append([name, *counts, sum(source.points for source in papers), span(min(T), max(T)) if T else ""])
    lines = [material.name, columns(["property", "sources", "used", "points", "T (K)"], rows) if rows else ""]
    listed = {source.property for source in found}
    if missing := {each.name: None for each, _ in asked_for(None, solute) if each.name not in listed}:
        lines.append(textwrap.fill(f"Not measured: {', '.join(missing)}.", _WIDTH))
    return "\n\n".join(
        filter(None, [*lines, "Add --property NAME for its papers, or for the nearest measured liquids."])
    )


def _papers(material: "Material", property: str, solute: str | None, found: list["Source"]) -> str:
    from propcast.liquids.derived import find_quantity
    from propcast.liquids.sources.lookup import describe

    asked = find_quantity(property)
    lines = [f"{material.name}: {asked.label}"]
    for number, source in enumerate(found, start=1):
        lines.append(
            textwrap.fill(
                source.citation,
                _WIDTH,
                initial_indent=f"{number:>3}. ",
                subsequent_indent=" " * 5,
                break_on_hyphens=False,
            )
        )
        facts = f"{source.property}: " * (source.property != asked.name) + describe(source)
        lines.append(textwrap.fill(facts, _WIDTH, initial_indent=" " * 5, subsequent_indent=" " * 5))
    if not any(source.used for source in found):
        lines.append(_neighbours(material, property, solute))
    return "\n".join(lines)


def _conditions(neighbour: "Neighbour") -> str:
    return f"{neighbour.T:g} K" + f", {neighbour.P:g} MPa" * (neighbour.P > 0.11) if neighbour.T else ""


def _neighbours(material: "Material", property: str, solute: str | None) -> str:
    from propcast.liquids.sources.lookup import asked_for
    from propcast.liquids.sources.neighbours import neighbours
    from propcast.report.palette import labelled

    near, (shown, _) = neighbours(material, property, solute), asked_for(property, solute)[0]
    rows = [[each.name, f"{each.similarity:.2f}", each.papers, _conditions(each), each.value or ""] for each in near]
    header = [
        "liquid",
        "similarity",
        "sources",
        "at" * (not shown.scalar),
        labelled(shown.label, shown.unit),
    ]
    return (
        "\nNo measurement of it is in use."
        + f" The nearest measured liquids are:\n\n{columns(header, rows)}" * bool(near)
    )
