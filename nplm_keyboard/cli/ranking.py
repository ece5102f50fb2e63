"""`nplm-keyboard fit-ranker`."""

from pathlib import Path
from typing import Annotated

import typer

from nplm_keyboard.cli.paths import path_option, paths_argument


def fit_ranker(
    files: Annotated[list[Path], paths_argument("The corpus that the model was trained on.")],
    model: Annotated[Path, path_option("The model, whose ranker is replaced.", metavar="DIR")],
    valid: Annotated[list[Path] | None, path_option("Its --valid text, if it had any.")] = None,
    writers: Annotated[
        Path | None,
        path_option("A file for each person whom the network has not read.", metavar="DIR"),
    ] = None,
    authors: Annotated[
        list[str] | None,
        typer.Option("--author", metavar="PATTERN", help="Corpus files that have one author."),
    ] = None,
    misspellings: Annotated[
        Path | None, path_option("Real misspellings, as lines of wrong->right.")
    ] = None,
    words: Annotated[int, typer.Option(min=1, help="How many words to replay.")] = 20_000,
    large: Annotated[
        bool, typer.Option("--large", help="Fit the ranker that hears the large model instead.")
    ] = False,
) -> None:
    """Fit a model's ranker again. It replays the held-out text, and other writers."""
    from nplm_keyboard.cli.progress import TrainingProgress
    from nplm_keyboard.training.ranker.large import refit_large_ranker
    from nplm_keyboard.training.ranker.refitting import ReplayedFiles, refit_ranker

    with TrainingProgress() as progress:
        refit = refit_large_ranker if large else refit_ranker
        replayed = ReplayedFiles(files, writers, authors or (), misspellings, valid or ())
        refit(model, replayed, words, progress)
    typer.echo(f"The ranker is in {model}.")


COMMANDS = (fit_ranker,)
