"""Bytes as text."""

import chardet

RESAVE = 'Save it as xlsx, or as "CSV UTF-8".'
WESTERN = "cp1252"
# Given more code pages to choose from, the library takes the kg/m³ of a short Western file for Polish.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", WESTERN)


def encoding_of(content: bytes) -> str:
    """The encoding of a text file: UTF-8, UTF-16 or Windows-1252."""
    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS, compat_names=False)
    return found["encoding"] or WESTERN
