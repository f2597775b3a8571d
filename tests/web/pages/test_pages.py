import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast.export.formats import FORMATS
from propcast.fuels.firing import FIGURES

SOUND = {
    "/": {"material": "reline", "T": "", "P": "", "span": "", "measured": "", "download": "", "add": "", "share": "",
          "by": "", "units": "", "view": "", "of": "", "measured_of": ""},
    "/composition": {"view": "composition", "material": "reline", "shares": "", "goal": "", "download": ""},
    "/phases": {"view": "phases", "material": "reline", "download": ""},
    "/solutes": {"view": "solutes", "material": "[C6mim][NTf2]", "solute": "", "pressures": ""},
    "/sources": {"view": "sources", "material": "reline", "property": "", "download": ""},
    "/fuel": {"C": "50", "H": "6", "moisture": "", "basis": "", "included": ""},
    "/screen": {"property": "density", "relation": "<", "bound": "1200", "at": "", "without": "", "kind": "",
                "cations": "C2mim", "anions": "DCA", "solute": "", "view": "plot", "up": "", "sort": ""},
}  # fmt: skip
FIELDS = [(path, name) for path, fields in SOUND.items() for name in fields]


def get(client, path, changes):
    """A sound form with some changes. The views of the Liquid page share its path."""
    return client.get(path if path in ("/fuel", "/screen") else "/", query_string=SOUND[path] | changes)


def errors(answer):
    return dict(re.findall(r'id="([\w-]+)-error" role="alert">([^<]*)', answer.text))


@pytest.mark.parametrize("path", ["/", "/fuel", "/screen", "/api"])
def test_every_example_works(client, path):
    links = re.findall(r'href="(/[^"]*\?[^"]*)"', client.get(path).text)
    assert links and {client.get(html.unescape(link)).status_code for link in links} == {200}


@pytest.mark.parametrize("material", ["[P66614][OAc]", "menthol:decanoic acid 1:1"])
def test_every_similar_liquid_opens(client, material):
    links = re.findall(
        r'<li><a href="([^"]*)"', client.get("/", query_string={"material": material, "view": "sources"}).text
    )
    assert [client.get(html.unescape(link)).status_code for link in links] == [200] * 5


def test_every_figure_of_combustion_is_in_one_of_its_groups(client):
    page = client.get("/fuel?C=72&H=4.6&S=0.9&excess_air=20").text
    groups = page[page.index('class="combustion"') :].partition("</div>")[0]
    assert groups.count('scope="row"') == len(FIGURES)


@pytest.mark.parametrize("to", FORMATS)
def test_every_export_downloads(client, to):
    answer = client.get("/", query_string={"material": "[C6mim][NTf2]", "download": to})
    assert answer.headers["Content-Disposition"].startswith("attachment") and "hexyl" in answer.text


@pytest.mark.parametrize(
    ("path", "changes", "field", "cause"),
    [
        ("/", {"material": "[dmim][BF4]"}, "material-0", "can mean"),
        ("/", {"material": ["reline", "NaCl"]}, "material-1", "salt"),
        ("/", {"material": ["reline"] * 9}, "material-8", "limit is 8"),
        ("/", {"T": "300:350"}, "T", "one temperature"),
        ("/", {"T": "25 K"}, "T", "25"),
        ("/", {"P": "101.325"}, "P", "kPa"),
        ("/", {"P": "101325 MPa"}, "P", "101"),
        ("/", {"span": "300"}, "span", "two different ends"),
        ("/", {"measured": "T (K),viscosity (Pa s)\n298.15,900"}, "measured", "1000"),
        ("/", {"measured": "T (K),viscosity (cP),x\n300,900,0.5"}, "measured", "by "),
        ("/", {"add": "wasser x"}, "add", "wasser"),
        ("/", {"share": "much"}, "share", "as a share"),
        ("/", {"share": "100"}, "share", "below 100"),
        ("/", {"share": "1 M"}, "share", "mol/kg"),
        (
            "/",
            {"share": "50", "span": "300:400", "download": "dwsim"},
            "span",
            "under “Curves&#39; range”",
        ),
        ("/", {"material": ["reline", "thymol + menthol"]}, "material-1", "no amounts"),
        ("/composition", {"shares": "0 to 30"}, "shares", "30%"),
        ("/composition", {"goal": "density < 900"}, "goal", "No amount"),
        ("/solutes", {"solute": "NaCl"}, "solute", "salt"),
        ("/solutes", {"pressures": "5 bar"}, "pressures", "two different ends"),
        ("/fuel", {"C": "0.494", "H": "0.06"}, "analysis", "fractions"),
        ("/screen", {"bound": ""}, "bound-0", "Give a limit"),
        ("/screen", {"at": "25"}, "at-0", "°C"),
        ("/screen", {"without": "Xx"}, "without", "not an element"),
        ("/screen", {"anions": "NTf3"}, "anions", "NTf3"),
        ("/screen", {"bound": "1,200"}, "bound-0", "one number"),
        ("/screen", {"bound": "900-1200"}, "bound-0", "one number"),
        ("/screen", {"kind": "des", "ratios": "half"}, "ratios", "1:2"),
        ("/screen", {"property": "henry_constant", "bound": "5"}, "solute-0", "under “Solute”"),
    ],
)
def test_a_mistake_is_explained_beside_its_field(client, path, changes, field, cause):
    found = errors(get(client, path, changes))
    assert list(found) == [field] and cause in found[field] and not re.search(r"--|Change to| with \w+=", found[field])


@pytest.mark.parametrize(("path", "name"), FIELDS)
def test_markup_in_any_field_stays_text(client, path, name):
    assert "<x-y" not in get(client, path, {name: "'\"></textarea><x-y>"}).text


@given(st.sampled_from(FIELDS), st.text(max_size=12) | st.floats().map(str))
def test_any_text_in_any_field_gets_a_page(client, field, text):
    path, name = field
    assert get(client, path, {name: text}).status_code in (200, 400)


@pytest.mark.parametrize("path", ["/table", "/train"])
def test_markup_in_a_table_stays_text(client, path):
    answer = client.post(path, data={"pasted": "material,<x-y>\nreline,1\n<x-y>,2"}, follow_redirects=True)
    assert answer.status_code == 200 and "&lt;x-y&gt;" in answer.text and "<x-y" not in answer.text
