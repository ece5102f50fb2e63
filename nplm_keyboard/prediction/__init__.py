"""Sources of word probability, and their blend into one ranked list."""
