"""Finished mixture models from measurements: trained, tested on held-out systems, calibrated and described."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from propcast.arrays import Floats, Indices
from propcast.learn.distances import squared_distances
from propcast.liquids.mixtures import calibration
from propcast.liquids.mixtures.conditioning import PUBLIC, conditioned
from propcast.liquids.mixtures.evidence import Corpus, Evidence, families, medians
from propcast.liquids.mixtures.library import Library
from propcast.liquids.mixtures.model import ERROR_COVARIATES, Calibration, Described, Learned, MixtureModel, elements_of
from propcast.liquids.mixtures.network import Trained
from propcast.liquids.mixtures.points import Points
from propcast.liquids.mixtures.pure import PureCurves
from propcast.liquids.mixtures.surface import Equations, Reach
from propcast.liquids.mixtures.terms import LARGEST_MEASURED
from propcast.properties import VISCOSITY

SLIP = 2.0  # half widths; a series further than this from a network that was fitted to it is not believed
USUAL_SHARE = 0.97  # of components are no further from their nearest neighbour than the usual distance

Models = dict[str, MixtureModel]


@dataclass(frozen=True)
class Fitted:
    """The finished `models` by property. `held_out[k]` are models that know no mixture of the families in fold k."""

    models: Models
    held_out: list[Models]


def fit(corpus: Corpus, networks: Sequence[Trained], gases: Sequence[str] = ()) -> Fitted:
    """Each network is tested on the fold that it lacks. The finished models take the mean of them all."""
    folds = len(networks)
    held_out = [_assembled(corpus, [trained], gases, (fold, folds)) for fold, trained in enumerate(networks)]
    models = _assembled(corpus, networks, gases, None)
    placed = next(iter(models.values())).library.place(corpus.components)
    for name, evidence in corpus.evidence.items():
        trials = []
        for fold, without in enumerate(held_out):
            tested = [points[_folds(corpus, points, folds) == fold] for points in evidence.mixtures.values()]
            trials += calibration.trials(without[name], without[name].describe(placed), tested, fold)
        weights, scores = calibration.calibrate(trials, evidence.property)
        for model in (models[name], *(without[name] for without in held_out)):
            model.calibration = replace(model.calibration, weights=weights)
        model = models[name]
        described = model.describe(placed)
        sizes = [_believed(model, described, points) for points in evidence.mixtures.values()]
        lab_errors, lab_scores = calibration.between_labs(model, described, sizes[0])
        model.measured = conditioned(model, described, sizes, replace(PUBLIC, lab_errors=lab_errors)).measured
        model.header["scores"] = {"split": f"{folds} folds by set of components"} | scores | lab_scores
    return Fitted(models, held_out)


def _folds(corpus: Corpus, points: Points, folds: int) -> Indices:
    return (families(corpus.structures, points.slots) % folds)[points.system]


def _believed(model: MixtureModel, described: Described, points: Points) -> Points:
    surface, series = model.surfaces_of(described, points.slots), points.series()
    value, half_width, _ = surface.evaluate(points.x.T, points.T, points.P, points.system)
    return points[(medians(series, np.abs(points.y - points.bias - value) / half_width) < SLIP)[series]]


def _assembled(
    corpus: Corpus, networks: Sequence[Trained], gases: Sequence[str], fold: tuple[int, int] | None
) -> Models:
    """Models of the networks' mean, before calibration and without measured terms."""
    library = Library(
        [part.smiles for part in corpus.components],
        corpus.structures.identity,
        corpus.volume,
        corpus.position,
        corpus.standard,
        corpus.axes,
        _stacked([trained.shared for trained in networks]),
    )
    models, scope = {}, {"elements": sorted(elements_of(*corpus.components)), "gases": sorted(gases)}
    for name, evidence in corpus.evidence.items():
        sizes = list(evidence.mixtures.values())
        known = [points[_folds(corpus, points, fold[1]) != fold[0]] for points in sizes] if fold else sizes
        learned = _learned(corpus, evidence, known, networks)
        fitted = (learned.seen > 0) | learned.pure.known
        apart = squared_distances(library.position[fitted], library.position[fitted])
        np.fill_diagonal(apart, np.inf)
        usual_distance = float(np.quantile(np.sqrt(apart.min(axis=1)), USUAL_SHARE))
        T, P = (np.concatenate([getattr(points, variable) for points in sizes]) for variable in "TP")
        domain = np.quantile([T, P], [0.001, 0.999], axis=1).round(1)
        used = [
            part
            for part, kept in zip(corpus.components, fitted | ~np.isnan(evidence.pure.measured[:, 0]), strict=True)
            if kept
        ]
        elements = sorted(elements_of(*used))
        covered = {
            "liquids": f"{sum(len(points.slots) for points in known):,} systems of {fitted.sum():,} components",
            "T": f"{domain[0, 0]:.0f} to {domain[1, 0]:.0f} K",
            "P": f"up to {domain[1, 1]:.3g} MPa",
            "elements": " ".join(elements),
        }
        models[name] = MixtureModel(
            {
                "property": name,
                "unit": evidence.property.unit,
                "liquids": "mixture",
                "data": {},
                "credits": [],
                "domain": covered,
                "measured_elements": elements,
            }
            | scope,
            evidence.property,
            Equations(evidence.property.form, evidence.mixing, Reach(), evidence.anomaly, domain),
            library,
            learned,
            Calibration(np.zeros(ERROR_COVARIATES), usual_distance),
            (),
        )
    for model in models.values():
        model.viscosity = models[VISCOSITY.name] if model.equations.mixing.carried_by_ions else None
    return models


def _learned(corpus: Corpus, evidence: Evidence, sizes: list[Points], networks: Sequence[Trained]) -> Learned:
    name, count = evidence.property.name, len(corpus.components)
    seen = np.bincount(np.concatenate([points.slots.ravel() for points in sizes]), minlength=count)
    inner = np.where(seen[:, None] > 0, np.mean([trained.inner[name] for trained in networks], axis=0), np.nan)
    molecules, pure = corpus.structures.charge == 0, PureCurves.unknown(count)
    pure[molecules] = evidence.pure[molecules]
    listed = [points.slots for points in sizes if len(points.x) <= LARGEST_MEASURED]
    systems = [np.pad(slots, ((0, 0), (0, LARGEST_MEASURED - slots.shape[1])), constant_values=-1) for slots in listed]
    weights = _stacked([trained.own[name] for trained in networks])
    return Learned(weights, evidence.scale, inner, pure, evidence.hypothetical, seen, np.concatenate(systems))


def _stacked(networks: list[dict[str, Floats]]) -> dict[str, Floats]:
    """Rounded as the files will hold them, so that the measured terms are fitted to the very networks that predict."""
    return {
        name: np.array([weights[name] for weights in networks], np.float16).astype(np.float32) for name in networks[0]
    }
