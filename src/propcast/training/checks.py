"""Whether the parts of a model that was read fit together. Each check raises ValueError, as a file may be damaged."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast import limits
from propcast.errors import import_extra
from propcast.learn.predictors import ACTIVATIONS, Blend, BoostedTrees, KernelSum, Network, Predictor, Scaled, Tree
from propcast.schema import require
from propcast.training.design import Design
from propcast.training.domain import Domain
from propcast.training.known import IDENTITIES
from propcast.training.structures import FEATURES


def check_design(design: Design) -> None:
    """The inputs are named, and within the limits."""
    require(0 < len(design.fitted) <= len(design.inputs) <= limits.MODEL_INPUTS, "number of inputs")
    require(design.features in FEATURES if design.structure else not design.features, "kind of features")
    for entry in (*design.inputs, *(design.watched or ())):
        require(all(isinstance(text, str) for text in (entry.text, entry.name, entry.unit, entry.qualifier)), "name")
        _numbers(entry.low, entry.high)


def check_domain(domain: Domain, design: Design) -> None:
    """The domain's arrays fit each other and the inputs."""
    inputs, fitted, known = len(design.inputs), len(design.fitted), domain.known
    _numbers(*domain.widths, *domain.rules)
    require(min(*domain.widths, *domain.rules) >= 0, "interval")
    _array(domain.centre, "f", fitted)
    _array(domain.whitening, "f", fitted, fitted)
    require((_array(domain.spread, "f", inputs) > 0).all(), "spread")
    places = [*_array(known.fixed, "i", len(known.fixed)), *_array(known.moving, "i", len(known.moving))]
    require(sorted(places) == list(range(inputs)), "list of inputs")
    require(known.identity in IDENTITIES, "kind of identity")
    for keys in (known.keys, known.named):
        require((_array(keys, "u", len(keys))[1:] > keys[:-1]).all(), "list of materials")
    for bound in (known.low, known.high):
        _array(bound, "f", len(known.keys), len(known.moving))


def check_predictor(part: Predictor, inputs: int) -> None:
    """The predictor takes `inputs` columns and is sure to end with one number a row."""
    match part:
        case Scaled():
            _array(part.x_offset, "f", inputs)
            _numbers(part.y_offset, part.y_scale)
            require((_array(part.x_scale, "f", inputs) > 0).all() and part.y_scale > 0, "scaling")
            limited = part.bounds
            require(limited.x_low.shape == limited.x_high.shape == (inputs,), "bound")
            require((limited.x_low <= limited.x_high).all() and limited.y_low <= limited.y_high, "bound")
            check_predictor(part.core, inputs)
        case Network():
            require(len(part.activations) == len(part.weights) - 1 and len(part.biases[-1]) == 1, "list of layers")
            require(all(name in ACTIVATIONS for name in part.activations), "activation")
            for weights, bias in zip(part.weights, part.biases, strict=True):
                inputs = _array(weights, "f", inputs, len(_array(bias, "f", len(bias)))).shape[1]
        case KernelSum():
            _array(part.support, "f", len(_array(part.multipliers, "f", len(part.multipliers))), inputs)
            _numbers(part.bias, part.sigma2)
            require(part.sigma2 > 0 and len(part.support), "kernel")
        case Tree():
            _check_tree(part, inputs)
        case BoostedTrees():
            _check_boosted(part, inputs)
        case Blend():
            require(len(_array(part.weights, "f", len(part.members))), "committee")
            _numbers(part.bias)
            for member in part.members:
                check_predictor(member, inputs)
        case _:
            require(False, "predictor")


def _check_tree(tree: Tree, inputs: int) -> None:
    nodes = len(tree.value)
    _array(tree.value, "f", nodes)
    _array(tree.threshold, "f", nodes)
    left, right, feature = (_array(links, "i", nodes) for links in (tree.left, tree.right, tree.feature))
    forks = np.flatnonzero(left >= 0)
    children = np.stack([left[forks], right[forks]])
    require(nodes and (children > forks).all() and (children < nodes).all(), "tree")  # so every path ends
    require(((feature[forks] >= 0) & (feature[forks] < inputs)).all(), "tree")


def _check_boosted(trees: BoostedTrees, inputs: int) -> None:
    require(_array(trees.cbm, "u", len(trees.cbm)).dtype == np.uint8, "CatBoost model")
    refusal = import_extra("catboost", "catboost").CatBoostError
    try:
        require(len(trees.booster.feature_names_) == inputs, "CatBoost model")
    except refusal as error:
        raise ValueError("CatBoost cannot read its part") from error


def _array(array: NDArray[Any], kind: str, *shape: int) -> NDArray[Any]:
    require(array.dtype.kind == kind and array.shape == shape and np.isfinite(array).all(), "array")
    return array


def _numbers(*values: float) -> None:
    require(all(isinstance(value, float) and math.isfinite(value) for value in values), "number")
