"""Text that cites as [@Key2000], for a reader or for LaTeX, and the BibTeX of what it cites."""

import re
from functools import cache
from pathlib import Path

from propcast.training.typesetting import escaped

_CITATION = re.compile(r"\[@([\w,]+)\]")


def plain(text: str) -> str:
    """With authors and years.

    >>> plain("Marquardt's method [@Marquardt1963,Hagan1994] and trees [@Breiman1984].")
    "Marquardt's method (Marquardt, 1963; Hagan and Menhaj, 1994) and trees (Breiman et al., 1984)."
    """
    return "".join(f"({'; '.join(map(_short, part))})" if isinstance(part, list) else part for part in _parts(text))


def latex(text: str) -> str:
    r"""With \cite."""
    parts = (f"\\cite{{{','.join(p)}}}" if isinstance(p, list) else escaped(f".{p}.")[1:-1] for p in _parts(text))
    return "".join(parts)


def bibtex(text: str) -> str:
    """The entries that a text cites, in its order."""
    keys = dict.fromkeys(key for part in _parts(text) if isinstance(part, list) for key in part)
    return "\n\n".join(_entries()[key] for key in keys) + "\n"


def _parts(text: str) -> list[str | list[str]]:
    """Text, and lists of keys. What only looks like a citation, in a user's header, stays text."""
    parts: list[str | list[str]] = []
    for place, part in enumerate(_CITATION.split(text)):
        keys = part.split(",")
        parts.append(part if place % 2 == 0 else keys if set(keys) <= set(_entries()) else f"[@{part}]")
    return parts


def _short(key: str) -> str:
    authors = _entries()[key].split("author = {")[1].split("},")[0].split(" and ")
    names = [author.split(",")[0] for author in authors]
    return f"{' and '.join(names) if len(names) < 3 and 'others' not in names else names[0] + ' et al.'}, {key[-4:]}"


@cache
def _entries() -> dict[str, str]:
    entries = (Path(__file__).parent / "templates" / "references.bib").read_text(encoding="ascii").strip().split("\n\n")
    return {entry.split("{")[1].split(",")[0]: entry for entry in entries}
