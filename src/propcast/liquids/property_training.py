"""What comes of fitting the shipped kind of model to a user's measurements."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from propcast.learn.metrics import r2, scores
from propcast.liquids.predict import predict
from propcast.liquids.saved import SavedMixtureModel, SavedModel
from propcast.saving import FilePath

STRAY = 5.0  # a row is not followed if the model misses it by this many times the usual scatter of laboratories


@dataclass(frozen=True, eq=False, repr=False)
class PropertyTraining:
    """A model, and the user's rows with each one's `held_out` prediction and whether it lay `inside` its interval.

    For mixtures, `rows` also says which are of a set of components that is `public`, and the `caveat` what follows.
    """

    model: SavedModel | SavedMixtureModel
    source: str
    rows: pd.DataFrame
    with_public: bool
    caveat: str = ""

    @property
    def scores(self) -> dict[str, float]:
        """Of the user's rows, each predicted without the user's measurements of its liquid."""
        return scores(self.rows["value"], self.rows["held_out"])

    @property
    def held_out_by(self) -> str:
        return "liquid" if self.model.header["liquids"] == "il" else "set of components"

    @cached_property
    def remarks(self) -> list[str]:
        """The caveat, and the rows that the finished model does not follow."""
        rows, declared = self.rows, self.model.property
        conditions = {} if declared.scalar else {"T": rows["T"].to_numpy(), "P": rows["P"].to_numpy()}
        found = predict(rows["material"].to_numpy(), declared.name, **conditions, errors="note", model=self.model)
        miss = np.abs(np.log(found.value / rows["value"])).fillna(np.inf)
        strays = rows.assign(miss=miss)[miss > STRAY * declared.scatter.lab].sort_values("miss", ascending=False)
        named = [
            f"{row.name}, {row.value:g} {declared.unit}" + f" at {row.T:g} K" * (not declared.scalar)
            for row in strays.drop_duplicates("material").head(3).itertuples()
        ]
        remark = (
            f"The model does not follow {len(strays):,} of your rows, which disagree with your other rows or with "
            f"similar liquids. Check them, above all: {'; '.join(named)}."
        )
        return [text for text, holds in ((self.caveat, self.caveat), (remark, named)) if holds]

    @property
    def learnt_from(self) -> str:
        """The liquids that the scores in the model's header are of."""
        return self.model.header["domain"]["liquids"] + " in the public data, before yours" * ("public" in self.rows)

    @property
    def scores_by_rows(self) -> dict[str, dict[str, float]]:
        """The scores and the intervals' coverage; apart too, if only some of the rows are of public liquids."""
        rows = self.rows
        parts = {"all": rows}
        if "public" in rows and rows["public"].nunique() > 1:
            parts |= {"new sets": rows[~rows["public"]], "public sets": rows[rows["public"]]}
        return {
            name: scores(part["value"], part["held_out"]) | {"inside interval %": 100 * part["inside"].mean()}
            for name, part in parts.items()
        }

    @property
    def useless(self) -> bool:
        """Whether the user's rows, alone in the fit, are predicted no better than by their mean."""
        return not self.with_public and not r2(np.log(self.rows["value"]), np.log(self.rows["held_out"])) > 0

    def save(self, path: FilePath) -> None:
        """Write the model as one `.propcast` file."""
        self.model.save(path)

    def __repr__(self) -> str:
        return f"<model of {self.model.property.label}: AARD {self.scores['AARD %']:.3g} % on your liquids, held out>"
