"""The viscosity paper's learners on liquids that they have not seen, over five seeds of folds and weights.

python benchmarks/new_liquids.py [II] [III]
"""

import sys

import numpy as np
import pandas as pd

from propcast.learn.folds import make_folds
from propcast.learn.metrics import aard
from propcast.learn.validation import held_out
from propcast.studies import il_viscosity, viscosity_liquids
from propcast.studies.viscosity_models import for_new_liquids, members

SEEDS = 5

if __name__ == "__main__":
    frame = il_viscosity.described(viscosity_liquids.measurements().frame).query("not apart")
    y, liquids = frame["value"].to_numpy(), frame["liquid"].to_numpy()
    print("AARD in %. Targets: under 60 for every learner but the tree, and under 35 for the committee.")
    for model in sys.argv[1:] or ("II", "III"):
        X, errors = il_viscosity.model_inputs(frame, model).to_numpy(), {}
        for seed in range(SEEDS):
            folds, learners = make_folds(len(y), liquids, 5, seed), members(model, 300, 15, seed)
            fits = [for_new_liquids(learners, X, y, liquids, train) for train, _ in folds]
            errors[seed] = {name: aard(y, held_out(np.array([fit[name] for fit in fits]), folds)) for name in fits[0]}
        table = pd.DataFrame(errors).rename_axis(columns=f"Model {model}, seed")
        print(table.assign(mean=table.mean(axis=1)).round(1), flush=True)
