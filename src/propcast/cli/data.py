"""propcast data: list the public data sets, download them, or write one as a table."""

import click

from propcast.cli.layout import columns

EXAMPLE = "example"


@click.command()
@click.argument("name", required=False)
@click.option("-o", "--output", metavar="FILE", help="Write the set as .csv, .tsv, .xlsx or .json; - prints CSV.")
@click.option("--download", is_flag=True, help="Download the public files, each checked against its pinned hash.")
def command(name: str | None, output: str | None, download: bool) -> None:
    """List the public data sets, or show the one called NAME with its credits and what cleaning dropped.

    The files are read from the folder that PROPCAST_DATA names, or else from earlier downloads.

    \b
      propcast data --download
      propcast data il-viscosity -o viscosity.csv
      propcast data example -o example.csv
    """
    if output and not name:
        raise click.UsageError("Name the data set to write, as in: propcast data il-viscosity -o viscosity.csv")
    if download:
        _download()
    if name:
        _show(name, output)
    elif not download:
        _list()


def _download() -> None:
    from propcast.datasets.fetch import cache_folder, download
    from propcast.datasets.sources import SOURCES

    for number, file in enumerate(SOURCES, start=1):
        click.echo(f"[{number}/{len(SOURCES)}] {file}", err=True)
        download(file)
    click.echo(f"The public data are in {cache_folder()}.", err=True)


def _list() -> None:
    from propcast.datasets.catalogue import describe, names
    from propcast.datasets.sources import SOURCES

    rows = [[name, describe(name)] for name in names()]
    rows.append([EXAMPLE, "Synthetic table for trying train, compare and tune; needs no download"])
    click.echo(columns(["name", "holds"], rows))
    click.echo("\nSources:")
    for credit in dict.fromkeys(source.credit for source in SOURCES.values()):
        click.echo(f"  {credit}")


def _show(name: str, output: str | None) -> None:
    from propcast.cli.table_options import check_table_output
    from propcast.datasets.catalogue import describe, load, with_units
    from propcast.tables.writer import write_table
    from propcast.training.example import example_table

    check_table_output(output)
    if name == EXAMPLE:
        frame = example_table()
        lines = [f"{name}: {len(frame):,} synthetic rows, not measurements. Columns: {', '.join(frame.columns)}"]
    else:
        dataset = load(name)
        frame = with_units(name, dataset.frame)
        materials = f" of {frame['material'].nunique():,} materials" if "material" in frame else ""
        lines = [f"{name}: {len(frame):,} rows{materials}. {describe(name)}."]
        lines += [f"Credit: {credit}" for credit in dataset.credits]
        lines += [f"Dropped: {count:,} ({rule})" for rule, count in dataset.dropped.items()]
        lines += [f"Set aside: {count:,} ({rule})" for rule, count in dataset.set_aside.items()]
        lines += [f"SHA-256: {sha256} {file}" for file, sha256 in dataset.hashes.items()]
    if output:
        write_table(frame, output)
    click.echo("\n".join(lines), err=output == "-")
