import pytest

from propcast.datasets import cache


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


def test_a_result_is_made_once_for_each_key(folder):
    made = iter(range(9))
    assert [cache.cached("set", [key], lambda: next(made)) for key in "aaba"] == [0, 0, 1, 0]


def test_a_damaged_or_unwritable_cache_only_costs_time(folder):
    cache.cached("set", ["a"], lambda: "first")
    [file] = folder.rglob("*.pickle")
    file.write_bytes(file.read_bytes()[:9])
    assert cache.cached("set", ["a"], lambda: "again") == "again"
    (folder / "tidied" / "blocked").write_text("a file where the folder should be")
    assert cache.cached("blocked", ["a"], lambda: "made") == "made"


def test_the_version_follows_the_code_for_structures(tmp_path, monkeypatch):
    (tmp_path / "materials").mkdir()
    (tmp_path / "reader.py").write_text("from propcast.materials.salts import WATER")
    monkeypatch.setattr(cache, "_PACKAGE", tmp_path)
    versions = set()
    for code in ("WATER = 'O'", "WATER = '[OH2]'"):
        (tmp_path / "materials/salts.py").write_text(code)
        versions.add(cache.code_version.__wrapped__("reader.py"))
    assert len(versions) == 2
