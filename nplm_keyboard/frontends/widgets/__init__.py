"""Qt parts that front ends share."""
