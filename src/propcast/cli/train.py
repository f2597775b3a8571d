"""`propcast train`."""

from typing import Any

import click
from click.core import ParameterSource

from propcast.cli import layout
from propcast.cli.table_options import open_table, report_columns
from propcast.cli.training_options import carry_out, check_outputs, method_options, training_options
from propcast.cli.training_output import training_text

_LIQUID_OPTIONS = {
    "path",
    "target",
    "material",
    "folds",
    "output",
    "property",
    "with_public",
    "sheet",
    "columns",
    "decimal",
}


@click.command()
@training_options
@method_options
@click.option("--property", metavar="NAME", help="Fit the shipped kind of liquid model instead, for this property.")
@click.option("--with-public", is_flag=True, help="With --property: learn from the public data too.")
def command(property: str | None, with_public: bool, **options: Any) -> None:
    """Fit a model to your own table, and test it on materials or groups that it has not seen.

    \b
    propcast data example -o example.csv
    propcast train example.csv --target viscosity --log-target -o mine.propcast
    propcast predict --table example.csv --model mine.propcast -o out.csv
    """
    if property:
        _train_liquid(property, with_public, **options)
        return
    if with_public:
        raise click.UsageError("--with-public goes with --property.")
    from propcast.models.trained.workflow import train

    carry_out(train, training_text, **options)


def _train_liquid(property: str, with_public: bool, *, path: str, output: str | None, **options: Any) -> None:
    import hashlib

    import pandas as pd

    from propcast import datasets
    from propcast.models.liquids.fit import fit_liquid_model
    from propcast.models.liquids.properties import find_property
    from propcast.models.liquids.table_measured import MEASURED_ROLES
    from propcast.models.trained.measurements import read_measurements

    context = click.get_current_context()
    for option in context.command.params:
        given = context.get_parameter_source(str(option.name)) is not ParameterSource.DEFAULT
        if given and option.name not in _LIQUID_OPTIONS:
            raise click.UsageError(f"{option.opts[-1]} does not go with --property, whose model has a fixed form.")
    name = find_property(property).name
    check_outputs(path, [output])
    if options["material"]:
        options["reading"]["columns"]["material"] = options["material"]
    table = open_table(path, options["reading"], MEASURED_ROLES)
    kind, frame = read_measurements(table, name, options["target"])
    report_columns(table)
    hashes, credits = {table.name: hashlib.sha256(frame.to_csv().encode()).hexdigest()}, []
    if with_public:
        public = datasets.load(f"{kind}-{name.replace('_', '-')}")
        frame = pd.concat([public.frame, frame], ignore_index=True)
        hashes, credits = {**public.hashes, **hashes}, public.credits
    click.echo(f"Fitting {len(frame):,} rows of {frame['material'].nunique():,} materials.", err=True)
    model = fit_liquid_model(name, frame, credits, hashes, options["folds"])
    click.echo(layout.columns(["on held-out materials", ""], list(model.header["scores"].items())))
    if output is not None:
        model.save(output)
    click.echo("The model was not saved: add -o mine.propcast." if output is None else f"Wrote {output}.", err=True)
