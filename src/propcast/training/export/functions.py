"""A model as a Python function that needs only NumPy, or as a MATLAB function."""

import re
from collections.abc import Iterator

import numpy as np

from propcast.arrays import Floats
from propcast.errors import InputError
from propcast.learn.predictors import KernelSum, Network, Tree
from propcast.training.export.equations import Equations, layers

# Each activation in NumPy and in MATLAB.
_RESPONSES = {
    "tanh": ("np.tanh(z)", "tanh(z)"),
    "logistic": ("0.5 + 0.5 * np.tanh(z / 2)", "0.5 + 0.5 * tanh(z / 2)"),
    "arctan": ("np.arctan(z)", "atan(z)"),
    "sine": ("np.sin(z)", "sin(z)"),
    "linear": ("z", "z"),
    "relu": ("np.maximum(z, 0)", "max(z, 0)"),
}
# The keywords of MATLAB and Octave, and the names that the function itself uses.
_RESERVED = re.compile(
    r"break|case|catch|classdef|continue|do|else|elseif|for|function|global|if|otherwise|parfor|persistent|return|spmd"
    r"|switch|try|until|while|unwind_protect(_cleanup)?|end(_\w+|classdef|enumeration|events|for|function|if|methods"
    r"|parfor|properties|spmd|switch|while|arguments)?|assert|atan|exp|Inf|max|min|sin|size|sum|tanh|zeros|[XWSNaikyz]"
)


def check_matlab_name(name: str) -> None:
    """MATLAB calls a function by the name of its file."""
    if not re.fullmatch(r"[A-Za-z]\w{0,62}", name, re.A) or _RESERVED.fullmatch(name):
        usable = re.sub(r"^[^A-Za-z]+", "", re.sub(r"\W", "_", name, flags=re.A))[:50] or "my"
        raise InputError(f"MATLAB names a function after its file, and cannot use {name!r}. Use {usable}_model.m.")


def python_function(equations: Equations) -> str:
    """A module with `predict(X)`."""
    count, bounds = len(equations.inputs), equations.bounds
    body = [
        "X = np.atleast_2d(np.asarray(X, dtype=float))",
        f"if X.shape[1] != {count}:",
        f'    raise ValueError("X needs one row for each point, and {count} columns.")',
    ]
    if equations.holds_inputs:
        body.append(f"X = np.clip(X, {_row(bounds.x_low)}, {_row(bounds.x_high)})".replace("inf", "np.inf"))
    body.append(f"y = np.full(len(X), {equations.bias!r})")
    for member in equations.members:
        body += ["", f"# {member.name}", f"a = (X - {_row(member.offset)}) / {_row(member.scale)}"]
        body += [*_python_member(member.core), f"y += {member.weight!r} * a"]
    if equations.holds_result:
        body.append(f"y = np.clip(y, {bounds.y_low!r}, {bounds.y_high!r})")
    body.append(f"return {'np.exp(y)' if equations.log else 'y'}")
    # Python reads "coding: ..." in either of the first two lines as the file's encoding, so no user's text goes there.
    head = ['"""A model that needs only NumPy."""', "", "import numpy as np", "", "", *_comments(equations, "#")]
    return "\n".join([*head, "def predict(X):", *(f"    {line}".rstrip() for line in body), ""])


def matlab_function(equations: Equations, name: str) -> str:
    """A function of this name."""
    count, bounds = len(equations.inputs), equations.bounds
    body = [f"assert(size(X, 2) == {count}, 'X needs one row for each point, and {count} columns.');"]
    body.append(f"y = {equations.bias!r} + 0 * sum(X, 2);  % a missing input gives a missing result")
    if equations.holds_inputs:
        body.append(f"X = min(max(X, {_row(bounds.x_low)}), {_row(bounds.x_high)});".replace("inf", "Inf"))
    for member in equations.members:
        body += ["", f"% {member.name}", f"a = (X - {_row(member.offset)}) ./ {_row(member.scale)};"]
        body += [*_matlab_member(member.core), f"y = y + {member.weight!r} * a;"]
    if equations.holds_result:
        body += [f"y(y {side} {limit!r}) = {limit!r};" for side, limit in (("<", bounds.y_low), (">", bounds.y_high))]
    body += ["y = exp(y);"][: equations.log]
    return "\n".join([f"function y = {name}(X)", *_comments(equations, "%"), *body, "end", ""])


def _python_member(core: Network | KernelSum | Tree) -> Iterator[str]:
    def matrix(name: str, values: Floats) -> list[str]:
        return [f"{name} = np.array([", *(f"    {_row(row)}," for row in values), "])"]

    match core:
        case Network():
            for weights, biases, activation in layers(core):
                yield from (*matrix("W", weights), f"z = a @ W + {_row(biases)}", f"a = {_RESPONSES[activation][0]}")
            yield "a = a[:, 0]"
        case KernelSum():
            yield "# A row for each support vector: its multiplier, then its scaled inputs."
            yield from matrix("S", np.column_stack([core.multipliers, core.support]))
            kernel = f"np.exp(-((S[:, 1:] - row) ** 2).sum(axis=1) / {core.sigma2!r})"
            yield f"a = np.array([{kernel} @ S[:, 0] for row in a]) + {core.bias!r}"
        case Tree():
            yield "# A row for each node: input, threshold, next node if at most that, next node if above, value."
            yield from matrix("N", _nodes(core, first=0))
            yield "k = np.zeros(len(a), int)"
            yield "while len(i := np.flatnonzero(N[k, 2] >= 0)):"
            yield "    k[i] = np.where(a[i, N[k[i], 0].astype(int)] <= N[k[i], 1], N[k[i], 2], N[k[i], 3])"
            yield "a = N[k, 4]"


def _matlab_member(core: Network | KernelSum | Tree) -> Iterator[str]:
    def matrix(name: str, values: Floats) -> list[str]:
        return [f"{name} = [", *(f"    {_row(row)[1:-1]}" for row in values), "];"]

    def for_each_row(*lines: str) -> list[str]:
        return [
            "z = zeros(size(a, 1), 1);",
            "for i = 1:size(a, 1)",
            *(f"    {line}" for line in lines),
            "end",
            "a = z;",
        ]

    match core:
        case Network():
            for weights, biases, activation in layers(core):
                yield from (*matrix("W", weights), f"z = a * W + {_row(biases)};", f"a = {_RESPONSES[activation][1]};")
        case KernelSum():
            yield "% A row for each support vector: its multiplier, then its scaled inputs."
            yield from matrix("S", np.column_stack([core.multipliers, core.support]))
            kernel = f"exp(-sum((S(:, 2:end) - a(i, :)) .^ 2, 2) / {core.sigma2!r})"
            yield from for_each_row(f"z(i) = S(:, 1)' * {kernel} + {core.bias!r};")
        case Tree():
            yield "% A row for each node: input, threshold, next node if at most that, next node if above, value."
            yield from matrix("N", _nodes(core, first=1))
            step = "    k = N(k, 3 + (a(i, N(k, 1)) > N(k, 2)));"
            yield from for_each_row("k = 1;", "while N(k, 3) > 0", step, "end", "z(i) = N(k, 5);")


def _nodes(tree: Tree, first: int) -> Floats:
    """With inputs and nodes counted from `first`. A leaf's next node is below that."""
    return np.column_stack([tree.feature + first, tree.threshold, tree.left + first, tree.right + first, tree.value])


def _comments(equations: Equations, mark: str) -> list[str]:
    """What the function takes and gives. The user's text is quoted on one line, so that it cannot become code."""
    lines = [
        f"Predicts {equations.target!r}" + f" in {equations.unit!r}" * bool(equations.unit) + ".",
        *equations.description,
        "X has one row for each point, and these columns:",
        *(f"  {n}. {e.text!r}, {e.low:g} to {e.high:g} {e.unit}".rstrip() for n, e in enumerate(equations.inputs, 1)),
    ]
    return [f"{mark} {line}" for line in lines]


def _row(values: Floats) -> str:
    return repr(values.tolist())
