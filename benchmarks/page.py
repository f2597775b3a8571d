"""Time every page of a running `propcast serve` over HTTP, beside the library call behind it.

A warm prediction should answer within twice the library call plus 50 ms.
"""

import re
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import numpy as np

import propcast
from propcast.cli.layout import columns
from propcast.liquids.table import predict_table
from propcast.training.example import example_table

REPEATS = 15
SALT, DES = "[C9mim][DCA]", "ChCl:glycerol 1:3"
MEASURED = {"viscosity": {"T": [298.15], "value": [140.0]}}
open_url = build_opener(ProxyHandler({})).open


def milliseconds(call, repeats=REPEATS):
    """The median of warm calls."""
    call()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def get(address, **fields):
    return lambda: open_url(f"{address}?{urlencode(fields, doseq=True)}").read()


def post(address, **fields):
    """The address that the form leads to."""
    return open_url(address, urlencode(fields).encode()).url.partition("?")[0]


def cases(home):
    yield "Liquid, an IL", get(home, material=SALT), lambda: propcast.sheet(SALT)
    yield "Liquid, a DES", get(home, material=DES), lambda: propcast.sheet(DES)
    typed = get(home, material=SALT, measured="T (K),viscosity (mPa s)\n298.15,140")
    yield "Liquid, with a measurement", typed, lambda: propcast.sheet(SALT, measured=MEASURED)
    yield "Liquid, two overlaid", get(home, material=[SALT, DES]), lambda: list(map(propcast.sheet, [SALT, DES]))
    eight = [f"[C{n}mim][NTf2]" for n in range(2, 10)]
    yield "Liquid, eight overlaid", get(home, material=eight), lambda: list(map(propcast.sheet, eight))
    wet = propcast.mixture([SALT, "water"]).along("w", np.linspace(0, 1, 51))
    yield "Liquid, composition", get(home, material=SALT, add="water"), lambda: propcast.sheet(wet)
    yield "Liquid, phases", get(home, material=DES, view="phases"), lambda: propcast.eutectic("ChCl", "glycerol")
    yield "Liquid, solutes", get(home, material=SALT, view="solutes"), lambda: propcast.sheet(SALT, solute="CO2")
    yield "Liquid, sources", get(home, material=eight[2], view="sources"), lambda: propcast.sources(eight[2])
    yield (
        "JSON, one property",
        get(f"{home}api/predict", material=SALT, property="viscosity"),
        lambda: propcast.predict(SALT),
    )
    yield "Fuel", get(f"{home}fuel", C=49.4, H=6, ash=1.5), lambda: propcast.hhv(C=49.4, H=6, ash=1.5)
    for count in (1_000, 10_000):
        rows = "material,T\n" + "".join(f"[C{2 + n % 12}mim][NTf2],{290 + n % 70}\n" for n in range(count))
        shown = get(post(f"{home}table", pasted=rows), property="viscosity")
        yield f"Table, {count:,} rows", shown, lambda rows=rows: predict_table(rows.encode(), ["viscosity"])
    search = get(f"{home}screen", property="viscosity", relation="<", bound=50, at="25C")
    yield "Screen, built-in ions", search, lambda: propcast.screen(["viscosity<50@25C"], top=100)


def main():
    start = time.perf_counter()
    command = [sys.executable, "-m", "propcast", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            home = re.search(r"http://\S+", server.stdout.readline())[0]
            liquid = get(home, material=SALT)
            liquid()
            print(f"From the command to the first sheet: {time.perf_counter() - start:.1f} s\n")
            timed = [(name, milliseconds(page), milliseconds(library)) for name, page, library in cases(home)]
            rows = [(*row, 2 * row[2] + 50, "yes" if row[1] <= 2 * row[2] + 50 else "NO") for row in timed]
            print(columns(["page", "page, ms", "library, ms", "target, ms", "met"], rows), end="\n\n")
            print(f"Suggestions: {milliseconds(get(f'{home}suggestions', prefix='1-butyl')):.1f} ms")
            print(
                f"A structure: {milliseconds(get(f'{home}structure.svg', smiles=propcast.resolve(SALT).smiles)):.1f} ms"
            )
            print(f"An export: {milliseconds(get(home, material=SALT, download='coolprop')):.1f} ms")
            with ThreadPoolExecutor(20) as clients:
                together = milliseconds(lambda: list(clients.map(lambda _: liquid(), range(20))), 3)
            print(f"20 Liquid pages at once: {together:.0f} ms")
            start = time.perf_counter()
            choices = post(f"{home}train", pasted=example_table().to_csv(index=False))
            job = post(choices, target="viscosity", method="lm")
            print(f"The Liquid page during a training: {milliseconds(liquid):.1f} ms")
            while b"running" in get(f"{job}/progress")():
                time.sleep(0.05)
            get(f"{job}/report")()
            print(f"Train, from the example table to its report: {time.perf_counter() - start:.1f} s")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
