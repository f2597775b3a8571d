"""All that a model trained on a table consists of."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from propcast.learn.predictors import Scaled
from propcast.training.design import Design
from propcast.training.domain import Domain


@dataclass(frozen=True, eq=False, repr=False)
class FittedModel:
    """`header` describes the model for people: its target, method, settings, domain, scores and data."""

    header: Mapping[str, Any]
    design: Design
    predictor: Scaled
    domain: Domain

    def __repr__(self) -> str:
        return f"<{self.header['method']} model of {self.header['property']}, {len(self.design.fitted)} inputs>"
