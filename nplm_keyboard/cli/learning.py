"""`nplm-keyboard learn` and `fine-tune`."""

from pathlib import Path
from typing import Annotated

import typer

from nplm_keyboard.assistant import Assistant
from nplm_keyboard.cli.common import ModelOption, open_profile, tell
from nplm_keyboard.system.errors import UserError


def learn(
    paths: Annotated[list[Path], typer.Argument(help="Files or folders of your own writing.")],
    senders: Annotated[
        list[str] | None,
        typer.Option("--from", metavar="ADDRESS", help="Your e-mail address; may be repeated."),
    ] = None,
) -> None:
    """Learn from .txt, .md, .html, .docx, .odt, .rtf, .pdf, .eml and .mbox files."""
    from nplm_keyboard.cli.progress import interruptible, progress_bar
    from nplm_keyboard.documents.importers.corpus import import_corpus

    store = open_profile().texts.import_text
    with progress_bar("Learning") as show, interruptible() as interrupted:
        report = import_corpus(paths, store, senders or (), show, interrupted)
    for line in report.learned_lines:
        typer.echo(line)
    for line in report.skipped:
        tell(line)
    if report.learned or report.cancelled:
        typer.echo(report.summary)
    elif not report.skipped:
        raise UserError("There are no files there to learn from.")
    if report.cancelled or not report.learned:
        raise typer.Exit(130 if report.cancelled else 1)


def fine_tune(model: ModelOption = None) -> None:
    """Train the network on what has been learned, and keep the result if it is better."""
    from nplm_keyboard.cli.progress import progress_bar

    with Assistant.open(model, tell=tell) as assistant, progress_bar("Fine-tuning") as show:
        result = assistant.fine_tune(lambda done: show(round(100 * done), 100))
    if result.failed:
        raise UserError(result.message)
    typer.echo(result.message)


COMMANDS = (learn, fine_tune)
