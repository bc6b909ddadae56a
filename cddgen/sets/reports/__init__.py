"""Scores for people: the evaluation, its plots and its HTML page."""
