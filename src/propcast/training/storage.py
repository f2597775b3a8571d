"""A trained model's parts as JSON and arrays, and back. What is read is checked, as a file may be damaged."""

import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast import limits
from propcast.errors import InputError, import_extra
from propcast.learn.predictors import ACTIVATIONS, Blend, BoostedTrees, KernelSum, Network, Predictor, Scaled, Tree
from propcast.training.design import Design, Input
from propcast.training.domain import Domain
from propcast.training.structures import FEATURES

Arrays = dict[str, NDArray[Any]]

# These names are part of the file format.
PARTS = {
    "scaled": Scaled,
    "network": Network,
    "kernel": KernelSum,
    "tree": Tree,
    "catboost": BoostedTrees,
    "blend": Blend,
    "domain": Domain,
}


def pack(part: Any, name: str, arrays: Arrays) -> Any:
    """A description fit for JSON. Each array goes into `arrays` under its path, and leaves None behind."""
    if isinstance(part, np.ndarray):
        arrays[name] = part
        return None
    if isinstance(part, list):
        return [pack(item, f"{name}.{place}", arrays) for place, item in enumerate(part)]
    if isinstance(part, str | int | float):
        return part
    kind = next((kind for kind, holder in PARTS.items() if type(part) is holder), None)
    if kind is None:
        raise InputError("Only propcast's own estimators can be saved. Use their names as the committee's members.")
    return {"type": kind} | {f.name: pack(getattr(part, f.name), f"{name}.{f.name}", arrays) for f in fields(part)}


def unpack(description: Any, name: str, arrays: Mapping[str, NDArray[Any]]) -> Any:
    """The inverse of `pack`."""
    if description is None:
        return arrays[name]
    if isinstance(description, list):
        return [unpack(item, f"{name}.{place}", arrays) for place, item in enumerate(description)]
    if not isinstance(description, dict):
        return description
    holder = PARTS[description["type"]]
    return holder(**{f.name: unpack(description[f.name], f"{name}.{f.name}", arrays) for f in fields(holder)})


def checksum(header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> str:
    """SHA-256 of all that decides a prediction. A changed weight is as well-formed as the right one."""
    decisive = {key: header[key] for key in ("property", "unit", "design", "predictor", "intervals")}
    digest = hashlib.sha256(json.dumps(decisive, sort_keys=True).encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.str} {array.shape}".encode() + array.tobytes())
    return digest.hexdigest()


def checked_design(description: Mapping[str, Any]) -> Design:
    """The design that a file describes."""
    columns, structure = ([Input(**entry) for entry in description[key]] for key in ("columns", "structure"))
    design = Design(columns, structure, description["features"], description["material"], list(description["apart"]))
    _require(0 < len(design.fitted) <= len(design.inputs) <= limits.MODEL_INPUTS, "number of inputs")
    _require(design.features in FEATURES if structure else not design.features, "kind of features")
    for entry in design.inputs:
        _require(all(isinstance(text, str) for text in (entry.text, entry.name, entry.unit, entry.qualifier)), "name")
        _numbers(entry.low, entry.high)
    return design


def check_domain(domain: Domain, design: Design) -> None:
    """Raise ValueError unless the domain's arrays fit each other and the inputs."""
    inputs, fitted = len(design.inputs), len(design.fitted)
    widths = domain.measured_width, domain.predicted_width, domain.extrapolated_width, domain.target_spread
    _numbers(*widths)
    _require(min(widths) >= 0, "interval")
    _array(domain.centre, "f", fitted)
    _array(domain.whitening, "f", fitted, fitted)
    _require((_array(domain.spread, "f", inputs) > 0).all(), "spread")
    places = [*_array(domain.fixed, "i", len(domain.fixed)), *_array(domain.moving, "i", len(domain.moving))]
    _require(sorted(places) == list(range(inputs)), "list of inputs")
    keys = _array(domain.keys, "u", len(domain.keys))
    _require((keys[1:] > keys[:-1]).all(), "list of materials")
    for bound in (domain.low, domain.high):
        _array(bound, "f", len(keys), len(domain.moving))


def check_predictor(part: Predictor, inputs: int) -> None:
    """Raise ValueError unless the predictor takes `inputs` columns and is sure to end with one number a row."""
    match part:
        case Scaled():
            _array(part.x_offset, "f", inputs)
            _numbers(part.y_offset, part.y_scale)
            _require((_array(part.x_scale, "f", inputs) > 0).all() and part.y_scale > 0, "scaling")
            check_predictor(part.core, inputs)
        case Network():
            _require(len(part.activations) == len(part.weights) - 1 and len(part.biases[-1]) == 1, "list of layers")
            _require(all(name in ACTIVATIONS for name in part.activations), "activation")
            for weights, bias in zip(part.weights, part.biases, strict=True):
                inputs = _array(weights, "f", inputs, len(_array(bias, "f", len(bias)))).shape[1]
        case KernelSum():
            _array(part.support, "f", len(_array(part.multipliers, "f", len(part.multipliers))), inputs)
            _numbers(part.bias, part.sigma2)
            _require(part.sigma2 > 0 and len(part.support), "kernel")
        case Tree():
            _check_tree(part, inputs)
        case BoostedTrees():
            _check_boosted(part, inputs)
        case Blend():
            _require(len(_array(part.weights, "f", len(part.members))), "committee")
            _numbers(part.bias)
            for member in part.members:
                check_predictor(member, inputs)
        case _:
            _require(False, "predictor")


def _check_tree(tree: Tree, inputs: int) -> None:
    nodes = len(tree.value)
    _array(tree.value, "f", nodes)
    _array(tree.threshold, "f", nodes)
    left, right, feature = (_array(links, "i", nodes) for links in (tree.left, tree.right, tree.feature))
    forks = np.flatnonzero(left >= 0)
    children = np.stack([left[forks], right[forks]])
    _require(nodes and (children > forks).all() and (children < nodes).all(), "tree")  # so every path ends
    _require(((feature[forks] >= 0) & (feature[forks] < inputs)).all(), "tree")


def _check_boosted(trees: BoostedTrees, inputs: int) -> None:
    _require(_array(trees.cbm, "u", len(trees.cbm)).dtype == np.uint8, "CatBoost model")
    refusal = import_extra("catboost", "catboost").CatBoostError
    try:
        _require(len(trees.booster.feature_names_) == inputs, "CatBoost model")
    except refusal as error:
        raise ValueError("CatBoost cannot read its part") from error


def _array(array: NDArray[Any], kind: str, *shape: int) -> NDArray[Any]:
    _require(array.dtype.kind == kind and array.shape == shape and np.isfinite(array).all(), "array")
    return array


def _numbers(*values: float) -> None:
    _require(all(isinstance(value, float) and math.isfinite(value) for value in values), "number")


def _require(sound: Any, what: str) -> None:
    if not sound:
        raise ValueError(f"it holds an impossible {what}")
