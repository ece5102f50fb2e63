"""The simulated typist and its measurements."""
