"""Columns that give the target away. A model that had one as an input would score well and predict nothing."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from propcast.arrays import Floats
from propcast.liquids.reading.conditions import PRESSURE, TEMPERATURE
from propcast.liquids.reading.values import value_role
from propcast.properties import PROPERTIES, Property
from propcast.tables.columns import Role
from propcast.tables.headers import Header, fold

# An input that ranks the rows this closely to the target is most likely calculated from it.
ALIKE = 0.999

_OWN_RESULT = re.compile(r"_(pred|low|high)(_\d+)?$")
_UNCERTAINTY = re.compile(
    r"^\s*(±|\+/-)|(?<![^\W_])(uncert[a-z]*|unc|std?[._ ]*dev|standard deviation)(?![^\W_])", re.I
)
# u(η) and U_r(η) are how data journals write one. u(m/s) is a speed.
_UNCERTAINTY_SYMBOLS = ("u", "ur", "uc", "ucr")
_ERROR = r"sd|std|rsd|sem|(?:abs|rel|relative)?(?:error|err|deviation|dev)|residual"
_ESTIMATE = r"calculated|calc?|predicted|pred|fitted|fit|estimated|model"
_AROUND_TARGET = [
    re.compile("(?:ln|log10|log|lg|1)(.+)"),  # the 1 is what folding leaves of "1/"
    re.compile(f"(?:{_ERROR}|{_ESTIMATE})(?:of)?(.+)"),
    re.compile(f"(.+?)(?:{_ERROR}|{_ESTIMATE})"),
]
# Quantities that a lab calculates from one another, by their folded names.
_RELATIVES = [
    ("viscosity", "kinematicviscosity", "fluidity"),
    ("density", "molarvolume", "specificvolume", "specificgravity"),
    ("electricalconductivity", "molarconductivity", "resistivity"),
    ("speedofsound", "isentropiccompressibility"),
    ("refractiveindex", "molarrefraction"),
    ("hhv", "lhv", "gcv", "ncv", "higherheatingvalue", "lowerheatingvalue", "grosscalorificvalue", "netcalorificvalue"),
]


def is_uncertainty(header: Header, others: Sequence[Header]) -> bool:
    """Whether a header is that of an error bar. It tends to be a share of the value, and a new row has none."""
    if header.key in _UNCERTAINTY_SYMBOLS and (of := fold(header.qualifier)):
        return of == "u" or any(_is_called(other, of) for other in others)
    return bool(_UNCERTAINTY.search(header.text))


def derives_from(header: Header, target: Header) -> bool:
    """Whether a column is the target in another unit or form, its error, or an estimate of it."""
    relatives = next((names for names in _RELATIVES if header.key in names), ())
    if any(_is_called(target, name) for name in relatives) and not _is_called(target, header.key):
        return True
    if _OWN_RESULT.search(header.text) and header.text.startswith(target.name):
        return True
    same_kind = target.unit and header.unit and target.unit.quantity == header.unit.quantity
    same_case = (header.qualifier, header.group) == (target.qualifier, target.group)
    if same_kind and same_case and _is_called(target, header.key):
        return True
    spellings = header.key, fold(header.name + header.qualifier)
    found = (pattern.fullmatch(words) for pattern in _AROUND_TARGET for words in spellings)
    return any(match and _is_called(target, match[1]) for match in found)


def mirrors(values: Floats, target: Floats) -> bool:
    """Whether a column rises or falls with the target row by row, as its reciprocal would."""
    pairs = np.array([values, target])[:, :: 1 + len(target) // 5000]
    pairs = pairs[:, np.isfinite(pairs).all(axis=0)]
    ranks = [np.searchsorted(np.sort(row), row) for row in pairs]
    return pairs.size > 4 and bool(np.ptp(ranks, axis=1).all() and abs(np.corrcoef(ranks)[0, 1]) > ALIKE)


def _is_called(header: Header, key: str) -> bool:
    """Whether a folded name is the header's own, or another for its quantity, as η is for viscosity."""
    roles = _roles_of(header, tuple(PROPERTIES.values()))
    return key == header.key or any(role.fits(Header(key, key, header.unit)) for role in roles)


@lru_cache(maxsize=4096)
def _roles_of(header: Header, properties: tuple[Property, ...]) -> list[Role]:
    return [role for role in (TEMPERATURE, PRESSURE, *map(value_role, properties)) if role.fits(header)]
