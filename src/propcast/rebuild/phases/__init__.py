"""The recipes of the shipped models of phase equilibria. They need PyTorch."""
