"""Options and output that several commands share."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from nplm_keyboard.assistant import Upkeep, open_upkeep
from nplm_keyboard.cli.paths import path_option
from nplm_keyboard.system.errors import UserError

ModelOption = Annotated[
    Path | None, path_option("A model to use in place of the bundled one.", metavar="DIR")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def tell(message: str) -> None:
    typer.echo(message, err=True)


def open_profile() -> Upkeep:
    upkeep = open_upkeep(tell)
    tell_of_secrets(upkeep)
    return upkeep


def tell_of_secrets(upkeep: Upkeep) -> None:
    with suppress(UserError):  # the command itself meets the same trouble, and reports it
        if notice := upkeep.secrets_notice():
            tell(f"{notice} To delete such sentences, run: nplm-keyboard profile delete-secrets")


def finish(problems: Sequence[str]) -> None:
    """Fail if any entry of a batch was bad, now that the rest are done."""
    for problem in problems:
        tell(problem)
    if problems:
        raise typer.Exit(1)


def print_json(value: object) -> None:
    typer.echo(json.dumps(msgspec.to_builtins(value), indent=2))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Plain columns that are never wrapped or cut, so that they can be searched and piped."""
    from rich.cells import cell_len, set_cell_size  # a Han character fills two columns

    lines = [list(headings), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        typer.echo("  ".join(map(set_cell_size, line, widths)).rstrip())
