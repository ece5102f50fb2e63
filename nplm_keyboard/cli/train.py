"""`nplm-keyboard train` and `find-lr`, which take the same corpus and recipe options."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from nplm_keyboard.cli.paths import path_option, paths_argument
from nplm_keyboard.cli.recipe_options import RECIPE_OPTIONS, recipe_parameters
from nplm_keyboard.model.format import CHECKPOINT, MANIFEST, MODEL_FILES, read_model
from nplm_keyboard.system.errors import TrainingError

if TYPE_CHECKING:
    from nplm_keyboard.training.inputs import Inputs


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"


class UnitName(StrEnum):
    WORD = "word"
    CHAR = "char"


@dataclass(frozen=True)
class RunOptions:
    flags: dict[str, Any]  # the recipe options that were given, by key
    files: Annotated[list[Path], paths_argument("Text or .xz files; a blank line ends a document.")]
    unit: Annotated[UnitName | None, Option(help="[default: word]")] = None
    tokenised: Annotated[
        bool, Option("--tokenised", help="Take what stands between spaces as the tokens.")
    ] = False
    valid: Annotated[list[Path] | None, path_option("Validation text, in place of a split.")] = None
    test: Annotated[list[Path] | None, path_option("Test text, scored once at the end.")] = None
    recipe: Annotated[Path | None, path_option("A TOML recipe; options overrule it.")] = None
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Any recipe key.")
    ] = None
    start_from: Annotated[Path | None, path_option("A model to go on from.", metavar="DIR")] = None
    device: Device = Device.AUTO

    def inputs(self) -> "Inputs":
        from nplm_keyboard.training.choices import overrule, parse_settings, read_choices
        from nplm_keyboard.training.corpus import CorpusFiles
        from nplm_keyboard.training.inputs import prepare

        given = parse_settings(self.settings or ()) | self.flags
        if self.tokenised and self.unit is UnitName.CHAR:
            raise TrainingError("--tokenised is for words, so it cannot go with --unit char.")
        if self.tokenised or self.unit:
            given["corpus.unit"] = "token" if self.tokenised else str(self.unit)
        choices = read_choices(self.recipe) if self.recipe else {}
        files = CorpusFiles(self.files, self.valid or (), self.test or ())
        base = read_model(self.start_from) if self.start_from else None
        return prepare(files, overrule(choices, given), base)


def _with_run_options(command: Callable[..., None]) -> Callable[..., None]:
    """Typer reads a command's signature, so the shared options are spliced into it."""
    shared = list(inspect.signature(RunOptions).parameters.values())[1:]
    own = list(inspect.signature(command).parameters.values())[1:]

    def spliced(**values: Any) -> None:
        flags = {key: values.pop(name) for name, (key, _) in RECIPE_OPTIONS.items()}
        given = {key: value for key, value in flags.items() if value is not None}
        command(RunOptions(given, *(values.pop(one.name) for one in shared)), **values)

    parameters = [one.replace(kind=one.KEYWORD_ONLY) for one in (*own, *shared)]
    parameters += recipe_parameters()
    spliced.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    spliced.__annotations__ = {one.name: one.annotation for one in parameters}
    spliced.__name__, spliced.__doc__ = command.__name__, command.__doc__
    return spliced


@_with_run_options
def train(
    options: RunOptions,
    out: Annotated[Path, path_option("The model's folder.")],
    overwrite: Annotated[bool, Option("--overwrite", help="Replace a model.")] = False,
    checkpoint_seconds: Annotated[float, Option(min=0, help="Time between saves.")] = 120,
) -> None:
    """Train a model. After an interruption, the same command goes on where it stopped."""
    # A run that was killed as it wrote its files has left some, beside its checkpoint.
    precious = [MANIFEST] if (out / CHECKPOINT).exists() else MODEL_FILES
    if not overwrite and (taken := [name for name in precious if (out / name).exists()]):
        raise TrainingError(f"{out} already holds {taken[0]}; add --overwrite to replace it.")
    inputs = options.inputs()
    from nplm_keyboard.cli.progress import TrainingProgress
    from nplm_keyboard.training.pipeline import train_model

    with TrainingProgress() as progress:
        train_model(
            inputs, out, progress, device=options.device, checkpoint_seconds=checkpoint_seconds
        )
    typer.echo(f"The model is in {out}.")


@_with_run_options
def find_lr(
    options: RunOptions,
    plot: Annotated[Path, path_option("A .png, .svg or .pdf to draw in.")] = Path("find-lr.png"),
) -> None:
    """Recommend a learning rate. It tries rising rates in a short run, and plots the loss."""
    from nplm_keyboard.training.plots import check_can_plot, plot_range_test

    check_can_plot(plot)
    inputs = options.inputs()
    from nplm_keyboard.cli.progress import TrainingProgress
    from nplm_keyboard.training.network.range_test import range_test

    with TrainingProgress() as progress:
        result = range_test(inputs, progress, options.device)
    typer.echo(f"Recommended: --learning-rate {result.recommended:g}")
    plot_range_test(plot, result.rates, result.losses, result.recommended)
    typer.echo(f"The plot is in {plot}.")


COMMANDS = (train, find_lr)
