"""A liquid's property as a plain function, for solvers that call it in loops."""

import math
from typing import Any

from numpy.typing import ArrayLike

from propcast.errors import InputError
from propcast.liquids.conditions import HIGHEST_PRESSURE, HOTTEST
from propcast.liquids.engine.storage import shipped
from propcast.liquids.given import Given, given
from propcast.liquids.predict import predict
from propcast.liquids.query import Query, liquid
from propcast.liquids.routing import curves_for
from propcast.materials.material import Material
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.prediction import EXTRAPOLATED, MEASURED, PREDICTED
from propcast.properties import find_property
from propcast.tables.ranges import COLDEST


class Curve:
    """The value in `unit` at T (K) and P (MPa). `status` holds within `T_range`, at ambient pressure.

    For viscosity and conductivity, `vft` is (A, B, T0) of ln y = A + B/(T − T0) at ambient pressure.
    """

    def __init__(self, material: Material, property: str, measured: Given) -> None:
        self._asked = material, property, measured
        model = shipped(material.kind, property)
        curves = curves_for(model, [material], measured)
        if curves.refusal[0]:
            raise InputError(curves.refusal[0])
        parameters = model.form.diluted(curves.parameters, curves.water)[0].tolist()
        self._log_value = model.form.function(parameters, math)
        (coldest, _, driest), (hottest, _, wettest) = curves.measured[0].tolist()
        is_measured = hottest - coldest > 5 and driest <= curves.water[0] <= wettest
        self.unit = model.property.unit
        self.status = MEASURED if is_measured else EXTRAPOLATED if curves.novelty[0] else PREDICTED
        self.T_range = (coldest, hottest) if is_measured else tuple(model.domain[:, 0].tolist())
        self.vft = model.form.vft_constants(parameters) if model.form.vft else None

    def __call__(self, T: ArrayLike = T_ROOM, P: ArrayLike = P_AMBIENT) -> Any:
        """A float for floats, and an array for arrays."""
        plain = isinstance(T, (float, int)) and isinstance(P, (float, int))
        if plain and COLDEST <= T <= HOTTEST and 0 <= P <= HIGHEST_PRESSURE:  # type: ignore[operator]
            return math.exp(self._log_value(T, P))
        material, property, measured = self._asked
        return predict(material, property, T, P, measured).value[()]

    def __reduce__(self) -> tuple[Any, ...]:
        return Curve, self._asked


def curve(material: str | Material, property: str = "viscosity", measured: Any = None) -> Curve:
    """The function behind `predict`'s values for one liquid. Ask `predict` for their intervals.

    >>> density = curve("[C2mim][NTf2]", "density")
    >>> round(density(298.15), -1), density.unit, density.status
    (1520.0, 'kg/m³', 'measured')
    """
    found, asked = liquid(material), find_property(property)
    return Curve(found, asked.name, given(measured, found, Query.of(found, T_ROOM, P_AMBIENT), asked))
