"""The models of the viscosity paper, each fitted to some rows and asked about others."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from propcast.arrays import Floats, Indices, Texts
from propcast.learn.committee import blend
from propcast.learn.registry import make
from propcast.learn.validation import fit_rows
from propcast.physics.viscosity import fit_eyring

# The paper's hidden layers, all tanh, for its Levenberg–Marquardt and its Bayesian-regularised network.
LAYERS = {"II": ((11, 11, 9), (13, 11, 9)), "III": ((12, 11, 9), (11, 11, 9))}


def members(model: str, epochs: int, bat_generations: int, seed: int) -> dict[str, Any]:
    """The four learners of Model "II" or "III". All fit ln η."""
    (lm, br), shared = LAYERS[model], {"log_target": True, "random_state": seed}
    return {
        "tree": make("tree", **shared),
        "LSSVM-bat": make("lssvm", n_iter=bat_generations, bound=None, **shared),
        "LM": make("lm", hidden_layer_sizes=lm, max_iter=epochs, bound=None, **shared),
        "BR": make("br", hidden_layer_sizes=br, max_iter=epochs, bound=None, **shared),
    }


def for_new_liquids(
    learners: dict[str, Any], X: Floats, y: Floats, liquids: Texts, train: Indices
) -> dict[str, Floats]:
    """Every row by each learner and by their committee, fitted to the `train` rows as `propcast train` fits groups."""
    seed = learners["tree"].random_state
    unfitted = make("committee", members=list(learners.values()), log_target=True, random_state=seed)
    committee = fit_rows(X, y, liquids, (unfitted, train))
    pairs = zip(learners, committee.members_, strict=True)
    alone = {name: replace(committee.predictor_, core=member.predictor_)(X) for name, member in pairs}
    return alone | {"committee": committee.predict(X)}


@dataclass(frozen=True)
class Committee:
    """Fitted learners, and a linear blend of their ln η that is fitted as in the paper, on their training rows."""

    members: dict[str, Any]
    weights: Floats
    bias: float

    @classmethod
    def of(cls, members: dict[str, Any], X: Floats, y: Floats) -> Self:
        predictions = np.log([member.predict(X) for member in members.values()]).T
        return cls(members, *blend(predictions, np.log(y), positive=False))

    def predict(self, X: ArrayLike) -> Floats:
        predictions = [member.predict(np.asarray(X)) for member in self.members.values()]
        return np.exp(self.bias + self.weights @ np.log(predictions))

    @property
    def models(self) -> dict[str, Any]:
        """Each member, then the committee itself."""
        return self.members | {"committee": self}

    def settings(self) -> pd.DataFrame:
        """Each member's weight, and what its fit found."""
        found = [", ".join(f"{k} {v:.4g}" for k, v in member.details().items()) for member in self.members.values()]
        table = {"weight": [*self.weights, self.bias], "found": [*found, ""]}
        return pd.DataFrame(table, pd.Index([*self.members, "bias"], name="Member"))


def eyring_factors(frame: pd.DataFrame, train: Indices) -> pd.Series:
    """λ of each liquid from its training rows. A liquid with none gets the median of the others."""
    liquids = frame.iloc[train].groupby("liquid")
    factors = pd.Series({name: fit_eyring(rows["T"], rows["Tb"], rows["V"], rows["value"]) for name, rows in liquids})
    return factors.reindex(pd.Index(frame["liquid"].unique(), name="liquid")).fillna(factors.median()).rename("λ")
