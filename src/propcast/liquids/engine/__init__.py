"""A curve for each liquid, from its structure and its measurements: fitting, storing and evaluating."""
