"""A small synthetic table for trying `train`, `compare` and `tune`. Nothing in it was measured."""

import numpy as np
import pandas as pd

LIQUIDS = 40
TEMPERATURES = np.linspace(293.15, 353.15, 7)


def example_table() -> pd.DataFrame:
    """Viscosities of 40 made-up liquids at seven temperatures.

    Each liquid follows a VFT curve set by its two descriptors, times a factor of its own (8 %) that no model can
    foresee, with 1 % noise. As in real data, a model therefore scores better on random rows than on new liquids.
    """
    random = np.random.RandomState(0)  # this generator's stream is the same in every release of NumPy
    each = len(TEMPERATURES)
    mass = random.uniform(180, 520, LIQUIDS).round(1).repeat(each)
    polarity = random.uniform(0.1, 0.9, LIQUIDS).round(2).repeat(each)
    quirk = random.normal(0, 0.08, LIQUIDS).repeat(each)
    T = np.tile(TEMPERATURES, LIQUIDS).round(2)
    log_viscosity = -1.8 + (480 + 0.6 * mass + 260 * polarity**2) / (T - 165) + quirk + random.normal(0, 0.01, len(T))
    return pd.DataFrame(
        {
            "material": np.repeat([f"synthetic-{number + 1:02}" for number in range(LIQUIDS)], each),
            "molar mass (g/mol)": mass,
            "polarity": polarity,
            "T (K)": T,
            "viscosity (mPa s)": np.exp(log_viscosity).round(2),
        }
    )
