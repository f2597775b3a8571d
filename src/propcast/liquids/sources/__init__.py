"""The papers behind a value, offline."""
