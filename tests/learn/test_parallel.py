import os
import socket
from functools import cache
from importlib.util import find_spec

import numpy as np
import pytest
from joblib import cpu_count
from threadpoolctl import threadpool_info

import propcast
from propcast.learn import parallel
from propcast.learn.parallel import Workers


@cache
def outcome(**where):
    result = propcast.train(propcast.example_table(), "viscosity", "lm", log_target=True, folds=3, **where)
    return [result.held_out, result.random_rows, result.fitted]


@pytest.fixture
def distributed(require):
    require(find_spec("distributed"), "needs the dask extra")
    import distributed

    return distributed


def test_joblib_gives_the_same_results_without_oversubscribing(require, monkeypatch):
    require(cpu_count() > 1, "needs two cores")
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        monkeypatch.delenv(variable, raising=False)
    np.testing.assert_array_equal(outcome(jobs=2), outcome())
    for process, libraries in Workers(2).map(lambda _: (os.getpid(), threadpool_info()), range(2)):
        assert process != os.getpid()
        assert all(2 * library["num_threads"] <= cpu_count() for library in libraries)


def test_a_dask_cluster_gives_the_same_results(distributed):
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster:
        np.testing.assert_array_equal(outcome(scheduler=cluster.scheduler_address), outcome())
        with Workers(scheduler=cluster.scheduler_address) as workers:
            assert workers.map(lambda _: os.getpid(), [0]) != [os.getpid()]


def test_a_scheduler_that_does_not_answer_is_named(distributed, monkeypatch):
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(propcast.InputError, match="No Dask scheduler answers"):
            outcome(scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")


def test_progress_counts_each_item_and_can_cancel():
    seen, done = [], []

    def progress(*state):
        seen.append(state)
        if state[1] == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Workers(progress=progress).map(done.append, range(5), "Fitting")
    assert (seen, done) == ([("Fitting", count, 5) for count in range(3)], [0, 1])
