import base64
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread

from propcast.report.document import Figure, Report, Section, Table

MARKUP = "<script>x</script>"


@pytest.fixture(scope="module")
def report():
    table = Table(pd.DataFrame({MARKUP: [1234.567, np.nan]}, pd.Index([MARKUP, "b"], name="sample")), MARKUP)
    figure = Figure("line", MARKUP, lambda ax: ax.set_xlabel(MARKUP))
    return Report(MARKUP, "It works.", [Section(MARKUP, [MARKUP, table, figure])], [MARKUP])


def test_the_verdict_comes_first_and_text_stays_text(report):
    page = report.html()
    assert re.search(r'</h1>\s*<p class="verdict">It works.', page)
    assert "<script>" not in page and "&lt;script&gt;x" in page
    assert '<td class="number">1235</td>' in page and "nan" not in re.sub(r'"data:.*?"', "", page)


def test_the_page_needs_no_other_file(report):
    addresses = re.findall(r'(?:src|href)="(.*?)"', report.html())
    assert all(address.startswith(("data:", "#")) for address in addresses)
    drawing = next(address for address in addresses if "svg+xml" in address)
    assert MARKUP in ElementTree.fromstring(base64.b64decode(drawing.split(",")[1])).itertext()


def test_figures_save_as_svg_and_png(report, tmp_path):
    svg, png = report.save_figures(tmp_path / "figures")
    assert ElementTree.parse(svg).getroot().tag.endswith("svg")
    assert imread(png).shape[1] > 1000


def test_a_long_table_says_that_it_is_cut():
    page = Report("", "", [Section("", [Table(pd.DataFrame({"n": range(600)}))])]).html()
    assert "The first 500 of 600 rows." in page and page.count("<td") == 500


def test_a_failed_report_leaves_the_earlier_one(tmp_path):
    (path := tmp_path / "report.html").write_text("earlier")
    with pytest.raises(ZeroDivisionError):
        Report("", "", [Section("", [Figure("broken", "", lambda ax: 1 / 0)])]).save(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]
