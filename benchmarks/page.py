"""Wall time of a running `propcast serve` over HTTP: its start, and its answers under load.

python benchmarks/page.py
"""

import re
import statistics
import subprocess
import time
import timeit
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import figures
from timing import PROPCAST

from propcast.training.example import example_table

open_url = build_opener(ProxyHandler({})).open


def milliseconds(call, repeats=15):
    return 1000 * statistics.median(timeit.repeat(call, number=1, repeat=repeats))


def post(address, **fields):
    """The address that the form leads to."""
    return open_url(address, urlencode(fields).encode()).url.partition("?")[0]


def server(save):
    start = time.perf_counter()
    with subprocess.Popen(
        [*PROPCAST, "serve", "--port", "0", "--no-browser"], stdout=subprocess.PIPE, text=True
    ) as run:
        try:
            home = re.search(r"http://\S+", run.stdout.readline())[0]

            def sheet(_=None):
                return open_url(f"{home}?{urlencode({'material': '[C9mim][DCA]'})}").read()

            sheet()
            save("sheet", first_s=time.perf_counter() - start, ms=milliseconds(sheet))
            with ThreadPoolExecutor(20) as clients:
                save("sheet", twenty_at_once_ms=milliseconds(lambda: list(clients.map(sheet, range(20))), 3))
            start = time.perf_counter()
            choices = post(f"{home}train", pasted=example_table().to_csv(index=False))
            job = post(choices, target="viscosity", method="lm")
            save("sheet", while_training_ms=milliseconds(sheet))
            while b"running" in open_url(f"{job}/progress").read():
                time.sleep(0.05)
            open_url(f"{job}/report").read()
            save("train", to_report_s=time.perf_counter() - start)
        finally:
            run.terminate()


if __name__ == "__main__":
    figures.run("page", server)
