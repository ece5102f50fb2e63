"""Fitting the error models and the judge that proofreading uses."""
