"""`nplm-keyboard train` and `find-lr`, which take the same corpus and recipe options."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from nplm_keyboard.model.architectures import Architecture
from nplm_keyboard.model.format import CHECKPOINT, MANIFEST, MODEL_FILES, read_model
from nplm_keyboard.system.errors import TrainingError
from nplm_keyboard.training.recipe import Curve

if TYPE_CHECKING:
    from nplm_keyboard.training.inputs import Inputs

_RECIPE_KEYS = {
    "architecture": "network.architecture",
    "n_step": "network.n_step",
    "embedding": "network.embedding",
    "hidden": "network.hidden",
    "layers": "network.layers",
    "direct": "network.direct",
    "mix": "blend.mix",
    "order": "blend.ngram_order",
    "min_count": "vocabulary.min_count",
    "passes": "schedule.passes",
    "learning_rate": "schedule.learning_rate",
    "schedule": "schedule.curve",
    "dropout": "schedule.dropout",
    "patience": "schedule.patience",
    "seed": "seed",
}


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"


class UnitName(StrEnum):
    WORD = "word"
    CHAR = "char"


@dataclass(frozen=True)
class RunOptions:
    """One left at None comes from the recipe file, or else is fitted to the corpus's size."""

    files: Annotated[
        list[Path], typer.Argument(help="Text or .xz files; a blank line ends a document.")
    ]
    architecture: Annotated[Architecture | None, Option(help="[default: nplm]")] = None
    unit: Annotated[UnitName | None, Option(help="[default: word]")] = None
    tokenised: Annotated[
        bool, Option("--tokenised", help="Take what stands between spaces as the tokens.")
    ] = False
    valid: Annotated[list[Path] | None, Option(help="Validation text, in place of a split.")] = None
    test: Annotated[list[Path] | None, Option(help="Test text, scored once at the end.")] = None
    min_count: Annotated[int | None, Option(min=1, help="Rarer words become unknown.")] = None
    n_step: Annotated[int | None, Option(min=1, help="Tokens of context.")] = None
    embedding: Annotated[int | None, Option(min=1, help="Width of a word's vector.")] = None
    hidden: Annotated[int | None, Option(min=1, help="Hidden units.")] = None
    layers: Annotated[int | None, Option(min=0, help="Residual or recurrent layers.")] = None
    direct: Annotated[bool | None, Option(help="The direct connections of nplm-2003.")] = None
    mix: Annotated[bool | None, Option(help="Mix with an n-gram. [default: mix]")] = None
    order: Annotated[int | None, Option(min=2, help="The n-gram's length.")] = None
    passes: Annotated[float | None, Option(help="The most passes over the corpus.")] = None
    learning_rate: float | None = None
    schedule: Annotated[Curve | None, Option(help="[default: linear]")] = None
    dropout: float | None = None
    patience: Annotated[int | None, Option(min=1, help="Validations without a gain.")] = None
    seed: int | None = None
    recipe: Annotated[Path | None, Option(help="A TOML recipe; options overrule it.")] = None
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Any recipe key.")
    ] = None
    start_from: Annotated[Path | None, Option(metavar="DIR", help="A model to train on.")] = None
    device: Device = Device.AUTO

    def inputs(self) -> "Inputs":
        from nplm_keyboard.training.choices import PASSES, parse_choices, read_choices
        from nplm_keyboard.training.corpus import CorpusFiles
        from nplm_keyboard.training.inputs import prepare

        given = parse_choices("\n".join(self.settings or ()), "A --set option")
        flags = {key: getattr(self, name) for name, key in _RECIPE_KEYS.items()}
        given |= {key: value for key, value in flags.items() if value is not None}
        if self.tokenised and self.unit is UnitName.CHAR:
            raise TrainingError("--tokenised is for words, so it cannot go with --unit char.")
        if self.tokenised or self.unit:
            given["corpus.unit"] = "token" if self.tokenised else str(self.unit)
        choices = read_choices(self.recipe) if self.recipe else {}
        if {PASSES, "schedule.tokens"} & given.keys():
            choices = {k: v for k, v in choices.items() if k not in (PASSES, "schedule.tokens")}
        files = CorpusFiles(self.files, self.valid or (), self.test or ())
        base = read_model(self.start_from) if self.start_from else None
        return prepare(files, choices | given, base)


def _with_run_options(command: Callable[..., None]) -> Callable[..., None]:
    """Typer reads a command's signature, so the shared options are spliced into it."""
    shared = inspect.signature(RunOptions).parameters.values()
    own = list(inspect.signature(command).parameters.values())[1:]

    def spliced(**values: Any) -> None:
        command(RunOptions(**{f.name: values.pop(f.name) for f in fields(RunOptions)}), **values)

    parameters = [one.replace(kind=one.KEYWORD_ONLY) for one in (*own, *shared)]
    spliced.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    spliced.__annotations__ = {one.name: one.annotation for one in parameters}
    spliced.__name__, spliced.__doc__ = command.__name__, command.__doc__
    return spliced


@_with_run_options
def train(
    options: RunOptions,
    out: Annotated[Path, Option(help="The model's folder.")],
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
    plot: Annotated[Path, Option(help="A .png, .svg or .pdf to draw in.")] = Path("find-lr.png"),
) -> None:
    """Try rising learning rates in a short run, plot the loss, and recommend one."""
    from nplm_keyboard.training.plots import check_plot_path, plot_range_test

    check_plot_path(plot)
    inputs = options.inputs()
    from nplm_keyboard.cli.progress import TrainingProgress
    from nplm_keyboard.training.network.range_test import range_test

    with TrainingProgress() as progress:
        result = range_test(inputs, progress, options.device)
    typer.echo(f"Recommended: --learning-rate {result.recommended:g}")
    plot_range_test(plot, result.rates, result.losses, result.recommended)
    typer.echo(f"The plot is in {plot}.")


COMMANDS = (train, find_lr)
