"""Text and tables in LaTeX, written in ASCII so that any engine and any journal's template takes them."""

import unicodedata
from collections.abc import Iterable, Sequence

_GREEK = {
    chr(code): unicodedata.name(chr(code)).split()[-1].lower().replace("lamda", "lambda")
    for code in (*range(0x3B1, 0x3BF), 0x3C0, 0x3C1, *range(0x3C3, 0x3CA))
}
_SYMBOLS = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},  # at the start of a row they would be arguments of \\
    **{letter: f"$\\{name}$" for letter, name in _GREEK.items()},
    **{letter.upper(): f"$\\{_GREEK[letter].title()}$" for letter in "γδθλξπσφψω"},
    **{mark: f"$^{{{digit}}}$" for mark, digit in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-", strict=True)},
    **{mark: f"$_{{{digit}}}$" for digit, mark in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{mark: f"${mark}$" for mark in "<>|"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", '"': "''"},
    **{"°": r"$^\circ$", "·": r"$\cdot$", "µ": r"$\mu$", "±": r"$\pm$", "×": r"$\times$", "÷": r"$\div$"},
    **{"≡": r"$\equiv$", "≤": r"$\le$", "≥": r"$\ge$", "−": "$-$", "–": "--", "—": "---", "…": r"\dots{}"},
    **{"ß": r"\ss{}", "ø": r"\o{}", "ł": r"\l{}", "“": "``", "”": "''", "‘": "`", "’": "'", "′": "$'$"},
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))


def escaped(text: object) -> str:
    r"""Any text as text, on one line. A letter that LaTeX has no command for becomes its code point.

    >>> print(escaped("η_exp (mPa·s), 5% & Müller"))
    $\eta$\_exp (mPa$\cdot$s), 5\% \& M\"{u}ller
    """
    return "".join(map(_character, " ".join(str(text).split())))


def table(caption: str, headers: Sequence[str], rows: Iterable[Sequence[str]], alignment: str) -> str:
    """A table that may run over several pages. Its texts are LaTeX already."""
    head = ["\\toprule", " & ".join(headers) + r" \\", "\\midrule"]
    body = (" & ".join(row) + r" \\" for row in rows)
    opening = [f"\\begin{{longtable}}{{{alignment}}}", f"\\caption{{{caption}}} \\\\", *head, "\\endfirsthead", *head]
    return "\n".join([*opening, "\\endhead", *body, "\\bottomrule", "\\end{longtable}"])


def document(parts: Iterable[str]) -> str:
    """An article of these paragraphs, equations and tables."""
    preamble = [
        "% The columns of the tables line up after a second run.",
        r"\documentclass{article}",
        r"\usepackage[margin=2cm]{geometry}",
        r"\usepackage{amsmath,booktabs,longtable}",
        r"\setlength{\LTcapwidth}{\textwidth}",
        r"\begin{document}",
        r"\small",
    ]
    return "\n".join(preamble) + "\n\n" + "\n\n".join([*parts, "\\end{document}\n"])


def _character(character: str) -> str:
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    if character.isascii():
        return character if character.isprintable() else " "
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"
