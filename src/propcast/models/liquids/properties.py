"""The liquid properties. Each is a declaration; one engine fits and predicts them all."""

from dataclasses import dataclass

from propcast.errors import InputError
from propcast.models.liquids.curve_fit import Scatter
from propcast.models.liquids.forms import Form

KIND_NAMES = {"il": "ionic liquids", "des": "deep eutectic solvents"}


@dataclass(frozen=True)
class Property:
    """`plausible` bounds what any liquid could show. `logarithmic` properties span decades."""

    name: str
    unit: str
    plausible: tuple[float, float]
    form: Form
    scatter: Scatter
    logarithmic: bool = False
    needs_ions: bool = False
    needs_dry: bool = False
    kinds: tuple[str, ...] = ("il", "des")

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")


# In a Form: the signs with T and P, then the usual parameters and their ranges.
_DECLARED = [
    Property(
        "viscosity", "mPa·s", (0.1, 1e9),
        Form(
            -1, +1, (4.6, 2.7, 0.35, 0.1, 1.2), (2.0, 0.4, 0.25, 0.3, 0.5),
            vft=True, stiffness=800, heating=1.1, limit=-2.5, water=(-0.4265, 1.765, 0.09),
        ),
        Scatter(0.015, 0.06, 0.3), logarithmic=True,
    ),
    Property(
        "density", "kg/m³", (500, 3500),
        Form(-1, +1, (7.1, -1.65, 0.0, -3.0, 0), (0.3, 0.2, 0.15, 0.3, 1), stiffness=200, heating=0.9),
        Scatter(0.0002, 0.002, 0.008),
    ),
    Property(
        "speed_of_sound", "m/s", (400, 4000),
        Form(-1, +1, (7.35, -0.65, 0.0, -1.6, 0), (0.3, 0.35, 0.3, 0.3, 1), stiffness=170, heating=1.0),
        Scatter(0.0005, 0.003, 0.03),
    ),
    Property(
        "surface_tension", "mN/m", (8, 150),
        Form(-1, 0, (3.6, -0.6, 0.15, 0.0, 0), (0.5, 0.5, 0.15, 1.0, 1)),
        Scatter(0.003, 0.025, 0.1),
    ),
    Property(
        "melting_point", "K", (130, 700),
        Form(0, 0, (5.8, 0.0, 0.0, 0.0, 0), (0.3, 1.0, 1.0, 1.0, 1)),
        Scatter(0.005, 0.01, 1.0), needs_dry=True,
    ),
    Property(
        "heat_capacity", "J/(mol·K)", (40, 5000),
        Form(+1, 0, (6.0, -0.9, 0.0, 0.0, 0), (1.0, 0.5, 0.3, 1.0, 1)),
        Scatter(0.003, 0.02, 0.1),
    ),
    Property(
        "electrical_conductivity", "S/m", (1e-9, 100),
        Form(
            +1, -1, (-1.2, 2.5, 0.35, 0.0, 0), (2.5, 0.45, 0.25, 0.3, 1),
            vft=True, stiffness=800, heating=1.1, limit=4.6,
        ),
        Scatter(0.015, 0.07, 0.5), logarithmic=True, needs_ions=True,
    ),
    Property(
        "thermal_conductivity", "W/(m·K)", (0.03, 1.0),
        Form(-1, +1, (-1.9, -2.2, 0.0, -2.0, 0), (0.4, 0.7, 0.1, 0.3, 1)),
        Scatter(0.004, 0.012, 0.08), kinds=("il",),
    ),
    Property(
        "refractive_index", "1", (1.2, 2.2),
        Form(-1, 0, (0.38, -2.8, 0.0, 0.0, 0), (0.06, 0.3, 0.1, 1.0, 1)),
        Scatter(0.0001, 0.0008, 0.005),
    ),
]  # fmt: skip
PROPERTIES = {declared.name: declared for declared in _DECLARED}


def find_property(name: str) -> Property:
    """The property of this name, in any case and with spaces or hyphens for underscores.

    >>> find_property("Speed of sound").unit
    'm/s'
    """
    key = str(name).strip().lower().replace(" ", "_").replace("-", "_")
    if key not in PROPERTIES:
        raise InputError(
            f"There is no liquid property {name!r}. Choose from: {', '.join(PROPERTIES)}. "
            "Those that follow from them are on one liquid's whole sheet."
        )
    return PROPERTIES[key]
