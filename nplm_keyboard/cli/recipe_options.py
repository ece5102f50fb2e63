"""Options that stand for a recipe's keys. Each takes its type and least value from that field."""

from inspect import Parameter
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from typer import Option

from nplm_keyboard.training.recipe import PASSES, Recipe

#: Each option's key and help. One left out comes from the recipe file, or fits the corpus's size.
RECIPE_OPTIONS = {
    "architecture": ("network.architecture", "[default: nplm]"),
    "min_count": ("vocabulary.min_count", "Rarer words become unknown."),
    "n_step": ("network.n_step", "Tokens of context."),
    "embedding": ("network.embedding", "Width of a word's vector."),
    "hidden": ("network.hidden", "Hidden units."),
    "layers": ("network.layers", "Residual or recurrent layers."),
    "direct": ("network.direct", "The direct connections of nplm-2003."),
    "mix": ("blend.mix", "Mix with an n-gram. [default: mix]"),
    "order": ("blend.ngram_order", "The n-gram's length."),
    "passes": (PASSES, "The most passes over the corpus."),
    "learning_rate": ("schedule.learning_rate", "The highest rate of the run."),
    "schedule": ("schedule.curve", "[default: linear]"),
    "dropout": ("schedule.dropout", "The share of units dropped at each step."),
    "patience": ("schedule.patience", "Validations without a gain."),
    "seed": ("seed", "Fixes the split, the batches and the starting weights."),
}


def recipe_parameters() -> list[Parameter]:
    return [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=_annotation(key, text))
        for name, (key, text) in RECIPE_OPTIONS.items()
    ]


def _annotation(key: str, text: str) -> Any:
    kind, least = float if key == PASSES else _field_type(key), None
    if get_origin(kind) is Annotated:
        kind, limits = get_args(kind)
        least = limits.ge if kind is int else None
    return Annotated[kind | None, Option(help=text, min=least)]


def _field_type(key: str) -> Any:
    kind: Any = Recipe
    for name in key.split("."):
        kind = get_type_hints(kind, include_extras=True)[name]
    return kind
