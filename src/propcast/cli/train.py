"""`propcast train`."""

from typing import Any

import click
from click.core import ParameterSource

from propcast.cli.table_options import open_table, report_columns
from propcast.cli.training_files import Outputs
from propcast.cli.training_options import carry_out, method_options, training_options
from propcast.cli.training_output import property_text, training_text

# The model that --property fits has a fixed form and fixed inputs.
_NOT_WITH_PROPERTY = (
    *("method", "settings", "exports", "inputs", "features", "group", "preset", "split"),
    *("log_target", "scaling", "seed", "jobs", "scheduler"),
)


@click.command()
@training_options
@method_options
@click.option("--property", metavar="NAME", help="Fit the shipped kind of liquid model instead, for this property.")
@click.option(
    "--with-public", is_flag=True, help="With --property: learn from the public data too, as mixtures always do."
)
def command(property: str | None, with_public: bool, **options: Any) -> None:
    """Fit a model to your own table, and test it on materials or groups that it has not seen.

    \b
    propcast data example -o example.csv
    propcast train example.csv --target viscosity -o mine.propcast
    propcast predict --table example.csv --model mine.propcast -o out.csv
    """
    if property:
        _train_liquid(property, with_public, **options)
        return
    if with_public:
        raise click.UsageError("--with-public goes with --property.")
    from propcast.training.workflow import train

    carry_out(train, training_text, **options)


def _train_liquid(property: str, with_public: bool, *, path: str, **options: Any) -> None:
    from propcast.liquids.reading.measurements import measurement_roles
    from propcast.rebuild.own import own_measurements, train_property
    from propcast.rebuild.own_mixtures import takes_mixture_model

    context, outputs = click.get_current_context(), Outputs.taken_from(options)
    for option in context.command.params:
        if option.name in _NOT_WITH_PROPERTY and context.get_parameter_source(option.name) != ParameterSource.DEFAULT:
            raise click.UsageError(f"{option.opts[-1]} does not go with --property, whose model has a fixed form.")
    outputs.check(path)
    if options["material"]:
        options["reading"]["columns"]["material"] = options["material"]
    table = open_table(path, options["reading"], measurement_roles())
    measured = own_measurements(table, property, options["target"])
    report_columns(table)
    if with_public and not takes_mixture_model(measured):
        click.echo("Fitting with the public data, which can take a few minutes.", err=True)
    result = train_property(measured, property, with_public=with_public, folds=options["folds"])
    click.echo(property_text(result))
    outputs.write(result)
