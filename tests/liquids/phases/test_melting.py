import numpy as np
import pytest

import propcast
from propcast.liquids import phases
from propcast.liquids.estimates import IN_MEASURED_RANGE
from propcast.materials.resolver import resolve_component
from propcast.materials.system import Mixtures

NAMES = (
    *("choline chloride", "[C4mim][NTf2]", "[C2mim][OAc]", "TBAB", "[P66614]Cl", "LiTFSI", "urea", "glycerol"),
    *("water", "ethanol", "menthol", "thymol", "lauric acid", "glucose", "hexane", "CC(C)(C)c1ccc(C(N)=O)cc1F"),
)


def melts(held, name):
    return float(np.exp(phases.liquidus(held(name)).log_value[0]))


def swept(components, slots, x):
    """ln T of every system at every composition."""
    which = np.repeat(np.arange(len(slots)), len(x))
    found = phases.liquidus(Mixtures(components, slots, which, np.tile(x, (len(slots), 1))))
    assert np.isfinite(found.log_value).all() and (found.half_width > 0).all()
    return found.log_value.reshape(len(slots), -1)


def check_diagrams(components, slots):
    x = np.r_[0, 1e-9, np.linspace(0.02, 0.98, 49), 1 - 1e-9, 1]
    curves = swept(components, slots, np.column_stack([1 - x, x]))
    ends = swept(components, np.arange(len(components))[:, None], np.ones((1, 1)))[:, 0]
    assert (curves[:, [0, -1]] == ends[slots]).all()
    assert curves == pytest.approx(swept(components, slots[:, ::-1], np.column_stack([x, 1 - x])), abs=1e-5)
    assert (curves <= ends[slots].max(axis=1, keepdims=True)).all()
    rising = np.diff(curves) > 0
    assert (rising[:, 1:] >= rising[:, :-1]).all(), "a curve falls, then rises, and turns no more"
    x = x[2:-2] + 1e-5
    assert np.abs(swept(components, slots, np.column_stack([1 - x, x])) - curves[:, 2:-2]).max() < 1e-3


def test_every_diagram_has_two_branches_from_the_pure_melting_points():
    check_diagrams(list(map(resolve_component, NAMES)), np.column_stack(np.triu_indices(len(NAMES), 1)))


def test_so_has_every_diagram_of_the_eutectics_that_trained_the_model(data):
    from propcast.datasets.phases import eutectic_liquidus

    pairs = [system for system in eutectic_liquidus().systems if len(system.components) == 2]
    mixtures = Mixtures.of(pairs, np.zeros(0, np.intp), np.zeros((0, 2)))
    check_diagrams(mixtures.components, mixtures.slots)


def test_neither_order_nor_an_absent_component_matters_among_five():
    random, components = np.random.default_rng(0), list(map(resolve_component, NAMES))
    slots, x = np.array([random.permutation(len(NAMES))[:5] for _ in range(30)]), random.dirichlet([1] * 5, 10)
    order = [3, 0, 4, 1, 2]
    assert swept(components, slots, x) == pytest.approx(swept(components, slots[:, order], x[:, order]), abs=1e-5)
    x = random.dirichlet([1] * 3, 10)
    padded = np.pad(x, ((0, 0), (0, 2)))
    assert swept(components, slots, padded) == pytest.approx(swept(components, slots[:, :3], x), abs=1e-5)


@pytest.mark.parametrize("salt", ["[C4mim][NTf2]", "choline chloride", "[C7mim][SCN]"])
def test_a_salt_s_branch_ends_at_the_melting_point_of_the_pure_salt(salt):
    end = phases.liquidus(Mixtures([resolve_component(salt)], np.zeros((1, 1), int), np.zeros(1, int), np.ones((1, 1))))
    assert np.exp(end.log_value[0]) == pytest.approx(float(propcast.predict(salt, "melting_point").value))


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [
        ("nonane:decane 1:1", 229, 236),  # an ideal solution, saturated with decane at 232 K
        ("lauric acid:decanoic acid 999:1", 316, 318.5),
        ("lauric acid:decanoic acid 1:999", 303.5, 306),
        ("ChCl:urea 1:2", 284, 306),
        ("ethaline", 275, 297),  # between 1:2.5 and 1:1.1; not its glass at 207 K, nor the solidus near 240 K
        ("glyceline", 250, 295),  # not 237 K, where it is nearly a glass
        ("ChCl:glucose 2:1", 305, 390),  # not 288 K, for the same reason
        ("ChCl:oxalic acid 1:1", 300, 318),  # a deep eutectic at 307 K, from one rough paper
        ("betaine:glycerol 1:2", 250, 300),  # its viscosity is measured at room temperature
        ("TPAB:boric acid 3:7", 200, 500),  # not the 121 K of one compilation
        ("water + 10 wt% ethanol", 266, 271),  # 268.7 K
        ("water + 10 wt% NaCl", 263, 271),  # 266.6 K
        ("water + 30 wt% ethylene glycol", 254, 265),  # 259 K
        ("reline + 99 wt% water", 272, 273.3),
    ],
)
def test_known_melting_points(held, name, low, high):
    assert low < melts(held, name) < high


def test_the_eutectic_of_two_alkanes_lies_below_both():
    assert 212 < float(propcast.eutectic("nonane", "decane").T.value) < 219  # ideally 216 K; nonane melts at 219.7 K


def test_papers_that_agree_narrow_the_interval_and_overruled_ones_are_noted(held):
    reline, ethaline, unmeasured = (
        phases.liquidus(held(name)) for name in ("reline", "ethaline", "ChCl:butanamide 1:2")
    )
    assert reline.half_width < min(0.08, ethaline.half_width, 0.6 * unmeasured.half_width)
    assert abs(ethaline.log_value - np.log(289)) < ethaline.half_width
    assert "far lower" in ethaline.note[0] and not reline.note[0]


def test_ethaline_lies_between_its_neighbours(held):
    assert melts(held, "ChCl:EG 1:3") < melts(held, "ethaline") < melts(held, "ChCl:EG 1:1")


def test_only_measured_ratios_of_measured_pairs_count_as_measured(held):
    names = "thymol:menthol 1:4", "thymol:menthol:camphor 1:4:1", "thymol:CC(C)(C)c1ccc(C(N)=O)cc1F 1:4"
    known, ternary, new = (phases.liquidus(held(name)) for name in names)
    assert [bool(found.flags[0] & IN_MEASURED_RANGE) for found in (known, ternary, new)] == [True, False, False]
    assert known.half_width < new.half_width
    assert "its own melting point is predicted" in new.note[0]
