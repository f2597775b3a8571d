"""`propcast hhv`: the heating values of a fuel, of a blend, or of each row of a table."""

import json
import re
from itertools import groupby
from typing import TYPE_CHECKING, Any

import click

from propcast.cli import layout
from propcast.cli.table_options import check_table_output, deliver, open_table, table_options
from propcast.cli.wording import for_terminal

if TYPE_CHECKING:
    from propcast.fuels.sheet import FuelSheet

# Words that were quoted or written together: at a comma before PART=, around the + of a blend, and after a share.
_BETWEEN_WORDS = re.compile(r"[,;]\s*(?=[A-Za-z_]+=)|\s*(\+)\s*(?=[\d.,]+ ?%)|(?<=\d%)\s+(?=[A-Za-z]{3})")


def _basis_option(name: str, text: str) -> Any:
    return click.option(name, metavar="dry|ar|ad|daf", help=text)


@click.command("hhv")
@click.argument("words", nargs=-1, metavar="[FUEL] [PART=VALUE]... [+ ...]")
@_basis_option("--basis", "Dry, as received, air-dried or dry ash-free. Default: dry, or what the sum shows.")
@_basis_option("--ultimate-basis", "The basis of C, H, N, S, O and Cl, if it differs.")
@_basis_option("--proximate-basis", "The basis of VM, FC and the ash, if it differs.")
@_basis_option("--ash-basis", "The basis of the ash, if it differs.")
@_basis_option("--measured-basis", "The basis of a measured HHV or LHV, if it differs.")
@click.option(
    "--moisture-included/--moisture-excluded",
    default=None,
    help="Whether H and O of a moist analysis include the moisture. Default: what the sum shows, else excluded.",
)
@click.option("--to-moisture", metavar="WT%", help="Answer for the fuel dried or wetted to this moisture.")
@click.option("--by", type=click.Choice(["mass", "energy"]), help="What a blend's shares are of. Default: mass.")
@click.option("--excess-air", metavar="%", help="Add air demand, flue gas and emission factors.")
@click.option("--formulas", is_flag=True, help="Show the published formulas beside the model.")
@click.option("--list", "listing", is_flag=True, help="List the fuels that are known by name.")
@click.option("--table", metavar="FILE", help="Predict each row of a CSV file or workbook; - is standard input.")
@click.option("--lhv", is_flag=True, help="Add the lower heating value to the table.")
@click.option("-o", "--output", metavar="FILE", help="Write the table to a .csv, .tsv, .xlsx or .json file.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@table_options
def command(
    words: tuple[str, ...],
    to_moisture: str | None,
    by: str | None,
    excess_air: str | None,
    formulas: bool,
    listing: bool,
    table: str | None,
    lhv: bool,
    output: str | None,
    as_json: bool,
    reading: dict[str, Any],
    **settings: Any,
) -> None:
    """Higher and lower heating values of a solid fuel, in MJ/kg, with 90 % intervals.

    Give what you know: the fuel's name; any of C, H, N, S, O, Cl, ash, VM, FC and moisture in wt %; a measured HHV or
    LHV. Join the parts of a blend with +, each with its share and, if need be, its own basis=.

    \b
    propcast hhv C=49.4 H=6.0 N=0.3 ash=1.5
    propcast hhv "wheat straw" ash=7 moisture=12 --excess-air 30
    propcast hhv HHV=18.2 H=5.8 moisture=12 --basis ar
    propcast hhv 80% lignite moisture=35 + 20% "wood pellets" moisture=8
    propcast hhv --table fuels.xlsx -o results.xlsx
    """
    if listing:
        click.echo(_listing(as_json))
        return
    if bool(words) == (table is not None):
        raise click.UsageError('Give either a fuel, such as "wheat straw" or C=49.4 H=6.0 ash=1.5, or --table FILE.')
    words = tuple(piece for word in words for piece in _BETWEEN_WORDS.split(word.strip()) if piece)
    parts = [_pairs(list(group), "+" in words) for is_plus, group in groupby(words, "+".__eq__) if not is_plus]
    if by and len(parts) < 2:
        raise click.UsageError("--by goes with a blend. In a table, head the shares 'mass share' or 'energy share'.")
    conditions: dict[str, Any] = {"to_moisture": to_moisture, "excess_air": excess_air}
    if table is not None:
        from propcast.fuels.columns import ROLES
        from propcast.fuels.table import predict_fuel_table

        check_table_output(output, table)
        fuels = open_table(table, reading, ROLES)
        predictions, extra = predict_fuel_table(fuels, lhv=lhv, formulas=formulas, **conditions, **settings)
        deliver(fuels, predictions, output, extra, as_json)
        return
    if output or any(reading.values()):
        raise click.UsageError("-o and the options that describe a table go with --table. For one fuel, try --json.")

    from propcast.fuels.sheet import blend, fuel_sheet

    if "+" in words or "share" in dict(parts[0]):
        if len(parts) < 2:
            raise click.UsageError("A blend needs two parts or more, joined by + with a space on each side.")
        sheet = blend(parts, by or "mass", **conditions, **settings)
    else:
        sheet = fuel_sheet([*settings.items(), *parts[0], *conditions.items()])
    click.echo(_json(sheet, formulas) if as_json else _text(sheet, formulas))


def _pairs(words: list[str], in_blend: bool) -> list[tuple[str, str]]:
    """One fuel's words as names and values. Words without = are its share or its name."""
    pairs, bare = list[tuple[str, str]](), list[str]()
    for word in words:
        name, equals, value = word.partition("=")
        if in_blend and re.fullmatch(r"[\d.,]+ ?%" + "?" * (not pairs and not bare), word):
            pairs.append(("share", word))
        elif name and value:
            pairs.append((name, value.rstrip(",;")))
        elif pairs and re.fullmatch(r"%|wt\.?%|\w+/(k?g|lb|t)", word):  # a unit after a space
            pairs[-1] = (pairs[-1][0], f"{pairs[-1][1]} {word}")
        elif equals or re.fullmatch(r"[-+<]?[\d.,]+ ?%?", word):
            raise click.UsageError(
                f"{word!r} is not PART=VALUE. Write, for example, moisture=12, with no spaces; or join a blend by +."
            )
        else:
            bare.append(word)
    return pairs + [("fuel", " ".join(bare))] * bool(bare)


def _listing(as_json: bool) -> str:
    from propcast.fuels.estimator import shipped_estimator

    fuels = shipped_estimator().names.in_order()
    if as_json:
        return json.dumps([fuel._asdict() for _, fuel in fuels], indent=2)
    rows = [["  " * depth + fuel.name, fuel.samples, ", ".join(fuel.synonyms)] for depth, fuel in fuels]
    return layout.columns(["fuel", "samples", "also known as"], rows)


def _json(sheet: "FuelSheet", formulas: bool) -> str:
    records = sheet.to_records()
    details = {"inputs": sheet.inputs, "dry": sheet.dry, "estimated": sheet.estimated, "parts": sheet.parts}
    details |= {"combustion": sheet.combustion, "formulas": sheet.formulas if formulas else {}}
    records[0] |= {name: detail for name, detail in details.items() if detail}
    return json.dumps(records, indent=2)


def _text(sheet: "FuelSheet", formulas: bool) -> str:
    from propcast.fuels.bases import BASES
    from propcast.fuels.firing import FIGURES

    def listed(contents: dict[str, float], digits: int) -> str:
        return ", ".join(f"{part} {round(value, 3):.{digits}g}" for part, value in contents.items())

    lines = [f"From {sheet.inputs}" + f"; dry wt %: {listed(sheet.dry, 4)}" * bool(sheet.dry)]
    lines += [f"Estimated, dry wt %: {listed(sheet.estimated, 3)}"] * bool(sheet.estimated and "C" not in sheet.dry)
    lines += [f"Moisture: {sheet.moisture or 0:.4g} wt %"] * bool(sheet.parts and sheet.moisture)
    blocks = ["\n".join(lines)]
    if sheet.parts:
        blocks.append(layout.columns(["part", "% of mass", "% of energy"], [list(p.values()) for p in sheet.parts]))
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
    blocks.append(layout.columns(["property", "basis", "value", "unit", "90 % interval", "status"], rows))
    if formulas:
        blocks.append(layout.columns(["formula", f"HHV {BASES[sheet.basis]}, MJ/kg"], list(sheet.formulas.items())))
    if sheet.combustion:
        figures = [
            [FIGURES[name][0], "–" if v is None else v, FIGURES[name][1]] for name, v in sheet.combustion.items()
        ]
        blocks.append(layout.columns([f"combustion, {BASES[sheet.fired]}", "value", "unit"], figures))
    return "\n\n".join(filter(None, [*blocks, for_terminal(sheet.note)]))
