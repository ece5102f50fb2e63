"""Rules of writing: tokens, casing, the vocabulary and the edits that suggestions make."""
