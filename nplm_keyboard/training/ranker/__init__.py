"""Fitting the ranker, through the code that typing uses."""
