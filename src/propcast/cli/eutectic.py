"""propcast eutectic: the phase diagram of two compounds."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from propcast.cli import layout
from propcast.cli.table_options import (
    check_table_output,
    json_option,
    measured_option,
    open_measured,
    table_options,
    write_output,
)
from propcast.saving import PICTURE, check_output

if TYPE_CHECKING:
    from propcast.liquids.phases.diagram import Eutectic, LiquidRange

EXAMPLES = """\b
Examples:
  propcast eutectic thymol menthol
  propcast eutectic ChCl urea -T 40C --plot diagram.png
  propcast eutectic "lauric acid" lidocaine --measured dsc.csv -o liquidus.csv
"""


@click.command(epilog=EXAMPLES)
@click.argument("first")
@click.argument("second", required=False)
@click.option(
    "-T", "--temperature", "T", metavar="K", help="At which to give the liquid ratios: 298.15, 25C or a list."
)
@measured_option
@click.option("-o", "--output", metavar="FILE", help="Write the liquidus to a .csv, .tsv, .xlsx or .json file.")
@json_option
@click.option("--plot", metavar="FILE", help="Draw the phase diagram: .png, .svg or .pdf.")
@table_options
def command(
    first: str,
    second: str | None,
    T: str | None,
    measured: str | None,
    output: str | None,
    as_json: bool,
    plot: str | None,
    reading: dict[str, Any],
) -> None:
    """The eutectic of FIRST and SECOND, and the ratios at which they are liquid.

    A mixture of two, such as "ChCl:urea" or reline, can stand for both.
    """
    check_table_output(output, measured)
    if plot:
        check_output(plot, [measured, output], PICTURE)
    from propcast.cli.points import Grid
    from propcast.liquids.phases.diagram import eutectic
    from propcast.materials.blend import mixture
    from propcast.properties import MELTING_POINT

    parts = _two_parts(first) if second is None else [first, second]
    [points] = open_measured(measured, reading, [mixture(parts)], [MELTING_POINT.name])
    point = eutectic(parts[0], parts[1], points or None)
    ranges = [point.liquid_range(each) for each in Grid.typed(T, None, None, None).T.tolist()]
    if plot:
        from propcast.report.image_file import save_figure
        from propcast.report.phase_diagram import diagram_figure

        save_figure(diagram_figure(point, ranges[0].T), plot)
        click.echo(f"Wrote {plot}.", err=True)
    if output:
        _write(point, ranges, output)
    if as_json and output != "-":
        click.echo(json.dumps(point.to_dict(each.T for each in ranges)))
    elif output != "-":
        click.echo(_text(point, ranges))


def _two_parts(text: str) -> list[Any]:
    from propcast.liquids.query import liquid_or_blend
    from propcast.materials.blend import Blend, as_pair

    found = liquid_or_blend(text)
    parts = found.parts if isinstance(found, Blend) else as_pair(found).parts if found.components[1:] else [found]
    if len(parts) != 2:
        raise click.UsageError(
            f"A phase diagram is of two parts, and {text!r} has {len(parts)}. Give FIRST and SECOND."
        )
    return list(parts)


def _text(point: "Eutectic", ranges: list["LiquidRange"]) -> str:
    (first, second), curve = point.blend.labels, point.liquidus.to_records()
    lowest = [("eutectic", point.x, point.T.to_records()[0])] if 0 < point.x < 1 else []
    rows = [
        [name, f"{x:.3f}", r["value"], layout.interval(r), r["status"]]
        for name, x, r in [*lowest, (first, 1.0, curve[-1]), (second, 0.0, curve[0])]
    ]
    if lowest:
        title = f"The eutectic is at {_ratio(point.x)} by mole, or {100 * point.w:.3g} wt% {first}."
    else:
        title = f"No ratio melts noticeably below {first if point.x else second} alone."
    liquid = [
        [
            f"{each.T:g}",
            _spans(each.ranges),
            _spans(each.ranges, _ratio),
            _spans(each.likely),
            f"{each.probability:.0%}",
        ]
        for each in ranges
    ]
    header = ["T/K", f"liquid at x({first})", "as a ratio", "with 90 % probability", "chance of the best ratio"]
    tables = (
        layout.columns(["", f"x({first})", "melts at, K", "90 % interval", "status"], rows),
        layout.columns(header, liquid),
    )
    notes = [f"Note: {note}" for note in point.T.note.flat if note]
    return "\n\n".join([f"{point.blend.name}\n{title}", *tables, *notes])


def _spans(ranges: list[tuple[float, float]], shown: Callable[[float], str] = "{:.3f}".format) -> str:
    return ", ".join(f"{shown(low)} to {shown(high)}" for low, high in ranges) or "none"


def _ratio(x: float) -> str:
    """A mole fraction of the first part as a molar ratio.

    >>> _ratio(0.25), _ratio(0.6), _ratio(0)
    ('1:3', '1.5:1', '0:1')
    """
    if x in (0, 1):
        return f"{x:g}:{1 - x:g}"
    return f"1:{(1 - x) / x:.3g}" if x < 0.5 else f"{x / (1 - x):.3g}:1"


def _write(point: "Eutectic", ranges: list["LiquidRange"], output: str) -> None:
    import pandas as pd

    from propcast.tables.results import sheet_table

    chances = {f"probability of one liquid at {each.T:g} K": point.probability(each.T).round(4) for each in ranges}
    write_output(sheet_table({point.liquidus.property: point.liquidus}).join(pd.DataFrame(chances)), output)
