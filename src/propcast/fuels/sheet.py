"""Everything about one fuel or one blend, from what was typed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from propcast import limits
from propcast.errors import InputError, MaterialError
from propcast.fuels.bases import SYMBOLS
from propcast.fuels.blending import blend_values
from propcast.fuels.elementwise import Contents, Values, known
from propcast.fuels.estimator import shipped_estimator
from propcast.fuels.firing import fired_basis, firing_figures
from propcast.fuels.notes import Notes
from propcast.fuels.parts import CONTENTS, MEASURED, ULTIMATE, UNIT, by_part
from propcast.fuels.report import BASIS_SETTINGS, UNNAMED, Report, single_report
from propcast.fuels.typed import typed_number
from propcast.fuels.values import HeatingValues, heating_values, side_by_side
from propcast.prediction import Prediction

MOST_PARTS = 100  # of one blend
CONDITIONS = ("to_moisture", "excess_air")
Typed = Mapping[str, Any] | Iterable[tuple[str, Any]]


@dataclass(frozen=True)
class FuelSheet:
    """`results` holds the HHV and LHV on `basis`, then on any others that the analysis reaches.

    `inputs` says what they rest on. `dry` is the analysis in wt % of the dry fuel, and `estimated` the rest of the
    ultimate analysis as it was filled in. `formulas` gives the HHV on `basis` by each published formula that the
    analysis allows, and `combustion` the figures of `propcast.combustion` on the basis `fired`. The `parts` of a blend
    each have a `name` and their `mass` and `energy` in % of the whole.
    """

    basis: str
    inputs: str
    dry: dict[str, float]
    estimated: dict[str, float]
    moisture: float | None
    results: list[Prediction]
    formulas: dict[str, float]
    fired: str
    combustion: dict[str, float | None]
    note: str
    parts: list[dict[str, Any]] = field(default_factory=list)

    @property
    def hhv(self) -> Prediction:
        return self.results[0]

    @property
    def lhv(self) -> Prediction:
        return self.results[1]

    def to_records(self) -> list[dict[str, Any]]:
        """The results as plain values, fit for JSON."""
        return [record for result in self.results for record in result.to_records()]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"results": self.to_records()}


def fuel_sheet(typed: Typed, basis: str | None = None, moisture_included: bool | None = None) -> FuelSheet:
    """The sheet of one fuel. `typed` holds the arguments of `hhv` and `combustion`, as numbers or as text.

    Text may be written as "49,4", "6.0 %", "<0.01" or "4500 kcal/kg".
    """
    pairs = _pairs(typed)
    conditions = {name: value for name, value in pairs if name in CONDITIONS}
    settings = {"basis": basis, "moisture_included": moisture_included}
    with np.errstate(all="ignore"):
        found, inputs = _one_fuel([pair for pair in pairs if pair[0] not in conditions], settings)
        return _sheet(found, inputs, **conditions)


def blend(
    parts: Sequence[Typed], by: str = "mass", *, to_moisture: Any = None, excess_air: Any = None, **settings: Any
) -> FuelSheet:
    """A blend's analysis and its `hhv` and `lhv`, each with its 90 % interval.

    Each part is a dictionary of the arguments of `hhv`, with its `share` of the blend's mass or, if `by` is "energy",
    of its LHV. Shares are in any one unit, and count each part with its moisture. `settings`, such as `basis`, hold
    for the parts that state none. With `excess_air` in %, the result has the `combustion` figures too.

    >>> dry, wet = {"HHV": 30.0, "H": 4.5, "share": 3}, {"HHV": 10.0, "moisture": 50, "basis": "ar", "share": 1}
    >>> mixed = blend([dry, wet])
    >>> round(float(mixed.hhv.value), 2), mixed.moisture
    (25.0, 12.5)
    """
    if not isinstance(parts, list | tuple) or not parts:
        raise InputError('Give the parts of a blend as a list, such as [{"fuel": "pine", "share": 30}, …].')
    if unknown := settings.keys() - {*BASIS_SETTINGS, "moisture_included"}:
        raise InputError(f"{min(unknown)[:40]!r} is no setting of a whole blend. Give it for each part.")
    limits.check(len(parts), MOST_PARTS, "parts of a blend")
    fuels, names, shares, typed_shares = [], [], [], []
    with np.errstate(all="ignore"):
        for number, typed in enumerate(parts, start=1):
            try:
                pairs = _pairs(typed)
                typed_shares.append(dict(pairs).get("share"))
                shares.append(_share(typed_shares[-1]))
                found, name = _one_fuel([pair for pair in pairs if pair[0] != "share"], settings)
            except InputError as error:
                raise MaterialError(f"Part {number} of the blend: {error.cause}", error.hint) from error
            fuels.append(found)
            names.append(name)
        together = side_by_side(fuels)
        in_percent = all("%" in str(share) for share in typed_shares)
        mixed, mass = blend_values(together, np.zeros(len(fuels), dtype=int), np.array(shares), by, in_percent)
        heat = mass * together.on("lhv", fired_basis(together)).value
        for number, found in enumerate(fuels, start=1):
            text = found.notes.text
            mixed.notes.remark(np.bool_(text != ""), "Part {}: {}", number, getattr(text, "cause", text))
        sheet = _sheet(mixed, f"a blend by {by}", to_moisture, excess_air)
        for name, of_mass, of_heat in zip(names, mass.tolist(), (heat / heat.sum()).tolist(), strict=True):
            sheet.parts.append({"name": name, "mass": 100 * of_mass, "energy": 100 * of_heat})
    return sheet


def _pairs(typed: Typed) -> list[tuple[str, Any]]:
    try:
        pairs = [(str(name), value) for name, value in (typed.items() if isinstance(typed, Mapping) else typed)]
    except (TypeError, ValueError) as error:
        raise InputError('Give a fuel as a dictionary, such as {"fuel": "pine", "moisture": 30}.') from error
    return [(name, value) for name, value in pairs if value is not None and str(value).strip()]


def _one_fuel(pairs: list[tuple[str, Any]], defaults: Mapping[str, Any]) -> tuple[HeatingValues, str]:
    """One fuel's values, and what they rest on."""
    settings = {name: value for name, value in pairs if name in (*BASIS_SETTINGS, "fuel", "moisture_included")}
    parts = by_part(pair for pair in pairs if pair[0] not in settings)
    values = {part: typed_number(part, cell, UNIT if part in MEASURED else "%") for part, cell in parts.items()}
    settings, model, notes = {**defaults, **settings}, shipped_estimator(), Notes(None)
    fuel = model.names.find_each(settings.get("fuel"), notes)
    report = single_report(values, settings, _yes_or_no(settings.get("moisture_included")), fuel)
    found = heating_values(report, model, notes)
    if notes.refused:
        raise MaterialError(notes.text)
    named = [] if fuel == UNNAMED else [model.names.fuels[fuel].described]
    return found, " and ".join([*named, *_sources(report, found.analysis.dry)])


def _sources(report: Report, dry: Contents) -> list[str]:
    measured = [f"the measured {part}" for part in MEASURED if known(report.given[part])][:1]
    ultimate, proximate = known(dry["C"] + dry["H"]), known(dry["VM"] + dry["FC"])
    if ultimate and proximate:
        return [*measured, "both analyses"]
    if ultimate:
        return [*measured, "ultimate analysis" if dry.total(("O", "ash")) > 0 else "C and H"]
    others = ", ".join(part for part in CONTENTS if known(report.given[part]))
    return [*measured, *(["proximate analysis"] if proximate else [others] if others else [])]


def _sheet(found: HeatingValues, inputs: str, to_moisture: Any = None, excess_air: Any = None) -> FuelSheet:
    """The sheet of the first, or only, fuel."""
    if to_moisture is not None:
        found = found.at_moisture(typed_number("The new moisture", to_moisture))
    figures = {} if excess_air is None else firing_figures(found, typed_number("The excess air", excess_air))
    if _one(found.notes.refused):
        raise MaterialError(_one(found.notes.text))
    results = [
        _scalar(found.on(property, code))
        for code in (found.basis, *found.other_bases(found.basis))
        for property in ("hhv", "lhv")
    ]
    dry, complete = _plain(found.analysis.dry.only(CONTENTS)), _plain(found.complete.only(ULTIMATE))
    if _one(found.analysis.ash_free_only):
        dry = complete = {}
    fired = fired_basis(found)
    return FuelSheet(
        basis=_one(SYMBOLS[found.basis]),
        inputs=inputs,
        dry=dry,
        estimated={part: value for part, value in complete.items() if part not in dry and (value or part != "Cl")},
        moisture=float(_one(found.analysis.moisture_on(fired))) or None,
        results=results,
        formulas=_plain(found.formulas(found.basis)),
        fired=_one(SYMBOLS[fired]),
        combustion=dict.fromkeys(figures) | _plain(figures),
        note=_one(found.notes.text),
    )


def _share(typed: Any) -> Values:
    if typed is None:
        raise MaterialError("Its share is missing. Give each part one, such as 30 for 30 %.")
    return typed_number("The share", typed)


def _yes_or_no(typed: Any) -> Any:
    return {"true": True, "yes": True, "false": False, "no": False}.get(str(typed).lower(), typed)


def _one(values: Values) -> Any:
    return values.flat[0] if isinstance(values, np.ndarray) else values


def _plain(values: Mapping[str, Values]) -> dict[str, float]:
    return {name: float(_one(value)) for name, value in values.items() if known(_one(value))}


def _scalar(result: Prediction) -> Prediction:
    arrays = (result.value, result.low, result.high, result.status, result.note, result.inputs["basis"])
    value, low, high, status, note, basis = (np.ravel(array)[:1].reshape(()) for array in arrays)
    return Prediction(result.property, result.unit, value, low, high, status, note, {"basis": basis.item()})
