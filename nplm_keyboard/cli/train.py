"""`nplm-keyboard train`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from nplm_keyboard.errors import TrainingError
from nplm_keyboard.model_format import MANIFEST


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"


def train(
    files: Annotated[
        list[Path], typer.Argument(help="Text or .xz files; a blank line ends a document.")
    ],
    out: Annotated[Path, typer.Option(help="The model's folder.")],
    recipe: Annotated[Path | None, typer.Option(help="A TOML recipe.")] = None,
    device: Device = Device.AUTO,
    checkpoint_seconds: Annotated[float, typer.Option(min=0, help="Time between saves.")] = 120,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a model.")] = False,
) -> None:
    """Train a model. After an interruption, the same command goes on where it stopped."""
    if (out / MANIFEST).exists() and not overwrite:
        raise TrainingError(f"{out} already holds a model; add --overwrite to replace it.")
    from nplm_keyboard.cli.progress import TrainingProgress
    from nplm_keyboard.training.pipeline import train_model
    from nplm_keyboard.training.recipe import Recipe, read_recipe

    choices = read_recipe(recipe) if recipe else Recipe()
    with TrainingProgress() as progress:
        train_model(
            files, out, choices, progress, device=device, checkpoint_seconds=checkpoint_seconds
        )
    typer.echo(f"The model is in {out}.")
