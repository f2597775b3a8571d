"""A model as a workbook whose formulas predict from the inputs that are typed into it."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from propcast import limits
from propcast.arrays import Floats
from propcast.learn.predictors import ACTIVATIONS, KernelSum, Network, Tree
from propcast.training.export.equations import Equations, Member, layers
from propcast.training.export.weights import weights_table

MOST_COLUMNS, MOST_ROWS = 16_384, 1_048_575
_RESPONSES = {
    "tanh": "TANH({})", "logistic": "0.5+0.5*TANH(({})/2)", "arctan": "ATAN({})", "sine": "SIN({})", "linear": "{}",
    "relu": "MAX({},0)",
}  # fmt: skip


def workbook(equations: Equations) -> bytes:
    """The sheet Predict has a row for each point: its inputs, the prediction, and then the working.

    Each member's numbers are on a sheet of their own. A lone network also has its table of weights, as the first sheet.
    """
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        if [type(member.core) for member in equations.members] == [Network]:
            table = weights_table(equations)
            limits.check(len(table), MOST_ROWS, "rows of weights for a workbook", "Export them as .csv.")
            _Numbers(book, "Weights").block(list(table), table.itertuples(index=False))
        _write(equations, book)
    return content.getvalue()


def text_sheet(book: Any, name: str) -> Any:
    """A new sheet on which text stays text, even where it looks like a formula or a link."""
    sheet = book.add_worksheet(name)
    sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
    return sheet


class _Numbers:
    """A sheet of constants, in blocks one below the other."""

    def __init__(self, book: Any, name: str) -> None:
        self.sheet, self.bold = text_sheet(book, name), book.add_format({"bold": 1})
        self.name, self.next_row = name, 0
        self.sheet.set_column(0, 60, 16)

    def block(self, headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> int:
        """Write a table, and return the number of its first row below the headers."""
        self.sheet.write_row(self.next_row, 0, headers, self.bold)
        first = self.next_row = self.next_row + 1
        for row in rows:
            self.sheet.write_row(self.next_row, 0, row)
            self.next_row += 1
        self.next_row += 1
        return first

    def at(self, row: int, column: int, rows: int = 1, columns: int = 1) -> str:
        return f"'{self.name}'!{xl_range_abs(row, column, row + rows - 1, column + columns - 1)}"


class _Working:
    """The row of formulas. Each is stored with its value, which a program shows until it has calculated."""

    def __init__(self, book: Any, equations: Equations) -> None:
        self.sheet, self.bold = text_sheet(book, "Predict"), book.add_format({"bold": True, "text_wrap": True})
        lines = [*equations.description, "Type over the shaded inputs. For more points, copy the whole row down."]
        self.sheet.write_column(0, 0, lines)
        self.row, self.column = len(lines) + 2, len(equations.inputs) + 1
        self.sheet.write_row(self.row - 1, 0, [entry.text for entry in equations.inputs], self.bold)
        self.sheet.write_row(self.row, 0, equations.typical.tolist(), book.add_format({"bg_color": "#FFF4CC"}))
        self.sheet.set_column(0, 200, 14)
        self.sheet.activate()
        self.sheet.set_first_sheet()

    def add(self, label: str, formula: str, value: float, column: int | None = None, array: bool = False) -> str:
        """Write one cell, by default the next, and return its address."""
        if column is None:
            column, self.column = self.column, self.column + 1
        limits.check(column + 1, MOST_COLUMNS, "columns of working for a workbook", "Export the model as .py or .m.")
        self.sheet.write_string(self.row - 1, column, label, self.bold)
        self.sheet.write_formula(self.row, column, f"{{={formula}}}" if array else f"={formula}", None, float(value))
        return xl_rowcol_to_cell(self.row, column)


def _write(equations: Equations, book: Any) -> None:
    working, model, bounds = _Working(book, equations), _Numbers(book, "Sum"), equations.bounds
    x, count = np.clip(equations.typical, bounds.x_low, bounds.x_high), len(equations.inputs)
    limits_row = model.block(
        ["input", "held above", "held below", "trained from", "trained to"],
        (
            [entry.text, *(limit if np.isfinite(limit) else None for limit in held), entry.low, entry.high]
            for entry, *held in zip(equations.inputs, bounds.x_low, bounds.x_high, strict=True)
        ),
    )
    inputs = [xl_rowcol_to_cell(working.row, column) for column in range(count)]
    for place in np.flatnonzero(np.isfinite(bounds.x_low)).tolist():
        inputs[place] = f"MEDIAN({inputs[place]},{model.at(limits_row + place, 1, columns=2)})"
    first = model.block(
        ["term", "weight"], [["bias", equations.bias], *([m.name, m.weight] for m in equations.members)]
    )
    formula, y = model.at(first, 1), equations.bias
    for row, member in enumerate(equations.members, first + 1):
        cell, value = _member(member, _Numbers(book, member.name), working, equations, inputs, x)
        formula, y = f"{formula}+{model.at(row, 1)}*{cell}", y + member.weight * value
    if equations.holds_result:
        row = model.block(["sum held above", "and below"], [[bounds.y_low, bounds.y_high]])
        formula, y = f"MEDIAN({formula},{model.at(row, 0, columns=2)})", float(np.clip(y, bounds.y_low, bounds.y_high))
    formula, y = (f"EXP({formula})", np.exp(y)) if equations.log else (formula, y)
    typed = f"{xl_rowcol_to_cell(working.row, 0)}:{xl_rowcol_to_cell(working.row, count - 1)}"
    label = f"predicted {equations.target}" + f" ({equations.unit})" * bool(equations.unit)
    working.add(label, f'IF(COUNT({typed})={count},{formula},"")', y, column=count)


def _member(
    member: Member, numbers: _Numbers, working: _Working, equations: Equations, inputs: list[str], x: Floats
) -> tuple[str, float]:
    """Write a member's numbers and its working. Returns the cell of its result, and the result."""
    names, z = [entry.text for entry in equations.inputs], (x - member.offset) / member.scale
    row = numbers.block(["scaling", *names], [["offset", *member.offset], ["scale", *member.scale]])
    cells = [
        working.add(f"{member.name}: scaled {name}", f"({cell}-{numbers.at(row, n)})/{numbers.at(row + 1, n)}", value)
        for n, (name, cell, value) in enumerate(zip(names, inputs, z, strict=True), 1)
    ]
    value = float(member.core(z[None])[0])
    match member.core:
        case Network():
            return _network(member.core, member.name, numbers, working, names, cells, z), value
        case KernelSum():
            return _kernel(member.core, member.name, numbers, working, names, cells, value), value
        case Tree():
            return _tree(member.core, member.name, numbers, working, cells, z), value


def _network(
    network: Network, name: str, numbers: _Numbers, working: _Working, sources: list[str], cells: list[str], a: Floats
) -> str:
    for layer, (weights, biases, activation) in enumerate(layers(network), 1):
        neurons = [f"neuron {layer}.{number + 1}" for number in range(len(biases))]
        rows = ([neuron, bias, *column] for neuron, bias, column in zip(neurons, biases, weights.T, strict=True))
        first = numbers.block([f"layer {layer}, {activation}", "bias", *sources], rows)
        a, before, cells = ACTIVATIONS[activation].value(a @ weights + biases), f"{cells[0]}:{cells[-1]}", []
        for row, (neuron, value) in enumerate(zip(neurons, a, strict=True), first):
            net = f"{numbers.at(row, 1)}+SUMPRODUCT({before},{numbers.at(row, 2, columns=len(sources))})"
            cells.append(working.add(f"{name}: {neuron}", _RESPONSES[activation].format(net), value))
        sources = neurons
    return cells[0]


def _kernel(
    kernel: KernelSum, name: str, numbers: _Numbers, working: _Working, names: list[str], cells: list[str], value: float
) -> str:
    """|s − z|² = |s|² − 2 s·z + |z|² keeps the formula short, however many inputs there are."""
    constants = numbers.block(["bias", "sigma2"], [[kernel.bias, kernel.sigma2]])
    table = np.column_stack([kernel.multipliers, (kernel.support**2).sum(axis=1), kernel.support])
    first, count, z = numbers.block(["multiplier", "sum of squares", *names], table.tolist()), len(table), cells[0]
    z = f"{z}:{cells[-1]}"
    products = f"MMULT({numbers.at(first, 2, count, len(names))},TRANSPOSE({z}))"
    similarity = f"EXP((2*{products}-{numbers.at(first, 1, count)}-SUMSQ({z}))/{numbers.at(constants, 1)})"
    formula = f"{numbers.at(constants, 0)}+SUM({numbers.at(first, 0, count)}*{similarity})"
    return working.add(name, formula, value, array=True)


def _tree(tree: Tree, name: str, numbers: _Numbers, working: _Working, cells: list[str], z: Floats) -> str:
    """One cell for each level. A leaf leads to itself, so that a short path waits for the longest."""
    nodes, leaf = np.arange(len(tree.value)), tree.left < 0
    feature, left, right = (
        np.maximum(tree.feature, 0),
        np.where(leaf, nodes, tree.left),
        np.where(leaf, nodes, tree.right),
    )
    table = np.column_stack([nodes + 1, feature + 1, tree.threshold, left + 1, right + 1, tree.value])
    first = numbers.block(["node", "input", "threshold", "node if at most", "node if above", "value"], table.tolist())

    def of(cell: str, column: int) -> str:
        return f"INDEX({numbers.at(first, column, len(nodes))},{cell})"

    cell, node, reached, level = "1", 0, nodes[:1], 0
    while not leaf[reached].all():
        reached, level = np.union1d(left[reached], right[reached]), level + 1
        node = (left if z[feature[node]] <= tree.threshold[node] else right)[node]
        test = f"INDEX({cells[0]}:{cells[-1]},1,{of(cell, 1)})<={of(cell, 2)}"
        cell = working.add(f"{name}: node at level {level}", f"IF({test},{of(cell, 3)},{of(cell, 4)})", node + 1)
    return working.add(name, of(cell, 5), tree.value[node])
