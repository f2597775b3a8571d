"""What the commands that take a table share: its options, the account of its columns, and the delivery."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from propcast.cli import layout
from propcast.cli.wording import for_terminal
from propcast.saving import FilePath, check_output

if TYPE_CHECKING:
    import pandas as pd

    from propcast.materials.blend import Blend
    from propcast.materials.material import Material
    from propcast.prediction import Prediction
    from propcast.tables.columns import Role
    from propcast.tables.table import Table


measured_option = click.option(
    "--measured", metavar="FILE", help="A table of your own measurements, which sharpen the liquid's curves."
)
output_option = click.option("-o", "--output", metavar="FILE", help="Write a .csv, .tsv, .xlsx or .json file.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def table_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options that describe a table, and pass them on as one argument, `reading`, for `open_table`."""

    @click.option("--sheet", metavar="NAME", help="The workbook's sheet, by name or number.")
    @click.option(
        "--column",
        "columns",
        metavar="ROLE=HEADER",
        multiple=True,
        callback=_parse_columns,
        help='Choose a column by header or as #3; a unit may be added: "T=Temp (C)". Repeatable.',
    )
    @click.option("--ignore", metavar="HEADER", multiple=True, help="A column that does not matter. Repeatable.")
    @click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, where 1,234 leaves it open.")
    @wraps(function)
    def gather(*args: Any, **options: Any) -> Any:
        reading = {name: options.pop(name) for name in ("sheet", "columns", "ignore", "decimal")}
        return function(*args, reading=reading, **options)

    return gather


def check_table_output(output: FilePath | None, *inputs: FilePath | None) -> None:
    """Refuse an unusable output before the work starts."""
    if output not in (None, "-"):
        from propcast.tables.writer import FORMATS, check_format  # here, since it loads pandas

        check_output(str(output), inputs)  # first, since a folder or an input matters more than a suffix
        check_output(str(output), kind=FORMATS[check_format(str(output))])


def write_output(frame: "pd.DataFrame", output: FilePath) -> None:
    """Write a table, and say so unless it goes to the standard output."""
    from propcast.tables.writer import write_table

    write_table(frame, output)
    if output != "-":
        click.echo(f"Wrote {len(frame):,} row{'s' * (len(frame) != 1)} to {output}.", err=True)


def open_table(path: FilePath, reading: Mapping[str, Any], roles: Iterable["Role"] = ()) -> "Table":
    """Read the table that a command was given."""
    from propcast.tables.reader import read_table

    check_output("-", [path])
    return read_table(path, roles=roles, **reading)


def open_measured(
    path: FilePath | None,
    reading: Mapping[str, Any],
    materials: Sequence["Material | Blend"],
    properties: Sequence[str] = (),
    solute: str | None = None,
) -> list[dict[str, Any]]:
    """Each material's measurements by property, from the file given to --measured."""
    if path is None:
        if any(reading.values()):
            raise click.UsageError("--sheet, --column, --ignore and --decimal describe a table, and none was given.")
        return [{} for _ in materials]
    if len(materials) > 1:
        raise click.UsageError("--measured goes with one material.")
    from propcast.liquids.reading.measurements import measurement_roles, read_measurements
    from propcast.properties import PROPERTIES

    only = properties[0] if len(properties) == 1 and properties[0] in PROPERTIES else None
    table = open_table(path, reading, measurement_roles())
    measured = read_measurements(table, only, materials[0], solute=solute)
    report_columns(table)
    return [measured]


def report_columns(table: "Table") -> None:
    """Say how the table was understood, once its columns have been found."""
    from propcast.tables.columns import check_overrides

    check_overrides(table)
    click.echo(table.describe(for_terminal), err=True)


def deliver(
    table: "Table",
    predictions: Sequence["Prediction"],
    output: FilePath | None,
    extra: Mapping[str, Any] | None = None,
    as_json: bool = False,
) -> None:
    """Write or print the table with its results, sum up, and end with status 1 if a row was refused."""
    from propcast.tables.results import first_refusal, result_table, summary
    from propcast.tables.writer import write_table

    report_columns(table)
    frame = result_table(table, predictions, extra, for_terminal)
    if output is None and not as_json and sys.stdout.isatty() and len(frame) <= 1000:
        click.echo(layout.columns(list(map(str, frame.columns)), frame.to_numpy(dtype=object).tolist()))
    else:
        write_table(frame, output or "-", ".json" if as_json and output in (None, "-") else None)
    written = f"Wrote {output}: " * (output not in (None, "-"))
    refusal = first_refusal(table, predictions, for_terminal)
    reasons = f" The reasons are in the note column. {refusal}" * bool(refusal)
    click.echo(written + summary(table, predictions) + reasons, err=True)
    if refusal:
        raise click.exceptions.Exit(1)


def _parse_columns(context: click.Context, option: click.Parameter, choices: Sequence[str]) -> dict[str, str]:
    for choice in choices:
        if not all(part.strip() for part in choice.partition("=")):
            raise click.BadParameter(f'{choice!r} is not ROLE=HEADER. Write, for example, "T=Temp (C)".')
    return {role.strip(): header.strip() for role, _, header in (choice.partition("=") for choice in choices)}
