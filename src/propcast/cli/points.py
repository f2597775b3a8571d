"""The points that the options of `propcast predict` ask for: every composition at every T and P."""

from dataclasses import dataclass, replace

import click
import numpy as np

from propcast import limits
from propcast.arrays import Floats
from propcast.errors import MaterialError
from propcast.liquids.conditions import parse_shares
from propcast.materials.blend import Blend, mixture
from propcast.materials.material import Material
from propcast.materials.resolver import resolve, resolve_parts
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.tables.ranges import parse_pressures, parse_temperatures

PLOTTED_RANGE = (273.15, 373.15)
PLOTTED_POINTS = 101


@dataclass(frozen=True, eq=False)
class Grid:
    """T, P, and the `fractions` of a mixture's second part, by mole if `measure` is "x" and by mass if it is "w"."""

    T: Floats
    P: Floats
    measure: str = ""
    fractions: Floats | None = None

    @classmethod
    def typed(cls, T: str | None, P: str | None, x: str | None, w: str | None) -> "Grid":
        if x and w:
            raise click.UsageError("Give either -x or -w.")
        measure = "x" if x else "w" if w else ""
        return cls(
            np.array([T_ROOM]) if T is None else parse_temperatures(T),
            np.array([P_AMBIENT]) if P is None else parse_pressures(P),
            measure,
            parse_shares(x or w or "", measure) if measure else None,
        )

    def liquids(self, texts: tuple[str, ...]) -> list[Material | Blend]:
        """What each text names; with fractions, the parts of a mixture."""
        points = len(texts) * len(self.T) * len(self.P) * (1 if self.fractions is None else len(self.fractions))
        limits.check(points, limits.RANGE_POINTS, "points, over all materials", "Use larger steps, or a table.")
        try:
            return [_sweep(text) if self.measure else resolve(text) for text in texts]
        except MaterialError as error:
            if len(texts) == 1 or any(" " in text for text in texts):
                raise
            raise MaterialError(f'{error.cause} If these words are one name, write "{" ".join(texts)}".') from error

    def points(self, liquid: Material | Blend) -> tuple[Material | Blend, Floats, Floats]:
        """The liquid, T and P as `sheet` takes them. Composition changes fastest, then T."""
        shares = [0.0] if self.fractions is None else self.fractions
        P, T, share = (axis.ravel() for axis in np.meshgrid(self.P, self.T, shares, indexing="ij"))
        return liquid.along(self.measure, share) if isinstance(liquid, Blend) else liquid, T, P

    def dense(self) -> "Grid":
        """The grid of a plot: against composition if that varies, else against T, or P if only that varies."""
        if self.fractions is not None and np.ptp(self.fractions):
            return replace(self, fractions=_filled(self.fractions))
        if np.ptp(self.P) and not np.ptp(self.T):
            return replace(self, P=_filled(self.P))
        return replace(self, T=_filled(self.T if np.ptp(self.T) else np.append(self.T, PLOTTED_RANGE)))


def _sweep(text: str) -> Blend:
    parts = resolve_parts(text)
    if len(parts) != 2:
        raise click.UsageError(
            f'-x and -w give the share of the second of two parts, as in "[C2mim][OAc] + water" or "reline + DMSO". '
            f"{text!r} has {len(parts)}."
        )
    return mixture(parts)


def _filled(values: Floats) -> Floats:
    return np.linspace(values.min(), values.max(), PLOTTED_POINTS)
