import io
import json
import zipfile

import numpy as np
import pytest

from propcast import InputError, limits, load
from propcast.model_file import SHIPPED

SOUND = SHIPPED / "il-thermal-conductivity.propcast"


def altered(path, name, content):
    with zipfile.ZipFile(SOUND) as source, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as target:
        for entry in source.namelist():
            target.writestr(entry, content if entry == name else source.read(entry))
    return path


def saved(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


def test_shipped_models_are_small_and_say_what_they_rest_on():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*")) < 30e6
    headers = [load(path).header for path in SHIPPED.glob("il-*.propcast")]
    assert len(headers) == 12
    assert all(header[part] for header in headers for part in ("domain", "scores", "data", "credits"))


def test_a_newer_format_is_named(tmp_path):
    with pytest.raises(InputError, match="newer propcast"):
        load(altered(tmp_path / "m.propcast", "model.json", json.dumps({"format_version": 99})))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("model.json", b"[]"),
        ("model.json", b"{"),
        ("fitted/lab_variance.npy", saved(np.array([print], object))),
        ("fitted/lab_variance.npy", saved(np.zeros(3))),
        ("fitted/lab_variance.npy", saved(np.zeros(1000))[:200]),
        ("process0/scales.npy", saved(np.zeros(3))),
        ("block0/index.npy", b"rubbish"),
    ],
)
def test_a_damaged_part_gets_one_message(tmp_path, name, content):
    with pytest.raises(InputError, match="damaged"):
        load(altered(tmp_path / "m.propcast", name, content))


def test_a_cut_or_missing_file_gets_one_message(tmp_path):
    with pytest.raises(InputError, match="Could not open"):
        load(tmp_path / "m.propcast")
    (tmp_path / "m.propcast").write_bytes(SOUND.read_bytes()[:5000])
    with pytest.raises(InputError, match="damaged"):
        load(tmp_path / "m.propcast")


def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MODEL_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="the limit is 1,000"):
        load(SOUND)
