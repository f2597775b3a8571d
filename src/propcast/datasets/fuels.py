"""Public analyses of solid fuels with their measured heating values: wt % and MJ/kg, all of the dry fuel."""

import json
import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from propcast.datasets.dataset import Dataset, drop, read_sheet
from propcast.datasets.fetch import fetch
from propcast.fuels.sums import TOLERANCE
from propcast.physics.heating_value import FORMULAS, by_formula, mason_gandhi

BINNS = "fuel/HHV.xlsx"
PROXIMATE_BOOK, ULTIMATE_BOOK = "fuel/BiomassDataSetProximate.xlsx", "fuel/BiomassDataSetUltimate.xlsx"
PROXIMATE_CSV, ULTIMATE_CSV = "fuel/proximate.csv", "fuel/ultimate.csv"
PHYLLIS_NAMES = "fuel/phyllis2_names.json"
ELEMENTS = ["C", "H", "N", "S", "O"]
BLOCK_SIZE = 50
SAME = 0.051  # two copies of one value differ by less, even if one was rounded
UNCLASSIFIED = "unclassified"
CLASSES = {"grassplant": "grass", "marinebiomass": "algae", "msw+rdf": "MSW and RDF", "straw (stalk/cob/ear)": "straw"}
TORREFIED = "torrefied material"
# A run of so many neighbouring records, each within so many MJ/kg of one formula, was calculated by it.
CALCULATED_RUNS = {3: 0.015, 4: 0.055}


def ultimate() -> Dataset:
    """Ultimate analyses and ash. A `block` holds neighbouring records, which tend to come from one study."""
    frame = read_sheet(BINNS, header=1, usecols="A:J")
    frame.columns = ["sample", "link", "class", "ash", "C", "H", "O", "N", "S", "HHV"]
    frame["class"] = frame["class"].str.lower().replace(CLASSES)
    record = frame["link"].str.extract(r"phyllis\D*(\d+)")[0].astype(float)
    in_paper = frame["link"] + " " + (frame["sample"] // BLOCK_SIZE).astype(str)
    frame["block"] = in_paper.where(record.isna(), "Phyllis2 " + (record // BLOCK_SIZE).map("{:.0f}".format))
    listed = json.loads(fetch(PHYLLIS_NAMES).read_text(encoding="utf-8"))
    frame["name"] = record.map({entry["sample_id"]: _described(entry["taxonomy_path"]) for entry in listed}).fillna("")
    frame["calculated"] = calculated(frame.loc[record.sort_values(kind="stable").index])
    dropped: dict[str, int] = {}
    frame = drop(frame, _misses_100(frame[[*ELEMENTS, "ash"]]), f"sum misses 100 % by over {TOLERANCE:g}", dropped)
    frame = drop(frame, frame[["C", "H", "N", "HHV"]].round(2).duplicated(), "repeats C, H, N and HHV", dropped)
    columns = ["sample", "class", "block", "name", *ELEMENTS, "ash", "HHV", "calculated"]
    return Dataset.from_files(frame[columns], [BINNS, PHYLLIS_NAMES], dropped)


def proximate() -> Dataset:
    """Proximate analyses, most with an ultimate analysis too.

    A fuel that is also in `ultimate` has the same `sample`, `class` and `block`, so that folds can keep it together.
    """
    frame, dropped = _compilations(), dict[str, int]()
    frame = drop(frame, _misses_100(frame[["VM", "FC", "ash"]]), f"sum misses 100 % by over {TOLERANCE:g}", dropped)
    frame = frame.sort_values("C", key=pd.isna, kind="stable")  # of two copies, the one with both analyses stays
    repeated = frame[["VM", "ash", "HHV"]].round(1).duplicated()
    frame = drop(frame, repeated, "repeats VM, ash and HHV to 0.1", dropped).sort_index()
    files = [PROXIMATE_BOOK, ULTIMATE_BOOK, PROXIMATE_CSV, ULTIMATE_CSV, BINNS]
    return Dataset.from_files(_identify(frame, ultimate().frame), files, dropped)


def both() -> Dataset:
    """The fuels of `proximate` that have both analyses."""
    whole = proximate()
    dropped = dict(whole.dropped)
    frame = drop(whole.frame, whole.frame["C"].isna(), "no ultimate analysis", dropped)
    return Dataset(frame.reset_index(drop=True), whole.credits, whole.hashes, dropped)


def named() -> Dataset:
    """The fuels of `ultimate`, with VM and FC where `proximate` has them, and then the others of `proximate`.

    `fuel` is each one's name in the `vocabulary`, and `compiled` marks those that `ultimate` lacks.
    """
    first, second = ultimate(), proximate()
    frame, others = first.frame.copy(), second.frame
    same_ash = (others["ash"] - others["sample"].map(frame.set_index("sample")["ash"])).abs() < SAME
    twins = others[same_ash].drop_duplicates("sample")
    others = others.drop(twins.index).assign(**{"class": _class_by_file})
    twins = twins.set_index("sample").reindex(frame["sample"]).set_axis(frame.index)
    frame[["VM", "FC"]] = twins[["VM", "FC"]]
    frame["name"] = frame["name"].where(frame["name"] != "", twins["name"]).fillna("")
    frame["calculated"] |= twins["calculated"].eq(True)
    others.loc[_misses_100(others[[*ELEMENTS, "ash"]]), ELEMENTS] = np.nan
    frame = pd.concat([frame.assign(compiled=False), others.assign(compiled=True)], ignore_index=True)
    credits = list(dict.fromkeys(first.credits + second.credits))
    return Dataset(frame.assign(fuel=_labels(frame)), credits, first.hashes | second.hashes, first.dropped)


def vocabulary() -> pd.DataFrame:
    """The fuels that are known by name, each with its `parent` and `synonyms`. The list is model-labelled.

    A record is of the first fuel whose `pattern` is in its "class: name", and whose range of ash-free carbon fits.
    """
    return pd.read_csv(Path(__file__).with_name("fuel_names.csv")).fillna({"parent": "", "synonyms": ""})


def calculated(records: pd.DataFrame) -> pd.Series:
    """Which heating values come from a published formula, not from a calorimeter. Records are in their source's order.

    One value in twenty matches a formula by chance, so only runs of differing values count.
    """
    analyses = records.reindex(columns=[*ELEMENTS, "ash", "VM", "FC"])
    formulas = [by_formula(name, analyses) for name in FORMULAS]
    formulas.append(mason_gandhi(*(analyses[part] for part in (*ELEMENTS, "ash"))))
    found = np.zeros(len(records), dtype=bool)
    for length, tolerance in CALCULATED_RUNS.items():
        differ = records["HHV"].rolling(length).std() > 2 * tolerance
        for values in formulas:
            ends = differ & ((records["HHV"] - values).abs().rolling(length, min_periods=length).max() < tolerance)
            found |= np.convolve(ends, np.ones(length))[length - 1 :] > 0
    return pd.Series(found, records.index)


def _described(path: list[str]) -> str:
    return f"{' > '.join(path[:-1])} {path[-1].partition(' (#')[0]}".lower()


def _labels(frame: pd.DataFrame) -> pd.Series:
    # Gases and oils that came without a name are told from coals by their hydrogen.
    text = frame["class"].replace(UNCLASSIFIED, "").str.lower() + ": " + frame["name"]
    text = text.where(~(frame["H"] > 7.5), text + " hydrogen-rich")
    carbon, labels = frame["C"] / (1 - frame["ash"] / 100), pd.Series("", frame.index)
    for fuel in vocabulary().dropna(subset="pattern").itertuples():
        fits = (
            text.map(re.compile(fuel.pattern).search).notna()
            & ~(carbon < fuel.carbon_from)
            & ~(carbon >= fuel.carbon_to)
        )
        labels[fits & (labels == "")] = fuel.name
    return labels


def _compilations() -> pd.DataFrame:
    # The workbooks' other sheets repeat these or, through Qian2016, hold calculated heating values.
    nhuchhen = read_sheet(PROXIMATE_BOOK, "NhuchhenS2").rename(columns={"Unnamed: 0": "Biomass"})
    halves = [read_sheet(PROXIMATE_BOOK, "GhugareS1"), read_sheet(ULTIMATE_BOOK, "GhugareS2")]
    left, right = (half.assign(Biomass=half["Biomass"].str.strip().str.lower()) for half in halves)
    ghugare = left.merge(right.drop_duplicates(["Biomass", "HHV"]), how="left", on=["Biomass", "HHV"])
    aligned = pd.read_csv(fetch(PROXIMATE_CSV)).join(pd.read_csv(fetch(ULTIMATE_CSV))[ELEMENTS])
    frame = pd.concat([nhuchhen, ghugare, aligned], ignore_index=True).rename(columns={"ASH": "ash"})
    frame = frame.assign(name=frame["Biomass"].fillna("").str.strip().str.lower(), calculated=calculated(frame))
    return frame[["name", *ELEMENTS, "ash", "VM", "FC", "HHV", "calculated"]]


def _identify(frame: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """Add `sample`, `class` and `block`: those of the known fuel with the same HHV and carbon or ash, or new ones."""

    def same(column: str) -> np.ndarray:
        return np.abs(frame[column].to_numpy()[:, None] - known[column].to_numpy()) < SAME

    agreement = same("HHV") * (2 * same("C") + same("ash"))
    twins = known.iloc[agreement.argmax(axis=1)].set_axis(frame.index)
    new = {
        "sample": known["sample"].max() + 1 + frame.index,
        "class": _class_by_file(frame),
        "block": "compilation " + (frame.index // (BLOCK_SIZE // 5)).astype(str),
    }
    labels = {name: twins[name].where(agreement.any(axis=1), other) for name, other in new.items()}
    return pd.DataFrame(labels).join(frame)


def _class_by_file(frame: pd.DataFrame) -> np.ndarray:
    """The compilations state no class, but those without names are of torrefaction."""
    return np.where(frame["name"] == "", TORREFIED, UNCLASSIFIED)


def _misses_100(contents: pd.DataFrame) -> pd.Series:
    return (contents.sum(axis=1) - 100).abs() > TOLERANCE


SETS: dict[str, Callable[[], Dataset]] = {"fuel-ultimate": ultimate, "fuel-proximate": proximate, "fuel-both": both}
