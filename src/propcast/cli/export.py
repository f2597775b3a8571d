"""propcast export: a liquid's properties for a simulator."""

from pathlib import Path
from typing import Any

import click

from propcast.cli.table_options import measured_option, open_measured, table_options
from propcast.saving import check_output, whole_file

TARGETS = ["coolprop", "thermo", "dwsim", "dippr", "table"]


@click.command(epilog='Example: propcast export "[C6mim][NTf2]" --to coolprop -T 283:373 -o fluid.json')
@click.argument("material")
@click.option("--to", required=True, type=click.Choice(TARGETS, case_sensitive=False), help="The format.")
@click.option(
    "-T", "--temperature", "T", metavar="RANGE", help="start:stop[:step], in K or with C. Default: 10:100:10C."
)
@measured_option
@click.option("-o", "--output", metavar="FILE", help="Write this file instead of printing.")
@table_options
def command(
    material: str, to: str, T: str | None, measured: str | None, output: str | None, reading: dict[str, Any]
) -> None:
    """Write a liquid's properties at one atmosphere for a simulator, with their range, source and uncertainty."""
    from propcast.export.formats import export
    from propcast.materials.resolver import resolve
    from propcast.tables.ranges import parse_temperatures
    from propcast.tables.writer import FORMATS, write_table

    output = None if output == "-" else output
    if output:
        check_output(output, [measured])
    liquid = resolve(material)
    temperatures = None if T is None else parse_temperatures(T)
    result = export(liquid, to, temperatures, open_measured(measured, reading, [liquid])[0])
    suffix = Path(output or "").suffix.lower()
    if output is None:
        click.echo(result.text, nl=False)
    elif result.frame is not None:
        write_table(result.frame, output, suffix if suffix in FORMATS else ".csv")
    elif suffix in (".csv", ".tsv", ".xlsx", ".py"):
        raise click.UsageError(f"The {to} export is JSON. End the output's name in .json.")
    else:
        with whole_file(output) as scratch:
            scratch.write_text(result.text, encoding="utf-8")
    click.echo("\n".join([*result.remarks, *[f"Wrote {output}."] * bool(output)]), err=True)
