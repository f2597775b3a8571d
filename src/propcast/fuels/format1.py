"""Heating-value models of format 1: for each set of inputs, a published formula and a network that corrects it."""

from dataclasses import dataclass

import numpy as np

from propcast.arrays import Floats
from propcast.fuels.elementwise import NAN, ZERO, Contents, Values, stacked
from propcast.fuels.estimate import Estimate
from propcast.fuels.names import Names
from propcast.fuels.notes import Notes
from propcast.fuels.parts import CONTENTS, ULTIMATE
from propcast.model_file import Arrays
from propcast.physics.heating_value import by_formula

_JUDGED_BY = {"ultimate": ("C", "H", "N", "S", "O", "ash"), "ch": ("C", "H"), "proximate": ("VM", "FC", "ash")}


@dataclass(frozen=True, eq=False)
class Format1:
    """The file holds the weights but none of the constants, which therefore must never change here."""

    arrays: Arrays
    names = Names([])

    def estimate(self, dry: Contents, fuel: Values, notes: Notes) -> Estimate:
        matrix, back = stacked([dry[part] for part in CONTENTS])
        given = Contents(zip(CONTENTS, matrix, strict=True))
        elemental, proximate = ~np.isnan(given["C"] + given["H"]), ~np.isnan(given["VM"] + given["FC"])
        ultimate = elemental & ~(np.isnan(given["O"]) & np.isnan(given["ash"]))
        full = self._complete(given)
        by_ch = self._evaluate("ch", self._complete(given.only(("C", "H", "N", "S", "Cl"))))
        by_ultimate, by_proximate = self._evaluate("ultimate", full), self._evaluate("proximate", given)
        by_ultimate[1] = np.minimum(by_ultimate[1], 0.95 * by_ch[1])
        by_ultimate[0] += np.where(proximate, 0.15 * _biomass_like(full) * (by_proximate[0] - by_ultimate[0]), 0)
        by_ultimate[1] = np.where(proximate, 0.99 * np.minimum(by_ultimate[1], by_proximate[1]), by_ultimate[1])
        value, margin, beyond = np.where(ultimate, by_ultimate, np.where(elemental, by_ch, by_proximate))

        outside = (beyond > 0) | (given["Cl"] > 2)
        margin, value = np.where(outside, margin * (1.1 + 4 * beyond), margin), np.maximum(value, 0)
        volatile = ~elemental & (given["FC"] / _combustible(given) < 4)  # starch, or polyethylene at 46.5 MJ/kg
        high = np.where(volatile, np.maximum(46.5 * _combustible(given), value + margin), value + margin)
        guessed = dict(zip("HO", self.arrays["elements"] @ np.array([given["VM"], given["FC"]]), strict=True))
        elements = [np.where(elemental, full[part], guessed.get(part, 0)) for part in "HON"]
        results = np.array([value, np.maximum(value - margin, 0), high, outside | volatile, *elements])
        value, low, high, outside, *elements = results[back]
        notes.remark(outside > 0, "The composition is beyond nearly all the fuels that the model was fitted to.")
        notes.refuse(np.isnan(value), "This model needs at least C and H, or two of ash, VM and FC.")
        return Estimate(value, low, high, outside > 0, Contents(dry | dict(zip("HON", elements, strict=True))), ZERO)

    def density(self, dry: Contents, fuel: Values) -> Values:
        return NAN

    def _complete(self, dry: Contents) -> Contents:
        """N, S and ash as is typical at that carbon content, then O or ash by difference."""
        carbon, *typical = self.arrays["typical"]
        room, full = np.maximum(100 - dry.total(ULTIMATE), 0), Contents(dry)
        for part, usual in zip(("N", "S", "ash"), typical, strict=True):
            guess = np.minimum(np.interp(dry["C"], carbon, usual), room)
            if part == "ash":
                guess = np.where(np.isnan(dry["O"]), guess, room)
            full[part] = np.where(np.isnan(dry[part]), guess, dry[part])
            room = room - np.isnan(dry[part]) * guess
        full["O"], full["ash"] = np.where(np.isnan(dry["O"]), room, dry["O"]), full["ash"] + np.fmax(dry["Cl"], 0)
        return full

    def _evaluate(self, name: str, fuel: Contents) -> Floats:
        """The value, the half-width and the relative distance beyond the domain."""
        saved = {key.partition(".")[2]: array for key, array in self.arrays.items() if key.startswith(f"{name}.")}
        heat = by_formula("Parikh" if name == "proximate" else "Channiwala–Parikh", fuel)
        features = np.array(_features(name, fuel, heat))[saved["column"]].T
        ramps = ((features - (saved["start"] + saved["end"]) / 2) / (saved["end"] - saved["start"])).clip(-0.5, 0.5)
        hidden = (ramps @ saved["hidden_weights"] + saved["hidden_bias"]).clip(0)
        correction, log_margin = (hidden @ saved["output_weights"] + saved["output_bias"]).T
        contents, (lowest, highest) = np.array([fuel[part] for part in _JUDGED_BY[name]]), saved["range"][:, :, None]
        beyond = (np.abs(contents - contents.clip(lowest, highest)) / (highest - lowest)).max(axis=0)
        trust = 1 if name == "proximate" else _biomass_like(fuel)
        return np.array([heat + trust * correction, np.exp(log_margin), np.minimum(beyond, 1)])


def _features(name: str, fuel: Contents, heat: Floats) -> list[Floats]:
    if name == "proximate":
        return [fuel["VM"], fuel["FC"], fuel["ash"], fuel["FC"] / _combustible(fuel)]
    carbon, hydrogen, *others = (fuel[part] for part in _JUDGED_BY["ultimate"])
    ash_free = [values / _combustible(fuel) for values in (carbon, hydrogen, fuel["O"], heat)]
    return [
        carbon,
        hydrogen,
        hydrogen / carbon,
        *others,
        *ash_free,
        heat / carbon,
        sum(others, carbon + hydrogen) - 100,
    ]


def _combustible(fuel: Contents) -> Floats:
    return np.asarray(np.maximum(1 - fuel["ash"] / 100, 0.01))


def _biomass_like(fuel: Contents) -> Floats:
    return np.asarray(np.interp(fuel["C"] / _combustible(fuel), (60, 68), (1, 0)))
