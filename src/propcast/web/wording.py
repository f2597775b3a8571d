"""The library's messages, with the page's fields for the settings that they hint at."""

from collections.abc import Mapping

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
    "span": "Curves' range",
    "pressures": "Isotherm's range",
    "shares": "Range of shares",
    "ultimate_basis": "Ultimate analysis is",
    "proximate_basis": "Proximate analysis is",
    "ash_basis": "Ash is",
    "measured_basis": "Measured value is",
    "moisture_included": "H and O",
    "included": "H and O",
    "to_moisture": "Dry or wet it to",
}
_PHRASES = {"ignore": "by choosing “not used” for it", "download": "in a terminal, with: propcast data --download"}


def for_page(message: str | InputError, phrases: Mapping[str, str] = {}) -> str:
    """An error or a remark as the page shows it. `phrases` stand in for settings that have no field where it is shown.

    >>> for_page(InputError("1,234 can be read in two ways.", Hint("Say which", "decimal", ".")))
    '1,234 can be read in two ways. Say which under “Decimal mark”.'
    """

    def as_field(hint: Hint) -> str:
        label = _LABELS.get(hint.setting, hint.setting.replace("_", " ").capitalize())
        return {**_PHRASES, **phrases}.get(hint.setting, f"under “{label}”")

    return worded(message, as_field)


def for_json(message: str | InputError) -> str:
    """The same for the JSON endpoints, whose fields are named as the settings are.

    >>> for_json(InputError("The solute is missing.", Hint("Name it", "solute", "CO2")))
    'The solute is missing. Name it in the field "solute".'
    """
    return worded(message, lambda hint: _PHRASES.get(hint.setting, f'in the field "{hint.setting}"'))
