"""Bytes as text."""

import chardet

from propcast.errors import TableError

RESAVE = 'Save it as xlsx, or as "CSV UTF-8".'
WESTERN = "cp1252"

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# Excel's other code pages are named so that their text is not taken for Western. A few words cannot tell them apart.
_CODE_PAGES = (WESTERN, "cp1250", "cp1251", "cp1254", "cp932", "gb18030")


def encoding_of(content: bytes, name: str) -> str:
    """The encoding of a text file: UTF-8, UTF-16, or Windows-1252 where nothing speaks for another code page."""
    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=_UNICODE + _CODE_PAGES, compat_names=False
    )["encoding"]
    if found and found not in _UNICODE and content.decode(found, "replace") == content.decode(WESTERN, "ignore"):
        return WESTERN
    if found not in _UNICODE:
        raise TableError(f"{name} is not text in UTF-8 or UTF-16, and its letters cannot be told for sure. {RESAVE}")
    return found
