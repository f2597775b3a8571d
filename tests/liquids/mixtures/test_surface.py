"""What holds by construction, swept over every system that the shipped models were fitted to."""

from functools import cache

import numpy as np
import pytest

from propcast.liquids.engine.storage import shipped as salt_model
from propcast.liquids.mixtures.storage import shipped
from propcast.materials.material import component, pure
from propcast.physics.curves import P_AMBIENT
from propcast.properties import ELECTRICAL_CONDUCTIVITY, PROPERTIES, VISCOSITY

MIXED = [property for property in PROPERTIES.values() if property.mixing]
each_property = pytest.mark.parametrize("property", MIXED, ids=lambda property: property.name)


@cache
def library():
    found = shipped(VISCOSITY).library
    return found.place([component(smiles) for smiles in found.smiles])


@cache
def described(property):
    return shipped(property).describe(library())


def systems(property, size):
    listed = shipped(property).learned.systems.astype(int)
    return listed[(listed >= 0).sum(axis=1) == size, :size]


@cache
def surface(property, size):
    return shipped(property).surfaces_of(described(property), systems(property, size))


def at(surface, x, T=310.0, P=P_AMBIENT):
    """ln y and its half width, at one point of each system."""
    count = len(surface.refusal)
    x = np.broadcast_to(x, (count, np.shape(x)[-1]))
    return np.array(surface.evaluate(x, np.full(count, T), np.full(count, P), np.arange(count))[:2])


def amounts(surface, seed=0):
    return np.random.default_rng(seed).dirichlet(np.full(len(surface.members.mass), 0.7), len(surface.refusal))


@each_property
@pytest.mark.parametrize("size", [2, 3])
def test_a_slight_change_of_ratio_changes_little(property, size):
    found = surface(property, size)
    x = amounts(found)
    nudged = x * np.r_[1.002, np.ones(size - 1)]
    assert np.abs(at(found, nudged)[0] - at(found, x)[0]).max() < (0.03 if property.logarithmic else 0.003)


@each_property
def test_order_and_scale_do_not_matter(property):
    x, order = amounts(surface(property, 3)), [2, 0, 1]
    turned = shipped(property).surfaces_of(described(property), systems(property, 3)[:, order])
    assert at(turned, 7 * x[:, order]) == pytest.approx(at(surface(property, 3), x), abs=1e-5)


@each_property
@pytest.mark.parametrize("trace", [0, 1e-12])
def test_a_vanishing_component_changes_neither_value_nor_interval(property, trace):
    slots, whole = systems(property, 3), surface(property, 3)
    pair, x = shipped(property).surfaces_of(described(property), slots[:, :2]), amounts(whole)[:, :2]
    answered = pair.refusal == ""
    found = at(whole, np.column_stack([x, np.full(len(x), trace)]))
    assert found[:, answered] == pytest.approx(at(pair, x)[:, answered], abs=1e-4)


@each_property
def test_a_salts_end_is_the_pure_salts_own_value(property):
    slots, model = systems(property, 2), salt_model("il", property.name)
    for place, x in enumerate(np.eye(2)):
        salts = np.flatnonzero(library().structures.ionic_liquid[slots[:, place]])
        if not salts.size:
            continue
        distinct, which = np.unique(slots[salts, place], return_inverse=True)
        curves = model.curves([pure(library().components[row]) for row in distinct])
        own = model.evaluate(curves, which, np.full(len(salts), 340.0), np.full(len(salts), 20.0))[0]
        answered = (curves.refusal == "")[which]
        assert at(surface(property, 2), x, 340.0, 20.0)[0, salts][answered] == pytest.approx(own[answered], abs=1e-4)


@each_property
@pytest.mark.parametrize("size", [2, 3])
def test_trends_hold_but_near_pure_water(property, size):
    found = surface(property, size)
    x = amounts(found, seed=1)
    volume = x.T * found.members.volume
    dry = (volume * found.members.water).sum(axis=0) < 0.4 * volume.sum(axis=0)
    by_T = np.diff([at(found, x, T)[0] for T in (260.0, 300.0, 350.0, 420.0)], axis=0)
    by_P = np.diff([at(found, x, P=P)[0] for P in (0.1, 10.0, 100.0)], axis=0)
    assert (np.sign(by_T[:, dry]) == property.form.with_T).all()
    assert (np.sign(by_P[:, dry]) == property.form.with_P).all()


@each_property
def test_no_composition_of_a_measured_pair_is_absurd(property):
    found = surface(property, 2)
    lowest, highest = np.log(property.plausible)
    liquid = ~np.isnan(found.members.measured[0]).any(axis=0) | property.needs_ions
    for share in (0.02, 0.2, 0.5, 0.8, 0.98):
        value, half_width = at(found, [share, 1 - share], 320.0)
        assert np.isfinite([value, half_width]).all()
        assert np.mean((lowest < value[liquid]) & (value[liquid] < highest)) > 0.99


def test_water_thins_viscous_salts_and_mixtures():
    """Metal ions bind water, and protic salts may ionise further in it. The data have both kinds thicken."""
    structures, pairs = library().structures, systems(VISCOSITY, 2)
    plain = ~structures.water & (structures.count("metal") + structures.count("protonated nitrogen") == 0)
    dry = pairs[plain[pairs].all(axis=1)], np.flatnonzero(structures.ionic_liquid & plain)[:, None]
    for slots in dry:
        found = shipped(VISCOSITY).surfaces_of(described(VISCOSITY), np.insert(slots, 0, structures.water.argmax(), 1))
        grams = structures.mass[slots].sum(axis=1)
        x = [np.column_stack([grams * w / (100 - w) / 18, np.ones(slots.shape)]) for w in (0, 0.5, 2, 5, 10, 30, 60)]
        values = np.array([at(found, wet, 300.0)[0] for wet in x])
        viscous = values[:, values[0] > np.log(20)]
        thinned = (np.diff(viscous, axis=0) < 0).all(axis=0)
        assert thinned[viscous[0] > np.log(100)].mean() > 0.98
        assert thinned.mean() > 0.9  # thinner blends of amines may well thicken
        assert np.mean(viscous.min(axis=0) > np.log(0.7)) > 0.99  # hardly any is thinner than water


def test_conductivity_falls_to_zero_in_proportion_to_the_salt():
    found = surface(ELECTRICAL_CONDUCTIVITY, 2)
    salt = (found.members.charge > 0).T
    solutions = salt.sum(axis=1) == 1
    dilute, more_dilute, none = (
        at(found, np.where(salt & solutions[:, None], share, 1.0))[0, solutions] for share in (1e-9, 1e-10, 0)
    )
    assert dilute - more_dilute == pytest.approx(np.log(10), abs=1e-3)
    assert np.isneginf(none).all()
