"""What the sum of a fuel analysis tells: whether H and O include the moisture, and whether it is sound."""

import numpy as np

from propcast.errors import Hint
from propcast.fuels.bases import ASH_FREE
from propcast.fuels.elementwise import NAN, ONE, Contents, Values, known, missing, some, where
from propcast.fuels.notes import Notes
from propcast.fuels.parts import ELEMENTS, PROXIMATE, ULTIMATE

WATER = {"H": np.float64(0.1119), "O": np.float64(0.8881)}

# All in wt %.
TOLERANCE = 3.0  # how far from 100 a sum may be; 98 % of published analyses are nearer
UNREPORTED = {"N": 12.0, "S": 5.0}  # how much further a sum may fall short without these: protein, high-sulfur coal
_ROUNDING = 1e-9


def whole_ultimate(contents: Contents) -> Values:
    """The sum of the ultimate analysis and the ash; NaN unless it has all of C, H, O and ash."""
    complete = known(contents["C"] + contents["H"] + contents["O"] + contents["ash"])
    return where(complete, contents.total(ULTIMATE), NAN) if some(complete) else NAN


def nearer(one: Values, other: Values) -> Values:
    """Where `one` sum is clearly nearer 100 than the `other`."""
    return 2 * abs(one - 100) < abs(other - 100)


def includes_moisture(dried: Contents, moisture: Values, stated: bool | None, notes: Notes) -> Values:
    """Where H and O include the `moisture` of their basis. `dried` is scaled to the dry fuel as if they did not."""
    moist = (moisture > 0) & known(dried["H"])
    if stated is not None:
        return moist & bool(stated)
    water = 100 * moisture / (100 - moisture) * where(missing(dried["O"]), WATER["H"], ONE)
    whole = whole_ultimate(dried)
    included = moist & where(missing(whole), dried.total(ULTIMATE) > 100 + TOLERANCE, nearer(whole - water, whole))
    notes.remark(included, "H and O are taken to include the moisture, as the sum shows.")
    notes.remark(
        moist & ~included & ~nearer(whole, whole - water),
        "H and O are taken to exclude the moisture, as in ISO standards.",
        hint=Hint("If H and O include it, say so", "moisture_included"),
    )
    return included


def check_sums(dry: Contents, basis: Values, share: Values, notes: Notes) -> None:
    """Refuse the analyses that miss 100 %. Sums are judged and quoted on the `basis` that they were reported on."""
    advice = "not 100. Check its values and its basis."
    ultimate = 100 + (dry.total(ULTIMATE) - 100) * share
    over, under = ultimate > 100 + TOLERANCE + _ROUNDING, np.False_
    if some(over):
        notes.refuse(
            over & (basis != ASH_FREE) & (abs(dry.total(ELEMENTS) - 100) < 1),
            "The analysis sums to {:.4g} %, and to 100 without the ash, so its basis cannot be told. If it is dry "
            "ash-free, state the basis daf; if O was found by difference without the ash, leave O out.",
            ultimate,
        )
    if "O" in dry:
        shortfall = TOLERANCE + sum(where(missing(dry[part]), most, 0.0) for part, most in UNREPORTED.items())
        under = known(whole_ultimate(dry)) & (ultimate < 100 - shortfall - _ROUNDING)
    notes.refuse(over | under, f"The analysis sums to {{:.4g}} %, {advice}", ultimate)
    if "VM" in dry or "FC" in dry:
        proximate = 100 + (dry.total(PROXIMATE) - 100) * share
        short = known(dry["VM"] + dry["FC"]) & (proximate < 100 - TOLERANCE)
        notes.refuse(
            short | (proximate > 100 + TOLERANCE), f"The proximate analysis sums to {{:.4g}} %, {advice}", proximate
        )
