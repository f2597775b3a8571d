"""Until its callers use `read_measurements`."""

from typing import Any

import numpy as np

from propcast.liquids.reading.measurements import measurement_roles, read_measurements
from propcast.materials.material import Material

MEASURED_ROLES = measurement_roles()


def read_measured(source: Any, material: Material, property: str | None = None) -> dict[str, dict[str, Any]]:
    found = read_measurements(source, property, material)
    same = {name: m[np.abs(m.state.x - material.mole_fractions).max(axis=1) < 1e-3] for name, m in found.items()}
    return {name: {"T": m.state.T, "P": m.state.P, "value": m.value} for name, m in same.items()}
