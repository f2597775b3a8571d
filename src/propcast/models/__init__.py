"""Property models, their intervals and domains, and the model file."""
