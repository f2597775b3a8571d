"""propcast predict: properties of named liquids, or of every row of a table."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from propcast.cli.sheet_text import sheet_text
from propcast.cli.table_options import (
    check_table_output,
    deliver,
    measured_option,
    open_measured,
    open_table,
    table_options,
)
from propcast.errors import MaterialError
from propcast.saving import check_output

if TYPE_CHECKING:
    from propcast.materials.material import Material
    from propcast.prediction import Prediction

Sheet = dict[str, "Prediction"]

PLOTTED_RANGE = (273.15, 373.15)
EXAMPLES = """\b
Examples:
  propcast predict "[C4mim][PF6]" -T 25C
  propcast predict "ChCl:urea 1:2" -T 300:350:10 --property viscosity --plot curves.png
  propcast predict --table in.csv --property viscosity -o out.csv
"""


@click.command(epilog=EXAMPLES)
@click.argument("materials", nargs=-1)
@click.option("-T", "--temperature", "T", metavar="K", help="298.15 (the default), 25C, a list or start:stop[:step].")
@click.option("-P", "--pressure", "P", metavar="MPA", help="0.101325 (the default), 10bar, a list or a range.")
@click.option("--property", "properties", metavar="NAME", multiple=True, help="Such as viscosity. Default: all.")
@measured_option
@click.option("--table", metavar="FILE", help="Predict each row of a table with the columns material, T and P.")
@click.option("--model", metavar="FILE", help="Use this .propcast file instead of the shipped models.")
@click.option("-o", "--output", metavar="FILE", help="Write a .csv, .tsv, .xlsx or .json file.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--plot", metavar="FILE", help="Draw the curves against T with their bands: .png, .svg or .pdf.")
@table_options
def command(
    materials: tuple[str, ...],
    T: str | None,
    P: str | None,
    properties: tuple[str, ...],
    measured: str | None,
    table: str | None,
    model: str | None,
    output: str | None,
    as_json: bool,
    plot: str | None,
    reading: dict[str, Any],
) -> None:
    """Properties of ionic liquids and deep eutectic solvents, each with a 90 % interval and a status.

    MATERIALS are names, abbreviations or SMILES, each in quotation marks.
    """
    if bool(materials) == bool(table):
        raise click.UsageError('Give either a material, as in "[C4mim][PF6]", or --table FILE.')
    if table and (measured or plot):
        raise click.UsageError("--measured and --plot go with a named material, not with --table.")
    if output:
        check_table_output(output, table, measured, model)
    if plot:
        check_output(plot, [measured, model, output])
    from propcast.loading import load
    from propcast.prediction import json_text
    from propcast.properties import property_key
    from propcast.tables.ranges import parse_pressures, parse_temperatures

    names = [name.strip() for listed in properties for name in listed.split(",")]
    loaded = load(model) if model else None
    temperatures = None if T is None else parse_temperatures(T)
    pressures = None if P is None else parse_pressures(P)
    if table:
        _predict_rows(table, reading, names, loaded, temperatures, pressures, output, as_json)
        return
    if loaded and loaded.header["kind"] != "liquid":
        raise click.UsageError(f"The model {model} predicts from the columns of a table. Give one with --table.")
    names = list(map(property_key, names))
    liquids = _resolve(materials)
    points = open_measured(measured, reading, liquids, names)
    grid = _grid(temperatures, pressures, len(liquids))
    sheets = [_sheet(liquid, names, *grid, mine, loaded) for liquid, mine in zip(liquids, points, strict=True)]
    if plot:
        _plot(plot, [(liquid, names, mine, loaded) for liquid, mine in zip(liquids, points, strict=True)], *grid)
    if output:
        _write(sheets, output)
    elif as_json:
        for text in json_text(result for sheet in sheets for result in sheet.values()):
            click.echo(text, nl=False)
    else:
        click.echo("\n\n".join(sheet_text(liquid, sheet, *grid) for liquid, sheet in zip(liquids, sheets, strict=True)))


def _resolve(texts: Sequence[str]) -> list["Material"]:
    from propcast.materials.resolver import resolve

    try:
        return [resolve(text) for text in texts]
    except MaterialError as error:
        if len(texts) == 1 or any(" " in text for text in texts):
            raise
        raise MaterialError(f'{error} If these words are one name, write "{" ".join(texts)}".') from error


def _predict_rows(
    path: str, reading: dict[str, Any], names: list[str], model: Any, T: Any, P: Any, output: str | None, as_json: bool
) -> None:
    from propcast.liquids.table import ROLES, predict_table

    if model and model.header["kind"] != "liquid":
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
    deliver(table, predict_table(table, names, model, *fixed), output, as_json=as_json)


def _grid(T: Any, P: Any, liquids: int) -> tuple[Any, Any]:
    """Every temperature at every pressure."""
    import numpy as np

    from propcast import limits
    from propcast.physics.curves import P_AMBIENT, T_ROOM

    T, P = [T_ROOM] if T is None else T, [P_AMBIENT] if P is None else P
    limits.check(
        len(T) * len(P) * liquids,
        limits.RANGE_POINTS,
        "pairs of T and P, over all materials",
        "Use larger steps, or --table.",
    )
    return np.tile(T, len(P)), np.repeat(P, len(T))


def _sheet(material: "Material", names: Sequence[str], T: Any, P: Any, measured: Any, model: Any) -> Sheet:
    from propcast.liquids.sheet import sheet

    return sheet(material, T, P, measured, properties=names, model=model)


def _plot(path: str, requests: list[tuple[Any, ...]], T: Any, P: Any) -> None:
    import numpy as np

    from propcast.report.curves import save_curves

    if P.min() != P.max():
        raise click.UsageError("--plot draws against T at one pressure. Give one value for -P.")
    ends = (T.min(), T.max()) if T.min() < T.max() else (min(T[0], PLOTTED_RANGE[0]), max(T[0], PLOTTED_RANGE[1]))
    dense = np.linspace(*ends, 61)
    save_curves([_sheet(liquid, names, dense, P[0], mine, model) for liquid, names, mine, model in requests], path)
    click.echo(f"Wrote {path}.", err=True)


def _write(sheets: list[Sheet], output: str) -> None:
    import pandas as pd

    from propcast.tables.results import sheet_table
    from propcast.tables.writer import write_table

    write_table(pd.concat(map(sheet_table, sheets), ignore_index=True), output)
    if output != "-":
        click.echo(f"Wrote {output}.", err=True)
