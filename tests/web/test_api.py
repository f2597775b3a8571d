import pytest
from hypothesis import given
from hypothesis import strategies as st

import propcast

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["T", "P", "value", "x"]), inner),
    max_leaves=6,
)


def test_a_get_answers_as_the_library_does(client):
    records = client.get("/api/predict?material=ethaline&property=viscosity&T=25C").json
    assert records == propcast.predict("ethaline", "viscosity", T=298.15).to_records()


def test_every_material_is_answered_at_every_temperature(client):
    records = client.post(
        "/api/predict", json={"material": ["reline", "ethaline"], "property": "density", "T": [300, 320]}
    ).json
    expected = propcast.predict(["reline", "reline", "ethaline", "ethaline"], "density", T=[300, 320, 300, 320])
    assert [record["value"] for record in records] == pytest.approx(expected.value)


def test_without_a_property_the_whole_sheet_comes(client):
    records = client.get("/api/predict?material=[C4mim][PF6]").json
    assert [record["property"] for record in records] == list(propcast.sheet("[C4mim][PF6]"))


def test_a_measurement_pulls_the_answer_to_itself(client):
    query = {"material": "[C9mim][DCA]", "property": "viscosity", "measured": {"T": [298.15], "value": [84.0]}}
    assert client.post("/api/predict", json=query).json[0]["value"] == pytest.approx(84, rel=0.05)


@pytest.mark.parametrize(
    ("T", "meant"),
    [
        ([300, "40C"], [300, 313.15]),
        (["20,30C", 300, 310], [293.15, 303.15, 300, 310]),
        ("20-80 °C by 60", [293.15, 353.15]),
    ],
)
def test_a_unit_holds_for_its_own_entry_of_a_list(client, T, meant):
    records = client.post("/api/predict", json={"material": "reline", "property": "density", "T": T}).json
    assert [record["T"] for record in records] == meant


def test_a_post_uses_the_fields_of_its_address_and_refuses_one_given_twice(client):
    posted = {"material": "reline", "property": "density"}
    assert client.post("/api/predict?T=60C&P=1,5 bar", json=posted).json[0].items() >= {"T": 333.15, "P": 0.15}.items()
    assert "Give it once" in client.post("/api/predict?T=60C", json=posted | {"T": 300}).json["error"]


def test_compositions_are_an_axis(client):
    query = {"material": "[C2mim][OAc] + water", "property": "density", "w": [0.1, "30%"], "T": [300, 320]}
    wet = [f"[C2mim][OAc] + {share} wt% water" for share in (10, 30)]
    expected = propcast.predict(wet * 2, "density", T=[300, 300, 320, 320])
    assert [record["value"] for record in client.post("/api/predict", json=query).json] == pytest.approx(expected.value)


def test_a_solute_s_properties(client):
    records = client.get("/api/predict?material=[C6mim][NTf2]&solute=CO2").json
    [henry] = (record["value"] for record in records if record["property"] == "henry_constant")
    assert henry == pytest.approx(3.2, rel=0.15)  # MPa, about what laboratories report


def test_sources_come_with_their_bibtex_and_neighbours(client):
    answer = client.get("/api/sources?material=[C4mim][PF6]&property=viscosity").json
    assert "10.1021/je050147b" in {paper["doi"] for paper in answer["sources"]}
    assert "10.1021/je050147b" in answer["bibtex"] and "hexafluorophosphate" in answer["neighbours"][0]["name"]


def test_a_eutectic_lies_below_both_melting_points(client):
    answer = client.get("/api/eutectic?first=thymol&second=menthol&T=0C&T=25C").json
    assert answer["T"]["value"] < 300 and [each["T"] for each in answer["liquid"]] == [273.15, 298.15]


def test_a_dilution_ends_at_its_limit(client):
    w = client.get("/api/dilute?material=reline&conditions=viscosity<50@40C").json["w"]
    assert propcast.predict(f"reline + {100 * w:f} wt% water", T=313.15).value == pytest.approx(50, rel=0.01)


def test_a_blend_of_fuels_is_the_mean_by_mass(client):
    parts = [{"HHV": 18, "H": 6, "share": 75}, {"HHV": 30, "H": 5, "share": 25}]
    assert client.post("/api/hhv", json={"parts": parts}).json["results"][0]["value"] == pytest.approx(21)


def test_heating_value(client):
    answer = client.post("/api/hhv", json={"C": 34.6, "H": 4.2, "ash": 1, "moisture": 30, "basis": "ar"}).json
    assert answer["results"][0]["value"] == pytest.approx(
        propcast.hhv(C=34.6, H=4.2, ash=1, moisture=30, basis="ar").value
    )


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("predict", '"material"'),
        ("predict?material=reline&T=25", "°C"),
        ("predict?material=reline&temperature=350", "no field 'temperature'"),
        ("predict?material=reline&property=colour", "colour"),
        ("predict?material=reline&T=300:400:0.01&P=1:100:1", "limit"),
        ("predict?material=reline&property=henry_constant", 'in the field "solute"'),
        ("predict?material=reline&w=0.1&x=0.1", "either"),
        ("sources", '"material"'),
        ("hhv?parts=wood", '"parts"'),
        ("hhv?C=80&H=12&O=20", "112"),
        ("hhv?C=50&H=6&moisture_included=maybe", "true or false"),
    ],
)
def test_bad_input_gets_its_cause(client, address, cause):
    answer = client.get(f"/api/{address}")
    assert answer.status_code == 400 and cause in answer.json["error"]


@given(st.sampled_from(["material", "property", "T", "P", "measured", "w", "solute"]), JSON)
def test_any_json_for_a_liquid_gets_an_answer_or_a_message(client, field, value):
    answer = client.post("/api/predict", json={"material": "reline", "property": "viscosity", field: value})
    assert answer.status_code in (200, 400)


@given(st.sampled_from(["C", "moisture", "basis", "moisture_included", "parts", "other"]), JSON)
def test_any_json_for_a_fuel_gets_an_answer_or_a_message(client, field, value):
    assert client.post("/api/hhv", json={"C": 50, "H": 6, field: value}).status_code in (200, 400)
