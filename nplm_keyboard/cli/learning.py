"""`nplm-keyboard learn` and `fine-tune`."""

from pathlib import Path
from typing import Annotated

import typer

from nplm_keyboard.assistant import Assistant
from nplm_keyboard.cli.common import ModelOption, finish, open_profile, tell, tell_of_secrets
from nplm_keyboard.cli.paths import paths_argument
from nplm_keyboard.system.errors import UserError


def learn(
    paths: Annotated[list[Path], paths_argument("Files or folders of your own writing.")],
    senders: Annotated[
        list[str] | None,
        typer.Option("--from", metavar="ADDRESS", help="Your e-mail address; may be repeated."),
    ] = None,
) -> None:
    """Learn from your documents and mail.

    It reads .txt, .md, .html, .docx, .odt, .rtf, .pdf, .eml and .mbox files.
    """
    from nplm_keyboard.cli.progress import interruptible, progress_bar

    upkeep = open_profile()
    with progress_bar("Learning") as show, interruptible() as interrupted:
        report = upkeep.learn_files(paths, senders or (), show, interrupted)
    for line in report.learned_lines:
        typer.echo(line)
    for line in report.skipped:
        tell(line)
    if report.changed or report.cancelled:
        typer.echo(report.summary)
    finish(report.failure_lines)
    if not (report.changed or report.cancelled or report.skipped):
        raise UserError("There are no files there to learn from.")
    if report.cancelled or not report.changed:
        raise typer.Exit(130 if report.cancelled else 1)


def fine_tune(model: ModelOption = None) -> None:
    """Train the network on what has been learned. The result is kept if it is better."""
    from nplm_keyboard.cli.progress import progress_bar

    with Assistant.open(model, tell=tell) as assistant, progress_bar("Fine-tuning") as show:
        tell_of_secrets(assistant)
        result = assistant.fine_tune(lambda done: show(round(100 * done), 100))
    if result.failed:
        raise UserError(result.message)
    typer.echo(result.message)


COMMANDS = (learn, fine_tune)
