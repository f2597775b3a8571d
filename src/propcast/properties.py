"""The liquid properties. All that is particular to one is in its declaration; nothing else tests its name."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from propcast.errors import InputError
from propcast.physics import mixing
from propcast.physics.curves import Form
from propcast.physics.mixing import Mixing
from propcast.physics.solubility import Law

KIND_NAMES = {"il": "ionic liquids", "des": "mixtures"}


@dataclass(frozen=True)
class Scatter:
    """Usual errors in ln y: of a point within its series, of a laboratory's level, and of its slope against ln T.

    `freedom` is that of the Student-t errors of a liquid's level about what its structure gives: the lower, the more
    blunders are expected.
    """

    point: float
    lab: float
    tilt: float
    freedom: float = 3.0


@dataclass(frozen=True)
class Property:
    """One property of liquids.

    - `plausible` bounds what any liquid could show; public values outside `usual` are taken for slips.
    - `form` is its curve in T and P, and `mixing` its rule in composition. Its model also sees the curve of the
      property that it is `informed_by`.
    - `headers` are its other names in a table, and `symbols` mean it only beside a unit of its kind.
    - `thermoml` gives the factor from each of ThermoML's names to `unit`, and `thermoml_solid` the solid that stands
      beside the liquid in a transition.
    - `rounding` is how far two compilers' copies of one value can differ, as a share of it. `digits` are shown.
    - One with a `wavelength` (nm) holds at that alone. A molar one may also be given `per_mass`, in that unit.
    - A `logarithmic` one spans decades, a `transport` property means nothing in a glass, and a `caveat` goes with
      every value.
    - One with a `solute_law` is of a solute in the liquid, which is expected to be a gas if it is `of_gas`.
    """

    name: str
    unit: str
    plausible: tuple[float, float]
    form: Form
    scatter: Scatter
    mixing: Mixing | None = None
    informed_by: "Property | None" = None
    usual: tuple[float, float] | None = None
    headers: tuple[str, ...] = ()
    symbols: tuple[str, ...] = ()
    thermoml: Mapping[str, float] = field(default_factory=dict, hash=False)
    thermoml_solid: str = ""
    rounding: float = 1e-4
    digits: int = 4
    wavelength: float | None = None
    per_mass: str | None = None
    logarithmic: bool = False
    needs_ions: bool = False
    needs_dry: bool = False
    transport: bool = False
    solute_law: Law | None = None
    of_gas: bool = False
    caveat: str = ""

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")

    @property
    def with_solute(self) -> bool:
        return self.solute_law is not None

    @property
    def scalar(self) -> bool:
        """Whether a liquid has one value of it, whatever T and P."""
        return not self.form.with_T


PROPERTIES: dict[str, Property] = {}


def declare(property: Property) -> Property:
    """Make a property known to every reader, model and front end."""
    PROPERTIES[property.name] = property
    return property


def property_key(name: str) -> str:
    """A property's name as it is declared, from any case and with spaces or hyphens for underscores."""
    return str(name).strip().lower().replace(" ", "_").replace("-", "_")


def find_property(name: str) -> Property:
    """The property of this name, however it is typed.

    >>> find_property("Speed of sound").unit
    'm/s'
    """
    key = property_key(name)
    if key not in PROPERTIES:
        raise InputError(
            f"There is no liquid property {name!r}. Choose from: {', '.join(PROPERTIES)}. "
            "Those that follow from them are on one liquid's whole sheet."
        )
    return PROPERTIES[key]


def is_scalar(name: str) -> bool:
    """Whether a result's property is a declared one that has one value for a liquid."""
    return name in PROPERTIES and PROPERTIES[name].scalar


# fmt: off
VISCOSITY = declare(Property(
    "viscosity", "mPa·s", plausible=(0.1, 1e9), usual=(0.9, 1e5), logarithmic=True, rounding=5e-3,
    transport=True,
    form=Form(
        with_T=-1, with_P=+1, typical=(4.6, 2.7, 0.35, 0.1, 1.2), spread=(2.0, 0.4, 0.25, 0.3, 0.5),
        vft=True, stiffness=800, heating=1.1, limit=-2.5,
    ),
    scatter=Scatter(point=0.015, lab=0.06, tilt=0.3), mixing=mixing.ARRHENIUS,
    headers=("dynamic viscosity", "visc", "viskosität", "η", "eta", "μ", "mu"),
    thermoml={"Viscosity, Pa*s": 1000.0},
))
DENSITY = declare(Property(
    "density", "kg/m³", plausible=(500, 3500),
    form=Form(
        with_T=-1, with_P=+1, typical=(7.1, -1.65, 0.0, -3.0, 0), spread=(0.3, 0.2, 0.15, 0.3, 1),
        stiffness=200, heating=0.9,
    ),
    scatter=Scatter(point=0.0002, lab=0.002, tilt=0.008), mixing=mixing.ADDITIVE_VOLUMES,
    headers=("specific density", "mass density", "dichte", "ρ", "rho"), symbols=("d",),
    thermoml={"Mass density, kg/m3": 1.0},
))
SPEED_OF_SOUND = declare(Property(
    "speed_of_sound", "m/s", plausible=(400, 4000), usual=(400, 3500),
    form=Form(
        with_T=-1, with_P=+1, typical=(7.35, -0.65, 0.0, -1.6, 0), spread=(0.3, 0.35, 0.3, 0.3, 1),
        stiffness=170, heating=1.0,
    ),
    scatter=Scatter(point=0.0005, lab=0.003, tilt=0.03, freedom=6), mixing=mixing.LINEAR_BY_MASS,
    headers=("sound speed", "sound velocity", "ultrasonic velocity"), symbols=("u", "c", "w", "v"),
    thermoml={"Speed of sound, m/s": 1.0},
))
SURFACE_TENSION = declare(Property(
    "surface_tension", "mN/m", plausible=(8, 150), usual=(5, 150), rounding=2e-3,
    form=Form(with_T=-1, with_P=0, typical=(3.6, -0.6, 0.15, 0.0, 0), spread=(0.5, 0.5, 0.15, 1.0, 1)),
    scatter=Scatter(point=0.003, lab=0.025, tilt=0.1, freedom=6), mixing=mixing.SURFACE_ENRICHMENT,
    headers=("surface tension liquid-gas",), symbols=("σ", "sigma", "γ", "gamma", "st"),
    thermoml={"Surface tension liquid-gas, N/m": 1000.0},
))
MELTING_POINT = declare(Property(
    "melting_point", "K", plausible=(130, 700), usual=(120, 700), rounding=1e-3, needs_dry=True,
    form=Form(with_T=0, with_P=0, typical=(5.8, 0.0, 0.0, 0.0, 0), spread=(0.3, 1.0, 1.0, 1.0, 1)),
    scatter=Scatter(point=0.005, lab=0.01, tilt=1.0, freedom=6),
    headers=("melting temperature", "normal melting temperature", "tm", "mp", "tfus"),
    thermoml={
        "Normal melting temperature, K": 1.0, "Triple point temperature, K": 1.0,
        "Solid-liquid equilibrium temperature, K": 1.0,
    },
    thermoml_solid="Crystal",
))
HEAT_CAPACITY = declare(Property(
    "heat_capacity", "J/(mol·K)", plausible=(40, 5000), usual=(30, 3000), per_mass="J/(kg·K)",
    form=Form(with_T=+1, with_P=0, typical=(6.0, -0.9, 0.0, 0.0, 0), spread=(1.0, 0.5, 0.3, 1.0, 1)),
    scatter=Scatter(point=0.003, lab=0.02, tilt=0.1), mixing=mixing.KOPP, rounding=2e-3,
    headers=(
        "molar heat capacity", "heat capacity at constant pressure", "specific heat", "specific heat capacity",
        "cp", "cpm",
    ),
    thermoml={
        "Molar heat capacity at constant pressure, J/K/mol": 1.0,
        "Molar heat capacity at saturation pressure, J/K/mol": 1.0,
    },
))
ELECTRICAL_CONDUCTIVITY = declare(Property(
    "electrical_conductivity", "S/m", plausible=(1e-9, 100), usual=(1e-6, 15), logarithmic=True, rounding=5e-3,
    needs_ions=True, transport=True, informed_by=VISCOSITY,
    form=Form(
        with_T=+1, with_P=-1, typical=(-1.2, 2.5, 0.35, 0.0, 0), spread=(2.5, 0.45, 0.25, 0.3, 1),
        vft=True, stiffness=800, heating=1.1, limit=4.6,
    ),
    scatter=Scatter(point=0.015, lab=0.07, tilt=0.5, freedom=6), mixing=mixing.WALDEN,
    headers=("ionic conductivity", "electric conductivity"), symbols=("conductivity", "σ", "sigma", "κ", "kappa", "k"),
    thermoml={"Electrical conductivity, S/m": 1.0},
))
THERMAL_CONDUCTIVITY = declare(Property(
    "thermal_conductivity", "W/(m·K)", plausible=(0.03, 1.0),
    form=Form(with_T=-1, with_P=+1, typical=(-1.9, -2.2, 0.0, -2.0, 0), spread=(0.4, 0.7, 0.1, 0.3, 1)),
    scatter=Scatter(point=0.004, lab=0.012, tilt=0.08), mixing=mixing.FILIPPOV,
    symbols=("conductivity", "λ", "lambda", "κ", "kappa", "k"),
    thermoml={"Thermal conductivity, W/m/K": 1.0},
))
REFRACTIVE_INDEX = declare(Property(
    "refractive_index", "1", plausible=(1.2, 2.2), usual=(1.2, 2.0), wavelength=589.3, digits=5,
    form=Form(with_T=-1, with_P=0, typical=(0.38, -2.8, 0.0, 0.0, 0), spread=(0.06, 0.3, 0.1, 1.0, 1)),
    scatter=Scatter(point=0.0001, lab=0.0008, tilt=0.005), mixing=mixing.ARAGO_BIOT,
    headers=("refraction index", "index of refraction", "nd", "ri"), symbols=("n",),
    thermoml={"Refractive index (Na D-line)": 1.0},
))
GLASS_TRANSITION = declare(Property(
    "glass_transition", "K", plausible=(100, 420), rounding=1e-3,
    form=Form(with_T=0, with_P=0, typical=(5.35, 0.0, 0.0, 0.0, 0), spread=(0.15, 1.0, 1.0, 1.0, 1)),
    scatter=Scatter(point=0.005, lab=0.012, tilt=1.0),
    headers=("glass transition temperature", "glass temperature", "tg"),
    thermoml={"Triple point temperature, K": 1.0}, thermoml_solid="Glass",
))
DECOMPOSITION_TEMPERATURE = declare(Property(
    "decomposition_temperature", "K", plausible=(300, 850), rounding=1e-3,
    form=Form(with_T=0, with_P=0, typical=(6.3, 0.0, 0.0, 0.0, 0), spread=(0.2, 1.0, 1.0, 1.0, 1)),
    scatter=Scatter(point=0.01, lab=0.025, tilt=1.0),
    headers=("decomposition", "thermal decomposition temperature", "onset temperature", "td", "tdec", "tonset"),
    caveat="the onset in a fast scan, which lies well above the limit for long use, often by 100 K or more",
))
CYTOTOXICITY = declare(Property(
    "cytotoxicity", "µmol/L", plausible=(1e-3, 1e7), logarithmic=True, rounding=2e-2, digits=2,
    form=Form(with_T=0, with_P=0, typical=(6.5, 0.0, 0.0, 0.0, 0), spread=(3.0, 1.0, 1.0, 1.0, 1)),
    scatter=Scatter(point=0.1, lab=0.25, tilt=1.0),
    headers=("ec50", "ipc-81", "ipc-81 ec50"),
    caveat="the EC50 for IPC-81 cells: the lower, the more toxic",
))
# A solute has an isotherm and no curve of its own, so these forms only say what each property varies with.
_NO_CURVE: dict[str, Any] = {"typical": (0, 0, 0, 0, 0), "spread": (1, 1, 1, 1, 1)}
GAS_SOLUBILITY = declare(Property(
    "gas_solubility", "mol/mol", plausible=(1e-12, 1), logarithmic=True, digits=3, solute_law=Law.ISOTHERM, of_gas=True,
    form=Form(with_T=-1, with_P=+1, **_NO_CURVE), scatter=Scatter(point=0.03, lab=0.08, tilt=0.5),
    headers=("solubility", "mole fraction solubility", "x gas"),
))
HENRY_CONSTANT = declare(Property(
    "henry_constant", "MPa", plausible=(1e-9, 1e5), logarithmic=True, digits=3, solute_law=Law.HENRY, of_gas=True,
    form=Form(with_T=+1, with_P=0, **_NO_CURVE), scatter=Scatter(point=0.02, lab=0.08, tilt=0.5),
    headers=("henry", "henrys constant", "henrys law constant", "henry coefficient"), symbols=("h", "kh"),
))
ACTIVITY_COEFFICIENT = declare(Property(
    "activity_coefficient", "1", plausible=(1e-4, 1e6), logarithmic=True, digits=3, solute_law=Law.ACTIVITY,
    form=Form(with_T=-1, with_P=0, **_NO_CURVE), scatter=Scatter(point=0.02, lab=0.08, tilt=0.5),
    headers=("activity coefficient at infinite dilution", "limiting activity coefficient", "idac", "gamma inf", "γ∞"),
))
SELECTIVITY = declare(Property(
    "selectivity", "1", plausible=(1e-9, 1e9), logarithmic=True, digits=3, solute_law=Law.SELECTIVITY, of_gas=True,
    form=Form(with_T=-1, with_P=0, **_NO_CURVE), scatter=Scatter(point=0.03, lab=0.1, tilt=0.5),
))
# fmt: on
