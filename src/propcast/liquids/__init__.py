"""Property curves of ionic liquids and deep eutectic solvents, learned from structure."""
