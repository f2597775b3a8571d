"""What is downloaded, linked or bookmarked is what is shown: seeded random forms, filled in in Chromium."""

import io
import random

import pandas as pd
import pytest

import propcast

LIQUIDS = ["[C4mim][PF6]", "[EMIM][DCA]", "ethaline", "CCCC[n+]1ccccc1.N#C[N-]C#N", "[C9mim][DCA]"]
# What is typed, and what it means in K or MPa.
TEMPERATURES = {"": 298.15, "40C": 313.15, "60 °C": 333.15, "320": 320.0, "35,5 °C": 308.65}
PRESSURES = {"": 0.101325, "1,5 bar": 0.15, "20": 20.0}
LIMITS = {"viscosity": ["50", "<0,1 Pa s"], "density": ["1200", "> 1,1 g/cm3"], "melting_point": ["0 °C", "300"]}
UNITS = {"K, mPa·s": 1, "°C, cP": 1e-3, "SI": 1}  # the density that is shown for 1 kg/m³


def go(page, control):
    with page.expect_navigation():
        control.click()


def file_behind(page, link):
    return pd.read_csv(io.BytesIO(page.request.get(link.get_attribute("href")).body()))


def numbers(cells):
    return [float(text) for text in cells.all_inner_texts()]


@pytest.mark.parametrize("seed", range(3))
def test_the_liquid_page(page, seed):
    draw = random.Random(seed)
    names, share = draw.choices(LIQUIDS, k=1 + seed % 2), draw.choice(["", "1"])
    (T, kelvin), (P, pressure), (units, factor) = (
        draw.choice([*each.items()]) for each in (TEMPERATURES, PRESSURES, UNITS)
    )
    page.goto("/")
    page.get_by_text("More:").click()
    typed = {"material-0": names[0], "material-1": "".join(names[1:]), "share": share, "T": T, "P": P}
    for field, text in (typed | {"span": draw.choice(["", "20-80 °C", "290 to 350"])}).items():
        page.locator(f"#{field}").fill(text)
    go(page, page.get_by_role("button", name="Predict"))
    go(page, page.locator(".switch").get_by_text(units))
    densities = page.locator(".values tr", has=page.locator("th", has_text="Density")).locator(".value")
    shown, meant = numbers(densities), [f"{name} + {share} wt% water" if share else name for name in names]
    assert shown == pytest.approx(factor * propcast.predict(meant, "density", kelvin, pressure).value, rel=1e-3)

    for value, link in zip(shown, page.get_by_role("link", name="Plain table").all(), strict=True):
        table = file_behind(page, link)
        T_shown = table["T (K)"] if "T (K)" in table else table["T (°C)"] + 273.15
        assert table["density_pred"][(T_shown - kelvin).abs() < 1e-6].item() == pytest.approx(value, rel=1e-3)
    go(page, page.get_by_role("link", name="Sources"))
    go(page, page.get_by_role("button", name="Predict"))
    go(page, page.get_by_role("link", name="Sheet"))
    assert numbers(densities) == shown


@pytest.mark.parametrize("seed", range(3))
def test_the_screen_page(page, seed):
    draw, conditions = random.Random(seed), []
    page.goto("/screen?cations=C2mim%0AC8mim%0APyr14&anions=DCA%0ABF4%0ANTf2")
    filled = draw.sample(range(3), draw.choice([1, 2]))
    for row, name in enumerate(draw.sample(sorted(LIMITS), 3)):
        page.locator(f"#property-{row}").select_option(name)
        at = "" if name == "melting_point" else draw.choice(list(TEMPERATURES))
        if at:
            page.locator(f"#at-{row}").fill(at)
        if row in filled:
            page.locator(f"#bound-{row}").fill(limit := draw.choice(LIMITS[name]))
            conditions.append((name, f"{name}{'<' * limit[0].isdigit()}{limit}@{TEMPERATURES[at]}", TEMPERATURES[at]))
    go(page, page.get_by_role("button", name="Search"))
    expected = propcast.screen(
        [text for _, text, _ in conditions], cations=["C2mim", "C8mim", "Pyr14"], anions=["DCA", "BF4", "NTf2"]
    )
    hits, values = page.locator(".ranking tbody th"), page.locator(".ranking td:nth-child(4) .value")
    assert hits.all_inner_texts() == expected["material"].tolist()

    go(page, page.locator(".switch").get_by_text(draw.choice(list(UNITS))))
    go(page, page.locator(".ranking thead a").nth(2))
    names, shown, name = hits.all_inner_texts(), numbers(values), conditions[0][0]
    table = file_behind(page, page.get_by_role("link", name="Download CSV"))
    assert (
        shown
        == sorted(shown)
        == pytest.approx(table[f"{name}_pred"].tolist(), rel=1e-3, abs=0.05 * (name == "melting_point"))
    )
    assert table["material"].tolist() == names

    go(page, hits.first.locator("a"))
    label = name.replace("_", " ").capitalize()
    assert (
        numbers(page.locator(".sheet tr", has=page.locator("th", has_text=label)).first.locator(".value")) == shown[:1]
    )
    page.go_back()
    assert hits.all_inner_texts() == names
    go(page, page.get_by_role("button", name="Search"))
    assert (hits.all_inner_texts(), numbers(values)) == (names, shown)
