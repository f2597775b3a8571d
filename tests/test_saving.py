import pytest

from propcast import InputError
from propcast.saving import check_output, whole_file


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
