"""Phase equilibria: where mixtures freeze, where they split, and where they were measured as one liquid."""

from dataclasses import replace

import numpy as np
import pandas as pd

from propcast.datasets import catalogue, eutectics, thermoml, tidy
from propcast.datasets.audit.laboratories import sound
from propcast.datasets.audit.transitions import glass_from_viscosity
from propcast.datasets.cache import cached, code_version
from propcast.datasets.conversions import COMPONENTS, FRACTIONS
from propcast.datasets.dataset import Dataset, read_sheet
from propcast.datasets.fetch import file_hash
from propcast.liquids.measurements import Measurements
from propcast.materials.material import component, in_order
from propcast.materials.system import State, System
from propcast.physics.curves import P_AMBIENT
from propcast.properties import MELTING_POINT, PROPERTIES

DIAGRAMS = "des/liquidus.xlsx"
FILES = [thermoml.FILE, eutectics.MELTING, DIAGRAMS]
COLUMNS = [*COMPONENTS, *FRACTIONS, "T", "doi"]
HIGHEST_PRESSURE = 0.5  # MPa
UNDETECTED, LIKE_RATIO = 1e-4, 0.2  # mole fractions
_SOLUBILITIES = ("Mole fraction", "Mass fraction", "Molality, mol/kg", "Mass ratio of solute to solvent")

# Textbook melting points, in K, of everyday solvents and salts that the public files lack or misprint.
_TEXTBOOK = {
    "CC(C)=O": 178.5, "CCC(C)=O": 186.5, "CCOC(C)=O": 189.6, "COC(C)=O": 175, "CCCCOC(C)=O": 196, "CC(C)CO": 171,
    "CCC(C)O": 185, "CC(C)CCO": 156, "ClCCl": 178, "ClCCCl": 237.5, "Clc1ccccc1": 228, "CCOCC": 157, "COCCO": 188,
    "COC(C)(C)C": 164.5, "c1ccncc1": 231.5, "O=S1(=O)CCCC1": 301.6, "Cc1ccccc1C": 248, "Cc1cccc(C)c1": 225.3,
    "CCc1ccccc1": 178.2, "CCCCC": 143.4, "CCCCCCCCC": 219.7, "CC(C)CC(C)(C)C": 165.8, "Nc1ccccc1": 267.1,
    "OCCCO": 245.5, "C1CCOC1": 164.8, "[Li+].[Cl-]": 883, "[Li+].[Br-]": 823, "[Na+].[Cl-]": 1074,
    "[K+].[Cl-]": 1044, "[Cs+].[Cl-]": 919, "[Mg+2].[Cl-].[Cl-]": 987, "[Ca+2].[Cl-].[Cl-]": 1048,
    "[Na+].O=[N+]([O-])[O-]": 580, "[K+].O=[N+]([O-])[O-]": 607, "[Na+].CC(=O)[O-]": 601, "Cl[Al](Cl)Cl": 466,
    "[K+].[K+].O=C([O-])[O-]": 1171, "[Na+].[Na+].O=S(=O)([O-])[O-]": 1157,
}  # fmt: skip


def credited() -> Dataset:
    """The credits and hashes of the files that these tables come from."""
    return Dataset.from_files(pd.DataFrame(), FILES, {})


def eutectic_liquidus() -> Measurements:
    """The melting points of DESs."""
    return catalogue.load("des-melting-point").measurements


def glass_transitions() -> pd.Series:
    """For each melting point of a DES, the Tg in K that the viscosity gives at the nearest like ratio, or NaN."""
    glass = glass_from_viscosity(sound(catalogue.load("des-viscosity").frame)).rename("Tg").reset_index()
    melting = catalogue.load("des-melting-point").frame.reset_index(drop=True)

    def placed(rows: pd.DataFrame) -> pd.DataFrame:
        found = tidy.materials(rows)
        return rows.assign(parts=[m.components for m in found], x=[np.array(m.mole_fractions) for m in found])

    pairs = placed(melting).reset_index().merge(placed(glass), on="parts")
    pairs["apart"] = (pairs["x_x"] - pairs["x_y"]).map(lambda step: np.abs(step).max())
    nearest = pairs[pairs["apart"] <= LIKE_RATIO].sort_values("apart").drop_duplicates("index")
    return nearest.set_index("index")["Tg"].reindex(melting.index)


def other_liquidus(size: int = 2) -> Measurements:
    """ThermoML's other points at which a liquid of `size` components is saturated with a crystal."""
    rows = _settled(thermoml.rows("Solid-liquid equilibrium temperature, K", *_SOLUBILITIES))
    rows = rows[rows["phases"].str.fullmatch("Crystal[^;]*;Liquid( mixture 1)?") & (rows["size"] == size)]
    repeated = rows["doi"].isin({doi for row in catalogue.load("des-melting-point").frame["sources"] for doi in row})
    rows = rows[~repeated & rows["T"].between(*MELTING_POINT.plausible)]
    systems, system, x = systems_in(rows)
    series, papers = pd.factorize(rows["doi"])
    blank = np.full(len(rows), "", object)
    state = State(np.full(len(rows), np.nan), np.full(len(rows), P_AMBIENT), x, blank)
    sources, doubtful = tidy.cited(papers)[series], np.zeros(len(rows), bool)
    return Measurements(MELTING_POINT, systems, system, state, rows["T"].to_numpy(), series, sources, doubtful, blank)


def liquidus() -> Measurements:
    """All that the liquidus model learns from: the rows of `eutectic_liquidus`, then those of `other_liquidus`."""
    first, second = eutectic_liquidus(), other_liquidus()
    numbers = {system: number for number, system in enumerate(dict.fromkeys([*first.systems, *second.systems]))}
    system = np.concatenate([np.array([numbers[s] for s in part.systems])[part.system] for part in (first, second)])
    x = np.vstack([np.pad(p.state.x, ((0, 0), (0, len(FRACTIONS) - p.state.x.shape[1]))) for p in (first, second)])
    second = replace(second, series=second.series + first.series.max() + 1)
    T, P, solute = (np.r_[getattr(first.state, name), getattr(second.state, name)] for name in ("T", "P", "solute"))
    columns = ("value", "series", "sources", "doubtful", "set_aside")
    joined = (np.r_[getattr(first, name), getattr(second, name)] for name in columns)
    return Measurements(MELTING_POINT, list(numbers), system, State(T, P, x, solute), *joined)


def fusion() -> pd.DataFrame:
    """By SMILES, the median melting point `T` (K), its `scatter` in ln T, and the enthalpy of fusion `H` (J/mol)."""
    points = pd.concat([catalogue.load(f"{kind}-melting-point").frame for kind in ("molecule", "il")])
    log_T = np.log(points[points["set_aside"] == ""].set_index("material")["value"]).groupby(level=0)
    scatter = log_T.quantile(0.75) - log_T.quantile(0.25)
    rows = thermoml.rows("Molar enthalpy of transition or fusion, kJ/mol")
    rows = rows[(rows["size"] == 1) & rows["phases"].str.contains("Crystal.*Liquid") & (rows["value"] > 0)]
    sheet, enthalpies = read_sheet(DIAGRAMS, "DES_init_update"), [rows.set_index("c1")["value"]]
    for place in (1, 2):
        listed = sheet[[f"Smiles {place}", f"Fusion enthalpy (H{place}), kJ/mol"]].dropna().drop_duplicates()
        found = [(tidy.compound(smiles), H) for smiles, H in listed.to_numpy()]
        enthalpies.append(pd.Series({part.smiles: H for part, H in found if part}))
    H = 1000 * pd.concat(enthalpies).groupby(level=0).median()
    T = pd.Series({component(smiles).smiles: T for smiles, T in _TEXTBOOK.items()}).combine_first(
        np.exp(log_T.median())
    )
    return T.to_frame("T").assign(scatter=scatter, H=H).fillna({"scatter": 0})


def binodals() -> pd.DataFrame:
    """Compositions of a liquid that is saturated with a second liquid.

    Where a ternary's row lacks a component, it is of the other two only if it is one end of their tie line. Otherwise
    the second liquid may be made of the missing one, which is kept as a trace.
    """
    rows = _settled(thermoml.rows("Liquid-liquid equilibrium temperature, K", *_SOLUBILITIES))
    rows = rows[rows["phases"] == "Liquid mixture 1;Liquid mixture 2"]
    missing = rows[FRACTIONS].eq(0) & rows[COMPONENTS].ne("").to_numpy()
    edges = rows.groupby(["doi", *COMPONENTS, "T", missing.to_numpy() @ [1, 2, 4]])["phase"]
    tie_line = edges.transform("nunique").eq(2) & edges.transform("size").eq(2)
    x = rows[FRACTIONS].mask(missing & ~tie_line.to_numpy()[:, None], UNDETECTED)
    return rows.assign(**x.div(x.sum(axis=1), axis=0))[COLUMNS]


def infinite_dilution() -> pd.DataFrame:
    """Activity coefficients, as `value`, of a trace of c1 in c2."""
    rows = thermoml.rows("Activity coefficient")
    rows = rows[(rows["size"] == 2) & (rows["c1"] != "") & (rows["c2"] != "") & (rows["value"] > 0)]
    first, second = (rows[(rows["about"] == place) & (rows[f"x{place}"] == 0)] for place in (1, 2))
    both = pd.concat([first, second.rename(columns={"c1": "c2", "c2": "c1"})], ignore_index=True)
    return both.dropna(subset="T")[[*COLUMNS, "value"]]


def one_liquid() -> pd.DataFrame:
    """States at which a property of a mixture was measured as that of one liquid."""
    properties = [each for each in PROPERTIES.values() if each.mixing]

    def gathered() -> pd.DataFrame:
        frames = [_settled(thermoml.liquid_rows(each)) for each in properties]
        frames = [rows[~rows["phases"].str.contains("mixture")][COLUMNS] for rows in frames]
        names = {f"des-{each.name.replace('_', '-')}" for each in properties} & set(catalogue.names())
        frames += [as_rows(catalogue.load(name).measurements) for name in sorted(names)]
        return pd.concat(frames, ignore_index=True).round({"T": 0}).drop_duplicates(COLUMNS[:-1])

    key = [*map(file_hash, FILES), code_version("datasets/phases.py", "datasets/thermoml.py", *tidy.CODE)]
    return cached("one-liquid", [*key, *(each.name for each in properties)], gathered)


def as_rows(measured: Measurements) -> pd.DataFrame:
    """The states of mixtures of up to three components, in the columns of the other tables here."""
    width, measured = len(COMPONENTS), measured[measured.state.x[:, len(COMPONENTS) :].sum(axis=1) == 0]
    smiles = np.array([([part.smiles for part in s.components] + [""] * width)[:width] for s in measured.systems])
    x = np.pad(measured.state.x, ((0, 0), (0, width)))[:, :width]
    T = measured.value if measured.property.scalar else measured.state.T
    columns = [*smiles[measured.system].T, *x.T, T, [row[0] for row in measured.sources]]
    return pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)))


def systems_in(rows: pd.DataFrame) -> tuple[list[System], np.ndarray, np.ndarray]:
    """The systems of a table, each row's number among them, and its mole fractions in the order of that system."""
    listed, distinct = pd.MultiIndex.from_frame(rows[COMPONENTS].where(rows[FRACTIONS].to_numpy() > 0, "")).factorize()
    numbers: dict[System, int] = {}
    system, moves = np.zeros(len(distinct), np.intp), np.zeros((len(distinct), len(COMPONENTS), len(COMPONENTS)))
    for row, structures in enumerate(distinct):
        parts = {place: component(smiles) for place, smiles in enumerate(structures) if smiles}
        ordered = in_order(set(parts.values()))
        system[row] = numbers.setdefault(System(ordered), len(numbers))
        moves[row, list(parts), list(map(ordered.index, parts.values()))] = 1
    return list(numbers), system[listed], np.einsum("ni,nij->nj", rows[FRACTIONS].fillna(0).to_numpy(), moves[listed])


def _settled(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows of mixtures near ambient pressure whose components, composition and T are known."""
    named = (rows[COMPONENTS] != "").sum(axis=1) == rows["size"]
    mixed = ((rows[FRACTIONS] > 0).sum(axis=1) > 1) & ~(rows[FRACTIONS] < 0).any(axis=1)
    return rows[named & mixed & rows["T"].notna() & ~(rows["P"] > HIGHEST_PRESSURE)]
