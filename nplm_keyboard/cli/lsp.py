"""`nplm-keyboard lsp`."""

from typing import Annotated

import typer

from nplm_keyboard.cli.common import ModelOption


def lsp(
    model: ModelOption = None,
    # Editors' client libraries add this by themselves.
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,
) -> None:
    """Run a language server for text editors. It uses standard input and output."""
    from nplm_keyboard.frontends.lsp.server import serve

    serve(model)


COMMANDS = (lsp,)
