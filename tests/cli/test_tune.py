from hypothesis import given
from hypothesis import strategies as st

import propcast
from propcast.cli.training_options import parse_value


def test_the_chosen_settings_can_be_typed_back_into_train(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    propcast.example_table().to_csv("example.csv", index=False)
    shared = ["example.csv", "--target", "viscosity", "--folds", 2]
    tuned = run("tune", *shared, "--try", "hidden_layer_sizes=1,3-2", "--try", "alpha=1e-3,1000", "-o", "a.propcast")
    chosen = next(line for line in tuned.stdout.splitlines() if line.startswith("Chosen:")).split()[1:]
    assert "alpha=0.001" in chosen and "never saw" in tuned.stdout
    assert run("train", *shared, *chosen, "-o", "b.propcast").exit_code == 0
    a, b = (propcast.load(f"{name}.propcast").predict("example.csv").value.tolist() for name in "ab")
    assert a == b


@given(st.lists(st.integers(1, 999), min_size=2, max_size=6), st.sampled_from(["-", ",", ", "]))
def test_layer_sizes_in_any_usual_spelling(sizes, separator):
    text = separator.join(map(str, sizes))
    assert parse_value(text) == parse_value(f"[{text}]") == tuple(sizes)


@given(st.text())
def test_any_text_gives_a_value(text):
    assert isinstance(parse_value(text), int | float | str | tuple | None)
