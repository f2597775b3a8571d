"""The network that says how a component behaves in mixtures, and gives a pair of components their excess.

Its inner layers serve all properties, so those with few data borrow from the rest. The same code runs on NumPy arrays
to predict and on PyTorch tensors to train. Weights with a leading axis hold several networks, whose results then have
that axis too.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from propcast.arrays import Floats
from propcast.physics.mixing import SHAPES

HIDDEN, EMBEDDING, PAIR = 128, 48, 96
LARGEST_SHIFT = 4.0  # standard errors
FARTHEST = 5.0  # standard deviations; inputs beyond it are cut back


def shared_layers(inputs: int) -> dict[str, tuple[int, int]]:
    """The shape of each matrix that all properties share."""
    return {
        "input": (inputs, HIDDEN),
        "input bias": (1, HIDDEN),
        "embedding": (HIDDEN, EMBEDDING),
        "host": (EMBEDDING, PAIR),
        "guest": (EMBEDDING, PAIR),
        "contact": (EMBEDDING, PAIR),
        "pair": (PAIR, PAIR),
    }


def property_layers() -> dict[str, tuple[int, int]]:
    """The shape of each matrix that a property has to itself."""
    return {
        "shift": (HIDDEN, 4),
        "shift curve": (4, 4),
        "host curve": (4, PAIR),
        "guest curve": (4, PAIR),
        "contact bias": (1, PAIR),
        "pair bias": (1, PAIR),
        "excess": (PAIR, SHAPES * 4),
        "tilt": (PAIR, SHAPES),
    }


@dataclass(frozen=True, eq=False)
class Network:
    """`centre` and `spread` are those of pure liquids' curves, and `scales` the usual size of the excess."""

    weights: Mapping[str, Any]
    centre: Any
    spread: Any
    scales: Any

    def hidden(self, inputs: Any) -> Any:
        """The first layer, from components' standardised inputs. It is bounded, however strange a structure is."""
        layer = _rectified(inputs @ self.weights["input"] + self.weights["input bias"])
        return layer * (1 + (layer * layer).mean(-1)[..., None]) ** -0.5

    def shift(self, hidden: Any, curves: Any) -> Any:
        """How many standard errors components' inner curves lie from these first guesses at them."""
        shift = hidden @ self.weights["shift"] + self.standardised(curves) @ self.weights["shift curve"]
        return shift * (1 + (shift / LARGEST_SHIFT) ** 2) ** -0.5

    def standardised(self, curves: Any) -> Any:
        return ((curves - self.centre) / self.spread).clip(-FARTHEST, FARTHEST)

    def excess(self, hidden: Any, curves: Any) -> Callable[[Any, Any], Any]:
        """The coefficients by pair, shape and parameter, as a function of the hosts' and the guests' rows.

        One part is the pair's output less that of the host with itself, and the other is in proportion to the gap
        between their curves. Both are zero for a pair of equals.
        """
        w = self.weights
        embedding = hidden @ w["embedding"]
        standard = self.standardised(curves)
        as_host = embedding @ w["host"] + standard @ w["host curve"] + w["contact bias"]
        as_guest = embedding @ w["guest"] + standard @ w["guest curve"]

        def last_layer(hosts: Any, guests: Any) -> Any:
            contact = (embedding[..., hosts, :] * embedding[..., guests, :]) @ w["contact"]
            contact += as_host[..., hosts, :]
            contact += as_guest[..., guests, :]
            return _rectified(_rectified(contact) @ w["pair"] + w["pair bias"])

        def coefficients(host: Any, guest: Any) -> Any:
            paired = last_layer(host, guest)
            own = paired @ w["excess"] - alone[..., host, :]
            gap = (standard[guest] - standard[host]) * self.spread.clip(None, 3 * self.scales)
            return (
                own.reshape(*own.shape[:-1], SHAPES, 4) * self.scales + (paired @ w["tilt"])[..., None] * gap[:, None]
            )

        alone = last_layer(slice(None), slice(None)) @ w["excess"]
        return coefficients


@dataclass(frozen=True)
class Trained:
    """One network's weights: those that are shared, and by property its own and every component's inner curve."""

    shared: dict[str, Floats]
    own: dict[str, dict[str, Floats]]
    inner: dict[str, Floats]


def _rectified(values: Any) -> Any:
    return values.clip(0, None)
