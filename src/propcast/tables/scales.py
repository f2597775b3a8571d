"""Logarithms and powers of ten in a header, as in ln(η/mPa s) and 10³ η/Pa s."""

import re

_LOG = r"(?P<log>ln|log_?e(?![a-z])|log[_ ]?10|log|lg|natural[ _]log(?:arithm)?)"
# In turn: ln(η/cP), ln η (cP), lnη or logVisc, viscosity (ln cP), viscosity_ln.
_LOGARITHMS = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<before>)(?i:{_LOG}) ?[(\[](?P<inside>(?:[^()\[\]]|[(\[][^()\[\]]*[)\]])+)[)\]](?P<after>.*)",
        rf"(?P<before>)(?i:{_LOG})(?:[ _.-]+(?:of )?|(?=[A-Zα-ω]|vis))(?P<inside>)(?P<after>.+)",
        rf"(?P<before>.+?[ _,/(\[])(?i:{_LOG}) ?[(\[](?P<inside>[^()\[\]]+)[)\]](?P<after>.*)",
        rf"(?P<before>.+?[ _,/(\[])(?i:{_LOG})(?: scale| of)?(?P<inside>)(?P<after>(?:[ _,)\]].*)?)",
    )
]
_POWER = (
    r"(?:10 ?(?:\^|\*\*) ?(?P<open>\()?(?P<power>[-+]?\d\d?)(?(open)\))|"
    r"1[eE](?P<exponent>[-+]?\d\d?)|10(?P<minus>-\d\d?)|1(?P<zeros>00+))"
)
_TIMES = r"(?:[×*·⋅∙]|(?<![A-Za-z])x)"
# The factor multiplies the quantity, as IUPAC's Green Book has it: 10³ η/Pa s and η × 10³ (Pa s).
_FACTORS = [
    re.compile(rf"(?P<before>\(?){_POWER}(?: ?[×*·⋅∙] ?| x (?=[^\W\d])| ?)(?P<after>[^\W\d].*)"),
    re.compile(rf"(?P<before>\(?[^\W\d][^(\[/,]*?) ?{_TIMES} ?{_POWER}(?P<after>\)?(?:[ ,/(\[].*)?)"),
]
_STRAY_POWER = re.compile(rf"10 ?\^|\b1e[-+]?\d|\b10-\d|(?:{_TIMES} ?|^)100+\b(?! ?[a-zA-Z°])")


def without_scale(text: str) -> tuple[str, str]:
    """A header without its logarithm or factor, and the form that this gives to its unit.

    >>> without_scale("log10(η/cP)"), without_scale("η×10^3 (Pa s)"), without_scale("T/K")
    (('η/cP', 'log10({})'), ('η (Pa s)', '1e-3 {}'), ('T/K', ''))
    """
    text = text.replace("−", "-")
    for pattern in _LOGARITHMS:
        if found := pattern.fullmatch(text):
            natural = found["log"].lower().startswith(("ln", "nat")) or found["log"].lower().endswith("e")
            rest = found["before"] + found["inside"] + found["after"].lstrip(" " * found["before"].endswith(("(", "[")))
            return rest, "ln({})" if natural else "log10({})"
    for pattern in _FACTORS:
        if found := pattern.fullmatch(text):
            power = int(found["power"] or found["exponent"] or found["minus"] or len(found["zeros"]))
            rest = found["before"] + found["after"]
            return re.sub(r"^\(([^()]*)\)", r"\1", rest), f"1e{-power} {{}}"
    return text, ""


def has_stray_power(qualifier: str) -> bool:
    """Whether a power of ten follows the unit, as in (Pa s × 10³). Authors mean both 10³ and 10⁻³ by that."""
    return bool(_STRAY_POWER.search(qualifier.replace("−", "-")))
