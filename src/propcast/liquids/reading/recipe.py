"""From the names and amounts in a table's rows to systems and mole fractions.

Each name is resolved once and each combination of names is ordered once. The rest is arithmetic on whole columns.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from propcast.arrays import Floats, Indices, Mask, Texts
from propcast.errors import InputError
from propcast.liquids.reading.amounts import Basis
from propcast.materials.material import Material, in_order
from propcast.materials.resolver import read_material, read_part
from propcast.materials.system import System
from propcast.tables.reasons import first_reason, no_reasons

PRINTED = 0.006  # how far a fraction printed with two decimals can be from the true one


@dataclass(frozen=True, eq=False)
class Addition:
    """Something mixed into the liquid: per row its name and its amount, as a share of the whole or in mol/kg.

    The amount is that of the liquid itself if `of_liquid`. One that comes `on_top` adds to what the liquid holds of
    the substance already; any other must agree with that. `column` is what messages call it.
    """

    names: Texts
    amount: Floats
    basis: Basis
    column: str
    of_liquid: bool = False
    on_top: bool = False


@dataclass(frozen=True, eq=False)
class Recipe:
    """Per row: the `names` of the liquid or its components, their `shares`, and the reason if these cannot be told."""

    names: Sequence[Texts]
    shares: Sequence[Floats]
    by_mass: Mask
    reasons: Texts
    additions: Sequence[Addition] = ()

    @classmethod
    def of(cls, names: Texts, reasons: Texts | None = None) -> "Recipe":
        """One name a row."""
        count = len(names)
        return cls([names], [np.ones(count)], np.zeros(count, bool), no_reasons(count) if reasons is None else reasons)


@dataclass(frozen=True, eq=False)
class Compositions:
    """Row i is `systems[system[i]]` at the mole fractions `x[i]`. One with a reason has the system -1."""

    systems: Sequence[System]
    system: Indices
    x: Floats
    reasons: Texts

    @cached_property
    def smiles(self) -> Texts:
        """The component that each of `x` is of, or ""."""
        return self._of_components("smiles", "").astype(object)[self.system]

    @cached_property
    def molar_mass(self) -> Floats:
        """In g/mol, averaged over the components."""
        return self._masses.sum(axis=1)

    @cached_property
    def w(self) -> Floats:
        """The mass fractions."""
        return self._masses / np.maximum(self.molar_mass, 1e-300)[:, None]

    @cached_property
    def _masses(self) -> Floats:
        return self.x * self._of_components("molar_mass", 0.0).astype(float)[self.system]

    def share_of(self, smiles: Texts | str, basis: Basis | None = Basis.MOLE) -> Floats:
        """The mole or mass fraction of one component, or of one for each row."""
        held = self.smiles == np.asarray(smiles, object).reshape(-1, 1)
        return ((self.w if basis is Basis.MASS else self.x) * held).sum(axis=1)

    def _of_components(self, attribute: str, padding: object) -> Texts:
        found = np.full((len(self.systems) + 1, self.x.shape[1]), padding, object)
        for row, system in zip(found, self.systems, strict=False):
            row[: len(system.components)] = [getattr(part, attribute) for part in system.components]
        return found


class _Ingredient:
    """A column of names, resolved. Row i is `materials[codes[i]]`, which is None if that of `problems` says why."""

    def __init__(self, names: Texts, read: Callable[[str], Material]) -> None:
        self.codes, distinct = pd.factorize(names)
        self.materials: list[Material | None] = [None] * len(distinct)
        problems = no_reasons(len(distinct))
        for place, name in enumerate(distinct):
            try:
                self.materials[place] = read(name)
            except InputError as error:
                problems[place] = error.remark
        self.problems = problems
        self.molar_mass = np.array([m.molar_mass if m else 1.0 for m in self.materials])[self.codes]


def compositions(recipe: Recipe) -> Compositions:
    """The liquid of each row."""
    parts = [_Ingredient(names, read_part if len(recipe.names) > 1 else read_material) for names in recipe.names]
    moles = np.array(
        [np.where(recipe.by_mass, s / part.molar_mass, s) for part, s in zip(parts, recipe.shares, strict=True)]
    )
    moles /= np.maximum(moles.sum(axis=0), 1e-300)
    liquid = _blend(parts, moles, recipe.reasons)
    if not recipe.additions:
        return liquid

    molar_mass = np.maximum(liquid.molar_mass, 1.0)
    added = [_Ingredient(addition.names, read_part) for addition in recipe.additions]
    known = {component.smiles for system in liquid.systems for component in system.components}
    reasons, additions, repeated = liquid.reasons.copy(), [], []
    for addition, part in zip(recipe.additions, added, strict=True):
        addition = _of_the_additive(addition, molar_mass)
        smiles = np.array([material.smiles if material else "?" for material in part.materials], object)
        if not addition.on_top and known.intersection(smiles):
            held = liquid.share_of(smiles[part.codes], addition.basis)
            repeated.append((addition, smiles[part.codes], held))
            addition = replace(addition, amount=np.where(held > 0, 0.0, addition.amount))
        additions.append(addition)
    own, *others = _moles(molar_mass, additions, [part.molar_mass for part in added])
    if (too_much := ~(own > -1e-9) & (reasons == "")).any():
        reasons[too_much] = f"The amounts in {' and '.join(a.column for a in additions)} exceed the whole."
    whole = _blend([*parts, *added], np.array([*(moles * np.where(own > 1e-9, own, 0)), *others]), reasons)

    # A column on something that the name holds already must give its share, of that liquid or of the whole.
    for addition, smiles, held in repeated:
        off = np.minimum(abs(held - addition.amount), abs(whole.share_of(smiles, addition.basis) - addition.amount))
        at_odds = (held > 0) & (addition.amount > 0) & (off > PRINTED) & (whole.system >= 0)
        whole.system[at_odds] = -1
        whole.reasons[at_odds] = (
            f"The liquid's name and column {addition.column} give different amounts of one component. Give it once."
        )
    return replace(whole)  # without what was cached before those rows were refused


def _of_the_additive(addition: Addition, molar_mass: Floats) -> Addition:
    """An amount of the liquid in a solvent, as the amount of that solvent."""
    if not addition.of_liquid:
        return addition
    if addition.basis is Basis.MOLALITY:
        return replace(addition, amount=1 / (1 + addition.amount * molar_mass / 1000), basis=Basis.MASS)
    return replace(addition, amount=1 - addition.amount)


def _moles(molar_mass: Floats, additions: Sequence[Addition], masses: Sequence[Floats]) -> list[Floats]:
    """The moles of the liquid, n, and of each addition in one mole of the mixture, whose mass is W.

    An addition of molar mass Mk has xk moles, or wk W / Mk, or mk n M / 1000 for a molality mk in a liquid of molar
    mass M. The sums of moles and of masses are then two linear equations: a n + b W = c and e W - d n = f.
    """
    zero = np.zeros(len(molar_mass))
    a, b, c, d, e, f = zero + 1, zero, zero + 1, molar_mass, zero + 1, zero
    for addition, mass in zip(additions, masses, strict=True):
        amount = addition.amount
        if addition.basis is Basis.MOLE:
            c, f = c - amount, f + amount * mass
        elif addition.basis is Basis.MASS:
            b, e = b + amount / mass, e - amount
        else:
            a, d = a + amount * molar_mass / 1000, d + amount * molar_mass / 1000 * mass
    with np.errstate(divide="ignore", invalid="ignore"):
        n, W = (c * e - b * f) / (a * e + b * d), (a * f + c * d) / (a * e + b * d)
        n = np.where((c < -1e-9) | (e < -1e-9), np.nan, n)
        factors = [
            {Basis.MOLE: zero + 1, Basis.MASS: W / mass}.get(addition.basis, n * molar_mass / 1000)
            for addition, mass in zip(additions, masses, strict=True)
        ]
        return [n, *(addition.amount * factor for addition, factor in zip(additions, factors, strict=True))]


def _with_partners(parts: Sequence[_Ingredient], present: Mask) -> Mask:
    """A solvent alone is no liquid of ours, except as the end of a mixture: its row keeps those named with no share."""
    alone, known = np.zeros(present.shape[1], bool), []
    for part, has in zip(parts, present, strict=True):
        solvents = [bool(m and len(m.components) == 1 and not m.components[0].is_organic_salt) for m in part.materials]
        alone |= has & np.array(solvents)[part.codes]
        known.append((part.problems == "")[part.codes])
    return present | (alone & (present.sum(axis=0) == 1) & np.array(known))


def _blend(parts: Sequence[_Ingredient], moles: Floats, reasons: Texts) -> Compositions:
    """The ingredients mixed, with one row of `moles` for each. Each column of `moles` sums to one."""
    present = moles > 0
    for part, has in zip(parts, present, strict=True):
        if any(part.problems):
            reasons = first_reason(reasons, np.where(has, part.problems[part.codes], ""))
    present = _with_partners(parts, present) & (reasons == "")
    combination = np.zeros(len(reasons), np.intp)
    for part, has in zip(parts, present, strict=True):
        combination = pd.factorize(combination * (len(part.materials) + 1) + (part.codes + 1) * has)[0]
    example = np.zeros(combination.max() + 1, np.intp)
    example[combination] = np.arange(len(combination))

    numbers: dict[System, int] = {}
    system, entries = np.full(len(example), -1), []
    for number, row in enumerate(example.tolist()):
        held = {k: m for k, part in enumerate(parts) if present[k, row] and (m := part.materials[part.codes[row]])}
        if order := in_order({component: None for material in held.values() for component in material.components}):
            system[number] = numbers.setdefault(System(order), len(numbers))
        for k, material in held.items():
            pairs = zip(material.components, material.mole_fractions, strict=True)
            entries += [(k, number, order.index(component), x) for component, x in pairs]
    makeup = np.zeros((len(parts), len(example), max((len(found.components) for found in numbers), default=1)))
    for k, number, column, fraction in entries:
        makeup[k, number, column] = fraction
    x = sum(own[combination] * n[:, None] for own, n in zip(makeup, np.where(present, moles, 0.0), strict=True))
    return Compositions(list(numbers), system[combination], np.asarray(x), reasons)
