"""Rebuild a liquid model from the parts of its file."""

from dataclasses import fields
from typing import Any

import numpy as np

from propcast.errors import ModelFileError
from propcast.liquids.engine.inputs import Side
from propcast.liquids.engine.model import Calibration, LiquidModel, OwnCurves, Population
from propcast.liquids.engine.process import TERMS, Process
from propcast.materials import features
from propcast.model_file import Arrays
from propcast.physics.curves import PARAMETERS, Form


def restore(header: dict[str, Any], arrays: Arrays) -> LiquidModel:
    """The model that a file holds."""
    if header["features"] != features.VERSION:
        raise ModelFileError("This model describes structures in a way that this release lacks. Upgrade propcast.")

    def part(kind: Any, name: str) -> Any:
        return kind(*(arrays[f"{name}/{field.name}"] for field in fields(kind)))

    model = LiquidModel(
        header,
        Form(**{"spread" if k == "scatter" else k: v for k, v in header["form"].items()}),
        (part(Side, "side0"), part(Side, "side1")),
        [part(Process, f"process{i}") for i in range(len(PARAMETERS))],
        part(Population, "population"),
        part(OwnCurves, "own"),
        part(Calibration, "calibration"),
    )
    _check_shapes(model)
    return model


def _check_shapes(model: LiquidModel) -> None:
    """Refuse a damaged model when it is opened, not at its first prediction."""
    count, size, own = len(model.header["materials"]), len(PARAMETERS), model.own
    (_, width), linear = model.sides[0].descriptors.shape, model.processes[0].trend.shape
    expected = [
        *((array, (count,)) for array in (own.identities, own.floor, own.doubtful, *(s.index for s in model.sides))),
        *((own.parameters, (count, size)), (own.covariance, (count, size, size)), (own.measured, (count, 2, 3))),
        *((array, (size,)) for array in vars(model.population).values()),
        *zip(vars(model.calibration).values(), map(np.shape, vars(Calibration.neutral()).values()), strict=True),
        *((side.fragments, (len(side.descriptors), features.FRAGMENT_BINS)) for side in model.sides),
        (model.domain, (2, 2)),
    ]
    for process in model.processes:
        shapes = linear, (2, width), (len(TERMS),), (count if process.dual.size else 0,)
        expected += zip(vars(process).values(), shapes, strict=True)
    in_range = all(0 <= side.index.min() <= side.index.max() < len(side.descriptors) for side in model.sides)
    if model.kind not in model.declared.kinds or not in_range or any(a.shape != shape for a, shape in expected):
        raise ValueError("its parts do not fit together")
