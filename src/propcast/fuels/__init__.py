"""Solid fuels: analyses, their bases and their heating values."""
