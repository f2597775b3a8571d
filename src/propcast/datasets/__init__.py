"""Pinned public data: fetch, tidy, credit."""

from propcast.datasets.catalogue import load
from propcast.datasets.dataset import Dataset

__all__ = ["Dataset", "load"]
