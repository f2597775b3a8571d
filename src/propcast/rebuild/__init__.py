"""Recipes that fit the shipped models to the public data."""
