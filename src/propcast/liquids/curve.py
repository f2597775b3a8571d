"""A liquid's property as a plain function, for solvers that call it in loops."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from propcast.arrays import Mask
from propcast.errors import InputError
from propcast.liquids.conditions import HIGHEST_PRESSURE, HOTTEST
from propcast.liquids.engine.conditioning import curves_given
from propcast.liquids.engine.estimate import has_slope
from propcast.liquids.engine.storage import shipped
from propcast.liquids.given import Given, given
from propcast.liquids.groups import given_of, groups_of
from propcast.liquids.mixtures.functions import FixedCurve, across, along, three_fractions
from propcast.liquids.predict import predict
from propcast.liquids.query import Query, liquid_or_blend
from propcast.liquids.routing import surface_for
from propcast.materials.blend import Blend
from propcast.materials.material import Material, pure
from propcast.materials.speciation import is_plain
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.prediction import EXTRAPOLATED, MEASURED, PREDICTED, REFUSED
from propcast.properties import Property, find_property
from propcast.tables.ranges import COLDEST

# Floats take a short way within the cells of this grid whose corners `predict` answers. All else goes to `predict`.
T_STEP, SHARE_STEPS, PLANE_STEPS = 10.0, 50, 20
GRID = np.arange(COLDEST, HOTTEST + 1, T_STEP)
_NUMBER = (float, int)


class Curve:
    """The value in `unit` at T (K) and P (MPa). `status` holds within `T_range`, at ambient pressure.

    For viscosity and conductivity, `vft` is (A, B, T0) of ln y = A + B/(T − T0) at ambient pressure.
    """

    def __init__(self, material: Material, property: Property, measured: Given) -> None:
        self._asked = material, property, measured
        found = predict(material, property.name, GRID, measured=measured, errors="note")
        if not (answered := found.status != REFUSED).any():
            raise InputError(found.note[np.searchsorted(GRID, T_ROOM)])
        self._is_open, self.unit = _cells(answered).tolist(), property.unit
        [group] = groups_of(Query.of(material, T_ROOM, P_AMBIENT).liquids)
        system = group.held.system(0)
        self._factor = float(group.moles[0]) if property.per_mass else 1.0
        fixed: SaltCurve | FixedCurve | None = None
        if group.salts:
            fixed = SaltCurve(pure(system.components[0]), property, given_of(measured, system))
        elif property.mixing:
            fixed = FixedCurve(surface_for(property, system, given_of(measured, system)), group.held.x[0])
        if fixed:
            self._log_value, self.status, self.T_range, self.vft = (
                fixed.log_value,
                fixed.status,
                fixed.T_range,
                fixed.vft,
            )
        else:  # a scalar of a mixture
            self._is_open, self.status, self.T_range, self.vft = (
                [False] * len(GRID),
                found.status[0],
                (COLDEST, HOTTEST),
                None,
            )

    def __call__(self, T: Any = T_ROOM, P: Any = P_AMBIENT) -> Any:
        """A float for floats, and an array for arrays."""
        plain = isinstance(T, _NUMBER) and isinstance(P, _NUMBER) and COLDEST <= T <= HOTTEST
        if plain and 0 <= P <= HIGHEST_PRESSURE and self._is_open[int((T - COLDEST) / T_STEP)]:
            return self._factor * math.exp(self._log_value(T, P))
        material, property, measured = self._asked
        return predict(material, property.name, T, P, measured).value[()]

    def __reduce__(self) -> tuple[Any, ...]:
        return Curve, self._asked


class SaltCurve:
    """One ionic liquid's curve, in the terms in which `FixedCurve` gives a mixture's."""

    def __init__(self, salt: Material, property: Property, measured: Given) -> None:
        model = shipped("il", property.name)
        curves = curves_given(model, [salt], measured)
        parameters, (coldest, hottest) = curves.parameters[0].tolist(), curves.measured[0, :, 0].tolist()
        is_measured = has_slope(curves)[0]
        self.log_value: Callable[[float, float], float] = model.form.function(parameters, math)
        self.status = MEASURED if is_measured else EXTRAPOLATED if curves.novelty[0] else PREDICTED
        self.T_range = (coldest, hottest) if is_measured else tuple(model.domain[:, 0].tolist())
        self.vft = model.form.vft_constants(parameters) if model.form.vft else None


class CompositionCurve:
    """The value in `unit` at T (K), P (MPa) and either mole fractions `x` or mass fractions `w`.

    They are those of all parts, along the last axis. For two parts, one number is the fraction of the second.
    """

    def __init__(self, blend: Blend, property: Property, measured: Given) -> None:
        self._asked, self.unit, self._parts = (blend, property, measured), property.unit, len(blend.parts)
        self._short_ways: dict[str, tuple[list[Any], Callable[..., float]]] = {}

    def __call__(self, T: Any = T_ROOM, P: Any = P_AMBIENT, *, x: Any = None, w: Any = None) -> Any:
        share, measure = (w, "w") if x is None else (x if w is None else None, "x")
        # Solvers call this millions of times, so the usual cases are tested for first, and as cheaply as can be.
        if type(T) is float and type(P) is float and COLDEST <= T <= HOTTEST and 0.0 <= P <= HIGHEST_PRESSURE:
            if type(share) is not float:
                share = _shares(share, self._parts)
            if type(share) is float and 0.0 < share < 1.0 and self._parts == 2:
                is_open, value = self._short_ways.get(measure) or self._short_way(measure)
                if is_open[int((T - COLDEST) / T_STEP)][int(share * SHARE_STEPS)]:
                    return value(T, P, share)
            elif type(share) is tuple:
                (second, third), (is_open, value) = share, self._short_ways.get(measure) or self._short_way(measure)
                if is_open[int((T - COLDEST) / T_STEP)][int(second * PLANE_STEPS)][int(third * PLANE_STEPS)]:
                    return value(T, P, second, third)
        elif isinstance(T, _NUMBER) and isinstance(P, _NUMBER) and not type(T) is type(P) is float:
            return self(float(T), float(P), x=x, w=w)
        (blend, property, measured), share = self._asked, w if x is None else x
        asked = blend.along(measure, share) if (x is None) != (w is None) and np.ndim(share) == 0 else blend.at(x, w)
        return predict(asked, property.name, T, P, measured).value[()]

    def _short_way(self, measure: str) -> tuple[list[Any], Callable[..., float]]:
        """Which cells of T and composition are answered throughout, and the function of floats within them."""
        blend, property, measured = self._asked
        steps = np.linspace(0, 1, (SHARE_STEPS if self._parts == 2 else PLANE_STEPS) + 1)
        fractions = np.column_stack([1 - steps, steps]) if self._parts == 2 else three_fractions(steps)
        is_open = np.zeros((len(GRID), *fractions.shape[:-1]), bool)
        value: Any = None
        if property.mixing and is_plain(part.species for part in blend.system.components):
            T = GRID.reshape(-1, *[1] * (self._parts - 1))
            sweep = blend.at(**{measure: fractions})
            is_open = _cells(predict(sweep, property.name, T, measured=measured, errors="note").status != REFUSED)
            surface = surface_for(property, blend.system, given_of(measured, blend.system))
            tabulate = along if self._parts == 2 else across
            value = tabulate(surface, lambda rows: blend.at(**{measure: rows}).mole_fractions)
        return self._short_ways.setdefault(measure, (is_open.tolist(), value))

    def __reduce__(self) -> tuple[Any, ...]:
        return CompositionCurve, self._asked


def curve(material: str | Material | Blend, property: str = "viscosity", measured: Any = None) -> Any:
    """The function behind `predict`'s values for one liquid. Ask `predict` for their intervals.

    For a mixture without amounts, such as "[C2mim][OAc] + water", the function also takes `x` or `w`.

    >>> density = curve("[C2mim][NTf2]", "density")
    >>> round(density(298.15), -1), density.unit, density.status
    (1520.0, 'kg/m³', 'measured')
    >>> round(curve("glycerol + water", "density")(298.15, w=0.5), -1)
    1120.0
    """
    found, asked = liquid_or_blend(material), find_property(property)
    if asked.with_solute:
        raise InputError(f"The {asked.label} has no function of floats. Give `predict` arrays of T and P.")
    if isinstance(found, Material):
        return Curve(found, asked, given(measured, found, asked))
    if found.fractions is None:
        return CompositionCurve(found, asked, given(measured, found, asked))
    if found.fractions.size > len(found.parts):
        raise InputError("A curve is of one composition, or of a mixture without amounts, whose function takes them.")
    return Curve(found.system.at(found.mole_fractions.ravel()), asked, given(measured, found, asked))


def _shares(amounts: Any, parts: int) -> float | tuple[float, float] | None:
    """The share of the second of two parts, or those that `three_fractions` takes; None unless of one composition."""
    if type(amounts) is np.ndarray:
        amounts = amounts.tolist() if amounts.shape == (parts,) else None
    elif parts == 2 and isinstance(amounts, _NUMBER):
        return float(amounts)
    try:
        first, second, third = amounts if parts == 3 else (*amounts, 0.0) if parts == 2 else ()
        both = first + second + 0.0
        whole = both + third
        if isinstance(whole, float) and first >= 0.0 and second >= 0.0 and third >= 0.0 and whole < math.inf and both:
            return (second / both, third / whole) if parts == 3 else float(second / both)
    except (TypeError, ValueError):
        pass
    return None


def _cells(corners: Mask) -> Mask:
    """Whether all corners of each cell are answered. The last node of an axis is a step of its own."""
    for axis, size in enumerate(corners.shape):
        corners = corners & corners.take(np.arange(1, size + 1), axis, mode="clip")
    return corners
