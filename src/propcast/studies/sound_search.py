"""The network of the paper on the speed of sound, and the searches that led to it. They see training rows only."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from propcast.learn.folds import make_folds
from propcast.learn.metrics import aard
from propcast.learn.parallel import Workers
from propcast.learn.registry import configured, make
from propcast.learn.search import architectures, search
from propcast.learn.validation import out_of_fold
from propcast.report import plots
from propcast.report.document import Figure, Section

INPUTS = ["T", "Vc", "M", "omega"]
INPUT_SETS = [["M"], ["Vc", "M"], ["M", "omega"], ["Tc", "M", "omega"], INPUTS[1:], ["Tc", "Vc", "M", "omega"]]
DECAYS = [1e-8, 1e-7, 1e-6]


def _network(quick: bool) -> Any:
    effort = {"max_iter": 30} if quick else {"max_iter": 1000, "n_restarts": 3}
    return make("lm", hidden_layer_sizes=(16,), scaling="minmax", validation_fraction=0, bound=None, **effort)


def tuned_network(training: pd.DataFrame, quick: bool, workers: Workers) -> Any:
    """The paper's 16 neurons, unfitted, with the weight decay that cross-validates best.

    Its 97 weights have only about 270 points to fix them, so with no decay it can swing far between them,
    above all as the best of many starts. Cross-validation with a few starts does not show that, so zero is not tried.
    """
    folds, space = make_folds(len(training), count=2 if quick else 10), {"alpha": DECAYS}
    found = search(_network(quick), training[INPUTS], training["value"], space, "grid", folds=folds, workers=workers)
    best = min(found.trials, key=lambda trial: trial.test_scores["AARD %"])
    effort = {"max_iter": 500} if quick else {"max_iter": 3000, "n_restarts": 50}
    return configured(_network(quick), best.settings | effort)


def search_section(training: pd.DataFrame, quick: bool, workers: Workers) -> Section:
    """The search over sets of inputs, and over one and two hidden layers."""
    y, folds, network = training["value"], make_folds(len(training), count=2 if quick else 5), _network(quick)
    by_inputs = pd.Series(
        {
            ", ".join(names): aard(y, out_of_fold(network, training[names], y, folds, workers=workers))
            for names in (["T", *others] for others in INPUT_SETS)
        }
    )
    neurons = (4, 16) if quick else (2, 4, 8, 12, 16, 20)
    sizes = architectures(neurons, layers=(1, 2))
    found = search(network, training[INPUTS], y, {"hidden_layer_sizes": sizes}, "grid", folds=folds, workers=workers)
    errors = np.reshape([(t.train_scores["AARD %"], t.test_scores["AARD %"]) for t in found.trials], (2, -1, 2))
    names = [f"{layers}, {rows}" for layers in ("one layer", "two layers") for rows in ("training", "test")]
    by_size = pd.DataFrame(np.hstack(list(errors)), neurons, names)
    best = "-".join(map(str, sizes[errors[..., 1].argmin()]))
    draw_sizes = partial(plots.lines, frame=by_size, x_label="Neurons in each layer", label="AARD (%)", log_y=True)
    parts: list[str | Figure] = [
        f"Cross-validated on random folds of the training rows, the best inputs are {by_inputs.idxmin()} and the best "
        f"hidden layers are {best}. The paper chose {', '.join(INPUTS)} and one layer of 16, and "
        "the rest of this report keeps its choice.",
        Figure("input-sets", "Input sets, with 16 neurons.", partial(plots.bars, series=by_inputs, label="AARD (%)")),
        Figure("network-size", "One and two hidden layers, with the paper's inputs.", draw_sizes),
    ]
    return Section("The search over inputs and layers", parts)
