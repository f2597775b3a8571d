"""A list of names in a file, with or without a header."""

from collections.abc import Sequence
from typing import Any

from propcast.tables.columns import Role, find_columns
from propcast.tables.reader import read_table


def read_names(source: Any, headers: Sequence[str], **reading: Any) -> list[str]:
    """The names under the first of `headers` that a table has, or all those of a single column.

    >>> read_names(b"Cations\\n[bmim]\\n[emim]", ["cation", "cations"]), read_names(b"[bmim]\\n[emim]", ["cation"])
    (['[bmim]', '[emim]'], ['[bmim]', '[emim]'])
    """
    role = Role(headers[0], headers[1:], ranked=True, listed=True)
    table = read_table(source, roles=[role], **reading).for_fitting()
    return list(filter(None, find_columns(table, [role])[role.name].texts()))
