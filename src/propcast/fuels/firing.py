"""A boiler engineer's figures for a fuel as it is fired: air, flue gas and emission factors."""

import numpy as np

from propcast.errors import InputError
from propcast.fuels.bases import AIR_DRIED, AS_RECEIVED, ASH_FREE, DRY
from propcast.fuels.elementwise import NAN, Values, known, missing, some, where
from propcast.fuels.parts import ELEMENTS
from propcast.fuels.values import HeatingValues
from propcast.physics.combustion import GAS_MOLAR_MASS, MOLAR_VOLUME, burn

MOST_EXCESS_AIR = 2000.0  # %
LEAST_EXCESS_AIR = 3.0  # %; less, but for 0, is an air ratio or a fraction
# Volumes are at 0 °C and 101.325 kPa, and a GJ is one of the LHV.
FIGURES = {
    "stoichiometric_air_kg_per_kg": ("stoichiometric air", "kg/kg"),
    "air_kg_per_kg": ("air supplied", "kg/kg"),
    "air_m3_per_kg": ("air supplied", "m³/kg"),
    "wet_flue_gas_m3_per_kg": ("wet flue gas", "m³/kg"),
    "dry_flue_gas_m3_per_kg": ("dry flue gas", "m³/kg"),
    "CO2_wet_percent": ("CO2 in the wet gas", "vol %"),
    "H2O_wet_percent": ("H2O in the wet gas", "vol %"),
    "O2_wet_percent": ("O2 in the wet gas", "vol %"),
    "N2_wet_percent": ("N2 in the wet gas", "vol %"),
    "CO2_dry_percent": ("CO2 in the dry gas", "vol %"),
    "O2_dry_percent": ("O2 in the dry gas", "vol %"),
    "SO2_dry_ppm": ("SO2 in the dry gas", "ppm"),
    "CO2_kg_per_kg": ("CO2 factor", "kg/kg"),
    "CO2_kg_per_GJ": ("CO2 factor", "kg/GJ"),
    "SO2_g_per_kg": ("SO2 factor", "g/kg"),
    "SO2_g_per_GJ": ("SO2 factor", "g/GJ"),
}


def fired_basis(found: HeatingValues) -> Values:
    """As received if that moisture is known, else air-dried, else dry; ash-free only for want of the ash."""
    moisture = found.analysis.moisture
    moist = where(known(moisture[AS_RECEIVED]), AS_RECEIVED, where(known(moisture[AIR_DRIED]), AIR_DRIED, DRY))
    return where(found.analysis.ash_free_only, ASH_FREE, moist)


def firing_figures(found: HeatingValues, excess_air: Values) -> dict[str, Values]:
    """The FIGURES, per kg of the fuel on its `fired_basis`, with `excess_air` % more air than it needs."""
    if some(~((excess_air >= 0) & (excess_air <= MOST_EXCESS_AIR))):
        raise InputError(f"The excess air lies from 0 to {MOST_EXCESS_AIR:g} %. An air ratio of 1.2 is 20 %.")
    if some(excess_air > 0) and not some(excess_air >= LEAST_EXCESS_AIR):
        raise InputError(
            f"No solid fuel burns with under {LEAST_EXCESS_AIR:g} % excess air. An air ratio of 1.2 is 20 %."
        )
    basis, notes = fired_basis(found), found.notes
    share = where(notes.refused, NAN, found.analysis.share(basis))
    for part, gas in (("C", "CO2"), ("S", "SO2")):
        notes.remark(
            missing(found.analysis.dry[part]), f"The {gas} figures rest on a typical {part}; give it if you can."
        )
    contents = {part: found.complete.total((part,)) * share for part in ELEMENTS}
    air, flue = burn(contents | {"moisture": found.analysis.moisture_on(basis)}, excess_air)
    wet = sum(flue.values())
    dry = wet - flue["H2O"]
    net = found.on("lhv", basis).value
    gigajoules = np.where(net > 0, net / 1000, np.nan)
    carbon_dioxide, sulfur_dioxide = (flue[gas] * GAS_MOLAR_MASS[gas] for gas in ("CO2", "SO2"))
    return {
        "stoichiometric_air_kg_per_kg": air * GAS_MOLAR_MASS["air"] / (1 + excess_air / 100),
        "air_kg_per_kg": air * GAS_MOLAR_MASS["air"],
        "air_m3_per_kg": air * MOLAR_VOLUME,
        "wet_flue_gas_m3_per_kg": wet * MOLAR_VOLUME,
        "dry_flue_gas_m3_per_kg": dry * MOLAR_VOLUME,
        **{f"{gas}_wet_percent": 100 * flue[gas] / wet for gas in ("CO2", "H2O", "O2", "N2")},
        **{f"{gas}_dry_percent": 100 * flue[gas] / dry for gas in ("CO2", "O2")},
        "SO2_dry_ppm": 1e6 * flue["SO2"] / dry,
        "CO2_kg_per_kg": carbon_dioxide,
        "CO2_kg_per_GJ": carbon_dioxide / gigajoules,
        "SO2_g_per_kg": 1000 * sulfur_dioxide,
        "SO2_g_per_GJ": 1000 * sulfur_dioxide / gigajoules,
    }
