"""The release number, apart from the package root so that any layer may read it."""

__version__ = "0.2.0"
