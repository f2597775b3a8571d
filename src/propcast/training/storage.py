"""The schema of a table model's file. Every name here is part of the format, whatever the classes call their fields."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from propcast.errors import InputError
from propcast.learn.predictors import Blend, BoostedTrees, Bounds, KernelSum, Network, Predictor, Scaled, Tree
from propcast.model_file import Arrays, write_model
from propcast.saving import FilePath
from propcast.training import checks, format1
from propcast.training.design import Design
from propcast.training.domain import Domain, Rules, Widths
from propcast.training.fitted import FittedModel
from propcast.training.inputs import Input
from propcast.training.known import KnownMaterials

Entry = dict[str, Any]

_DECISIVE = ("property", "unit", "design", "predictor", "intervals")
_WIDTHS, _RULES = ("measured", "predicted", "extrapolated", "target_spread"), ("margin", "odd", "growth")
_INPUT = ("text", "name", "unit", "qualifier", "low", "high", "fitted")
_TREE = ("left", "right", "feature", "threshold", "value")
_LEVERAGE, _KNOWN = ("centre", "spread", "whitening"), ("fixed", "moving", "keys", "low", "high", "named")


def save(model: FittedModel, path: FilePath) -> None:
    """Write the newest format, whichever the model was read from."""
    arrays: Entry = {}
    header = {name: value for name, value in model.header.items() if name != "format_version"} | {
        "design": _describe_design(model.design),
        "predictor": _describe_predictor(model.predictor, "predictor", arrays),
        "intervals": _describe_domain(model.domain, arrays),
    }
    write_model(path, "table", header | {"checksum": checksum(header, arrays)}, arrays)


def restore(header: Entry, arrays: Arrays) -> FittedModel:
    """The model in a file of any format."""
    if header["checksum"] != checksum(header, arrays):
        raise ValueError("its contents do not match its checksum")
    if header["format_version"] == 1:
        header, arrays = format1.upgraded(header, arrays)
    design, domain = _design(header["design"]), _domain(header["intervals"], arrays)
    predictor = _predictor(header["predictor"], "predictor", arrays)
    if not isinstance(predictor, Scaled):
        raise ValueError("its predictor has no scaling")
    checks.check_design(design)
    checks.check_predictor(predictor, len(design.fitted))
    checks.check_domain(domain, design)
    return FittedModel(header, design, predictor, domain)


def checksum(header: Mapping[str, Any], arrays: Arrays) -> str:
    """SHA-256 of all that decides a prediction. A changed weight is as well-formed as the right one."""
    digest = hashlib.sha256(json.dumps({key: header[key] for key in _DECISIVE}, sort_keys=True).encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.str} {array.shape}".encode() + array.tobytes())
    return digest.hexdigest()


def _describe_design(design: Design) -> Entry:
    def described(inputs: Any) -> list[Entry]:
        return [{name: getattr(entry, name) for name in _INPUT} for entry in inputs]

    return {
        "columns": described(design.columns),
        "structure": described(design.structure),
        "features": design.features,
        "material": design.material,
        "apart": list(design.apart),
        "watched": None if design.watched is None else described(design.watched),
    }


def _design(entry: Entry) -> Design:
    def inputs(key: str) -> list[Input]:
        return [Input(*(row[name] for name in _INPUT)) for row in entry[key]]

    watched = None if entry["watched"] is None else inputs("watched")
    names = entry["features"], entry["material"], list(entry["apart"])
    return Design(inputs("columns"), inputs("structure"), *names, watched)


def _describe_domain(domain: Domain, arrays: Entry) -> Entry:
    known = domain.known
    _put(arrays, "intervals", _LEVERAGE, domain.centre, domain.spread, domain.whitening)
    _put(arrays, "intervals", _KNOWN, known.fixed, known.moving, known.keys, known.low, known.high, known.named)
    return {"identity": known.identity} | dict(zip((*_WIDTHS, *_RULES), (*domain.widths, *domain.rules), strict=True))


def _domain(entry: Entry, arrays: Arrays) -> Domain:
    widths, rules = Widths(*(entry[name] for name in _WIDTHS)), Rules(*(entry[name] for name in _RULES))
    centre, spread, whitening = _get(arrays, "intervals", _LEVERAGE)
    known = KnownMaterials(entry["identity"], *_get(arrays, "intervals", _KNOWN))
    return Domain(widths, rules, centre, spread, whitening, known)


def _describe_predictor(part: Predictor, path: str, arrays: Entry) -> Entry:
    """A description fit for JSON. Its arrays go into `arrays`, under its `path`."""
    match part:
        case Scaled(bounds=bounds):
            _put(arrays, path, ("x_offset", "x_scale"), part.x_offset, part.x_scale)
            return {
                "type": "scaled",
                "core": _describe_predictor(part.core, f"{path}.core", arrays),
                "y_offset": part.y_offset,
                "y_scale": part.y_scale,
                "log": part.log,
                "x_bounds": [_finite(bounds.x_low), _finite(bounds.x_high)],
                "y_bounds": _finite([bounds.y_low, bounds.y_high]),
            }
        case Network():
            for layer, pair in enumerate(zip(part.weights, part.biases, strict=True)):
                _put(arrays, path, (f"weights.{layer}", f"biases.{layer}"), *pair)
            return {"type": "network", "activations": part.activations}
        case KernelSum():
            _put(arrays, path, ("support", "multipliers"), part.support, part.multipliers)
            return {"type": "kernel", "bias": part.bias, "sigma2": part.sigma2}
        case Tree():
            _put(arrays, path, _TREE, part.left, part.right, part.feature, part.threshold, part.value)
            return {"type": "tree"}
        case BoostedTrees():
            _put(arrays, path, ("cbm",), part.cbm)
            return {"type": "catboost"}
        case Blend():
            _put(arrays, path, ("weights",), part.weights)
            members = [_describe_predictor(m, f"{path}.members.{n}", arrays) for n, m in enumerate(part.members)]
            return {"type": "blend", "members": members, "bias": part.bias}
    raise InputError("Only propcast's own estimators can be saved. Use their names as the committee's members.")


def _predictor(entry: Entry, path: str, arrays: Arrays) -> Predictor:
    match entry["type"]:
        case "scaled":
            offset, scale = _get(arrays, path, ("x_offset", "x_scale"))
            low, high = entry["x_bounds"] or [[None] * len(offset)] * 2
            y_low, y_high = entry["y_bounds"]
            x_bounds = _or_infinite(low, -1), _or_infinite(high, +1)
            bounds = Bounds(*x_bounds, float(_or_infinite(y_low, -1)), float(_or_infinite(y_high, +1)))
            core = _predictor(entry["core"], f"{path}.core", arrays)
            return Scaled(core, offset, scale, entry["y_offset"], entry["y_scale"], entry["log"], bounds)
        case "network":
            layers = range(len(entry["activations"]) + 1)
            weights, biases = (_get(arrays, path, [f"{name}.{n}" for n in layers]) for name in ("weights", "biases"))
            return Network(weights, biases, entry["activations"])
        case "kernel":
            support, multipliers = _get(arrays, path, ("support", "multipliers"))
            return KernelSum(support, multipliers, entry["bias"], entry["sigma2"])
        case "tree":
            return Tree(*_get(arrays, path, _TREE))
        case "catboost":
            return BoostedTrees(arrays[f"{path}.cbm"])
        case "blend":
            members = [_predictor(m, f"{path}.members.{n}", arrays) for n, m in enumerate(entry["members"])]
            return Blend(members, arrays[f"{path}.weights"], entry["bias"])
    raise ValueError(f"it holds a predictor of the unknown type {entry['type']!r}")


def _put(arrays: Entry, path: str, names: Any, *values: Any) -> None:
    arrays.update({f"{path}.{name}": value for name, value in zip(names, values, strict=True)})


def _get(arrays: Arrays, path: str, names: Any) -> list[Any]:
    return [arrays[f"{path}.{name}"] for name in names]


def _finite(limits: Any) -> list[float | None]:
    """JSON has no infinity."""
    return [float(limit) if np.isfinite(limit) else None for limit in limits]


def _or_infinite(limits: Any, sign: int) -> Any:
    return np.nan_to_num(np.array(limits, float), nan=sign * np.inf)
