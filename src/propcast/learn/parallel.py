"""Running fits one after another, in joblib's processes or on a Dask cluster, with the same results."""

import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import Any, Self

from propcast.errors import InputError, import_extra

# Called with a stage's name, the fits done and the fits in all. An exception raised in it cancels the work.
Progress = Callable[[str, int, int], None]

CONNECT_SECONDS = 10.0


class Workers:
    """Where fits run. `jobs=-1` uses every core; with a `scheduler` address, use it in a `with` block."""

    def __init__(self, jobs: int = 1, scheduler: str | None = None, progress: Progress | None = None) -> None:
        if jobs < 1 and jobs != -1:
            raise InputError(f"jobs is {jobs}. Give the number of fits to run at once, or -1 for one on each core.")
        self.jobs, self.scheduler, self.progress = jobs, scheduler, progress
        self._client: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._client is not None:
            self._client.close()
            self._client = None

    def map(self, function: Callable[[Any], Any], items: Sequence[Any], stage: str = "") -> list[Any]:
        """`function` of each item, in order."""
        report = self.progress or (lambda *_: None)
        report(stage, 0, len(items))
        results = []
        run: Any = self._on_dask if self.scheduler else self._on_joblib
        with closing(run(function, items)) as running:
            for result in running:
                results.append(result)
                report(stage, len(results), len(items))
        return results

    def _on_joblib(self, function: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
        from joblib import Parallel, cpu_count, delayed

        jobs = cpu_count() if self.jobs == -1 else min(self.jobs, cpu_count())
        if jobs == 1:
            yield from map(function, items)
        else:  # joblib's processes each get cores // jobs threads for BLAS
            yield from Parallel(jobs, return_as="generator")(delayed(function)(item) for item in items)

    def _on_dask(self, function: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
        client = self._client = self._client or self._connect()
        [shared] = client.scatter([function], hash=False)  # it holds the table, which is so sent only once
        futures = [client.submit(operator.call, shared, item, pure=False) for item in items]
        try:
            for future in futures:
                yield future.result()
        finally:
            client.cancel(futures)

    def _connect(self) -> Any:
        distributed = import_extra("distributed", "dask")
        try:
            client = distributed.Client(self.scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {self.scheduler} ({error}). "
                "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
            ) from error
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError as error:
            client.close()
            raise InputError(
                f"The Dask scheduler at {self.scheduler} has no workers. Start one with: dask worker {self.scheduler}"
            ) from error
        return client
