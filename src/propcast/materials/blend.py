"""Liquids mixed in amounts that may be arrays, or may be left open."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from propcast import limits
from propcast.arrays import Floats
from propcast.errors import Hint, MaterialError
from propcast.materials.material import Component, Material, in_order, pure
from propcast.materials.material import mixture as mixed
from propcast.materials.resolver import read_part
from propcast.materials.system import System

MEASURES = {"x": "mole fraction", "w": "mass fraction"}


@dataclass(frozen=True, eq=False)
class Blend:
    """`parts` are pure compounds or mixtures, called by their `labels`.

    `fractions` has their shares along its last axis, by mole if `measure` is "x" and by mass if it is "w".
    """

    parts: tuple[Material, ...]
    labels: tuple[str, ...]
    measure: str = "x"
    fractions: Floats | None = None

    @property
    def name(self) -> str:
        return " + ".join(f"({part.name})" if len(part.components) > 1 else part.name for part in self.parts)

    @cached_property
    def components(self) -> tuple[Component, ...]:
        return in_order(dict.fromkeys(component for part in self.parts for component in part.components))

    @cached_property
    def system(self) -> System:
        return System(self.components)

    @cached_property
    def makeup(self) -> dict[str, Floats]:
        """The moles of each component of the system in a mole ("x") and in a gram ("w") of each part."""
        moles = self._moles_in(self.parts)
        return {"x": moles, "w": moles / np.array([[part.molar_mass] for part in self.parts])}

    @cached_property
    def mole_fractions(self) -> Floats:
        """Of the system's components, along the last axis."""
        if self.fractions is None:
            raise MaterialError(f"{self.name} has no amounts.", Hint("Give mass fractions", "w"))
        return _normalised(self.fractions @ self.makeup[self.measure])

    def shares(self, measure: str) -> Floats:
        """The parts' fractions by mole ("x") or by mass ("w"), whichever way they were given.

        >>> mixture(["glycerol", "water"], x=[1, 1]).shares("w").round(3).tolist()
        [0.836, 0.164]
        """
        moles = {name: makeup.sum(axis=1) for name, makeup in self.makeup.items()}
        return _normalised(self.fractions * moles[self.measure] / moles[measure])

    def shares_in(self, materials: Iterable[Material], measure: str) -> Floats:
        """The parts' fractions in each of these liquids, or NaN for one that cannot be mixed from them."""
        x = self._moles_in(materials)
        amounts = x @ np.linalg.pinv(self.makeup[measure])
        fits = np.isclose(amounts @ self.makeup[measure], x, atol=1e-3).all(axis=1) & (x.sum(axis=1) > 1 - 1e-3)
        return _normalised(np.where(fits[:, None], amounts, np.nan)).round(9)

    def at(self, x: ArrayLike | None = None, w: ArrayLike | None = None) -> "Blend":
        """The same parts in these amounts, of any scale."""
        if (x is None) == (w is None):
            raise MaterialError("Give either mole fractions x or mass fractions w.")
        measure = "w" if x is None else "x"
        try:
            amounts = np.asarray(w if x is None else x, dtype=float)
        except (TypeError, ValueError) as error:
            raise MaterialError(f"{measure} must be an array of numbers: {error}.") from error
        if amounts.shape[-1:] != (len(self.parts),):
            raise MaterialError(
                f"{measure} has the shape {amounts.shape}. Its last axis must have one {MEASURES[measure]} for each of "
                f"the {len(self.parts)} components, as in [[0.9, 0.1], [0.8, 0.2]] for two."
            )
        total = amounts @ np.ones(len(self.parts))
        if not ((amounts >= 0).all() and ((total > 0) & (total < np.inf)).all()):
            raise MaterialError(f"Every {MEASURES[measure]} must be a number, zero or more, and not all of them zero.")
        return replace(self, measure=measure, fractions=amounts / total[..., None])

    def along(self, measure: str, last: ArrayLike) -> "Blend":
        """Two parts, at these fractions of the second."""
        if len(self.parts) != 2:
            raise MaterialError(
                f"A sweep takes two parts, and {self.name} has {len(self.parts)}. Give the first ones a ratio, as in "
                "'ChCl:urea 1:2 + water'."
            )
        share = np.asarray(last, dtype=float)
        return self.at(**{measure: np.stack([1 - share, share], axis=-1)})

    def _moles_in(self, materials: Iterable[Material]) -> Floats:
        held = (dict(zip(each.components, each.mole_fractions, strict=True)) for each in materials)
        return np.array([[moles.get(component, 0.0) for component in self.components] for moles in held])

    def __str__(self) -> str:
        return " + ".join(self.labels)


def mixture(components: Sequence[str | Material], x: ArrayLike | None = None, w: ArrayLike | None = None) -> Blend:
    """A liquid of these components, at mole fractions `x` or mass fractions `w` of the shape (..., components).

    A component may itself be a mixture, such as "reline". `predict` and `sheet` broadcast the compositions with T
    and P. Without amounts, the result serves `curve`, whose function then takes them.

    >>> mixture(["water", "[C2mim][OAc]"], w=[[10, 90], [50, 50]]).mole_fractions.round(3).tolist()
    [[0.488, 0.512], [0.096, 0.904]]
    """
    if isinstance(components, str) or not len(components):
        raise MaterialError('Give the components as a list, such as ["[C2mim][OAc]", "water"].')
    limits.check(len(components), limits.MIXTURE_COMPONENTS, "components in a mixture")
    parts = tuple(part if isinstance(part, Material) else read_part(part) for part in components)
    blend = Blend(parts, tuple(map(str, components)))
    return blend if x is None and w is None else blend.at(x, w)


def as_pair(material: Material) -> Blend:
    """A mixture as two parts whose ratio can vary: the component that its name ends with, after all the others.

    >>> as_pair(read_part("reline + 5 wt% water")).name
    '(choline chloride + urea 1:2) + water'
    """
    in_title = [part for piece in material.title for part in material.components if part == piece]
    last = (in_title or material.components)[-1]
    others = [x * (part != last) for part, x in zip(material.components, material.mole_fractions, strict=True)]
    return mixture([mixed(material.components, others), pure(last)])


def _normalised(amounts: Floats) -> Floats:
    return amounts / (amounts @ np.ones(amounts.shape[-1]))[..., None]
