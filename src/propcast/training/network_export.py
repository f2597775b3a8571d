"""A trained network outside propcast: a table of weights, or a standalone Python or MATLAB function."""

import keyword
import re
from pathlib import Path

import numpy as np
import pandas as pd

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.learn.predictors import Network
from propcast.saving import FilePath, whole_file
from propcast.tables.writer import check_format, write_table
from propcast.training.design import Input
from propcast.training.model import TrainedModel

NETWORK_METHODS = ("lm", "br", "mlp")

# Each activation in NumPy and in MATLAB.
_RESPONSES = {
    "tanh": ("np.tanh(z)", "tanh(z)"),
    "logistic": ("0.5 + 0.5 * np.tanh(z / 2)", "0.5 + 0.5 * tanh(z / 2)"),
    "arctan": ("np.arctan(z)", "atan(z)"),
    "sine": ("np.sin(z)", "sin(z)"),
    "linear": ("z", "z"),
    "relu": ("np.maximum(z, 0)", "max(z, 0)"),
}


def check_export(method: str, path: FilePath) -> None:
    """Refuse, before any training, an export that could not be written."""
    if method not in NETWORK_METHODS:
        raise InputError(f"Only networks ({', '.join(NETWORK_METHODS)}) can be exported; the method is {method}.")
    suffix, stem = Path(path).suffix.lower(), Path(path).stem
    if suffix == ".m" and (not re.fullmatch(r"[A-Za-z]\w{0,62}", stem, re.A) or keyword.iskeyword(stem)):
        raise InputError(f"MATLAB names a function after its file, and cannot use {stem!r}. Use one like my_model.m.")
    if suffix not in (".py", ".m"):
        try:
            check_format(path)
        except InputError as error:
            raise InputError(f"Cannot export to {path}. End its name in .py, .m, .csv or .xlsx.") from error


def export_network(model: TrainedModel, path: FilePath) -> None:
    """Write the form that the suffix of `path` asks for."""
    check_export(model.header["method"], path)
    suffix = Path(path).suffix.lower()
    if suffix not in (".py", ".m"):
        write_table(weights_table(model), path)
        return
    with whole_file(path) as scratch:
        scratch.write_text(_python(model) if suffix == ".py" else _matlab(model, Path(path).stem), encoding="utf-8")


def weights_table(model: TrainedModel) -> pd.DataFrame:
    """One number a row.

    An input is (x − offset) / scale, a neuron is activation(bias + Σ weight × source), and the target is
    activation(offset + scale × the last neuron).
    """
    scaled, sources = model.predictor, [entry.text for entry in _inputs(model)]
    rows = []
    for name, offset, scale in zip(sources, scaled.x_offset, scaled.x_scale, strict=True):
        rows += [("input", name, "", "offset", "", offset), ("input", name, "", "scale", "", scale)]
    for layer, (weights, biases, activation) in enumerate(_layers(model), 1):
        neurons = [f"neuron {layer}.{number + 1}" for number in range(len(biases))]
        for neuron, column, bias in zip(neurons, weights.T, biases, strict=True):
            rows += [(str(layer), neuron, activation, "weight", *pair) for pair in zip(sources, column, strict=True)]
            rows.append((str(layer), neuron, activation, "bias", "", bias))
        sources = neurons
    target = ("target", model.header["property"], "exp" if scaled.log else "linear")
    rows += [(*target, "offset", "", scaled.y_offset), (*target, "scale", sources[0], scaled.y_scale)]
    return pd.DataFrame(rows, columns=["layer", "name", "activation", "term", "source", "value"])


def _inputs(model: TrainedModel) -> list[Input]:
    return [entry for entry in model.design.inputs if entry.varies]


def _layers(model: TrainedModel) -> list[tuple[Floats, Floats, str]]:
    network = model.predictor.core
    if not isinstance(network, Network):
        raise InputError(f"Only networks have weights to export; the method is {model.header['method']}.")
    return list(zip(network.weights, network.biases, [*network.activations, "linear"], strict=True))


def _comments(model: TrainedModel, mark: str) -> list[str]:
    """What the function takes and gives. The user's text is quoted on one line, so that it cannot become code."""
    width = model.domain.predicted_width
    interval = f"a factor of {np.exp(min(width, 700)):.4g} either way" if model.predictor.log else f"+/- {width:.4g}"
    unit = f" in {model.header['unit']!r}" if model.header["unit"] else ""
    lines = [
        f"Predicts {model.header['property']!r}{unit}. A network exported by propcast.",
        f"Within the ranges below, the 90 % interval for new data is {interval}. Beyond them it is unknown.",
        "X has one row for each point, and these columns:",
        *(f"  {n}. {e.text!r}, {e.low:g} to {e.high:g} {e.unit}".rstrip() for n, e in enumerate(_inputs(model), 1)),
    ]
    return [f"{mark} {line}" for line in lines]


def _row(values: Floats) -> str:
    return ", ".join(map(repr, values.tolist()))


def _python(model: TrainedModel) -> str:
    scaled, count = model.predictor, len(_inputs(model))
    body = [
        "X = np.atleast_2d(np.asarray(X, dtype=float))",
        f"if X.shape[1] != {count}:",
        f'    raise ValueError("X needs one row for each point, and {count} columns.")',
        f"a = (X - [{_row(scaled.x_offset)}]) / [{_row(scaled.x_scale)}]",
    ]
    for weights, biases, activation in _layers(model):
        body += ["W = [", *(f"    [{_row(row)}]," for row in weights), "]"]
        body += [f"z = a @ np.array(W) + [{_row(biases)}]", f"a = {_RESPONSES[activation][0]}"]
    body += [f"y = a[:, 0] * {scaled.y_scale!r} + {scaled.y_offset!r}", f"return {'np.exp(y)' if scaled.log else 'y'}"]
    # Python reads "coding: ..." in either of the first two lines as the file's encoding, so no user's text goes there.
    head = ['"""A neural network that needs only NumPy."""', "", "import numpy as np", "", "", *_comments(model, "#")]
    return "\n".join([*head, "def predict(X):", *(f"    {line}" for line in body), ""])


def _matlab(model: TrainedModel, name: str) -> str:
    scaled, count = model.predictor, len(_inputs(model))
    body = [
        f"assert(size(X, 2) == {count}, 'X needs one row for each point, and {count} columns.');",
        f"a = (X - [{_row(scaled.x_offset)}]) ./ [{_row(scaled.x_scale)}];",
    ]
    for weights, biases, activation in _layers(model):
        body += ["W = [", *(f"    {_row(row)}" for row in weights), "];"]
        body += [f"z = a * W + [{_row(biases)}];", f"a = {_RESPONSES[activation][1]};"]
    body += [f"y = a * {scaled.y_scale!r} + {scaled.y_offset!r};", *["y = exp(y);"][: scaled.log]]
    return "\n".join([f"function y = {name}(X)", *_comments(model, "%"), *body, "end", ""])
