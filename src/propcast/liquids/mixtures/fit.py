"""Fitting the mixture models: trained, tested on held-out systems, calibrated, and moved to the data."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from propcast.arrays import Floats, Mask
from propcast.liquids.measurements import Measurements
from propcast.liquids.mixtures import calibration
from propcast.liquids.mixtures.assembly import assembled
from propcast.liquids.mixtures.components import Structures
from propcast.liquids.mixtures.conditioning import PUBLIC, conditioned
from propcast.liquids.mixtures.described import Described
from propcast.liquids.mixtures.evidence import FOLDS, Corpus, Evidence, families, medians
from propcast.liquids.mixtures.excess_fit import fit_excess, learned_settings, mean_settings
from propcast.liquids.mixtures.knots import knots_of
from propcast.liquids.mixtures.model import MixtureModel
from propcast.liquids.mixtures.points import Points, points_of
from propcast.materials.material import Component
from propcast.properties import VISCOSITY

# A series so many usual excesses from a model that was fitted to it is suspect, and a slip if also so many half widths.
SUSPECT, SLIP = 3.5, 1.5


@dataclass(frozen=True)
class Fitted:
    """One property's finished `model`. `held_out[k]` knows no mixture of the families in fold k."""

    model: MixtureModel
    held_out: list[MixtureModel]


def fit(corpus: Corpus, gases: Collection[str] = (), eutectics: Collection[Measurements] = ()) -> dict[str, Fitted]:
    """Every property's models, by its name. `eutectics` are tables of DESs, which set the intervals of such liquids."""
    known = {table.property.name: _families_in(table) for table in eutectics}
    fitted: dict[str, Fitted] = {}
    for name, evidence in sorted(corpus.evidence.items(), key=lambda item: item[1].mixing.carried_by_ions):
        found = trained(corpus, evidence, gases, fitted.get(VISCOSITY.name))
        fitted[name] = finished(corpus, evidence, found, known.get(name, np.zeros(0, np.uint64)))
    return fitted


def trained(corpus: Corpus, evidence: Evidence, gases: Collection[str], viscosity: Fitted | None) -> Fitted:
    """Each fold's model learns its own settings, and the model of all the data takes their mean."""
    thick = [viscosity.model, *viscosity.held_out] if viscosity else [None] * (FOLDS + 1)
    rule = assembled(corpus, evidence, None, gases, thick[0])
    described, unit = rule.describe(corpus.placed), evidence.mixing.excess
    knots, profiles = knots_of(corpus, rule, described), described.profiles
    settings, held_out = [], []
    for fold in range(FOLDS):
        others = knots[knots.fold != fold]
        settings.append(learned_settings(profiles, others, unit, seed=fold))
        excess = fit_excess(settings[-1], profiles, others, unit)
        held_out.append(assembled(corpus, evidence, excess, gases, thick[fold + 1], without=fold))
    excess = fit_excess(mean_settings(settings), profiles, knots, unit)
    return Fitted(assembled(corpus, evidence, excess, gases, thick[0]), held_out)


def finished(corpus: Corpus, evidence: Evidence, found: Fitted, known_eutectics: np.ndarray) -> Fitted:
    """The same models, calibrated on one another's held-out systems; and the main one moved to the measured systems."""
    model, sizes, trials = found.model, list(evidence.mixtures.values()), []
    described = model.describe(corpus.placed)
    suspect = np.concatenate([points.row[_off(model, described, points)[0]] for points in sizes])
    for fold, without in enumerate(found.held_out):
        tested = [points[corpus.folds(points) == fold] for points in sizes]
        trials += calibration.trials(without, without.describe(corpus.placed), tested, suspect, fold)
    for left_out, each in [*enumerate(found.held_out), (None, model)]:
        weights = calibration.error_weights([trial for trial in trials if trial.fold != left_out], known_eutectics)
        each.calibration = replace(each.calibration, weights=weights)
    scores = calibration.scored(trials, [without.calibration.weights for without in found.held_out], evidence.property)
    believed = [_believed(model, described, points) for points in sizes]
    lab_errors, lab_scores = calibration.between_labs(model, described, believed[0])
    model.measured = conditioned(model, described, believed, replace(PUBLIC, lab_errors=lab_errors)).measured
    model.header["scores"] = {"split": f"{FOLDS} folds by set of components"} | scores | lab_scores
    return found


def _families_in(table: Measurements) -> np.ndarray:
    numbers: dict[Component, int] = {}
    sizes = points_of(table, numbers).values()
    structures = Structures.of(list(numbers))
    return np.concatenate([families(structures, points.slots) for points in sizes])


def _believed(model: MixtureModel, described: Described, points: Points) -> Points:
    suspect, half_widths = _off(model, described, points)
    return points[~suspect | (half_widths < SLIP)]


def _off(model: MixtureModel, described: Described, points: Points) -> tuple[Mask, Floats]:
    """By point: whether its series is suspect, and how many half widths off. Two off alike clear each other."""
    surface, series = model.surfaces_of(described, points.slots), points.series()
    value, half_width, _ = surface.evaluate(points.x.T, points.T, points.P, points.system)
    error = points.y - points.bias - value
    median, system = medians(series, error), points.system[np.unique(series, return_index=True)[1]]
    far, side = np.abs(median) > SUSPECT * model.equations.mixing.excess, 2 * system + (median > 0)
    alone = np.bincount(side, far)[side] < 2
    return (far & alone)[series], medians(series, np.abs(error) / half_width)[series]
