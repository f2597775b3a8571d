"""propcast export: a liquid's properties for a simulator."""

from pathlib import Path
from typing import Any

import click

from propcast.cli.table_options import measured_option, open_measured, table_options
from propcast.saving import JSON, check_output, whole_file

TABLES = ["dippr", "table"]
TARGETS = ["coolprop", "thermo", "dwsim", *TABLES]


@click.command(epilog='Example: propcast export "[C6mim][NTf2]" --to coolprop -T 283:373 -o fluid.json')
@click.argument("material")
@click.option("--to", required=True, type=click.Choice(TARGETS, case_sensitive=False), help="The format.")
@click.option(
    "-T", "--temperature", "T", metavar="RANGE", help="start:stop[:step], in K or with C. Default: 10:100:10C."
)
@click.option("-P", "--pressure", "P", metavar="MPA", help="0.101325 (the default), or with a unit: 500bar.")
@click.option("-w", "--mass-fraction", "w", metavar="SHARE", help='Of B in "A + B": 10%, or a range such as 0:50%.')
@measured_option
@click.option("-o", "--output", metavar="FILE", help="Write this file instead of printing.")
@table_options
def command(
    material: str,
    to: str,
    T: str | None,
    P: str | None,
    w: str | None,
    measured: str | None,
    output: str | None,
    reading: dict[str, Any],
) -> None:
    """Write a liquid's properties for a simulator, with their range, source and uncertainty.

    For CoolProp, two parts without amounts, such as "[C2mim][OAc] + water", make a solution of any concentration.
    """
    from propcast.export.formats import export, exported_liquid
    from propcast.liquids.conditions import parse_shares
    from propcast.physics.curves import P_AMBIENT

    output = None if output == "-" else output
    suffix = Path(output or "").suffix.lower()
    if to in TABLES:
        from propcast.tables.writer import FORMATS, write_table

        suffix = suffix if suffix in FORMATS else ".csv"
    elif suffix in (".csv", ".tsv", ".xlsx", ".py"):
        raise click.UsageError(f"The {to} export is JSON. End the output's name in .json.")
    if output:
        check_output(output, [measured], FORMATS[suffix] if to in TABLES else JSON)
    fractions = None if w is None else parse_shares(w, "w")
    (mine,) = open_measured(measured, reading, [exported_liquid(material, fractions)])
    result = export(material, to, T, mine, P_AMBIENT if P is None else P, fractions)
    if output is None:
        click.echo(result.text, nl=False)
    elif result.frame is not None:
        write_table(result.frame, output, suffix)
    else:
        with whole_file(output, JSON) as scratch:
            scratch.write_bytes(result.content)
    click.echo("\n".join([*result.remarks, *[f"Wrote {output}."] * bool(output)]), err=True)
