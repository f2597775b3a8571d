"""The library's messages, with the page's fields for the settings that they hint at."""

from propcast.errors import Hint, InputError, worded

# The label of the field for each setting whose label is not its name.
_LABELS = {
    "sheet": "Sheet of a workbook",
    "decimal": "Decimal mark",
    "columns": "Change to",
    "material": "Column of liquids' names",
    "features": "Structures as inputs",
    "group": "Hold out whole groups by",
    "split": "Test",
    "T": "Temperature",
    "P": "Pressure",
}
_PHRASES = {"ignore": "by choosing “not used” for it", "download": "in a terminal, with: propcast data --download"}


def for_page(message: str | InputError) -> str:
    """An error or a remark as the page shows it.

    >>> for_page(InputError("1,234 can be read in two ways.", Hint("Say which", "decimal", ".")))
    '1,234 can be read in two ways. Say which under “Decimal mark”.'
    """
    return worded(message, _as_field)


def _as_field(hint: Hint) -> str:
    if hint.setting in _PHRASES:
        return _PHRASES[hint.setting]
    return f"under “{_LABELS.get(hint.setting, hint.setting.replace('_', ' ').capitalize())}”"
