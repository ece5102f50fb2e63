"""The sentences that may hold a secret.

Nothing tells a password from any other word, so the whole sentence that names one is left out.
"""

import re
from collections.abc import Sequence

from nplm_keyboard.system.text_caches import text_cache
from nplm_keyboard.text.cues import Cues
from nplm_keyboard.text.language import Language, for_all_languages
from nplm_keyboard.text.rows import (
    CELL_BREAK,
    TERSE,
    Layout,
    cells_of,
    is_brief,
    is_row,
    layout_of,
)
from nplm_keyboard.text.segmenting import has_unspaced
from nplm_keyboard.text.sentences import ends_sentence, line_spans, sentence_spans
from nplm_keyboard.text.tokeniser import count_words

#: As a line, this non-character stands for text that is gone, and of which `awaits_secret` held.
AWAITED = "\ufdd6"

_QUESTION_MARKS = ("?", "？")
_LIST_MARK = re.compile(r"\A\W*(?:\d+\W+)?")
_LONE_WORD = re.compile(r"[!-~]*[^\s,:，。]")
_ORDINAL = re.compile(r"(\S+) \d{1,2}\.\Z")
_ORDINAL_REACH = 24
#: A sentence that gives only the secret, as “Oh yes, …” does, has no more words than this.
_ANSWER_WORDS = 8
_LABEL_WORDS = 2
_PRONOUN_LETTERS = 4
_REMEMBERED_LINES = 512


class _Finder:
    def __init__(self, languages: Sequence[Language]) -> None:
        self._cues = Cues(languages)
        # Typing asks about the same text again and again.
        self.is_cued = text_cache(64, self._has_cue)
        self.sentences_of = text_cache(_REMEMBERED_LINES, self._sentences_of)

    def _has_cue(self, sentence: str) -> bool:
        """A word such as `code` may be a label in its cell, though not in the row."""
        labels = (cell for cell in cells_of(sentence) if count_words(cell) <= _LABEL_WORDS)
        return any(map(self._cues.are_in, (sentence, *labels)))

    def _sentences_of(self, line: str) -> list[tuple[range, bool]]:
        spans: list[range] = []
        for span in sentence_spans(line):
            # The stop of a number may end nothing, as in “am 3. März”.
            end = spans[-1].stop if spans else 0
            ordinal = _ORDINAL.search(line, max(0, end - _ORDINAL_REACH), end)
            goes_on = ordinal and not self._cues.is_link(ordinal[1])
            spans.append(range(spans.pop().start, span.stop) if goes_on else span)
        return [(span, self.is_cued(line[span.start : span.stop])) for span in spans]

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

    def headed_by(self, row: str, rows_above: int) -> Layout:
        """The rows that one with a cue makes secret. Far down, `Login` is just a cell's text."""
        cells = cells_of(row)
        if not rows_above:  # a first column names the rows, even if it is `Key findings`
            is_sure = self._cues.are_in(row) or any(map(self.is_cued, cells[1:]))
        elif self.is_cued(cells[0]) and not self._cues.names_secret(row):
            return set()
        elif rows_above == 1:  # which may be a title
            is_sure = any(map(self._is_name, cells))
        else:
            is_sure = all(map(is_brief, cells)) and any(map(self._is_name, cells[1:]))
        return layout_of(row) if is_sure else {TERSE}

    def is_labelled(self, rows: list[list[str]]) -> bool:
        """Whether the last opens with a lone word, in a column such as `Login name`."""
        if len(rows) < 2 or not _LONE_WORD.fullmatch(rows[-1][0]):
            return False
        return count_words(heading := rows[0][0]) <= _LABEL_WORDS and self.is_cued(heading)

    def _is_name(self, cell: str) -> bool:
        """As `Wifi password` and `Mot de passe` are, and `Reset the password` is not."""
        words = cell.split()
        is_bare = len(words) <= _LABEL_WORDS or not any(
            self._cues.names_secret(" ".join(part)) for part in (words[1:], words[:-1])
        )
        return is_bare and self._cues.names_secret(cell)

    def may_point_back(self, cell: str) -> bool:
        """As `that is the password` does, in a chat."""
        words = cell.split()
        is_said = len(words) > _LABEL_WORDS and self._cues.has_link(words[1:2])
        return is_said and not cell.endswith(_QUESTION_MARKS) and self.is_cued(" ".join(words[2:]))

    def is_answered_below(self, cell: str, below: str) -> bool:
        """As in a chat, where the last cell of a row is what someone said."""
        if self._cues.is_link(cell.split()[-1]):
            return True
        return self.is_cued(cell) and (not ends_sentence(cell) or self.is_answer(below, cell))


_finder = for_all_languages(_Finder)


class _Reader:
    """Reads a text line by line, and holds what each leaves open for the next."""

    def __init__(self, text: str) -> None:
        self.spans: list[range] = []
        self._finder = _finder()
        self._cue = ""  # the last sentence, if it names a secret
        self._lone_word: range | None = None
        self._line = range(0)  # the last
        self._layout: Layout = set()  # of the last line, if it ends in a secret
        self._awaits_line = self._is_secret = False
        self._rows: list[list[str]] = []  # of the table that it is in, from its widest on
        text, end = text.replace(CELL_BREAK, "\t"), 0
        for place in line_spans(text):
            if self._rows and text.count("\n", end, place.start) > 1:
                self._rows = []
            end = place.stop
            # A row with one filled cell has its only mark at its end.
            self._read_line(text[place.start : end + text.startswith("\t", end)], place.start)

    @property
    def awaits_secret(self) -> bool:
        is_asked = self._cue.endswith(_QUESTION_MARKS)
        return self._awaits_line or is_asked or self._finder.lacks_value(self._cue)

    def _read_line(self, line: str, start: int) -> None:
        if line == AWAITED:
            self._awaits_line, self._rows = True, []
            return
        shared = self._layout & layout_of(line) if self._layout else set()
        cells = cells_of(line)
        is_new_row = len(cells) > 1 and not shared
        if is_new_row and self._rows and len(above := self._rows[-1]) > 1:
            is_answered_below = self._finder.is_answered_below
            self._awaits_line = self._is_secret and is_answered_below(above[-1], cells[-1])
            is_lone = not self._is_secret and _LONE_WORD.fullmatch(above[-1])
            if is_lone and self._finder.may_point_back(cells[-1]):
                self.spans.append(self._line)
            self._is_secret, self._cue = False, ""
        self._line = range(start, start + len(line.rstrip()))
        self._note_row(line, cells)
        is_announced = is_new_row and len(self._rows) == 1 and self.awaits_secret
        is_labelled = is_new_row and self._finder.is_labelled(self._rows)
        all_secret = self._awaits_line or is_announced or is_labelled or bool(shared)
        self._read_sentences(line.rstrip(), start, all_secret=all_secret)
        cue = self._cue
        if not self._is_secret:
            self._layout = set()
        elif ends_sentence(cue) and not (shared or is_brief(cue)):
            self._layout = {TERSE} if cells else set()  # prose heads no other prose
        elif is_new_row and not is_announced:
            self._layout = self._finder.headed_by(line, len(self._rows) - 1)
        elif cue or self._layout != {TERSE} or not shared:
            self._layout = layout_of(line)
        # A rule or a code fence may stand between a label and its secret.
        is_rule = self._awaits_line and not any(map(str.isalnum, line))
        self._awaits_line = is_rule or (bool(cue) and not ends_sentence(cue))

    def _note_row(self, line: str, cells: list[str]) -> None:
        """A row is the first if it is the widest so far, or follows one cell: those are titles."""
        is_titled = self._rows and len(cells) > len(self._rows[-1]) == 1
        if not is_row(line) or is_titled or (self._rows and len(cells) > len(self._rows[0])):
            self._rows = []
        if cells:
            self._rows.append(cells)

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
    rest of a table or list that it heads; and beside those, sentences that may be the secret alone.
    """
    return _Reader(text).spans


def awaits_secret(text: str) -> bool:
    """Whether it ends by naming a secret that it has yet to give."""
    return _Reader(text).awaits_secret
