"""`nplm-keyboard words`, `checkpoints` and `profile`."""

from pathlib import Path
from typing import Annotated

import typer

from nplm_keyboard.assistant import Assistant
from nplm_keyboard.cli.common import JsonOption, open_profile, print_json, print_table, tell
from nplm_keyboard.profile.locations import profile_folder
from nplm_keyboard.system.errors import UserError

words = typer.Typer(name="words", help="Your own words and abbreviations.", no_args_is_help=True)
checkpoints = typer.Typer(name="checkpoints", help="Fine-tuned networks.", no_args_is_help=True)
profile = typer.Typer(name="profile", help="Everything stored about you.", no_args_is_help=True)
COMMANDS = (words, checkpoints, profile)


@words.command("list")
def list_words(search: Annotated[str, typer.Argument()] = "", json: JsonOption = False) -> None:
    """List learned, added and hidden words, or those that contain SEARCH."""
    with Assistant.open(tell=tell) as assistant:
        entries = assistant.word_list(search)
    if json:
        print_json(entries)
    else:
        print_table(["Word", "Uses", "Status"], ([e.word, e.uses, e.status] for e in entries))


@words.command()
def add(words: list[str]) -> None:
    """Offer these words, spelled as given."""
    for word in words:
        open_profile().words.add(word)


@words.command()
def hide(words: list[str]) -> None:
    """Stop offering these words. Nothing is deleted."""
    for word in words:
        open_profile().words.hide(word)


@words.command()
def allow(words: list[str]) -> None:
    """Let hidden or forgotten words be offered again."""
    for word in words:
        open_profile().words.allow(word)


@words.command()
def forget(words: list[str]) -> None:
    """Never offer these words, and take them out of everything stored."""
    for word in words:
        open_profile().words.forget(word)


@words.command()
def abbreviate(short: str, expansion: str) -> None:
    """Offer EXPANSION when SHORT is typed."""
    open_profile().words.abbreviate(short, expansion)


@words.command()
def unabbreviate(short: str) -> None:
    """Remove an abbreviation."""
    open_profile().words.remove_abbreviation(short)


@words.command()
def abbreviations() -> None:
    """List the abbreviations."""
    print_table(["Short", "Expansion"], open_profile().words.choices().abbreviations.items())


@checkpoints.command("list")
def list_checkpoints(json: JsonOption = False) -> None:
    """List the checkpoints, oldest first."""
    stored = open_profile().checkpoints
    if json:
        print_json(stored.all())
        return
    live = stored.live()
    print_table(
        ["Number", "Made", "Held-out perplexity", ""],
        ([c.id, c.created, c.gain, "in use" * (c in live)] for c in stored.all()),
    )


@checkpoints.command()
def rollback(number: Annotated[int | None, typer.Argument(min=0)] = None) -> None:
    """Go back by one checkpoint, or to NUMBER; 0 is the bundled network."""
    stored = open_profile().checkpoints
    stored.roll_back(number)
    in_use = [f"Checkpoint {info.id} is in use." for info in stored.live()]
    typer.echo(" ".join(in_use) or "The bundled network is in use.")


@profile.command()
def path() -> None:
    """Print the profile's folder."""
    typer.echo(profile_folder())


@profile.command()
def sources(json: JsonOption = False) -> None:
    """List where the learned text came from."""
    found = open_profile().texts.sources()
    if json:
        print_json(found)
    else:
        rows = ([s.id, s.added, s.words, s.name] for s in found)
        print_table(["Number", "Added", "Words", "Source"], rows)


@profile.command()
def remove_source(number: int) -> None:
    """Delete a source's text, and the checkpoints trained on it."""
    open_profile().texts.remove_source(number)


@profile.command()
def export(
    file: Path,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace FILE.")] = False,
) -> None:
    """Write the whole profile to one file."""
    if file.exists() and not overwrite:
        raise UserError(f"{file} exists already; add --overwrite to replace it.")
    open_profile().export(file)


@profile.command("import")
def import_profile(file: Path) -> None:
    """Add an exported profile to this one."""
    open_profile().import_from(file)


@profile.command()
def erase(yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False) -> None:
    """Erase all learned text, words, checkpoints and settings."""
    if not yes:
        typer.confirm("Erase all learned text, words, checkpoints and settings?", abort=True)
    open_profile().erase()
