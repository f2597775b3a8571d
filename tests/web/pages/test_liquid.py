"""The Liquid page's views, links and measurements, without a browser."""

import html
import io
import json
import re

import numpy as np
import pandas as pd
import pytest

import propcast

SALT, OTHER = "[C9mim][DCA]", "[C9mim][SCN]"
POINT = "T (°C),viscosity (mPa s)\n25,140"


def page(client, **fields):
    return client.get("/", query_string=fields)


def viscosities(answer):
    """The first row of the sheet, for every liquid."""
    row = re.search(r'<th scope="row">Viscosity.*?</tr>', answer.text, re.S)[0]
    return [float(text) for text in re.findall(r'value">([\d.]+)<', row)]


def resent(client, answer, **changes):
    """The page after its form is sent again with some changes, as a browser would send it."""
    form = re.search(r'<form class="card" id="query".*?</form>', answer.text, re.S)[0]
    fields = {"measured": html.unescape(re.search(r"<textarea.*?>\n(.*?)</textarea>", form, re.S)[1])}
    for name, value in re.findall(r'<input [^>]*?name="(\w+)" value="(.*?)"', form):
        fields.setdefault(name, []).append(html.unescape(value))
    return page(client, **fields | changes)


def table(client, address):
    return pd.read_csv(io.BytesIO(client.get(address).data))


def plain(name):
    return pytest.approx(float(propcast.predict(name).value), rel=1e-3)


@pytest.mark.parametrize(
    ("fields", "meant"),
    [
        ({"material": "reline", "share": "10"}, "reline + 10 wt% water"),
        ({"material": SALT, "add": "DMSO", "share": "2,5 %", "by": "mol"}, f"{SALT} + 2.5 mol% DMSO"),
        ({"material": SALT, "share": "500 ppm", "by": "mol"}, f"{SALT} + 500 ppm water"),
        ({"material": "glycerol", "share": "30"}, "glycerol:water 70:30 w/w"),
    ],
)
def test_a_solvent_and_its_share_are_the_mixture_that_one_would_type(client, fields, meant):
    assert viscosities(page(client, **fields)) == [plain(meant)]


def test_old_measurements_stay_with_their_liquid_however_often_the_form_is_sent(client, link):
    answer = page(client, material=SALT, measured=POINT)
    assert viscosities(answer) == [pytest.approx(140, rel=0.05)]
    for changes in ({"material": OTHER}, {}, {"measured": POINT + "\n40,70"}):
        answer = resent(client, answer, **changes)
        assert viscosities(answer) == [plain(OTHER)] and "so they are not used" in answer.text
    assert viscosities(client.get(link(answer, "Use them"))) == [pytest.approx(140, rel=0.05)]
    assert viscosities(resent(client, answer, material=[OTHER, SALT])) == [plain(OTHER), pytest.approx(140, rel=0.05)]


def test_new_measurements_are_of_the_new_liquid(client):
    answer = resent(client, page(client, material=SALT, measured=POINT), material=OTHER, measured=POINT + ".5")
    assert viscosities(answer) == [pytest.approx(140.5, rel=0.05)]


def test_measurements_of_the_dry_liquid_are_not_taken_for_the_wet_one(client):
    wet = viscosities(resent(client, page(client, material=SALT, measured=POINT), share="5"))
    assert wet[0] < 100


def test_each_of_two_overlays_of_one_liquid_exports_its_own_curve(client):
    answer = page(client, material=[SALT, SALT], measured=POINT)
    links = map(html.unescape, re.findall(r'href="([^"]*download=table[^"]*)"', answer.text))
    exported = [table(client, address).set_index("T (K)")["viscosity_pred"][298.15] for address in links]
    assert exported == pytest.approx(viscosities(answer), rel=1e-3) and exported[1] == plain(SALT)


def test_an_export_takes_the_pressure_and_range_that_are_shown(client, link):
    answer = page(client, material="[C4mim][PF6]", P="500 bar", span="20-80 °C")
    [fluid] = json.loads(client.get(link(answer, "CoolProp")).data)
    assert (fluid["Tmin"], fluid["Tmax"]) == (293.15, 353.15) and "50 MPa" in json.dumps(fluid)
    file = client.get(link(answer, "Plain table")).data
    assert file.startswith(b"\xef\xbb\xbf") and set(pd.read_csv(io.BytesIO(file))["P (MPa)"]) == {50}


def test_switched_units_change_the_sheet_and_its_table_alike(client, link):
    answer = client.get(link(page(client, material="[C4mim][PF6]", T="1,5 °C"), "°C, cP"))
    assert "At 1.5 °C and 1.01325 bar" in answer.text and re.search(
        r'">1\.3\d\d</td>\s*<td class="unit">g/cm³', answer.text
    )
    row = table(client, link(answer, "Plain table")).set_index("T (°C)").loc[20]
    assert (row["density_pred"], row["density_unit"]) == (pytest.approx(1.371, abs=0.005), "g/cm³")
    assert row["melting_point_pred"] == pytest.approx(10, abs=5)


@pytest.mark.parametrize(
    ("fields", "meaning", "title"),
    [
        ({"material": "[dmim][BF4]"}, "1-decyl", "1-decyl-3-methylimidazolium tetrafluoroborate"),
        ({"material": ["ethaline", "reline + 5% water"]}, "reline + 5 mol%", "glycol 1:2, choline.* 5 mol% water"),
        ({"material": SALT, "add": "[dmim][BF4]", "share": "5"}, "1,3-", r"\+ 5 wt% 1,3-dimethyl"),
    ],
)
def test_an_ambiguous_name_offers_its_meanings(client, link, fields, meaning, title):
    answer = client.get(link(page(client, **fields), meaning))
    assert answer.status_code == 200 and re.search(f"<title>.*{title}", answer.text)


def test_a_ninth_or_an_unknown_overlay_leaves_the_others_shown(client):
    names = [f"[C{n}mim][NTf2]" for n in range(2, 11)]
    assert len(viscosities(page(client, material=names))) == 8
    assert viscosities(page(client, material=[SALT, "no such thing", OTHER])) == [plain(SALT), plain(OTHER)]


@pytest.mark.parametrize(
    ("fields", "column", "at_a_fifth"),
    [
        ({"material": "reline + water"}, "w(water)", "reline + 20 wt% water"),
        ({"material": SALT, "add": "ethanol", "by": "mol"}, "x(ethanol)", f"{SALT} + 20 mol% ethanol"),
        ({"material": "reline + 5 wt% water", "view": "composition"}, "w(water)", "reline + 20 wt% water"),
        ({"material": "[Li(G4)][TFSA]", "view": "composition", "by": "mol"}, "x(tetraglyme)", "LiTFSI:tetraglyme 4:1"),
        ({"material": "ethaline", "view": "composition", "by": "mol"}, "x(ethylene glycol)", "ChCl:EG 4:1"),
    ],
)
def test_composition_curves_pass_through_the_named_mixtures(client, link, fields, column, at_a_fifth):
    answer = page(client, T="60C", shares="0-50%", **fields)
    curves = table(client, link(answer, "These curves")).set_index(column)
    assert curves.index.max() == 0.5 and answer.text.count('class="chart"') >= 6
    assert curves["density_pred"][0.2] == pytest.approx(propcast.predict(at_a_fifth, "density", T=333.15).value)


def test_the_curves_of_a_salt_that_takes_up_little_water_end_near_its_solubility(client, link):
    curves = table(client, link(page(client, material="[C4mim][NTf2]", add="water"), "These curves"))
    assert 0.008 < curves["w(water)"].max() < 0.04 and curves["viscosity_pred"].count() > 40


def test_the_water_for_a_limit_is_found_at_the_temperature_shown(client):
    answer = page(client, material="reline", add="water", T="40C", goal="viscosity < 50")
    share = re.search(r"<b>([\d.]+) wt%</b>", answer.text)[1]
    assert propcast.predict(f"reline + {share} wt% water", T=313.15).value == pytest.approx(50, rel=0.02)


def test_a_measurement_is_drawn_at_its_own_composition(client):
    answer = page(client, material="reline", add="water", measured="water (wt%),T (K),density (kg/m3)\n25,298.15,1145")
    chart = re.search(r"Density \(kg.*?</svg>", answer.text, re.S)[0]
    left, right = map(float, re.search(r'"axis" d="M([\d.]+) \d+H([\d.]+)"', chart).groups())
    assert np.interp(float(re.search(r'"point" cx="([\d.]+)', chart)[1]), [left, right], [0, 100]) == pytest.approx(
        25, abs=0.1
    )


def test_a_phase_diagram_runs_from_the_first_part_s_melting_point_to_the_second_s(client, link):
    answer = page(client, material="lauric acid + decanoic acid", view="phases", units="lab", T="25C")
    curve = table(client, link(answer, "The liquidus")).set_index("x(decanoic acid)")
    assert curve["melting_point_pred"][[0, 1]].tolist() == pytest.approx([44, 31.5], abs=2)
    assert f"<b>{100 * curve['melting_point_pred'].idxmin():.0f}&nbsp;mol%</b>" in answer.text
    low, high = map(float, re.search(r"liquid from <b>([\d.]+) to ([\d.]+)", answer.text).groups())
    liquid = 100 * curve.index[curve["melting_point_pred"] < 25]
    assert (low, high) == pytest.approx((liquid.min(), liquid.max()), abs=0.6)


def test_a_pure_salt_s_phase_diagram_asks_for_a_second_part(client, link):
    assert "two liquids</text>" in client.get(link(page(client, material="[C4mim][NTf2]", view="phases"), "water")).text


def test_an_isotherm_starts_at_zero_and_its_file_starts_with_the_values_shown(client, link):
    answer = page(
        client, material="[C6mim][NTf2]", view="solutes", T="40C", P="5 bar", pressures="0-10 bar", units="lab"
    )
    found = table(client, link(answer, "These values"))
    expected = propcast.predict("[C6mim][NTf2]", "gas_solubility", T=313.15, P=[0.5, 0, 1], solute="CO2").value
    assert found["gas_solubility_pred"][[0, 1, 41]].tolist() == pytest.approx(expected) and expected[1] == 0
    assert f'value">{expected[0]:.3g}' in answer.text and "against Partial pressure (bar)" in answer.text


def test_a_vapour_s_isotherm_ends_where_it_condenses_and_a_liquid_with_no_model_says_so(client):
    answer = page(client, material=["[C6mim][NTf2]", "reline"], view="solutes", solute="benzene")
    highest = float(re.search(r'placeholder="0 to ([\d.]+) MPa', answer.text)[1])
    assert highest == pytest.approx(0.0127, rel=0.12)  # benzene's vapour pressure at 25 °C
    assert "against Partial pressure" in answer.text and 'id="refusal-1-error"' in answer.text


def test_the_bibtex_is_of_the_papers_that_are_listed_as_used(client, link):
    answer = page(client, material="[C4mim][PF6]", view="sources", property="speed_of_sound")
    listed = set(re.findall(r'<li>[^<]*<a href="https://doi.org/([^"]*)"', answer.text))
    assert len(listed) > 3 and listed <= set(
        re.findall(r"doi\s*= \{(.*?)\}", client.get(link(answer, "BibTeX of")).text)
    )
    assert "je050147b" not in client.get(link(answer, "BibTeX of")).text
    assert "je050147b" in client.get(link(answer, "BibTeX for all")).text


def test_without_the_data_the_plot_of_laboratories_says_how_to_get_them(client, monkeypatch, tmp_path):
    monkeypatch.setenv("PROPCAST_DATA", str(tmp_path))
    answer = page(client, material="[C4mim][BF4]", view="sources", property="thermal_conductivity", plot=1)
    assert "propcast data --download" in answer.text and 'class="laboratories"' not in answer.text


def test_perfluoroalkyl_groups_are_drawn_as_formulas(client):
    drawing = client.get(
        "/structure.svg", query_string={"smiles": propcast.resolve("[emim][FAP]").smiles.split(".")[1]}
    )
    assert len(set(re.findall(r"class='bond-(\d+)", drawing.text))) == 6
