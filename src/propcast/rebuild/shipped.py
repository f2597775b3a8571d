"""Rebuilding the shipped files: which recipe makes which, in what order, and how an interrupted run goes on."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from propcast.datasets.cache import code_version
from propcast.errors import import_extra
from propcast.learn.parallel import Workers
from propcast.properties import PROPERTIES, find_property

JOURNAL = ".rebuilt"
_NEEDS = {"phases": "torch", "solutes": "chemicals"}  # from the extra "rebuild"


class Step(NamedTuple):
    """`rebuild(folder, *arguments)` of a module in this package. It may use the files of earlier stages."""

    stage: int
    module: str
    arguments: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join([self.module, *self.arguments])


def steps_for(names: Sequence[str]) -> list[Step]:
    """The steps that make the models of these names, and then their sources, in order."""
    steps: set[Step] = set()
    for kind, _, name in (name.partition("-") for name in names):
        if kind == "il":
            property = find_property(name)
            steps.add(Step(int(bool(property.informed_by)), "liquids", (kind, property.name)))
            cited = [property]
        elif kind == "mixture":
            steps |= {Step(2, "mixtures"), Step(0, "formers")}
            cited = [property for property in PROPERTIES.values() if property.mixing]
        elif kind == "phases":
            steps.add(Step(2, f"phases.{name}"))
            cited = [property for property in PROPERTIES.values() if property.thermoml_solid]
        elif kind == "solute":
            steps.add(Step(3, "solutes"))
            cited = [property for property in PROPERTIES.values() if property.with_solute]
        else:
            steps.add(Step(0, "fuel"))
            cited = []
        steps |= {Step(4, "sources", (property.name,)) for property in cited}
    return sorted(steps)


def rebuild(folder: Path, names: Sequence[str], workers: Workers, say: Callable[[str], None]) -> None:
    """Fit the models of these names again, in place. Steps that an interrupted run of the same code did are skipped."""
    journal, version = folder / JOURNAL, code_version("**/*.py")
    noted = journal.read_text(encoding="utf-8").splitlines() if journal.exists() else []
    waiting = [step for step in steps_for(names) if f"{version} {step}" not in noted]
    for package in sorted({_NEEDS.get(step.module.partition(".")[0], "") for step in waiting} - {""}):
        import_extra(package, "rebuild")
    for _, stage in groupby(waiting, key=lambda step: step.stage):
        steps = list(stage)
        say(f"Fitting: {', '.join(map(str, steps))} …")
        workers.map(partial(_run, folder, version), steps)
    journal.unlink(missing_ok=True)


def _run(folder: Path, version: str, step: Step) -> None:
    import_module(f"propcast.rebuild.{step.module}").rebuild(folder, *step.arguments)
    with (folder / JOURNAL).open("a", encoding="utf-8") as journal:
        journal.write(f"{version} {step}\n")
