"""The sentences that may hold a secret.

Nothing tells a password from any other word, so the whole sentence that names one is left out.
"""

import re
from collections.abc import Sequence

from nplm_keyboard.system.text_caches import text_cache
from nplm_keyboard.text.cues import Cues
from nplm_keyboard.text.language import Language, for_all_languages
from nplm_keyboard.text.segmenting import has_unspaced
from nplm_keyboard.text.sentences import ends_sentence, line_spans, sentence_spans
from nplm_keyboard.text.tokeniser import count_words

#: As a line, this non-character stands for text that is gone, and of which `awaits_secret` held.
AWAITED = "\ufdd6"

_QUESTION_MARKS = ("?", "？")
_LIST_MARK = re.compile(r"\A\W*(?:\d+\W+)?")
_LONE_WORD = re.compile(r"[!-~]*[^\s,:，。]")
_COLUMN_MARK = re.compile(r"[|\t]")
# These part columns too, but only in a line of short cells that is no sentence.
_PROSE_MARK = re.compile(r"(?<=\S)(?:[,;=]|:(?= )| [-–—=/](?= ))(?= *\S)")
_SMALL_WORDS = re.compile(r"[a-z]+(?: +[a-z]+)*")
_ORDINAL = re.compile(r"(\S+) \d{1,2}\.\Z")
_ORDINAL_REACH = 24
#: A sentence that gives only the secret, as “Oh yes, …” does, has no more words than this.
_ANSWER_WORDS = 8
_CELL_WORDS = 4
_PRONOUN_LETTERS = 4
_REMEMBERED_LINES = 512


class _Finder:
    def __init__(self, languages: Sequence[Language]) -> None:
        self._cues = Cues(languages)
        # Typing asks about the same text again and again.
        self._is_cued = text_cache(64, self._cues.are_in)
        self.sentences_of = text_cache(_REMEMBERED_LINES, self._sentences_of)

    def _sentences_of(self, line: str) -> list[tuple[range, bool]]:
        spans: list[range] = []
        for span in sentence_spans(line):
            # The stop of a number may end nothing, as in “am 3. März”.
            end = spans[-1].stop if spans else 0
            ordinal = _ORDINAL.search(line, max(0, end - _ORDINAL_REACH), end)
            goes_on = ordinal and not self._cues.is_link(ordinal[1])
            spans.append(range(spans.pop().start, span.stop) if goes_on else span)
        return [(span, self._is_cued(line[span.start : span.stop])) for span in spans]

    def lacks_value(self, cue: str) -> bool:
        """“I changed the password.” has yet to say what it is."""
        return bool(cue) and not self._cues.gives_value(cue.split(), any_word=False)

    def is_answer(self, sentence: str, cue: str) -> bool:
        """Whether it may give a secret named just before. `cue` is the sentence before, if cued."""
        chunks = _LIST_MARK.sub("", sentence).split()
        is_short = count_words(sentence) <= _ANSWER_WORDS
        if has_unspaced(sentence):
            return is_short and bool(cue)
        if is_short and cue.endswith(_QUESTION_MARKS):
            return True
        is_entry = not ends_sentence(sentence) and not sentence.endswith(",")
        if len(chunks) <= (2 + bool(cue) if is_entry else 1):
            return True
        if self.lacks_value(cue) and (is_entry or self._cues.has_link(chunks)):
            return True
        any_word = len(chunks) <= 3 and len(chunks[0]) <= _PRONOUN_LETTERS
        return (is_entry or bool(cue)) and self._cues.gives_value(chunks, any_word=any_word)


_finder = for_all_languages(_Finder)


def _is_brief(text: str) -> bool:
    return count_words(text) <= _CELL_WORDS


def _layout(line: str) -> set[str | int]:
    """What the next line would share, if it were of the same table or list of words."""
    layout: set[str | int] = {*_COLUMN_MARK.findall(line)}
    marks = _PROSE_MARK.findall(line)
    if marks and not ends_sentence(line):
        *labels, value = _PROSE_MARK.split(line)
        if all(map(_is_brief, labels)) and count_words(value) < _CELL_WORDS:
            layout.update(marks)
    if _SMALL_WORDS.fullmatch(line):
        layout.add(len(line.split()))
    return layout


class _Reader:
    """Reads a text line by line, and holds what each leaves open for the next."""

    def __init__(self, text: str) -> None:
        self.spans: list[range] = []
        self._finder = _finder()
        self._cue = ""  # the last sentence, if it names a secret
        self._lone_word: range | None = None
        self._layout: set[str | int] = set()  # of the last line, if it ends in a secret
        self._awaits_line = self._is_secret = False
        for place in line_spans(text):
            self._read_line(text[place.start : place.stop], place.start)

    @property
    def awaits_secret(self) -> bool:
        is_asked = self._cue.endswith(_QUESTION_MARKS)
        return self._awaits_line or is_asked or self._finder.lacks_value(self._cue)

    def _read_line(self, line: str, start: int) -> None:
        if line == AWAITED:
            self._awaits_line = True
            return
        in_table = self._is_secret and not self._layout.isdisjoint(_layout(line))
        self._read_sentences(line, start, all_secret=self._awaits_line or in_table)
        cue = self._cue
        heads_nothing = ends_sentence(cue) and not (in_table or _is_brief(cue))  # it is prose
        self._layout = _layout(line) if self._is_secret and not heads_nothing else set()
        # A rule or a code fence may stand between a label and its secret.
        is_rule = self._awaits_line and not any(map(str.isalnum, line))
        self._awaits_line = is_rule or (bool(cue) and not ends_sentence(cue))

    def _read_sentences(self, line: str, start: int, *, all_secret: bool) -> None:
        for span, is_cued in self._finder.sentences_of(line):
            sentence = line[span.start : span.stop]
            follows = all_secret or (
                self._is_secret and self._finder.is_answer(sentence, self._cue)
            )
            if is_cued and self._lone_word and count_words(sentence) <= _ANSWER_WORDS:
                self.spans.append(self._lone_word)
            self._is_secret, self._cue = is_cued or follows, sentence if is_cued else ""
            whole = range(start + span.start, start + span.stop)
            if self._is_secret:
                self.spans.append(whole)
            is_lone = not self._is_secret and _LONE_WORD.fullmatch(sentence)
            self._lone_word = whole if is_lone else None


def secret_spans(text: str) -> list[range]:
    """The code points of `text` that must never be stored or offered: whole sentences, in order.

    These are the sentences with a cue; the next line, if such a sentence is left unfinished; the
    rest of a table or list; and beside any of those, sentences that may be the secret alone.
    """
    return _Reader(text).spans


def awaits_secret(text: str) -> bool:
    """Whether it ends by naming a secret that it has yet to give."""
    return _Reader(text).awaits_secret
