"""How many real names resolve, whether any resolves wrongly, and how fast. Needs the data, in PROPCAST_DATA."""

import os
import subprocess
import sys
import time
from collections import Counter
from functools import cache
from pathlib import Path

import pandas as pd

from propcast.errors import MaterialError
from propcast.materials.material import component
from propcast.materials.names import ilthermo, opsin
from propcast.materials.names.chains import STEMS
from propcast.materials.names.compounds import compounds
from propcast.materials.names.naming import ion_name
from propcast.materials.names.spelling import tidy
from propcast.materials.resolver import read_material, resolve

DATA = Path(os.environ["PROPCAST_DATA"])


def drawn(smiles: str) -> str | None:
    try:
        return component(smiles).flat_smiles
    except MaterialError:
        return None


@cache
def by_grammar(name: str) -> str | None:
    """With neither ILThermo's table nor OPSIN."""
    try:
        found = compounds(tidy(name))
    except MaterialError:
        return None
    return found[0].flat_smiles if len(found) == 1 else None


def by_everything(name: str) -> str | None:
    try:
        return read_material(name).flat_smiles
    except MaterialError:
        return None


def by_opsin(name: str) -> str | None:
    smiles = opsin.parse(tidy(name))
    return drawn(smiles) if smiles else None


def score(title: str, pairs: list[tuple[str, str]], read, show_wrong: bool = True) -> None:
    answers = [(name, read(name), drawn(smiles)) for name, smiles in pairs]
    counts = Counter(
        "refused" if ours is None else "right" if ours == theirs else "differ" for _, ours, theirs in answers
    )
    print(f"{title}: {len(pairs)} names, {counts['right']} right ({counts['right'] / len(pairs):.1%}),", end=" ")
    print(f"{counts['refused']} refused, {counts['differ']} differ")
    for name, ours, theirs in answers:
        if show_wrong and ours not in (None, theirs):
            print(f"    {name}\n      read as {ours}\n      listed  {theirs}")


def paper() -> None:
    table = pd.read_csv(DATA / "reference" / "viscosity_paper_liquids.csv")
    for column in ("name_as_printed", "abbreviation_as_printed"):
        score(f"Viscosity paper, {column}", list(zip(table[column], table["smiles"], strict=True)), by_everything)
        print("    refused:", "; ".join(name for name in table[column] if not by_everything(name)))


def salts() -> None:
    pairs = [(name, smiles) for name, smiles in ilthermo.entries() if "+" in smiles and "." in smiles]
    score("ILThermo's salts, grammar alone", pairs, by_grammar)
    score("ILThermo's salts, all steps", pairs, by_everything, show_wrong=False)
    if opsin.is_installed():
        score("ILThermo's salts, OPSIN alone", pairs, by_opsin, show_wrong=False)


def other_groups() -> None:
    """Names as a supplier and a toxicology database type them, without ILThermo's table or OPSIN."""
    supplier = pd.read_csv(DATA / "reference" / "ionic_liquid_cas.csv").dropna()
    toxicity = pd.read_csv(DATA / "il" / "Norm_C.csv")
    for title, names, structures in (
        ("A supplier's names", supplier["name"], supplier["smiles"]),
        ("The same, by CAS number", supplier["cas"], supplier["smiles"]),
        ("The cytotoxicity set's names", toxicity["Name"], toxicity["SMILES"].str.strip()),
    ):
        score(title, list(dict(zip(names[::-1], structures[::-1], strict=True)).items()), by_grammar)


def naming() -> None:
    structures = pd.read_csv(DATA / "il" / "viscosity_P.csv")["Normalized SMILES"].str.replace("@", "").unique()
    ions = {part for smiles in filter(drawn, structures) for part, _ in component(smiles).species if part.charge}
    named = sum(ion_name(ion) != ion.isomeric_smiles for ion in ions)
    print(f"Ions of ILBERT's viscosity set with a name: {named} of {len(ions)}")


def eutectics() -> None:
    tables = [pd.read_csv(DATA / "des" / f"{name}.csv") for name in ("Density", "Viscosity", "Melting_temperature")]
    rows = [row for table in tables for row in table.filter(like="Component#").to_numpy()]
    resolved = sum(all(by_grammar(name) for name in row if isinstance(name, str)) for row in rows)
    print(f"DESignSolvents, grammar alone: {resolved} of {len(rows)} rows ({resolved / len(rows):.1%})")
    melting = tables[-1]
    pairs = {pair for n in "12" for pair in zip(melting[f"Component#{n}"], melting[f"Smiles#{n}"], strict=True)}
    score("DESignSolvents' components with a SMILES, grammar alone", sorted(pairs), by_grammar)


def speed() -> None:
    for name in ("[C4mim][PF6]", "ChCl:urea 1:2"):
        code = (
            "import time, numpy, rdkit.Chem; start = time.process_time(); import propcast;"
            f"propcast.resolve({name!r}); print(time.process_time() - start)"
        )
        seconds = min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(5))
        print(f"First {name!r} in a new process, imports included: {seconds * 1e3:.0f} ms")
    alkyls = [f"{stem}yl" for stem in STEMS[:20]]
    cations = [f"1-{a}-3-{b}imidazolium" for a in alkyls for b in alkyls]
    cations += [f"N-{a}-N-{b}{ring}" for a in alkyls for b in alkyls[:15] for ring in ("pyrrolidinium", "piperidinium")]
    anions = [f"{a}{end}" for a in alkyls for end in (" sulfate", "sulfonate", " carbonate", "trifluoroborate")]
    anions += [f"di{a} phosphate" for a in alkyls]
    names = [f"{cation} {anion}" for cation in cations for anion in anions]
    start = time.process_time()
    for name in names:
        resolve(name)
    print(f"{len(names):,} distinct names: {time.process_time() - start:.1f} s")


if __name__ == "__main__":
    speed()
    paper()
    salts()
    other_groups()
    naming()
    eutectics()
