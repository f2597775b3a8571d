"""The Screen page's conditions, links and plot, without a browser."""

import io
import re

import pandas as pd
import pytest

import propcast

IONS = {"cations": "C2mim\nC8mim\nP66614", "anions": "DCA\nNTf2"}


def page(client, **fields):
    return client.get("/screen", query_string=IONS | fields)


def downloaded(client, link, answer):
    return pd.read_csv(io.BytesIO(client.get(link(answer, "Download CSV")).data))


@pytest.mark.parametrize(
    ("fields", "conditions"),
    [
        ({"property": "viscosity", "relation": ">", "bound": "<50"}, ["viscosity<50"]),
        ({"property": "density", "bound": "≥ 1,1 g/cm3", "at": "40 °C, 1,5 bar"}, ["density>1100@313.15K,0.15MPa"]),
        (
            {"property": "gas_solubility", "solute": "CO2", "bound": ">0,1", "at": "40C, 5 bar"},
            ["gas_solubility(CO2)>0.1@313.15K,0.5MPa"],
        ),
        (
            {
                "property": ["density", "melting_point", "viscosity"],
                "bound": ["", "0C", "30"],
                "at": ["60C", "", "80C"],
            },
            ["melting_point<273.15", "viscosity<30@80C"],
        ),
    ],
)
def test_the_download_is_the_search_that_was_typed(client, link, fields, conditions):
    found = downloaded(client, link, page(client, **fields))
    expected = propcast.screen(conditions, **{name: text.split() for name, text in IONS.items()})
    assert found["material"].tolist() == expected["material"].tolist()
    assert found["chance"].tolist() == pytest.approx(expected["chance"].tolist(), abs=1e-5)


def test_a_hit_opens_by_its_name_at_the_conditions_of_the_search(client, link):
    answer = page(
        client, property="viscosity", bound="50", at="60C and 20 MPa", cations="triethylammonium", anions="acetate"
    )
    sheet = client.get(link(answer, "[triethylammonium]")).text
    assert "<h2>triethylammonium acetate" in sheet and "At 333.15 K (60 °C) and 20 MPa" in sheet
    assert downloaded(client, link, answer).loc[0, ["viscosity at T (K)", "viscosity at P (MPa)"]].tolist() == [
        333.15,
        20,
    ]


def test_a_plot_shows_any_two_properties_and_the_download_has_both(client, link):
    answer = page(client, property="viscosity", bound="50", at="60C", view="plot", up="surface_tension")
    dots = re.findall(r'<title>(\d)\. .*?cx="([\d.]+)" cy="([\d.]+)"', answer.text, re.S)
    found = downloaded(client, link, answer).merge(pd.DataFrame(dots, columns=["rank", "x", "y"]).astype(float))
    assert found["surface_tension_pred"].tolist() == pytest.approx(
        propcast.predict(found["resolved_smiles"], "surface_tension", T=333.15).value
    )
    assert len(found) == 6 and found.sort_values("x")["viscosity_pred"].is_monotonic_increasing
    assert found.sort_values("y")["surface_tension_pred"].is_monotonic_decreasing


def test_an_ambiguous_ion_offers_its_meanings(client, link):
    answer = client.get(link(page(client, property="viscosity", bound="50", cations="C2mim\ndmim"), "1-decyl"))
    assert {name.split("]")[0] for name in downloaded(client, link, answer)["material"]} == {
        "[C2mim",
        "[1-decyl-3-methylimidazolium",
    }


def test_water_reaches_the_download_and_a_wrong_share_is_marked(client, link):
    found = downloaded(client, link, page(client, property="viscosity", bound="50", water="0,5", anions="DCA, OAc"))
    assert found["material"].str.endswith("+ 0.5 wt% water").all()
    assert 'id="water-error"' in page(client, property="viscosity", bound="50", water="150").text
