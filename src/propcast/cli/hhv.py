"""`propcast hhv`: the heating values of a fuel, or of each row of a table."""

import json
from typing import TYPE_CHECKING, Any

import click

from propcast.cli import layout
from propcast.cli.table_options import check_table_output, deliver, open_table, table_options

if TYPE_CHECKING:
    from propcast.fuels.sheet import FuelSheet


@click.command("hhv")
@click.argument("analysis", nargs=-1, metavar="[PART=WT%]...")
@click.option(
    "--basis",
    metavar="dry|ar|ad|daf",
    help="Dry, as received, air-dried or dry ash-free. Default: dry, or with a moisture what the sum shows.",
)
@click.option(
    "--moisture-included/--moisture-excluded",
    default=None,
    help="Whether H and O of a moist analysis include the moisture. Default: what the sum shows, else excluded.",
)
@click.option("--formulas", is_flag=True, help="Show the published formulas beside the model.")
@click.option("--table", metavar="FILE", help="Predict each row of a CSV file or workbook; - is standard input.")
@click.option("--lhv", is_flag=True, help="Add the lower heating value to the table.")
@click.option("-o", "--output", metavar="FILE", help="Write the table to a .csv, .tsv, .xlsx or .json file.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@table_options
def command(
    analysis: tuple[str, ...],
    basis: str | None,
    moisture_included: bool | None,
    formulas: bool,
    table: str | None,
    lhv: bool,
    output: str | None,
    as_json: bool,
    reading: dict[str, Any],
) -> None:
    """Higher and lower heating values of a solid fuel, in MJ/kg, with 90 % intervals.

    Give any of C, H, N, S, O, Cl, ash, VM, FC and moisture in wt %: at least C and H, or two of ash, VM and FC.

    \b
    propcast hhv C=49.4 H=6.0 N=0.3 ash=1.5
    propcast hhv C=34.6 H=4.2 ash=1.0 moisture=30 --basis ar
    propcast hhv --table fuels.xlsx -o results.xlsx
    """
    if bool(analysis) == (table is not None):
        raise click.UsageError("Give either an analysis, such as C=49.4 H=6.0 ash=1.5, or --table FILE.")
    if table is not None:
        from propcast.fuels.columns import ROLES
        from propcast.fuels.table import predict_fuel_table

        check_table_output(output, table)
        fuels = open_table(table, reading, ROLES)
        predictions, extra = predict_fuel_table(fuels, basis, moisture_included, lhv=lhv, formulas=formulas)
        deliver(fuels, predictions, output, extra, as_json)
        return
    if output or any(reading.values()):
        raise click.UsageError("-o, --sheet, --column and --decimal go with --table. For one analysis, try --json.")

    from propcast.fuels.sheet import fuel_sheet

    sheet = fuel_sheet(map(_pair, analysis), basis, moisture_included)
    if as_json:
        records = sheet.to_records()
        records[0] |= {"formulas": sheet.formulas} if formulas else {}
        click.echo(json.dumps(records, indent=2))
    else:
        click.echo(_text(sheet, formulas))


def _pair(word: str) -> tuple[str, str]:
    name, _, value = word.partition("=")
    if not name or not value:
        raise click.UsageError(f"{word!r} is not PART=WT%. Write, for example, C=49.4, with no spaces.")
    return name, value.rstrip(",;")


def _text(sheet: "FuelSheet", formulas: bool) -> str:
    from propcast.fuels.bases import BASES

    rows = [
        [
            r["property"].upper(),
            BASES[r["basis"]],
            r["value"],
            r["unit"],
            f"{r['low']:.2f} to {r['high']:.2f}",
            r["status"],
        ]
        for r in sheet.to_records()
    ]
    dry = ", ".join(f"{part} {value:.4g}" for part, value in sheet.dry.items())
    blocks = [
        f"From {sheet.inputs}" + f"; dry wt %: {dry}" * bool(dry),
        layout.columns(["property", "basis", "value", "unit", "90 % interval", "status"], rows),
    ]
    if formulas:
        blocks.append(layout.columns(["formula", f"HHV {BASES[sheet.basis]}, MJ/kg"], list(sheet.formulas.items())))
    return "\n\n".join(filter(None, [*blocks, sheet.note]))
