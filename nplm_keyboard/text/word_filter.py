"""The words that are never offered, and those that wait until they are nearly typed."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from nplm_keyboard.system.text_caches import text_cache
from nplm_keyboard.text.casing import bare, key_of
from nplm_keyboard.text.marks import SENTENCE_ENDS
from nplm_keyboard.text.rule_files import read_toml
from nplm_keyboard.text.segmenting import is_unspaced
from nplm_keyboard.text.tokeniser import LINE

FILTER_FILE = "word_filter.toml"
#: Fewer letters than this begin too many harmless words to show what the writer means.
_TELLING_LETTERS = 4
#: A word that the writer has misspelt must begin with this many of the right letters.
_RIGHT_START = 3
_REMEMBERED_WORDS = 4096
#: In a threat, this stands for a few words of the same sentence, or for none.
_GAP, _LONGEST_GAP = {"..."}, 2
_GAP_ENDS = {*SENTENCE_ENDS, LINE}


class _Lists(Struct, forbid_unknown_fields=True):
    barred: str = ""
    sensitive: str = ""
    harmless: str = ""
    unjoined: str = ""
    threats: tuple[str, ...] = ()


class WordPatterns:
    """Words in which a * stands for any letters."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = set(words)
        # Most have a * at one end, and a search for those is many times quicker than a pattern.
        single = {word for word in self._words if word.count("*") == 1}
        starts = {word for word in single if word.endswith("*")}
        ends = {word for word in single if word.startswith("*")}
        self._starts = tuple(word[:-1] for word in starts)
        self._ends = tuple(word[1:] for word in ends)
        wild = (f"^{re.escape(word)}$" for word in self._words - starts - ends if "*" in word)
        loose = (one.removeprefix(r"^\*").removesuffix(r"\*$") for one in wild)
        self._pattern = re.compile("|".join(loose).replace(r"\*", ".*") or "^(?!)")

    def __contains__(self, word: str) -> bool:
        is_listed = word in self._words or word.startswith(self._starts)
        return is_listed or word.endswith(self._ends) or self._pattern.search(word) is not None


class WordFilter:
    def __init__(self, lists: Sequence[_Lists], clitics: Sequence[str]) -> None:
        def words(field: str) -> list[str]:
            text = "\n".join(getattr(one, field) for one in lists)
            return key_of(re.sub("#.*", "", text)).split()

        self._clitics = {clitic.strip("'") for clitic in clitics}
        self._barred = WordPatterns(words("barred"))
        self._sensitive = WordPatterns(words("sensitive"))
        self._harmless = WordPatterns(words("harmless"))
        self._unjoined = WordPatterns(words("unjoined"))
        # For each word that ends a threat, the choices for each word before it.
        self._threats: dict[str, list[list[set[str]]]] = {}
        for threat in (threat for one in lists for threat in one.threats):
            *start, last = (set(choices.split("|")) for choices in key_of(threat).split())
            for word in last:
                self._threats.setdefault(word, []).append(start)
        self._verdict = text_cache(_REMEMBERED_WORDS, self._list_of)

    def _list_of(self, key: str) -> WordPatterns | None:
        stem = "".join(part for part in key.split("'") if part not in self._clitics) or key
        if stem in self._harmless:
            return None
        # An accent that a list gives must be there, since it may be all that tells two words apart.
        plain = bare(stem)
        for words in (self._barred, self._sensitive):
            if stem in words or (plain != stem and plain in words):
                return words
        return None

    def bars(self, key: str) -> bool:
        """Whether it is a slur or an obscenity, which is offered only if the writer adds it."""
        return self._verdict(key) is self._barred

    def may_join(self, key: str) -> bool:
        """Whether to make up this compound. Almost any word turns a people's name into a slur."""
        return key not in self._unjoined

    def withholds(self, key: str, typed: str = "", before: Sequence[str] = ()) -> bool:
        """Whether to keep a word out of the list, given the keys of the words before it."""
        verdict = self._verdict(key)
        if verdict is self._barred:
            return True
        if verdict is self._sensitive:
            return not self._is_meant(key, key_of(typed))
        if key in self._threats and any(_ends_with(before, one) for one in self._threats[key]):
            return not _is_nearly_typed(key, key_of(typed), fewest=2)
        return False

    def _is_meant(self, key: str, typed: str) -> bool:
        if is_unspaced(key):
            return _is_nearly_typed(key, typed, fewest=1)
        # Whoever has typed one such word in full is helped with the longer ones that it begins.
        begun = key.startswith(typed) and self._verdict(typed) is self._sensitive
        if begun or not _is_nearly_typed(key, typed, _TELLING_LETTERS):
            return begun
        # A harmless first part shows nothing of what is meant, however long it is (Telefonsex).
        cuts = range(len(key) - 1, 0, -1) if key.startswith(typed) else ()
        cut = next((cut for cut in cuts if key[cut:] in self._sensitive), 0)
        return not cut or self._is_meant(key[cut:], typed[cut:])


def _is_nearly_typed(key: str, typed: str, fewest: int) -> bool:
    key, typed = bare(key), bare(typed)
    if key.startswith(typed):
        return len(typed) >= max(fewest, len(key) - max(1, len(key) // 3))
    is_whole = len(typed) > _TELLING_LETTERS and abs(len(typed) - len(key)) <= 1
    return is_whole and key.startswith(typed[:_RIGHT_START])


def _ends_with(before: Sequence[str], start: list[set[str]]) -> bool:
    if not start or not before:
        return not start
    if start[-1] != _GAP:
        return before[-1] in start[-1] and _ends_with(before[:-1], start[:-1])
    return any(
        _ends_with(before[: len(before) - skipped], start[:-1])
        for skipped in range(min(_LONGEST_GAP, len(before)) + 1)
        if _GAP_ENDS.isdisjoint(before[len(before) - skipped :])
    )


def read_filter(paths: Iterable[Path], clitics: Sequence[str]) -> WordFilter:
    """One filter from those of the files that exist."""
    return WordFilter([read_toml(path, _Lists) for path in paths if path.exists()], clitics)
