"""`nplm-keyboard lsp`."""

COMMANDS = ()
