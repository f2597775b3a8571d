"""Writes the models that later releases must still open, and what they predicted. Run it for a new format only.

The data are synthetic. Keep the files of earlier formats.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd

import propcast
from propcast.model_file import FORMAT_VERSION

SMALL = {
    "lm": {"hidden_layer_sizes": (3, 2), "activation": ("tanh", "logistic")},
    "br": {"hidden_layer_sizes": (3,)},
    "lssvm": {},
    "tree": {},
    "catboost": {"iterations": 10, "depth": 2},
    "mlp": {"hidden_layer_sizes": (4,), "solver": "lbfgs"},
    "committee": {"members": ("br", "lssvm", "tree"), "folds": 2},
}

if __name__ == "__main__":
    example = propcast.example_table()
    names = [f"[C{chain}mim][{anion}]" for chain in (2, 4, 6, 8) for anion in ("BF4", "NTf2")]
    salts = pd.DataFrame({"material": np.repeat(names, 3), "T (K)": [300, 320, 340] * 8, "y": np.arange(24.0)})
    asked, asked_salts = example.iloc[[3, 75, 200]], pd.DataFrame({"material": ["[C5mim][BF4]"], "T (K)": [310]})
    cases = {
        m: (propcast.train(example[:70], "viscosity", m, settings=s, log_target=True), asked) for m, s in SMALL.items()
    }
    for features in ("groups", "critical"):
        cases[features] = propcast.train(salts, "y", "br", settings=SMALL["br"], features=features), asked_salts
    for name, (training, table) in cases.items():
        path = Path(__file__).with_name(f"{name}-format{FORMAT_VERSION}.propcast")
        training.save(path)
        result = training.model.predict(table)
        answers = {part: getattr(result, part).tolist() for part in ("value", "low", "high", "status")}
        path.with_suffix(".json").write_text(json.dumps({"table": table.to_dict("list"), **answers}) + "\n")
