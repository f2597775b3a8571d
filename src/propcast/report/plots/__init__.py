"""Plots of the diagnostics. Each takes a Matplotlib axis first; a `label` carries its unit, as in "HHV (MJ/kg)"."""

from propcast.report.plots.comparison import cumulative_frequency, error_bars, taylor_diagram
from propcast.report.plots.residuals import cross_plot, error_against, error_histogram, williams_plot
from propcast.report.plots.series import bars, lines, pearson_matrix, train_test, trend

__all__ = [
    "bars",
    "cross_plot",
    "cumulative_frequency",
    "error_against",
    "error_bars",
    "error_histogram",
    "lines",
    "pearson_matrix",
    "taylor_diagram",
    "train_test",
    "trend",
    "williams_plot",
]
