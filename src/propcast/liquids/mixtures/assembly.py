"""A property's model put together from the corpus, before calibration and without measured terms."""

from collections.abc import Collection
from typing import Any

import numpy as np

from propcast.arrays import Floats
from propcast.learn.distances import distances
from propcast.liquids.mixtures.evidence import Corpus, Evidence
from propcast.liquids.mixtures.excess import Excess
from propcast.liquids.mixtures.model import Learned, MixtureModel, elements_of
from propcast.liquids.mixtures.points import Points
from propcast.liquids.mixtures.pure import PureCurves
from propcast.liquids.mixtures.surface import Equations, Reach
from propcast.liquids.mixtures.terms import LARGEST_MEASURED
from propcast.liquids.mixtures.uncertainty import ERROR_COVARIATES, Calibration

USUAL_SHARE = 0.97  # of components are no further from their nearest neighbour than the usual distance


def assembled(
    corpus: Corpus,
    evidence: Evidence,
    excess: Excess | None,
    gases: Collection[str],
    viscosity: MixtureModel | None,
    without: int | None = None,
) -> MixtureModel:
    """The model knows no mixture of the fold that it is `without`. Only a conductivity keeps the `viscosity`."""
    sizes = list(evidence.mixtures.values())
    learned = _learned(corpus, evidence, [points[corpus.folds(points) != without] for points in sizes], excess)
    fitted = corpus.library.position[(learned.seen > 0) | learned.pure.known]
    apart = distances(fitted, fitted)
    np.fill_diagonal(apart, np.inf)
    T, P = (np.concatenate([getattr(points, variable) for points in sizes]) for variable in "TP")
    domain = np.quantile([T, P], [0.001, 0.999], axis=1).round(1)
    return MixtureModel(
        _header(corpus, evidence, learned, domain) | {"gases": sorted(gases)},
        evidence.property,
        Equations(evidence.property.form, evidence.mixing, Reach(), evidence.anomaly, domain),
        corpus.library,
        learned,
        Calibration(np.zeros(ERROR_COVARIATES), float(np.quantile(apart.min(axis=1), USUAL_SHARE))),
        measured=(),
        viscosity=viscosity if evidence.mixing.carried_by_ions else None,
    )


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


def _learned(corpus: Corpus, evidence: Evidence, sizes: list[Points], excess: Excess | None) -> Learned:
    count = len(corpus.components)
    seen = np.bincount(np.concatenate([points.slots.ravel() for points in sizes]), minlength=count)
    molecules, pure = corpus.structures.charge == 0, PureCurves.unknown(count)
    pure[molecules] = evidence.pure[molecules]
    listed = [points.slots for points in sizes if len(points.x) <= LARGEST_MEASURED]
    systems = [np.pad(slots, ((0, 0), (0, LARGEST_MEASURED - slots.shape[1])), constant_values=-1) for slots in listed]
    return Learned(excess, evidence.scale, pure, evidence.hypothetical, seen, np.concatenate(systems))
