"""`nplm-keyboard suggest` and `evaluate`."""

import codecs
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from nplm_keyboard.assistant import MAX_K, Assistant
from nplm_keyboard.cli.common import JsonOption, ModelOption, print_json, print_table, tell
from nplm_keyboard.cli.paths import path_option, paths_argument
from nplm_keyboard.model.format import model_identity
from nplm_keyboard.system.errors import UserError

CountOption = Annotated[int, typer.Option("-k", min=1, max=MAX_K, help="Number of suggestions.")]
_COLUMNS = [
    ("Model", "model", ""),
    ("File", "file", ""),
    ("Saved %", "keystroke_savings", ".2f"),
    *((f"Top-{n} %", f"top_{n}", ".1f") for n in (1, 3, 5)),
    ("Perplexity", "perplexity", ".1f"),
    ("Unknown %", "unknown_words", ".1f"),
    ("MB", "model_megabytes", ".1f"),
    ("Median ms", "median_ms", ".2f"),
    ("p99 ms", "p99_ms", ".2f"),
]


class _Request(msgspec.Struct):
    text: str
    k: Annotated[int, msgspec.Meta(ge=0, le=MAX_K)] | None = None


def suggest(
    text: Annotated[str | None, typer.Argument(help="The text before the caret.")] = None,
    k: CountOption = 5,
    model: ModelOption = None,
    json: JsonOption = False,
    stdin: Annotated[
        bool, typer.Option("--stdin", help='Answer each line of JSON, such as {"text": "Hel"}.')
    ] = False,
) -> None:
    """Print the likeliest words, best first."""
    if stdin == (text is not None):
        raise typer.BadParameter("give either TEXT or --stdin.")
    with Assistant.open(model, tell=tell) as assistant:
        if text is None:
            _answer_lines(assistant, k)
        elif json:
            print_json(assistant.suggest(text, k))
        else:
            for suggestion in assistant.suggest(text, k):
                typer.echo(suggestion.word)


def _answer_lines(assistant: Assistant, k: int) -> None:
    """A bad line gets an error for its answer, and stops no other."""
    decoder = msgspec.json.Decoder(_Request | str)
    for line in filter(bytes.strip, sys.stdin.buffer):
        answer: object
        try:
            asked = decoder.decode(line.removeprefix(codecs.BOM_UTF8))
            request = _Request(asked) if isinstance(asked, str) else asked
            answer = assistant.suggest(request.text, k if request.k is None else request.k)
        except (msgspec.DecodeError, UnicodeDecodeError, UserError) as error:
            answer = {"error": str(error)}
        sys.stdout.buffer.write(msgspec.json.encode(answer) + b"\n")
        sys.stdout.buffer.flush()


def evaluate(
    files: Annotated[list[Path], paths_argument("Text; a blank line ends a document.")],
    k: CountOption = 5,
    models: Annotated[
        list[Path] | None,
        path_option("Repeat it to compare several models.", "--model", metavar="DIR"),
    ] = None,
    empty_profile: Annotated[
        bool, typer.Option("--empty-profile", help="Leave out what has been learned.")
    ] = False,
    json: JsonOption = False,
) -> None:
    """Measure the keys that suggestions save on a text.

    It also gives next-word recall, perplexity and latency. Nothing is learned.
    """
    from nplm_keyboard.cli.progress import progress_bar
    from nplm_keyboard.evaluation import report

    texts = [(str(path), report.read_texts(path)) for path in files]
    for folder in models or ():
        model_identity(folder)  # a mistyped folder should not wait for the others' turns
    by_model: list[list[report.Report]] = []
    chosen: Sequence[Path | None] = models or (None,)
    for model in chosen:
        with Assistant.open(model, use_profile=not empty_profile, tell=tell) as assistant:
            name = str(model or "bundled")
            by_model.append([])
            for file, parts in texts:
                with progress_bar("Typing") as show:
                    by_model[-1].append(report.evaluate(assistant, name, file, parts, k, show))
    reports = [one for group in by_model for one in group]
    if json:
        print_json(reports)
        return
    print_table(
        [heading for heading, _, _ in _COLUMNS],
        ([_cell(getattr(one, field), style) for _, field, style in _COLUMNS] for one in reports),
    )
    for group in by_model:
        savings = sum(one.keystroke_savings for one in group) / len(group)
        whose = f" of {group[0].model}" * (len(by_model) > 1)
        typer.echo(f"Mean keystroke savings{whose}: {savings:.2f}%")
    typer.echo(
        "Unknown words are those outside a model's vocabulary. They count in savings and recall, "
        "but are left out of perplexity, which is per word and ignores case. So compare "
        "perplexities only where Unknown % is alike."
    )


def _cell(value: object, style: str) -> str:
    return "-" if value is None else format(value, style)


COMMANDS = (suggest, evaluate)
