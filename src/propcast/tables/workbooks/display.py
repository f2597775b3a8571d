"""What a sheet shows besides its stored values, and what a number format makes of a number."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import IO, Any
from xml.parsers import expat

from propcast.tables.cells import BAD, parse_cell

Place = tuple[int, int]  # row and column, counted from 0 at A1

_TOKEN = re.compile(r'"([^"]*)"|\\(.)|[_*].|\[[^\]]*\]|(General|[0#?][0#?,.]*(?:E[-+]0+)?|\.[0#?]+)|(.)', re.I | re.S)


@dataclass
class Display:
    """`formats` lists, for each of Excel's number formats, the row and column of its cells in turn.

    `failed` holds the text of cells that have no value, and `merged` the first and last place of each merged range.
    `raised` gives texts with their superscripts.
    """

    formats: dict[str, "array[int]"] = field(default_factory=lambda: defaultdict(partial(array, "i")))
    hidden: list[int] = field(default_factory=list)
    failed: dict[Place, str] = field(default_factory=dict)
    merged: list[tuple[Place, Place]] = field(default_factory=list)
    raised: dict[str, str] = field(default_factory=dict)


@lru_cache(maxsize=1024)
def wording(pattern: str) -> Callable[[float], str] | None:
    """How a number format words a number, if that says more than the number does. No digit is rounded away.

    >>> wording("0.0%")(0.3012), wording("0000")(7), wording('0 "°C"')(25), wording("#,##0.00")
    ('30.12%', '0007', '25 °C', None)
    """
    sides, digits, percent = ["", ""], "", False
    for quoted, escaped, number, other in _TOKEN.findall(re.sub(r';(?=(?:[^"]*"[^"]*")*[^"]*$).*', "", pattern)):
        if other.isalpha() or other in ("/", "@") or (number and digits):
            return None  # a date, a fraction or a code in several parts
        digits, percent = digits or number, percent or other == "%"
        sides[bool(digits)] += quoted or escaped or other
    before, after = sides[0].lstrip(), sides[1].rstrip()
    if not percent and parse_cell(f"1{after}").kind == BAD:
        after = ""  # a currency, or a unit that is not ours
    if not percent and not re.search(r"[<≤:]|^[^\W\d]+-$", before):
        before = ""
    factor = (100 if percent else 1) / 1000 ** (len(digits) - len(digits.rstrip(",")))
    width = len(digits) if re.fullmatch("00+", digits) else 0
    if not digits or not (before or after or width or factor != 1):
        return None
    before, after = ("", "%") if percent and "%" in before else (before, after)  # Turkish writes %30

    def word(value: float) -> str:
        number = f"{value * factor:.15g}".zfill(width)
        return before + number + "0" * bool(re.fullmatch(r"-?\d+\.\d{3}", number)) + after  # 1.234 may be thousands

    return word


def walk(stream: IO[bytes], **handlers: Callable[..., Any]) -> None:
    """Pass XML to expat's handlers, such as `StartElementHandler`."""

    def refuse(*_: Any) -> None:
        raise expat.ExpatError("it declares a document type")

    parser = expat.ParserCreate()
    parser.buffer_text, parser.StartDoctypeDeclHandler = True, refuse
    for name, handler in handlers.items():
        setattr(parser, name, handler)
    parser.ParseFile(stream)
