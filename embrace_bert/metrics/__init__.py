"""Scores of predictions against rows."""
