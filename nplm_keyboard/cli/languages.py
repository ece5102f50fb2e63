"""`nplm-keyboard languages`."""

COMMANDS = ()
