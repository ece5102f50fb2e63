"""Typing in one field: the list, the keys, accepting, and which words are the writer's own."""
