"""A copy of the first release's model gives what that release gave."""

import io
from pathlib import Path

import pytest

import propcast

HEADER = "C,H,N,S,O,Cl,ash,VM,FC,moisture,basis"
RELEASED = [
    ("49.4,6,0.3,,,,1.5,,,,", 18.49895, 19.550086, 20.601221, "predicted"),
    ("49.4,6,,,,,,,,,", 18.207511, 19.531674, 20.855837, "predicted"),
    ("49.4,6,0.3,0.02,42.78,,1.5,81.5,17,,", 18.479206, 19.52363, 20.568054, "predicted"),
    (",,,,,,6.5,76,17.5,,", 16.376285, 18.273306, 20.170326, "predicted"),
    (",,,,,,0.1,99.8,,,", 15.746443, 17.702131, 46.4535, "extrapolated"),
    ("34.6,4.2,,,,,1,,,30,ar", 12.95987, 13.701017, 14.442164, "predicted"),
    ("80,5,1,1,13,,,,,,daf", 31.398435, 32.5607, 33.722965, "predicted"),
    ("55,5.5,1.5,0.3,,,12,,,,", 20.483494, 22.643853, 24.804212, "predicted"),
    ("8,1,,,,,85,,,,", 0.0, 2.284131, 8.322332, "extrapolated"),
    ("38.44,4.84,,,,56.72,,,,,", 15.314098, 17.925584, 20.53707, "extrapolated"),
]


@pytest.fixture(scope="module")
def model():
    return propcast.load(Path(__file__).with_name("format-1.propcast"))


def test_values_intervals_and_statuses(model):
    rows, low, value, high, status = zip(*RELEASED, strict=True)
    result = model.predict(io.StringIO("\n".join([HEADER, *rows])))
    for found, released in ((result.low, low), (result.value, value), (result.high, high)):
        assert found == pytest.approx(released, abs=1e-6)
    assert tuple(result.status) == status


def test_what_it_cannot_use_is_refused(model):
    result = model.predict({"C": [49.4, 49.4], "H": [6.0, None]})
    assert result.status.tolist() == ["predicted", ""]
    assert "needs at least C and H" in result.note[1]
