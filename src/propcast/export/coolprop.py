"""An incompressible fluid for CoolProp 8.2 or later. The keys follow its IncompressibleLibrary.cpp."""

from typing import Any

from propcast.export.liquid import Liquid, identifier, source


def fluid(liquid: Liquid) -> list[dict[str, Any]]:
    """The list of one fluid that `add_fluids_as_JSON("INCOMP", …)` takes."""
    base = round((liquid.T_min + liquid.T_max) / 2, 2)

    def polynomial(name: str, unit: str, factor: float = 1.0) -> dict[str, Any]:
        # Rows are powers of T − Tbase; columns are powers of a concentration, which a pure fluid does not have.
        coefficients = liquid.polynomial(name, liquid.values(name, unit) * factor, base)
        return {"type": "polynomial", "coeffs": [[coefficient] for coefficient in coefficients]}

    A, B, T0 = liquid.vft()
    equations = {
        "viscosity": {"type": "exponential", "coeffs": [B, -T0, -A]},  # exp(c0/(T + c1) − c2)
        "density": polynomial("density", "kg/m3"),
        "specific_heat": polynomial("heat_capacity", "J/(mol K)", 1000 / liquid.material.molar_mass),
    }
    if "thermal_conductivity" in liquid.sheet:
        equations["conductivity"] = polynomial("thermal_conductivity", "W/(m K)")
    about = {
        "name": identifier(liquid.material),
        "description": "\n".join(liquid.statement()),
        "reference": source(liquid.measured),
    }
    limits = {"Tmin": liquid.T_min, "Tmax": liquid.T_max, "TminPsat": liquid.T_max, "Tbase": base}
    return [{**about, **limits, "xid": "pure", "xmin": 0.0, "xmax": 1.0, "xbase": 0.0, **equations}]
