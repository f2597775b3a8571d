"""A fuel analysis: from what was reported, on any basis, to a checked analysis of the dry fuel."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propcast.fuels.bases import (
    AIR_DRIED,
    AS_RECEIVED,
    ASH_FREE,
    BASES,
    DRY,
    UNSTATED,
    Codes,
    dry_share,
    is_moist,
)
from propcast.fuels.notes import Notes
from propcast.fuels.sums import (
    ELEMENTS,
    WATER,
    Contents,
    check_sums,
    includes_moisture,
    nearer,
    tell_basis,
    total,
)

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
CONTENTS = (*ELEMENTS, "ash", "VM", "FC")
METHANE_HYDROGEN = 25.2  # wt %; no fuel with carbon has more


@dataclass(frozen=True)
class Reported:
    """Analyses as their source gives them: flat arrays of one length, in wt %, NaN where there is no value.

    `contents` and `bases` have every key of CONTENTS. `moisture` is in wt % of the moist fuel, under
    AS_RECEIVED, AIR_DRIED or, where the source does not say which, UNSTATED.
    """

    contents: Contents
    bases: Mapping[str, Codes]
    moisture: Mapping[int, NDArray[np.float64]]
    moisture_included: bool | None = None


@dataclass(frozen=True)
class Analysis:
    """Analyses of the dry fuel. What follows by difference is filled in, except O and ash from the elements.

    `basis` is the one that each was reported on, and `moisture` has the keys AS_RECEIVED and AIR_DRIED.
    An ash-free analysis that came without its ash has ash 0 and is `ash_free_only`.
    """

    dry: Contents
    basis: Codes
    moisture: Mapping[int, NDArray[np.float64]]
    ash_free_only: NDArray[np.bool_]

    def moisture_on(self, basis: Any) -> NDArray[np.float64]:
        """The wt % of water in the fuel on `basis` (a code, or one per row)."""
        return _moisture_on(basis, self.moisture)

    def share(self, basis: Any) -> NDArray[np.float64]:
        """The kg of dry fuel per kg on `basis`; NaN where the analysis does not tell."""
        share = dry_share(basis, self.moisture_on(basis), self.dry["ash"])
        return np.where(self.ash_free_only & np.not_equal(basis, ASH_FREE), np.nan, share)


def analyse(reported: Reported, notes: Notes) -> Analysis:
    """Bring analyses to the dry basis. A row that cannot be meant is refused in `notes`, and its contents are NaN."""
    given = reported.contents
    _check_values(given, reported.moisture, notes)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):  # only in rows that are refused
        bases = _settle_bases(reported, notes)
        basis = np.where(np.isnan(given["C"] + given["H"]), _proximate_basis(given, bases), bases["C"])
        moisture = _settle_moisture(reported, bases, notes)
        water = {part: _moisture_on(bases[part], moisture) for part in CONTENTS}

        ash = given["ash"] / dry_share(bases["ash"], water["ash"], 0)
        dry = {part: given[part] / dry_share(bases[part], water[part], 0) for part in CONTENTS}
        ash = np.where(np.isnan(ash) & (bases["VM"] != ASH_FREE), np.maximum(100 - dry["VM"] - dry["FC"], 0), ash)
        ash_free_only = np.isnan(ash) & (basis == ASH_FREE)
        ash = np.where(ash_free_only, 0, ash)
        notes.refuse(ash >= 100, "The dry fuel would be {:.4g} % ash, with nothing to burn. Check the basis.", ash)
        dry = {part: dry[part] / dry_share(bases[part], 0, ash) for part in CONTENTS} | {"ash": ash}

        included = includes_moisture(dry, water["H"], reported.moisture_included, notes)
        for part, fraction in WATER.items():
            dry[part] = dry[part] - included * fraction * 100 * water[part] / (100 - water[part])
            notes.refuse(dry[part] < -0.5, f"{part} is less than the moisture alone holds, so it cannot include it.")
            dry[part] = np.maximum(dry[part], 0)

        check_sums(dry, basis, dry_share(basis, _moisture_on(basis, moisture), ash), notes)
    dry["VM"] = np.where(np.isnan(dry["VM"]), np.maximum(100 - ash - dry["FC"], 0), dry["VM"])
    dry["FC"] = np.where(np.isnan(dry["FC"]), np.maximum(100 - ash - dry["VM"], 0), dry["FC"])
    _check_enough(dry, notes)
    for values in (*dry.values(), *moisture.values()):
        values[notes.refused] = np.nan
    return Analysis(dry, basis, moisture, ash_free_only)


def _check_values(given: Contents, moisture: Mapping[int, NDArray[np.float64]], notes: Notes) -> None:
    for part, values in given.items():
        notes.refuse((values < 0) | (values > 100), f"{part} is {{:g}}, but a content lies from 0 to 100 wt %.", values)
    for values in moisture.values():
        notes.refuse(
            (values < 0) | (values >= 100),
            "The moisture is {:g}, but it lies from 0 to under 100 wt % of the moist fuel. "
            "From u % of the dry mass, it is 100 u / (100 + u).",
            values,
        )
    fractions = (given["C"] > 0) & (given["C"] <= 1) & ~(given["H"] > 1)
    fractions |= (total(given, ("VM", "FC")) > 0) & (total(given, ("VM", "FC", "ash")) <= 1.03)
    notes.refuse(fractions, "These look like fractions. Give the analysis in wt %: 49.4, not 0.494.")


def _settle_bases(reported: Reported, notes: Notes) -> dict[str, Codes]:
    """Each content's basis, with none left unstated."""
    given, bases = reported.contents, dict(reported.bases)
    # Ash has no ash-free basis: beside such an analysis it is reported dry, often with the whole proximate analysis.
    volatile_and_fixed = given["VM"] + given["FC"]
    with_ash = nearer(volatile_and_fixed + given["ash"], volatile_and_fixed)
    for part in ("VM", "FC", "ash"):
        bases[part] = np.where((bases[part] == ASH_FREE) & (with_ash | (part == "ash")), DRY, bases[part])

    unstated = {part: np.where(bases[part] == UNSTATED, given[part], np.nan) for part in CONTENTS}
    told = np.full(len(notes.text), DRY, dtype=np.int8)
    for code, moisture in reported.moisture.items():
        moist = tell_basis(unstated, np.where(told == DRY, moisture, np.nan), notes)
        told[moist] = AS_RECEIVED if code == UNSTATED else code
        if not np.isnan(moisture).all():
            unstated = {part: np.where(np.isnan(moisture), v, np.nan) for part, v in unstated.items()}
    return {part: np.where(codes == UNSTATED, told, codes) for part, codes in bases.items()}


def _proximate_basis(given: Contents, bases: Mapping[str, Codes]) -> Codes:
    return np.where(np.isnan(given["VM"]), bases["FC"], bases["VM"])


def _settle_moisture(reported: Reported, bases: Mapping[str, Codes], notes: Notes) -> dict[int, NDArray[np.float64]]:
    """The moisture as received and air-dried. One that is not labelled belongs to the moist basis in use."""
    absent = np.full(len(notes.text), np.nan)
    used = {
        code: np.any([(bases[part] == code) & ~np.isnan(reported.contents[part]) for part in CONTENTS], axis=0)
        for code in (AS_RECEIVED, AIR_DRIED)
    }
    air_dried = used[AIR_DRIED] & np.isnan(reported.moisture.get(AIR_DRIED, absent))
    moisture = {}
    for code, owns in ((AS_RECEIVED, ~air_dried), (AIR_DRIED, air_dried)):
        labelled = reported.moisture.get(code, absent)
        moisture[code] = np.where(np.isnan(labelled) & owns, reported.moisture.get(UNSTATED, absent), labelled)
        label = list(BASES.values())[code]
        notes.refuse(used[code] & np.isnan(moisture[code]), f"The analysis is {label}: give its moisture too.")
    return moisture


def _moisture_on(basis: Any, moisture: Mapping[int, NDArray[np.float64]]) -> NDArray[np.float64]:
    moist = np.where(np.equal(basis, AIR_DRIED), moisture[AIR_DRIED], moisture[AS_RECEIVED])
    return np.where(is_moist(basis), moist, 0.0)


def _check_enough(dry: Contents, notes: Notes) -> None:
    notes.refuse(
        np.isnan(dry["C"] + dry["H"]) & np.isnan(dry["VM"] + dry["FC"]),
        "Too little to go on. Give at least C and H, or two of ash, VM and FC.",
    )
    notes.refuse(dry["C"] == 0, "C is 0, but every fuel here has carbon. Leave it out if it was not measured.")
    notes.refuse(
        (dry["H"] > dry["C"]) | (dry["H"] > METHANE_HYDROGEN + 1),
        "No solid fuel has {:.3g} % H with {:.3g} % C when dry. Check that the two are not swapped.",
        dry["H"],
        dry["C"],
    )
