"""The library's messages name command-line options. On the page, they name the fields that do the same."""

import re

from propcast.errors import Hint, InputError, worded

# The label of the field for each of the library's settings.
_LABELS = {"sheet": "Sheet of a workbook", "decimal": "Decimal mark", "basis": "Basis", "columns": "Change to"}

_FIELDS = {
    r', (?:as in|or write|or choose \w+ with) --column(?: "[^"]*")?': "",
    r'write --column "([^"=]*)=[^"]*"': r"choose it as \1",
    r"--column": "Your choice of column",
    r"--decimal \. or --decimal ,": "“Decimal mark”.",
    r"--sheet": "“Sheet of a workbook”",
    r"use --moisture-included": "choose that under “H and O”",
    r"(?:name each input|name the other inputs|Name the inputs) with --input": "tick the inputs to use",
    r"add --features groups": "choose how under “Structures as inputs”",
    r"with --material": "under “Column of liquids' names”",
    r"--group\b": "“Hold out whole groups by”",
    r"--basis\b": "“Basis”",
    r",? or give (?:--property|-[TP])\b": "",
    r"(?<= )-[TP] (?=[-\d])": "",
}


def for_page(message: str | InputError) -> str:
    """A message with the page's words for the options that it names.

    >>> for_page("For 25 °C, write -T 25C.")
    'For 25 °C, write 25C.'
    """
    message = worded(message, _as_field)
    for option, field in _FIELDS.items():
        message = re.sub(option, field, message)
    return message


def _as_field(hint: Hint) -> str:
    if hint.setting == "ignore":
        return "by choosing “not used” for it"
    return f"under “{_LABELS.get(hint.setting, hint.setting.replace('_', ' ').capitalize())}”"
