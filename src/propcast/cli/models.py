"""propcast models: what each model was fitted to, where it holds and how well it scores."""

import json
import textwrap
from functools import partial
from pathlib import Path
from typing import Any

import click

from propcast.cli.table_options import json_option

SHOWN = ("property", "unit", "domain", "scores", "data", "credits")
SHARED_PART = "mixture-components"  # of all the mixture models, and no model itself


@click.command()
@click.argument("names", nargs=-1)
@json_option
@click.option("--rebuild", is_flag=True, help="First fit the shipped models again from the public data, in place.")
@click.option("--jobs", type=int, default=1, show_default=True, help="Fits to run at once; -1 for one a core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run them on this Dask cluster, whose workers share this folder.")
def command(names: tuple[str, ...], as_json: bool, rebuild: bool, jobs: int, scheduler: str | None) -> None:
    """Show each model's data, domain, held-out scores and credits.

    NAMES are model files, or parts of the shipped models' names, such as viscosity, mixture or hhv. Default: all.
    A rebuild that was interrupted goes on where it stopped.
    """
    from propcast.loading import load
    from propcast.model_file import SHIPPED

    paths = [path for name in names or [""] for path in _find(name, SHIPPED)]
    if rebuild:
        from propcast.learn.parallel import Workers
        from propcast.rebuild import shipped

        if foreign := [path for path in paths if path.parent != SHIPPED]:
            raise click.UsageError(f"Only shipped models can be rebuilt, not {foreign[0]}.")
        with Workers(jobs, scheduler) as workers:
            shipped.rebuild(SHIPPED, [path.stem for path in paths], workers, partial(click.echo, err=True))
    headers = {path.stem: load(path).header for path in paths}
    described = {name: {part: header[part] for part in SHOWN if part in header} for name, header in headers.items()}
    click.echo(json.dumps(described, indent=1) if as_json else "\n\n".join(_text(*item) for item in described.items()))


def _find(name: str, shipped: Path) -> list[Path]:
    if name.endswith(".propcast") or Path(name).is_file():
        return [Path(name)]
    models = [path for path in sorted(shipped.glob("*.propcast")) if path.stem != SHARED_PART]
    if found := [path for path in models if name.lower().replace("_", "-") in path.stem]:
        return found
    raise click.UsageError(f"There is no model {name!r}. The shipped ones are {', '.join(p.stem for p in models)}.")


def _text(name: str, model: dict[str, Any]) -> str:
    sections = {
        "Domain": [f"{label}: {text}" for label, text in model["domain"].items()],
        "Held-out scores": [
            f"{label}: {score:.3g}" if isinstance(score, float) else f"{label}: {score}"
            for label, score in model["scores"].items()
        ],
        "Data": [f"{file} (SHA-256 {digest[:12]}…)" for file, digest in model["data"].items()],
        "Credits": model["credits"],
    }
    lines = [f"{name}: {model['property']}" + f", in {model['unit']}" * (model["unit"] not in ("", "1"))]
    for title, entries in sections.items():
        lines += [f"  {title}"] * bool(entries)
        lines += [textwrap.fill(entry, 110, initial_indent=" " * 4, subsequent_indent=" " * 6) for entry in entries]
    return "\n".join(lines)
