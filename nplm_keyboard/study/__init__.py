"""Looking into a model: the text that it writes, and the words that it holds alike."""
