"""The shipped model of mixtures moved to a user's measurements, and tested on sets of components that were held out."""

from dataclasses import replace

import numpy as np
import pandas as pd

from propcast.arrays import Mask, Texts
from propcast.errors import TableError
from propcast.learn.folds import make_folds
from propcast.liquids.engine.inputs import family
from propcast.liquids.estimates import IN_MEASURED_RANGE
from propcast.liquids.given import judged
from propcast.liquids.measurements import Measurements
from propcast.liquids.mixtures import storage
from propcast.liquids.mixtures.conditioning import expected, with_measurements
from propcast.liquids.mixtures.model import MixtureModel, elements_of
from propcast.liquids.saved import SavedMixtureModel
from propcast.materials.material import Material
from propcast.materials.salts import WATER
from propcast.materials.system import System


def takes_mixture_model(own: Measurements) -> bool:
    """Whether the rows hold a mixture, and are of a property that has a model of composition."""
    return storage.has_shipped(own.property) and any(len(material.components) > 1 for material in own.materials)


def fit_mixtures(own: Measurements, hashes: dict[str, str]) -> SavedMixtureModel:
    """The model whose surfaces follow these measurements. `hashes` says which table they are from."""
    prior = _prior(own)
    _check(prior, own)
    model, sets = with_measurements(prior, own), len(set(_families(own)))
    header = model.header | {
        "domain": model.header["domain"]
        | {"yours": f"{sets:,} set{'s' * (sets > 1)} of components, {len(own):,} points"},
        "own_systems": sorted({*model.header.get("own_systems", ()), *(system.smiles for system in own.systems)}),
        "data": model.header["data"] | hashes,
    }
    return SavedMixtureModel.of(replace(model, header=header))


def held_out(own: Measurements, folds: int) -> pd.DataFrame:
    """Each row's error in ln y, and its interval's half width, when the user's rows of its components are left out."""
    prior, sets = _prior(own), _families(own)
    value, half_width, _ = expected(prior, own)
    for train, test in make_folds(len(own), sets, folds) if len(set(sets)) > 1 else ():
        value[test], half_width[test], _ = expected(with_measurements(prior, own[train]), own[test])
    return pd.DataFrame({"error": value - np.log(own.value), "half_width": half_width})


def in_public_data(own: Measurements) -> Mask:
    """Whether the shipped model has learnt from each row's set of components, in any amounts, wet or dry."""
    model, sets = storage.shipped(own.property), _families(own)
    measured = np.nan_to_num(expected(model, own)[2]).astype(int) & IN_MEASURED_RANGE > 0
    examples = {material.components: material for material in own.materials}.values()
    known = {_family(material) for material in examples if _was_learnt(model, material)}
    return np.isin(sets, [*known, *sets[measured]])


def remark_on_public(own: Measurements, public: Mask) -> str:
    """What it means for the scores that some rows are `public`."""
    sets = _families(own)
    known, count = len(set(sets[public])), len(set(sets))
    if not known:
        return ""
    which = f"{known:,} of your {count:,} sets" if known < count else "Every set"
    return (
        f"{which} of components {'are' if 1 < known < count else 'is'} in the public data too, which the model of "
        "mixtures has learnt from. Such a set is not truly held out, so its score says nothing of a new one."
    )


def _prior(own: Measurements) -> MixtureModel:
    """The shipped model, which no longer refuses an element that only the user's liquids contain."""
    model = storage.shipped(own.property)
    elements = elements_of(*(part for system in own.systems for part in system.components))
    return replace(model, header=model.header | {"elements": sorted(elements.union(model.header["elements"]))})


def _check(prior: MixtureModel, own: Measurements) -> None:
    """Refuse a liquid that the model cannot hold, and a slip of unit in most of the table."""
    value, half_width, _ = expected(prior, own)
    for material in own.materials[np.isnan(value)][:1]:
        reason = prior.surface(System(material.canonical().components)).refusal[0]
        raise TableError(f"{material.name}: {reason} Delete its rows, or train another kind of model.")
    middling = np.abs(np.log(own.value) - value).argsort()[[len(own) // 2]]
    judged(own[middling], value[middling], half_width[middling])


def _families(own: Measurements) -> Texts:
    row, materials = pd.factorize(own.materials)
    return np.array(list(map(_family, materials)), object)[row]


def _family(material: Material) -> str:
    return family(material.canonical())


def _was_learnt(model: MixtureModel, material: Material) -> bool:
    parts = material.canonical().components
    systems = {System(parts), System(tuple(part for part in parts if part.smiles != WATER))}
    return any(
        {part.flat_smiles for part in model.nearest(system, 1)[0].components}
        == {p.flat_smiles for p in system.components}
        for system in systems
        if len(system.components) > 1
    )
