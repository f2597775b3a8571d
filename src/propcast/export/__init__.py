"""One writer per simulator."""
