"""A liquid model's file. It holds what the schema here lists, whatever other fields the classes have."""

from functools import cache
from typing import Any

import numpy as np

from propcast.errors import MaterialError, ModelFileError
from propcast.learn.gaussian_process import TERMS, FeatureBlock, GaussianProcess
from propcast.liquids.engine import format1
from propcast.liquids.engine.calibration import ERROR_COVARIATES, Calibration
from propcast.liquids.engine.constants import Constants
from propcast.liquids.engine.curves import FittedCurves, Population, Verdict
from propcast.liquids.engine.model import LiquidModel
from propcast.materials import features
from propcast.model_file import SHIPPED, Arrays, read_model, write_model
from propcast.physics.curves import PARAMETERS, Form
from propcast.properties import KIND_NAMES, PROPERTIES, Scatter, find_property
from propcast.saving import FilePath
from propcast.schema import Schema, require, settings, under, unpacked

# The keys of the header's objects.
FORM = (
    "with_T", "with_P", "typical", "spread", "vft", "stiffness", "heating", "limit", "water", "T_reference",
    "vft_middle", "vft_half_range", "vft_closest",
)  # fmt: skip
SCATTER = ("point", "lab", "tilt")
CONSTANTS = (
    "z", "margins", "widening_steps", "least_scatter", "neighbourhood", "hydration", "degrees_of_freedom",
    "long_series", "own_bias", "own_shape", "isomers_apart",
)  # fmt: skip

# The arrays of each part, with their shapes.
_SIZE = len(PARAMETERS)
APROTIC_LEVEL = f"process{_SIZE}"  # only some models have it, after the processes of the parameters
ARRAYS: dict[str, dict[str, tuple[int | str | None, ...]]] = {
    "block": {"descriptors": (None, "width"), "fragments": (None, features.FRAGMENT_BINS), "index": ("liquids",)},
    "process": {"trend": ("trend",), "scales": (2, "width"), "amplitudes": (len(TERMS),), "alpha": (None,)},
    "population": {"coupling": (_SIZE,), "residual_variance": (_SIZE,)},
    "fitted": {
        "identities": ("fitted",),
        "parameters": ("fitted", _SIZE),
        "covariance": ("fitted", _SIZE, _SIZE),
        "lab_variance": ("fitted",),
        "measured": ("fitted", 2, 3),
        "verdict": ("fitted",),
    },
    "calibration": {
        "weights": (ERROR_COVARIATES + 1,),
        "covariate_range": (2, ERROR_COVARIATES),
        "usual_distance": (2,),
        "factors": (3,),
        "slope_errors": (2,),
    },
}


def save(model: LiquidModel, path: FilePath) -> None:
    """Write a model as one `.propcast` file."""
    write_model(path, "liquid", *contents(model))


def contents(model: LiquidModel) -> tuple[dict[str, Any], dict[str, Any]]:
    """The header and the arrays. A guide is held whole, so that the answers depend on no other file."""
    parts = {"population": model.population, "fitted": model.fitted, "calibration": model.calibration}
    parts |= {f"block{i}": block for i, block in enumerate(model.blocks)}
    parts |= {f"process{i}": process for i, process in enumerate(model.processes)}
    parts |= {APROTIC_LEVEL: model.aprotic_level} if model.aprotic_level else {}
    arrays = {f"{name}/{key}": getattr(part, key) for name, part in parts.items() for key in _schema(name)}
    header: dict[str, Any] = {
        "form": {key: getattr(model.form, key) for key in FORM},
        "scatter": {key: getattr(model.constants.scatter, key) for key in SCATTER},
        "constants": {key: getattr(model.constants, key) for key in CONSTANTS},
    }
    if model.guide:
        header["guide"], of_guide = contents(model.guide)
        arrays |= {f"guide/{name}": array for name, array in of_guide.items()}
    return model.header | header | {"features": features.VERSION}, arrays


def restore(header: dict[str, Any], arrays: Arrays) -> LiquidModel:
    """The model that a file holds. A damaged one is refused now, not at its first prediction."""
    if header["format_version"] == 1:
        header, arrays = format1.upgraded(header, arrays)
    guide = _model(header["guide"], under("guide", arrays), None) if "guide" in header else None
    return _model(header, arrays, guide)


def _model(header: dict[str, Any], arrays: Arrays, guide: LiquidModel | None) -> LiquidModel:
    if header["features"] != features.VERSION:
        raise ModelFileError("This model describes structures in a way that this release lacks. Upgrade propcast.")
    sizes: dict[Any, int] = {"liquids": len(header["materials"])}

    def part(name: str) -> dict[str, Any]:
        return unpacked(name, _schema(name), arrays, sizes)

    model = LiquidModel(
        header,
        find_property(header["property"]),
        header["liquids"],
        Form(**settings(header["form"], FORM)),
        Constants(Scatter(**settings(header["scatter"], SCATTER)), **settings(header["constants"], CONSTANTS)),
        (FeatureBlock(**part("block0")), FeatureBlock(**part("block1"))),
        [GaussianProcess(**part(f"process{i}")) for i in range(_SIZE)],
        Population(**part("population")),
        FittedCurves(**part("fitted")),
        Calibration(**part("calibration")),
        guide,
        GaussianProcess(**part(APROTIC_LEVEL)) if under(APROTIC_LEVEL, arrays) else None,
    )
    processes = filter(None, [*model.processes, model.aprotic_level])
    require(np.isin(model.fitted.verdict, list(Verdict)).all())
    require(model.kind in KIND_NAMES and model.domain.shape == (2, 2))
    require(all(len(process.alpha) in (0, sizes["liquids"]) for process in processes))
    require(all(0 <= b.index.min() <= b.index.max() < len(b.descriptors) == len(b.fragments) for b in model.blocks))
    return model


@cache
def shipped(kind: str, name: str) -> LiquidModel:
    """The model that comes with propcast for a kind of liquid ("il" or "des") and a property."""
    if not has_shipped(kind, name):
        raise MaterialError(f"There is no {PROPERTIES[name].label} model for {KIND_NAMES[kind]}: too few are measured.")
    return read_model(SHIPPED / file_name(kind, name), restore)


def has_shipped(kind: str, name: str) -> bool:
    return (SHIPPED / file_name(kind, name)).exists()


def file_name(kind: str, name: str) -> str:
    return f"{kind}-{name.replace('_', '-')}.propcast"


def _schema(part: str) -> Schema:
    return {name: ("", shape) for name, shape in ARRAYS[part.rstrip("0123456789")].items()}
