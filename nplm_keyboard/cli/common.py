"""Options and output that several commands share."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from nplm_keyboard.profile.locations import profile_folder
from nplm_keyboard.profile.profile import Profile

ModelOption = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A model to use in place of the bundled one.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def tell(message: str) -> None:
    typer.echo(message, err=True)


def open_profile() -> Profile:
    return Profile(profile_folder(), tell)


def print_json(value: object) -> None:
    typer.echo(json.dumps(msgspec.to_builtins(value), indent=2))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Plain columns that are never wrapped or cut, so that they can be searched and piped."""
    from rich.cells import cell_len, set_cell_size  # a Han character fills two columns

    lines = [list(headings), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        typer.echo("  ".join(map(set_cell_size, line, widths)).rstrip())
