"""How many real names resolve, whether any resolves wrongly, and how fast. Needs the data, in PROPCAST_DATA."""

import os
import time
from collections import Counter
from functools import cache
from pathlib import Path

import figures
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


def score(pairs, read, show_wrong=True):
    answers = [(name, read(name), drawn(smiles)) for name, smiles in pairs]
    counts = Counter(
        "refused" if ours is None else "right" if ours == theirs else "differ" for _, ours, theirs in answers
    )
    for name, ours, theirs in answers:
        if show_wrong and ours not in (None, theirs):
            print(f"    {name}\n      read as {ours}\n      listed  {theirs}")
    return {"names": len(answers)} | {outcome: counts[outcome] for outcome in ("right", "refused", "differ")}


def paper(save):
    table = pd.read_csv(DATA / "reference" / "viscosity_paper_liquids.csv")
    for form in ("name", "abbreviation"):
        save(form, **score(zip(table[f"{form}_as_printed"], table["smiles"], strict=True), by_everything))


def salts(save):
    pairs = [(name, smiles) for name, smiles in ilthermo.entries() if "+" in smiles and "." in smiles]
    save("grammar", **score(pairs, by_grammar))
    save("all steps", **score(pairs, by_everything, show_wrong=False))
    if opsin.is_installed():
        save("opsin", **score(pairs, by_opsin, show_wrong=False))


def collections(save):
    """Names as a supplier and a toxicology database type them, without ILThermo's table or OPSIN."""
    supplier = pd.read_csv(DATA / "reference" / "ionic_liquid_cas.csv").dropna()
    toxicity = pd.read_csv(DATA / "il" / "Norm_C.csv")
    for title, names, structures in (
        ("supplier", supplier["name"], supplier["smiles"]),
        ("cas", supplier["cas"], supplier["smiles"]),
        ("cytotoxicity", toxicity["Name"], toxicity["SMILES"].str.strip()),
    ):
        save(title, **score(dict(zip(names[::-1], structures[::-1], strict=True)).items(), by_grammar))


def naming(save):
    structures = pd.read_csv(DATA / "il" / "viscosity_P.csv")["Normalized SMILES"].str.replace("@", "").unique()
    ions = {part for smiles in filter(drawn, structures) for part, _ in component(smiles).species if part.charge}
    named = sum(ion_name(ion) != ion.isomeric_smiles for ion in ions)
    save("ions", named=named, ions=len(ions))


def eutectics(save):
    tables = [pd.read_csv(DATA / "des" / f"{name}.csv") for name in ("Density", "Viscosity", "Melting_temperature")]
    rows = [row for table in tables for row in table.filter(like="Component#").to_numpy()]
    resolved = sum(all(by_grammar(name) for name in row if isinstance(name, str)) for row in rows)
    save("rows", resolved=resolved, rows=len(rows))
    melting = tables[-1]
    pairs = {pair for n in "12" for pair in zip(melting[f"Component#{n}"], melting[f"Smiles#{n}"], strict=True)}
    save("components", **score(sorted(pairs), by_grammar))


def speed(save):
    alkyls = [f"{stem}yl" for stem in STEMS[:20]]
    cations = [f"1-{a}-3-{b}imidazolium" for a in alkyls for b in alkyls]
    cations += [f"N-{a}-N-{b}{ring}" for a in alkyls for b in alkyls[:15] for ring in ("pyrrolidinium", "piperidinium")]
    anions = [f"{a}{end}" for a in alkyls for end in (" sulfate", "sulfonate", " carbonate", "trifluoroborate")]
    anions += [f"di{a} phosphate" for a in alkyls]
    names = [f"{cation} {anion}" for cation in cations for anion in anions]
    start = time.process_time()
    for name in names:
        resolve(name)
    save("distinct", names=len(names), s=time.process_time() - start)


if __name__ == "__main__":
    figures.run("names", speed, paper, salts, collections, naming, eutectics)
