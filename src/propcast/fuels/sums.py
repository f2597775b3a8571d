"""What the sum of a fuel analysis tells: its basis, whether H and O include the moisture, whether it is sound."""

from collections.abc import Iterable

import numpy as np

from propcast.arrays import Floats, Mask
from propcast.fuels.bases import ASH_FREE, Codes
from propcast.fuels.notes import Notes

Contents = dict[str, Floats]

ELEMENTS = ("C", "H", "N", "S", "O", "Cl")
ULTIMATE = (*ELEMENTS, "ash")
PROXIMATE = ("VM", "FC", "ash")
WATER = {"H": 0.1119, "O": 0.8881}

# All in wt %.
TOLERANCE = 3.0  # how far from 100 a sum may be; 98 % of published analyses are nearer
UNREPORTED = {"N": 12.0, "S": 5.0}  # how much further a sum may fall short without these: protein, high-sulfur coal
NEGLIGIBLE_MOISTURE = 0.5  # moves a heating value by less than a calorimeter's reproducibility


def total(contents: Contents, parts: Iterable[str]) -> Floats:
    """The sum of those of `parts` that have a value."""
    return np.asarray(sum(np.fmax(contents[part], 0) for part in parts))


def whole_ultimate(contents: Contents) -> Floats:
    """The sum of the ultimate analysis and the ash; NaN unless it has all of C, H, O and ash."""
    complete = ~np.isnan(contents["C"] + contents["H"] + contents["O"] + contents["ash"])
    return np.where(complete, total(contents, ULTIMATE), np.nan)


def nearer(one: Floats, other: Floats) -> Mask:
    """Where `one` sum is clearly nearer 100 than the `other`."""
    return 2 * np.abs(one - 100) < np.abs(other - 100)


def tell_basis(contents: Contents, moisture: Floats, notes: Notes) -> Mask:
    """Where contents of no stated basis are those of the moist fuel. A row whose sums do not tell is refused."""
    asked = (moisture > NEGLIGIBLE_MOISTURE) & (total(contents, (*ELEMENTS, "VM", "FC", "ash")) > 0)
    if not asked.any():
        return asked
    ultimate, proximate = whole_ultimate(contents), contents["VM"] + contents["FC"] + contents["ash"]
    moist = nearer(ultimate + moisture, ultimate) | nearer(proximate + moisture, proximate)
    dry = nearer(ultimate, ultimate + moisture) | nearer(proximate, proximate + moisture)
    notes.refuse(
        asked & moist & dry,
        "The basis cannot be told: the ultimate analysis sums to {:.1f} and the proximate one to {:.1f}, so only "
        "one of them leaves room for the {:g} % moisture. "
        'State the basis of each, as in the headers "C (dry)" and "VM (ar)".',
        ultimate,
        proximate,
        moisture,
    )
    no_room = np.maximum(
        total(contents, ULTIMATE) + WATER["O"] * moisture * np.isnan(contents["O"]),
        total(contents, PROXIMATE) + moisture * np.isnan(proximate),
    )
    dry |= ~moist & (no_room > 100 + TOLERANCE)
    notes.refuse(
        asked & ~moist & ~dry,
        "The basis cannot be told from the sum: is the analysis of the dry fuel, or of the fuel with its {:g} % "
        "moisture? State the basis (--basis): dry, ar (as received) or ad (air-dried).",
        moisture,
    )
    notes.remark(asked & moist, "Taken as the analysis of the moist fuel: it sums to 100 with the moisture.")
    notes.remark(asked & dry, "Taken as a dry analysis: its sum leaves no room for the moisture.")
    return asked & moist


def includes_moisture(dried: Contents, moisture: Floats, stated: bool | None, notes: Notes) -> Mask:
    """Where H and O include the `moisture` of their basis. `dried` is scaled to the dry fuel as if they did not."""
    moist = (moisture > 0) & ~np.isnan(dried["H"])
    if stated is not None:
        return moist & stated
    water = 100 * moisture / (100 - moisture) * np.where(np.isnan(dried["O"]), WATER["H"], 1)
    whole = whole_ultimate(dried)
    included = moist & np.where(np.isnan(whole), total(dried, ULTIMATE) > 100 + TOLERANCE, nearer(whole - water, whole))
    notes.remark(included, "H and O are taken to include the moisture, as the sum shows.")
    notes.remark(
        moist & ~included & ~nearer(whole, whole - water),
        "H and O are taken to exclude the moisture, as in ISO standards; if they include it, use --moisture-included.",
    )
    return included


def check_sums(dry: Contents, basis: Codes, share: Floats, notes: Notes) -> None:
    """Refuse the analyses that miss 100 %. Sums are judged and quoted on the `basis` that they were reported on."""
    shortfall = TOLERANCE + sum(most * np.isnan(dry[part]) for part, most in UNREPORTED.items())
    ultimate = np.where(np.isnan(dry["C"]), np.nan, 100 + (total(dry, ULTIMATE) - 100) * share)
    proximate = 100 + (total(dry, PROXIMATE) - 100) * share
    over, under = (
        ultimate > 100 + TOLERANCE + 1e-9,
        ~np.isnan(whole_ultimate(dry)) & (ultimate < 100 - shortfall - 1e-9),
    )
    notes.refuse(
        over & (basis != ASH_FREE) & (np.abs(total(dry, ELEMENTS) - 100) < 1),
        "The analysis sums to {:.4g} %, and to 100 without the ash, so its basis cannot be told. If it is dry "
        "ash-free, state the basis daf; if O was found by difference without the ash, leave O out.",
        ultimate,
    )
    advice = "not 100. Check its values and its basis."
    notes.refuse(over | under, f"The analysis sums to {{:.4g}} %, {advice}", ultimate)
    short = ~np.isnan(dry["VM"] + dry["FC"]) & (proximate < 100 - TOLERANCE)
    notes.refuse(
        short | (proximate > 100 + TOLERANCE), f"The proximate analysis sums to {{:.4g}} %, {advice}", proximate
    )
