"""`propcast tune`."""

from typing import Any

import click

from propcast.cli.training_options import assignments, carry_out, method_options, parse_value, training_options
from propcast.cli.training_output import tuning_text


@click.command()
@training_options
@method_options
@click.option(
    "--search", "strategy", type=click.Choice(["stepwise", "grid", "random", "bat", "architectures"]),
    default="stepwise", show_default=True, help="stepwise varies one setting at a time.",
)  # fmt: skip
@click.option(
    "--try", "space", metavar="NAME=VALUE,VALUE", multiple=True,
    callback=assignments(lambda text: [parse_value(value) for value in text.split(",") if value.strip()]),
    help="Values to try, as in hidden_layer_sizes=8,16,8-8. Repeatable.  [default: the method's own]",
)  # fmt: skip
@click.option("--trials", type=click.IntRange(1), default=30, show_default=True, help="For the random and bat search.")
def command(**options: Any) -> None:
    """Search for a method's best settings, and score them on rows that the search never saw.

    \b
    propcast tune example.csv --target viscosity --method lm --search architectures
    """
    from propcast.training.workflow import tune

    carry_out(tune, tuning_text, **options)
