"""Each laboratory's points on our curve, and their deviations from it. It needs the public data."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from propcast.arrays import Floats
from propcast.datasets.evidence import evidence
from propcast.errors import Hint, InputError
from propcast.liquids.query import liquid
from propcast.liquids.sources import catalogue
from propcast.liquids.sources.lookup import asked_for
from propcast.liquids.sources.summary import by_system, predicted
from propcast.materials.material import Material
from propcast.materials.names.naming import named_component
from propcast.materials.system import State, System, is_pure_salt
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.prediction import Prediction
from propcast.properties import Property
from propcast.report.palette import colour, labelled, spans_decades
from propcast.report.plots.style import GUIDE, entry, finish, marker, plain
from propcast.report.traces import heading

MOST_NAMED = 14
_AMBIENT, _SAME_T, _SAME_X = 0.5, 0.6, 0.01  # MPa, K, mole fraction
_STEPS = 120


class _Liquid(NamedTuple):
    """A system in the catalogue's order, with the composition and solute that were asked for."""

    property: Property
    system: System
    x: Floats
    solute: str

    def ours(self, T: Any, P: Any, x: Any) -> Prediction:
        size = max(np.size(T), np.size(P), len(np.atleast_2d(x)))
        T, P, x = np.full(size, T, float), np.full(size, P, float), np.full((size, len(self.x)), x, float)
        state = State(T, P, x, np.full(size, self.solute, object))
        return predicted(self.property, [self.system], np.zeros(size, np.intp), state)


def sources_figure(material: str | Material, property: str, solute: str | None = None) -> Figure:
    """One property of a liquid: our curve and band with the papers' points, over every point's deviation from it."""
    material, (asked, dissolved) = liquid(material), asked_for(property, solute)[0]
    if asked.with_solute and not dissolved:
        raise InputError(f"A plot of the {asked.label} is for one solute.", Hint("Name it", "solute", "CO2"))
    held = material.canonical()
    parts, x = zip(
        *sorted(zip(held.components, held.mole_fractions, strict=True), key=lambda s: s[0].smiles), strict=True
    )
    subject = _Liquid(asked, System(parts), np.array(x), dissolved)
    points = _points(subject)
    if points.empty:
        raise InputError(f"No paper in the data gives the {asked.label} of {material.name}, so there is none to plot.")
    figure = Figure(figsize=(8.6, 6.2), layout="constrained")
    if asked.scalar and len(parts) == 1:
        figure.set_figheight(1.6 + 0.28 * points["source"].nunique())
        _draw_values(figure.add_subplot(), subject, points)
    else:
        _draw_curves(figure, subject, points)
    figure.suptitle(plain(material.name, 90), fontsize=11)
    return figure


def _points(subject: _Liquid) -> pd.DataFrame:
    """The system's measurements, with the mole fractions in columns 0, 1, …"""
    components, tables = list(subject.system.components), []
    if measured := evidence(subject.property, is_pure_salt(components)):
        measured = measured[measured.state.solute == subject.solute]
        for rows, x in ((rows, x) for held, rows, x in by_system(measured) if held == components):
            found = measured[rows]
            columns = {"T": found.state.T, "P": found.state.P, "value": found.value, "used": found.set_aside == ""}
            tables.append(pd.DataFrame(x).assign(**columns, source=[cited[0] for cited in found.sources]))
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def _draw_values(ax: Axes, subject: _Liquid, points: pd.DataFrame) -> None:
    """A property with one value: a row for each paper, across our interval."""
    ours, place = subject.ours(T_ROOM, P_AMBIENT, subject.x), pd.factorize(points["source"])
    ax.axvspan(ours.low[0], ours.high[0], color="#888888", alpha=0.2, linewidth=0, label="our 90 % interval")
    ax.axvline(ours.value[0], **GUIDE)
    for used, shape, label in ((True, "o", "used"), (False, "x", "set aside")):
        if (rows := points["used"] == used).any():
            ax.plot(points["value"][rows], place[0][rows], shape, color=colour(not used), label=label)
    finish(ax, _value_label(subject.property), "", log_x=subject.property.logarithmic)
    ax.set_yticks(range(len(place[1])), [plain(catalogue.paper(source).label) for source in place[1]])
    ax.set_ylim(len(place[1]) - 0.5, -0.5)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=8.5)


def _draw_curves(figure: Figure, subject: _Liquid, points: pd.DataFrame) -> None:
    top, bottom = figure.subplots(2, sharex=True, height_ratios=(2, 1))
    fractions = points[list(range(len(subject.x)))].to_numpy()
    points = points.assign(
        deviation=100 * (points["value"] / subject.ours(points["T"], points["P"], fractions).value - 1)
    )
    axis, label, on_curve, grid, curve = _section(subject, points, fractions)
    top.fill_between(grid, curve.low, curve.high, color="#888888", alpha=0.22, linewidth=0, label="our 90 % band")
    top.plot(grid, curve.value, **GUIDE)
    bottom.axhline(0, **GUIDE)

    used = points[points["used"]]
    named = used["source"].value_counts().index[:MOST_NAMED]
    groups: list[tuple[pd.DataFrame, dict[str, Any]]] = [
        (used[used["source"] == source], {"color": colour(i % 7), "marker": marker(i + 2 * (i // 7)), "label": name})
        for i, (source, name) in enumerate((source, entry(catalogue.paper(source).label, 32)) for source in named)
    ]
    others = used[~used["source"].isin(named)]
    groups.append((others, {"color": "#aaaaaa", "marker": ".", "label": f"{others['source'].nunique()} other papers"}))
    groups.append((points[~points["used"]], {"color": "#B00020", "marker": "x", "label": "set aside"}))
    for rows, style in (group for group in groups if len(group[0])):
        style = {"linestyle": "none", "markersize": 4, "alpha": 0.85, "zorder": 2 + (style["marker"] != "."), **style}
        shown = rows[on_curve[rows.index]]
        top.plot(shown[axis], shown["value"], **style)
        bottom.plot(rows[axis], rows["deviation"], **style | {"label": None})
    if (margin := 0.1 * used["deviation"].abs().max()) > 0:  # a point that was set aside may lie far outside
        bottom.set_ylim(min(used["deviation"].min(), 0) - margin, max(used["deviation"].max(), 0) + margin)
    finish(top, "", _value_label(subject.property), log_y=axis != "P" and spans_decades(curve.value, 5))
    finish(bottom, label, "All points: above ours (%)")
    figure.legend(loc="outside right center", frameon=False, fontsize=8.5)


def _section(
    subject: _Liquid, points: pd.DataFrame, fractions: Floats
) -> tuple[Any, str, pd.Series, Floats, Prediction]:
    """The cut through T, P and composition that is drawn: its column, its label, its points, and our curve along it.

    It runs along T at ambient pressure; or, at the commonest temperature, along a binary's composition if that has more
    points, and along P for a gas or a liquid that was only measured compressed.
    """
    here = pd.Series(np.abs(fractions - subject.x).max(axis=1) <= _SAME_X)
    ambient = (points["P"] < _AMBIENT) | (not subject.property.form.with_P)
    isotherms = subject.property.with_solute and subject.property.form.with_P
    T = points["T"].fillna(T_ROOM)
    usual = T[ambient == ambient.max()].mode()[0]
    isotherm = ambient & ((T - usual).abs() < _SAME_T)
    if len(subject.x) == 2 and not isotherms and (subject.property.scalar or isotherm.sum() > (here & ambient).sum()):
        grid = np.linspace(0, 1, _STEPS)
        label = f"Mole fraction of {named_component(subject.system.components[0]).name}"
        label = plain(label, 48) + f"; curve at {usual:g} K" * (not subject.property.scalar)
        return (0, label, isotherm, grid, subject.ours(usual, P_AMBIENT, np.c_[grid, 1 - grid]))
    if here.any() and (isotherms or not (here & ambient).any()):
        usual = T[here].round().mode()[0]
        on_curve = here & ((T - usual).abs() < _SAME_T)
        grid = np.linspace(points["P"][on_curve].min(), points["P"][on_curve].max(), _STEPS)
        return "P", f"P (MPa); curve at {usual:g} K", on_curve, grid, subject.ours(usual, grid, subject.x)
    grid = np.linspace(T.min() - 2, T.max() + 2, _STEPS)
    return "T", "T (K)", here & ambient, grid, subject.ours(grid, P_AMBIENT, subject.x)


def _value_label(property: Property) -> str:
    return labelled(heading(property.name), property.unit)
