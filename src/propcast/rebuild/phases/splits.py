"""Fitting and scoring the model of miscibility gaps."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from propcast.arrays import Floats, Indices
from propcast.datasets import phases
from propcast.learn.conformal import one_vote_each
from propcast.learn.folds import split
from propcast.liquids.mixtures.components import Structures
from propcast.liquids.phases.branches import TRACE
from propcast.liquids.phases.gaps import T_RANGE, contacts, groupings, log_ratio, volume_fractions
from propcast.liquids.phases.miscibility import (
    SCALES,
    SWAPPED,
    USUAL,
    MiscibilityModel,
    gap_parameters,
    spared_states,
)
from propcast.liquids.phases.pairs import Pairs, in_use
from propcast.liquids.phases.storage import SPLITS_FILE, save
from propcast.physics.phases import gap_depth
from propcast.rebuild.phases.descent import Recipe, fitted, pseudo_huber, tensor
from propcast.rebuild.phases.points import SLOTS, at_most, families
from propcast.rebuild.phases.polarity import emulsions
from propcast.rebuild.phases.states import (
    BINODAL,
    IN_GAP,
    NEAR_BINODAL,
    ONE_LIQUID,
    TWO_LIQUIDS,
    UNSATURATED,
    States,
    known_states,
)

RECIPE = Recipe(hidden=64, contact=48, members=3, steps=450, input_dropout=0.05, hidden_dropout=0.05)
# By kind of state: the weight of all the rows of one binary, and of one ternary.
WEIGHTS = {
    BINODAL: (8, 1),
    TWO_LIQUIDS: (4, 1),
    ONE_LIQUID: (6, 4),
    NEAR_BINODAL: (1, 1),
    UNSATURATED: (0.5, 0.5),
    IN_GAP: (2, 2),
}
NETWORK_ROWS, SHIFT_ROWS = 6, 40  # of one system and kind
SHIFT_SPREAD, SHIFT_STEPS = np.array([1.0, 0.4, 0.1, 0.7, 0.2, 0.5]), 200
RIDGE = 0.005  # on the network's outputs, but for the width of a gap
MARGINS = {"mapped": 0.1, "new": 0.3, "per doubt": 1.8, "mixed": 0.6}
SPARED_T, SPARED_X = 5.0, 0.02  # how far a spared range reaches past its rows: in K, and as a share of min(x, 1 − x)


def rebuild(folder: Path) -> None:
    """Score the model on held-out systems, fit it to all, and write it into `folder`."""
    states, data = known_states(), phases.credited()
    scores = {"split": "a fifth of the systems held out", **held_out(states)}
    systems = {
        "with a binodal": len(np.unique(states.mixtures.which[states.kind == BINODAL])),
        "measured as one liquid": len(np.unique(states.mixtures.which[states.kind == ONE_LIQUID])),
    }
    header = {
        "property": "splitting into two liquids",
        "unit": "",
        "domain": {f"systems {kind}": f"{count:,}" for kind, count in systems.items()},
        "scores": scores,
        "data": data.hashes,
        "credits": data.credits,
    }
    save(replace(fit(states), header=header), "splits", folder / SPLITS_FILE)


def held_out(states: States) -> dict[str, float]:
    """The percentages of one-phase rows and of clear two-phase states that are refused in systems new to the model."""
    train, test = split(len(states.T), families(states.mixtures), seed=1)  # the margins were chosen on seed 0
    model, tested = fit(states[train]), states[test]
    refused = model.splits(tested.mixtures, tested.T) != ""
    salt = np.array([part.is_salt for part in tested.mixtures.components])[tested.mixtures.slots].max(axis=1)
    return {
        f"{label}{among}, %": round(100 * float(refused[(tested.kind == kind) & rows].mean()), 2)
        for kind, label in ((ONE_LIQUID, "one-phase rows refused"), (TWO_LIQUIDS, "two-phase states caught"))
        for among, rows in (("", True), (" among those with a salt", salt[tested.mixtures.which]))
    }


def fit(states: States, recipe: Recipe = RECIPE) -> MiscibilityModel:
    """The network; then the shift of each pair with data; then the ranges that must be spared."""
    states = replace(states, mixtures=in_use(states.mixtures))
    structures, pairs = Structures.of(states.mixtures.components), Pairs.of(states.mixtures)
    misfit, reverse = _misfit(states, structures, pairs, NETWORK_ROWS), tensor(pairs.reverse)
    constants = [tensor(values) for values in (USUAL, SCALES, SWAPPED)]

    def loss(outputs: torch.Tensor) -> torch.Tensor:
        gaps = gap_parameters(outputs, outputs.index_select(0, reverse), *constants)
        return misfit(gaps) / len(states.mixtures.slots) + RIDGE * (outputs[:, 1:] ** 2).sum(dim=1).mean()

    network = fitted(structures.inputs, pairs, len(SCALES), loss, recipe)
    keys, margins = np.zeros(0, np.uint64), np.array(list(MARGINS.values()))
    model = MiscibilityModel(
        {}, network, keys, np.zeros((0, len(SCALES))), keys > 0, margins, keys, np.zeros((0, 2, 1))
    )
    return _with_spared(_with_shifts(model, states), states)


def _misfit(states: States, structures: Structures, pairs: Pairs, most: int) -> Callable[[torch.Tensor], torch.Tensor]:
    """The summed loss of up to `most` states of each system and kind, as a function of every pair's gap."""
    # Beside a liquid that it hardly dissolves, a blend of two solvents would pass for a point on their own binodal.
    states = states[
        (states.kind != BINODAL) | (states.mixtures.x[:, -1] == 0) | (states.mixtures.x.min(axis=1) > TRACE)
    ]
    states = states[(states.kind != ONE_LIQUID) | ~emulsions(states.mixtures)]
    series = states.mixtures.which * len(WEIGHTS) + states.kind
    states = states[chosen := at_most(most, series)]
    votes = np.array([WEIGHTS[kind] for kind in sorted(WEIGHTS)])[
        states.kind, (states.mixtures.x[:, -1] > 0).astype(int)
    ]
    weight = tensor(votes * one_vote_each(series[chosen], len(chosen)))
    volumes, count = volume_fractions(states.mixtures, structures), len(chosen)
    cases: list[tuple[Indices, Floats, Floats]] = []
    terms = []
    for number, grouping in enumerate(groupings(SLOTS)):
        # A spare slot would only repeat a grouping.
        possible = np.all([volumes[group].any(axis=0) for group in grouping], axis=0)
        possible &= (volumes[-1] > 0) | (0 in grouping[0] and grouping[1] == [1])
        rows, start = np.flatnonzero(possible), sum(case[0].size for case in cases)
        cases.append((number * count + rows, log_ratio(volumes, grouping)[rows], states.T[rows].clip(*T_RANGE)))
        for i, j, share in contacts(volumes[:, rows], grouping):
            used = np.flatnonzero(share := np.broadcast_to(share, rows.shape))
            terms.append((start + used, pairs.number[i, j, states.mixtures.which[rows[used]]], share[used]))
    cell, z, T = (tensor(np.concatenate(column)) for column in zip(*cases, strict=True))
    case, pair, shares = (tensor(np.concatenate(column)) for column in zip(*terms, strict=True))
    on_edge = tensor(np.isin(states.kind, (BINODAL, NEAR_BINODAL)))
    wrong_side = tensor(np.where(np.isin(states.kind, (TWO_LIQUIDS, IN_GAP)), -1.0, 1.0))

    def misfit(gaps: torch.Tensor) -> torch.Tensor:
        *parameters, log_factor = gaps.unbind(dim=1)
        factor = log_factor.exp().index_select(0, pair) * shares
        factor = factor / torch.zeros(len(z)).index_add(0, case, factor).index_select(0, case)
        mixed = [torch.zeros(len(z)).index_add(0, case, each.index_select(0, pair) * factor) for each in parameters]
        depths = torch.full((len(cases) * count,), -99.0).index_put((cell,), gap_depth(z, T, mixed))
        depth = depths.view(len(cases), count).amax(dim=0)
        crossing = torch.nn.functional.softplus(wrong_side * depth + 0.1, beta=6)
        return weight @ torch.where(on_edge, pseudo_huber(depth, 0.1), crossing)

    return misfit


def _with_shifts(model: MiscibilityModel, states: States) -> MiscibilityModel:
    gaps = model.gaps(states.mixtures)
    pairs, prior, misfit = (
        gaps.pairs,
        tensor(gaps.parameters.T),
        _misfit(states, gaps.structures, gaps.pairs, SHIFT_ROWS),
    )
    moves = torch.zeros(prior.shape, requires_grad=True)
    optimiser = torch.optim.Adam([moves])
    reverse, spread, swapped = tensor(pairs.reverse), tensor(SHIFT_SPREAD), tensor(SWAPPED)
    for step in range(SHIFT_STEPS):
        optimiser.param_groups[0]["lr"] = 0.1 * (1 - step / SHIFT_STEPS)
        shifts = gap_parameters(moves, moves.index_select(0, reverse), 0, spread / 2, swapped)
        optimiser.zero_grad()
        (misfit(prior + shifts) + 0.03 * (moves**2).sum()).backward()
        optimiser.step()
    binary = (states.kind == BINODAL) & (states.mixtures.x[:, -1] == 0)
    mapped = np.isin(np.arange(len(pairs)), pairs.number[[0, 1], [1, 0]][:, states.mixtures.which[binary]])
    found = shifts.detach().numpy()
    kept = np.flatnonzero(mapped | (np.abs(found).max(axis=1) > 0.02))
    keys, first = np.unique(pairs.keys(gaps.structures.identity)[kept], return_index=True)
    return replace(model, keys=keys, shifts=found[kept[first]].astype(np.float16), mapped=mapped[kept[first]])


def _with_spared(model: MiscibilityModel, states: States) -> MiscibilityModel:
    """Spares the one-phase rows that would be refused: a range for each system, paper and main component."""
    single = states[states.kind == ONE_LIQUID]
    gaps = model.gaps(single.mixtures)
    wrong = single[gaps.clearest(single.mixtures, single.T)[0] > -0.02]
    keys, found = spared_states(wrong.mixtures, wrong.T, gaps.structures)
    main: Indices = volume_fractions(wrong.mixtures, gaps.structures).argmax(axis=0)
    slack: Floats = np.column_stack(
        [np.full(len(found), SPARED_T), SPARED_X * np.minimum(found, 1 - found)[:, 1:] + 2e-6]
    )
    low, high = (pd.DataFrame(found + side * slack).groupby([keys, wrong.paper, main]) for side in (-1, 1))
    ranges = np.stack([low.min(), high.max()], axis=1)
    return replace(model, spared_keys=low.min().index.get_level_values(0).to_numpy(np.uint64), spared=ranges)
