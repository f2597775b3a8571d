"""Isotherms in blends, wet salts and DESs: a mixing rule, and for CO2 what the data on mixtures add to it."""

import numpy as np

from propcast.arrays import Floats
from propcast.liquids.engine.inputs import Compositions
from propcast.liquids.solutes.isotherms import PHYSICAL, Isotherms, diagonal, from_rules
from propcast.liquids.solutes.mixing import Blends, mixed
from propcast.liquids.solutes.model import LIQUIDS, SaltModel, SoluteModel
from propcast.liquids.solutes.solute import Solute
from propcast.liquids.solutes.solvents import mixtures_of
from propcast.materials.features import describe
from propcast.materials.salts import WATER
from propcast.physics.isotherm import HIGHEST, LEVEL, LOWEST
from propcast.physics.solubility import CO2

BY_RULE = "by a mixing rule from the dry, pure salts"


def in_mixtures(model: SoluteModel, blends: Blends, solute: Solute) -> Isotherms:
    """The isotherms in liquids of any components."""
    if blends.x.shape[1] == 1 and blends.is_salt.all():
        return _in_components(model, blends, solute)[blends.slots[:, 0]]
    found = by_rule(model, blends, solute)
    if (neat := np.flatnonzero((blends.x * blends.is_salt[blends.slots] == 1).any(axis=1))).size:
        found[neat] = _in_components(model, blends, solute)[blends.slots[neat, blends.x[neat].argmax(axis=1)]]
    if solute.smiles == CO2 and (rows := np.flatnonzero(blends.molecular > 0)).size:
        found[rows] = _corrected(model, found[rows], blends.species(rows), blends.molecular[rows], solute)
    return found


def _in_components(model: SaltModel, blends: Blends, solute: Solute) -> Isotherms:
    """The isotherm in each salt of some mixtures, and what the rules alone say of each molecule."""
    compounds, salts = blends.compounds, np.flatnonzero(blends.is_salt)
    found = from_rules(compounds, solute.smiles)
    found.refusal = model.refusals(compounds)
    if salts.size:
        organic = np.array([blends.components[j].is_organic_salt for j in salts])
        found[salts] = model.in_salts(
            Compositions(compounds.species, compounds.slots[salts], compounds.amounts[salts]), solute
        )[0]
        found.refusal[salts[~organic]] = f"There is no model of solutes in metal or mineral salts. {LIQUIDS}"
    return found


def by_rule(model: SaltModel, blends: Blends, solute: Solute) -> Isotherms:
    """The mixing rule. For CO2, whose uptake by molecules is learned, it leaves room for a correction."""
    parts, is_salt = _in_components(model, blends, solute), blends.is_salt[blends.slots]
    is_water = np.array([part.smiles == WATER for part in blends.components])[blends.slots]
    water, salt_shares = np.vecdot(blends.shares, is_water), blends.shares * is_salt
    learned = solute.smiles == CO2
    shares = blends.shares if learned else salt_shares / (1 - blends.molecular[:, None]).clip(1e-12, None)
    found = mixed(blends, parts, shares)
    unevenness = salt_shares.sum(axis=1) ** 2 - (salt_shares**2).sum(axis=1)
    diagonal(found.covariance)[:, LEVEL] += 2 * unevenness * model.constants.blending**2
    only_water = blends.molecular - water < 1e-12
    found.novel = only_water | (parts.novel[blends.slots] & (blends.shares > 0.5)).any(axis=1)
    found.remark[found.novel] = np.where(only_water, BY_RULE, "the salt is unlike those in the data on solutes")[
        found.novel
    ].astype(object)

    if not learned:
        # Water is taken to dilute the salt. The larger the solute, the more it may do besides.
        diagonal(found.covariance)[:, LEVEL] += (water * (1 + describe(solute.smiles).volume / 15)) ** 2
        found.refusal[~only_water | (water > model.constants.most_water)] = (
            f"There is no model of {solute.name} in this liquid. {LIQUIDS}"
        )
        if solute.smiles == WATER:
            found.refusal[water > 0] = "This liquid holds water already. Ask for water in the dry liquid."
    else:
        # The correction learns the errors of the salts' own isotherms too, wherever molecules abound.
        kept = np.where(np.arange(len(LOWEST)) < PHYSICAL, (1 - blends.molecular[:, None]) ** 2, 1)
        found.covariance *= kept[:, :, None] * kept[:, None, :]
        aqueous = ~is_salt.any(axis=1) & (water > model.constants.most_water)
        found.refusal[aqueous] = f"There is no model for solutions in water that hold no salt. {LIQUIDS}"
    for slot, x in zip(blends.slots.T, blends.x.T, strict=True):
        refused = (parts.refusal != "")[slot] & (x > 0)
        found.refusal[refused] = parts.refusal[slot[refused]]
    return found


def _corrected(
    model: SoluteModel, found: Isotherms, liquids: Compositions, molecular: Floats, solute: Solute
) -> Isotherms:
    """The rule plus what the data on mixtures add to it, in proportion to the volume that molecules take."""
    compared, pairs = model.mixtures.compare(mixtures_of(liquids)), model.mixtures.pairs
    found.parameters[:, :PHYSICAL] += molecular[:, None] * model.mixtures.mean(compared, solute)
    diagonal(found.covariance)[:, :PHYSICAL] += molecular[:, None] ** 2 * model.mixtures.variance(compared, solute)
    unlike = model.mixtures.is_unlike(compared).any(axis=1)
    found.remark[unlike & ~found.novel] = "no mixture like this one is in the data on CO2"
    found.novel |= unlike

    # Near a measured liquid, its own posterior takes over. Its parameters are kept as what it adds to the above.
    sameness = compared.matrix("NN")[:, model.mixtures.known.liquid]
    weights = sameness**4 * (molecular[:, None] / model.mixtures.strength).clip(0, 1)
    nearest, is_same = weights.argmax(axis=1), weights.max(axis=1) > model.constants.same_liquid**4
    weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1)
    found.parameters = (found.parameters + weights @ pairs.parameters).clip(LOWEST, HIGHEST)
    found.covariance *= (1 - weights.sum(axis=1)).clip(0, 1)[:, None, None]
    found.covariance += np.tensordot(weights, pairs.covariance, 1)
    found.measured[is_same], found.novel[is_same], found.remark[is_same] = pairs.measured[nearest[is_same]], False, ""
    return found
