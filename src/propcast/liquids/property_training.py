"""What comes of fitting the shipped kind of model to a user's measurements."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from propcast.learn.metrics import r2, scores
from propcast.liquids.saved import SavedModel
from propcast.saving import FilePath


@dataclass(frozen=True, eq=False, repr=False)
class PropertyTraining:
    """A model, and the user's rows with each one's `held_out` prediction and whether it lay `inside` its interval."""

    model: SavedModel
    source: str
    rows: pd.DataFrame
    with_public: bool

    @property
    def scores(self) -> dict[str, float]:
        """Of the user's rows, each predicted by a model that had no measurement of its liquid."""
        return scores(self.rows["value"], self.rows["held_out"])

    @property
    def useless(self) -> bool:
        """Whether the user's rows, alone in the fit, are predicted no better than by their mean."""
        return not self.with_public and not r2(np.log(self.rows["value"]), np.log(self.rows["held_out"])) > 0

    def save(self, path: FilePath) -> None:
        """Write the model as one `.propcast` file."""
        self.model.save(path)

    def __repr__(self) -> str:
        return f"<model of {self.model.property.label}: AARD {self.scores['AARD %']:.3g} % on your liquids, held out>"
