"""propcast reproduce: rerun one of the three papers and write its report."""

from importlib import import_module
from typing import Any

import click

from propcast.cli.layout import columns
from propcast.cli.training_files import Outputs, figure_options

STUDIES = ("il-viscosity", "des-speed-of-sound", "biomass-hhv")


@click.command()
@click.argument("study", type=click.Choice(STUDIES))
@click.option("-o", "--output", metavar="FILE", help="The report, one HTML page; by default named after the study.")
@click.option("--quick", is_flag=True, help="A rough run of under a minute, in place of several minutes.")
@figure_options
@click.option("--jobs", default=1, show_default=True, help="Fits to run at once; -1 for one on each core.")
def command(study: str, output: str | None, quick: bool, jobs: int, **options: Any) -> None:
    """Rerun a paper's methods on public data, by its own protocol and on materials that were held out.

    It needs the public data: run `propcast data --download` once, or set PROPCAST_DATA.
    """
    from propcast.cli.progress import progress_bars
    from propcast.learn.parallel import Workers
    from propcast.report.document import Table

    outputs = Outputs(report=output or f"{study}.html", **options)
    outputs.check()
    recipe = import_module(f"propcast.studies.{study.replace('-', '_')}")
    with progress_bars() as progress:
        report = recipe.run(quick, Workers(jobs, progress=progress))
    outputs.write_report(report)
    click.echo(f"{report.verdict}\n")
    for part in report.sections[0].parts:
        if isinstance(part, Table):
            click.echo(f"{part.caption}\n{columns(list(part.shown), part.rows())}\n")
    click.echo(f"The report is in {outputs.report}.")
