"""A language server, which gives text editors our suggestions. It learns nothing."""
