"""Searching many liquids for those that meet conditions."""
