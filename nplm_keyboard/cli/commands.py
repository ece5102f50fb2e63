"""The table of commands."""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Annotated

import typer

#: Each has a tuple named COMMANDS. Help lists them in this order.
MODULES = (
    "editor",
    "anywhere",
    "lsp",
    "predicting",
    "checking",
    "languages",
    "large_model",
    "learning",
    "train",
    "ranking",
    "studying",
    "upkeep",
)

Command = typer.Typer | Callable[..., None]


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
        from nplm_keyboard.cli.editor import edit

        edit()


def _commands() -> Iterator[Command]:
    for module in MODULES:
        yield from import_module(f"{__package__}.{module}").COMMANDS


def _name(command: Command) -> str | None:
    if isinstance(command, typer.Typer):
        return command.info.name
    return command.__name__.replace("_", "-")


def make_app(wanted: str | None = None) -> typer.Typer:
    """It has only the command `wanted`, if there is such a one, as that starts sooner."""
    app = typer.Typer(
        callback=_root,
        invoke_without_command=True,
        add_completion=False,
        rich_markup_mode=None,
        # Typer's own tracebacks can print local variables, which would hold the writer's text.
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    found = next((command for command in _commands() if _name(command) == wanted), None)
    for command in [found] if found else _commands():
        if isinstance(command, typer.Typer):
            app.add_typer(command)
        else:
            app.command()(command)
    return app
