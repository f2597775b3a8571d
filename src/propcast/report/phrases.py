"""What the terminal and the report both say about a training. It imports nothing heavy."""

import math
from typing import TYPE_CHECKING

from propcast.report.rounding import number

if TYPE_CHECKING:
    from propcast.training.results import Training

USELESS = "Do not rely on it: the mean of the measurements does as well."


def protocol(training: "Training") -> str:
    """Which rows the test scores come from, and why those."""
    problem, plan, rows = training.problem, training.plan, len(training.problem.y)
    groups = f" in {problem.grouping.size:,} groups" * bool(problem.grouping.size)
    if plan.shares:
        sets = {"training": plan.fitted, "validation": plan.validation, "test": plan.test}
        counts = ", ".join(f"{chosen.sum():,} {name}" for name, chosen in sets.items() if chosen.any())
        how = f"{rows:,} rows{groups}: {counts}. The test holds out {problem.held_out_by}"
    elif plan.test.all():
        how = f"{rows:,} rows{groups}. The test holds out {problem.held_out_by}, in {len(plan.folds)} folds"
    else:
        how = f"The test is {plan.test.sum():,} of {rows:,} rows, which the search never saw ({problem.held_out_by})"
    return f"{how}, as {problem.grouping.why}."


def interval(training: "Training") -> str:
    """How wide the saved model's intervals are."""
    if training.interval_widths is None:
        return "The 90 % interval is worked out for each liquid."
    predicted, measured = training.interval_widths

    def width(half: float) -> str:
        if training.log_target:
            return f"×/÷ {number(math.exp(min(half, 700)))}"
        return f"± {number(half, 3)} {training.problem.unit}".strip()

    narrower = "" if measured is None else f"; for a measured material {width(measured)}"
    return f"90 % interval: {width(predicted)}{narrower}."
