import pytest

from propcast import InputError, train
from propcast.liquids.reading.measurements import read_measurements

OPEN_MARK = b'liquid,T (K),P (bar),viscosity (cP)\nreline,300.5,1.5,800\nreline,310.5,"1,500",500'


@pytest.mark.parametrize("read", [read_measurements, lambda table: train(table, "viscosity")])
def test_an_open_decimal_mark_is_refused_with_the_setting_that_settles_it(read):
    with pytest.raises(InputError, match=r"Row 3.*can be 1\.5 or 1500") as refusal:
        read(OPEN_MARK)
    assert refusal.value.hint.setting == "decimal"
