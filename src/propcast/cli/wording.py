"""The library's messages, with the command line's options for the settings that they hint at."""

import re

from propcast.errors import Hint, InputError, worded

# Options that are not named as their Python argument is.
_OPTIONS = {
    "columns": "--column",
    "inputs": "--input",
    "T": "-T",
    "P": "-P",
    "w": "-w",
    "x": "-x",
    "output": "-o",
    "download": "`propcast data --download`",
}


def for_terminal(message: str | InputError) -> str:
    """An error or a remark as the terminal shows it.

    >>> for_terminal(InputError("Two columns could be T.", Hint("Choose one", "columns", "T=#2")))
    'Two columns could be T. Choose one with --column "T=#2".'
    """
    return worded(message, _as_option)


def _as_option(hint: Hint) -> str:
    option = _OPTIONS.get(hint.setting, f"--{hint.setting.replace('_', '-')}")
    value = (
        hint.value if re.fullmatch(r"[\w.:]*", hint.value) else '"' + re.sub(r'(["$`\\])', r"\\\1", hint.value) + '"'
    )
    return f"with {option} {value}".rstrip()
