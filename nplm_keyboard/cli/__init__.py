"""The `nplm-keyboard` command: arguments in, lines out."""
