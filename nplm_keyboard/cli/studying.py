"""`nplm-keyboard sample` and `similar`."""

import math
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from nplm_keyboard.assistant.engines import model_folders
from nplm_keyboard.cli.common import JsonOption, ModelOption, print_json, print_table
from nplm_keyboard.cli.paths import path_option
from nplm_keyboard.evaluation.sampling import samples
from nplm_keyboard.evaluation.similarity import neighbourhood
from nplm_keyboard.model.format import Model, read_model
from nplm_keyboard.text.detection import language_of
from nplm_keyboard.text.language import default_language


def _model_for(text: str, chosen: Path | None) -> Model:
    folders = model_folders()
    return read_model(chosen or folders[language_of(text, folders) or default_language()])


def sample(
    prompt: Annotated[str, typer.Argument(help="Text for each sample to go on from.")] = "",
    model: ModelOption = None,
    count: Annotated[int, typer.Option("--count", "-n", min=1, max=100_000)] = 1,
    length: Annotated[int, typer.Option(min=1, max=100_000, help="The most tokens to add.")] = 60,
    temperature: Annotated[float, typer.Option(min=0, help="0 takes the likeliest token.")] = 1.0,
    top_k: Annotated[int | None, typer.Option(min=1, help="Draw from this many tokens.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Makes the draws repeatable.")] = None,
) -> None:
    """Print text drawn from a model. The profile is not used."""
    if not math.isfinite(temperature):
        raise typer.BadParameter("it must be a finite number.", param_hint="--temperature")
    drawn = samples(_model_for(prompt, model), prompt, length, temperature, top_k, seed)
    for text in islice(drawn, count):
        typer.echo(text)


def similar(
    word: str,
    model: ModelOption = None,
    k: Annotated[int, typer.Option("-k", min=1, max=1000, help="Number of words.")] = 10,
    plot: Annotated[Path | None, path_option("A .png, .svg or .pdf to draw them in.")] = None,
    json: JsonOption = False,
) -> None:
    """Print the words nearest to WORD. Their embeddings are compared."""
    found = neighbourhood(_model_for(word, model), word, k)
    if plot:
        from nplm_keyboard.training.plots import plot_words

        plot_words(plot, found.words, found.on_a_plane())
    rows = list(zip(found.words, found.cosines, strict=True))[1:]
    if json:
        print_json([{"word": near, "cosine": cosine} for near, cosine in rows])
    else:
        print_table(["Word", "Cosine"], ([near, f"{cosine:.3f}"] for near, cosine in rows))


COMMANDS = (sample, similar)
