"""The three papers as short recipes."""
