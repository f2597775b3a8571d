"""The errors that users meet. Each says what was found and what to do."""

from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import NamedTuple


class Hint(NamedTuple):
    """A way out that takes one of the user's settings. Each front end has its own words for the setting.

    `action` starts the sentence, `setting` is the name of the Python argument, and `value` is one to try. For a
    setting that maps keys to values, as `columns` does, it is written "key=value".
    """

    action: str
    setting: str
    value: str = ""


class Remark(str):
    """Text for the user that ends in a hint. As a string, it speaks of Python's arguments.

    >>> Remark("The workbook has two sheets.", Hint("Choose the other", "sheet", "Data"))
    "The workbook has two sheets. Choose the other with sheet='Data'."
    """

    cause: str
    hint: Hint | None

    def __new__(cls, cause: str, hint: Hint | None = None) -> "Remark":
        remark = super().__new__(cls, _sentences(cause, hint, _as_argument))
        remark.cause, remark.hint = cause, hint
        return remark


class InputError(ValueError):
    """Input that cannot be used as it stands: its `cause`, and perhaps a `hint` at the setting that would help."""

    def __init__(self, cause: str, hint: Hint | None = None) -> None:
        self.cause: str = getattr(cause, "cause", cause)
        self.hint: Hint | None = hint or getattr(cause, "hint", None)
        self.remark = Remark(self.cause, self.hint)
        super().__init__(str(self.remark))


class MaterialError(InputError):
    """A name, structure or analysis that is unknown, ambiguous or impossible."""


class TableError(InputError):
    """A table that cannot be read without guessing."""


class LimitError(InputError):
    """Input past a stated limit of size."""


class ModelFileError(InputError):
    """A model file that is damaged, foreign or from a newer release."""


class DataError(InputError):
    """Public data that are missing or could not be downloaded."""


class MissingExtraError(InputError):
    """An optional package that is not installed."""


def worded(message: str | InputError, naming: Callable[[Hint], str]) -> str:
    """An error or a remark in a front end's words. `naming` gives the phrase that follows a hint's action."""
    if isinstance(message, Remark | InputError):
        return _sentences(message.cause, message.hint, naming)
    return message


def _sentences(cause: str, hint: Hint | None, naming: Callable[[Hint], str]) -> str:
    return f"{cause} {hint.action} {naming(hint)}.".lstrip() if hint else cause


def _as_argument(hint: Hint) -> str:
    key, is_pair, value = hint.value.partition("=")
    shown = repr({key: value}) if is_pair else hint.value if hint.value.isdigit() else repr(hint.value)
    return f"with {hint.setting}={shown if hint.value else '…'}"


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional package, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"This needs the package {module}, which is not installed. "
            f'In the propcast checkout, run: pip install ".[{extra}]"'
        ) from error
