import runpy

import numpy as np
import pandas as pd
import pytest

import propcast
from propcast.learn.predictors import ACTIVATIONS

AWKWARD = 'polarity"""\nraise SystemExit # coding: rot13 \\'
TABLE = propcast.example_table()[:70].rename(columns={"polarity": AWKWARD})
X = TABLE.iloc[:, 1:4].to_numpy()


@pytest.fixture(scope="module", params=[True, False])
def model(request):
    settings = {"hidden_layer_sizes": [3] * len(ACTIVATIONS), "activation": list(ACTIVATIONS), "max_iter": 10}
    return propcast.train(TABLE, "viscosity", settings=settings, log_target=request.param, folds=2).model


def test_the_python_function_gives_the_models_values(model, tmp_path):
    model.export(tmp_path / "network.py")
    predict = runpy.run_path(tmp_path / "network.py")["predict"]
    np.testing.assert_allclose(predict(X), model.predict(TABLE).value, rtol=1e-12)
    with pytest.raises(ValueError, match="3 columns"):
        predict(X[:, :1])


def test_the_weights_table_alone_rebuilds_the_network(model, tmp_path):
    model.export(tmp_path / "weights.csv")
    values = {}
    for name, rows in pd.read_csv(tmp_path / "weights.csv", dtype={"layer": str}).groupby("name", sort=False):
        term, (layer, activation) = dict(zip(rows.term, rows.value, strict=True)), rows.iloc[0][["layer", "activation"]]
        if layer == "input":
            values[name] = (X[:, len(values)] - term["offset"]) / term["scale"]
        else:
            net = sum(row.value * values.get(row.source, 1) for row in rows.itertuples())
            values[name] = np.exp(net) if activation == "exp" else ACTIVATIONS[activation].value(net)
    np.testing.assert_allclose(values["viscosity"], model.predict(TABLE).value, rtol=1e-10)


def test_the_matlab_function_is_named_for_its_file_and_keeps_headers_in_comments(model, tmp_path):
    model.export(tmp_path / "my_net.m")
    lines = (tmp_path / "my_net.m").read_text(encoding="utf-8").splitlines()
    assert lines[0] == "function y = my_net(X)"
    assert [line[0] for line in lines if "SystemExit" in line] == ["%"]


@pytest.mark.parametrize(("name", "message"), [("my-net.m", "cannot use 'my-net'"), ("net.onnx", "End its name in")])
def test_an_unusable_name_is_refused(model, tmp_path, name, message):
    with pytest.raises(propcast.InputError, match=message):
        model.export(tmp_path / name)
