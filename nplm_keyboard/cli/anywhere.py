"""`nplm-keyboard anywhere` and `ibus`."""

COMMANDS = ()
