"""The five correlations that the paper on the speed of sound compares its models with."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from propcast import datasets
from propcast.arrays import Floats
from propcast.liquids.predict import predict
from propcast.physics import sound
from propcast.prediction import MEASURED
from propcast.studies import descriptors


class Refits(NamedTuple):
    """The constants of the two correlations whose published ones could not be found."""

    hekayati: list[float]
    haghbakhsh: dict[str, float]

    def table(self) -> pd.DataFrame:
        rows = {("Hekayati refit", name): value for name, value in zip("abc", self.hekayati, strict=True)}
        rows |= {("Haghbakhsh refit", name): value for name, value in self.haghbakhsh.items()}
        return pd.Series(rows, name="Value").rename_axis(["Correlation", "Constant"]).to_frame()


def refit() -> Refits:
    """Fit both to ionic liquids; Hekayati's where σ and ρ were measured at the same temperature."""
    salts, sigma, rho = map(_at_ambient, ("speed-of-sound", "surface-tension", "density"))
    known = pd.concat([sigma, rho, salts], axis=1, join="inner")
    rows = salts.reset_index()
    atoms = descriptors.per_row(rows, descriptors.atoms)
    return Refits(sound.fit_hekayati(*known.to_numpy().T), sound.fit_haghbakhsh(rows["T"], dict(atoms.items()), salts))


def _at_ambient(property: str) -> pd.Series:
    """The labs' median for each salt and whole kelvin."""
    frame = datasets.load(f"il-{property}").frame.query("P < 0.2 and set_aside == ''")
    return frame.groupby(["material", frame["T"].round()])["value"].median()


def surface_tension_and_density(frame: pd.DataFrame) -> pd.DataFrame:
    """From propcast's models, which follow the measurements where there are any. `measured` says where both do."""
    found = {
        name: predict(frame["material"].to_numpy(), name, frame["T"].to_numpy(), errors="note")
        for name in ("surface_tension", "density")
    }
    measured = np.all([result.status == MEASURED for result in found.values()], axis=0)
    return pd.DataFrame({name: result.value for name, result in found.items()} | {"measured": measured}, frame.index)


def correlations(frame: pd.DataFrame, refits: Refits) -> dict[str, Floats]:
    """Each correlation's speed of sound, for rows with a material, T, M, Vc, omega, surface_tension and density."""
    sigma, rho, atoms = frame["surface_tension"], frame["density"], descriptors.per_row(frame, descriptors.atoms)
    speeds = {
        "Peyrovedin": sound.peyrovedin(frame["T"], frame["M"], frame["Vc"], frame["omega"]),
        "Haghbakhsh refit": sound.haghbakhsh_refit(frame["T"], dict(atoms.items()), refits.haghbakhsh),
        "Hekayati refit": sound.hekayati_refit(sigma, rho, refits.hekayati),
        "Gardas–Coutinho": sound.gardas_coutinho(sigma, rho),
        "Singh–Singh": sound.singh_singh(sigma, rho),
    }
    return {name: np.asarray(speed) for name, speed in speeds.items()}
