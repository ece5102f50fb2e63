"""`nplm-keyboard check`."""

COMMANDS = ()
