"""The file of the model of solutes. It holds what the schema here lists, whatever other fields the classes have."""

from functools import cache
from typing import Any

import numpy as np

from propcast.errors import ModelFileError
from propcast.liquids.solutes.isotherms import PHYSICAL, Isotherms
from propcast.liquids.solutes.kernel import LIQUID_TERMS, SOLUTE_TERMS, Known, Scales
from propcast.liquids.solutes.model import Calibration, Constants, SoluteModel
from propcast.liquids.solutes.pairs import Noise
from propcast.liquids.solutes.regression import ERROR_COVARIATES, Regression
from propcast.liquids.solutes.solute import Volatiles
from propcast.liquids.solutes.solvents import Solvents
from propcast.materials import features
from propcast.model_file import SHIPPED, Arrays, read_model, write_model
from propcast.physics.isotherm import PARAMETERS
from propcast.saving import FilePath
from propcast.schema import Schema, packed, settings, unpacked

KIND, FILE_NAME = "solutes", "solute-model.propcast"
EQUATIONS = 2  # raise it with any change to the isotherm, the kernel, the descriptors or the rules of binding

# The keys of the header's objects.
SETTINGS = {
    "constants": (
        "most_water",
        "largest_solute",
        "blending",
        "permanent_gas",
        "least_error",
        "same_liquid",
        "margins",
        "widening_steps",
        "highest_P",
        "useless_span",
    ),
    "calibration": ("correlation", "ratio_factor", "solute_distance", "solute_spread"),
    "noise": ("point", "lab", "freedom"),
}
_LOWER = np.tril_indices(len(PARAMETERS))
REGRESSION: Schema = {
    "first_block": ("f8", ("first rows", "descriptors")),
    "second_block": ("f8", ("second rows", "descriptors")),
    "index": ("i2", ("liquids", 2)),
    "linear": ("f8", ("liquids", "groups")),
    "solutes": ("f8", ("solutes", "solute descriptors")),
    "liquid": ("i2", ("pairs",)),
    "solute": ("i2", ("pairs",)),
    "block_scales": ("f8", (2, "descriptors")),
    "linear_scales": ("f8", ("groups",)),
    "solute_scales": ("f8", (3, "solute descriptors")),
    "amplitudes": ("f8", (PHYSICAL, LIQUID_TERMS, SOLUTE_TERMS)),
    "alpha": ("f8", (PHYSICAL, "pairs")),
    "error_weights": ("f8", (ERROR_COVARIATES,)),
    "spreads": ("f8", (2, PHYSICAL)),
    "usual_distance": ("f8", (2,)),
    "parameters": ("f4", ("pairs", len(PARAMETERS))),
    "cholesky": ("f2", ("pairs", len(_LOWER[0]))),
    "measured": ("f4", ("pairs", 3)),
    "strength": ("f4", ("pairs",)),
    "widening": ("f8", (2,)),
}
_PLAIN = ("amplitudes", "alpha", "error_weights", "spreads", "usual_distance", "strength", "widening")
SHARED: Schema = {
    "identities": ("u8", ("salts",)),
    "critical": ("f8", ("volatiles", 7)),
    "volatility": ("f8", ("structure descriptors", 4)),
}


def save(model: SoluteModel, path: FilePath) -> None:
    """Write the model as one `.propcast` file."""
    critical = np.array(list(model.volatiles.constants.values()))
    shared = {"identities": model.identities, "critical": critical, "volatility": model.volatiles.regression}
    arrays = packed("shared", SHARED, shared)
    for name, part in (("salts", model.salts), ("mixtures", model.mixtures)):
        known, scales, pairs = part.known, part.scales, part.pairs
        own = dict(
            first_block=known.solvents.blocks[0], second_block=known.solvents.blocks[1], index=known.solvents.index,
            linear=known.solvents.linear, solutes=known.solutes, liquid=known.liquid, solute=known.solute,
            block_scales=scales.blocks, linear_scales=scales.linear, solute_scales=scales.solute,
            parameters=pairs.parameters, cholesky=np.linalg.cholesky(pairs.covariance)[:, *_LOWER],
            measured=pairs.measured, **{name: getattr(part, name) for name in _PLAIN},
        )  # fmt: skip
        arrays |= packed(name, REGRESSION, own)
    described = {name: {key: getattr(getattr(model, name), key) for key in keys} for name, keys in SETTINGS.items()}
    versions = {"features": features.VERSION, "equations": EQUATIONS}
    write_model(
        path, KIND, model.header | described | versions | {"volatiles": list(model.volatiles.constants)}, arrays
    )


def restore(header: dict[str, Any], arrays: Arrays) -> SoluteModel:
    """The model that a file holds. A damaged one is refused now, not at its first prediction."""
    if (header["features"], header["equations"]) != (features.VERSION, EQUATIONS):
        raise ModelFileError("This model of solutes is from another release of propcast. Use that release's own.")
    shared = _unpacked("shared", SHARED, arrays)
    constants, calibration, noise = (settings(header[name], keys) for name, keys in SETTINGS.items())
    return SoluteModel(
        header,
        Volatiles(dict(zip(header["volatiles"], shared["critical"], strict=True)), shared["volatility"]),
        shared["identities"],
        _regression(_unpacked("salts", REGRESSION, arrays)),
        Constants(**constants),
        _regression(_unpacked("mixtures", REGRESSION, arrays)),
        Calibration(**calibration),
        Noise(**noise),
    )


@cache
def shipped() -> SoluteModel:
    """The model that comes with propcast."""
    return read_model(SHIPPED / FILE_NAME, restore)


def _regression(a: dict[str, Any]) -> Regression:
    lower = np.zeros((len(a["cholesky"]), len(PARAMETERS), len(PARAMETERS)))
    lower[:, *_LOWER] = a["cholesky"]
    pairs = Isotherms.of(a["parameters"], lower @ lower.mT)
    pairs.measured = a["measured"]
    solvents = Solvents((a["first_block"], a["second_block"]), a["index"], a["linear"])
    return Regression(
        Known(solvents, a["solutes"], a["liquid"], a["solute"]),
        Scales(a["block_scales"], a["linear_scales"], a["solute_scales"]),
        pairs=pairs,
        **{name: a[name] for name in _PLAIN},
    )


def _unpacked(part: str, schema: Schema, arrays: Arrays) -> dict[str, Any]:
    return {name: array.astype(f"{array.dtype.kind}8") for name, array in unpacked(part, schema, arrays, {}).items()}
