"""Generators of correlated sets, their advice and their scores."""
