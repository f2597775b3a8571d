"""Lydersen–Joback–Reid against published values, its coverage of salts, and its speed beside thermo's Joback.

Needs the data, in PROPCAST_DATA.
"""

import os
import re
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import figures
import pandas as pd
from thermo.group_contribution.joback import Joback

from propcast.errors import MaterialError
from propcast.materials.critical import critical_properties
from propcast.materials.names import ilthermo
from propcast.physics.critical import INCREMENTS

REFERENCE = Path(os.environ["PROPCAST_DATA"]) / "reference"
TABLE_2_MEANS = {"Tb": 723.93, "Tc": 1005.87}  # K, in the viscosity paper


def speed(save):
    """Each molecule is new to both, so no cache helps."""
    molecules = sorted({s for _, s in ilthermo.entries() if re.fullmatch(r"[CNOcno=#()\d]{3,}", s) and "C" in s})
    estimators = {"propcast": critical_properties, "thermo": lambda smiles: Joback(smiles).estimate(callables=False)}
    seconds = {}
    for name, estimate in estimators.items():
        estimate("CCCCCCCC(C)(C)C(C)O")
        start = time.process_time()
        for smiles in molecules:
            with suppress(ValueError):
                estimate(smiles)
        seconds[name] = time.process_time() - start
    ours, peer = (1000 * total / len(molecules) for total in seconds.values())
    save("molecule", ms=ours, peer_ms=peer)


def published(save):
    table = pd.read_csv(REFERENCE / "des_critical_properties.csv").query("reproduced == 'yes'")
    errors = []
    for acceptor, donor, ratio, *theirs, _ in table.itertuples(index=False):
        ours = critical_properties(f"{acceptor}:{donor} {ratio.replace(';', ':')}")
        errors.append(max(abs(a / b - 1) for a, b in zip((ours.Tc, ours.Pc, ours.omega), theirs, strict=True)))
    save("des", count=len(errors), worst_percent=100 * max(errors))


def coverage(save):
    salts = [smiles for _, smiles in ilthermo.entries() if "+" in smiles and "." in smiles]
    without_metal = [smiles for smiles in salts if not re.search(r"\[[A-Z][a-z]?\+\d?](\.|$)", smiles)]
    save("salts", all=percent_covered(salts), without_metal=percent_covered(without_metal))


def percent_covered(salts):
    missed: Counter[str] = Counter()
    for smiles in salts:
        try:
            critical_properties(smiles)
        except MaterialError as error:
            atoms = re.search(r"no group for (\w+)", str(error))
            missed[atoms[1] if atoms else "too large" if "sizes" in str(error) else "bad structure"] += 1
    print("    missed:", ", ".join(f"{cause} {count}" for cause, count in missed.most_common()))
    return 100 * (1 - missed.total() / len(salts))


def ring_nitrogen(save):
    """Mean Tb and Tc of the viscosity paper's points over those that it prints, for each increment to Tb."""
    liquids = pd.read_csv(REFERENCE / "viscosity_paper_liquids.csv")
    for increment in (68.16, 52.82):
        with patch.dict(INCREMENTS, {"ring >N-": (increment, *INCREMENTS["ring >N-"][1:])}):
            ours = pd.DataFrame([vars(critical_properties(smiles)) for smiles in liquids["smiles"]])
        points = ours.loc[ours.index.repeat(liquids["points"])]
        save(f"increment {increment}", **{name: points[name].mean() / mean for name, mean in TABLE_2_MEANS.items()})


if __name__ == "__main__":
    figures.run("critical_properties", speed, published, coverage, ring_nitrogen)
