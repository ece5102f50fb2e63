"""`nplm-keyboard large-model`."""

from pathlib import Path
from typing import Annotated

import typer

from nplm_keyboard.cli.paths import path_option

group = typer.Typer(
    name="large-model", help="The optional large model, for English.", no_args_is_help=True
)


@group.command()
def install(
    source: Annotated[
        Path | None,
        path_option("A copy of the model's files, to use no network.", "--from", metavar="DIR"),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
) -> None:
    """Download it, and use it from now on. An interrupted download resumes."""
    from nplm_keyboard.cli.progress import progress_bar
    from nplm_keyboard.model.large import installing

    outcome = installing.status()
    if not outcome.is_usable:
        installing.check_requirements()
        typer.echo(installing.offer())
        if not (yes or source):
            typer.confirm("Download it?", abort=True)
        with progress_bar("Installing (MB)") as show:
            outcome = installing.install(source, show)
    typer.echo(outcome.message)


@group.command()
def remove() -> None:
    """Delete it, and any unfinished download."""
    from nplm_keyboard.model.large import installing

    typer.echo(installing.remove().message)


@group.command()
def status() -> None:
    """Say whether it is installed, and check its files."""
    from nplm_keyboard.model.large import installing

    typer.echo(installing.status().message)


COMMANDS = (group,)
