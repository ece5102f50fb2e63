"""Choosing the vocabulary and the lexicon."""
