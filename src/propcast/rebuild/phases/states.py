"""What is known of where mixtures split: states on a binodal, inside a gap, and of one liquid."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from propcast.arrays import Floats, Indices, Mask
from propcast.datasets import phases
from propcast.datasets.conversions import COMPONENTS, FRACTIONS
from propcast.datasets.mixtures import gases
from propcast.learn.folds import group_codes
from propcast.liquids.mixtures.components import Structures
from propcast.liquids.phases.gaps import T_RANGE, volume_fractions
from propcast.materials.material import component
from propcast.materials.system import Mixtures
from propcast.physics.phases import R
from propcast.rebuild.phases.points import held
from propcast.rebuild.phases.polarity import INSIDE, NEAR, OUTSIDE, inferred_states

# A state's kind. ONE_LIQUID had a property measured. The last three are inferred, and never scored.
BINODAL, TWO_LIQUIDS, ONE_LIQUID, NEAR_BINODAL, UNSATURATED, IN_GAP = range(6)

# Above these activity coefficients at infinite dilution, the solubility is close to 1/γ.
SPARING_IN_SALT, SPARING = 10.0, 50.0
# Walden's entropy of fusion in J/(mol·K), and how far below the melting point it is good enough, in K.
WALDEN, NEAR_MELTING = 56.5, 60.0
WIDE = 0.5  # the span of volume fractions that makes a gap's middle clearly two liquids


@dataclass(frozen=True, eq=False)
class States:
    mixtures: Mixtures
    T: Floats
    kind: Indices
    paper: Indices

    def __getitem__(self, rows: Mask | Indices) -> "States":
        return States(self.mixtures[rows], self.T[rows], self.kind[rows], self.paper[rows])


def known_states() -> States:
    """From liquid–liquid and solid–liquid equilibria, activity coefficients, and the properties of mixtures."""
    tables = [phases.binodals().assign(kind=BINODAL), phases.one_liquid().assign(kind=ONE_LIQUID)]
    rows = pd.concat([*tables, _from_dilution(), _from_crystals()], ignore_index=True)
    inferred = inferred_states(rows)
    kinds = inferred.pop("place").map({OUTSIDE: UNSATURATED, NEAR: NEAR_BINODAL, INSIDE: IN_GAP})
    rows = pd.concat([rows, inferred.assign(kind=kinds)], ignore_index=True)
    rows = rows[~rows[COMPONENTS].isin(gases()).any(axis=1)]
    rows = rows[rows["T"].between(*T_RANGE) | (rows["kind"] == ONE_LIQUID)]
    mixtures, kept = held(*phases.systems_in(rows))
    rows = rows.iloc[kept]
    found = States(mixtures, rows["T"].to_numpy(), rows["kind"].to_numpy(), pd.factorize(rows["doi"])[0])
    return _with_middles(found[mixtures.x.max(axis=1) < 1])


def _from_dilution() -> pd.DataFrame:
    """At the coldest and the warmest T of each pair."""
    rows = phases.infinite_dilution()
    by_pair = rows.groupby(["c1", "c2"])["T"]
    rows = rows.loc[np.union1d(by_pair.idxmin(), by_pair.idxmax())]
    in_salt = rows["c2"].map(lambda smiles: component(smiles).is_salt)
    sparing = rows["value"] > np.where(in_salt, SPARING_IN_SALT, SPARING)
    x = np.where(sparing, 1 / rows["value"], (0.5 / rows["value"]).clip(upper=0.3))
    return rows.assign(x1=x, x2=1 - x, kind=np.where(sparing, NEAR_BINODAL, UNSATURATED))


def _from_crystals() -> pd.DataFrame:
    """A liquid on its liquidus is one phase. The solubility of a solid's melt is its own over its ideal solubility."""
    rows, melting = phases.as_rows(phases.liquidus()), phases.fusion()["T"]
    rows = rows[rows["c3"] == ""]
    swapped = rows.rename(columns={"c1": "c2", "c2": "c1", "x1": "x2", "x2": "x1"})
    both = pd.concat([rows, swapped], ignore_index=True)
    Tm = both["c1"].map(melting)
    x = both["x1"] * np.exp(WALDEN / R * (Tm / both["T"] - 1))
    is_solid = (Tm - both["T"]).between(0, NEAR_MELTING) & (both["c2"].map(melting) < both["T"] - 5)
    sparing = both.assign(x1=x, x2=1 - x, kind=NEAR_BINODAL)[is_solid & (x < 1 / SPARING)]
    return pd.concat([sparing, rows[rows[FRACTIONS].max(axis=1) < 0.8].assign(kind=UNSATURATED)])


def _with_middles(states: States) -> States:
    """Adds the middle, by volume, of each wide binodal at one T."""
    edge = states[states.kind == BINODAL]
    structures = Structures.of(edge.mixtures.components)
    volumes = pd.DataFrame(volume_fractions(edge.mixtures, structures).T)
    isotherm = group_codes(edge.mixtures.which * 1000 + (edge.T / 5).round().astype(int), len(edge.T))
    by_isotherm = volumes.groupby(isotherm)
    span = (by_isotherm.max() - by_isotherm.min()).to_numpy()
    along = pd.Series(volumes.to_numpy()[np.arange(len(volumes)), span.argmax(axis=1)[isotherm]]).groupby(isotherm)
    low, high = (end.to_numpy()[span.max(axis=1) > WIDE] for end in (along.idxmin(), along.idxmax()))
    which, old = edge.mixtures.which[low], states.mixtures
    moles = (volumes.to_numpy()[low] + volumes.to_numpy()[high]) / structures.rough_volume[old.slots[which]]
    x = np.vstack([old.x, moles / moles.sum(axis=1, keepdims=True)])
    kind = np.r_[states.kind, np.full(len(low), TWO_LIQUIDS)]
    mixtures = Mixtures(old.components, old.slots, np.r_[old.which, which], x)
    return States(mixtures, np.r_[states.T, edge.T[low]], kind, np.r_[states.paper, edge.paper[low]])
