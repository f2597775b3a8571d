"""Analyses as their source gives them, before any basis is settled."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from propcast.errors import InputError
from propcast.fuels.bases import UNSTATED, Basis, parse_basis
from propcast.fuels.elementwise import Contents, Values
from propcast.fuels.parts import ELEMENTS, MEASURED

UNNAMED = np.int64(-1)
# The parts that share a basis unless a table says otherwise, under the setting that states it.
GROUPS = {
    "ultimate_basis": ELEMENTS,
    "proximate_basis": ("VM", "FC"),
    "ash_basis": ("ash",),
    "measured_basis": MEASURED,
}
BASIS_SETTINGS = ("basis", *GROUPS)


class Report(NamedTuple):
    """`given` holds contents in wt % and measured heating values in MJ/kg, and `bases` a code for every part.

    `moisture` is in wt % of the moist fuel, under AS_RECEIVED, AIR_DRIED or, where the source does not say which,
    UNSTATED. `fuel` is the place of each fuel's name among the model's. In a report that is `lenient`, as a table is,
    a name or a measured value that does not fit the analysis is set aside with a remark, and the rest is answered.
    """

    given: Contents
    bases: Mapping[str, Values]
    moisture: Mapping[Basis, Values]
    moisture_included: bool | None = None
    fuel: Values = UNNAMED
    lenient: bool = False


def stated_bases(settings: Mapping[str, str | None], with_proximate: bool) -> dict[str, Basis]:
    """Each part's basis, from the user's BASIS_SETTINGS. The ash goes with VM and FC, or else with the elements.

    >>> from propcast.fuels.bases import SYMBOLS
    >>> bases = stated_bases({"basis": "dry", "proximate_basis": "ar"}, with_proximate=True)
    >>> [SYMBOLS[bases[part]] for part in ("C", "VM", "ash", "HHV")]
    ['dry', 'ar', 'ar', 'dry']
    """
    stated = dict(settings)
    beside = stated.get("proximate_basis") or (None if with_proximate else stated.get("ultimate_basis"))
    stated["ash_basis"] = stated.get("ash_basis") or beside
    common = parse_basis(stated.get("basis"))
    codes = {name: parse_basis(text) if (text := stated.get(name)) else common for name in GROUPS}
    return {part: codes[name] for name, parts in GROUPS.items() for part in parts}


def single_report(
    values: Mapping[str, Values], settings: Mapping[str, str | None], moisture_included: bool | None, fuel: Values
) -> Report:
    """The report of analyses that share their bases and have one moisture each, which is among the `values`."""
    if moisture_included not in (None, True, False):
        raise InputError(f"Whether H and O include the moisture is true or false, not {moisture_included!r}.")
    given = Contents(values)
    moisture = {UNSTATED: given.pop("moisture")} if "moisture" in given else {}
    return Report(given, stated_bases(settings, "VM" in given or "FC" in given), moisture, moisture_included, fuel)
