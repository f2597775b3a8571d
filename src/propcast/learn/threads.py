"""Threads for linear algebra.

A threaded BLAS is slow on a network's small matrices, NumPy's and SciPy's pools of threads compete for the cores, and
sums come out differently for each number of threads. So BLAS runs on one thread while fitting, and the threads it
was given work on whole blocks of rows, whose results are added in a fixed order.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_limit = ExitStack()
_holders = 0
_granted = 1


@cache
def _blas() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  (loads SciPy's own BLAS, so that it is found too)

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def serial_blas() -> Iterator[int]:
    """Hold BLAS to one thread, and yield the number it had. Fits may overlap: the last to end restores it."""
    global _holders, _granted
    with _lock:
        if not _holders:
            _granted = min((library["num_threads"] for library in _blas().info()), default=1)
            _limit.enter_context(_blas().limit(limits=1))
        _holders += 1
    try:
        yield _granted
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limit.close()
