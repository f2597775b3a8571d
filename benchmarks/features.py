"""CPU time of every feature through Python, the command line and the page, at a usual size and at ten times it.

    python benchmarks/features.py [sheet sources ...]

A command's floor is `python -c "import numpy, rdkit.Chem"`, and a page's is the Python call behind it. Calls and pages
are timed warm. `data` needs the public data. Cache the bytecode first, as installing a wheel does.
"""

import os
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import figures
import numpy as np
from candidates import ACCEPTORS, ANIONS, CATIONS, DONORS
from timing import PROPCAST, pandas_copy, process, seconds

import propcast
from propcast import datasets
from propcast.export.formats import export
from propcast.fuels.table import predict_fuel_table
from propcast.liquids.table import predict_table
from propcast.web.app import create_app

SALT, MEASURED_SALT, ACETATE = "[C9mim][DCA]", "[C6mim][NTf2]", "[C2mim][OAc]"
FUELS = ["wheat straw", "pine", "rice husks", "bagasse", "lignite"]


class Job(NamedTuple):
    """One task, as a call, a command's words and a request. A CSV that the command `writes` is a second floor."""

    call: Callable[[], object]
    words: list[str]
    page: Callable[[], None] | None = None
    writes: str = ""


@cache
def client():
    return create_app().test_client()


def get(address, **fields):
    def request():
        response = client().get(address, query_string=fields)
        if response.status_code != 200:
            raise RuntimeError(f"{address} gave status {response.status_code} for {fields}")

    return request


def pasted(rows, **fields):
    """The Table page's result for pasted rows."""
    return get(client().post("/table", data={"pasted": rows}).location.partition("?")[0], **fields)


def saved(name, lines):
    Path(name).write_text("\n".join(lines), encoding="utf-8")
    return name


def evenly(first, last, count):
    """Even steps, as numbers and as they are typed."""
    return np.linspace(first, last, count + 1), f"{first}:{last}:{(last - first) / count:g}"


def one_value(size):
    names = [f"[C{n}mim][DCA]" for n in range(5, 5 + size)]
    page = get("/api/predict", material=names, property="viscosity")
    return Job(lambda: propcast.predict(names), ["predict", *names, "--property", "viscosity"], page)


def sheet(size):
    """The page overlays at most eight liquids."""
    names = [f"[C{n}mim][DCA]" for n in range(5, 5 + size)]
    return Job(lambda: list(map(propcast.sheet, names)), ["predict", *names], get("/", material=names[:8]))


def mixture_sheet(size):
    names = [f"{ACETATE} + {share} wt% water" for share in range(10, 10 + size)]
    return Job(lambda: list(map(propcast.sheet, names)), ["predict", *names], get("/", material=names[:8]))


def compositions(size):
    w, typed = evenly(0, 1, 10 * size)
    wet = propcast.mixture([SALT, "water"], w=np.column_stack([1 - w, w]))
    page = get("/", material=SALT, add="water", view="composition", shares=typed)
    return Job(lambda: propcast.sheet(wet), ["predict", f"{SALT} + water", "-w", typed], page)


def solute(size):
    P, typed = evenly(0.1, 2.1, 10 * size)
    page = get("/", material=SALT, view="solutes", pressures=typed)
    return Job(lambda: propcast.sheet(SALT, P=P, solute="CO2"), ["predict", SALT, "--solute", "CO2", "-P", typed], page)


def dilute(size):
    conditions = [f"viscosity<{50 - n}@{25 + n}C" for n in range(size)]
    page = get("/", material=ACETATE, add="water", view="composition", goal=";".join(conditions))
    return Job(lambda: propcast.dilute(ACETATE, conditions), ["dilute", ACETATE, *conditions], page)


def eutectic(size):
    T = [300.0 + n for n in range(size)]
    words = ["eutectic", "thymol", "menthol", "-T", ", ".join(map(str, T))]
    page = get("/", material="thymol + menthol", view="phases")
    if size > 1:
        page = get("/api/eutectic", first="thymol", second="menthol", T=T)
    return Job(lambda: propcast.eutectic("thymol", "menthol").to_dict(T), words, page)


def sources(size):
    """A salt with a few papers, and one with over ten times as many."""
    name = "[C4mim][BF4]" if size > 1 else "[C2mim][FAP]"
    page = get("/", material=name, view="sources", property="density")
    return Job(lambda: propcast.sources(name, "density"), ["sources", name, "--property", "density"], page)


def exports(size):
    T, typed = evenly(283, 373, 9 * size)
    words = ["export", MEASURED_SALT, "--to", "coolprop", "-T", typed]
    page = get("/", material=MEASURED_SALT, span=typed, download="coolprop")
    return Job(lambda: export(MEASURED_SALT, "coolprop", T=T), words, page)


def screen(**lists):
    files = [word for name, items in lists.items() for word in (f"--{name}", saved(f"{name}.txt", items))]
    fields = {name: "\n".join(items) for name, items in lists.items()}
    kind = "des" if "donors" in lists else "il"
    page = get("/screen", property="viscosity", relation="<", bound=50, kind=kind, **fields)
    return Job(lambda: propcast.screen("viscosity<50", top=100, **lists), ["screen", "viscosity<50", *files], page)


def screen_salts(size):
    return screen(cations=CATIONS[: 100 * size], anions=ANIONS)


def screen_mixtures(size):
    """Each pair is screened at five ratios."""
    return screen(acceptors=ACCEPTORS[: 20 * size], donors=DONORS)


def table(size):
    rows = ["material,T", *islice((f"{cation}.{anion},300" for cation in CATIONS for anion in ANIONS), 2000 * size)]
    words = ["predict", "--table", saved("salts.csv", rows), "--property", "viscosity", "-o", "out.csv"]
    page = pasted("\n".join(rows), property="viscosity")
    return Job(lambda: predict_table("salts.csv", ["viscosity"]), words, page, "out.csv")


def fuel(size):
    """One fuel by name, and a table of ten."""
    if size == 1:
        given = {"fuel": "wheat straw", "ash": 7, "moisture": 12}
        return Job(lambda: propcast.hhv(**given), ["hhv", "wheat straw", "ash=7", "moisture=12"], get("/fuel", **given))
    rows = ["Fuel,Ash", *(f"{FUELS[n % len(FUELS)]},{3 + n / 10}" for n in range(size))]
    words = ["hhv", "--table", saved("fuels.csv", rows), "-o", "out.csv"]
    return Job(lambda: predict_fuel_table("fuels.csv"), words, pasted("\n".join(rows), kind="fuel"), "out.csv")


def blend(size):
    """The form takes at most eight fuels, so twenty go to the JSON endpoint."""
    parts = [{"fuel": FUELS[n % len(FUELS)], "moisture": 10 + n, "share": f"{50 / size:g}%"} for n in range(2 * size)]
    typed = [["+", part["share"], part["fuel"], f"moisture={part['moisture']}"] for part in parts]
    page = get("/fuel", **parts[0], **{f"{name}-2": value for name, value in parts[1].items()})
    if size > 1:
        page = lambda: client().post("/api/hhv", json={"parts": parts}).json["results"]  # noqa: E731
    return Job(lambda: propcast.blend(parts), ["hhv", *[word for part in typed for word in part][1:]], page)


def data(size):
    name = "il-density" if size > 1 else "il-surface-tension"
    return Job(lambda: datasets.load(name), ["data", name, "-o", "out.csv"], writes="out.csv")


def own_table(rows):
    random = np.random.default_rng(0)
    x = random.uniform(1, 2, (rows, 4))
    y = np.sin(3 * x[:, 0]) + x[:, 1] * x[:, 2] + random.normal(2, 0.05, rows)
    np.savetxt("mine.csv", np.column_stack([x, y]), "%.5f", ",", header="a,b,c,d,y", comments="")
    return "mine.csv"


def train(size):
    path = own_table(400 * size)
    return Job(lambda: propcast.train(path, "y"), ["train", path, "--target", "y", "-o", "mine.propcast"])


def compare(size):
    path, methods = own_table(400 * size), ["lm", "br", "tree"]
    words = ["compare", path, "--target", "y", "--method", ",".join(methods)]
    return Job(lambda: propcast.compare(path, "y", methods), words)


def warm_milliseconds(job):
    return 1000 * seconds(job, 7 if seconds(job, 1) < 0.3 else 2)


def measure(job):
    """The command's runs alternate with its floor's, so that both meet the same load."""
    repeats = 5 if process(*PROPCAST, *job.words).seconds < 1 else 1
    commands = [(*PROPCAST, *job.words), (sys.executable, "-c", "import numpy, rdkit.Chem")]
    runs = np.array([[process(*command) for command in commands] for _ in range(repeats)])
    (taken, peak), (floor, _) = np.median(runs, axis=0)
    call, page = warm_milliseconds(job.call), job.page and warm_milliseconds(job.page)
    found = {"python_ms": call, "page_ms": page, "command_s": taken, "import_s": floor, "mb": peak}
    return found | {"imports": taken / floor, "pandas_s": pandas_copy(job.writes, 3) if job.writes else None}


LIQUIDS = (one_value, sheet, mixture_sheet, compositions, solute, dilute, eutectic, sources, exports)
FEATURES = {
    job.__name__: job for job in (*LIQUIDS, screen_salts, screen_mixtures, table, fuel, blend, data, train, compare)
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in figures.chosen(FEATURES):
            with figures.saving("features", name) as save:
                save("usual", **measure(FEATURES[name](1)))
                save("tenfold", **measure(FEATURES[name](10)))
