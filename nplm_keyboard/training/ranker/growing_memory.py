"""A replayed writer's memory, kept in segments as a profile's is, but with no files."""

from nplm_keyboard.model.indexing import build_segment
from nplm_keyboard.model.memory import Memory, Segment, Sentence
from nplm_keyboard.text.sentences import sentences

_MERGE_RATIO = 8


def _sentences_of(number: int, document: str, first_id: int) -> list[Sentence]:
    found = enumerate(sentences(document), first_id)
    return [Sentence(place, number, text[0] == "\n", text[1:]) for place, text in found]


class GrowingMemory:
    def __init__(self) -> None:
        self.sentences: list[Sentence] = []
        self._starts: list[int] = []  # of each segment, among the sentences
        self._segments: list[Segment] = []
        self._indexed = 0

    def learn(self, number: int, document: str) -> None:
        self.sentences += _sentences_of(number, document, len(self.sentences))

    def now(self) -> Memory:
        start, end = self._indexed, len(self.sentences)
        if start < end:
            while self._starts and start - self._starts[-1] < _MERGE_RATIO * (end - start):
                start = self._starts.pop()
                self._segments.pop()
            self._starts.append(start)
            self._segments.append(build_segment(self.sentences[start:]))
            self._indexed = end
        return Memory(self._segments)


def with_draft(memory: Memory, number: int, text: str) -> Memory:
    """With the start of the document that is being typed."""
    draft = _sentences_of(number, text, memory.last_sentence + 1)
    return Memory([*memory.segments, build_segment(draft)]) if draft else memory
