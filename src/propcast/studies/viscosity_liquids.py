"""The liquids of the viscosity paper's Table 1, and ILThermo's measurements of them."""

import pandas as pd

from propcast.datasets import ionic_liquids
from propcast.datasets.dataset import Dataset
from propcast.materials.resolver import resolve

# Each cation with its anions. ILThermo lacks the paper's 44th liquid, 1,2-dimethylimidazolium [Tf2N].
_SALTS = {
    "C1mim": ("DMP",),
    "C2mim": ("Tf2N", "EtSO4", "HSO4", "DEP", "MeSO4", "MeSO3"),
    "C4mim": ("PF6", "Tf2N", "TfO", "FAP", "I", "NO3", "ClO4"),
    "C5mim": ("PF6",),
    "C6mim": ("PF6", "BF4", "Tf2N", "NO3"),
    "C7mim": ("PF6", "Tf2N"),
    "C8mim": ("PF6", "BF4", "Tf2N", "NO3"),
    "C9mim": ("PF6",),
    "C11mim": ("BF4",),
    "C12mim": ("PF6",),
    "C3C1C1im": ("BF4", "Tf2N"),
    "C4C1C1im": ("BF4",),
    "C2Py": ("EtSO4",),
    "C4Py": ("Tf2N", "BF4"),
    "C6Py": ("Tf2N",),
    "1-butyl-4-methylpyridinium": ("BF4",),
    "C4mpyrr": ("Tf2N", "FAP", "TfO"),
    "N1113": ("Tf2N",),
    "N1114": ("Tf2N",),
    "N1116": ("Tf2N",),
    "P6,6,6,14": ("FAP",),
}
LIQUIDS = [f"[{cation}][{anion}]" for cation, anions in _SALTS.items() for anion in anions]


def measurements() -> Dataset:
    """ILThermo's viscosities of these liquids, with a column `liquid` of their abbreviations."""
    dropped: dict[str, int] = {}
    frame = ionic_liquids.ilthermo("viscosity", dropped)
    frame["liquid"] = frame["material"].map({resolve(name).smiles: name for name in LIQUIDS})
    return Dataset.from_files(frame[frame["liquid"].notna()], [ionic_liquids.ILTHERMO["viscosity"][0]], dropped)


def summary(frame: pd.DataFrame) -> pd.DataFrame:
    """The paper's Table 1, for these rows."""

    def span(values: pd.Series) -> str:
        return "–".join(dict.fromkeys(f"{end:.4g}" for end in (values.min(), values.max())))

    columns = {"points": ("T", "size"), "labs": ("lab", "nunique"), "T (K)": ("T", span), "P (MPa)": ("P", span)}
    return frame.groupby("liquid").agg(**columns, structure=("material", "first"))
