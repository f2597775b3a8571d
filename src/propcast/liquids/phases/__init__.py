"""Phase equilibria of mixtures: where they freeze, and where they split into two liquids."""

from propcast.liquids.phases.melting import liquidus
from propcast.liquids.phases.miscibility import splits

__all__ = ["liquidus", "splits"]
