"""The sentences that may hold a secret. Every installed language's cues apply to all text.

Nothing tells a password from any other word, so the whole sentence that names one is left out.
"""

import re
import unicodedata
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from typing import NamedTuple

import regex

from nplm_keyboard.text.casing import bare, key_of
from nplm_keyboard.text.language import installed_languages
from nplm_keyboard.text.marks import without_marks
from nplm_keyboard.text.segmenting import UNSPACED
from nplm_keyboard.text.sentences import ends_sentence, line_spans, sentence_spans
from nplm_keyboard.text.tokeniser import count_words
from nplm_keyboard.text.word_filter import WordPatterns

_WORD = regex.compile(rf"[{UNSPACED}]+|[\p{{L}}\p{{M}}\u00ad--{UNSPACED}]+", regex.V1)
_SEPARATOR = re.compile(r"[:=\t→>]|\s[-–—/|]+\s|[–—]")
_LIST_MARK = re.compile(r"\A\W*(?:\d+\W+)?")
#: The most words between a label and what follows it, as in “the code for the side gate is”.
_REACH = 5
#: A sentence that gives only the secret, as “The new one is …” does, has no more words than this.
_ANSWER_WORDS = 6
#: A cue of several words counts as one word too, if it is too long to be another word by chance.
_SHORTEST_JOINED = 6


def _fold(word: str) -> str:
    return bare(key_of(word if word.isascii() else unicodedata.normalize("NFKC", word)))


class _Rules:
    def __init__(self) -> None:
        languages = installed_languages().values()
        cues = {tuple(map(_fold, cue.split())) for one in languages for cue in one.secret_cues}
        cues |= {(joined,) for cue in cues if len(joined := "".join(cue)) >= _SHORTEST_JOINED}
        self.words = WordPatterns(cue[0] for cue in cues if len(cue) == 1)
        self.phrases: dict[str, list[tuple[str, ...]]] = {}
        for first, *rest in cues:
            if rest:
                self.phrases.setdefault(first, []).append(tuple(rest))
        self.labels = {_fold(label) for one in languages for label in one.secret_labels}
        self.links = {_fold(link) for one in languages for link in one.secret_links}


_rules = cache(_Rules)


class _Word(NamedTuple):
    folded: str
    is_cue: bool
    is_label: bool


@lru_cache(16_384)
def _read(word: str) -> _Word:
    folded, rules = _fold(word), _rules()
    return _Word(folded, folded in rules.words, folded in rules.labels)


def holds_cue(sentence: str) -> bool:
    """Whether a sentence names a secret, such as a password, a PIN or a recovery phrase."""
    words, phrases = list(map(_read, _WORD.findall(sentence))), _rules().phrases
    for place, word in enumerate(words):
        if word.is_cue:
            return True
        for rest in phrases.get(word.folded, ()):
            following = [one.folded for one in words[place + 1 : place + 1 + len(rest)]]
            if len(following) == len(rest) and all(map(fnmatchcase, following, rest)):
                return True
    return any(word.is_label for word in words) and _holds_label(sentence, len(words))


def _holds_label(sentence: str, words: int) -> bool:
    """A word such as `pin` or `code` names a secret only where it is set out as a label."""
    for match in _WORD.finditer(sentence):
        if not _read(match[0]).is_label:
            continue
        rest = sentence[match.end() : match.end() + 200]
        rest = unicodedata.normalize("NFKC", rest)
        following = rest.split()
        is_acronym = match[0].isupper() and not sentence.isupper()
        is_terse = words <= 2 and not ends_sentence(sentence)
        is_followed = len(following) > 0 and rest[0].isspace() and _stands_out(following[0])
        if is_acronym or is_terse or is_followed or _gives_value(following[: _REACH + 2]):
            return True
        separator = _SEPARATOR.search(rest)
        if separator and len(rest[: separator.start()].split()) < _REACH:
            return True
    return False


def _stands_out(chunk: str) -> bool:
    """Whether it is quoted, or has a digit or a capital."""
    is_capitalised = chunk != chunk.lower() and len(chunk) > 1
    return chunk[0] in "\"'“„«`" or is_capitalised or any(map(str.isdigit, chunk))


def _gives_value(chunks: list[str]) -> bool:
    """Whether a linking word comes last, or before a word that stands out or ends its clause."""
    links = _rules().links
    for place, chunk in enumerate(chunks[: _REACH + 1]):
        if _fold(without_marks(chunk)) not in links:
            continue
        value = chunks[place + 1 : place + 3]
        if not value:
            return chunk[-1].isalpha()
        if len(value) == 1 or not value[0][-1].isalpha() or _stands_out(value[0]):
            return True
    return False


def _is_answer(sentence: str) -> bool:
    """Whether it may be no more than the secret that the sentence before it named."""
    chunks = _LIST_MARK.sub("", sentence).split()
    if len(chunks) == 1:
        return count_words(chunks[0]) <= _ANSWER_WORDS
    return len(chunks) <= _ANSWER_WORDS and _gives_value(chunks[-2:])


@lru_cache(256)
def _cued_sentences(line: str) -> tuple[tuple[range, bool], ...]:
    return tuple((span, holds_cue(line[span.start : span.stop])) for span in sentence_spans(line))


def secret_spans(text: str) -> list[range]:
    """The code points of `text` that must never be stored or offered: whole sentences, in order.

    These are the sentences with a cue; the next line, if such a sentence is left unfinished; and
    after either, any sentences that may be the secret alone, such as a list of single words.
    """
    spans: list[range] = []
    awaits_line = follows_secret = False
    for place in line_spans(text):
        line = text[place.start : place.stop]
        for span, is_cued in _cued_sentences(line):
            sentence = line[span.start : span.stop]
            follows_secret = is_cued or awaits_line or (follows_secret and _is_answer(sentence))
            if follows_secret:
                spans.append(range(place.start + span.start, place.start + span.stop))
        # A rule or a code fence may stand between a label and its secret.
        is_rule = awaits_line and not any(map(str.isalnum, line))
        awaits_line = is_rule or (is_cued and not ends_sentence(sentence))
    return spans
