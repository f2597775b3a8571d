"""Pinned public data: fetch, tidy, credit."""
