"""Blends of fuels, by mass or by energy."""

import numpy as np

from propcast.arrays import Floats, Indices
from propcast.errors import InputError
from propcast.fuels.analysis import Analysis
from propcast.fuels.bases import AIR_DRIED, AS_RECEIVED, DRY
from propcast.fuels.elementwise import NAN, Contents, Values, known
from propcast.fuels.firing import fired_basis
from propcast.fuels.notes import Notes
from propcast.fuels.parts import CONTENTS, ULTIMATE
from propcast.fuels.report import UNNAMED
from propcast.fuels.values import Heat, HeatingValues

SHARES = ("mass", "energy")
SHARE_TOLERANCE = 1.5  # %; three thirds may be written as 33 each


def blend_values(
    found: HeatingValues, blends: Indices, shares: Floats, by: str, in_percent: bool
) -> tuple[HeatingValues, Floats]:
    """The blend that each fuel is part of, once for each of its parts, and each part's mass fraction in it.

    `blends` numbers the blends from 0. `shares` are in any unit, of the mass or of the LHV of each part as it is fired.
    If they are `in_percent`, a blend that misses 100 has lost a part.
    The parts' intervals add up, as errors do that one laboratory makes in all of them.
    """
    if by not in SHARES:
        raise InputError(f"A blend is by {' or '.join(SHARES)}, not by {str(by)[:40]!r}.")
    analysis, basis = found.analysis, fired_basis(found)

    def total(values: Values) -> Floats:
        return np.bincount(blends, np.broadcast_to(values, len(blends))).astype(float)[blends]

    net = found.on("lhv", basis).value
    notes = Notes(len(blends))
    notes.refuse(total(found.notes.refused) > 0, "A part of the blend was refused.")
    notes.refuse(total(~(np.isfinite(shares) & (shares >= 0))) > 0, "Each part of a blend needs a share of 0 or more.")
    notes.refuse(total(shares) == 0, "The shares of the blend add up to 0.")
    missed = in_percent & (abs(total(shares) - 100) > SHARE_TOLERANCE)
    notes.refuse(missed, "The shares of the blend add up to {:.4g} %, not 100.", total(shares))
    notes.refuse(total(analysis.ash_free_only) > 0, "A part of the blend is ash-free: give its ash.")
    if by == "energy":
        notes.refuse(total(net <= 0) > 0, "A part of the blend is too wet to give heat, so it has no share of energy.")
    mass = shares / net if by == "energy" else shares
    mass = mass / total(mass)
    dry_mass = mass * analysis.share(basis)
    moist = total(basis != DRY) > 0
    notes.remark(moist & (total(basis == DRY) > 0), "A part of the blend has no moisture given, and is taken as dry.")

    def mean(values: Values) -> Floats:
        return total(dry_mass * values) / total(dry_mass)

    def blended(heat: Heat) -> Heat:
        worst = np.zeros(len(blends), dtype=int)
        np.maximum.at(worst, blends, np.where(mass > 0, heat.rank, 0))
        return Heat(mean(heat.value), mean(heat.low), mean(heat.high), worst[blends])

    complete = Contents({part: mean(found.complete.total((part,))) for part in ULTIMATE})
    dry = Contents({part: mean(analysis.dry[part]) for part in CONTENTS})
    moisture = {AS_RECEIVED: np.where(moist, 100 * (1 - total(dry_mass)), np.nan), AIR_DRIED: NAN}
    blend = Analysis(dry, np.where(known(moisture[AS_RECEIVED]), AS_RECEIVED, DRY), moisture, np.False_)
    heats = {name: blended(heat) for name, heat in found.heats.items()}
    return HeatingValues(blend, blend.basis, complete, heats, heats["hhv"], UNNAMED, notes), mass
