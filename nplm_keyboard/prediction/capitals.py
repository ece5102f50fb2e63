"""How a word is written, given how likely each shape is and the capitals that were typed."""

from collections.abc import Sequence
from typing import NamedTuple

from nplm_keyboard.model.vocabulary import UNKNOWN_ID, Vocabulary
from nplm_keyboard.prediction.context import Context, Tokens
from nplm_keyboard.text.casing import Shape, Usage, reshape, shape_of
from nplm_keyboard.text.language import Language
from nplm_keyboard.text.sentences import ends_with_title

_SHAPES = tuple(Shape)


class Place(NamedTuple):
    opening: bool  # no word comes before, so it takes a capital
    shouting: bool  # the words before are all capitals
    keeps_small: bool  # a sentence opens here, but nothing says that this writer capitalises one

    @classmethod
    def after(cls, tokens: Tokens, vocabulary: Vocabulary) -> "Place":
        shapes, last = tokens.shapes[-2:].tolist(), tokens.known_ids.item(-1)
        # Two acronyms in a row are not shouting, and a single letter has no other capital.
        shouting = (
            shapes[-1] == Shape.UPPER
            and tokens.spelling_at(-2).isupper()
            and vocabulary.spellings[last].islower()
            and last != UNKNOWN_ID
        )
        return cls(
            tokens.is_blank, shouting, not (tokens.ends_mid_sentence or tokens.capital_is_due)
        )


def follows_name(context: Context, vocabulary: Vocabulary) -> bool:
    """Or a title. A noun seldom does, which tells a surname from one where both take a capital."""
    last = context.tokens.known_ids.item(-1)
    if context.tokens.shapes.item(-1) == Shape.LOWER:
        return ends_with_title(context.text)
    return last == UNKNOWN_ID or vocabulary.is_name(last)


class Spelled(NamedTuple):
    """A word as it is usually written."""

    key: str
    spelling: str
    is_name: bool
    is_fixed: bool = False  # as an address or a code is


def write(word: Spelled, shapes: Sequence[float], typed: str, place: Place) -> tuple[str, float]:
    """The likeliest way to write it, and its probability, with that of the ways that it replaces.

    A name never loses its capital, and neither does what was typed.
    """
    written, probability = _in_best_shape(word.spelling, word.is_name, shapes, typed, place)
    # `march`, typed in full, has no other use for its place than to offer `March`.
    is_confirmed = written == typed == word.key
    return word.spelling if word.is_fixed or is_confirmed else written, probability


def with_own_capitals(written: str, usage: Usage | None, typed: str) -> str:
    """The writer may have some inside a word that the model knows without, as in LaTeX."""
    own = usage.spelling if usage and usage.is_name else ""
    # A second capital alone comes of holding Shift too long.
    is_mixed = own != own.upper() and own[2:] != own[2:].lower()
    return _keep_capitals(typed, own) if is_mixed and own.lower() == written.lower() else written


def as_one_capital(language: Language, typed: str, place: Place) -> str:
    """IJ is the start of IJssel, and no sign of shouting."""
    is_joint = typed[:2] in language.joint_capitals and typed[2:] == typed[2:].lower()
    return typed.capitalize() if is_joint and not place.shouting else typed


def by_rules_of(language: Language, written: str) -> str:
    """IJssel, and po' but not the river Po. A single letter is a word as it is."""
    if written[0].isupper() and written[:2].upper() in language.joint_capitals:
        return written[:2].upper() + written[2:]
    is_shortened = written.lower() + "'" in language.shortened and not written.istitle()
    return written + "'" if is_shortened and len(written) > 1 else written


def _in_best_shape(
    spelling: str, is_name: bool, shapes: Sequence[float], typed: str, place: Place
) -> tuple[str, float]:
    lower, capital, upper, *_ = shapes
    total = lower + capital + upper
    if 2 * lower > total and not (is_name or any(place)) and typed == typed.lower():
        return spelling.lower(), lower  # as nearly always, and with none of the work below
    if typed[1:] != typed[1:].lower() and spelling.startswith(typed):
        return spelling, total  # MPs, CEO's
    front, _, after_elision = typed.partition("'")
    if front.islower() and after_elision[:1].isupper():
        return _keep_capitals(typed, spelling), total  # l'Université
    if typed == typed.upper() and (place.shouting or sum(map(str.isupper, typed)) > 1):
        return reshape(spelling, Shape.UPPER), total

    weights = [lower, capital, upper]
    if typed != typed.lower() and typed != typed.upper():
        weights = [0.0, total, 0.0]
    elif typed != typed.lower() or (place.opening and not typed):
        weights = [0.0, lower + capital, upper]
    elif typed and place.keeps_small and spelling.islower():
        return spelling, total
    if is_name:
        usual = shape_of(spelling)
        if usual == Shape.UPPER:
            return spelling, total
        weights[usual] += weights[Shape.LOWER]
        weights[Shape.LOWER] = 0.0
    best = max(weights)
    word = reshape(spelling, _SHAPES[weights.index(best)])
    if not word.startswith(typed) and word[1:].islower():
        word = _keep_capitals(typed, word)
    return word, best


def _keep_capitals(typed: str, word: str) -> str:
    """Those inside the word, as in McDougal, unless Shift was only held too long."""
    if typed[:2].isupper():
        return word
    start = [
        mine if mine.lower() == theirs and mine.isupper() else theirs
        for mine, theirs in zip(typed, word, strict=False)
    ]
    return "".join(start) + word[len(start) :]
