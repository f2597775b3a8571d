"""Checks the examples, links and figures of the README and the manual. Each page runs in a folder of its own.

With PROPCAST_RENEW_DOCS=1, the numbers that commands print are written into their pages first.
"""

import doctest
import importlib
import os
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


def numbers_in(got, shown):
    """The numbers of a printed line, or None unless it has the words shown. `...` stands for any text."""
    parts = NUMBER.split(" ".join(shown.replace("…", "...").split()))
    pattern = NUMBER.pattern.join(re.escape(words).replace(r"\.\.\.", ".*") for words in parts[::2])
    found = re.fullmatch(pattern, " ".join(got.replace("…", "...").split()))
    return found and found.groups()


def matches(shown, got):
    """Whether a line has the words shown, and their numbers but for last digits that vary by processor."""
    numbers = numbers_in(got, shown)
    return numbers is not None and all(
        float(ours) == pytest.approx(float(page), rel=0.02, abs=_last_digit(page))
        for page, ours in zip(NUMBER.findall(shown), numbers, strict=True)
    )


def renewed(shown, output):
    """The lines shown, with the numbers of the printed lines that have their words, taken in order."""
    printed, lines = iter(output.splitlines()), []
    for line in shown.splitlines():
        fitting = (got for got in printed if numbers_in(got, line) is not None)
        got = next(fitting, line) if NUMBER.search(line) else line
        parts = NUMBER.split(line)
        parts[1::2] = numbers_in(got, line)
        lines.append("".join(parts) if "..." in line else got.rstrip())
    return "".join(f"{line}\n" for line in lines)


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
            if os.environ.get("PROPCAST_RENEW_DOCS"):
                old, shown = f"{command}\n{shown}", renewed(shown, result.output)
                page.write_text(page.read_text(encoding="utf-8").replace(old, f"{command}\n{shown}"), encoding="utf-8")
            missing = [
                line
                for line in shown.strip().splitlines()
                if not any(matches(line, got) for got in result.output.splitlines())
            ]
            assert missing == [], result.output


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors(page):
    """The anchors that GitHub gives to a page's headings."""
    titles = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", re.sub("`.*?`", "", prose(page))):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.fixture
def write_docs(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module("write_docs")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_figures_are_those_that_the_benchmarks_saved(page, write_docs):
    text = page.read_text(encoding="utf-8")
    assert text.splitlines() == write_docs.filled(text).splitlines(), "Run python benchmarks/write_docs.py"


def test_saved_figures_replace_the_numbers_before_their_comment(write_docs, tmp_path, monkeypatch):
    figures = write_docs.figures
    monkeypatch.setattr(figures, "FOLDER", tmp_path)
    for part, rows, error in (("one", 1, 1.0), ("two", 7, -0.26), ("one", 12345, 0.1234)):
        with figures.saving("trial", part) as save:
            save("New salts", rows=rows, error=error)
    page = "| 2 ions, CO2 | {} | {} % <!--trial.one.new_salts:rows,error-->|\n{} and {}<!--trial.two.new_salts-->"
    assert write_docs.filled(page.format("1,000", "0.00", 0, 0.0)) == page.format("12,345", "0.12", 7, "−0.3")
    with pytest.raises(ValueError, match="has saved no salts"):
        write_docs.filled("5<!--trial.one.new_salts:salts-->")
