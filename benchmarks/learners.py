"""The learners' speed beside their peers, in the same run and by CPU time. The peers work in float64.

    python benchmarks/learners.py [lm br inputs bat_search memory]

Needs the `benchmark` extra. Set OMP_NUM_THREADS=1 to compare on one core.
"""

import sys
from itertools import pairwise
from pathlib import Path
from time import process_time

import figures
import numpy as np
from scipy.linalg.lapack import spotrf
from timing import process

from propcast.learn import BayesianRegularizedRegressor, LevenbergMarquardtRegressor, LSSVMRegressor, lssvm
from propcast.learn.jacobian import Architecture, SquaredError
from propcast.learn.metrics import rmse
from propcast.learn.normal_equations import normal_equations

# rows, inputs, hidden layers, epochs
JOBS = [(410, 4, (16,), 100), (2_900, 8, (11, 11, 9), 50), (21_000, 8, (11, 11, 9), 20)]
SEEDS = 3


def problem(rows, inputs, seed=0, noise=0.02):
    """A smooth function of every input, with interactions and noise. Inputs and target have about unit variance."""
    random = np.random.default_rng(seed)
    X = random.uniform(-1, 1, (rows, inputs))
    y = np.sin(2 * X[:, 0] + X[:, 1]) + X[:, 2] * X[:, 3] + np.exp(0.5 * X[:, 4:].sum(axis=1)) / 2
    return X * 3**0.5, (y - 0.6) / 0.85 + random.normal(0, noise, rows)


def timed(function, *arguments):
    start = process_time()
    result = function(*arguments)
    return process_time() - start, result


def our_network(kind, X, y, hidden, epochs, seed):
    model = kind(hidden, max_iter=epochs, tol=0, random_state=seed)
    seconds, _ = timed(model.fit, X, y)
    return seconds / model.n_iter_, rmse(y, model.predict(X))


def torch_network(X, y, hidden, epochs, seed):
    """Whole-batch steps called directly, which spares the peer its data loader and progress bar."""
    import torch
    import torch_levenberg_marquardt as tlm

    torch.manual_seed(seed)
    layers = [part for a, b in pairwise([X.shape[1], *hidden, 1]) for part in (torch.nn.Linear(a, b), torch.nn.Tanh())]
    model = torch.nn.Sequential(*layers[:-1]).double()
    trainer = tlm.training.LevenbergMarquardtModule(model, tlm.loss.MSELoss(), solve_method="cholesky")
    inputs, targets = torch.from_numpy(X), torch.from_numpy(y[:, None])
    seconds, _ = timed(lambda: [trainer.training_step(inputs, targets) for _ in range(epochs)])
    return seconds / epochs, rmse(y, model(inputs).detach().numpy()[:, 0])


def side_by_side(first, second):
    """For each job: its label, then the best time per epoch and the median training RMSE of each contender."""
    for rows, inputs, hidden, epochs in JOBS:
        X, y = problem(rows, inputs)
        first(X, y, hidden, 1, 0), second(X, y, hidden, 1, 0)  # warm up
        runs = np.array([[fit(X, y, hidden, epochs, seed) for fit in (first, second)] for seed in range(SEEDS)])
        yield f"rows {rows}", runs[:, :, 0].min(axis=0) * 1000, np.median(runs[:, :, 1], axis=0)


def our_lm(*job):
    return our_network(LevenbergMarquardtRegressor, *job)


def lm(save):
    """Levenberg–Marquardt against torch-levenberg-marquardt, and against its own JᵀJ and Cholesky factor in BLAS."""
    for job, (row, (ours, peer), errors) in zip(JOBS, side_by_side(our_lm, torch_network), strict=True):
        save(row, ms=ours, peer_ms=peer, faster=peer / ours, rmse=errors[0], peer_rmse=errors[1])
        save(row, times_blas=ours / blas_time(*job[:3]))


def blas_time(rows, inputs, hidden):
    """In ms, for matrices of the size and precision that an epoch forms."""
    architecture = Architecture(inputs, hidden, ["tanh"] * len(hidden))
    stride = normal_equations(SquaredError(architecture, *problem(rows, inputs), np.ones(rows))).stride
    J = np.random.default_rng(0).normal(size=(architecture.size, rows // stride)).astype(np.float32)
    return 100 * min(timed(lambda: [spotrf((J @ J.T).T, overwrite_a=True) for _ in range(10)])[0] for _ in range(5))


def inputs(save):
    """The default networks on 100 rows, with 20 and with 200 inputs."""
    for row, kind in {"lm": LevenbergMarquardtRegressor, "br": BayesianRegularizedRegressor}.items():
        few, many = (sum(timed(kind().fit, *problem(100, n, seed))[0] for seed in range(5)) / 5 for n in (20, 200))
        save(row, few_s=few, many_s=many, slower=many / few)


def br(save):
    """Bayesian regularisation against our Levenberg–Marquardt."""
    for row, (bayesian, plain), _ in side_by_side(lambda *job: our_network(BayesianRegularizedRegressor, *job), our_lm):
        save(row, ms=bayesian, times_lm=bayesian / plain)


def kernel_ridge_search(X, y):
    """The same swarm on the same lattice, which remembers its scores too, over KernelRidge with 5 folds."""
    from sklearn.kernel_ridge import KernelRidge
    from sklearn.model_selection import cross_val_predict

    def model(width, log_gamma):
        return KernelRidge(kernel="rbf", gamma=1 / (X.var(axis=0).sum() * 10**width), alpha=10**-log_gamma)

    def error(*point):
        return rmse(y, cross_val_predict(model(*point), X, y, cv=5))

    swarm = LSSVMRegressor()
    best, _ = lssvm.lattice_search(error, swarm.n_bats, swarm.n_iter, swarm.random_state)
    return model(*best).fit(X, y)


def bat_search(save):
    """The LSSVM's search on 2,250 × 8 against the same search over KernelRidge, with each one's error on new rows."""
    for row, noise in {"quiet": 0.02, "noisy": 0.2}.items():
        (X, y), (X_new, y_new) = problem(2_250, 8, 0, noise), problem(5_000, 8, 1, noise)
        (ours, model), (peer, ridge) = timed(LSSVMRegressor().fit, X, y), timed(kernel_ridge_search, X, y)
        errors = {"rmse": rmse(y_new, model.predict(X_new)), "peer_rmse": rmse(y_new, ridge.predict(X_new))}
        save(row, s=ours, peer_s=peer, faster=peer / ours, **errors)


def memory(save):
    """Three epochs on a million rows, in a process of its own."""
    fit = "LevenbergMarquardtRegressor((11, 11, 9), max_iter=3).fit(*problem(1_000_000, 8))"
    code = f"import sys; sys.path.append({str(Path(__file__).parent)!r}); from learners import *; {fit}"
    taken, peak = process(sys.executable, "-c", code)
    save("million", s=taken, mb=peak)


if __name__ == "__main__":
    figures.run("learners", lm, br, inputs, bat_search, memory)
