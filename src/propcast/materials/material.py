"""A liquid: one pure salt or molecule, or a mixture of them in stated proportions."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from propcast import limits
from propcast.arrays import Floats
from propcast.errors import MaterialError
from propcast.materials.salts import WATER, usual_ions
from propcast.materials.speciation import Formula, is_plain, speciated
from propcast.materials.structure import CACHED, Species, fragments, species

_MILLION = 1_000_000
_MOST_PARTS = 50


@dataclass(frozen=True)
class Component:
    """A pure salt or molecule, or its hydrate. `species` has the cations first, in lowest whole numbers."""

    name: str = field(compare=False)
    smiles: str
    molar_mass: float = field(compare=False)
    species: Formula = field(compare=False, repr=False)

    @property
    def flat_smiles(self) -> str:
        """The SMILES without stereo marks, which stereoisomers share."""
        return ".".join(part.smiles for part, count in self.species for _ in range(count))

    @property
    def is_salt(self) -> bool:
        return self.species[0][0].charge > 0

    @property
    def is_organic_salt(self) -> bool:
        """Whether it has a cation with carbon in it."""
        return any(part.charge > 0 and "C" in part.elements for part, _ in self.species)


Title = tuple[str | Component, ...]


@dataclass(frozen=True)
class Material:
    """A pure salt (kind "il"), any mixture ("des") or a pure neutral compound ("molecule").

    Materials are equal when their `smiles` are. A mixture's is its components' SMILES joined by " + ", then the molar
    ratio. `molar_mass` is in g/mol, averaged over the components by mole fraction.
    """

    name: str = field(compare=False)
    smiles: str
    kind: str = field(compare=False)
    molar_mass: float = field(compare=False)
    components: tuple[Component, ...] = field(compare=False, repr=False)
    mole_fractions: tuple[float, ...] = field(compare=False, repr=False)
    title: Title = field(compare=False, repr=False)

    def titled(self, *title: str | Component) -> "Material":
        """The same material under another name, made of words and the names of components."""
        return replace(self, name=_worded(title), title=title)

    @property
    def key(self) -> str:
        """The same for every way of naming, drawing, ordering, scaling and mixing this liquid."""
        return self.canonical().smiles

    @property
    def flat_smiles(self) -> str:
        """The SMILES without stereo marks. Model files of format 1 know their materials by it."""
        return mixture([component(part.flat_smiles) for part in self.components], self.mole_fractions).smiles

    def canonical(self) -> "Material":
        """The same liquid in terms of the salts and molecules that it holds: [emim][AlCl4] for EMIMCl:AlCl3 1:1."""
        if is_plain(part.species for part in self.components):
            return self
        held = held_compounds(self.components, np.array(self.mole_fractions))
        return mixture(held, map(float, held.values()))

    @property
    def species(self) -> list[tuple[Species, float]]:
        """Each component's ions and molecules in turn, with their moles in one mole of the material."""
        return [
            (part, fraction * count)
            for component, fraction in zip(self.components, self.mole_fractions, strict=True)
            for part, count in component.species
        ]

    def __str__(self) -> str:
        return self.name


@lru_cache(maxsize=CACHED)
def component(smiles_or_inchi: str, name: str = "") -> Component:
    """The compound that a SMILES or an InChI draws.

    >>> component("[Cl-].OCC[N+](C)(C)C").smiles
    'C[N+](C)(C)CCO.[Cl-]'
    """
    limits.check(len(smiles_or_inchi), limits.NAME_CHARACTERS, "characters in a structure")
    text = smiles_or_inchi.strip()
    if text.startswith("InChI="):
        from propcast.materials.inchi import read_inchi

        return compound(read_inchi(text), name)
    return compound([species(piece) for piece in fragments(text)], name)


def compound(parts: list[Species], name: str = "") -> Component:
    """The compound made of these ions and molecules, each listed as often as it occurs."""
    limits.check(len(parts), _MOST_PARTS, "ions and molecules in one compound")
    if charge := sum(part.charge for part in parts):
        raise MaterialError(
            f"{name or '.'.join(part.smiles for part in parts)!r} has a net charge of {charge:+d}. "
            f"Add the missing {'anion' if charge > 0 else 'cation'}, or correct the number of each ion."
        )
    counts = sorted(usual_ions(parts).items(), key=lambda item: (item[0].charge <= 0, item[0].charge == 0, item[0]))
    return _as_counted(tuple(counts), name)


def _as_counted(counts: Formula, name: str = "") -> Component:
    smiles = ".".join([part.isomeric_smiles for part, count in counts for _ in range(count)])
    return Component(name or smiles, smiles, sum(part.molar_mass * count for part, count in counts), counts)


def pure(only: Component) -> Material:
    """The material that is one component."""
    kind = "il" if only.is_salt else "molecule"
    return Material(only.name, only.smiles, kind, only.molar_mass, (only,), (1.0,), (only,))


def mixture(components: Iterable[Component], amounts: Iterable[float]) -> Material:
    """Components in molar amounts of any scale. Repeats are merged and zeros dropped.

    >>> mixture([component("NC(N)=O"), component("C[N+](C)(C)CCO.[Cl-]")], [0.667, 0.333]).smiles
    'C[N+](C)(C)CCO.[Cl-] + NC(N)=O 1:2'
    """
    moles: dict[Component, float] = {}
    for part, amount in zip(components, amounts, strict=True):
        if not 0 <= amount < 1e300:
            raise MaterialError(f"The amount of {part.name} is {amount}; it must be a number, zero or more.")
        if amount:
            moles[part] = moles.get(part, 0.0) + float(amount)
    if not moles:
        raise MaterialError("Every amount in the mixture is zero. Give a ratio such as 1:2.")
    ordered = in_order(moles)
    if len(ordered) == 1:
        return pure(ordered[0])
    total = math.fsum(moles.values())
    shares = _shares(tuple(round(moles[part] / total, 9) for part in ordered))
    whole = sum(shares)
    ratio = ":".join(f"{share / whole:.6f}".rstrip("0") if whole == _MILLION else str(share) for share in shares)
    fractions = tuple(share / whole for share in shares)
    title = _title(ordered, shares)
    return Material(
        _worded(title),
        f"{' + '.join(part.smiles for part in ordered)} {ratio}",
        "des",
        sum(part.molar_mass * x for part, x in zip(ordered, fractions, strict=True)),
        ordered,
        fractions,
        title,
    )


def _title(components: Sequence[Component], shares: Sequence[int]) -> Title:
    """The components in a small ratio as far as they are in one, and the rest in mole per cent of the whole."""
    count, ratio = len(shares), tuple(shares)
    while sum(ratio) == _MILLION:
        count -= 1
        ratio = _small_ratio(shares[:count]) or ratio
    title = [piece for part in components[:count] for piece in (" + ", part)][1:]
    title += [" " + ":".join(map(str, ratio))] * (count > 1)
    for part, share in zip(components[count:], shares[count:], strict=True):
        percent = 100 * share / _MILLION
        title += [f" + {percent:.{3 if percent < 99 else 6}g} mol% ", part]
    return tuple(title)


def _small_ratio(shares: Sequence[int]) -> tuple[int, ...] | None:
    for whole in range(1, 22):
        ratio = tuple(round(share * whole / sum(shares)) for share in shares)
        if all(abs(n * sum(shares) / whole - share) <= 2 and n for n, share in zip(ratio, shares, strict=True)):
            return ratio
    return None


def _worded(title: Title) -> str:
    return "".join(piece if isinstance(piece, str) else piece.name for piece in title)


def in_order(components: Iterable[Component]) -> tuple[Component, ...]:
    """Components as a mixture lists them: organic salts, other salts, molecules, water."""
    return tuple(
        sorted(
            components, key=lambda c: (not c.is_organic_salt, not c.is_salt, c.smiles == WATER, c.flat_smiles, c.smiles)
        )
    )


def held_compounds(components: Sequence[Component], x: Floats) -> dict[Component, Floats]:
    """The salts and molecules in mixtures of these components, in order, with their moles."""
    written = {part: part for part in components}  # these have the user's names
    held = {}
    for formula, moles in speciated([part.species for part in components], x).items():
        part = _as_counted(formula)
        held[written.get(part, part)] = moles
    return {part: held[part] for part in in_order(held)}


@lru_cache(maxsize=CACHED)
def _shares(fractions: Sequence[float]) -> tuple[int, ...]:
    """Whole numbers in the proportion of mole fractions: a small ratio if there is one, else parts per million."""
    parts = [max(1, round(x * _MILLION)) for x in fractions]
    parts[parts.index(max(parts))] += _MILLION - sum(parts)
    # Tables print 1:2 as 0.333 and 0.667, or with four decimals.
    printed = all(part % 100 == 0 for part in parts) and any(part % 5000 for part in parts)
    for whole in range(2, 101):
        shares = [round(part * whole / _MILLION) for part in parts]
        slack = 700 if printed and whole <= 21 else len(parts)
        close = all(abs(share * _MILLION / whole - part) <= slack for share, part in zip(shares, parts, strict=True))
        if close and all(shares) and sum(shares) == whole:
            return tuple(shares)
    return tuple(parts)
