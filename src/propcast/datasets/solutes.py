"""Gases and vapours dissolved in ionic liquids, and CO2 in DESs and in the molecules that they are made of."""

from functools import cache

import numpy as np
import pandas as pd

from propcast.datasets import archive, thermoml, tidy
from propcast.datasets.cache import cached, code_version
from propcast.datasets.conversions import COMPONENTS, FRACTIONS
from propcast.datasets.dataset import Dataset, drop, read_sheet
from propcast.datasets.fetch import fetch, file_hash
from propcast.liquids.measurements import Measurements
from propcast.liquids.solutes.binding import sites_of
from propcast.liquids.sources.citations import UNREFERENCED
from propcast.materials.material import Component, Material, component, mixture
from propcast.materials.salts import WATER
from propcast.physics.curves import P_AMBIENT
from propcast.physics.solubility import CO2, Law
from propcast.properties import Property

IN_SALTS, IN_EUTECTICS = "il/CO2ModelData.xlsx", "des/co2_data.csv"
KEYS = ["des/co2_HBA_smiles.csv", "des/co2_HBD_smiles.csv"]
FILES = [thermoml.FILE, IN_SALTS, IN_EUTECTICS, *KEYS]
CHEN, MOHAN = f"{UNREFERENCED}CO2 in ionic liquids, by Chen et al.", f"{UNREFERENCED}CO2 in DESs, by Mohan et al."

_EQUILIBRIA = (
    "Mole fraction", "Mass fraction", "Molality, mol/kg", "Vapor or sublimation pressure, kPa",
    "Partial pressure, kPa", "Boiling temperature at pressure P, K",
)  # fmt: skip
# Past these, a vapour is the solvent rather than the solute, and a molecular solvent has a pressure of its own.
_MOST_DISSOLVED, _MOST_IN_MOLECULES, _HOTTEST_MOLECULES, _LEAST_P_OVER_MOLECULES = 0.9, 0.3, 345.0, 0.05
_FULL, _FULL_P, _FULL_T = 0.8, 0.3, 335.0  # an amine is this full above this pressure in MPa and below this T in K
# Chen's table draws some imidazoliums with two hydrogens too many, and one ammonium with a carbon too few.
_REDRAWN = {
    "CCN1C=C[NH+](C)C1": "CC[n+]1ccn(C)c1", "CCCCN1C=C[NH+](C)C1": "CCCC[n+]1ccn(C)c1",
    "CN1C=C[NH+](CCCO)C1": "C[n+]1ccn(CCCO)c1", "[NH3+]OCCO": "[NH3+]CCOCCO",
    "CN1C=C[NH+](CCC(F)(F)C(F)(F)C(F)(F)C(F)(F)F)C1": "C[n+]1ccn(CCC(F)(F)C(F)(F)C(F)(F)C(F)(F)F)c1",
}  # fmt: skip
# Mohan's table spells these otherwise than its keys do.
_SPELLINGS = {
    "l-menthol": "menthol", "diethylammoniumcl": "deacl", "1,2-pro": "1,2-propanediol", "oct": "octa",
}  # fmt: skip


def load() -> Dataset:
    """The shared columns, and for each row its `solute` and the name of the `law` that its value follows."""
    key = [
        *map(file_hash, FILES),
        code_version(
            "datasets/solutes.py", "datasets/thermoml.py", "liquids/solutes/binding.py", *archive.CODE, *tidy.CODE
        ),
    ]
    return cached("solutes", key, _load)


def measurements(property: Property) -> Measurements | None:
    """The measured values of one property of solutes, if there are any."""
    frame = load().frame
    rows = frame[frame["law"] == getattr(property.solute_law, "name", "")]
    return Measurements.from_frame(property, rows) if len(rows) else None


def _load() -> Dataset:
    dropped: dict[str, int] = {}
    frame = pd.concat([_equilibria(), _limits(), _chen(), _mohan()], ignore_index=True)
    frame = drop(frame, frame["material"] == "", tidy.UNREAD, dropped)
    frame = drop(frame, ~((frame["value"] > 0) & (frame["P"] > 0) & (frame["T"] > 0)), "zero or missing", dropped)
    concentrated = (frame["law"] == Law.ISOTHERM.name) & (frame["value"] > _MOST_DISSOLVED)
    frame = drop(frame, concentrated, "more solute than solvent by nine to one", dropped)
    keys = {written: material.key for written, material in zip(frame["material"], tidy.materials(frame), strict=True)}
    frame = frame.assign(material=frame["material"].map(keys))
    frame = drop(frame, _repeats(frame), "duplicate row", dropped)
    reason = "far less CO2 than its amine binds: probably not at equilibrium"
    return Dataset.from_files(frame.assign(set_aside=np.where(_unsaturated(frame), reason, "")), FILES, dropped)


def _unsaturated(frame: pd.DataFrame) -> pd.Series:
    """The series that stay short of one CO2 to two amine molecules, at a pressure at which their carbamate forms.

    These liquids turn to a gel as they take up the gas. Fluid solutions of the same amines are full below 1 bar.
    """

    def amines(material: Material) -> float:
        sites = [(sites_of(part.smiles), amount) for part, amount in material.species if not part.charge]
        return sum(amount * min(own.amines, 1) for own, amount in sites) * (not any(own.acids for own, _ in sites))

    rows = frame[(frame["solute"] == CO2) & (frame["law"] == Law.ISOTHERM.name)]
    capacity = pd.Series(map(cache(amines), tidy.materials(rows)), rows.index) / 2
    filled = (rows["value"] / (1 - rows["value"]) / capacity).where((rows["P"] > _FULL_P) & (rows["T"] < _FULL_T))
    return (filled.groupby([rows["material"], rows["lab"]]).transform("max") < _FULL).reindex(
        frame.index, fill_value=False
    )


def _repeats(frame: pd.DataFrame) -> pd.Series:
    """Rows that repeat an earlier one, to within a compiler's rounding."""
    repeated = pd.Series(False, frame.index)
    isotherms = frame[frame["law"] == Law.ISOTHERM.name]
    for _, rows in isotherms.groupby(["material", "solute"]):
        T, P, x = (rows[column].to_numpy() for column in ("T", "P", "value"))
        same = (abs(T[:, None] - T) < 0.11) & (abs(P[:, None] / P - 1) < 0.004) & (abs(x[:, None] / x - 1) < 0.01)
        repeated[rows.index] = np.tril(same, -1).any(axis=1)
    return repeated | frame.duplicated(["material", "solute", "law", "T", "P", "value"])


def _limits() -> pd.DataFrame:
    """Activity coefficients at infinite dilution and Henry constants, in pure salts."""
    found = _with_solute(thermoml.rows("Activity coefficient", "Henry's Law constant (mole fraction scale), kPa"))
    is_activity = found["quantity"] == "Activity coefficient"
    is_about_solute = found["about"].isin([0]) | (found["about"] == found["place"] + 1)
    # A chromatograph measures at infinite dilution, even where the archive states that of the gas and not the liquid.
    is_dilute = (found["x"] == 0) | (found["x"].isna() & (found["method"] == "Chromatography"))
    found = found[found["in_salt"] & is_about_solute & (~is_activity | is_dilute)]
    is_activity = is_activity[found.index]
    materials = found["c1"].where(found["place"] == 1, found["c2"])
    return _table(
        found.assign(P=P_AMBIENT), materials, found["value"].where(is_activity, found["value"] / 1000)
    ).assign(law=np.where(is_activity, Law.ACTIVITY.name, Law.HENRY.name))


def _equilibria() -> pd.DataFrame:
    """Liquids under a gas or a vapour: any solute in a pure salt, and CO2 in other liquids."""
    found = thermoml.rows(*_EQUILIBRIA)
    found = _with_solute(found[(found["phases"] == "Gas;Liquid") & found["x1"].notna()])
    mild = (found["x"] < _MOST_IN_MOLECULES) & (found["T"] < _HOTTEST_MOLECULES)
    mild &= found["P"] > _LEAST_P_OVER_MOLECULES
    found = found[(found["in_salt"] | ((found["solute"] == CO2) & mild)) & found["x"].between(0, 1, "neither")]
    columns = (found[names].to_numpy().tolist() for names in (COMPONENTS, FRACTIONS, "place"))
    materials = [
        _solvent(tuple((c, round(x[j] / (1 - x[place]), 3)) for j, c in enumerate(parts) if c and j != place))
        for parts, x, place in zip(*columns, strict=True)
    ]
    found = found.assign(material=materials).query("material != ''")
    return _table(found, found["material"], found["x"]).assign(law=Law.ISOTHERM.name)


def _with_solute(found: pd.DataFrame) -> pd.DataFrame:
    """The rows of one molecule in an organic salt, or of CO2 in anything, with the `solute`, its `place` and `x`."""
    found = found[((found[COMPONENTS] != "").sum(axis=1) == found["size"]) & (found["size"] > 1)]
    parts = found[COMPONENTS]
    is_molecule = parts.map(cache(lambda smiles: bool(smiles) and "." not in smiles)).to_numpy(bool)
    is_salt = parts.map(cache(lambda smiles: bool(smiles) and component(smiles).is_organic_salt)).to_numpy(bool)
    is_co2 = (parts == CO2).to_numpy()
    in_salt = (found["size"] == 2) & is_salt.any(axis=1) & is_molecule.any(axis=1)
    place, each = np.where(in_salt, is_molecule.argmax(axis=1), is_co2.argmax(axis=1)), np.arange(len(found))
    solute = [component(smiles).flat_smiles if smiles else "" for smiles in parts.to_numpy()[each, place]]
    found = found.assign(place=place, in_salt=in_salt, solute=solute, x=found[FRACTIONS].to_numpy()[each, place])
    return found[in_salt | is_co2.any(axis=1)]


@cache
def _solvent(amounts: tuple[tuple[str, float], ...]) -> str:
    """The liquid without its solute; or "" if it is a salt-free solution in water, or holds what no DES would."""
    parts = {component(smiles): x for smiles, x in amounts if x > 0}
    aqueous = len(parts) > 1 and component(WATER) in parts and not any(part.is_salt for part in parts)
    if aqueous or not all(part.is_organic_salt or _is_polar(part) for part in parts):
        return ""
    return tidy.unrounded(mixture(parts, parts.values())).smiles


def _is_polar(part: Component) -> bool:
    elements = part.species[0][0].elements
    return part.smiles == WATER or (
        not part.is_salt and "C" in elements and bool(elements & {"N", "O"}) and part.molar_mass > 59
    )


def _table(found: pd.DataFrame, materials: pd.Series, value: pd.Series) -> pd.DataFrame:
    table = tidy.table(materials, value, found["series"], "thermoml", lab=found["doi"], T=found["T"], P=found["P"])
    return table.assign(solute=found["solute"])


def _chen() -> pd.DataFrame:
    raw = read_sheet(IN_SALTS)
    drawn = [
        salt.smiles.split(".") if salt and salt.is_salt else [] for salt in map(tidy.compound, raw["Canonical SMILES"])
    ]
    salts = [component(".".join(_REDRAWN.get(ion, ion) for ion in ions)).smiles if ions else "" for ions in drawn]
    table = tidy.table(salts, raw["Mole"], CHEN, "chen", T=raw["T"], P=raw["P"] / 1000)
    return table.assign(solute=CO2, law=Law.ISOTHERM.name)


def _mohan() -> pd.DataFrame:
    raw = pd.read_csv(fetch(IN_EUTECTICS))
    acceptors, donors = (
        {_plain(name): row["SMILES"] for _, row in pd.read_csv(fetch(key)).iterrows() for name in row.iloc[:2]}
        for key in KEYS
    )

    @cache
    def material(label: str) -> str:
        names, _, ratio = label.removesuffix(")").rpartition("(")
        for cut in (place for place, letter in enumerate(names) if letter == "-"):
            first, second = acceptors.get(_plain(names[:cut])), donors.get(_plain(names[cut + 1 :]))
            if first and second:
                return mixture([component(first), component(second)], map(float, ratio.split(":"))).smiles
        return ""

    x, conditions = np.exp(raw["ln(x)-experimental"]), {"T": raw["T (K)"], "P": raw["P (kPa)"] / 1000}
    table = tidy.table(raw["DES"].map(material), x, MOHAN, "mohan", **conditions)
    return table.assign(solute=CO2, law=Law.ISOTHERM.name)


def _plain(name: str) -> str:
    plain = name.lower().translate(str.maketrans("", "", "[] "))
    return _SPELLINGS.get(plain, plain)
