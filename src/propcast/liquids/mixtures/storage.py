"""A mixture model's file. It holds what the schema here lists, whatever other fields the classes have.

The shipped models keep the library that they share in a file of its own. A user's model holds all that its answers
rest on: the library, the models of pure salts, and for a conductivity the model of viscosity.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from propcast.errors import MaterialError, ModelFileError
from propcast.liquids.engine import storage as engine
from propcast.liquids.mixtures import water
from propcast.liquids.mixtures.excess import DOUBTS, KINDS, MOVED, TRENDS, Excess
from propcast.liquids.mixtures.hypothetical import SIZE_TERMS, TREND_TERMS, Hypothetical
from propcast.liquids.mixtures.library import Library
from propcast.liquids.mixtures.model import Learned, MixtureModel
from propcast.liquids.mixtures.pure import PureCurves, salt_model
from propcast.liquids.mixtures.surface import Equations, Reach
from propcast.liquids.mixtures.terms import LARGEST_MEASURED, MISFIT, MeasuredTerms
from propcast.liquids.mixtures.uncertainty import ERROR_COVARIATES, Calibration
from propcast.materials import features
from propcast.model_file import SHIPPED, Arrays, read_model, write_model
from propcast.physics.curves import Form
from propcast.physics.mixing import SHAPES, Mixing
from propcast.properties import DENSITY, VISCOSITY, Property, find_property
from propcast.saving import FilePath
from propcast.schema import Schema, packed, require, settings, under, unpacked

KIND, LIBRARY_FILE = "mixture", "mixture-components.propcast"
EQUATIONS = 2  # raise it with any change to the processes' inputs, the rules, the shapes of excess or water's anomaly

# The keys of the header's objects.
FORM = (
    "with_T", "with_P", "typical", "spread", "vft", "stiffness", "heating", "T_reference", "vft_middle",
    "vft_half_range", "vft_closest",
)  # fmt: skip
MIXING = ("by", "power", "excess", "affinities", "falloff", "carried_by_ions", "thinned_by_water", "floor", "by_tails")
MEASURED = ("remaining", "of_the_sample")
REACH = ("margins", "halving_steps", "widening_steps", "doubling_step", "slope_errors", "of_three")

LIBRARY: Schema = {
    "identity": ("u8", ("components",)),
    "volume": ("f8", ("components",)),
    "steps": ("i1", ("components", "inputs")),
    "position": ("f2", ("components", "axes")),
    "standard": ("f4", (2, "inputs")),
    "axes": ("f4", ("inputs", "axes")),
}
LEARNED: Schema = {
    "scale": ("f8", (2,)),
    "seen": ("i2", ("components",)),
    "systems": ("i2", ("systems", LARGEST_MEASURED)),
}
EXCESS: Schema = {
    "support": ("i2", ("support",)),
    "levels": ("f4", ("support",)),
    "pairs": ("i2", (2, "pairs")),
    "scales": ("f4", ("inputs and level",)),
    "likeness": ("f4", (2,)),
    "kind_weights": ("f4", (2, KINDS)),
    "doubt_weights": ("f4", (DOUBTS,)),
    "trend": ("f4", (TRENDS, MOVED)),
    "shifts": ("f4", (2, "support", MOVED)),
    "by_pair": ("f4", ("pairs", SHAPES, MOVED)),
    "tilts": ("f4", (2, "support", SHAPES, MOVED)),
}
PURE: Schema = {
    "curve": ("f4", ("components", 4)),
    "errors": ("f2", ("components", 4)),
    "measured": ("f2", ("components", 3)),
}
HYPOTHETICAL: Schema = {
    "trend": ("f8", (TREND_TERMS, 4)),
    "by_size": ("f8", (SIZE_TERMS, 4)),
    "alpha": ("f4", ("components", 4)),
    "errors": ("f8", (4,)),
}
TERMS: Schema = {
    "keys": ("u8", ("terms",)),
    "coefficients": ("f2", ("terms", SHAPES, 4)),
    "ranges": ("f2", ("terms", MISFIT + 1)),
}
EQUATION_ARRAYS: Schema = {"anomaly": ("f8", (water.TERMS,)), "domain": ("f8", (2, 2))}
CALIBRATION: Schema = {"weights": ("f8", (ERROR_COVARIATES,))}


def save(model: MixtureModel, path: FilePath) -> None:
    """Write a model as one `.propcast` file."""
    header, arrays = _model_parts(model)
    library_header, library_arrays = _library_parts(model.library)
    if model.viscosity:
        header["viscosity"], thick = _model_parts(model.viscosity)
        arrays |= {f"viscosity/{name}": array for name, array in thick.items()}
    header["salts"] = {}
    for property in (DENSITY, model.property, (model.viscosity or model).property):
        if salts := salt_model(property, model.library.salts):
            header["salts"][property.name], of_salts = engine.contents(salts)
            arrays |= {f"salts/{property.name}/{name}": array for name, array in of_salts.items()}
    write_model(path, KIND, header | library_header, arrays | library_arrays)


def save_shipped(models: Mapping[str, MixtureModel], folder: Path) -> None:
    """Write models that were fitted together, with their library once."""
    write_model(folder / LIBRARY_FILE, "mixture library", *_library_parts(next(iter(models.values())).library))
    for name, model in models.items():
        write_model(folder / file_name(name), KIND, *_model_parts(model))


def restore(header: dict[str, Any], arrays: Arrays) -> MixtureModel:
    """The model that a file holds. A damaged one is refused now, not at its first prediction."""
    library = _library(header, arrays) if "components" in header else _shipped_library()
    viscosity = None
    if "viscosity" in header:
        viscosity = _model(header["viscosity"], under("viscosity", arrays), library, None)
    elif header["mixing"]["carried_by_ions"]:
        viscosity = shipped(VISCOSITY)
    return _model(header, arrays, library, viscosity)


@cache
def shipped(property: Property) -> MixtureModel:
    """The model of mixtures that comes with propcast for a property."""
    if not has_shipped(property):
        raise MaterialError(f"There is no {property.label} model for mixtures: too few are measured.")
    return read_model(SHIPPED / file_name(property.name), restore)


def has_shipped(property: Property) -> bool:
    return (SHIPPED / file_name(property.name)).exists()


def file_name(name: str) -> str:
    return f"{KIND}-{name.replace('_', '-')}.propcast"


@cache
def _shipped_library() -> Library:
    return read_model(SHIPPED / LIBRARY_FILE, _library)


def _library_parts(library: Library) -> tuple[dict[str, Any], dict[str, Any]]:
    header = {"components": library.smiles, "features": features.VERSION, "equations": EQUATIONS}
    return header, _packed("library", library, LIBRARY)


def _model_parts(model: MixtureModel) -> tuple[dict[str, Any], dict[str, Any]]:
    equations, learned = model.equations, model.learned
    described = {
        "form": (equations.form, FORM),
        "mixing": (equations.mixing, MIXING),
        "reach": (equations.reach, REACH),
    }
    header = {key: value for key, value in model.header.items() if key not in ("components", "viscosity", "salts")}
    header |= {name: {key: getattr(part, key) for key in keys} for name, (part, keys) in described.items()}
    header["usual_distance"] = model.calibration.usual_distance
    header["measured"] = [{key: getattr(table, key) for key in MEASURED} for table in model.measured]
    arrays = (
        _packed("learned", learned, LEARNED)
        | _packed("pure", learned.pure, PURE)
        | _packed("excess", learned.excess, EXCESS)
    )
    arrays |= _packed("equations", equations, EQUATION_ARRAYS) | _packed("calibration", model.calibration, CALIBRATION)
    arrays |= _packed("hypothetical", learned.hypothetical, HYPOTHETICAL)
    for number, table in enumerate(model.measured):
        arrays |= _packed(f"terms{number}", table, TERMS)
    return header, arrays


def _library(header: dict[str, Any], arrays: Arrays) -> Library:
    if (header["features"], header["equations"]) != (features.VERSION, EQUATIONS):
        raise ModelFileError("This model describes mixtures in a way that this release lacks. Upgrade propcast.")
    parts = _unpacked("library", arrays, LIBRARY, components=len(header["components"]))
    parts["position"] = parts["position"].astype(np.float32)
    salts = {
        name: engine.restore(of_salts | {"format_version": header["format_version"]}, under(f"salts/{name}", arrays))
        for name, of_salts in header.get("salts", {}).items()
    }
    return Library(header["components"], **parts, salts=salts)


def _model(header: dict[str, Any], arrays: Arrays, library: Library, viscosity: MixtureModel | None) -> MixtureModel:
    count = len(library.identity)
    curves = {name: part.astype(float) for name, part in _unpacked("pure", arrays, PURE, components=count).items()}
    excess = Excess(**_unpacked("excess", arrays, EXCESS, **{"inputs and level": len(library.axes) + 1}))
    require(0 <= excess.support.min() <= excess.support.max() < count, "list of components")
    require(0 <= excess.pairs.min() <= excess.pairs.max() < len(excess.support), "list of pairs")
    learned = Learned(
        excess=excess,
        pure=PureCurves(**curves, novelty=np.full(count, "", object)),
        hypothetical=Hypothetical(**_unpacked("hypothetical", arrays, HYPOTHETICAL, components=count)),
        **_unpacked("learned", arrays, LEARNED, components=count),
    )
    constants = Form(**settings(header["form"], FORM)), Mixing(**settings(header["mixing"], MIXING))
    return MixtureModel(
        header,
        find_property(header["property"]),
        Equations(
            *constants, Reach(**settings(header["reach"], REACH)), **_unpacked("equations", arrays, EQUATION_ARRAYS)
        ),
        library,
        learned,
        Calibration(**_unpacked("calibration", arrays, CALIBRATION), usual_distance=header["usual_distance"]),
        tuple(
            MeasuredTerms(**_unpacked(f"terms{number}", arrays, TERMS), **settings(described, MEASURED))
            for number, described in enumerate(header["measured"])
        ),
        viscosity,
    )


def _packed(name: str, part: Any, schema: Schema) -> dict[str, Any]:
    return packed(name, schema, vars(part))


def _unpacked(name: str, arrays: Arrays, schema: Schema, **sizes: int) -> dict[str, Any]:
    return unpacked(name, schema, arrays, sizes)
