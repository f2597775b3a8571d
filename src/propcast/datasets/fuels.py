"""Public analyses of solid fuels with their measured heating values: wt % and MJ/kg, all of the dry fuel."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from propcast.datasets.dataset import Dataset, drop, read_sheet
from propcast.datasets.fetch import fetch
from propcast.fuels.sums import TOLERANCE

BINNS = "fuel/HHV.xlsx"
PROXIMATE_BOOK, ULTIMATE_BOOK = "fuel/BiomassDataSetProximate.xlsx", "fuel/BiomassDataSetUltimate.xlsx"
PROXIMATE_CSV, ULTIMATE_CSV = "fuel/proximate.csv", "fuel/ultimate.csv"
ELEMENTS = ["C", "H", "N", "S", "O"]
BLOCK_SIZE = 50
UNCLASSIFIED = "unclassified"
CLASSES = {"grassplant": "grass", "marinebiomass": "algae", "msw+rdf": "MSW and RDF", "straw (stalk/cob/ear)": "straw"}


def ultimate() -> Dataset:
    """Ultimate analyses and ash. A `block` holds neighbouring records, which tend to come from one study."""
    frame = read_sheet(BINNS, header=1, usecols="A:J")
    frame.columns = ["sample", "link", "class", "ash", "C", "H", "O", "N", "S", "HHV"]
    frame["class"] = frame["class"].str.lower().replace(CLASSES)
    record = frame["link"].str.extract(r"phyllis\D*(\d+)")[0].astype(float)
    in_paper = frame["link"] + " " + (frame["sample"] // BLOCK_SIZE).astype(str)
    frame["block"] = in_paper.where(record.isna(), "Phyllis2 " + (record // BLOCK_SIZE).map("{:.0f}".format))
    dropped: dict[str, int] = {}
    frame = drop(frame, _misses_100(frame[[*ELEMENTS, "ash"]]), f"sum misses 100 % by over {TOLERANCE:g}", dropped)
    frame = drop(frame, frame[["C", "H", "N", "HHV"]].round(2).duplicated(), "repeats C, H, N and HHV", dropped)
    return Dataset.from_files(frame[["sample", "class", "block", *ELEMENTS, "ash", "HHV"]], [BINNS], dropped)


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


def _compilations() -> pd.DataFrame:
    # The workbooks' other sheets repeat these or, through Qian2016, hold calculated heating values.
    nhuchhen = read_sheet(PROXIMATE_BOOK, "NhuchhenS2")
    halves = [read_sheet(PROXIMATE_BOOK, "GhugareS1"), read_sheet(ULTIMATE_BOOK, "GhugareS2")]
    left, right = (half.assign(Biomass=half["Biomass"].str.strip().str.lower()) for half in halves)
    ghugare = left.merge(right.drop_duplicates(["Biomass", "HHV"]), how="left", on=["Biomass", "HHV"])
    aligned = pd.read_csv(fetch(PROXIMATE_CSV)).join(pd.read_csv(fetch(ULTIMATE_CSV))[ELEMENTS])
    frame = pd.concat([nhuchhen, ghugare, aligned], ignore_index=True).rename(columns={"ASH": "ash"})
    return frame[[*ELEMENTS, "ash", "VM", "FC", "HHV"]]


def _identify(frame: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """Add `sample`, `class` and `block`: those of the known fuel with the same HHV and carbon or ash, or new ones."""

    def same(column: str) -> np.ndarray:
        return np.abs(frame[column].to_numpy()[:, None] - known[column].to_numpy()) < 0.051

    agreement = same("HHV") * (2 * same("C") + same("ash"))
    twins = known.iloc[agreement.argmax(axis=1)].set_axis(frame.index)
    new = {
        "sample": known["sample"].max() + 1 + frame.index,
        "class": UNCLASSIFIED,
        "block": "compilation " + (frame.index // (BLOCK_SIZE // 5)).astype(str),
    }
    labels = {name: twins[name].where(agreement.any(axis=1), other) for name, other in new.items()}
    return pd.DataFrame(labels).join(frame)


def _misses_100(contents: pd.DataFrame) -> pd.Series:
    return (contents.sum(axis=1) - 100).abs() > TOLERANCE


SETS: dict[str, Callable[[], Dataset]] = {"fuel-ultimate": ultimate, "fuel-proximate": proximate, "fuel-both": both}
