"""CAS numbers and trade names, each of which stands for a name that the grammar reads."""

import re

from propcast.materials.names.spelling import squash
from propcast.materials.names.vocabulary import known

_CAS = re.compile(r"(?i)(?:CAS(?:[ -]?(?:RN|No\.?|Nr\.?|number|#))?[ :-]*)?0*(\d{2,7}-\d\d-\d)")


def cas_number(text: str) -> str | None:
    """The CAS number that a text is, with or without "CAS" before it. Its check digit may be wrong."""
    match = _CAS.fullmatch(text)
    return match[1] if match else None


def has_check_digit(number: str) -> bool:
    """Whether the last digit is the sum of the others, weighted 1, 2, 3 … from the right, modulo 10.

    >>> has_check_digit("7732-18-5"), has_check_digit("7732-81-5")
    (True, False)
    """
    check, *digits = map(int, reversed(number.replace("-", "")))
    return sum(weight * digit for weight, digit in enumerate(digits, 1)) % 10 == check


def listed_name(text: str) -> str | None:
    """The name of the compound with this CAS number or trade name.

    >>> listed_name("CAS 174501-64-5"), listed_name("CYPHOS® IL 101")
    ('[C4mim][PF6]', '[P66614]Cl')
    """
    if number := cas_number(text):
        words = known("cas", squash(number))
    else:
        words = known("trade_names", squash(re.sub(r"®|TM\b|(?<![A-Za-z])IL(?![A-Za-z])", "", text)))
    return next((word.name for word in words if squash(word.name) != squash(text)), None)
