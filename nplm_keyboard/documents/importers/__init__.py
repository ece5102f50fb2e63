"""The writer's own prose, out of the files that they keep it in. A paragraph is a line."""
