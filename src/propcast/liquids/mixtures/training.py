"""Training the network on all properties at once. Only this module needs PyTorch."""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch

from propcast.arrays import Floats, Indices
from propcast.liquids.mixtures import network as layers
from propcast.liquids.mixtures import water
from propcast.liquids.mixtures.composition import pair_terms
from propcast.liquids.mixtures.evidence import FOLDS, Corpus, Evidence
from propcast.liquids.mixtures.network import Network, Trained
from propcast.liquids.mixtures.points import Points
from propcast.liquids.mixtures.thinning import DILUTIONS, LEAST_THINNING, VISCOUS
from propcast.physics.mixing import walden
from propcast.properties import VISCOSITY

TORCH = SimpleNamespace(exp=torch.exp, log=torch.log, tanh=torch.tanh, maximum=torch.clamp_min)
LARGEST_SYSTEM = 4


@dataclass(frozen=True)
class Recipe:
    """A step takes `points` points of each of `systems` systems of one property.

    The loss of an error e is ln(1 + |e|/s)·s/u, with u the `usual_error` and s the `gross_error`, both as shares of
    the rule's usual excess: absolute error, which gives way to slips. A system with an organic salt counts
    `salt_weight` times, and one with an unmeasured end, as most DESs are, `unmeasured_weight` times. The penalties are
    on the squares of the excess, on the size of its two sharpest shapes, on the squares of the shifts, and on
    `thickening`. A property is drawn by the weight of its systems to the power `temper`. `dropout` is of the inputs.
    """

    steps: int = 8000
    systems: int = 128
    points: int = 8
    rate: float = 3e-3
    decay: float = 0.05
    dropout: float = 0.04
    usual_error: float = 0.3
    gross_error: float = 2.5
    salt_weight: float = 2.5
    excess_penalty: float = 0.02
    trace_penalty: float = 0.1
    shift_penalty: float = 0.6
    unmeasured_weight: float = 3.0
    thickening_penalty: float = 1.0
    temper: float = 0.42


def train_networks(corpus: Corpus, recipe: Recipe | None = None) -> list[Trained]:
    """One network for each fold, without it."""
    return [train(corpus, recipe or Recipe(), fold) for fold in range(FOLDS)]


def train(corpus: Corpus, recipe: Recipe, fold: int) -> Trained:
    """A network that has seen no mixture of the families in one fold."""
    torch.manual_seed(fold)
    random, inputs = np.random.default_rng(fold), _tensor(corpus.inputs)
    shared = _weights(layers.shared_layers(inputs.shape[1]))
    tasks = {name: _Task(corpus, found, shared, recipe, fold) for name, found in corpus.evidence.items()}
    groups: list[dict[str, Any]] = [
        {"params": [*shared.values(), *(w for task in tasks.values() for w in task.own.values())]},
        {"params": [task.shift for task in tasks.values()], "lr": 10 * recipe.rate, "weight_decay": 0.0},
    ]
    optimiser = torch.optim.AdamW(groups, recipe.rate, betas=(0.9, 0.99), weight_decay=recipe.decay, fused=True)
    rates = [group["lr"] for group in optimiser.param_groups]
    chances = np.power(
        [task.weight * (3 if task.evidence.property.logarithmic else 1) for task in tasks.values()], recipe.temper
    )
    for step, name in enumerate(random.choice(list(tasks), recipe.steps, p=chances / chances.sum())):
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * min((step + 1) / 100, 1 - step / recipe.steps)
        optimiser.zero_grad()
        tasks[name].loss(inputs, random, tasks.get(VISCOSITY.name)).backward()
        optimiser.step()
    with torch.no_grad():
        for task in tasks.values():
            for shift in (task.shift, task.own["shift"], task.own["shift curve"]):
                shift *= task.evidence.mixing.shift_kept
        everyone = np.arange(len(inputs))
        inner = {n: t.curves(everyone, t.network.hidden(inputs))[0].numpy() for n, t in tasks.items()}
    return Trained(_arrays(shared), {name: _arrays(task.own) for name, task in tasks.items()}, inner)


class _Systems:
    """The systems of one size, with all that depends on composition worked out for each point."""

    def __init__(self, corpus: Corpus, evidence: Evidence, points: Points, recipe: Recipe) -> None:
        self.slots, self.starts = points.slots, points.starts
        self.terms = pair_terms(len(points.x))
        self.weights = _importance(corpus, evidence, points, recipe)
        self.cumulative = self.weights.cumsum() / self.weights.sum()
        rules = [evidence.mixing, *([VISCOSITY.mixing] if evidence.mixing.carried_by_ions else [])]
        self.columns = []
        for mixing in filter(None, rules):
            found = corpus.composition(mixing, points)
            self.columns.append([_tensor(rows.T) for rows in (found.weights, found.nearness, found.design(self.terms))])
        wet = (found.volume * corpus.structures.water[points.slots[points.system].T]).sum(0)
        y = points.y - points.bias - water.anomaly_share(wet) * water.anomaly(evidence.anomaly, points.T, points.P)
        y -= np.log(found.concentration) if evidence.mixing.carried_by_ions else 0
        self.state = _tensor(np.array([points.T, points.P, y]))

    def draw(self, systems: int, points: int, random: np.random.Generator) -> tuple[Indices, Any]:
        """The components of some systems, and some points of each."""
        chosen = self.cumulative.searchsorted(random.random(systems))
        rows = random.integers(self.starts[chosen, None], self.starts[chosen + 1, None], (systems, points))
        return self.slots[chosen], torch.from_numpy(rows)


class _Task:
    """One property. A component's inner curve is a first guess, moved by the network and by its own `shift`."""

    def __init__(self, corpus: Corpus, evidence: Evidence, shared: dict[str, Any], recipe: Recipe, fold: int) -> None:
        self.evidence, self.recipe, pure = evidence, recipe, evidence.pure
        self.own = _weights(layers.property_layers())
        centre, spread = evidence.scale
        self.network = Network(shared | self.own, _tensor(centre), _tensor(spread), _tensor(evidence.mixing.scales))
        self.sizes = []
        for size, points in evidence.mixtures.items():
            kept = corpus.folds(points) != fold
            if size <= LARGEST_SYSTEM and kept.any():
                self.sizes.append(_Systems(corpus, evidence, points[kept], recipe))
        self.weight = sum(systems.weights.sum() for systems in self.sizes)
        self.diluted = _diluted_salts(corpus, evidence, recipe)
        seen = np.zeros(len(pure.curve))
        for systems in self.sizes:
            np.add.at(seen, systems.slots, systems.weights[:, None])
        self.rarity = _tensor(1 / np.maximum(seen, 0.1))
        self.known = torch.from_numpy(pure.known[:, None])
        self.guess, self.leeway = map(_tensor, corpus.first_guess(evidence))
        self.shift = torch.zeros(len(seen), 4, requires_grad=True)

    def curves(self, components: Indices, hidden: Any) -> tuple[Any, Any]:
        """Inner curves and ends."""
        rows = torch.from_numpy(components)
        guess = self.guess[rows]
        inner = guess + self.leeway[rows] * (self.shift[rows] + self.network.shift(hidden, guess))
        return inner, torch.where(self.known[rows], guess, inner)

    def loss(self, all_inputs: Any, random: np.random.Generator, viscosity: "_Task | None") -> Any:
        recipe, evidence = self.recipe, self.evidence
        counts = random.multinomial(recipe.systems, [systems.weights.sum() / self.weight for systems in self.sizes])
        drawn = [(s, *s.draw(n, recipe.points, random)) for s, n in zip(self.sizes, counts, strict=True) if n]
        mixed = np.concatenate([slots.ravel() for _, slots, _ in drawn])
        components = np.unique(mixed)
        inputs = torch.nn.functional.dropout(all_inputs[components], recipe.dropout)
        hidden = self.network.hidden(inputs)
        batch = [(systems, components.searchsorted(slots), rows) for systems, slots, rows in drawn]
        parameters, excess = self.mixed(batch, 0, hidden, *self.curves(components, hidden))
        if evidence.mixing.carried_by_ions and viscosity:
            with torch.no_grad():
                thick = viscosity.mixed(batch, 1, hidden, *viscosity.curves(components, hidden))[0]
            parameters = parameters + torch.stack(walden(thick))

        T, P, y = torch.cat([systems.state[:, rows] for systems, _, rows in batch], 1)
        error = (evidence.property.form.function(parameters, TORCH)(T, P) - y).abs() / evidence.mixing.excess
        loss = torch.log1p(error / recipe.gross_error).mean() * recipe.gross_error / recipe.usual_error
        loss += recipe.excess_penalty * (excess / self.network.scales).square().sum() / recipe.systems
        loss += recipe.trace_penalty * (excess[:, 3:5] / self.network.scales).abs().sum() / recipe.systems
        loss += recipe.shift_penalty * self.shift[mixed].square().sum(1) @ self.rarity[mixed] / (2 * recipe.systems)
        return loss + self.thickening(all_inputs, random) if self.diluted and random.random() < 0.5 else loss

    def thickening(self, inputs: Any, random: np.random.Generator) -> Any:
        """How far some viscous salts, measured in mixtures or not, fall short of thinning as water is added."""
        assert self.diluted
        chosen = random.integers(len(self.diluted.slots), size=self.recipe.systems // 3)
        components, slots = np.unique(self.diluted.slots[chosen], return_inverse=True)
        rows = torch.from_numpy(self.diluted.starts[chosen, None] + np.arange(len(DILUTIONS)))
        hidden = self.network.hidden(inputs[components])
        inner, end = self.curves(components, hidden)
        level = self.mixed([(self.diluted, slots, rows)], 0, hidden, inner, end)[0][0]
        rise = torch.cat([level.diff() + _tensor(LEAST_THINNING * np.diff(DILUTIONS)), end[slots[:, 1:], 0] - level], 1)
        return self.recipe.thickening_penalty * rise.relu().sum(1).mean()

    def mixed(self, batch: list[Any], rule: int, hidden: Any, inner: Any, end: Any) -> tuple[Any, Any]:
        """The curve at each point, by parameter, system and point; and the coefficients of all pairs."""
        hosts = [slots[:, [host for host, _ in systems.terms]].ravel() for systems, slots, _ in batch]
        guests = [slots[:, [guest for _, (guest,) in systems.terms]].ravel() for systems, slots, _ in batch]
        excess = self.network.excess(hidden, inner)(*(torch.from_numpy(np.concatenate(i)) for i in (hosts, guests)))
        curves = []
        for (systems, slots, rows), coefficients in zip(batch, excess.split([len(i) for i in hosts]), strict=True):
            weights, nearness, design = (column[rows] for column in systems.columns[rule])
            own = inner[slots]
            ideal = self.evidence.mixing.blend(weights.permute(2, 0, 1), own.permute(2, 1, 0)[..., None], TORCH)
            rest = nearness @ (end[slots] - own) + design @ coefficients.reshape(len(slots), -1, 4)
            curves.append(torch.stack(ideal) + rest.permute(2, 0, 1))
        return torch.cat(curves, 1), excess


def _diluted_salts(corpus: Corpus, evidence: Evidence, recipe: Recipe) -> _Systems | None:
    """Every viscous salt at each of the dilutions with water."""
    salts = np.flatnonzero(corpus.structures.ionic_liquid & (evidence.pure.curve[:, 0] > VISCOUS))
    if not (evidence.mixing.thinned_by_water and salts.size and corpus.structures.water.any()):
        return None
    slots = np.column_stack([salts, np.full(len(salts), corpus.structures.water.argmax())])
    system, wet = np.repeat(np.arange(len(salts)), len(DILUTIONS)), np.tile(DILUTIONS, len(salts))
    x, unused = np.array([1 - wet, wet]) / corpus.volume[slots[system].T], np.zeros(len(system))
    return _Systems(corpus, evidence, Points(slots, system, x, unused, unused, unused, system, system, unused), recipe)


def _importance(corpus: Corpus, evidence: Evidence, points: Points, recipe: Recipe) -> Floats:
    """How often each system is drawn. Binaries count most, and a system of a few points a little less."""
    salt, molecule = corpus.structures.ionic_liquid, corpus.structures.charge == 0
    unmeasured = np.isnan(evidence.pure.measured[:, 0]) & (salt | molecule) & (not evidence.property.needs_ions)
    weights = np.minimum(np.diff(points.starts) / 30, 1) ** 0.15 / (len(points.x) - 1)
    weights *= np.where(salt[points.slots].any(axis=1), recipe.salt_weight, 1)
    return weights * np.where(unmeasured[points.slots].any(axis=1), recipe.unmeasured_weight, 1)


def _weights(shapes: dict[str, tuple[int, int]]) -> dict[str, Any]:
    """Biases and outputs start at zero, so that training starts from the mixing rule."""
    silent = ("bias", "excess", "tilt", "shift", "shift curve")
    return {
        name: (torch.randn(shape) * (0 if name.endswith(silent) else 0.7 / max(shape[0], 16) ** 0.5)).requires_grad_()
        for name, shape in shapes.items()
    }


def _tensor(values: Any) -> Any:
    return torch.from_numpy(np.ascontiguousarray(values, np.float32))


def _arrays(weights: dict[str, Any]) -> dict[str, Floats]:
    return {name: weight.detach().numpy() for name, weight in weights.items()}
