"""The bases of a fuel analysis, and the share of each that is dry fuel."""

import re

import numpy as np
from numpy.typing import ArrayLike, NDArray

from propcast.errors import MaterialError

BASES = {"dry": "dry", "ar": "as received", "ad": "air-dried", "daf": "dry ash-free"}

# Arrays hold a basis as its place in BASES.
DRY, AS_RECEIVED, AIR_DRIED, ASH_FREE = range(len(BASES))
UNSTATED = -1
Codes = NDArray[np.int8]

# Besides English: German wf and waf, and the Chinese and Russian one-letter forms.
SPELLINGS = {
    DRY: ("dry", "d", "db", "dm", "dw", "ds", "mf", "wf", "od", "ovendry", "ovendried", "drymatter", "moisturefree"),
    AS_RECEIVED: ("ar", "arb", "r", "asreceived", "asrec", "asfired", "asis", "wet", "wb", "fresh", "roh"),
    AIR_DRIED: ("ad", "adb", "airdry", "airdried", "asdetermined", "asanalysed", "asanalyzed"),
    ASH_FREE: ("daf", "dafb", "maf", "waf", "dryashfree", "dryandashfree", "moistureandashfree", "ashfree"),
}
_CODES = {spelling: code for code, spellings in SPELLINGS.items() for spelling in spellings}


def find_basis(text: str) -> int | None:
    """The code of the basis that `text` names, if it names one.

    >>> find_basis("As-received basis") == AS_RECEIVED, find_basis("d.a.f.") == ASH_FREE, find_basis("oak")
    (True, True, None)
    """
    return _CODES.get(re.sub(r"[\W_]|basis|base|weight|mass", "", text.lower()))


def parse_basis(text: str | None) -> int:
    """The code of a basis that the user gave, or UNSTATED for none."""
    code = UNSTATED if text is None or text == "" else find_basis(str(text))
    if code is None:
        raise MaterialError(f"{text!r} is not a basis. Write dry, ar (as received), ad (air-dried) or daf.")
    return code


def is_moist(basis: ArrayLike) -> NDArray[np.bool_]:
    return np.equal(basis, AS_RECEIVED) | np.equal(basis, AIR_DRIED)


def dry_share(basis: ArrayLike, moisture: ArrayLike, dry_ash: ArrayLike) -> NDArray[np.float64]:
    """The kg of dry fuel per kg on `basis`: a dry content or HHV times this is the one on that basis.

    >>> dry_share([DRY, AS_RECEIVED, ASH_FREE], 30, 20).tolist()
    [1.0, 0.7, 1.25]
    """
    ash_free = np.where(np.equal(basis, ASH_FREE), np.divide(100, np.subtract(100, dry_ash)), 1.0)
    return np.where(is_moist(basis), np.subtract(100, moisture) / 100, ash_free)


def wet_moisture(per_dry_mass: ArrayLike) -> NDArray[np.float64]:
    """Moisture in wt % of the moist fuel, from moisture in % of the dry mass.

    >>> float(wet_moisture(100))
    50.0
    """
    return np.divide(np.multiply(100, per_dry_mass), np.add(100, per_dry_mass))
