"""Fitting an ensemble of the networks of phase equilibria by gradient descent."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch

from propcast.arrays import Floats
from propcast.liquids.phases.network import Inputs, Network, layers
from propcast.liquids.phases.pairs import Pairs


@dataclass(frozen=True)
class Recipe:
    """The size of a network, and how it is trained: by AdamW on all rows at once, with dropout."""

    hidden: int
    contact: int
    members: int
    steps: int
    rate: float = 0.01
    decay: float = 0.1
    input_dropout: float = 0.1
    hidden_dropout: float = 0.1


def tensor(values: object) -> torch.Tensor:
    """The same numbers for PyTorch, in single precision if they are not whole."""
    found = torch.tensor(np.asarray(values))
    return found.float() if found.is_floating_point() else found


def pseudo_huber(miss: torch.Tensor, scale: float) -> torch.Tensor:
    """√(miss² + scale²): the absolute error, rounded off below `scale`."""
    return (miss**2 + scale**2).sqrt()


def fitted(
    inputs: Inputs, pairs: Pairs | None, outputs: int, loss: Callable[[torch.Tensor], torch.Tensor], recipe: Recipe
) -> Network:
    """The networks that lower a `loss` of their outputs for each of the `pairs`, or else for each row of `inputs`."""
    standard = np.array([inputs.mean(axis=0), inputs.std(axis=0) + 0.1], np.float32)
    standardised = tensor(Network({"standard": standard}).standardised(inputs))
    shapes = layers(inputs.shape[1], recipe.hidden, outputs, recipe.contact)
    members = [_member(standardised, pairs, shapes, loss, recipe, seed) for seed in range(recipe.members)]
    return Network({name: np.stack([member[name] for member in members]) for name in shapes} | {"standard": standard})


def _member(
    inputs: torch.Tensor,
    pairs: Pairs | None,
    shapes: dict[str, tuple[int, int]],
    loss: Callable[[torch.Tensor], torch.Tensor],
    recipe: Recipe,
    seed: int,
) -> dict[str, Floats]:
    torch.manual_seed(seed)
    gains = {"input": 0.7, "roles": 0.7, "own": 0.05, "pair": 0.1}
    weights = {
        name: (torch.randn(shape) * gains.get(name, 0) / shape[0] ** 0.5).requires_grad_()
        for name, shape in shapes.items()
    }
    network = Network(weights)
    optimiser = torch.optim.AdamW(weights.values(), recipe.rate, (0.9, 0.98), weight_decay=recipe.decay)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, recipe.rate, total_steps=recipe.steps, pct_start=0.1, cycle_momentum=False
    )
    for _ in range(recipe.steps):
        hidden = _dropped(network.hidden(_dropped(inputs, recipe.input_dropout)), recipe.hidden_dropout)
        outputs = network.own(hidden)
        if pairs is not None:
            first, second = torch.from_numpy(pairs.first), torch.from_numpy(pairs.second)
            as_first, as_second = network.roles(hidden).chunk(2, dim=1)
            paired = network.paired(as_first.index_select(0, first), as_second.index_select(0, second))
            outputs = outputs.index_select(0, first) + paired
        optimiser.zero_grad()
        loss(outputs).backward()
        optimiser.step()
        schedule.step()
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def _dropped(values: torch.Tensor, share: float) -> torch.Tensor:
    return values * (torch.rand(values.shape) >= share) / (1 - share)
