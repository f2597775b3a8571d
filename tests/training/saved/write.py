"""Writes the models that later releases must still open, and what they predicted. Run it for a new format only.

The data are synthetic. Keep the files of earlier formats.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd

import propcast
from propcast.learn.registry import make
from propcast.model_file import FORMAT_VERSION

if __name__ == "__main__":
    example, small = propcast.example_table(), {"hidden_layer_sizes": (3,)}
    members = [make("br", **small), "lssvm", make("tree", max_depth=3)]
    asked = example.iloc[[3, 3, 3, 75, 200]].assign(**{"P (MPa)": [0.1, 50, 0.1, 0.1, 0.1]})
    asked.iloc[2, 0], asked.iloc[4, 1] = "an isomer", 2000
    names = [f"[C{chain}mim][{anion}]" for chain in (2, 4, 6, 8) for anion in ("BF4", "NTf2")] + ["ChCl:sorbitol 1:1"]
    salts = pd.DataFrame({"material": np.repeat(names, 3), "T (K)": [300, 320, 340] * 9, "y": np.arange(27.0)})
    others = ["[C5mim][BF4]", "BMIM-BF4", "[C4mim][PF6]", "ChCl:sorbitol 1:1", "ChCl:mannitol 1:1"]
    cases = {
        "committee": (propcast.train(example[:70], "viscosity", "committee", settings={"members": members}), asked),
        "groups": (propcast.train(salts, "y", "br", settings=small), pd.DataFrame({"material": others, "T (K)": 310})),
    }
    for name, (training, table) in cases.items():
        path = Path(__file__).with_name(f"{name}-format{FORMAT_VERSION}.propcast")
        training.save(path)
        result = training.model.predict(table)
        answers = {part: getattr(result, part).tolist() for part in ("value", "low", "high", "status")}
        path.with_suffix(".json").write_text(json.dumps({"table": table.to_dict("list"), **answers}) + "\n")
