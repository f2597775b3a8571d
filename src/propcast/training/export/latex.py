"""A model as equations, and the tables of its numbers, in LaTeX."""

from collections.abc import Iterator

import numpy as np

from propcast.arrays import Floats
from propcast.learn.predictors import KernelSum, Network, Tree
from propcast.training import typesetting
from propcast.training.export.equations import Equations, Member, layers
from propcast.training.typesetting import escaped

DIGITS = 8
# An LSSVM's multipliers are large and cancel one another, so they are given in full.
KERNEL_DIGITS = 15
_RESPONSES = {
    "tanh": r"\tanh\left({}\right)",
    "logistic": r"\frac{{1}}{{1 + \exp\left[-\left({}\right)\right]}}",
    "arctan": r"\arctan\left({}\right)",
    "sine": r"\sin\left({}\right)",
    "linear": "{}",
    "relu": r"\max\left(0, {}\right)",
}


def latex_document(equations: Equations) -> str:
    """A whole document, from which the parts can be copied."""
    bounds, several = equations.bounds, len(equations.members) > 1
    names = [f"f_{{{number}}}" if several else "f" for number in range(1, len(equations.members) + 1)]
    terms = [f"{_signed(member.weight)}\\, {name}" for member, name in zip(equations.members, names, strict=True)]
    result = r"\ln y" if equations.log else "y"
    unit = f", in {escaped(equations.unit)}" * bool(equations.unit)
    parts = [
        f"\\section*{{A model of {escaped(equations.target)}}}",
        " ".join(map(escaped, equations.description)),
        f"With $y$ for {escaped(equations.target)}{unit},",
        _equation(f"{result} = {_math(equations.bias)} " + " ".join(terms)),
    ]
    if equations.holds_result:
        parts.append(f"The result ${result}$ is held between ${_math(bounds.y_low)}$ and ${_math(bounds.y_high)}$.")
    rows = [
        [f"$x_{{{n}}}$", escaped(entry.text), *_cells([entry.low, entry.high], 6), *_cells([low, high], DIGITS)]
        for n, (entry, low, high) in enumerate(zip(equations.inputs, bounds.x_low, bounds.x_high, strict=True), 1)
    ]
    headers = ["", "Input", "Lowest", "Highest", "Held above", "Held below"][: 6 if equations.holds_inputs else 4]
    caption = "The inputs, and their ranges in training." + " Some are held between limits." * equations.holds_inputs
    parts.append(typesetting.table(caption, headers, [row[: len(headers)] for row in rows], "llrrrr"[: len(headers)]))
    for member, name in zip(equations.members, names, strict=True):
        parts += _member(member, name)
    return typesetting.document(parts)


def _member(member: Member, f: str) -> Iterator[str]:
    core, inputs = member.core, [f"$z_{{{n + 1}}}$" for n in range(len(member.offset))]
    digits = KERNEL_DIGITS if isinstance(core, KernelSum) else DIGITS
    yield f"\\subsection*{{${f}$: {member.name}}}"
    yield _equation(r"z_i = (x_i - o_i) / s_i")
    yield from _matrix(f"The scaling of ${f}$.", "$i$", ["$o_i$", "$s_i$"], np.c_[member.offset, member.scale], digits)
    match core:
        case Network():
            source = "z_i"
            for n, (weights, biases, activation) in enumerate(layers(core), 1):
                own = f if n == len(core.weights) else f"a^{{({n})}}_j"
                net = f"b^{{({n})}}_j + \\sum_{{i=1}}^{{{len(weights)}}} w^{{({n})}}_{{ji}} {source}"
                yield _equation(f"{own} = {_RESPONSES[activation].format(net)}" + r", \quad j = 1" * (own == f))
                headers = [f"$b^{{({n})}}_j$", *(f"$w^{{({n})}}_{{j,{i + 1}}}$" for i in range(len(weights)))]
                yield from _matrix(f"Layer {n} of ${f}$.", "$j$", headers, np.c_[biases, weights.T], digits)
                source = f"a^{{({n})}}_i"
        case KernelSum():
            distance = f"\\sum_{{i=1}}^{{{len(inputs)}}} (z_i - c_{{ki}})^2"
            kernel = f"\\alpha_k \\exp\\left(-\\frac{{{distance}}}{{\\sigma^2}}\\right)"
            yield _equation(f"{f} = b + \\sum_{{k=1}}^{{{len(core.support)}}} {kernel}")
            yield f"with $b = {_math(core.bias, digits)}$ and $\\sigma^2 = {_math(core.sigma2, digits)}$."
            headers = [r"$\alpha_k$", *(f"$c_{{k,{i + 1}}}$" for i in range(len(inputs)))]
            yield from _matrix(
                f"Support vectors of ${f}$.", "$k$", headers, np.c_[core.multipliers, core.support], digits
            )
        case Tree():
            yield f"Start at node 1, and follow the tests to a node with a value. That value is ${f}$."
            rows = [
                [str(node + 1), "", "", "", *_cells([core.value[node]], digits)]
                if core.left[node] < 0
                else [
                    *(str(node + 1), f"$z_{{{core.feature[node] + 1}}} \\le {_math(core.threshold[node], 10)}$"),
                    *(str(core.left[node] + 1), str(core.right[node] + 1), ""),
                ]
                for node in range(len(core.value))
            ]
            yield typesetting.table(f"Nodes of ${f}$.", ["Node", "Test", "If true", "If false", "Value"], rows, "rlrrr")


def _matrix(caption: str, index: str, headers: list[str], values: Floats, digits: int) -> Iterator[str]:
    """As many tables as it takes to fit the columns on the page."""
    across = 100 // (digits + 12)
    for start in range(0, len(headers), across):
        shown = slice(start, start + across)
        rows = [[str(number), *_cells(row[shown], digits)] for number, row in enumerate(values, 1)]
        yield typesetting.table(
            caption + " Continued." * bool(start), [index, *headers[shown]], rows, "r" * len(rows[0])
        )


def _cells(values: Floats | list[float], digits: int) -> list[str]:
    return [f"${_math(value, digits)}$" if np.isfinite(value) else "" for value in values]


def _math(value: float, digits: int = DIGITS) -> str:
    mantissa, _, power = f"{value:.{digits}g}".partition("e")
    return mantissa + (f" \\times 10^{{{int(power)}}}" if power else "")


def _signed(value: float) -> str:
    return f"{'-' if value < 0 else '+'} {_math(abs(value))}"


def _equation(text: str) -> str:
    return f"\\begin{{equation}}\n{text}\n\\end{{equation}}"
