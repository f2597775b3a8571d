"""The one form that every export writes out:

    y or ln y = clip(bias + Σ weight · member((clip(x) − offset) / scale))

A lone network, LSSVM or tree is a sum of one member.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.learn.predictors import LARGEST_LOG, Blend, Bounds, KernelSum, Network, Predictor, Scaled, Tree
from propcast.training.fitted import FittedModel
from propcast.training.inputs import Input

_KINDS = {Network: "network", KernelSum: "LSSVM", Tree: "tree"}


class Member(NamedTuple):
    name: str
    core: Network | KernelSum | Tree
    offset: Floats
    scale: Floats
    weight: float


@dataclass(frozen=True, eq=False)
class Equations:
    """`description` says in sentences what they predict and how well. `typical` is a row of inputs to try."""

    target: str
    unit: str
    inputs: list[Input]
    members: list[Member]
    bias: float
    bounds: Bounds
    log: bool
    description: list[str]
    typical: Floats

    @classmethod
    def of(cls, model: FittedModel) -> "Equations":
        scaled, inputs = model.predictor, model.design.fitted_inputs
        terms = list(_terms(scaled, Member("", scaled, np.zeros(len(inputs)), np.ones(len(inputs)), 1.0)))  # type: ignore[arg-type]
        members = [term for term in terms if isinstance(term, Member) and term.weight]
        if members[1:]:
            members = [member._replace(name=f"{member.name} {number}") for number, member in enumerate(members, 1)]
        bias = float(sum(term for term in terms if not isinstance(term, Member)))
        width = model.domain.widths.predicted
        interval = f"a factor of {np.exp(min(width, LARGEST_LOG)):.4g} either way" if scaled.log else f"+/- {width:.4g}"
        description = [
            f"Exported by propcast, from a model of the method {model.header['method']!r}.",
            f"Within the ranges of training, the 90 % interval for new data is {interval}. Beyond them it is unknown.",
        ]
        target, unit = model.header["property"], model.header["unit"]
        return cls(target, unit, inputs, members, bias, scaled.bounds, scaled.log, description, model.domain.centre)

    @property
    def holds_inputs(self) -> bool:
        return bool(np.isfinite([self.bounds.x_low, self.bounds.x_high]).any())

    @property
    def holds_result(self) -> bool:
        return bool(self.bounds.y_high < (LARGEST_LOG if self.log else np.inf))


def layers(network: Network) -> list[tuple[Floats, Floats, str]]:
    """Each layer's weights as (sources, neurons), its biases and its activation."""
    return list(zip(network.weights, network.biases, [*network.activations, "linear"], strict=True))


def _terms(part: Predictor, outer: Member) -> Iterator[Member | float]:
    """Members and constants that add up to `outer.weight` times a predictor of the inputs as `outer` scales them."""
    match part:
        case Scaled():
            yield outer.weight * part.y_offset
            offset, scale = outer.offset + outer.scale * part.x_offset, outer.scale * part.x_scale
            yield from _terms(part.core, outer._replace(offset=offset, scale=scale, weight=outer.weight * part.y_scale))
        case Blend():
            yield outer.weight * part.bias
            for member, weight in zip(part.members, part.weights, strict=True):
                yield from _terms(member, outer._replace(weight=outer.weight * float(weight)))
        case Network() | KernelSum():
            yield outer._replace(name=_KINDS[type(part)], core=part)
        case Tree():
            yield outer._replace(name=_KINDS[Tree], core=replace(part, threshold=_in_double_precision(part.threshold)))
        case _:
            raise InputError("Only networks, LSSVMs, trees and committees of them can be exported.")


def _in_double_precision(thresholds: Floats) -> Floats:
    """A tree rounds its inputs to float32. These thresholds make the same choices for inputs that are not rounded."""
    nearest = thresholds.astype(np.float32)
    below = np.where(nearest > thresholds, np.nextafter(nearest, np.float32(-np.inf)), nearest)
    return (below.astype(float) + np.nextafter(below, np.float32(np.inf))) / 2
