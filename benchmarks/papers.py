"""The three studies, as `propcast reproduce` runs them. This also renews their plots in docs/figures.

    python benchmarks/papers.py [il_viscosity des_speed_of_sound biomass_hhv seeds]

Needs the public data, and the `catboost` extra for its rows.
"""

import io
from pathlib import Path

import figures
import numpy as np
import pandas as pd
from PIL import Image

from propcast.learn.folds import make_folds
from propcast.learn.metrics import aard
from propcast.learn.validation import held_out
from propcast.report.document import Figure, Table
from propcast.studies import biomass_hhv as biomass
from propcast.studies import des_speed_of_sound as sound
from propcast.studies import il_viscosity as viscosity
from propcast.studies import viscosity_liquids
from propcast.studies.viscosity_models import for_new_liquids, members

PLOTS = Path(__file__).resolve().parent.parent / "docs" / "figures"
PLOT_WIDTH = 720
SEEDS = 5


def record(save, report, plots):
    """Saves the first table of results, and returns the others. `plots` maps a file's stem to a figure's name."""
    print(report.verdict, *(part for part in report.sections[0].parts if isinstance(part, str)), sep="\n")
    results, *others = (part.frame for part in report.sections[0].parts if isinstance(part, Table))
    for model, (_, protocol, unseen) in results.iterrows():
        save(model, protocol=protocol, held_out=unseen)
    drawn = {figure.name: figure for figure in report.parts(Figure)}
    for stem, name in plots.items():
        picture = Image.open(io.BytesIO(drawn[name].files["png"])).convert("RGB")
        picture.thumbnail((PLOT_WIDTH, PLOT_WIDTH))
        picture.quantize(255, Image.Quantize.MAXCOVERAGE).save(PLOTS / f"{stem}.png", optimize=True)
    return others


def il_viscosity(save):
    plots = {"cross-plot": "II-cross-plot", "cumulative-frequency": "II-cumulative-frequency", "trend": "II-trend-P"}
    [all_kept] = record(save, viscosity.run(), {f"il-viscosity-{stem}": name for stem, name in plots.items()})
    for model, error in all_kept["AARD %"].items():
        save(model, all_kept=error)
    frame = viscosity.described(viscosity_liquids.measurements().frame)
    apart = frame[frame["apart"]]
    save("data", points=len(frame), liquids=frame["liquid"].nunique())
    save("data", series_apart=apart["series"].nunique(), points_apart=len(apart))


def des_speed_of_sound(save):
    plots = {"random-rows": "network-cross-plot", "ten-des": "ten-des"}
    report = sound.run()
    record(save, report, {f"des-speed-of-sound-{stem}": name for stem, name in plots.items()})
    [solvents] = next(section.parts for section in report.sections if section.title == "Solvents")
    save("data", points=solvents.frame["points"].sum(), solvents=len(solvents.frame))


def biomass_hhv(save):
    report = biomass.run()
    record(save, report, {f"biomass-hhv-{name}": name for name in ("cross-plot", "layers", "learning-curve")})
    folds = report.sections[-1].parts[0].frame["R²"]
    save("data", fuels=len(biomass.fuels.both().frame), fold_deviation=folds.std(ddof=0))


def seeds(save):
    """The viscosity paper's learners on liquids that they have not seen, over several seeds of folds and weights."""
    frame = viscosity.described(viscosity_liquids.measurements().frame).query("not apart")
    y, liquids = frame["value"].to_numpy(), frame["liquid"].to_numpy()
    for model in ("II", "III"):
        X, errors = viscosity.model_inputs(frame, model).to_numpy(), {}
        for seed in range(SEEDS):
            folds, learners = make_folds(len(y), liquids, 5, seed), members(model, 300, 15, seed)
            fits = [for_new_liquids(learners, X, y, liquids, train) for train, _ in folds]
            errors[seed] = {name: aard(y, held_out(np.array([fit[name] for fit in fits]), folds)) for name in fits[0]}
        for name, found in pd.DataFrame(errors).iterrows():
            save(f"{model} {name}", mean=found.mean(), least=found.min(), most=found.max())


if __name__ == "__main__":
    figures.run("papers", il_viscosity, des_speed_of_sound, biomass_hhv, seeds)
