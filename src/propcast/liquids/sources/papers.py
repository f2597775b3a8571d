"""A source as a citation to read, and as BibTeX."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from propcast.liquids.sources.citations import UNREFERENCED, is_doi

_SHORT_REFERENCE = re.compile(r"(.+?) et al\. \((\d{4})\w?\) ?(.*)")
_MOST_AUTHORS = 3
_OTHERS = "others"  # BibTeX's word for "et al."
_TEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"} | {
    c: f"\\{c}" for c in "&%$#_"
}
_TEX |= {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "<": r"\textless{}", ">": r"\textgreater{}"}


class Paper(NamedTuple):
    """What is known of one source. Authors are written "Surname, I. J."."""

    doi: str = ""
    authors: tuple[str, ...] = ()
    title: str = ""
    journal: str = ""
    year: str = ""
    volume: str = ""
    pages: str = ""
    note: str = ""

    @classmethod
    def named(cls, source: str) -> "Paper":
        """As much as a source's name tells.

        >>> Paper.named("Zec et al. (2015) J. Mol. Liq.").citation
        'Zec et al. (2015) J. Mol. Liq.'
        """
        if is_doi(source):
            return cls(source)
        if short := _SHORT_REFERENCE.fullmatch(source):
            return cls(authors=(short[1], _OTHERS), year=short[2], journal=short[3])
        return cls(note=source)

    @property
    def label(self) -> str:
        """A few words for a legend."""
        if not self.authors:
            return self.doi or self.note.replace(UNREFERENCED, "unreferenced, ").partition(" (")[0]
        return f"{self.authors[0].partition(',')[0]} {self.year}"

    @property
    def citation(self) -> str:
        if not self.authors:
            return self.note or f"doi:{self.doi}"
        many = len(self.authors) > _MOST_AUTHORS or self.authors[-1] == _OTHERS
        authors = f"{self.authors[0]} et al." if many else "; ".join(self.authors)
        place = ", ".join(filter(None, (f"{self.journal} {self.volume}".strip(), self.pages)))
        parts = authors, f"({self.year})", self.title and f"{self.title.rstrip('.')}.", place
        return " ".join(filter(None, parts)) + f". doi:{self.doi}" * bool(self.doi)


def as_bibtex(papers: Iterable[Paper]) -> str:
    """One entry for each paper, under keys such as Zec2015 and Zec2015b."""
    entries: dict[str, str] = {}
    for paper in dict.fromkeys(papers):
        stem = re.sub(r"[^A-Za-z0-9]", "", unicodedata.normalize("NFKD", paper.label))
        key = next(key for n in range(len(entries) + 1) if (key := stem + _suffix(n)) not in entries)
        fields = {name: _tex(getattr(paper, name)) for name in ("title", "journal", "year", "volume", "pages", "note")}
        fields = {"author": " and ".join(map(_tex, paper.authors))} | fields | {"doi": paper.doi}
        fields["title"] = fields["title"] and f"{{{fields['title']}}}"  # so that [BMIM] keeps its capitals
        fields["pages"] = fields["pages"].replace("-", "--")
        if not paper.authors and paper.doi:
            fields["note"] = _tex(paper.citation)  # the standard styles do not print a DOI
        lines = "".join(f"  {name} = {{{text}}},\n" for name, text in fields.items() if text)
        entries[key] = f"@{'article' if paper.title else 'misc'}{{{key},\n{lines}}}\n"
    return "\n".join(entries.values())


def _suffix(number: int) -> str:
    return "" if not number else chr(ord("a") + number) if number < 26 else f"-{number}"


def _tex(text: str) -> str:
    return "".join(_TEX.get(character, character) for character in text)
