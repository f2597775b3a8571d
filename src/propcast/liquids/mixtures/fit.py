"""Finished mixture models from trained networks: tested on held-out systems, calibrated, and moved to the data."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from propcast.arrays import Floats, Mask
from propcast.liquids.measurements import Measurements
from propcast.liquids.mixtures import calibration
from propcast.liquids.mixtures.assembly import Models, assembled
from propcast.liquids.mixtures.components import Structures
from propcast.liquids.mixtures.conditioning import PUBLIC, conditioned
from propcast.liquids.mixtures.evidence import FOLDS, Corpus, families, medians
from propcast.liquids.mixtures.library import Described
from propcast.liquids.mixtures.model import MixtureModel
from propcast.liquids.mixtures.network import Trained
from propcast.liquids.mixtures.points import Points, points_of
from propcast.materials.material import Component

# A series so many usual excesses from networks fitted to it is suspect, and a slip if also so many half widths.
SUSPECT, SLIP = 3.5, 1.5


@dataclass(frozen=True)
class Fitted:
    """The finished `models` by property. `held_out[k]` are models that know no mixture of the families in fold k."""

    models: Models
    held_out: list[Models]


def fit(
    corpus: Corpus, networks: Sequence[Trained], gases: Collection[str] = (), eutectics: Collection[Measurements] = ()
) -> Fitted:
    """Network k is tested on fold k, which it lacks. The finished models take the mean of them all.

    `eutectics` are tables of DESs, and say which of each property's systems set the intervals of such liquids.
    """
    known = {table.property.name: _families_in(table) for table in eutectics}
    held_out = [assembled(corpus, [trained], gases, without=fold) for fold, trained in enumerate(networks)]
    models = assembled(corpus, networks, gases)
    placed = next(iter(models.values())).library.place(corpus.components)
    for name, evidence in corpus.evidence.items():
        model, sizes = models[name], list(evidence.mixtures.values())
        described, trials = model.describe(placed), []
        suspect = np.concatenate([points.row[_off(model, described, points)[0]] for points in sizes])
        for fold, without in enumerate(held_out):
            tested = [points[corpus.folds(points) == fold] for points in sizes]
            trials += calibration.trials(without[name], without[name].describe(placed), tested, suspect, fold)
        for left_out, each in [*enumerate(without[name] for without in held_out), (None, model)]:
            others = [trial for trial in trials if trial.fold != left_out]
            weights = calibration.error_weights(others, known.get(name, np.zeros(0, np.uint64)))
            each.calibration = replace(each.calibration, weights=weights)
        by_fold = [without[name].calibration.weights for without in held_out]
        scores = calibration.scored(trials, by_fold, evidence.property)
        believed = [_believed(model, described, points) for points in sizes]
        lab_errors, lab_scores = calibration.between_labs(model, described, believed[0])
        model.measured = conditioned(model, described, believed, replace(PUBLIC, lab_errors=lab_errors)).measured
        model.header["scores"] = {"split": f"{FOLDS} folds by set of components"} | scores | lab_scores
    return Fitted(models, held_out)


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
