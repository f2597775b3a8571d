"""The parts of a fuel analysis, and the names under which people write them."""

import re
from collections.abc import Iterable
from typing import Any

from propcast.errors import MaterialError

PARTS = {
    "C": "carbon",
    "H": "hydrogen",
    "N": "nitrogen",
    "S": "sulfur",
    "O": "oxygen",
    "Cl": "chlorine",
    "ash": "ash",
    "VM": "volatile matter",
    "FC": "fixed carbon",
    "moisture": "moisture",
}
ELEMENTS = ("C", "H", "N", "S", "O", "Cl")
ULTIMATE = (*ELEMENTS, "ash")
PROXIMATE = ("VM", "FC", "ash")
CONTENTS = (*ELEMENTS, *PROXIMATE)
MEASURED = ("HHV", "LHV")
UNIT = "MJ/kg"
SHARE_OF_LIMIT = 0.5  # a content below a detection limit is taken as this share of the limit

# In lower case, letters only. St, Mt and TM are totals, IM is inherent moisture. Other languages come last.
NAMES = {
    "C": "c carbon totalcarbon ctotal ctot kohlenstoff carbono carbone",
    "H": "h hydrogen wasserstoff hidrógeno hydrogène",
    "N": "n nitrogen totalnitrogen ntotal stickstoff nitrógeno azote",
    "S": "s sulfur sulphur st totalsulfur totalsulphur stotal stot schwefel azufre soufre",
    "O": "o oxygen sauerstoff oxígeno oxygène",
    "Cl": "cl chlorine chlor cloro chlore",
    "ash": "ash a ashes asche aschegehalt ceniza cenizas cendres cinzas",
    "VM": "vm v volatilematter volatilematters volatiles volatile flüchtige volátiles",
    "FC": "fc fixedcarbon fixedc fixc cfix carbonofijo",
    "moisture": "moisture m mc w mt water totalwater totalmoisture moist humidity tm im "
    "feuchte feuchtigkeit wassergehalt gesamtwasser wasser humedad humidité umidade umidità",
    "HHV": "hhv gcv",
    "LHV": "lhv ncv",
}
PART_OF = {name: part for part, names in NAMES.items() for name in names.split()}


def by_part(named: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Values under our names for the parts, without those that are None.

    >>> by_part([("Carbon", 49.4), ("ASH", 1.5), ("N", None)])
    {'C': 49.4, 'ash': 1.5}
    """
    parts: dict[str, Any] = {}
    for name, value in named:
        part = name if name in NAMES else PART_OF.get(re.sub(r"[\s_-]", "", name.lower()))
        if part is None:
            raise MaterialError(f"{name!r} is not part of a fuel analysis. Give any of {', '.join(NAMES)}.")
        if part in parts:
            raise MaterialError(f"{part} is given twice. Give it once.")
        if value is not None:
            parts[part] = value
    return parts
