"""The command line. Each command lives in the module of its name, which is imported only when it runs."""

from importlib import import_module
from typing import Any

import click

from propcast.cli.wording import for_terminal
from propcast.errors import InputError
from propcast.saving import printing
from propcast.version import __version__

COMMANDS = {
    "predict": "Properties of an ionic liquid or a liquid mixture, or of a table of them.",
    "hhv": "Heating values of a solid fuel from its analysis.",
    "resolve": "Show the structure and critical properties behind a name.",
    "sources": "List the papers behind a liquid's values, or give their BibTeX.",
    "dilute": "How much water or solvent brings a liquid within limits.",
    "eutectic": "The eutectic and the phase diagram of two compounds.",
    "screen": "Search for liquids that meet your conditions.",
    "export": "Write a liquid's properties for a simulator.",
    "serve": "Open the local web page.",
    "train": "Fit a model to your own table.",
    "compare": "Rank several methods on your table, on the same folds.",
    "tune": "Search for a method's best settings.",
    "reproduce": "Rerun one of the three papers on public data.",
    "models": "Show the models' data, domains and scores, or rebuild them.",
    "data": "List the public data sets, or write one as a table.",
}


class Commands(click.Group):
    """Loads commands on demand, and turns errors about input into one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"propcast.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with printing():
                return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(for_terminal(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="propcast")
def main() -> None:
    """Properties of ionic liquids, deep eutectic solvents and solid fuels, with 90 % intervals."""
