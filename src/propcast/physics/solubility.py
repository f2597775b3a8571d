"""How much of a gas or a vapour dissolves in a liquid."""

from enum import Enum


class Law(Enum):
    """What a property says about a solute's isotherm."""

    ISOTHERM = "the mole fraction at a partial pressure"
    HENRY = "the pressure over the mole fraction, at infinite dilution"
    ACTIVITY = "the same over the fugacity of the pure liquid solute"
    SELECTIVITY = "the ratio of two solutes' solubilities at infinite dilution"

    @property
    def solutes(self) -> int:
        """How many solutes a question names."""
        return 2 if self is Law.SELECTIVITY else 1
