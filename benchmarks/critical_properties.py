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

import pandas as pd
from thermo.group_contribution.joback import Joback

from propcast.errors import MaterialError
from propcast.materials.critical import critical_properties
from propcast.materials.names import ilthermo
from propcast.physics.critical import INCREMENTS

REFERENCE = Path(os.environ["PROPCAST_DATA"]) / "reference"
# Table 2 of the viscosity paper
TABLE_2 = pd.DataFrame(
    {
        "molar_mass": (201.22, 515.13, 346.65),
        "Tb": (410.77, 1130.30, 723.93),
        "Tc": (520.06, 1534.63, 1005.87),
        "Pc": (2.63, 57.60, 22.29),
        "Vc": (550.65, 2573.60, 992.83),
    },
    index=["min", "max", "mean"],
)


def speed() -> None:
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
    each = ", ".join(f"{name} {total / len(molecules) * 1e6:.0f} µs" for name, total in seconds.items())
    print(
        f"{len(molecules)} neutral molecules, each: {each}; {seconds['thermo'] / seconds['propcast']:.1f}× (target 2×)"
    )


def published() -> None:
    table = pd.read_csv(REFERENCE / "des_critical_properties.csv").query("reproduced == 'yes'")
    errors = []
    for acceptor, donor, ratio, *theirs, _ in table.itertuples(index=False):
        ours = critical_properties(f"{acceptor}:{donor} {ratio.replace(';', ':')}")
        errors.append(max(abs(a / b - 1) for a, b in zip((ours.Tc, ours.Pc, ours.omega), theirs, strict=True)))
    print(f"Published DESs: {sum(e <= 0.002 for e in errors)} of {len(errors)} within 0.2 %; worst {max(errors):.3%}")


def coverage() -> None:
    salts = [smiles for _, smiles in ilthermo.entries() if "+" in smiles and "." in smiles]
    _coverage("salts", salts)
    _coverage(
        "salts that have no bare metal cation", [s for s in salts if not re.search(r"\[[A-Z][a-z]?\+\d?](\.|$)", s)]
    )


def _coverage(title: str, salts: list[str]) -> None:
    missed: Counter[str] = Counter()
    for smiles in salts:
        try:
            critical_properties(smiles)
        except MaterialError as error:
            atoms = re.search(r"no group for (\w+)", str(error))
            missed[atoms[1] if atoms else "too large" if "sizes" in str(error) else "bad structure"] += 1
    print(f"ILThermo's {len(salts)} {title}: {1 - missed.total() / len(salts):.1%} covered (target 95 %)")
    print("    missed:", ", ".join(f"{cause} {count}" for cause, count in missed.most_common()))


def ring_nitrogen() -> None:
    liquids = pd.read_csv(REFERENCE / "viscosity_paper_liquids.csv")
    print(f"\nThe viscosity paper's Table 2\n{TABLE_2}")
    for increment in (68.16, 52.82):
        with patch.dict(INCREMENTS, {"ring >N-": (increment, *INCREMENTS["ring >N-"][1:])}):
            ours = pd.DataFrame([vars(critical_properties(smiles)) for smiles in liquids["smiles"]])[TABLE_2.columns]
        points = ours.loc[ours.index.repeat(liquids["points"])]
        print(f"\nWith ΔTb = {increment} K for ring >N-\n{points.agg(['min', 'max', 'mean']).round(2)}")


if __name__ == "__main__":
    speed()
    published()
    coverage()
    ring_nitrogen()
