"""The optional large model: installing it, and running it in a process of its own."""
