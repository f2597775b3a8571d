"""The options that `train`, `compare` and `tune` share, and the steps around their work."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import click

from propcast.cli.progress import progress_bars
from propcast.cli.table_options import open_table, report_columns, table_options
from propcast.cli.training_files import Outputs, figure_options
from propcast.cli.wording import for_terminal
from propcast.learn.registry import METHODS, PRESETS

_WORDS = {"none": None, "true": True, "false": False}
_COLUMN_OPTIONS = ("inputs", "group", "material", "features")


def parse_value(text: str) -> Any:
    """A setting as typed.

    >>> [parse_value(text) for text in ("1e-3", "11-11-9", "tanh,relu", "none")]
    [0.001, (11, 11, 9), ('tanh', 'relu'), None]
    """
    text = text.strip().strip("()[]'\", ")
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    parts = re.split(r"\s*[-,+]\s*", text)
    return tuple(map(parse_value, parts)) if len(parts) > 1 else _WORDS.get(text.lower(), text)


def assignments(parse: Callable[[str], Any]) -> Callable[..., dict[str, Any]]:
    """A Click callback that reads repeated NAME=VALUE."""

    def read(context: click.Context, option: click.Parameter, texts: Sequence[str]) -> dict[str, Any]:
        pairs = [text.partition("=") for text in texts]
        for name, sign, value in pairs:
            if not (name.strip() and value.strip()):
                raise click.BadParameter(f"{name + sign + value!r} is not {option.metavar}.")
        return {name.strip().replace("-", "_"): parse(value) for name, _, value in pairs}

    return read


def _stacked(*options: Callable[..., Any]) -> Callable[..., Any]:
    def add(function: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            function = option(function)
        return function

    return add


method_options = _stacked(
    click.option("--method", type=click.Choice(list(METHODS)), default="lm", show_default=True, help="The learner."),
    click.option(
        "--set", "settings", metavar="NAME=VALUE", multiple=True, callback=assignments(parse_value),
        help="One of its settings, as in hidden_layer_sizes=11-11-9. Repeatable.",
    ),
    click.option(
        "--export", "exports", metavar="FILE", multiple=True,
        help="Write it as a function (.py, .m), equations (.tex), formulas (.xlsx) or weights (.csv). Repeatable.",
    ),
    click.option("--preset", type=click.Choice(list(PRESETS)), help="trainlm: MATLAB's settings of the method lm."),
)  # fmt: skip
training_options = _stacked(
    click.argument("path", metavar="TABLE"),
    click.option("--target", metavar="COLUMN", help="The column to predict."),
    click.option(
        "--input", "--inputs", "inputs", metavar="COLUMN", multiple=True,
        help="Numeric columns to learn from, as in C,H,ash. Repeatable.  [default: all but labels]",
    ),
    click.option("--material", metavar="COLUMN", help="A column of names or SMILES to learn from."),
    click.option(
        "--features", type=click.Choice(["groups", "critical"]),
        help="Turn materials into counts of substructures or into critical properties.",
    ),
    click.option(
        "--group", metavar="COLUMN",
        help="Hold out whole groups of this column; 'none' for random rows.  [default: whole materials]",
    ),
    click.option("--split", metavar="80/20", help="Set aside a test share; with 70/15/15, a validation share too."),
    click.option(
        "--log-target/--no-log-target", default=None, help="Fit the logarithm.  [default: if the target spans decades]"
    ),
    click.option("--scaling", type=click.Choice(["standard", "minmax", "none"]), help="[default: standard]"),
    click.option("--folds", type=click.IntRange(2, 100), default=5, show_default=True, help="Folds of the test."),
    click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="Seed of every random choice."),
    click.option("--jobs", type=int, default=1, show_default=True, help="Fits to run at once; -1 for one a core."),
    click.option("--scheduler", metavar="ADDRESS", help="Run the fits on this Dask cluster."),
    click.option("-o", "--output", metavar="FILE", help="Save the model, as in mine.propcast."),
    click.option("--report", metavar="FILE", help="Write a report as one HTML page."),
    figure_options,
    table_options,
)  # fmt: skip


def carry_out(
    work: Callable[..., Any],
    describe: Callable[[Any], str],
    *,
    path: str,
    target: str | None,
    reading: Mapping[str, Any],
    **options: Any,
) -> None:
    """Read the table, say how it was understood, call `work`, print its result and write what was asked for."""
    from propcast.training.reading import read_problem, training_roles

    if target is None:
        raise click.UsageError("Say which column to predict with --target.")
    outputs = Outputs.taken_from(options)
    outputs.check(path, options.get("method", ""))
    columns: dict[str, Any] = {name: options.pop(name) or None for name in _COLUMN_OPTIONS}
    table = open_table(path, reading, training_roles(target, columns["group"], *(columns["inputs"] or ())))
    problem = read_problem(table, target, folds=options["folds"], **columns)
    table.remarks += problem.notes
    report_columns(table)
    with progress_bars() as progress:
        result = work(problem, target, progress=progress, **options)
    click.echo("\n".join([describe(result), *(f"Warning: {for_terminal(text)}" for text in problem.warnings)]))
    outputs.write(result)
