"""The errors that users meet. Each says what was found and what to do."""

from importlib import import_module
from types import ModuleType


class InputError(ValueError):
    """Input that cannot be used as it stands."""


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


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional package, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"This needs the package {module}, which is not installed. "
            f'In the propcast checkout, run: pip install ".[{extra}]"'
        ) from error
