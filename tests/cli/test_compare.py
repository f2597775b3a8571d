import propcast


def test_the_best_method_comes_first_and_is_saved_and_reported(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    propcast.example_table().to_csv("example.csv", index=False)
    words = ["--method", "tree,lm", "--folds", 3, "--log-target", "-o", "best.propcast", "--report", "out.html"]
    result = run("compare", "example.csv", "--target", "viscosity", *words)
    assert [line.split()[0] for line in result.stdout.splitlines()[-2:]] == ["lm", "tree"]
    assert propcast.load("best.propcast").header["method"] == "lm"
    assert "Decision tree" in (tmp_path / "out.html").read_text(encoding="utf-8")
