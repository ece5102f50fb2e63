"""What is kept about the writer: settings, learned text, word choices and checkpoints."""
