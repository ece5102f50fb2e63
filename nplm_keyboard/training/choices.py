"""What the user has chosen, by recipe file or option, and the recipe that it makes."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from nplm_keyboard.model.architectures import SIZES_OF, Architecture
from nplm_keyboard.model.units import Unit
from nplm_keyboard.system.errors import TrainingError, reason
from nplm_keyboard.system.reading import read_text
from nplm_keyboard.training.defaults import fitted_defaults
from nplm_keyboard.training.recipe import PASSES, Recipe

#: By dotted recipe key, such as `network.hidden`.
Choices = dict[str, Any]
_BARE_WORD = re.compile(r"\A([^=]+= *)(?!(?:true|false|inf|nan)\Z)([A-Za-z][\w./-]*)\Z")


def parse_choices(toml: str, origin: str) -> Choices:
    try:
        tables = tomllib.loads(toml)
    except tomllib.TOMLDecodeError as error:
        raise TrainingError(f"{origin} is not valid TOML: {reason(error)}.") from error
    choices: Choices = {}
    for name, value in tables.items():
        is_table = isinstance(value, dict)
        choices |= {f"{name}.{key}": v for key, v in value.items()} if is_table else {name: value}
    return choices


def parse_settings(settings: Sequence[str]) -> Choices:
    """A shell takes the quotes off a word, so one needs none."""
    lines = (_BARE_WORD.sub(r'\1"\2"', setting) for setting in settings)
    return parse_choices("\n".join(lines), "A --set option")


def read_choices(path: Path, extended_by: tuple[Path, ...] = ()) -> Choices:
    if path.resolve() in extended_by:
        raise TrainingError(f"The recipe {path} extends itself.")
    choices = parse_choices(read_text(path), f"The recipe {path}")
    if "extends" not in choices:
        return choices
    base = read_choices(path.parent / str(choices.pop("extends")), (*extended_by, path.resolve()))
    return overrule(base, choices)


def overrule(earlier: Choices, later: Choices) -> Choices:
    """A length in passes replaces one in tokens, and the other way round."""
    lengths = {PASSES, "schedule.tokens"}
    replaced = lengths if lengths & later.keys() else set()
    return {key: value for key, value in earlier.items() if key not in replaced} | later


def make_recipe(choices: Choices, corpus_tokens: int = 0) -> Recipe:
    """With no corpus yet, this checks the choices and gives those that do not depend on one."""
    chosen = dict(choices)
    passes = chosen.pop(PASSES, None)
    # The largest context stands in, so that each choice is checked before defaults build on it.
    checked = _convert({"network.n_step": 4096} | chosen)
    architecture, unit = checked.network.architecture, checked.corpus.unit
    _refuse_contradictions(choices, checked)
    defaults = fitted_defaults(architecture, unit, corpus_tokens, chosen)
    if passes is not None:
        if not isinstance(passes, int | float) or not 0 < passes < 1e6:
            raise TrainingError(f"The number of passes must be above 0, not {passes}.")
        chosen["schedule.tokens"] = max(1, round(passes * corpus_tokens))
    return _convert(defaults | chosen)


def _convert(choices: Choices) -> Recipe:
    tables: dict[str, Any] = {}
    for key, value in choices.items():
        table, dot, name = key.partition(".")
        if dot and isinstance(tables.setdefault(table, {}), dict):
            tables[table][name] = value
        else:
            tables[key] = value
    try:
        return msgspec.convert(tables, Recipe)
    except msgspec.ValidationError as error:
        cause = reason(error).replace("`$.", "`")
        raise TrainingError(f"The recipe or options are not valid: {cause}.") from error


def _refuse_contradictions(choices: Choices, recipe: Recipe) -> None:
    architecture = recipe.network.architecture
    is_ngram = architecture is Architecture.NGRAM
    for key in choices:
        table, _, name = key.partition(".")
        foreign_size = table == "network" and name not in ("architecture", *SIZES_OF[architecture])
        if foreign_size or (is_ngram and table in ("schedule", "teacher", "pretrained_embeddings")):
            raise TrainingError(f"The {architecture} architecture has no use for {key}.")
        if not recipe.blend.mix and name.startswith("ngram_"):
            raise TrainingError(f"With no n-gram mixed in, there is no use for {key}.")
        if table == "teacher" and not recipe.teacher.model:
            raise TrainingError(f"With no teacher.model, there is no use for {key}.")
    if is_ngram and not recipe.blend.mix:
        raise TrainingError("The ngram architecture cannot do without the n-gram.")
    if PASSES in choices and "schedule.tokens" in choices:
        raise TrainingError("Give the run's length in passes or in tokens, not both.")
    if recipe.corpus.unit is Unit.CHAR and recipe.vocabulary.word_lists:
        raise TrainingError("A model of characters has no use for vocabulary.word_lists.")
