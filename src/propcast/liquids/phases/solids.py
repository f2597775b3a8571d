"""The melting points and entropies of fusion of pure components: measured where they are, else predicted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from propcast.arrays import Floats, Indices
from propcast.liquids.engine.estimate import estimate
from propcast.liquids.engine.storage import shipped
from propcast.liquids.estimates import IN_MEASURED_RANGE, NEW_STRUCTURE
from propcast.liquids.mixtures.components import Keys, Structures, find
from propcast.liquids.phases.network import Network
from propcast.materials.material import Component, pure
from propcast.physics.curves import P_AMBIENT, T_ROOM
from propcast.properties import MELTING_POINT

# The network's outputs are ln Tm and ln(ΔS/R), less these centres and over these spreads.
CENTRE, SPREAD = np.array([5.85, 1.8]), np.array([0.25, 0.55])


@dataclass(frozen=True, eq=False)
class Solids:
    """For each component ln Tm, the half width of its interval, its flags, and ln(ΔS/R) of fusion."""

    structures: Structures
    log_T: Floats
    half_width: Floats
    flags: Indices
    log_entropy: Floats

    @property
    def inputs(self) -> Floats:
        """What the network of the liquidus knows of each."""
        return np.column_stack([self.structures.inputs, self.log_T, self.log_entropy, self.flags & IN_MEASURED_RANGE])


@dataclass(frozen=True, eq=False)
class Fusion:
    """The rows of `known` are of the sorted `identity`: ln Tm, its half width and ln(ΔS/R), NaN where not measured.

    A compound whose melting point is unknown melts no lower than `warmest`, the ln T at which its crystals were seen.
    `half_widths` are those of a predicted molecule and of a predicted metal salt.
    """

    network: Network
    identity: Keys
    known: Floats
    warmest: Floats
    half_widths: Floats

    def solids(self, components: Sequence[Component]) -> Solids:
        """An ionic liquid's melting point is the one that the model of pure salts gives."""
        structures = Structures.of(components)
        row = find(structures.identity, self.identity)
        known = np.where(row[:, None] < 0, np.nan, self.known[row])
        log_T, log_entropy = (CENTRE + SPREAD * self.network.of_components(structures.inputs).mean(axis=0)).T
        log_T = np.fmax(log_T, np.where(row < 0, np.nan, self.warmest[row]))
        inorganic = (structures.charge > 0) & ~structures.ionic_liquid
        predicted = np.column_stack([log_T, self.half_widths[inorganic.astype(int)], log_entropy])
        log_T, half_width, log_entropy = np.where(np.isnan(known), predicted, known).T.copy()
        flags = np.where(np.isnan(known[:, 0]), NEW_STRUCTURE * inorganic, IN_MEASURED_RANGE)
        if salts := [j for j, part in enumerate(components) if part.is_organic_salt]:
            model, count = shipped("il", MELTING_POINT.name), len(salts)
            curves = model.curves([pure(components[j]) for j in salts])
            found = estimate(model, curves, np.arange(count), np.full(count, T_ROOM), np.full(count, P_AMBIENT))
            answered = np.isfinite(found.log_value)
            for ours, theirs in ((log_T, found.log_value), (half_width, found.half_width), (flags, found.flags)):
                ours[np.array(salts)[answered]] = theirs[answered]
        return Solids(structures, log_T, half_width, flags, log_entropy)
