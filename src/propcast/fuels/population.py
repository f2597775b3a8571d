"""The typical analysis and spread of each fuel, and from them the parts that an analysis lacks.

Each fuel's dry analysis follows a multivariate t distribution, and an unnamed fuel a mixture of those of the classes.
Given p known parts x at squared Mahalanobis distance d², the others follow a t distribution with the location of the
Gaussian case, and its covariance times (ν + d²)/(ν + p − 2) (Ding, 2016, doi:10.1080/00031305.2016.1164756).
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from propcast.arrays import Floats, Indices
from propcast.fuels.elementwise import (
    NAN,
    ZERO,
    Contents,
    Values,
    at_most,
    first,
    known,
    missing,
    not_negative,
    some,
    stacked,
    where,
)
from propcast.fuels.parts import ULTIMATE
from propcast.fuels.report import UNNAMED
from propcast.physics.heating_value import channiwala_parikh, gross_minus_net

VARIABLES = ("C", "H", "N", "S", "ash", "FC")
_FILLED = ("C", "H", "N", "S", "ash")
OBSERVABLE = (*VARIABLES, "O", "VM", "HHV", "LHV")
_NUMBERS = len(VARIABLES) + 4  # in Gaps, before the classes
CACHED_ROWS = 1024  # so many rows of the working arrays stay in the processor's cache
_HEAT_AND_HYDROGEN = np.s_[:0:-5]  # of the VARIABLES followed by the HHV


def _linear_forms() -> dict[str, Floats]:
    """Each observable as coefficients of the VARIABLES and of 1."""
    forms = dict(zip((*VARIABLES, "one"), np.eye(len(VARIABLES) + 1), strict=True))
    whole = 100 * forms.pop("one")
    forms["O"], forms["VM"] = whole - sum(forms[part] for part in _FILLED), whole - forms["ash"] - forms["FC"]
    forms["HHV"] = channiwala_parikh(*(forms[part] for part in ("C", "H", "N", "S", "O", "ash")))
    forms["LHV"] = forms["HHV"] - gross_minus_net(forms["H"], forms["O"], forms["N"])
    return forms


FORMS = _linear_forms()


class Gaps(NamedTuple):
    """The `expected` value of each of VARIABLES, and the standard deviations that the gaps leave in the HHV and in H.

    `distance` is that of the known parts from a named fuel's typical ones: the root mean square, in units of spread.
    `density` is their probability density, but for a factor that depends only on how many they are.
    `classes` has a row for each class, with the probability that the fuel is of it.
    """

    expected: Contents
    heat_deviation: Values
    hydrogen_deviation: Values
    distance: Values
    density: Values
    classes: Floats


class Conditional(NamedTuple):
    """Some fuels' distributions, given one set of known parts.

    `maps` turns the known parts and a 1 into each fuel's whitened deviations, then its expected VARIABLES and HHV.
    `variances` are those of the HHV and H that remain, and `log_weights` those of the fuels at distance 0.
    `classes` has a column for each fuel, which marks its class.
    """

    maps: Floats
    variances: Floats
    log_weights: Floats
    classes: Floats
    freedom: float

    def __call__(self, given: Floats) -> Floats:
        """The fields of Gaps as rows, from the known parts as rows with a last one of ones."""
        count, (fuels, _) = len(given) - 1, self.log_weights.shape
        mapped = (self.maps @ given).reshape(-1, fuels, given.shape[1])
        deviations, expected = mapped[:count], mapped[count:]
        spread = self.freedom + np.einsum("pkn,pkn->kn", deviations, deviations)
        weights = np.exp(self.log_weights - (self.freedom + count) / 2 * np.log(spread))
        density = weights.sum(axis=0, keepdims=True)
        weights /= density
        mean = np.einsum("mkn,kn->mn", expected, weights)
        # The law of total variance, for the HHV and H.
        apart = expected[_HEAT_AND_HYDROGEN] - mean[_HEAT_AND_HYDROGEN, None]
        variance = np.einsum("mkn,kn->mn", apart * apart + self.variances * spread, weights)
        squares = np.concatenate([variance, (spread[:1] - self.freedom) / max(count, 1)])
        return np.concatenate([mean[:-1], np.sqrt(squares), density, self.classes @ weights])


@dataclass(frozen=True, eq=False)
class Population:
    """For each fuel, the `location` and `scale` matrix of its VARIABLES, and the number of its class.

    `shares` are those of the unnamed fuels, and 0 for all but the classes themselves.
    `noise` is the standard deviation of each OBSERVABLE about its linear form.
    """

    location: Floats
    scale: Floats
    classes: Indices
    shares: Floats
    noise: Floats
    freedom: float
    _conditionals: dict[tuple[tuple[str, ...], int], Conditional] = field(default_factory=dict, repr=False)

    def complete(self, dry: Contents, fuel: Values) -> tuple[Contents, Gaps]:
        """The analysis with each gap filled as expected, as far as there is room, and O or ash by difference."""
        room, complete = not_negative(100 - dry.total(ULTIMATE)), Contents(dry)
        lacking = missing(dry["C"] + dry["H"] + dry["N"] + dry["S"] + first(dry["ash"], dry["O"]))
        free = 1 - first(dry["Cl"], ZERO) / 100  # the fuels that were fitted have next to no chlorine
        seen = Contents({part: values / free for part, values in dry.items()} if "Cl" in dry else dry)
        if "FC" in dry:  # few classes have both analyses in the data, so beside C and H the proximate one is no guide
            seen |= {part: where(known(dry["C"] + dry["H"]), NAN, seen[part]) for part in ("VM", "FC")}
        gaps = self.gaps(seen, fuel)
        gaps = gaps._replace(heat_deviation=where(lacking, gaps.heat_deviation * free, ZERO))
        for part, expected in gaps.expected.only(_FILLED).items():
            if some(gap := missing(dry[part])):
                guess = where(known(dry["O"]) & (part == "ash"), room, at_most(not_negative(expected * free), room))
                complete[part], room = first(dry[part], guess), room - where(gap, guess, ZERO)
        complete["ash"], complete["O"] = first(complete["ash"], room), first(dry["O"], room)
        return complete, gaps

    def gaps(self, dry: Contents, fuel: Values) -> Gaps:
        """What is to be expected of each analysis, given the OBSERVABLE parts that it has and its `fuel`."""
        parts = [part for part in OBSERVABLE if part in dry]
        matrix, back = stacked([*(dry[part] for part in parts), 1.0, fuel])
        results = np.empty((_NUMBERS + self.class_count, matrix.shape[1]))
        for rows, present, named in _alike(matrix):
            conditional = self._conditional(tuple(parts[place] for place in present[:-1]), named)
            results[:, rows] = conditional(matrix[:, rows][present])
        *expected, heat, hydrogen, distance, density = results[:_NUMBERS][back]
        typical = Contents(zip(VARIABLES, expected, strict=True))
        return Gaps(typical, heat, hydrogen, distance, density, results[_NUMBERS:])

    @cached_property
    def class_count(self) -> int:
        return int(np.count_nonzero(self.shares))

    def _conditional(self, parts: tuple[str, ...], fuel: int) -> Conditional:
        if (parts, fuel) not in self._conditionals:
            fuels = np.flatnonzero(self.shares) if fuel == UNNAMED else np.array([fuel])
            self._conditionals[parts, fuel] = self._condition_on(parts, fuels)
        return self._conditionals[parts, fuel]

    def _condition_on(self, parts: tuple[str, ...], fuels: Indices) -> Conditional:
        count = len(parts)
        forms = np.array([FORMS[part] for part in (*parts, *VARIABLES, "HHV")])
        mean = self.location[fuels] @ forms[:, :-1].T + forms[:, -1]
        covariance = forms[:, :-1] @ self.scale[fuels] @ forms[:, :-1].T
        noise = np.diag(self.noise[[OBSERVABLE.index(part) for part in parts]] ** 2)
        root = np.linalg.cholesky(covariance[:, :count, :count] + noise)
        whiten = np.linalg.inv(root)
        loadings = covariance[:, count:, :count] @ whiten.swapaxes(1, 2)
        slopes = np.concatenate([whiten, loadings @ whiten], axis=1)
        offsets = -slopes @ mean[:, :count, None]
        offsets[:, count:, 0] += mean[:, count:]
        maps = np.concatenate([slopes, offsets], axis=2).swapaxes(0, 1).reshape(-1, count + 1)
        remaining = np.einsum("kmm->km", covariance[:, count:, count:]) - (loadings**2).sum(axis=2)
        variances = remaining.T[_HEAT_AND_HYDROGEN, :, None].clip(0) / (self.freedom + count - 2)
        shares = self.shares[fuels] if len(fuels) > 1 else 1.0
        log_weights = np.log(shares) - np.log(np.einsum("kpp->kp", root)).sum(axis=1)
        return Conditional(
            maps, variances, log_weights[:, None], np.eye(self.class_count)[:, self.classes[fuels]], self.freedom
        )


def _alike(matrix: Floats) -> list[tuple[Indices | slice, list[int], int]]:
    """Small batches of analyses that have the same parts and fuel: their columns, the rows that they have, the fuel."""
    if matrix.shape[1] == 1:
        *values, fuel = matrix[:, 0].tolist()
        return [(np.s_[:], [place for place, value in enumerate(values) if value == value], int(fuel))]
    present = ~np.isnan(matrix[:-1])
    kinds = 2 ** np.arange(len(matrix)) @ np.vstack([present, matrix[-1]])
    order = np.argsort(kinds, kind="stable")
    starts = {*np.flatnonzero(np.diff(kinds[order])) + 1, *range(CACHED_ROWS, len(order), CACHED_ROWS)}
    batches = [rows for rows in np.split(order, sorted(starts)) if rows.size]
    return [(_sliced(rows), np.flatnonzero(present[:, rows[0]]).tolist(), int(matrix[-1, rows[0]])) for rows in batches]


def _sliced(rows: Indices) -> Indices | slice:
    """Rising indices as a slice if they have no gaps, which spares a copy."""
    return slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] < len(rows) else rows
