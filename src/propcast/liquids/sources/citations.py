"""How a source is named: by its DOI, by a short reference, or as a compilation that gives no reference."""

from collections.abc import Iterable

UNREFERENCED = "Unreferenced compilation: "


def is_doi(source: str) -> bool:
    return source.startswith("10.") and "/" in source


def is_unreferenced(source: str) -> bool:
    return source.startswith(UNREFERENCED)


def best_first(sources: Iterable[str]) -> tuple[str, ...]:
    """The sources of one measurement, DOIs first. A compilation is named only if no paper is.

    >>> best_first(["Unreferenced compilation: ILBERT", "Zec et al. (2015)", "10.1000/1", "10.1000/1"])
    ('10.1000/1', 'Zec et al. (2015)')
    """
    ranked = sorted(dict.fromkeys(sources), key=lambda source: (is_unreferenced(source), not is_doi(source)))
    return tuple(source for source in ranked if not is_unreferenced(source)) or tuple(ranked)
