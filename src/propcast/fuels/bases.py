"""The bases of a fuel analysis, and the share of each that is dry fuel."""

import re
import unicodedata

import numpy as np

from propcast.errors import MaterialError
from propcast.fuels.elementwise import ONE, Values, where

BASES = {"dry": "dry", "ar": "as received", "ad": "air-dried", "daf": "dry ash-free"}

# A basis is held as its place in BASES.
Basis = np.int64
DRY, AS_RECEIVED, AIR_DRIED, ASH_FREE = CODES = tuple(map(Basis, range(len(BASES))))
UNSTATED = Basis(-1)
SYMBOLS, LABELS = np.array(list(BASES), dtype=object), np.array(list(BASES.values()), dtype=object)

# Besides English: German wf, waf, TS and atro, French and Spanish sec and b.s.,
# and the Chinese and Russian one-letter forms.
SPELLINGS = {
    DRY: ("dry", "d", "db", "dm", "dw", "ds", "mf", "wf", "od", "ovendry", "ovendried", "drymatter", "moisturefree",
          "ts", "atro", "wasserfrei", "sec", "seca", "seco", "bs"),
    AS_RECEIVED: ("ar", "arb", "r", "asreceived", "asrec", "asfired", "asis", "wet", "wb", "fresh", "roh"),
    AIR_DRIED: ("ad", "adb", "airdry", "airdried", "asdetermined", "asanalysed", "asanalyzed"),
    ASH_FREE: ("daf", "dafb", "maf", "waf", "dryashfree", "dryandashfree", "moistureandashfree", "ashfree"),
}  # fmt: skip
_SPELT = {spelling: code for code, spellings in SPELLINGS.items() for spelling in spellings}


def find_basis(text: str) -> Basis | None:
    """The code of the basis that `text` names, if it names one.

    >>> SYMBOLS[find_basis("As-received basis")], SYMBOLS[find_basis("d.a.f.")], find_basis("oak")
    ('ar', 'daf', None)
    """
    if text in _SPELT:
        return _SPELT[text]
    return _SPELT.get(re.sub(r"[\W_]|basis|base|weight|mass", "", unicodedata.normalize("NFKC", text).lower()))


def parse_basis(text: str | None) -> Basis:
    """The code of a basis that the user gave, or UNSTATED for none."""
    code = UNSTATED if text is None or text == "" else find_basis(str(text))
    if code is None:
        raise MaterialError(f"{text!r} is not a basis. Write dry, ar (as received), ad (air-dried) or daf.")
    return code


def is_moist(basis: Values) -> Values:
    return (basis == AS_RECEIVED) | (basis == AIR_DRIED)


def dry_share(basis: Values, moisture: Values, dry_ash: Values) -> Values:
    """The kg of dry fuel per kg on `basis`: a dry content or HHV times this is the one on that basis.

    >>> dry_share(np.array([DRY, AS_RECEIVED, ASH_FREE]), 30, 20).tolist()
    [1.0, 0.7, 1.25]
    """
    return where(is_moist(basis), (100 - moisture) / 100, where(basis == ASH_FREE, 100 / (100 - dry_ash), ONE))


def wet_moisture(per_dry_mass: Values) -> Values:
    """Moisture in wt % of the moist fuel, from moisture in % of the dry mass.

    >>> wet_moisture(100)
    50.0
    """
    return 100 * per_dry_mass / (100 + per_dry_mass)
