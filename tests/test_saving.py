import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from propcast import InputError
from propcast.model_file import write_model
from propcast.saving import MODEL, TABLE, check_folder, check_output, whole_file
from propcast.tables.writer import write_table


def test_an_interrupted_write_leaves_the_earlier_file_and_nothing_else(tmp_path):
    (target := tmp_path / "out.csv").write_text("earlier")
    with pytest.raises(KeyboardInterrupt), whole_file(target) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_an_input_is_not_an_output_under_any_name(tmp_path):
    (tmp_path / "in.csv").write_text("mine")
    (tmp_path / "link.csv").hardlink_to(tmp_path / "in.csv")
    with pytest.raises(InputError, match="also an input"):
        check_output(tmp_path / "link.csv", [tmp_path / "in.csv"])


def test_standard_input_is_an_input(tmp_path, monkeypatch):
    (source := tmp_path / "in.csv").write_text("mine")
    with source.open() as stream, pytest.raises(InputError, match="also an input"):
        monkeypatch.setattr(sys, "stdin", stream)
        check_output(source, ["-"])


@pytest.mark.parametrize("name", ["other.csv", "notes", "script.py", "book.xlsx", "report.html"])
def test_a_model_replaces_no_other_kind_of_file(tmp_path, name):
    (target := tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="not replaced by a model"):
        check_output(target, kind=MODEL)
    with pytest.raises(InputError, match="not replaced by a model"):
        write_model(target, "table", {}, {})
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_model_is_replaced_by_a_model_but_not_by_a_table(tmp_path):
    for _ in range(2):
        write_model(tmp_path / "mine", "table", {}, {})
    with pytest.raises(InputError, match="is a model"):
        check_output(tmp_path / "mine", kind=TABLE)


def test_protected_files_and_folders(tmp_path):
    (tmp_path / "kept.csv").touch(0o444)
    (tmp_path / "kept").mkdir(0o555)
    with pytest.raises(InputError, match="write-protected"):
        check_output(tmp_path / "kept.csv")
    for check, path in ((check_output, "kept/a.csv"), (check_folder, "kept"), (check_folder, "kept/figures")):
        with pytest.raises(InputError, match="read-only"):
            check(tmp_path / path)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's device that is always full")
@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_full_disk_gets_a_message(tmp_path, monkeypatch, suffix):
    (tmp_path / f"out{suffix}").symlink_to("/dev/full")
    with pytest.raises(InputError, match="No space left"):
        write_table(pd.DataFrame({"a": [1]}), tmp_path / f"out{suffix}")
    with Path("/dev/full").open("w") as full, pytest.raises(InputError, match="No space left"):
        monkeypatch.setattr(sys, "stdout", full)
        write_table(pd.DataFrame({"a": [1]}), "-")


def test_termination_leaves_no_scratch_file(tmp_path):
    program = (
        "import signal; from propcast.saving import whole_file\n"
        "with whole_file('out.csv') as scratch: scratch.write_text('half'); signal.raise_signal(signal.SIGTERM)"
    )
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path).returncode == 128 + signal.SIGTERM
    assert not list(tmp_path.iterdir())
