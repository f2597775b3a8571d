"""What a heating-value model takes and gives."""

from typing import NamedTuple, Protocol

from propcast.fuels.elementwise import Contents, Values
from propcast.fuels.names import Names
from propcast.fuels.notes import Notes


class Estimate(NamedTuple):
    """The HHV of dry fuels with its 90 % interval, and whether each lies `outside` the model's domain.

    `complete` is the ultimate analysis and ash with every gap filled. `hydrogen_margin` is the half-width, in wt %, of
    the interval of an H that was filled in.
    """

    value: Values
    low: Values
    high: Values
    outside: Values
    complete: Contents
    hydrogen_margin: Values

    @property
    def margin(self) -> Values:
        """Half the width of the interval."""
        return (self.high - self.low) / 2


class Estimator(Protocol):
    """`dry` may hold a measured HHV or LHV, which then helps to fill the gaps. `fuel` is a place among the `names`."""

    @property
    def names(self) -> Names: ...

    def estimate(self, dry: Contents, fuel: Values, notes: Notes) -> Estimate: ...

    def density(self, dry: Contents, fuel: Values) -> Values:
        """How common such a dry analysis is for the fuel, to be compared with another of the same parts."""
