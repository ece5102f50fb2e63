"""`nplm-keyboard words`, `checkpoints` and `profile`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from nplm_keyboard.assistant import Assistant, open_upkeep, profile_folder
from nplm_keyboard.cli.common import (
    JsonOption,
    finish,
    open_profile,
    print_json,
    print_table,
    tell,
    tell_of_secrets,
)
from nplm_keyboard.cli.paths import path_argument
from nplm_keyboard.system.errors import UserError

words = typer.Typer(name="words", help="Your own words and abbreviations.", no_args_is_help=True)
checkpoints = typer.Typer(name="checkpoints", help="Fine-tuned networks.", no_args_is_help=True)
profile = typer.Typer(name="profile", help="Everything stored about you.", no_args_is_help=True)
COMMANDS = (words, checkpoints, profile)

OverwriteOption = Annotated[bool, typer.Option("--overwrite", help="Replace FILE.")]
YesOption = Annotated[bool, typer.Option("--yes", help="Do not ask.")]


@words.command("list")
def list_words(search: Annotated[str, typer.Argument()] = "", json: JsonOption = False) -> None:
    """List learned, added and hidden words. With SEARCH, only those that contain it."""
    with Assistant.open(tell=tell) as assistant:
        tell_of_secrets(assistant)
        entries = assistant.word_list(search)
    if json:
        print_json(entries)
    else:
        print_table(["Word", "Uses", "Status"], ([e.word, e.uses, e.status] for e in entries))


@words.command()
def add(words: list[str]) -> None:
    """Offer these words, spelled as given."""
    finish(open_profile().add_words(words).problems)


@words.command()
def hide(words: list[str]) -> None:
    """Stop offering these words. Nothing is deleted."""
    finish(open_profile().hide_words(words).problems)


@words.command()
def allow(words: list[str]) -> None:
    """Let hidden or forgotten words be offered again."""
    finish(open_profile().allow_words(words).problems)


@words.command()
def forget(words: list[str]) -> None:
    """Take these words out of everything stored. They are never offered again."""
    gone = open_profile().forget_words(words)
    if gone.words:
        typer.echo(gone.message)
    finish(gone.problems)


@words.command()
def abbreviate(short: str, expansion: str) -> None:
    """Offer EXPANSION when SHORT is typed."""
    open_profile().abbreviate(short, expansion)


@words.command()
def unabbreviate(short: str) -> None:
    """Remove an abbreviation."""
    open_profile().unabbreviate(short)


@words.command()
def abbreviations() -> None:
    """List the abbreviations."""
    pairs = open_profile().abbreviations().items()
    print_table(["Short", "Expansion"], ((s, text.replace("\n", "⏎")) for s, text in pairs))


@words.command("import")
def import_words(file: Annotated[Path, path_argument("A word list, or a table.")]) -> None:
    """Add the words and abbreviations of a list. It may be another keyboard's dictionary."""
    report = open_profile().import_words(file)
    for problem in report.problems:
        tell(problem)
    if not report.done:
        raise UserError(f"Nothing was imported from {file}.")
    typer.echo(report.message)


@words.command("export")
def export_words(
    file: Annotated[Path, path_argument("A .csv, .tsv or .txt file.")],
    overwrite: OverwriteOption = False,
) -> None:
    """Write your added words and your abbreviations to a file."""
    open_profile().export_words(file, overwrite)


@checkpoints.command("list")
def list_checkpoints(json: JsonOption = False) -> None:
    """List the checkpoints, oldest first."""
    stored = open_profile()
    if json:
        print_json(stored.checkpoints())
        return
    live = stored.live_checkpoints()
    print_table(
        ["Number", "Made", "On your held-out text", ""],
        ([c.id, c.created, c.gain, "in use" * (c in live)] for c in stored.checkpoints()),
    )


@checkpoints.command()
def rollback(number: Annotated[int | None, typer.Argument(min=0)] = None) -> None:
    """Go back by one checkpoint, or to NUMBER. 0 is the bundled network."""
    stored = open_profile()
    stored.roll_back(number)
    in_use = [f"Checkpoint {info.id} is in use." for info in stored.live_checkpoints()]
    typer.echo(" ".join(in_use) or "The bundled network is in use.")


@profile.command()
def path() -> None:
    """Print the profile's folder."""
    typer.echo(profile_folder())


@profile.command()
def sources(json: JsonOption = False) -> None:
    """List where the learned text came from."""
    found = open_profile().sources()
    if json:
        print_json(found)
    else:
        rows = ([s.id, s.added, s.words, s.label] for s in found)
        print_table(["Number", "Added", "Words", "Source"], rows)


@profile.command()
def remove_source(numbers: list[int]) -> None:
    """Delete the text of these sources. Checkpoints trained on it go too."""
    typer.echo(open_profile().remove_sources(numbers))


@profile.command()
def delete_secrets() -> None:
    """Delete stored sentences that may hold a password. Checkpoints trained on them go too."""
    typer.echo(f"Sentences deleted: {open_upkeep(tell).delete_secrets():,}.")


@profile.command()
def export(
    file: Annotated[Path, path_argument("The file to write.")], overwrite: OverwriteOption = False
) -> None:
    """Write the whole profile to one file."""
    if os.path.lexists(file) and not overwrite:
        raise UserError(f"{file} exists already; add --overwrite to replace it.")
    open_profile().export_profile(file)


@profile.command("import")
def import_profile(
    file: Annotated[Path, path_argument("An export, or a profile.sqlite3.")],
) -> None:
    """Add an exported profile, or a backup, to this one."""
    open_profile().import_profile(file)


@profile.command()
def erase(yes: YesOption = False) -> None:
    """Erase all learned text, words, checkpoints and settings."""
    if not yes:
        typer.confirm("Erase all learned text, words, checkpoints and settings?", abort=True)
    open_upkeep(tell).erase()
