"""Moving whole surfaces to measurements, the public ones and a user's alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from propcast.arrays import Floats, Indices, Mask
from propcast.liquids.given import judged
from propcast.liquids.measurements import Measurements
from propcast.liquids.mixtures.components import find
from propcast.liquids.mixtures.composition import Term, pair_terms, terms_of
from propcast.liquids.mixtures.described import Described
from propcast.liquids.mixtures.model import MixtureModel
from propcast.liquids.mixtures.points import Points, points_of
from propcast.liquids.mixtures.regression import fit_departure, lab_offsets
from propcast.liquids.mixtures.surface import Batch, Surface
from propcast.liquids.mixtures.terms import COLDEST, LARGEST_MEASURED, MISFIT, MeasuredTerms, term_keys
from propcast.liquids.mixtures.thinning import allowed_share
from propcast.liquids.mixtures.uncertainty import largest_error
from propcast.materials.material import Component
from propcast.materials.system import System
from propcast.physics.mixing import SHAPES
from propcast.properties import Scatter

NEAR_END = 0.9  # volume fraction
SERIES_POINTS, SWING_POINTS = 400, 100
GRADES = 3
TRACE_FALLOFF = 0.4  # so that a laboratory's offset is not taken for a step near the pure end
STRAY = 4.0  # a user's point so many errors off the fitted surface was set aside


@dataclass(frozen=True)
class Trust:
    """How measurements are weighed.

    A coefficient's prior is `leeway` times its usual size, or more for a system that is far from its points. A
    laboratory's samples are off by the share `lab_bias` of the usual scatter. Only measurements that `move_ends` change
    a pure liquid, and only those near it. Inside a measured range the share `remaining` of the variance stays, beside
    the `lab_errors` in ln y of each of the `grades`. The prior is first tried with its `widenings`, which follow the
    points more closely, but must not swing the curve elsewhere.
    """

    leeway: float
    lab_bias: float
    move_ends: bool
    remaining: float
    lab_errors: tuple[float, ...] = (0.0,) * GRADES
    widenings: tuple[float, ...] = ()


PUBLIC = Trust(leeway=0.9, lab_bias=0.35, move_ends=False, remaining=0.01)
USERS = Trust(leeway=1.0, lab_bias=0.05, move_ends=True, remaining=0.001, widenings=(4, 2))


def grades(surface: Surface) -> Indices:
    """How well laboratories agree on each system: 0 for measured solvents, 1 with a salt, 2 with an unmeasured end."""
    members = surface.members
    unmeasured = np.isnan(members.measured[0]) & ~np.isnan(members.end_variance)
    return np.where(unmeasured.any(axis=0), 2, members.charge.any(axis=0))


def surface_with(model: MixtureModel, system: System, measured: Measurements | None) -> Surface:
    """A system's surface, after any measurements of the user's at any of its compositions."""
    if measured is None or model.surface(system).refusal[0]:
        return model.surface(system)
    before = expected(model, measured)[:2]
    judged(measured, *before)
    fitted = with_measurements(model, measured)
    miss = np.abs(expected(fitted, measured)[0] - np.log(measured.value))
    strays = miss > STRAY * max(1.5 * np.median(miss), model.property.scatter.point)
    return replace(fitted.surface(system), remark=judged(measured, *before, strays))


def expected(model: MixtureModel, measurements: Measurements) -> tuple[Floats, Floats, Floats]:
    """The model's ln y, half width and flags for each row, per mole as written. NaN where it has no value."""
    numbers: dict[Component, int] = {}
    sizes, found = points_of(measurements, numbers), np.full((3, len(measurements)), np.nan)
    described = model.describe(model.library.place(list(numbers)))
    for points in sizes.values():
        surface = model.surfaces_of(described, points.slots)
        value, *others = surface.evaluate(points.x.T, points.T, points.P, points.system)
        value += np.log(measurements.value[points.row]) - points.y
        found[:, points.row] = np.where((surface.refusal == "")[points.system], [value, *others], np.nan)
    return found[0], found[1], found[2]


def with_measurements(model: MixtureModel, measurements: Measurements) -> MixtureModel:
    """The model whose surfaces follow a user's measurements, of any number of systems."""
    numbers: dict[Component, int] = {}
    sizes = [points.thinned(SERIES_POINTS) for points in points_of(measurements, numbers).values()]
    described = model.describe(model.library.place(list(numbers)))
    return conditioned(model, described, sizes, USERS)


def conditioned(model: MixtureModel, described: Described, sizes: Sequence[Points], trust: Trust) -> MixtureModel:
    """The model with one more table of terms, fitted to systems of one size after another, the smallest first.

    Larger systems so inherit their pairs. A pair with no points of its own is first moved by the larger systems that
    hold it, as their mean.
    """
    earlier = model.measured
    model = replace(model, measured=(*earlier, MeasuredTerms.none(trust.remaining, trust.move_ends)))
    for points in sizes:
        size = len(points.x)
        if model.property.needs_ions:
            points = points[points.holding(described.placed.structures.charge > 0)]
        if size > LARGEST_MEASURED or not len(points):
            continue
        lesser: list[Term] = [(host, ()) for host in range(size) if size > 1 and trust.move_ends]
        lesser += pair_terms(size) if size > 2 else []
        for terms in (lesser, []) if lesser else ([],):
            model = replace(model, measured=(*earlier, _fitted(model, described, points, trust, terms)))
    return model


def _fitted(
    model: MixtureModel, described: Described, points: Points, trust: Trust, lesser: list[Term]
) -> MeasuredTerms:
    """The model's last table with each system's own terms; or with its `lesser` ones, fitted together with its own."""
    table, scatter, structures = model.measured[-1], model.property.scatter, described.placed.structures
    surface, own = model.surfaces_of(described, points.slots), terms_of(range(len(points.x)))
    terms = own + lesser
    keys = term_keys(structures.identity[points.slots.T], terms)
    free, lab_errors = find(keys, table.keys) < 0, np.array(trust.lab_errors)[grades(surface)]
    binds_water = points.holding((structures.charge > 0) & ~structures.ionic_liquid)
    stored = slice(len(own) if lesser else 0, None)
    found: list[tuple[Floats, ...]] = []
    for system, rows in enumerate(points.systems()):
        alone = points[rows]
        batch = surface.batch(alone.x, points.system[rows])
        volume = batch.composition.volume
        used = free[:, system] & [bool(guests) or volume[host].max() > NEAR_END for host, guests in terms]
        if not used[stored].any():
            continue
        chosen = list(compress(terms, used))
        coefficients = _coefficients(batch, chosen, alone, trust, scatter)
        if not (trust.move_ends or lesser or binds_water[rows.start]):
            coefficients *= allowed_share(batch, chosen, coefficients)
        batch.straight += coefficients.T @ batch.design_of(chosen)
        misfit = max(1.5 * float(np.median(np.abs(alone.y - batch.log_value(alone.T, alone.P)))), scatter.point)
        misfit = np.hypot(misfit, lab_errors[system] / len(np.unique(alone.lab)) ** 0.25)
        if not trust.move_ends:  # papers that contradict each other leave a system no less known than none would
            misfit = min(misfit, largest_error(surface.equations.mixing.excess))
        ranges = np.full((len(chosen), MISFIT + 1), np.nan)
        ranges[: len(own), :COLDEST] = np.transpose(_span(volume, ~np.isnan(surface.members.measured[0, :, system])))
        ranges[: len(own), COLDEST:] = alone.T.min(), alone.T.max(), alone.P.max(), misfit
        found.append((keys[used, system][stored], coefficients.reshape(-1, SHAPES, 4)[stored], ranges[stored]))
    return table.plus(*map(np.concatenate, zip(*found, strict=True))) if found else table


def _coefficients(batch: Batch, terms: list[Term], points: Points, trust: Trust, scatter: Scatter) -> Floats:
    """Those of some terms that bring one system to its points, by shape of each term and parameter."""
    equations, T, P, y = batch.surface.equations, points.T, points.P, points.y - points.bias
    mixing = equations.mixing
    prior = np.tile(trust.leeway * mixing.scales, (len(terms), SHAPES, 1))
    prior[..., 0] = prior[..., 0].clip(np.median(np.abs(y - batch.log_value(T, P))))
    prior[:, :-1] *= np.power(mixing.affinities, min(mixing.falloff - TRACE_FALLOFF, 0))[:, None]
    prior[[not guests for _, guests in terms], 1:] = 0  # a pure liquid's shift is shared out by volume
    offsets = lab_offsets(points.lab, batch.composition.weights, trust.lab_bias * scatter.lab)
    design, y = batch.design_of(terms), y - batch.anomaly(T, P)
    for widening in (*trust.widenings, 1):
        found = fit_departure(
            equations.function, batch.straight, design, widening * prior.reshape(-1, 4), T, P, y, scatter.point, offsets
        ).coefficients
        if widening == 1 or _swing(batch, terms, found[:, 0]) < mixing.excess:
            break
    return found


def _swing(batch: Batch, terms: list[Term], coefficients: Floats) -> float:
    """How far some terms move the level at any composition, beyond the most that they move it at the points."""
    volume = batch.own(batch.surface.members.volume)[:, :1]
    x = np.random.default_rng(0).dirichlet(np.full(len(volume), 0.6), SWING_POINTS).T / volume
    anywhere = batch.surface.batch(x, None if batch.which is None else batch.which[:1].repeat(SWING_POINTS))
    far, near = (np.abs(coefficients @ found.design_of(terms)).max() for found in (anywhere, batch))
    return float(far - near)


def _span(volume: Floats, measured_ends: Mask) -> tuple[Floats, Floats]:
    """The least and the most of each component. A binary's range goes on to a measured end that it comes near."""
    least, most = volume.min(axis=1), volume.max(axis=1)
    if len(volume) == 2:
        most = np.where(measured_ends & (most > NEAR_END), 1.0, most)
        least = 1 - most[::-1]
    return least, most
