"""propcast sources: the papers behind a liquid's values."""

import json
import textwrap
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

import click

from propcast.cli.layout import columns
from propcast.cli.table_options import check_table_output, json_option, output_option, write_output
from propcast.errors import MaterialError

if TYPE_CHECKING:
    from propcast.liquids.sources.lookup import Source
    from propcast.liquids.sources.neighbours import Neighbour
    from propcast.materials.material import Material

_WIDTH = 110


@click.command()
@click.argument("words", metavar="MATERIALS...", nargs=-1, required=True)
@click.option("--property", metavar="NAME", help="List its papers, such as for viscosity. Default: count them for all.")
@click.option("--solute", metavar="NAME", help="Only papers on this gas or molecule in the liquid.")
@click.option("--bibtex", is_flag=True, help="Print BibTeX for the papers that were used.")
@json_option
@output_option
@click.option(
    "--plot", metavar="FILE", help="Draw each paper's points on our curve: .png, .svg or .pdf. Needs the data."
)
def command(
    words: tuple[str, ...], property: str | None, solute: str | None, bibtex: bool, as_json: bool, output: str | None,
    plot: str | None,
) -> None:  # fmt: skip
    """List the papers that measured liquids, how far each lies from our values, and whether it was used.

    If none has measured the property, the most similar liquids that have been measured are shown.

    \b
      propcast sources "[C4mim][PF6]"
      propcast sources "[C4mim][PF6]" --property viscosity --plot labs.png
      propcast sources reline ethaline --property density --bibtex > density.bib
    """
    from propcast.liquids.sources import lookup

    if bibtex + as_json + (output == "-") > 1:
        raise click.UsageError("Choose one of --bibtex, --json and -o -.")
    check_table_output(output)
    materials = _materials(words)
    if plot and (not property or materials[1:]):
        raise click.UsageError("A plot is of one liquid and one property. Name it, as in: --property viscosity")
    found = {material: lookup.find_sources(material, property, solute) for material in materials}
    records = [{"material": each.name} | source._asdict() for each, papers in found.items() for source in papers]
    if output:
        import pandas as pd

        write_output(pd.DataFrame(records, columns=["material", *lookup.Source._fields]), output)
    if plot and property:
        from propcast.report.image_file import save_figure
        from propcast.report.sources import sources_figure

        save_figure(sources_figure(materials[0], property, solute), plot)
    if bibtex:
        for material in (each for each, papers in found.items() if not any(source.used for source in papers)):
            click.echo(f"No paper to cite for {material.name}: its values are predicted.", err=True)
        click.echo(lookup.bibtex(source for papers in found.values() for source in papers if source.used), nl=False)
    elif as_json:
        click.echo(json.dumps(records, indent=1))
    elif not output:
        texts = (
            _papers(each, property, solute, papers) if property else _overview(each, solute, papers)
            for each, papers in found.items()
        )
        click.echo("\n\n".join(texts))


def _materials(words: tuple[str, ...]) -> list["Material"]:
    """A liquid for each word; or else the one whose name was typed without quotation marks."""
    from propcast.liquids.sources.lookup import cited_liquid

    try:
        return list(map(cited_liquid, words))
    except MaterialError:
        if any(" " in word for word in words[1:]):
            raise
        return [cited_liquid(" ".join(words))]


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
    from propcast.liquids.dissolved import quantity_and_solute
    from propcast.liquids.sources.lookup import describe

    asked, _ = quantity_and_solute(property)
    lines, fill = [f"{material.name}: {asked.label}"], partial(textwrap.fill, width=_WIDTH, subsequent_indent=" " * 5)
    for number, source in enumerate(found, start=1):
        facts = f"{source.property}: " * (source.property != asked.name) + describe(source)
        lines.append(fill(source.citation, initial_indent=f"{number:>3}. ", break_on_hyphens=False))
        lines.append(fill(facts, initial_indent=" " * 5))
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
    header = ["liquid", "similarity", "sources", "at" * (not shown.scalar), labelled(shown.label, shown.unit)]
    return (
        "\nNo measurement of it is in use."
        + f" The nearest measured liquids are:\n\n{columns(header, rows)}" * bool(near)
    )
