"""The ways to generate sets, one folder each."""
