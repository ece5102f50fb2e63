"""`nplm-keyboard suggest` and `evaluate`."""

from pathlib import Path
from statistics import mean
from typing import Annotated

import typer

from nplm_keyboard.assistant import MAX_K, Assistant
from nplm_keyboard.cli.common import JsonOption, ModelOption, print_json, print_table, tell
from nplm_keyboard.evaluation import report

CountOption = Annotated[int, typer.Option("-k", min=1, max=MAX_K, help="Number of suggestions.")]


def suggest(
    text: Annotated[str, typer.Argument(help="The text before the caret.")],
    k: CountOption = 5,
    model: ModelOption = None,
    json: JsonOption = False,
) -> None:
    """Print the likeliest words, best first."""
    with Assistant.open(model, tell=tell) as assistant:
        suggestions = assistant.suggest(text, k)
    if json:
        print_json(suggestions)
    else:
        for suggestion in suggestions:
            typer.echo(suggestion.word)


def evaluate(
    files: Annotated[list[Path], typer.Argument(help="Text; a blank line ends a document.")],
    k: CountOption = 5,
    model: ModelOption = None,
    empty_profile: Annotated[
        bool, typer.Option("--empty-profile", help="Leave out what has been learned.")
    ] = False,
    json: JsonOption = False,
) -> None:
    """Measure keystroke savings, next-word recall, perplexity and latency. Nothing is learned."""
    texts = [(str(path), report.read_texts(path)) for path in files]
    with Assistant.open(model, use_profile=not empty_profile, tell=tell) as assistant:
        reports = [report.evaluate(assistant, name, text, k) for name, text in texts]
    if json:
        print_json(reports)
        return
    print_table(
        ["File", "Saved %", "Next word %", "Perplexity", "Unknown %", "Median ms", "p99 ms"],
        (
            [
                r.file,
                f"{r.keystroke_savings:.2f}",
                f"{r.next_word_recall:.1f}",
                f"{r.perplexity:.1f}" if r.perplexity else "-",
                f"{r.unknown_words:.1f}",
                f"{r.median_ms:.2f}",
                f"{r.p99_ms:.2f}",
            ]
            for r in reports
        ),
    )
    typer.echo(f"Mean keystroke savings: {mean(r.keystroke_savings for r in reports):.2f}%")
    typer.echo("Perplexity is per word, ignores case, and leaves out unknown words.")
