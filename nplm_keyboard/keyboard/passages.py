"""The part of the writer's own text that may be learned."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import regex

from nplm_keyboard.keyboard.authorship import Run
from nplm_keyboard.text.caret import CONTEXT_CHARACTERS
from nplm_keyboard.text.marks import CLOSING_MARKS
from nplm_keyboard.text.secrets import secret_spans
from nplm_keyboard.text.segmenting import takes_no_space
from nplm_keyboard.text.sentences import ends_sentence, sentences
from nplm_keyboard.text.tokeniser import count_words, find_chunks

#: In another program, a shorter sentence may be a passphrase or a search.
MIN_WORDS_ELSEWHERE = 4
_LINE = regex.compile(r"[^\n\r\u2028\u2029]+")


@dataclass(frozen=True)
class Excerpt:
    """Own text with all that stands near it, for a secret's cue counts whoever wrote it."""

    text: str
    own: list[range]
    caret: int

    def passages(self) -> Iterator[str]:
        """Each line's settled words, led by a line end if they open it."""
        for span in _without(self.own, secret_spans(self.text)):
            for line in _LINE.finditer(self.text, span.start, span.stop):
                if passage := self._whole_words(*line.span()):
                    yield passage

    def short_of_caret(self, characters: int) -> "Excerpt":
        """Own text ends so far before the caret. The rest may still hold a cue."""
        end = self.caret - characters
        own = [range(span.start, min(span.stop, end)) for span in self.own if span.start < end]
        return self if own == self.own else replace(self, own=own)

    def _whole_words(self, start: int, end: int) -> str:
        run = self.text[start:end]
        before, after = self.text[start - 1 : start], self.text[end : end + 1]
        # A word is settled once a space, a line end or a closing mark follows it.
        ended = after.isspace() and end != self.caret
        ended = ended or (not after.strip() and run[-1] in CLOSING_MARKS) or _parts(run, after)
        pieces = [chunk.span() for chunk in find_chunks(run)]
        if before and run[0].strip() and not _parts(before, run):
            del pieces[:1]
        if not ended:
            del pieces[-1:]
        if not pieces:
            return ""
        first, last = start + pieces[0][0], start + pieces[-1][1]
        opens_line = not self.text[self.text.rfind("\n", 0, first) + 1 : first].strip()
        return "\n" * opens_line + " ".join(self.text[first:last].split())


def excerpts(runs: Sequence[Run], between: Callable[[int, int], str], caret: int) -> list[Excerpt]:
    groups: list[list[Run]] = []
    for run in runs:
        if not groups or run.start - groups[-1][-1].end > 2 * CONTEXT_CHARACTERS:
            groups.append([])
        groups[-1].append(run)
    found = []
    for group in groups:
        start = max(0, group[0].start - CONTEXT_CHARACTERS)
        own = [range(run.start - start, run.end - start) for run in group]
        text = between(start, group[-1].end + CONTEXT_CHARACTERS)
        found.append(Excerpt(text, own, caret - start))
    return found


def finished_sentences(passages: Iterable[str]) -> Iterator[str]:
    for passage in passages:
        for number, sentence in enumerate(map(str.strip, sentences(passage))):
            if ends_sentence(sentence) and count_words(sentence) >= MIN_WORDS_ELSEWHERE:
                yield "\n" * (number == 0 and passage[0] == "\n") + sentence


def _without(spans: list[range], cuts: list[range]) -> Iterator[range]:
    for span in spans:
        start = span.start
        for cut in cuts:
            if cut.start < span.stop and start < cut.stop:
                yield range(start, max(start, cut.start))
                start = min(cut.stop, span.stop)
        yield range(start, span.stop)


def _parts(left: str, right: str) -> bool:
    """Whether a word ends between these. An input method commits Chinese in whole words."""
    return left[-1].isspace() or takes_no_space(left[-1]) or takes_no_space(right[:1])
