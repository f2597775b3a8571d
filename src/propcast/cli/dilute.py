"""propcast dilute: how much water or solvent brings a liquid within limits."""

import json
import math
from typing import Any

import click

from propcast.cli import layout
from propcast.cli.table_options import (
    json_option,
    measured_option,
    open_measured,
    table_options,
)
from propcast.cli.wording import for_terminal

EXAMPLES = """\b
Examples:
  propcast dilute "[C2mim][OAc]" "viscosity<50@25C"
  propcast dilute reline "viscosity<20@40C" "density<1150" --with DMSO
"""


@click.command(epilog=EXAMPLES)
@click.argument("material")
@click.argument("conditions", nargs=-1, required=True)
@click.option("--with", "solvent", metavar="NAME", default="water", show_default=True, help="The solvent to add.")
@measured_option
@json_option
@table_options
def command(
    material: str, conditions: tuple[str, ...], solvent: str, measured: str | None, as_json: bool, reading: Any
) -> None:
    """The least solvent that makes MATERIAL meet all CONDITIONS, which are written as for `propcast screen`."""
    from propcast.liquids.dilution import dilute
    from propcast.materials.blend import mixture

    [points] = open_measured(measured, reading, [mixture([material, solvent])])
    found = dilute(material, conditions, solvent, points)
    records = [result.to_records()[0] for result in found.values]
    if as_json:
        click.echo(json.dumps(found.to_dict()))
        return
    upper = "wt% upwards: no amount may do" if math.isnan(found.w_high) else f"to {100 * found.w_high:.3g} wt%"
    click.echo(f"{found.material.name} + {100 * found.w:.3g} wt% ({100 * found.x:.3g} mol%) {found.solvent.name}")
    click.echo(f"90 % interval: {100 * found.w_low:.3g} {upper}\n")
    rows = [[r["property"], f"{r['T']:g}", r["value"], r["unit"], layout.interval(r), r["status"]] for r in records]
    click.echo(layout.columns(["property", "T/K", "value", "unit", "90 % interval", "status"], rows))
    for record in (record for record in records if record["note"]):
        click.echo(f"\n{record['property']}: {for_terminal(record['note'])}")
