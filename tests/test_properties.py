"""A property is one declaration plus its data."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import propcast
from propcast.liquids.engine import storage
from propcast.physics.curves import Form
from propcast.properties import PROPERTIES, Property, Scatter, declare
from propcast.web.app import create_app

SCALAR = Property(
    "flash_point", "K", plausible=(250, 800), headers=("fp",), scatter=Scatter(point=0.005, lab=0.01, tilt=1),
    form=Form(with_T=0, with_P=0, typical=(6.1, 0, 0, 0, 0), spread=(0.3, 1, 1, 1, 1)),
)  # fmt: skip
CURVE = Property(
    "permittivity", "1", plausible=(2, 100), headers=("eps",), scatter=Scatter(point=0.005, lab=0.02, tilt=0.1),
    form=Form(with_T=-1, with_P=0, typical=(2.5, -0.5, 0, 0, 0), spread=(0.5, 0.5, 0.3, 1, 1)),
)  # fmt: skip
ANIONS = {"BF4": 0, "PF6": 1, "NTf2": 2, "DCA": 3}


def truth(name, length, anion, T):
    return 450 + 6 * length + 15 * ANIONS[anion] if name == SCALAR.name else (20 - length - ANIONS[anion]) * 300 / T


@pytest.fixture(scope="module", autouse=True)
def _declared(tmp_path_factory):
    folder = shutil.copytree(storage.SHIPPED, tmp_path_factory.mktemp("models") / "shipped")
    rows = [(n, anion, T) for n in (2, 3, 4, 6, 7, 8) for anion in ANIONS for T in (290, 320, 350)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(storage, "SHIPPED", folder)
        for new in map(declare, (SCALAR, CURVE)):
            table = {"IL": [f"[C{n}mim][{anion}]" for n, anion, _ in rows], "T": [T for *_, T in rows]}
            table[new.headers[0]] = [truth(new.name, *row) for row in rows]
            propcast.train_property(table, new.name, folds=2).save(folder / storage.file_name("il", new.name))
        yield
    del PROPERTIES[SCALAR.name], PROPERTIES[CURVE.name]


@pytest.mark.parametrize("name", [SCALAR.name, CURVE.name])
def test_a_new_property_reaches_the_sheet_a_table_a_screen_and_the_page(name, run):
    T = np.array([300.0, 340.0])
    assert propcast.sheet("[C5mim][PF6]", T)[name].value == pytest.approx(truth(name, 5, "PF6", T), rel=0.03)

    header, row = run("predict", "--table", "-", input="material,T\n[C5mim][PF6],300").stdout.splitlines()
    expected = truth(name, 5, "PF6", 300)
    assert float(row.split(",")[header.split(",").index(f"{name}_pred")]) == pytest.approx(expected, rel=0.03)

    ranking = propcast.screen(f"{name}>{expected}@300K", cations=["C2mim", "C8mim"], anions=["PF6"])
    assert ranking.material[0] == ("[C8mim][PF6]" if name == SCALAR.name else "[C2mim][PF6]")

    client, label = create_app().test_client(), name.replace("_", " ")
    assert label in client.get("/", query_string={"material": "[C5mim][PF6]"}).text.lower()
    assert name in client.get("/screen").text


def test_no_code_tests_a_propertys_name():
    names = "|".join(PROPERTIES)
    comparison = re.compile(rf"""[!=]= \[?["'](?:{names})["']|["'](?:{names})["'] [!=]=""")
    files = [path for path in Path(propcast.__file__).parent.rglob("*") if path.suffix in (".py", ".html")]
    assert [path.name for path in files if comparison.search(path.read_text(encoding="utf-8"))] == []
