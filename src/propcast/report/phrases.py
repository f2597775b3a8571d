"""What the terminal and the report both say about a training. It imports nothing heavy."""

import math
from typing import TYPE_CHECKING

from propcast.report.rounding import number

if TYPE_CHECKING:
    from propcast.training.results import Training

USELESS = "Do not rely on it: the mean of the measurements does as well."


def protocol(training: "Training") -> str:
    """Which rows the test scores come from."""
    problem, rows = training.problem, len(training.problem.y)
    if not training.test_rows.all():
        tested = training.test_rows.sum()
        return f"The test is {tested:,} of {rows:,} rows, which the search never saw ({problem.held_out_by})."
    groups = "" if problem.groups is None else f" in {len(set(problem.groups)):,} groups"
    return f"{rows:,} rows{groups}. The test holds out {problem.held_out_by}, in {len(training.folds)} folds."


def interval(training: "Training") -> str:
    """How wide the saved model's intervals are."""
    domain = training.model.domain

    def width(half: float) -> str:
        if training.log_target:
            return f"×/÷ {number(math.exp(min(half, 700)))}"
        return f"± {number(half, 3)} {training.problem.unit}".strip()

    measured = f"; for a measured material {width(domain.measured_width)}" if len(domain.keys) else ""
    return f"90 % interval: {width(domain.predicted_width)}{measured}."
