"""Each flow as a user goes through it, in Chromium against `propcast serve`."""

import json

import numpy as np
import pandas as pd
import pytest

import propcast
from propcast.training.example import example_table

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=60_000)

MARKUP = '"><img src=x onerror="throw 1">'


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def saved(page, control, folder):
    with page.expect_download() as download:
        control.click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def shown(page, label):
    """The value and the interval's ends in a row of the first sheet."""
    row = page.locator(".sheet tr", has=page.locator("th", has_text=label)).first
    return [
        float(text)
        for text in (row.locator(".value").inner_text(), *row.locator(".interval").inner_text().split(" to "))
    ]


def fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    return page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_liquid_by_keyboard_alone(page):
    page.goto("/")
    expect(page.get_by_label("Liquid", exact=True)).to_be_focused()
    page.keyboard.type("ethal")
    expect(page.locator("#suggestions option[value=ethaline]")).to_be_attached()
    page.keyboard.type("ine")
    for _ in range(4):
        page.keyboard.press("Tab")
    page.keyboard.type("40C")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expected = propcast.predict("ethaline", "density", T=313.15)
    assert shown(page, "Density") == pytest.approx(np.array([expected.value, expected.low, expected.high]), rel=1e-3)
    assert page.locator(".structure img").evaluate_all("all => all.map(image => image.naturalWidth > 0)") == [True] * 3
    bookmark = page.url
    page.goto("/fuel")
    page.goto(bookmark)
    expect(page.get_by_text("At 313.15 K (40 °C)")).to_be_visible()
    assert fits_a_phone(page)


def test_overlay_measure_and_export(page, tmp_path):
    page.goto("/?material=[C9mim][DCA]")
    _, low, high = shown(page, "Viscosity")
    page.get_by_text("More:").click()
    page.get_by_label("Overlay another liquid").fill("[EMIM][TFSI]")
    page.get_by_label("Your measurements").fill("T (°C)\tviscosity (cP)\n25\t140")
    press(page, "Predict")
    cell = page.locator(".comparison td").first
    value, new_low, new_high = (
        float(cell.locator(".value").inner_text()),
        *map(float, cell.locator(".interval").inner_text().split(" to ")),
    )
    assert value == pytest.approx(140, rel=0.05) and new_high / new_low < high / low
    chart = page.locator(".chart", has_text="Viscosity (mPa·s)")
    assert (chart.locator(".band").count(), chart.locator(".point").count()) == (2, 1)
    table = pd.read_csv(saved(page, page.get_by_role("link", name="Plain table").first, tmp_path))
    assert np.exp(np.interp(298.15, table["T (K)"], np.log(table["viscosity_pred"]))) == pytest.approx(140, rel=0.06)
    assert json.loads(saved(page, page.get_by_role("link", name="CoolProp").last, tmp_path).read_bytes())[0]["name"]
    page.get_by_role("link", name="Sources").click()
    page.locator(".similar .overlay").first.click()
    expect(page.locator(".legend li")).to_have_count(3)
    page.get_by_role("link", name="Remove").first.click()
    expect(page.get_by_role("status")).to_contain_text("are of 1-methyl-3-nonylimidazolium dicyanamide")


def test_an_error_stands_beside_its_field_and_the_input_is_kept(page):
    page.goto("/")
    page.get_by_label("Liquid", exact=True).fill(MARKUP)
    press(page, "Predict")
    expect(page.locator("#material-0[aria-invalid] ~ .error")).to_be_visible()
    page.get_by_label("Temperature").fill("25")
    press(page, "Predict")
    expect(page.locator("#T ~ .error")).to_contain_text("write 25C")
    expect(page.get_by_label("Temperature")).to_be_focused()
    expect(page.get_by_label("Liquid", exact=True)).to_have_value(MARKUP)


def test_a_wet_fuel(page):
    page.goto("/fuel")
    for label, content in {"Carbon": "34,6", "Hydrogen": "42", "Ash": "1", "Moisture": "30"}.items():
        page.get_by_label(label, exact=True).fill(content)
    page.get_by_label("Basis").select_option("ar")
    press(page, "Predict")
    expect(page.get_by_role("alert")).to_be_visible()
    page.get_by_label("Hydrogen").fill("4.2")
    press(page, "Predict")
    expected = propcast.lhv(C=34.6, H=4.2, ash=1, moisture=30, basis="ar")
    assert shown(page, "LHV, as received")[0] == pytest.approx(expected.value, rel=1e-3)
    expect(page.get_by_role("row", name="Tillman")).to_contain_text(f"{0.7 * (0.4373 * 34.6 / 0.7 - 1.6701):.2f}")
    assert fits_a_phone(page)


def test_a_pasted_table_is_corrected_and_downloaded(page, tmp_path):
    page.goto("/table")
    page.get_by_label("Or paste").fill(f"id\tstuff\tT\n007\treline\t40\n=1+1\t{MARKUP[2:]}\t50")
    press(page, "Read the table")
    page.get_by_label("Meaning of stuff").select_option("material")
    press(page, "Apply")
    expect(page.get_by_role("alert")).to_contain_text("Is it °C?")
    page.get_by_label("Unit of T", exact=True).fill("°C")
    page.get_by_label("Property").select_option("density")
    press(page, "Apply")
    expect(page.locator(".verdict")).to_contain_text("1 of 2 rows predicted")
    table = pd.read_excel(
        saved(page, page.get_by_text("Download for Excel"), tmp_path), dtype={"id": str}, engine="openpyxl"
    )
    assert table["id"].tolist() == ["007", "=1+1"]
    assert table["density_pred"][0] == pytest.approx(propcast.predict("reline", "density", T=313.15).value)
    assert fits_a_phone(page)


def test_an_uploaded_workbook_of_fuels(page, tmp_path):
    pd.DataFrame({"C": [49.4], "H": [6.0], "N": [30.0]}).to_excel(tmp_path / "fuels.xlsx", index=False)
    page.goto("/table")
    page.get_by_label("Fuels").check()
    page.get_by_label("Upload a file").set_input_files(tmp_path / "fuels.xlsx")
    press(page, "Read the table")
    page.get_by_label("Meaning of N").select_option(label="not used")
    expect(page.get_by_role("status")).to_contain_text("Press Apply")
    press(page, "Apply")
    table = pd.read_csv(saved(page, page.get_by_text("Download CSV"), tmp_path))
    assert table.loc[0, ["N", "hhv_pred"]].tolist() == pytest.approx(
        [30, float(propcast.hhv(C=49.4, H=6.0).value)], rel=1e-4
    )


def test_a_screen_is_ranked_and_plotted(page, tmp_path):
    page.goto("/screen")
    page.get_by_label("Limit").first.fill("50")
    page.get_by_text("Choose the candidates").click()
    page.get_by_label("Cations").fill("[C2mim]\n[C8mim]\n[P66614]")
    page.get_by_label("Anions").fill("DCA\nCl\nNTf2")
    page.get_by_label("Without").fill("F")
    press(page, "Search")
    expect(page.locator("tbody tr").first).to_contain_text("[C2mim][DCA]")
    assert len(pd.read_csv(saved(page, page.get_by_text("Download CSV"), tmp_path))) == 6
    page.get_by_role("link", name="Plot").click()
    expect(page.locator("svg .dot")).to_have_count(6)
    assert fits_a_phone(page)
    page.locator("svg .dot circle").last.click()
    expect(page.get_by_role("heading", name="1-ethyl-3-methylimidazolium dicyanamide")).to_be_visible()


def test_eight_overlays_have_their_curves_in_view_and_no_label_is_cut(page):
    page.goto("/?units=si&" + "&".join(f"material=[C{n}mim][NTf2]" for n in range(2, 10)))
    assert page.locator(".chart").first.bounding_box()["y"] < page.viewport_size["height"] - 200
    assert page.locator(".comparison").evaluate("table => table.offsetWidth <= table.parentElement.offsetWidth")
    is_cut = "text => (box = text.getBBox()).x < 0 || box.x + box.width > text.ownerSVGElement.viewBox.baseVal.width"
    assert page.locator(".chart text").evaluate_all(f"all => all.filter({is_cut}).map(text => text.textContent)") == []
    assert fits_a_phone(page)


def test_train_read_the_report_and_predict_with_the_model(page, tmp_path):
    page.goto("/train")
    press(page, "Try a synthetic example")
    assert fits_a_phone(page)
    page.get_by_label("Decision tree").check()
    page.get_by_label("Fit the logarithm").check()
    press(page, "Train")
    expect(page.frame_locator("iframe").locator(".verdict")).to_contain_text("among the 2 methods")
    assert saved(page, page.frame_locator("iframe").get_by_role("link", name="PNG").first, tmp_path).suffix == ".png"
    model = saved(page, page.get_by_text("Download the model"), tmp_path)
    rows = example_table().head(3)
    page.goto("/table")
    page.get_by_label("Or paste").fill(rows.to_csv(index=False))
    page.get_by_text("Use a model of your own").click()
    page.get_by_label("A .propcast file").set_input_files(model)
    press(page, "Read the table")
    table = pd.read_csv(saved(page, page.get_by_text("Download CSV"), tmp_path))
    assert table["viscosity_pred"].tolist() == pytest.approx(rows["viscosity (mPa s)"].tolist(), rel=0.25)


def test_a_long_training_shows_progress_leaves_the_page_working_and_cancels(page):
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(6000, 3)).round(3), columns=["a", "b", "y"])
    page.goto("/train")
    page.get_by_label("Upload a file").set_input_files(
        {"name": "a.csv", "mimeType": "", "buffer": rows.to_csv(index=False).encode()}
    )
    press(page, "Read the table")
    page.get_by_label("Committee machine").check()
    press(page, "Train")
    expect(page.get_by_role("status")).to_contain_text(" of ")
    assert page.request.get("/fuel?C=50&H=6").ok
    press(page, "Cancel")
    expect(page.get_by_role("heading", name="Cancelled")).to_be_visible()
    page.get_by_text("Change the choices").click()
    expect(page.get_by_label("Committee machine")).to_be_checked()


def test_a_training_that_cannot_run_says_why(page):
    page.goto("/train")
    page.get_by_label("Or paste").fill("x,y\n" + "".join(f"{x},5\n" for x in range(20)))
    press(page, "Read the table")
    press(page, "Train")
    expect(page.get_by_role("alert")).to_contain_text("constant")
