"""Loads student code, limits it, runs steps in a worker and returns results."""
