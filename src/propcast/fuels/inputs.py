"""The input sets. For each: the formula that is corrected, what the correction sees, and how far it is trusted."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from propcast.arrays import Floats
from propcast.fuels.sums import ULTIMATE, Contents, total
from propcast.physics.heating_value import by_formula

TYPICAL = ("N", "S", "ash")

# Carbon in wt % of the dry ash-free fuel, from peat to lignite. Above it lie coal, char, oil and most plastics,
# where a learned correction did no better than Channiwala–Parikh on held-out fuels.
CARBON_RICH = (60.0, 68.0)


def complete(dry: Contents, typical: Floats) -> dict[str, Floats]:
    """The ultimate analysis with its gaps filled: N, S and ash by what is typical, then O or ash by difference.

    The rows of `typical` are carbon contents, then the usual N, S and ash of fuels with that much carbon.
    """
    room = np.maximum(100 - total(dry, ULTIMATE), 0)
    full = dict(dry)
    for part, usual in zip(TYPICAL, typical[1:], strict=True):
        guess = np.minimum(np.interp(dry["C"], typical[0], usual), room)
        if part == "ash":
            guess = np.where(np.isnan(dry["O"]), guess, room)
        full[part] = np.where(np.isnan(dry[part]), guess, dry[part])
        room = room - np.isnan(dry[part]) * guess
    full["O"] = np.where(np.isnan(dry["O"]), room, dry["O"])
    full["ash"] = full["ash"] + np.fmax(dry["Cl"], 0)  # chlorine gives next to no heat
    return full


def combustible(fuel: Contents) -> Floats:
    """The share of the dry fuel that is not ash."""
    return np.maximum(1 - fuel["ash"] / 100, 0.01)


def _carbon_and_hydrogen(fuel: Contents) -> list[Floats]:
    return [fuel["C"], fuel["H"], fuel["H"] / fuel["C"]]


def _ultimate(fuel: Contents) -> list[Floats]:
    # Heat per unit of carbon varies little among real fuels, so a formula's odd value betrays an error in H or O.
    contents = [fuel[part] for part in ("N", "S", "O", "ash")]
    heat = by_formula("Channiwala–Parikh", fuel)
    ash_free = [values / combustible(fuel) for values in (fuel["C"], fuel["H"], fuel["O"], heat)]
    closure = sum(contents, fuel["C"] + fuel["H"]) - 100
    return [*_carbon_and_hydrogen(fuel), *contents, *ash_free, heat / fuel["C"], closure]


def _proximate(fuel: Contents) -> list[Floats]:
    return [fuel["VM"], fuel["FC"], fuel["ash"], fuel["FC"] / combustible(fuel)]


def biomass_like(fuel: Contents) -> Floats:
    """1 for biomass, sludge and peat, falling to 0 for carbon-rich fuels."""
    return np.interp(fuel["C"] / combustible(fuel), CARBON_RICH, (1, 0))


@dataclass(frozen=True)
class InputSet:
    """`parts` are the contents that the set rests on, and by which its domain is judged."""

    label: str
    parts: tuple[str, ...]
    formula: str
    columns: Callable[[Contents], list[Floats]]
    trust: Callable[[Contents], Floats] = lambda fuel: np.ones_like(fuel["ash"])

    def features(self, fuel: Contents) -> Floats:
        return np.array(self.columns(fuel)).T

    def value(self, fuel: Contents, correction: Floats) -> Floats:
        return by_formula(self.formula, fuel) + self.trust(fuel) * correction


INPUT_SETS = {
    "ultimate": InputSet(
        "ultimate analysis", ("C", "H", "N", "S", "O", "ash"), "Channiwala–Parikh", _ultimate, biomass_like
    ),
    "ch": InputSet("C and H", ("C", "H"), "Channiwala–Parikh", _carbon_and_hydrogen, biomass_like),
    "proximate": InputSet("proximate analysis", ("VM", "FC", "ash"), "Parikh", _proximate),
}
