"""The heating-value model: a published formula, a learned correction and a learned interval for each input set."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from propcast.arrays import Floats, Mask
from propcast.fuels.inputs import INPUT_SETS, biomass_like, combustible, complete
from propcast.fuels.network import Network
from propcast.fuels.notes import Notes
from propcast.fuels.sums import Contents
from propcast.model_file import SHIPPED, Arrays, read_model, write_model
from propcast.prediction import Prediction
from propcast.saving import FilePath

FILE_NAME = "hhv.propcast"
BOTH = "both analyses"

# With both analyses, the proximate one gets this weight; from 0.1 to 0.2 it lowers the held-out error by 1 %.
PROXIMATE_WEIGHT = 0.15
BOTH_NARROWER, ULTIMATE_NARROWER = 0.99, 0.95
# Outside the domain an interval is wider by the first factor, and by the second times the relative distance.
WIDER_OUTSIDE = (1.1, 4.0)
MOST_CHLORINE = 2.0  # wt %; the data do not report chlorine
# Fixed carbon in wt % of the ash-free fuel. Below the first, starch cannot be told from polyethylene, whose
# heating value in MJ/kg follows; above the second, char cannot be told from coal.
ALL_VOLATILE, MUCH_FIXED, POLYETHYLENE = 4.0, 40.0, 46.5


class Estimate(NamedTuple):
    """The HHV of dry fuels, and the ultimate analysis with its gaps filled, which the LHV needs."""

    value: Floats
    low: Floats
    high: Floats
    outside: Mask
    inputs: NDArray[Any]
    elements: Contents


@dataclass(frozen=True, eq=False)
class FuelModel:
    """Each network gives a correction in MJ/kg and the log of the interval's half-width.

    `ranges` holds the lowest and highest content of each part of an input set. `typical` is for `complete`, and
    `elements` gives H and O as linear functions of VM and FC.
    """

    header: Mapping[str, Any]
    networks: Mapping[str, Network]
    ranges: Mapping[str, Floats]
    typical: Floats
    elements: Floats

    def estimate(self, dry: Contents, notes: Notes) -> Estimate:
        """Estimate each dry analysis from as much of it as there is."""
        elemental, proximate = ~np.isnan(dry["C"] + dry["H"]), ~np.isnan(dry["VM"] + dry["FC"])
        ultimate = elemental & ~(np.isnan(dry["O"]) & np.isnan(dry["ash"]))
        full = complete(dry, self.typical)
        by_ch = self._evaluate("ch", complete(dry | _unknown(dry, "O", "ash"), self.typical), elemental)
        by_ultimate, by_proximate = (
            self._evaluate("ultimate", full, ultimate),
            self._evaluate("proximate", dry, proximate),
        )
        # More input never widens the interval.
        by_ultimate[1] = np.minimum(by_ultimate[1], ULTIMATE_NARROWER * by_ch[1])
        both = ultimate & proximate
        by_ultimate[0] += np.where(both, PROXIMATE_WEIGHT * biomass_like(full) * (by_proximate[0] - by_ultimate[0]), 0)
        by_ultimate[1] = np.where(both, BOTH_NARROWER * np.minimum(by_ultimate[1], by_proximate[1]), by_ultimate[1])
        value, spread, beyond = np.where(ultimate, by_ultimate, np.where(elemental, by_ch, by_proximate))

        chlorinated = dry["Cl"] > MOST_CHLORINE
        notes.remark(beyond > 0, "The composition is beyond nearly all the fuels that the model was fitted to.")
        notes.remark(chlorinated, "The model has no data on chlorine, and takes it to give no heat.")
        outside = (beyond > 0) | chlorinated
        spread = np.where(outside, spread * (WIDER_OUTSIDE[0] + WIDER_OUTSIDE[1] * beyond), spread)
        value = np.maximum(value, 0)

        fixed = np.where(elemental, np.nan, dry["FC"] / combustible(dry))
        volatile = fixed < ALL_VOLATILE
        notes.remark(volatile, "With so little fixed carbon it may be a plastic or an oil: give C and H to tell.")
        notes.remark(fixed > MUCH_FIXED, "A proximate analysis cannot tell coal from char: give C and H to tell.")
        high = np.where(volatile, np.maximum(POLYETHYLENE * combustible(dry), value + spread), value + spread)

        guessed = dict(zip("HO", self.elements @ np.array([dry["VM"], dry["FC"]]), strict=True))
        elements = full | {part: np.where(elemental, full[part], guessed.get(part, 0)) for part in "HON"}
        labels = [*(INPUT_SETS[name].label for name in ("proximate", "ch", "ultimate")), BOTH]
        inputs = np.array(labels, dtype=object)[elemental.astype(int) + ultimate + both]
        return Estimate(value, np.maximum(value - spread, 0), high, outside | volatile, inputs, elements)

    def _evaluate(self, name: str, fuel: Contents, rows: Mask) -> Floats:
        """The value, the half-width and the relative distance beyond the domain; NaN outside `rows`."""
        inputs, (lowest, highest) = INPUT_SETS[name], self.ranges[name][:, :, None]
        fuel = {part: values[rows] for part, values in fuel.items()}
        correction, log_spread = self.networks[name](inputs.features(fuel)).T
        contents = np.array([fuel[part] for part in inputs.parts])
        beyond = (np.abs(contents - contents.clip(lowest, highest)) / (highest - lowest)).max(axis=0)
        results = np.full((3, len(rows)), np.nan)
        results[:, rows] = inputs.value(fuel, correction), np.exp(log_spread), np.minimum(beyond, 1)
        return results

    def predict(self, table: Any) -> Prediction:
        """The HHV of each row of a table of analyses."""
        from propcast.fuels.table import predict_fuel_table

        return predict_fuel_table(table, model=self)[0][0]

    def save(self, path: FilePath) -> None:
        arrays = {"typical": self.typical, "elements": self.elements}
        for name, network in self.networks.items():
            arrays |= {f"{name}.{field}": array for field, array in network._asdict().items()}
            arrays[f"{name}.range"] = self.ranges[name]
        write_model(path, "fuel", self.header, arrays)


def _unknown(dry: Contents, *parts: str) -> dict[str, Floats]:
    return dict.fromkeys(parts, np.full_like(dry["C"], np.nan))


def restore(header: Mapping[str, Any], arrays: Arrays) -> FuelModel:
    networks = {name: Network(*(arrays[f"{name}.{field}"] for field in Network._fields)) for name in INPUT_SETS}
    ranges = {name: arrays[f"{name}.range"] for name in INPUT_SETS}
    return FuelModel(header, networks, ranges, arrays["typical"], arrays["elements"])


@cache
def shipped() -> FuelModel:
    """The model that comes with propcast."""
    return read_model(SHIPPED / FILE_NAME, restore)
