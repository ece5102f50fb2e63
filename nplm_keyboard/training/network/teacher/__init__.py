"""A pretrained transformer that the network learns from, and that is then thrown away."""
