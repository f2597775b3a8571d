"""Liquid models of format 1, which left their constants to the code of release 0.1.0 and named arrays otherwise."""

import re
from typing import Any

import numpy as np

from propcast.model_file import Arrays

_FORM = {"T_reference": 313.15, "vft_middle": 140.0, "vft_half_range": 100.0, "vft_closest": 25.0}
_CONSTANTS = {
    "z": 1.645,
    "margins": [1.0, 0.2, 0.002],
    "widening_steps": [40.0, 100.0],
    "least_scatter": 0.25,
    "neighbourhood": 0.3,
    "hydration": 6.0,
    "degrees_of_freedom": 2.0,
    "long_series": 40,
    "own_bias": [0.1, 0.25],
    "own_shape": False,
    "isomers_apart": False,
}
_SCATTER = {
    "viscosity": {"point": 0.015, "lab": 0.06, "tilt": 0.3},
    "density": {"point": 0.0002, "lab": 0.002, "tilt": 0.008},
    "speed_of_sound": {"point": 0.0005, "lab": 0.003, "tilt": 0.03},
    "surface_tension": {"point": 0.003, "lab": 0.025, "tilt": 0.1},
    "melting_point": {"point": 0.005, "lab": 0.01, "tilt": 1.0},
    "heat_capacity": {"point": 0.003, "lab": 0.02, "tilt": 0.1},
    "electrical_conductivity": {"point": 0.015, "lab": 0.07, "tilt": 0.5},
    "thermal_conductivity": {"point": 0.004, "lab": 0.012, "tilt": 0.08},
    "refractive_index": {"point": 0.0001, "lab": 0.0008, "tilt": 0.005},
}
_RENAMED = {
    "side": "block",
    "own": "fitted",
    "doubtful": "verdict",
    "dual": "alpha",
    "floor": "lab_variance",
    "cue_range": "covariate_range",
    "usual_gap": "usual_distance",
}


def upgraded(header: dict[str, Any], arrays: Arrays) -> tuple[dict[str, Any], Arrays]:
    """The same model in the terms of format 2."""
    form = header["form"] | _FORM | {"spread": header["form"]["scatter"]}
    renamed = {re.sub("[a-z_]+", lambda word: _RENAMED.get(word[0], word[0]), key): a for key, a in arrays.items()}
    renamed["fitted/verdict"] = renamed["fitted/verdict"].astype(np.int8)
    # It had no guide, whose uncertainty is the last covariate of the error, and no calibration of slopes.
    renamed["calibration/weights"] = np.r_[renamed["calibration/weights"], 0]
    renamed["calibration/covariate_range"] = np.c_[renamed["calibration/covariate_range"], [0, 0]]
    renamed["calibration/slope_errors"] = np.array([1.0, 0.0])
    return header | {"form": form, "scatter": _SCATTER[header["property"]], "constants": _CONSTANTS}, renamed
