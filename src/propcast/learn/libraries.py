"""Learners from scikit-learn and CatBoost, behind the same scaling and saved in the same way as ours."""

import warnings
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils import check_random_state

from propcast import limits
from propcast.errors import InputError, import_extra
from propcast.learn.base import GuidedRegressor, ScaledRegressor
from propcast.learn.jacobian import Architecture
from propcast.learn.perceptron import Layers, hidden_layers
from propcast.learn.predictors import BoostedTrees, Network, Predictor, Tree
from propcast.learn.rows import Rows
from propcast.learn.threads import serial_blas
from propcast.limits import check_choice, check_number

MOST_MLP_WEIGHTS = 5_000_000


@dataclass(eq=False, repr=False)
class TreeRegressor(ScaledRegressor):
    """scikit-learn's decision tree. Leaves of three rows average out some of the noise."""

    max_depth: int | None = None
    min_samples_leaf: int = 3

    def _check(self, rows: int, inputs: int) -> None:
        if self.max_depth is not None:
            check_number("max_depth", self.max_depth, 1, 1_000_000, whole=True)
        check_number("min_samples_leaf", self.min_samples_leaf, 1, 1_000_000, whole=True)

    def _fit(self, rows: Rows) -> Tree:
        self.estimator_ = DecisionTreeRegressor(
            max_depth=self.max_depth, min_samples_leaf=self.min_samples_leaf, random_state=self.random_state
        )
        tree = self.estimator_.fit(rows.X, rows.y, sample_weight=rows.weights).tree_
        nodes = (tree.children_left, tree.children_right, tree.feature, tree.threshold, tree.value[:, 0, 0])
        return Tree(*map(np.array, nodes))

    def details(self) -> dict[str, float]:
        return {"depth": int(self.estimator_.get_depth()), "leaves": int(self.estimator_.get_n_leaves())}


@dataclass(eq=False, repr=False)
class BoostedRegressor(ScaledRegressor):
    """CatBoost's gradient-boosted trees, with its names for the settings. Needs the `catboost` extra."""

    iterations: int = 500
    depth: int = 6
    learning_rate: float | None = None
    l2_leaf_reg: float = 3.0

    def _check(self, rows: int, inputs: int) -> None:
        import_extra("catboost", "catboost")
        check_number("iterations", self.iterations, 1, 100_000, whole=True)
        check_number("depth", self.depth, 1, 16, whole=True)
        check_number("l2_leaf_reg", self.l2_leaf_reg, 0)
        if self.learning_rate is not None:
            check_number("learning_rate", self.learning_rate, 1e-6, 1)

    def _fit(self, rows: Rows) -> Predictor:
        if not np.ptp(rows.y) or not np.ptp(rows.X.astype(np.float32), axis=0).any():
            # CatBoost refuses rows that it cannot split, as a fold of a small table may be.
            mean = np.average(rows.y, weights=rows.weights)
            return Network([np.zeros((rows.X.shape[1], 1))], [np.array([mean])], [])
        with serial_blas() as threads, TemporaryDirectory() as folder:
            booster = import_extra("catboost", "catboost").CatBoostRegressor(
                iterations=self.iterations,
                depth=self.depth,
                learning_rate=self.learning_rate or min(0.5, 30 / self.iterations),
                l2_leaf_reg=self.l2_leaf_reg,
                random_seed=check_random_state(self.random_state).randint(2**31 - 1),
                thread_count=threads,
                allow_writing_files=False,
                verbose=False,
            )
            booster.fit(rows.X, rows.y, sample_weight=rows.weights)
            metadata = booster.get_metadata()
            for key in list(metadata):  # the time and the machine, which would make each file differ
                del metadata[key]
            path = Path(folder, "model.cbm")
            booster.save_model(str(path))
            return BoostedTrees(np.fromfile(path, np.uint8))


@dataclass(eq=False, repr=False)
class GradientMLPRegressor(GuidedRegressor):
    """scikit-learn's multilayer perceptron, with the solvers "adam", "sgd" and "lbfgs" of the biomass paper.

    `coefs_`, `intercepts_`, `loss_curve_` (empty for lbfgs) and `n_iter_` are scikit-learn's, on scaled values.
    """

    hidden_layer_sizes: Layers = (100,)
    activation: str = "relu"
    _: KW_ONLY
    solver: str = "adam"
    alpha: float = 1e-4
    batch_size: int = 200
    learning_rate: float = 0.005
    max_iter: int = 500
    tol: float = 1e-4

    def _check(self, rows: int, inputs: int) -> None:
        check_choice("activation", self.activation, ("relu", "tanh", "logistic", "linear"))
        check_choice("solver", self.solver, ("adam", "sgd", "lbfgs"))
        check_number("alpha", self.alpha, 0)
        check_number("batch_size", self.batch_size, 1, whole=True)
        check_number("learning_rate", self.learning_rate, 1e-12)
        check_number("max_iter", self.max_iter, 1, whole=True)
        check_number("tol", self.tol, 0)
        weights = Architecture(inputs, hidden_layers(self.hidden_layer_sizes), []).size
        limits.check(weights, MOST_MLP_WEIGHTS, "weights in the network", "Use fewer neurons.")

    def _fit(self, rows: Rows) -> Network:
        hidden = hidden_layers(self.hidden_layer_sizes)
        mlp = MLPRegressor(
            hidden_layer_sizes=hidden,
            activation="identity" if self.activation == "linear" else self.activation,
            solver=self.solver,
            alpha=self.alpha,
            batch_size=min(self.batch_size, len(rows.y)),
            learning_rate_init=self.learning_rate,
            max_iter=self.max_iter,
            tol=self.tol,
            random_state=self.random_state,
        )
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore", ConvergenceWarning)  # max_iter is a budget; n_iter_ shows if it was spent
            warnings.filterwarnings("error", "Training interrupted")  # scikit-learn swallows Ctrl-C with this warning
            try:
                mlp.fit(rows.X, rows.y, sample_weight=rows.weights)
            except UserWarning:
                raise KeyboardInterrupt from None
            except ValueError as error:
                raise InputError(
                    f"The solver {self.solver} diverged. Scale the inputs, or lower learning_rate."
                ) from error
        self.coefs_, self.intercepts_, self.n_iter_ = mlp.coefs_, mlp.intercepts_, mlp.n_iter_
        self.loss_curve_ = list(getattr(mlp, "loss_curve_", []))
        return Network(self.coefs_, self.intercepts_, [self.activation] * len(hidden))

    def details(self) -> dict[str, float]:
        return {"epochs": self.n_iter_}
