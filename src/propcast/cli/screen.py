"""propcast screen: the liquids most likely to meet the user's conditions."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from propcast.cli import layout
from propcast.cli.table_options import check_table_output, output_option, table_options, write_output

if TYPE_CHECKING:
    import pandas as pd

SHOWN = 20
EXAMPLES = """\b
Examples:
  propcast screen "viscosity<50@25C" "melting_point<0C" --without F
  propcast screen "viscosity<100@40C" --anions DCA --anions NTf2 --cations my_cations.txt -o ranking.csv
  propcast screen "density<1000" --kind des --ratios 1:1 --ratios 1:2
  propcast screen "CO2 capacity>1 mol/kg@40C,1bar" "viscosity<20@40C" --water 10%
"""
LIST_HELP = "Names with commas between, a .txt file with one per line, or a table with such a column. Repeatable."


@click.command(epilog=EXAMPLES)
@click.argument("conditions", nargs=-1, required=True)
@click.option("--kind", type=click.Choice(["il", "des"]), help="Salts (the default) or deep eutectic solvents.")
@click.option("--cations", multiple=True, help=LIST_HELP)
@click.option("--anions", multiple=True, help="Likewise.")
@click.option("--acceptors", multiple=True, help="Likewise, for the first component of a mixture.")
@click.option("--donors", multiple=True, help="Likewise, for the second.")
@click.option("--ratios", multiple=True, help="Molar ratios of acceptor to donor, such as 1:2.")
@click.option("--without", multiple=True, metavar="ELEMENTS", help="Elements to avoid, such as F or F,Cl.")
@click.option("--water", metavar="SHARE", default="0", help="Its mass fraction in every candidate: 0.1 or 10%.")
@click.option("--top", type=click.IntRange(1), help=f"How many to keep. Default: {SHOWN} printed, or all in a file.")
@output_option
@table_options
def command(
    conditions: tuple[str, ...],
    kind: str | None,
    ratios: tuple[str, ...],
    without: tuple[str, ...],
    water: str,
    top: int | None,
    output: str | None,
    reading: dict[str, Any],
    **lists: tuple[str, ...],
) -> None:
    """Rank liquids by their chance of meeting every one of the CONDITIONS.

    A condition is a property, < or >, a limit with an optional unit, and @ a temperature (25 °C if left out).
    Without --ratios, each DES is printed at its best ratio; a file has them all.
    """
    check_table_output(output, *(entry for entries in lists.values() for entry in entries if _is_file(entry)))
    from propcast.liquids.screening.screen import screen

    ranking = screen(
        conditions,
        kind=kind,
        ratios=_split(ratios) or None,
        without=_split(without),
        water=water,
        best_ratio=not (output or ratios),
        top=top or (None if output else SHOWN),
        **{role: _names(role, entries, reading) for role, entries in lists.items() if entries},
    )
    if output:
        write_output(ranking, output)
    else:
        click.echo(_text(ranking))


def _split(entries: tuple[str, ...]) -> list[str]:
    return [part for entry in entries for part in entry.replace(",", " ").split()]


def _is_file(entry: str) -> bool:
    return Path(entry).suffix.lower() in (".txt", ".csv", ".tsv", ".xlsx", ".xls", ".ods")


def _names(role: str, entries: tuple[str, ...], reading: dict[str, Any]) -> list[str]:
    from propcast.liquids.screening.lists import split_names
    from propcast.tables.lists import read_names

    headers = [role.removesuffix("s"), role, "smiles", "name"]
    lists = (read_names(entry, headers, **reading) if _is_file(entry) else split_names(entry) for entry in entries)
    return [name for names in lists for name in names]


def _text(ranking: "pd.DataFrame") -> str:
    labels = [name.removesuffix("_pred") for name in ranking if name.endswith("_pred")]

    def cell(row: dict, label: str) -> str:
        value, low, high = (layout.number(row[f"{label}_{part}"], 3) for part in ("pred", "low", "high"))
        return f"{value} ({low} to {high}) {row[f'{label}_status']}" if value else ""

    header = [f"{label.replace('_', ' ')}, {ranking[f'{label}_unit'][0]}".removesuffix(", 1") for label in labels]
    rows = [
        [row["material"], f"{row['chance']:.0%}".replace("nan%", ""), *(cell(row, x) for x in labels), row["note"]]
        for row in ranking.to_dict("records")
    ]
    return layout.columns(["material", "chance", *header, "note"], rows)
