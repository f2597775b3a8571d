"""propcast predict: properties of named liquids, or of every row of a table."""

from typing import TYPE_CHECKING, Any

import click

from propcast.cli.sheet_text import sheet_text
from propcast.cli.table_options import (
    check_table_output,
    deliver,
    json_option,
    measured_option,
    open_measured,
    open_table,
    output_option,
    table_options,
    write_output,
)
from propcast.saving import PICTURE, check_output

if TYPE_CHECKING:
    from propcast.prediction import Prediction

Sheet = dict[str, "Prediction"]

EXAMPLES = """\b
Examples:
  propcast predict "[C4mim][PF6]" -T 25C
  propcast predict "ChCl:urea 1:2" -T 300:350:10 --property viscosity --plot curves.png
  propcast predict "[C2mim][OAc] + water" -w 0:50:10% -T 40C --property viscosity,density
  propcast predict "[C6mim][NTf2]" --solute CO2 -T 40C -P 1:10:3bar
  propcast predict --table in.csv --property viscosity -o out.csv
"""


@click.command(epilog=EXAMPLES)
@click.argument("materials", nargs=-1)
@click.option("-T", "--temperature", "T", metavar="K", help="298.15 (the default), 25C, a list or start:stop[:step].")
@click.option("-P", "--pressure", "P", metavar="MPA", help="0.101325 (the default), 10bar, a list or a range.")
@click.option("-w", "--mass-fraction", "w", metavar="SHARE", help='Of B in "A + B": 0.1, 10%, a list or 0:50:10%.')
@click.option("-x", "--mole-fraction", "x", metavar="SHARE", help="Likewise, by mole.")
@click.option("--property", "properties", metavar="NAME", multiple=True, help="Such as viscosity. Default: all.")
@click.option(
    "--solute",
    "solutes",
    metavar="NAME",
    multiple=True,
    help="A gas or a molecule to dissolve: CO2, benzene; CO2/N2 for a selectivity. Repeatable.",
)
@measured_option
@click.option("--table", metavar="FILE", help="Predict each row of a table with the columns material, T and P.")
@click.option("--model", metavar="FILE", help="Use this .propcast file instead of the shipped models.")
@output_option
@json_option
@click.option("--plot", metavar="FILE", help="Draw the curves with their bands: .png, .svg or .pdf.")
@table_options
def command(
    materials: tuple[str, ...],
    T: str | None,
    P: str | None,
    w: str | None,
    x: str | None,
    properties: tuple[str, ...],
    solutes: tuple[str, ...],
    measured: str | None,
    table: str | None,
    model: str | None,
    output: str | None,
    as_json: bool,
    plot: str | None,
    reading: dict[str, Any],
) -> None:
    """Properties of ionic liquids and liquid mixtures, each with a 90 % interval and a status.

    MATERIALS are names, abbreviations or SMILES, each in quotation marks.
    """
    if bool(materials) == bool(table):
        raise click.UsageError('Give either a material, as in "[C4mim][PF6]", or --table FILE.')
    if table and (measured or plot or x or w):
        raise click.UsageError("--measured, --plot, -x and -w go with a named material, not with --table.")
    if solutes[1:] and (table or measured or plot):
        raise click.UsageError("--table, --measured and --plot take one --solute. A table can have a column of them.")
    check_table_output(output, table, measured, model)
    if plot:
        check_output(plot, [measured, model, output], PICTURE)
    from propcast.cli.points import Grid
    from propcast.liquids.dissolved import quantities_asked
    from propcast.liquids.sheet import sheet
    from propcast.loading import load
    from propcast.model_file import LIQUID_KINDS
    from propcast.prediction import json_text

    names = [name.strip() for listed in properties for name in listed.split(",")]
    solute = solutes[0] if solutes else None
    loaded, grid = load(model) if model else None, Grid.typed(T, P, x, w)
    if table:
        fixed_T, fixed_P = (None if typed is None else values for typed, values in ((T, grid.T), (P, grid.P)))
        _predict_rows(table, reading, names, loaded, fixed_T, fixed_P, solute=solute, output=output, as_json=as_json)
        return
    if loaded and loaded.header["kind"] not in LIQUID_KINDS:
        raise click.UsageError(f"The model {model} predicts from the columns of a table. Give one with --table.")
    (quantities, solute), liquids = quantities_asked(names, solute), grid.liquids(materials)
    points = open_measured(measured, reading, liquids, [quantity.name for quantity in quantities], solute)
    asked = [(liquid, mine, each) for liquid, mine in zip(liquids, points, strict=True) for each in solutes or [solute]]

    def sheets(grid: Grid) -> list[Sheet]:
        return [
            sheet(*grid.points(liquid), mine, solute=each, properties=names, model=loaded)
            for liquid, mine, each in asked
        ]

    found = sheets(grid)
    if plot:
        from propcast.report.curves import save_curves

        save_curves(sheets(grid.dense()), plot)
        click.echo(f"Wrote {plot}.", err=True)
    if output:
        import pandas as pd

        from propcast.tables.results import sheet_table

        write_output(pd.concat(map(sheet_table, found), ignore_index=True), output)
    elif as_json:
        for text in json_text(result for results in found for result in results.values()):
            click.echo(text, nl=False)
    else:
        click.echo("\n\n".join(map(sheet_text, (liquid for liquid, *_ in asked), found)))


def _predict_rows(
    path: str,
    reading: dict[str, Any],
    names: list[str],
    model: Any,
    T: Any,
    P: Any,
    *,
    solute: str | None,
    output: str | None,
    as_json: bool,
) -> None:
    from propcast.liquids.table import ROLES, predict_table
    from propcast.model_file import LIQUID_KINDS

    if model and model.header["kind"] not in LIQUID_KINDS:
        if T is not None or P is not None or set(names) - {model.header["property"]}:
            raise click.UsageError(
                f"This model predicts {model.header['property']} from the table alone. Leave out -T, -P and --property."
            )
        table = open_table(path, reading, getattr(model, "roles", ()))
        deliver(table, [model.predict(table)], output, as_json=as_json)
        return
    if any(values is not None and len(values) > 1 for values in (T, P)):
        raise click.UsageError("With --table, -T and -P take one value, which holds for every row.")
    table = open_table(path, reading, ROLES)
    fixed = [None if values is None else float(values[0]) for values in (T, P)]
    deliver(table, predict_table(table, names, model, fixed[0], fixed[1], solute), output, as_json=as_json)
