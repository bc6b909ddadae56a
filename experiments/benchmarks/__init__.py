"""Measures the product beside its peers. No test asserts a time."""
