"""The constants that a model's answers depend on, beside its curve form and its fitted arrays. Its file holds them."""

from dataclasses import dataclass

from propcast.liquids.estimates import Z
from propcast.properties import Scatter


@dataclass(frozen=True)
class Constants:
    """The defaults are those of models fitted now."""

    scatter: Scatter
    z: float = Z
    # A point this near a measured range in T (K), P (MPa) and water (mass fraction) counts as inside it.
    margins: tuple[float, float, float] = (1.0, 0.2, 0.002)
    # The interval grows by its own width for each such step beyond the model's data in T and P.
    widening_steps: tuple[float, float] = (40.0, 100.0)
    # Water dilutes the laboratories' scatter, down to this share of it.
    least_scatter: float = 0.25
    # Training liquids within this many standard deviations of the property count as neighbours.
    neighbourhood: float = 0.3
    # Molecules of water that a multivalent metal ion binds.
    hydration: float = 6.0
    # Of the Student-t errors of points and series.
    degrees_of_freedom: float = 2.0
    # Errors within a series are smooth in T, so points past this many add nothing new.
    long_series: int = 40
    # A user's series has these shares of a laboratory's usual offset and tilt, as it is of the very sample asked about.
    own_bias: tuple[float, float] = (0.1, 0.25)
    # Whether a user's points may bend a curve whose shape is well known.
    own_shape: bool = True
    # Whether diastereomers and cis/trans isomers keep their measurements apart.
    isomers_apart: bool = True
