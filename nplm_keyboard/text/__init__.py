"""Rules of writing: tokens, sentences, casing, languages and what is never stored."""
