"""The parts of the Screen page: its query, its ranking and its plot."""
