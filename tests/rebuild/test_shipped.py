import pytest

from propcast.learn.parallel import Workers
from propcast.rebuild import fuel, liquids, shipped, sources


def test_a_model_is_fitted_after_those_that_it_rests_on():
    names = ["solute-model", "mixture-density", "il-electrical-conductivity", "il-viscosity"]
    steps = list(map(str, shipped.steps_for(names)))
    order = ["liquids il viscosity", "liquids il electrical_conductivity", "mixtures", "solutes", "sources density"]
    assert [step for step in steps if step in order] == order


def test_an_interrupted_rebuild_goes_on_where_it_stopped(tmp_path, monkeypatch):
    ran = []
    for module in (fuel, liquids):
        monkeypatch.setattr(module, "rebuild", lambda *_, module=module: ran.append(module))

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(sources, "rebuild", interrupt)
    with pytest.raises(KeyboardInterrupt):
        shipped.rebuild(tmp_path, ["hhv", "il-density"], Workers(), print)
    monkeypatch.setattr(sources, "rebuild", lambda *_: ran.append(sources))
    shipped.rebuild(tmp_path, ["hhv", "il-density"], Workers(), print)
    assert (ran, list(tmp_path.iterdir())) == ([fuel, liquids, sources], [])
