"""The parts of a word or name, and the other forms that it may take."""

from collections.abc import Iterable, Iterator

import regex

from nplm_keyboard.text.casing import bare, key_of
from nplm_keyboard.text.language import (
    Language,
    all_clitics,
    for_all_languages,
    installed_languages,
)
from nplm_keyboard.text.scrubbing import FORGOTTEN, Scrubber
from nplm_keyboard.text.segmenting import UNSPACED
from nplm_keyboard.text.sentences import ends_sentence

MAX_PARTS = 24
_LONGEST_ELISION = 2  # of one that no language lists: O'Velmora
_SHORTEST_ROOT = 3

_LETTERS = rf"[[\p{{L}}\p{{M}}\d]--[{UNSPACED}]]+"
PART = regex.compile(rf"{_LETTERS}(?:['’]{_LETTERS})*|[{UNSPACED}]+", regex.V1)
_JOINT = regex.compile(r"^|$|(?<=\p{Ll})\p{Lu}|(?<=\p{Lu})\p{Lu}(?=\p{Ll})|(?<=\d)\D|(?<=\D)\d")
_BREAK = regex.compile(
    rf"(?!\.\w)(?:(?P<stop>\p{{STerm}})|[\p{{Term}}()（）…—{FORGOTTEN}]|\s[-–]\s|--)"
)
_SHORT_FORM = regex.compile(r"(?:\p{Lu}\p{Ll}{0,2}|\p{Ll})\.")  # of one that no language lists: Ft.


def parts_of(word: str) -> list[str]:
    """The keys of what stands between its spaces, hyphens and other marks."""
    return PART.findall(key_of(word))


def joints_of(part: str) -> set[int]:
    """Its ends, and where capitals or digits part the words that are run together in it."""
    return {joint.start() for joint in _JOINT.finditer(part)}


def breaks_in(text: str) -> set[str]:
    """A full stop if a mark in it may end a sentence, and a comma if one parts words otherwise."""
    return {"." if mark["stop"] else "," for mark in _BREAK.finditer(text)}


def breaks_of_a_name(text: str) -> set[str]:
    """Those that it may hold if it has a capital at both ends, as Acme, Inc does."""
    parts = PART.findall(text)
    return {","} if parts[0][0].isupper() and parts[-1][0].isupper() else set()


def without_abbreviation_dots(text: str) -> str:
    return " ".join(
        word if ends_sentence(word) and not _SHORT_FORM.fullmatch(word) else word.removesuffix(".")
        for word in text.split()
    )


def stems_of(key: str) -> list[str]:
    """The word itself, and what is left as each of its clitics is taken off."""
    stem, mark, ending = key.rpartition("'")
    if stem and mark + ending in all_clitics():
        return [key, *stems_of(stem)]
    front, mark, rest = key.partition("'")
    return [key, *stems_of(rest)] if rest and front + mark in all_clitics() else [key]


def unelided(key: str) -> str:
    """What follows an elision that no language lists. Empty if it has none."""
    front, _, rest = key.partition("'")
    return rest if len(front) <= _LONGEST_ELISION else ""


def plurals_of(key: str) -> set[str]:
    """In any language."""
    return {key + ending for one in installed_languages().values() for ending in one.plurals}


def _declensions(key: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each root that it may have as a name, with its endings. A root may lose an accent."""
    for language in installed_languages().values():
        if language.declensions and language.writes(key[-1:]):
            for endings in language.declensions:
                for root in (key.removesuffix(one) for one in endings if key.endswith(one)):
                    if len(root) >= _SHORTEST_ROOT:
                        yield from ((root, endings), (bare(root), endings))


def cases_of(key: str) -> set[str]:
    return {key, *(root + ending for root, endings in _declensions(key) for ending in endings)}


@for_all_languages
def _letters_of_endings(languages: Iterable[Language]) -> list[str]:
    """For each language that declines names."""
    endings = ({*"".join(map("".join, one.declensions))} for one in languages)
    return ["".join(letters) for letters in endings if letters]


def outlines_of(key: str) -> set[str]:
    """Of a name whose parts have spaces between them. All its cases share one of these."""
    parts = key.split(" ")
    return {
        bare(" ".join([p[:_SHORTEST_ROOT] + p[_SHORTEST_ROOT:].rstrip(letters) for p in parts]))
        for letters in _letters_of_endings()
    } or {key}


def roots_of(word: str) -> set[str]:
    """Each form of each part of the word holds one of these, as it is written or stored."""
    stems = (stems_of(part)[-1] for part in parts_of(f"{word} {Scrubber().scrub(word)}"))
    cores = {core for stem in stems for core in (stem, unelided(stem)) if core}
    return cores | {root for core in cores for root, _ in _declensions(core)}
