"""The methods paragraph of a paper, from what was run. It cites as `citations` reads."""

from collections.abc import Iterator
from typing import Any

from propcast.learn.registry import METHODS
from propcast.report.palette import labelled
from propcast.report.rounding import number, setting
from propcast.training.results import Comparison, Result, Training, Tuning
from propcast.version import __version__

_FEATURES = {
    "groups": "counts of {count} Joback-type substructures [@Joback1987]",
    "critical": "the molar mass and the critical properties by group contribution [@Valderrama2007]",
}
_SCALINGS = {
    "standard": "scaled to zero mean and unit variance", "minmax": "scaled onto −1 to 1", "none": "not scaled",
}  # fmt: skip


def methods_paragraph(result: Result) -> str:
    """The data, the model, how it was chosen, and how it was tested."""
    best = result.best
    sentences = [*_data(best), *_model(best), *_choice(result), *_test(best)]
    return " ".join(
        [*sentences, f"All calculations were made with propcast {__version__}, from the seed {best.plan.seed}."]
    )


def _data(training: Training) -> Iterator[str]:
    problem, design = training.problem, training.problem.design
    groups = f" in {problem.grouping.size:,} groups" if problem.grouping.size else ""
    yield f"The data are {len(problem.y):,} values of {labelled(problem.target, problem.unit)}{groups}."
    if training.method not in METHODS:
        return
    inputs = [entry.text for entry in design.columns if entry.fitted]
    if design.features:
        inputs.append(_FEATURES[design.features].format(count=sum(entry.fitted for entry in design.structure)))
    yield f"The input{'s were' if inputs[1:] or design.features else ' was'} {_listed(inputs)}."
    target = "the natural logarithm of the target" if training.log_target else "the target"
    yield f"The model was fitted to {target}; this and the inputs were {_SCALINGS[training.estimator.scaling]}."


def _model(training: Training) -> Iterator[str]:
    fit = training.estimator
    if training.method not in METHODS and training.model.header["liquids"] == "mixture":
        yield "The model is propcast's model of mixtures, which rests on public data, conditioned on these rows."
        return
    if training.method not in METHODS:
        yield (
            "The model gives each liquid a physical curve in temperature and pressure, whose parameters are regressed "
            "on its structure by Gaussian processes [@Rasmussen2006]."
        )
        return
    yield f"It is {_learner(training.method, fit, bool(training.plan.validation.any()))}."
    if fit.n_anchors_:
        yield (
            f"To regularise it between groups, {fit.n_anchors_} virtual examples [@Niyogi1998] were added in training, "
            f"together weighing {number(fit.guidance_, 2)} times the measurements. Each is a training row moved to "
            "mixed descriptors, with the level that a Gaussian process [@Rasmussen2006] of the training groups' levels "
            "gives there. They count in no score."
        )
    if fit.bound is not None:
        yield f"Predictions were held within {100 * fit.bound:g} % of the fitted target's range beyond its ends."


def _learner(method: str, fit: Any, validated: bool) -> str:
    if method == "committee":
        pairs = zip(fit.member_names_, fit.members_, strict=True)
        members = [_learner(name, member, False) if name in METHODS else name for name, member in pairs]
        fitted_to = "training predictions" if fit.folds is None else "out-of-fold predictions"
        listed = "; ".join(f"({place}) {member}" for place, member in enumerate(members, 1))
        weights = _listed([number(float(weight), 3) for weight in fit.weights_])
        return (
            f"a committee machine, a linear blend fitted to its members' {fitted_to} [@Wolpert1992], with the weights "
            f"{weights}. Its members are {listed}"
        )
    if method == "lssvm":
        searched = fit.sigma2 is None or fit.gamma is None
        found = ", found by the bat algorithm [@Yang2010] on the leave-one-out error" * searched
        return (
            "a least-squares support vector machine [@Suykens1999] with a Gaussian kernel, "
            f"σ² = {number(fit.sigma2_, 3)} and γ = {number(fit.gamma_, 3)}{found}"
        )
    if method == "tree":
        found = fit.details()
        return f"a regression tree [@Breiman1984,Pedregosa2011] of depth {found['depth']} with {found['leaves']} leaves"
    if method == "catboost":
        return f"a sum of {fit.iterations} gradient-boosted trees of depth {fit.depth} [@Prokhorenkova2018]"
    sizes = [len(fit.coefs_[0]), *(len(biases) for biases in fit.intercepts_)]
    network = f"a {setting(sizes)} feed-forward network with {setting(fit.activation)} neurons and a linear output"
    return f"{network}, trained for {fit.n_iter_} epochs by {_optimiser(method, fit, validated)}"


def _optimiser(method: str, fit: Any, validated: bool) -> str:
    if method == "mlp":
        return f"the solver {fit.solver} of scikit-learn [@Pedregosa2011], with a weight decay of {fit.alpha:g}"
    text = "the Levenberg–Marquardt method [@Marquardt1963,Hagan1994]"
    if method == "br":
        effective = f"{fit.effective_parameters_:.0f} effective parameters"
        return f"{text} with Bayesian regularisation [@MacKay1992,Foresee1997], which left {effective}"
    if fit.mu is not None:
        text += f" (μ from {fit.mu:g}, with the factors {fit.mu_dec:g} and {fit.mu_inc:g})"
    if fit.alpha:
        text += f" with a weight decay of {fit.alpha:g}"
    if fit.best_epoch_:
        own = f"{100 * fit.validation_fraction:g} % of its training data"
        on_set = validated and not fit.n_anchors_
        text += f", and stopped once {fit.n_iter_no_change} epochs had not lowered the error on "
        text += "the validation set" if on_set else own + ", which then joined the last epochs" * fit.refit
    return text


def _choice(result: Result) -> Iterator[str]:
    plan = result.best.plan
    error = "validation RMSE" if plan.validation.any() else "cross-validated RMSE"
    if isinstance(result, Comparison) and result.trainings[1:]:
        others = _listed([training.label for training in result.trainings[1:]])
        yield f"It had the lowest {error} of {len(result.trainings)} methods on these rows, ahead of {others}."
    if isinstance(result, Tuning):
        chosen = _listed([f"{name} = {setting(value)}" for name, value in result.search.best.items()])
        yield (
            f"A {result.strategy} search of {len(result.search.trials)} trials, which saw no test row, chose {chosen} "
            f"by the {error}."
        )


def _test(training: Training) -> Iterator[str]:
    plan, problem, scores = training.plan, training.problem, training.scores["test"]
    if plan.shares:
        counts = [f"{name} ({(plan.sets == name).sum():,} rows)" for name in ("training", "validation", "test")]
        sets = _listed([count for count in counts if "(0 " not in count])
        shares = "/".join(f"{share:g}" for share in plan.shares)
        yield f"The data were divided {shares} at random, by {problem.held_out_by}, into {sets}."
    elif plan.test.all():
        yield (
            f"It was tested by {len(plan.folds)}-fold cross-validation that held out {problem.held_out_by} and "
            "repeated the whole fit in each fold. The final model was fitted to all rows."
        )
    else:
        yield (
            f"It was tested on {plan.test.sum():,} rows set aside beforehand as {problem.held_out_by}. The final model "
            "was fitted to all rows."
        )
    figures = [f"the RMSE was {number(scores['RMSE'], 3)} {problem.unit}".strip(), f"R² {scores['R2']:.3f}"]
    if problem.y.min() > 0:
        figures.append(f"the AARD {number(scores['AARD %'], 3)} %")
    yield f"On the test rows {_listed(figures)}."
    yield "The 90 % prediction intervals are conformal quantiles [@Lei2018] of the held-out errors."


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
