"""A model as a table with one number a row."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from propcast.learn.predictors import KernelSum, Network, Tree
from propcast.training.export.equations import Equations, Member, layers

Row = tuple[str, str, str, str, str, Any]


def weights_table(equations: Equations) -> pd.DataFrame:
    """An input is (x − offset) / scale, a neuron is activation(bias + Σ weight × source), and the target is
    activation(offset + Σ scale × source). Before that, x and the sum are held between their lowest and highest.

    In a committee each member has its own inputs, and its name goes before those of its layers.
    """
    bounds, rows, outputs = equations.bounds, [], []
    for member in equations.members:
        prefix = f"{member.name}: " if equations.members[1:] else ""
        own = [*_inputs(equations, member), *_core(member.core, [entry.text for entry in equations.inputs])]
        rows += [(prefix + layer, *rest) for layer, *rest in own]
        outputs.append((member.name if prefix else own[-1][1], member.weight))
    target = ("target", equations.target, "exp" if equations.log else "linear")
    rows += [(*target, "offset", "", equations.bias), *((*target, "scale", *output) for output in outputs)]
    if equations.holds_result:  # a layer of its own, so that the target's rows are still the terms of its sum
        limits = {"lowest": bounds.y_low, "highest": bounds.y_high}
        rows += [("bounds", "the target's sum", "linear", term, "", limit) for term, limit in limits.items()]
    return pd.DataFrame(rows, columns=["layer", "name", "activation", "term", "source", "value"])


def _inputs(equations: Equations, member: Member) -> Iterator[Row]:
    terms = {"offset": member.offset, "scale": member.scale}
    terms |= {"lowest": equations.bounds.x_low, "highest": equations.bounds.x_high}
    for place, entry in enumerate(equations.inputs):
        yield from (("input", entry.text, "", term, "", v[place]) for term, v in terms.items() if np.isfinite(v[place]))


def _core(core: Network | KernelSum | Tree, sources: list[str]) -> Iterator[Row]:
    """The last row is of the unit whose value is the member's."""
    match core:
        case Network():
            for layer, (weights, biases, activation) in enumerate(layers(core), 1):
                neurons = [f"neuron {layer}.{number + 1}" for number in range(len(biases))]
                for neuron, column, bias in zip(neurons, weights.T, biases, strict=True):
                    unit = (str(layer), neuron, activation)
                    yield from ((*unit, "weight", source, w) for source, w in zip(sources, column, strict=True))
                    yield (*unit, "bias", "", bias)
                sources = neurons
        case KernelSum():
            vectors = [f"vector {number + 1}" for number in range(len(core.support))]
            yield "1", "every vector", "gaussian", "sigma2", "", core.sigma2
            for vector, centre in zip(vectors, core.support, strict=True):
                yield from (("1", vector, "gaussian", "centre", s, x) for s, x in zip(sources, centre, strict=True))
            yield from (("2", "sum", "linear", "weight", v, w) for v, w in zip(vectors, core.multipliers, strict=True))
            yield "2", "sum", "linear", "bias", "", core.bias
        case Tree():
            for node in reversed(range(len(core.value))):
                unit = ("1", f"node {node + 1}", "branch" if core.left[node] >= 0 else "leaf")
                if core.left[node] < 0:
                    yield (*unit, "value", "", core.value[node])
                    continue
                yield (*unit, "threshold", sources[core.feature[node]], core.threshold[node])
                yield (*unit, "node if at most", "", core.left[node] + 1)
                yield (*unit, "node if above", "", core.right[node] + 1)
