"""Numbers as people read them, in the terminal, in reports and on the page."""

import math


def number(value: float, digits: int = 4) -> str:
    """A number to `digits` significant figures, without an exponent where one is not needed.

    >>> number(271.349), number(12345.6), number(0.00061234), number(9.99996), number(float("nan"))
    ('271.3', '12346', '0.0006123', '10.00', '')
    """
    if math.isnan(value):
        return ""
    if not 1e-4 <= abs(value) < 1e9:
        return f"{value:.{digits}g}"
    decade = int(f"{value:.{digits - 1}e}".partition("e")[2])  # after rounding, as 9.99996 is 10.00
    return f"{value:.{max(0, digits - 1 - decade)}f}"


def setting(value: object) -> str:
    """An estimator's setting as the command line takes it.

    >>> setting((11, 11, 9)), setting(1e-3), setting("tanh")
    ('11-11-9', '0.001', 'tanh')
    """
    if isinstance(value, tuple | list):
        return "-".join(map(str, value))
    return f"{value:g}" if isinstance(value, float) else str(value)
