import html
import re

import pytest

from propcast.training.example import example_table
from propcast.web.app import create_app

SALTS = "Probe,T (K),viscosity (cP)\n" + "".join(
    f"[C{n}mim][{anion}],{T},{n * 9000 / T}\n" for n in range(2, 8) for anion in ("BF4", "PF6") for T in (300, 320)
)


@pytest.fixture
def client():
    return create_app().test_client()


def form_of(client, table):
    return client.post("/train", data={"pasted": table}).location


def words(response):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", response.text)).split())


def test_the_form_shows_what_automatic_found_and_offers_the_own_kind(client):
    answer = client.get(form_of(client, SALTS))
    assert all(text in words(answer) for text in ("names in “Probe”", "whole materials (12)", "as its logarithm"))
    assert 'value="propcast" checked' in answer.text
    assert 'value="propcast"' not in client.get(form_of(client, example_table().to_csv(index=False))).text


def test_an_error_stands_at_its_field_in_the_pages_words(client):
    answer = client.post(form_of(client, SALTS), data={"method": "lm", "group": "#2"})
    assert answer.status_code == 400 and 'id="group-error"' in answer.text
    assert "under “Hold out whole groups by”" in words(answer) and "--" not in words(answer)


def test_a_double_click_starts_one_training_which_only_its_browser_lists(client):
    address = form_of(client, SALTS)
    first, second = (client.post(address, data={"method": "lm"}).location for _ in range(2))
    try:
        assert first == second
        assert f'action="{first}/cancel"' in client.get("/train").text
        assert first not in client.application.test_client().get("/train").text
    finally:
        client.post(f"{first}/cancel")
    assert "Cancelled" in client.get("/train").text


def test_the_findings_and_the_boxes_follow_a_change_of_target(page):
    from playwright.sync_api import expect

    page.goto("/train")
    page.get_by_label("Or paste").fill(SALTS)
    page.get_by_role("button", name="Read the table").click()
    page.get_by_label("Column to predict").select_option("#2")
    expect(page.locator("#found")).to_contain_text("Predict T (K)")
    expect(page.locator("[name=input]")).to_have_value("#3")
    expect(page.locator("[value=propcast]")).to_have_count(0)
