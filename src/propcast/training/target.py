"""What the column to predict is, and on which scale it is best fitted."""

import numpy as np

from propcast.arrays import Floats
from propcast.liquids.reading.values import value_role
from propcast.properties import PROPERTIES
from propcast.tables.headers import fold
from propcast.training.choice import Chosen
from propcast.training.problem import Target


def describe_target(column: Chosen, typed: str, y: Floats) -> Target:
    """Its predictions are named by the whole header if the user `typed` it whole."""
    header = column.header
    bracketed = any(f"{left}{header.qualifier}{right}" in header.text for left, right in ("()", "[]"))
    unit = column.numbers.unit or (header.qualifier if bracketed else "")
    name = f"{header.name} {'' if header.qualifier == unit else header.qualifier}".strip() or "target"
    output = header.text if fold(typed) == fold(header.text) else header.name or name
    declared = next((found for found in PROPERTIES.values() if value_role(found).fits(header)), None)
    plain = not header.scale and not (header.unit and header.unit.base)  # not a logarithm already
    logarithmic = y.min() > 0 and (bool(declared and declared.logarithmic and plain) or spans_decades(y))
    return Target(name, unit, output, declared.name if declared else "", bool(logarithmic))


def spans_decades(y: Floats) -> bool:
    """Whether positive values spread over powers of ten, as a yield that merely comes near zero does not.

    >>> spans_decades(np.geomspace(1, 50)), spans_decades(np.linspace(0.01, 100))
    (True, False)
    """
    low, high = np.quantile(y, [0.05, 0.95])
    return bool(high >= 100 * low or (y.max() >= 10 * y.min() and _skew(np.log(y)) < _skew(y)))


def _skew(values: Floats) -> float:
    return abs(float(np.mean(((values - values.mean()) / values.std()) ** 3)))
