"""`nplm-keyboard anywhere`, `ibus` and `tray`."""

import os
import sys
from typing import Annotated

import typer

from nplm_keyboard.system import anywhere
from nplm_keyboard.system.errors import UserError
from nplm_keyboard.system.launching import module_command

group = typer.Typer(name="anywhere", help="Suggestions in other programs.", no_args_is_help=True)


@group.command()
def enable() -> None:
    """Start suggesting in other programs, now and at each login."""
    typer.echo(anywhere.enable())


@group.command()
def disable() -> None:
    """Stop, and undo all that `enable` did."""
    typer.echo(anywhere.disable())


@group.command()
def status() -> None:
    """Say whether it is on, and what is missing."""
    typer.echo(anywhere.status())


def ibus(at_login: Annotated[bool, typer.Option("--at-login", hidden=True)] = False) -> None:
    """Run the Linux input method. It registers with the running IBus."""
    if sys.platform in ("win32", "darwin"):
        raise UserError("IBus is for Linux; see nplm-keyboard anywhere status.")
    from nplm_keyboard.system.anywhere.linux import prepare_login

    select = ["--select"] if at_login and prepare_login() else []
    # It runs all day, so it starts afresh, without the memory that the other commands take.
    command = module_command("nplm_keyboard.frontends.ibus", *select)
    os.execv(command[0], command)


def tray() -> None:
    """Run the Windows floating assistant. Its icon is in the tray."""
    if sys.platform != "win32":
        raise UserError("The floating assistant is for Windows; see nplm-keyboard anywhere status.")
    from nplm_keyboard.frontends.windows.__main__ import main

    main()


COMMANDS = (group, ibus, tray)
