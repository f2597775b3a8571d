"""Runs the examples of the README and the manual, each page in a folder of its own."""

import doctest
import re
import shlex
from decimal import Decimal
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:e[-+]\d+)?)")
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page):
    return re.findall(r"^```(pycon|console)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def matches(shown, got):
    """Whether a line has the words shown, and their numbers but for last digits that vary by processor."""
    parts = NUMBER.split(" ".join(shown.replace("…", "...").split()))
    pattern = NUMBER.pattern.join(re.escape(words).replace(r"\.\.\.", ".*") for words in parts[::2])
    found = re.fullmatch(pattern, " ".join(got.replace("…", "...").split()))
    pairs = zip(parts[1::2], found.groups(), strict=True) if found else []
    return bool(found) and all(
        float(ours) == pytest.approx(float(page), rel=0.02, abs=_last_digit(page)) for page, ours in pairs
    )


def _last_digit(number):
    return 1.01 * 10.0 ** Decimal(number).as_tuple().exponent if "." in number else 0


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_examples_give_what_the_page_shows(page, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, runner = {}, doctest.DocTestRunner(optionflags=FLAGS)
    for language, text in blocks(page):
        if language == "pycon":
            examples = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
            assert runner.run(examples, clear_globs=False).failed == 0
            names = examples.globs
            continue
        for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
            program, *words = shlex.split(command.replace("\\\n", " "))
            if program == "cat":  # how a page shows the file that its next command reads
                Path(words[0]).write_text(shown, encoding="utf-8")
                continue
            result = run(*words)
            assert (program, result.exit_code) == ("propcast", 0), result.output
            missing = [
                line
                for line in shown.strip().splitlines()
                if not any(matches(line, got) for got in result.output.splitlines())
            ]
            assert missing == [], result.output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:|#)([\w./-]+\.(?:md|png|py))[)#]", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
