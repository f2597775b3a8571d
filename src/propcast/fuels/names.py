"""Fuels by name. A name that is close to a known one is offered, never taken."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from propcast.arrays import Mask
from propcast.fuels.elementwise import Values
from propcast.fuels.notes import Notes
from propcast.fuels.report import UNNAMED

_FORMS = {"pellet", "chip", "briquette", "sawdust", "shaving", "log", "bale", "powder", "dust", "dried"}
_UNKNOWN = "{!r} is not a fuel that is known by name."
_SUGGESTED = 3
_MOST_ADVISED = 200  # unknown names in one call; seeking suggestions takes a few milliseconds for each


class Fuel(NamedTuple):
    """A fuel or a class of fuels: the wider one that it belongs to, if any, and the samples that stand behind it."""

    name: str
    parent: str
    synonyms: Sequence[str]
    samples: int

    @property
    def described(self) -> str:
        return f"{self.name} ({self.samples:,} samples)"


class Names:
    """Finds a fuel whatever the case, punctuation, number and order of the words.

    >>> wood = [Fuel("pine", "wood", [], 60), Fuel("wood", "", [], 60)]
    >>> names = Names([Fuel("rice husks", "", ["rice hulls"], 13), *wood])
    >>> [int(names.find(text)) for text in ("Rice-hull", "husk, rice", "pine wood chips", "pine cones")]
    [0, 0, 1, -1]
    """

    def __init__(self, fuels: Sequence[Fuel]) -> None:
        self.fuels = list(fuels)

    @cached_property
    def labels(self) -> np.ndarray:
        """The name at each place, and "" for UNNAMED."""
        return np.array([*(fuel.name for fuel in self.fuels), ""], dtype=object)

    @cached_property
    def _spelt(self) -> dict[str, np.int64]:
        return {text: np.int64(place) for place, fuel in enumerate(self.fuels) for text in (fuel.name, *fuel.synonyms)}

    @cached_property
    def _keys(self) -> dict[str, np.int64]:
        return {key: place for text, place in self._spelt.items() for key in _keys(_words(text))}

    @cached_property
    def lineage(self) -> Mask:
        """Whether the fuel of each row is that of each column, or a class that holds it."""
        holds = np.eye(len(self.fuels), dtype=bool)
        for _, fuel in self.in_order():
            if fuel.parent:
                holds[:, self.find(fuel.name)] |= holds[:, self.find(fuel.parent)]
        return holds

    def members(self, samples: Iterable[str]) -> Mask:
        """Whether the fuel of each row holds each of these samples, which are given by name."""
        return self.lineage[:, [self.find(name) for name in samples]]

    def in_order(self, parent: str = "", depth: int = 0) -> list[tuple[int, Fuel]]:
        """The fuels by alphabet, each followed by its kinds, with how many classes lie above each."""
        kinds = sorted(fuel for fuel in self.fuels if fuel.parent == parent)
        return [entry for fuel in kinds for entry in [(depth, fuel), *self.in_order(fuel.name, depth + 1)]]

    def find(self, text: str) -> np.int64:
        """The place of the fuel that `text` names, or UNNAMED. Words for a form, such as "pellets", may be added.

        So may "wood", to a kind of wood.
        """
        if text in self._spelt:
            return self._spelt[text]
        words = _words(text)
        plain = [word for word in words if word not in _FORMS]
        for tried in (words, plain):
            if (place := self._by_words(tried)) != UNNAMED:
                return place
        species = self._by_words([word for word in plain if word != "wood"])
        return species if species != UNNAMED and self.lineage[self._spelt["wood"], species] else UNNAMED

    def _by_words(self, words: list[str]) -> np.int64:
        return next((self._keys[key] for key in _keys(words) if key in self._keys), UNNAMED)

    def find_each(self, texts: Any, notes: Notes, needed: Values = np.True_) -> Values:
        """The place of a name, or of each in an array. An unknown one is refused where it is `needed`."""
        if not isinstance(texts, np.ndarray):
            place = self.find(_text(texts))
            if place == UNNAMED and _text(texts):
                notes.refuse(needed, "{}", self.unknown(_text(texts)))
            return place
        distinct: dict[str, int] = {}
        codes = np.array([distinct.setdefault(text, len(distinct)) for text in map(_text, texts)], dtype=int)
        places = np.array([self.find(text) for text in distinct], dtype=np.int64)[codes]
        spelt, messages = list(distinct), np.full(len(distinct), "", dtype=object)
        refused = needed & (places == UNNAMED) & (codes != distinct.get("", -1))
        for count, code in enumerate(np.unique(codes[refused])):
            messages[code] = self.unknown(spelt[code]) if count < _MOST_ADVISED else _UNKNOWN.format(spelt[code][:60])
        notes.refuse(refused, "{}", messages[codes])
        return places

    def unknown(self, text: str) -> str:
        """The message for a name that is not known, with those that are spelt alike or share a word with it."""
        spelt = {known.lower(): known for known in self._spelt}
        close = [spelt[known] for known in difflib.get_close_matches(text.lower()[:60], spelt, _SUGGESTED, 0.75)]
        words = set(_words(text))
        sharing = [fuel for fuel in self.fuels if words.intersection(_words(fuel.name))]
        sharing.sort(key=lambda fuel: (len(words.symmetric_difference(_words(fuel.name))), -fuel.samples))
        offered = list(dict.fromkeys([*close, *(fuel.name for fuel in sharing)]))[:_SUGGESTED]
        advice = f"Did you mean {' or '.join(map(repr, offered))}?" if offered else "Try its class, or its analysis."
        return f"{_UNKNOWN.format(text[:60])} {advice}"


def _text(cell: Any) -> str:
    """A name as text, which is empty for a missing value."""
    text = str(cell).strip()
    return "" if text in ("None", "nan", "<NA>") else text


def _words(text: str) -> list[str]:
    """In lower case and in the singular, near enough."""
    plain = unicodedata.normalize("NFKC", text[:200]).casefold().replace("_", " ")
    singular = re.sub(r"['’]|(?<=ch)es\b|(?<=[^\Ws])s\b", "", plain)
    return re.findall(r"\w+", singular)


def _keys(words: list[str]) -> tuple[str, str]:
    return "".join(words), " ".join(sorted(words))
