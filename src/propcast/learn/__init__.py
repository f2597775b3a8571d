"""Estimators, search, validation, metrics and diagnostics."""
