import hashlib

import numpy as np
import pandas as pd
import pytest

from propcast import datasets
from propcast.datasets import ionic_liquids, tidy
from propcast.datasets.catalogue import names
from propcast.datasets.sources import SOURCES
from propcast.materials.material import component, mixture

BMIM_PF6 = component("CCCCn1cc[n+](C)c1.F[P-](F)(F)(F)(F)F").smiles
ETHALINE = mixture([component("C[N+](C)(C)CCO.[Cl-]"), component("OCCO")], [1, 2]).smiles


def test_pins_match_the_record_that_comes_with_the_data(data):
    record = pd.read_csv(data / "sources.csv")
    assert {name: source[:2] for name, source in SOURCES.items()} == {
        row.file: (row.upstream_url, row.upstream_sha256) for row in record.itertuples()
    }


@pytest.mark.parametrize(
    ("name", "material", "value", "tolerance"),
    [
        ("il-viscosity", BMIM_PF6, 270, 0.1),
        ("il-density", BMIM_PF6, 1367, 0.005),
        ("il-speed-of-sound", BMIM_PF6, 1442, 0.005),
        ("il-surface-tension", BMIM_PF6, 44, 0.08),
        ("il-heat-capacity", BMIM_PF6, 408, 0.02),
        ("il-electrical-conductivity", BMIM_PF6, 0.147, 0.1),
        ("il-thermal-conductivity", BMIM_PF6, 0.146, 0.05),
        ("il-refractive-index", BMIM_PF6, 1.409, 0.002),
        ("des-viscosity", ETHALINE, 44, 0.2),
        ("des-density", ETHALINE, 1117, 0.005),
        ("molecule-speed-of-sound", "O", 1496.7, 0.001),
        ("molecule-viscosity", "O", 0.890, 0.02),
    ],
)
def test_well_known_liquids_have_their_published_values_at_25_celsius(data, name, material, value, tolerance):
    frame = datasets.load(name).frame
    near = frame[(frame["material"] == material) & frame["T"].between(294.5, 301.8) & (frame["P"] < 0.2)]
    assert near["value"].median() == pytest.approx(value, rel=tolerance)
    assert list(frame) == tidy.COLUMNS
    assert frame.notna().all(axis=None)


def test_binary_speeds_of_sound_are_the_reference_extract(data):
    reference = pd.read_csv(data / "reference/des_speed_of_sound.csv")
    expected = [
        (r.doi, mixture([component(r.smiles1), component(r.smiles2)], [r.x1, r.x2]).smiles, r.T_K, r.u_m_s)
        for r in reference.itertuples()
    ]
    frame = datasets.load("des-speed-of-sound").frame
    frame = frame[[len(material.components) == 2 for material in tidy.materials(frame)]]
    assert sorted(zip(frame["lab"], frame["material"], frame["T"], frame["value"], strict=True)) == sorted(expected)


def test_every_row_of_ilthermo_is_kept_or_counted(data):
    dropped = {}
    assert len(ionic_liquids.ilthermo("viscosity", dropped)) + sum(dropped.values()) == 25_409
    assert set(dropped) == {"duplicate row", "value outside 0.9 to 100000"}


def test_the_benchmark_rows_of_designsolvents_all_stay_and_the_hashes_are_of_the_files_read(data):
    dataset, file = datasets.load("des-viscosity"), "des/viscosity_df_ML.csv"
    kept = dataset.frame[dataset.frame["source"] == "designsolvents-ml"]
    assert np.log(kept["value"]).tolist() == pytest.approx(pd.read_csv(data / file)["Viscosity, cP"].tolist())
    assert kept["doubtful"][kept["value"] < 0.25].all()
    assert dataset.hashes[file] == hashlib.sha256((data / file).read_bytes()).hexdigest()


@pytest.mark.parametrize("name", [name for name in names() if name.endswith("melting-point")])
def test_melting_points_have_no_temperature(data, name):
    frame = datasets.load(name).frame
    assert frame["T"].isna().all()
    assert 280 < frame["value"].median() < 400


def test_a_dragged_doi_is_one_paper(data):
    labs = set(datasets.load("des-viscosity").frame["lab"]) | set(datasets.load("des-melting-point").frame["lab"])
    assert not labs & {"10.1021/acs.jced.9b00250", "10.1021/acs.jced.9b00260", "10.1002/aic.17421"}
    assert "10.1002/aic.17408" in labs


def test_chromium_chloride_keeps_its_six_waters(data):
    frame = datasets.load("des-viscosity").frame
    found = tidy.materials(frame[frame["lab"] == "10.1002/chem.200400127"])
    assert [m.mole_fractions[2] / m.mole_fractions[1] for m in found] == pytest.approx([6] * 4, rel=1e-3)


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [("il-glass-transition", 185, 200), ("il-decomposition-temperature", 600, 720), ("il-cytotoxicity", 900, 1800)],
)
def test_the_scalar_sets_are_in_their_units(data, name, low, high):
    found = datasets.load(name).measurements
    assert low < np.median(found.value[[material.smiles == BMIM_PF6 for material in found.materials]]) < high
