"""The words by which a sentence names a secret. Every installed language's apply to all text."""

import re
import unicodedata
from collections.abc import Sequence
from fnmatch import fnmatchcase

import regex

from nplm_keyboard.system.text_caches import text_cache
from nplm_keyboard.text.casing import INVISIBLE, bare, key_of
from nplm_keyboard.text.language import Language
from nplm_keyboard.text.marks import OPENING_MARKS, TWO_WAY_MARKS, without_marks
from nplm_keyboard.text.segmenting import UNSPACED, has_unspaced, is_unspaced
from nplm_keyboard.text.sentences import ends_sentence
from nplm_keyboard.text.word_filter import WordPatterns

_WORD = regex.compile(rf"[{UNSPACED}]+|[\p{{L}}\p{{M}}{INVISIBLE}--{UNSPACED}]+", regex.V1)
#: The most words between a label and its value, as in “the code for the side gate is”.
_REACH = 5
_REACH_CHARACTERS = 120
_SEPARATOR = re.compile(rf"(?:\s?[^\s:=]++){{0,{_REACH}}}\s*[:=]|\W{{0,3}}(?:[\t–—→|/]|\s-+>?\s)")
_DASHES = ("—", "–")  # Russian has one where others have `is`
#: A cue of several words counts as one word too, if it is too long to be another word by chance.
_SHORTEST_JOINED = 6
_REMEMBERED_WORDS = 8192


def _fold(word: str) -> str:
    return bare(key_of(unicodedata.normalize("NFKC", word)))


def _stands_out(chunk: str) -> bool:
    """Whether it is quoted, or has a digit or a capital."""
    is_quoted = chunk[0] in OPENING_MARKS + TWO_WAY_MARKS and chunk[0] not in "(["
    return is_quoted or (chunk != chunk.lower() and len(chunk) > 1) or any(map(str.isdigit, chunk))


class Cues:
    def __init__(self, languages: Sequence[Language]) -> None:
        cues = {tuple(map(_fold, cue.split())) for one in languages for cue in one.secret_cues}
        joined = {"".join(cue) for cue in cues if "*" not in cue}
        words = {cue[0] for cue in cues if len(cue) == 1}
        self._words = WordPatterns(words | {one for one in joined if len(one) >= _SHORTEST_JOINED})
        self._phrases: dict[str, list[list[str]]] = {}
        for first, *rest in cues:
            if rest:
                self._phrases.setdefault(first, []).append(rest)
        self._labels = {_fold(label) for one in languages for label in one.secret_labels}
        self._links = {_fold(link) for one in languages for link in one.secret_links}
        self._unspaced_links = [*filter(is_unspaced, self._links)]
        self._read = text_cache(_REMEMBERED_WORDS, self._read_word)

    def _read_word(self, word: str) -> tuple[str, bool]:
        folded = _fold(word)
        return folded, folded in self._words

    def are_in(self, sentence: str) -> bool:
        read = list(map(self._read, _WORD.findall(sentence)))
        if self._has_cue(read):
            return True
        may_have_label = any(word in self._labels for word, _ in read)
        return may_have_label and self._has_label(sentence, len(read))

    def names_secret(self, text: str) -> bool:
        """By a cue such as `password`, and not by a mere label such as `code`."""
        return self._has_cue(list(map(self._read, _WORD.findall(text))))

    def _has_cue(self, read: list[tuple[str, bool]]) -> bool:
        words = [word for word, _ in read]
        for place, (word, is_cue) in enumerate(read, 1):
            if is_cue:
                return True
            for rest in self._phrases.get(word, ()):
                following = words[place : place + len(rest)]
                if len(following) == len(rest) and all(map(fnmatchcase, following, rest)):
                    return True
        return False

    def _has_label(self, sentence: str, words: int) -> bool:
        """A word such as `pin` or `code` names a secret only where it is set out as a label."""
        if words <= 2 and not ends_sentence(sentence):
            return True
        is_shouted = sentence.isupper() and not has_unspaced(sentence)
        for match in _WORD.finditer(sentence):
            if self._read(match[0])[0] not in self._labels:
                continue
            rest = unicodedata.normalize(
                "NFKC", sentence[match.end() : match.end() + _REACH_CHARACTERS]
            )
            following = rest.split()
            is_followed = rest[:1].isspace() and any(map(_stands_out, following[:1]))
            if is_followed or (match[0].isupper() and not is_shouted):
                return True
            if any(link in rest[: 2 * _REACH] for link in self._unspaced_links):
                return True
            if _SEPARATOR.match(rest) or self.gives_value(following, any_word=True):
                return True
        return False

    def is_link(self, chunk: str) -> bool:
        return _fold(without_marks(chunk)) in self._links or chunk.endswith(":") or chunk in _DASHES

    def has_link(self, chunks: Sequence[str]) -> bool:
        """Whether one such as `is` comes soon."""
        return any(map(self.is_link, chunks[: _REACH + 1]))

    def gives_value(self, chunks: Sequence[str], *, any_word: bool) -> bool:
        """Whether a link such as `is` comes soon, and then nothing yet, or a word that stands out.

        With `any_word`, a plain word will do as well, if its clause ends with it.
        """
        for place, chunk in enumerate(chunks[: _REACH + 1]):
            if self.is_link(chunk):
                value = chunks[place + 1 : place + 3]
                if not value:
                    return chunk[-1].isalpha() or chunk.endswith(":")
                ends_clause = len(value) == 1 or not value[0][-1].isalpha()
                if _stands_out(value[0]) or (any_word and ends_clause):
                    return True
        return False
