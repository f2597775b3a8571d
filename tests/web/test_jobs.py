import multiprocessing
import tempfile

import pytest

from propcast.errors import InputError
from propcast.web.jobs import MOST_RUNNING, Job
from propcast.web.uploads import Upload


def test_trainings_are_limited_and_a_cancelled_one_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    others = set(multiprocessing.active_children())
    arguments = Upload("a.csv", b"x,y\n1,2"), {}, {"target": "y", "methods": ["lm"]}, ""
    jobs = [Job(*arguments) for _ in range(MOST_RUNNING)]
    with pytest.raises(InputError, match="running already"):
        Job(*arguments)
    jobs[0].cancel()
    jobs.append(Job(*arguments))
    for job in jobs:
        job.cancel()
    assert {job.state for job in jobs} == {"cancelled"}
    assert set(multiprocessing.active_children()) <= others and not any(tmp_path.iterdir())
