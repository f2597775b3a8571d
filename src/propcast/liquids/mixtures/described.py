"""Components as the model of one property sees them."""

from dataclasses import dataclass

from propcast.arrays import Floats, Indices, Mask
from propcast.liquids.mixtures.excess import Profiles
from propcast.liquids.mixtures.library import Placed
from propcast.liquids.mixtures.pure import PureCurves


@dataclass(frozen=True, eq=False)
class Described:
    """One row a component. Its `end` is known if it is `pinned`, and else a first guess, which its `shift` moves too.

    `kernel` is its likeness to each measured component. It was `seen` in so many systems, and is at some `distance`
    from the nearest component that the model was fitted to.
    """

    placed: Placed
    profiles: Profiles
    end: PureCurves
    pinned: Mask
    shift: Floats
    kernel: Floats
    seen: Indices
    distance: Floats
