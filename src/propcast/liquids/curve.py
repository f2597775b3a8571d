"""A liquid's property as a plain function of floats, for solvers that call it in loops."""

import math
from typing import Any, Protocol, cast

import numpy as np

from propcast.errors import InputError
from propcast.liquids.conditions import HIGHEST_PRESSURE, HOTTEST, refusals
from propcast.liquids.engine.model import shipped
from propcast.liquids.predict import curves_for, liquid
from propcast.materials.material import Material
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.prediction import EXTRAPOLATED, MEASURED, PREDICTED
from propcast.properties import find_property
from propcast.tables.ranges import COLDEST


class Curve(Protocol):
    """The value in `unit` at T (K) and P (MPa). `status` holds within `T_range`, at ambient pressure.

    For viscosity and conductivity, `vft` is (A, B, T0) of ln y = A + B/(T − T0) at ambient pressure.
    """

    unit: str
    status: str
    T_range: tuple[float, float]
    vft: tuple[float, float, float] | None

    def __call__(self, T: float = T_ROOM, P: float = P_AMBIENT) -> float: ...


def curve(material: str | Material, property: str = "viscosity", measured: Any = None) -> Curve:
    """The function behind `predict`'s values for one liquid. Ask `predict` for their intervals.

    >>> density = curve("[C2mim][NTf2]", "density")
    >>> round(density(298.15), -1), density.unit, density.status
    (1520.0, 'kg/m³', 'measured')
    """
    found = liquid(material)
    model = shipped(found.kind, find_property(property).name)
    curves = curves_for(model, [found], measured)
    if curves.refusal[0]:
        raise InputError(curves.refusal[0])
    parameters = model.form.diluted(curves.parameters, curves.water)[0].tolist()
    log_value, exp = model.form.function(parameters, math), math.exp

    def function(T: float = T_ROOM, P: float = P_AMBIENT) -> float:
        if COLDEST <= T <= HOTTEST and 0 <= P <= HIGHEST_PRESSURE:
            return exp(log_value(T, P))
        raise InputError(refusals(np.array([T], float), np.array([P], float))[0])

    (coldest, _, driest), (hottest, _, wettest) = curves.measured[0].tolist()
    is_measured = hottest - coldest > 5 and driest <= curves.water[0] <= wettest
    vars(function).update(
        unit=model.declared.unit,
        status=MEASURED if is_measured else EXTRAPOLATED if curves.novelty[0] else PREDICTED,
        T_range=(coldest, hottest) if is_measured else tuple(model.domain[:, 0].tolist()),
        vft=model.form.vft_constants(parameters) if model.form.vft else None,
    )
    return cast(Curve, function)
