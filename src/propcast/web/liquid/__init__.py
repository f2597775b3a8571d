"""The parts of the Liquid page: its query, and a module for each of its views."""
