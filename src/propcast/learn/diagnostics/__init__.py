"""Diagnostics for any regression model. Each returns its numbers; `propcast.report.plots` draws them."""

from propcast.learn.diagnostics.fitting import learning_curve, loss_curves, size_sweep, trend
from propcast.learn.diagnostics.inputs import (
    data_summary,
    garson_importance,
    pearson_matrix,
    permutation_importance,
    relevancy_factors,
)
from propcast.learn.diagnostics.leverage import Williams, williams
from propcast.learn.diagnostics.residuals import (
    cumulative_frequency,
    error_histogram,
    errors,
    material_errors,
    model_scores,
    taylor_statistics,
)

__all__ = [
    "Williams",
    "cumulative_frequency",
    "data_summary",
    "error_histogram",
    "errors",
    "garson_importance",
    "learning_curve",
    "loss_curves",
    "material_errors",
    "model_scores",
    "pearson_matrix",
    "permutation_importance",
    "relevancy_factors",
    "size_sweep",
    "taylor_statistics",
    "trend",
    "williams",
]
