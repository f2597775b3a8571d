"""`propcast compare`."""

from typing import Any

import click

from propcast.cli.training_options import carry_out, training_options
from propcast.cli.training_output import comparison_text
from propcast.learn.registry import METHODS


@click.command()
@training_options
@click.option(
    "--method", "--methods", "methods", metavar="NAMES", multiple=True,
    help=f"Some of {','.join(METHODS)}, and propcast for the shipped kind.  [default: all that can run]",
)  # fmt: skip
def command(methods: tuple[str, ...], **options: Any) -> None:
    """Rank several methods on your table, on the same folds. -o saves the best.

    \b
    propcast compare example.csv --target viscosity --method lm,br,lssvm,tree
    """
    from propcast.rebuild.comparison import compare

    carry_out(compare, comparison_text, methods=",".join(methods).replace(",", " ").split(), **options)
