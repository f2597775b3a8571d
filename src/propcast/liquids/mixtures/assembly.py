"""Models put together from trained networks, before calibration and without measured terms."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from propcast.arrays import Floats
from propcast.learn.distances import distances
from propcast.liquids.mixtures.evidence import Corpus, Evidence
from propcast.liquids.mixtures.library import Library
from propcast.liquids.mixtures.model import Learned, MixtureModel, elements_of
from propcast.liquids.mixtures.network import Trained
from propcast.liquids.mixtures.points import Points
from propcast.liquids.mixtures.pure import PureCurves
from propcast.liquids.mixtures.surface import Equations, Reach
from propcast.liquids.mixtures.terms import LARGEST_MEASURED
from propcast.liquids.mixtures.uncertainty import ERROR_COVARIATES, Calibration
from propcast.properties import VISCOSITY

USUAL_SHARE = 0.97  # of components are no further from their nearest neighbour than the usual distance

Models = dict[str, MixtureModel]


def assembled(
    corpus: Corpus, networks: Sequence[Trained], gases: Collection[str], without: int | None = None
) -> Models:
    """Each property's model of the networks' mean. It knows no mixture of the fold that it is `without`."""
    library = Library(
        [part.smiles for part in corpus.components],
        corpus.structures.identity,
        corpus.volume,
        corpus.position,
        corpus.standard,
        corpus.axes,
        _stacked([trained.shared for trained in networks]),
    )
    apart = distances(library.position, library.position)
    np.fill_diagonal(apart, np.inf)
    models: Models = {}
    for name, evidence in corpus.evidence.items():
        sizes = list(evidence.mixtures.values())
        learned = _learned(corpus, evidence, [points[corpus.folds(points) != without] for points in sizes], networks)
        fitted = (learned.seen > 0) | learned.pure.known
        usual_distance = float(np.quantile(apart[fitted][:, fitted].min(axis=1), USUAL_SHARE))
        T, P = (np.concatenate([getattr(points, variable) for points in sizes]) for variable in "TP")
        domain = np.quantile([T, P], [0.001, 0.999], axis=1).round(1)
        models[name] = MixtureModel(
            _header(corpus, evidence, learned, domain) | {"gases": sorted(gases)},
            evidence.property,
            Equations(evidence.property.form, evidence.mixing, Reach(), evidence.anomaly, domain),
            library,
            learned,
            Calibration(np.zeros(ERROR_COVARIATES), usual_distance),
            measured=(),
        )
    for model in models.values():
        model.viscosity = models[VISCOSITY.name] if model.equations.mixing.carried_by_ions else None
    return models


def _header(corpus: Corpus, evidence: Evidence, learned: Learned, domain: Floats) -> dict[str, Any]:
    measured = np.flatnonzero((learned.seen > 0) | ~np.isnan(evidence.pure.measured[:, 0]))
    elements = sorted(elements_of(*(corpus.components[row] for row in measured)))
    (coldest, _), (hottest, highest) = domain
    return {
        "property": evidence.property.name,
        "unit": evidence.property.unit,
        "liquids": "mixture",
        "elements": sorted(elements_of(*corpus.components)),
        "measured_elements": elements,
        "domain": {
            "liquids": f"{len(learned.systems):,} systems of {np.count_nonzero(learned.seen):,} components",
            "T": f"{coldest:.0f} to {hottest:.0f} K",
            "P": f"up to {highest:.3g} MPa",
            "elements": " ".join(elements),
        },
        "data": {},
        "credits": [],
    }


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
