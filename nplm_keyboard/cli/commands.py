"""The table of commands."""

from typing import Annotated

import typer

from nplm_keyboard.cli import (
    anywhere,
    checking,
    editor,
    languages,
    learning,
    lsp,
    predicting,
    ranking,
    studying,
    train,
    upkeep,
)

MODULES = (
    editor,
    anywhere,
    lsp,
    predicting,
    checking,
    languages,
    learning,
    train,
    ranking,
    studying,
    upkeep,
)

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    # Typer's own tracebacks can print local variables, which would hold the writer's text.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """An offline typing assistant. With no command, it opens the editor."""
    if version:
        from importlib.metadata import version as installed

        typer.echo(installed("nplm-keyboard"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        editor.edit()


for module in MODULES:
    for command in module.COMMANDS:
        if isinstance(command, typer.Typer):
            app.add_typer(command)
        else:
            app.command()(command)
