"""`nplm-keyboard edit`, `settings` and `install-desktop-entry`."""

from pathlib import Path
from typing import Annotated

import typer

from nplm_keyboard.cli.common import ModelOption
from nplm_keyboard.cli.paths import paths_argument


def _prepare_qt() -> None:
    from nplm_keyboard.frontends.widgets.binding import load_binding
    from nplm_keyboard.frontends.widgets.system_check import check_system

    check_system()
    load_binding()


def edit(
    files: Annotated[list[Path] | None, paths_argument("Files to open or begin.")] = None,
    model: ModelOption = None,
) -> None:
    """Open the editor."""
    _prepare_qt()
    from nplm_keyboard.frontends.editor.application import run_editor

    raise typer.Exit(run_editor(files or [], model))


def settings() -> None:
    """Open the settings, without the editor."""
    _prepare_qt()
    from nplm_keyboard.frontends.editor.application import run_settings

    run_settings()


def install_desktop_entry() -> None:
    """Add the editor to the Linux desktop's menu."""
    from nplm_keyboard.frontends.editor.desktop_entry import install

    typer.echo(f"Installed {install()}.")


COMMANDS = (edit, settings, install_desktop_entry)
