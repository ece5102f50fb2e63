"""`nplm-keyboard check`."""

import re
import sys
from bisect import bisect_right
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer
from msgspec import Struct

from nplm_keyboard.assistant import Assistant, FindingKind
from nplm_keyboard.cli.common import JsonOption, print_json, tell
from nplm_keyboard.cli.paths import paths_argument
from nplm_keyboard.documents.importers import kinds
from nplm_keyboard.system.errors import DocumentError, ModelError
from nplm_keyboard.system.reading import MAX_DOCUMENT_BYTES, MEGABYTE, plain_text, read_text

_STANDARD_INPUT = Path("-")
_FOUND, _UNREADABLE = 1, 2  # exit statuses


class Located(Struct):
    file: str
    line: int
    column: int
    start: int
    end: int
    kind: FindingKind
    text: str
    replacements: tuple[str, ...]

    def __str__(self) -> str:
        offers = f" -> {', '.join(self.replacements)}" if self.replacements else ""
        return f"{self.file}:{self.line}:{self.column}: {self.kind}: {self.text}{offers}"


def check(
    paths: Annotated[list[Path], paths_argument("Files or folders; - for standard input.")],
    as_json: JsonOption = False,
    thorough: Annotated[
        bool, typer.Option("--thorough", help="Ask the large model too. It is much slower.")
    ] = False,
) -> None:
    """Find misspellings and wrong words. Exits with 1 if there are any, or 2 for a bad file."""
    from nplm_keyboard.cli.progress import progress_bar
    from nplm_keyboard.documents.importers.finding import find_files

    problems: list[str] = []
    found: list[Located] = []
    files = find_files(paths, problems)
    if not (files or problems):
        problems.append("There are no files there to check.")
    is_unreadable = bool(problems)
    with Assistant.open(tell=tell) as assistant:
        for path in files:
            try:
                with progress_bar("Checking") as show:
                    located = list(_check_file(assistant, path, show, thorough))
            except DocumentError as error:
                problems.append(str(error))
                # A folder may well hold pictures and the like.
                is_unreadable |= path in paths or kinds.suffix_of(path) in kinds.SUFFIXES
                continue
            except ModelError as error:  # whose usual exit status would mean that errors were found
                problems.append(str(error))
                is_unreadable = True
                break
            found += located
            for one in () if as_json else located:
                typer.echo(str(one))
    if as_json:
        print_json(found)
    for problem in problems:
        tell(problem)
    if is_unreadable or found:
        raise typer.Exit(_UNREADABLE if is_unreadable else _FOUND)


def _read(path: Path) -> tuple[str, str]:
    """The text to check, and the text that places are given in."""
    if path == _STANDARD_INPUT:
        data = sys.stdin.buffer.read(MAX_DOCUMENT_BYTES + 1)
        if len(data) > MAX_DOCUMENT_BYTES:
            raise DocumentError(f"Give at most {MAX_DOCUMENT_BYTES // MEGABYTE} MB at a time.")
        text = plain_text(data, path)
    elif kinds.suffix_of(path) in kinds.PLAIN:
        text = read_text(path)
    else:
        from nplm_keyboard.documents.importers.prose import read_prose

        text = "\n".join(read_prose(path))
        if kinds.suffix_of(path) in kinds.TEXT_SUFFIXES:
            return text, read_text(path)
    return text, text


def _check_file(
    assistant: Assistant, path: Path, progress: Callable[[int, int], None], thorough: bool
) -> Iterator[Located]:
    from nplm_keyboard.documents.places import SourceMap

    text, source = _read(path)
    places = None if source is text else SourceMap(text, source)
    line_starts = [0, *(end.end() for end in re.finditer("\n", source))]
    name = typer.format_filename(path)
    for one in assistant.check(text, progress, thorough=thorough):
        start, end = places.span(one.start, one.end) if places else (one.start, one.end)
        line = bisect_right(line_starts, start)
        column, written = start - line_starts[line - 1] + 1, text[one.start : one.end].split()
        yield Located(name, line, column, start, end, one.kind, " ".join(written), one.replacements)


COMMANDS = (check,)
