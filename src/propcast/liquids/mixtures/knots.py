"""Measurements boiled down for the Gaussian processes: the curves of a few compositions of each series."""

from dataclasses import dataclass, fields, replace

import numpy as np
from scipy.sparse import csr_array, vstack

from propcast.arrays import Floats, Indices, Mask
from propcast.liquids.mixtures.composition import pair_terms
from propcast.liquids.mixtures.described import Described
from propcast.liquids.mixtures.evidence import Corpus
from propcast.liquids.mixtures.excess import MOVED
from propcast.liquids.mixtures.model import MixtureModel
from propcast.liquids.mixtures.points import ELEVATED_PRESSURE, Points
from propcast.liquids.mixtures.surface import Batch
from propcast.physics.mixing import SHAPES

LARGEST_SYSTEM = 3
# A binary has one knot between each two of these values of ln(φ₁/φ₂), and of the further ones where traces matter.
EDGES, TRACE_EDGES = (-1.3, 0.0, 1.3), (-7.0, -5.0, -3.0, 3.0, 5.0, 7.0)
USUAL_SHARE = 0.7  # a knot is taken near this volume fraction of the largest component
LEVEL_PRIOR, STEPS, NUDGE = 20.0, 8, 1e-6
SOLVENTS, WITH_SALT, WITH_SOLID, DOUBTFUL = range(4)  # grades of knots, each with its own noise
KNOWN_SLOPE = 0.3  # the share of its prior variance that a slope must be below to count as measured


@dataclass(frozen=True, eq=False)
class Knots:
    """One row a knot. `departure` is that of its level and slope from the rule's, with their `variance`, or infinity.

    The departure is `shares` · shifts + Σ_shapes `design[shape]` · excess. The columns of `shares` are components, and
    those of `design` the `codes` of pairs: the host times the number of components, plus the guest. Knots of one
    `series` share a laboratory's errors, in proportion to how `mixed` they are. `labs` measured the same system.
    """

    departure: Floats
    variance: Floats
    mixed: Floats
    series: Indices
    labs: Indices
    grade: Indices
    fold: Indices
    shares: csr_array
    design: list[csr_array]
    codes: Indices
    series_count: int

    def __len__(self) -> int:
        return len(self.series)

    def __getitem__(self, rows: Mask | Indices) -> "Knots":
        design = [shape[rows] for shape in self.design]
        used = np.unique(design[0].indices)
        by_knot = {field.name: getattr(self, field.name)[rows] for field in fields(self)[:-3]}
        return replace(self, **by_knot, design=[shape[:, used] for shape in design], codes=self.codes[used])

    def sample(self, most: int, random: np.random.Generator) -> "Knots":
        """At most so many, by whole series. Ordinary solvents and much-measured systems are the first to go."""
        weight = np.where(self.grade == SOLVENTS, 0.15, 1) / np.sqrt(self.labs)
        priority = random.exponential(size=self.series_count)[self.series] / weight
        return self[np.sort(priority.argsort(kind="stable")[:most])]


def chosen(points: Points, volume: Floats, sparse: Mask, traces: bool) -> tuple[Points, Indices]:
    """The points of the compositions that become knots, and the knot of each. `sparse` series get fewer.

    Of those in one stretch of composition, the one with most temperatures wins.
    """
    if len(volume) == 2:
        ratio = np.log(volume[0] / volume[1])
        stretch = np.where(sparse, ratio > 0, np.digitize(ratio, sorted(EDGES + TRACE_EDGES * traces)))
    else:
        stretch = 2 * volume.argmax(axis=0) + (volume.max(axis=0) > USUAL_SHARE)
    group = np.unique([points.series(), stretch], axis=1, return_inverse=True)[1]
    pressed = points.P > ELEVATED_PRESSURE
    knot = np.unique([group, pressed, *np.log(points.x).round(3)], axis=1, return_inverse=True)[1]
    luck = np.random.default_rng(0).random(knot.max() + 1)[knot]
    cost = 10 * pressed - np.bincount(knot)[knot].clip(None, 3) + luck / 2
    cost += 0 if traces else 2 * np.abs(volume.max(axis=0) - USUAL_SHARE)
    order = np.lexsort((cost, group))
    kept = np.isin(knot, knot[order[np.unique(group[order], return_index=True)[1]]])
    return points[kept], np.unique(knot[kept], return_inverse=True)[1]


def departures(batch: Batch, points: Points, knot: Indices, noise: float) -> tuple[Floats, Floats]:
    """How far each knot's level and slope are from the batch's, and the variances of that, by Gauss–Newton steps.

    The slope has a prior, which steadies the level of a knot with one temperature, and is then divided out again.
    """
    equations, count = batch.surface.equations, knot.max() + 1
    prior = equations.mixing.scales[:MOVED] * [LEVEL_PRIOR, 1]
    y = points.y - points.bias - batch.anomaly(points.T, points.P)
    members = csr_array((np.ones(len(knot)), (knot, np.arange(len(knot)))))
    found, nudges = np.zeros((count, MOVED)), NUDGE * np.eye(MOVED + 1, 4, -1).T[:, :, None]
    for _ in range(STEPS):
        values = equations.function((batch.straight + np.eye(4, MOVED) @ (found * prior)[knot].T)[:, None] + nudges)
        value, *nudged = values(points.T, points.P)
        columns = np.transpose(nudged - value) * prior / (NUDGE * noise)
        products = (columns[:, :, None] * columns[:, None]).reshape(len(knot), -1)
        covariance = np.linalg.inv((members @ products).reshape(count, MOVED, MOVED) + np.eye(MOVED))
        step = np.matvec(covariance, members @ (columns * ((y - value) / noise)[:, None]) - found)
        found += step / np.abs(step[:, 1:] * prior[1]).clip(0.5) * 0.5
    left = np.einsum("nii->ni", covariance)
    gained = np.where(left < KNOWN_SLOPE, 1 - left, np.nan)
    return np.nan_to_num(found * prior / gained), np.nan_to_num(left * prior**2 / gained, nan=np.inf)


def knots_of(corpus: Corpus, rule: MixtureModel, described: Described) -> Knots:
    """The knots of a property's binaries, and of those ternaries that are not of ordinary solvents alone."""
    count, mixing = len(corpus.components), rule.equations.mixing
    columns, shares, entries, start = [], [], [], 0
    for size, points in corpus.evidence[rule.property.name].mixtures.items():
        if size > LARGEST_SYSTEM:
            continue
        ordinary = _grades(described, points) == SOLVENTS
        if not (wanted := ~ordinary | (size == 2)).any():
            continue
        volume = corpus.composition(mixing, points[wanted]).volume
        points, knot = chosen(points[wanted], volume, ordinary[wanted], mixing.traces_matter)
        surface = rule.surfaces_of(described, points.slots)
        found = departures(surface.batch(points.x, points.system), points, knot, 2 * rule.property.scatter.point)

        first, series = np.unique(knot, return_index=True)[1], points.series()
        system, row = points.system[first], np.arange(len(first))
        batch, slots = surface.batch(points.x[:, first], system), points.slots[system].T
        evenness = np.sqrt((2 - 2 * (batch.composition.volume**2).sum(axis=0)).clip(0, 1))
        mixed = np.maximum(0.1 + 0.9 * evenness, mixing.traces_matter)
        labs = np.bincount(points.system[np.unique(series, return_index=True)[1]])[system]
        columns.append(
            (*found, mixed, start + series[first], labs, _grades(described, points)[first], corpus.folds(points)[first])
        )
        shares.append(csr_array((batch.shifted.ravel(), (np.tile(row, size), slots.ravel())), (len(row), count)))
        for (host, (guest,)), design in zip(pair_terms(size), batch.design.reshape(-1, SHAPES, len(row)), strict=True):
            entries.append((start + row, slots[host] * count + slots[guest], design.T))
        start += len(row)
    row, code, design = map(np.concatenate, zip(*entries, strict=True))
    codes, column = np.unique(code, return_inverse=True)
    by_shape = [csr_array((values, (row, column)), dtype=np.float32) for values in design.T]
    departure, variance, mixed, series, labs, grade, fold = map(np.concatenate, zip(*columns, strict=True))
    by_component = vstack(shares, "csr", np.float32)
    return Knots(departure, variance, mixed, series, labs, grade, fold, by_component, by_shape, codes, start)


def _grades(described: Described, points: Points) -> Indices:
    salt, solid = described.placed.structures.charge > 0, ~described.end.liquid_at_room_temperature
    solid &= salt | described.pinned.any(where=~salt)  # no molecule has a conductivity to measure
    grade = np.where(points.holding(solid), WITH_SOLID, WITH_SALT * points.holding(salt))
    return np.where(points.doubtful, DOUBTFUL, grade)
