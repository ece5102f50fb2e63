"""Which stretches of a field's text the writer typed or accepted."""

from collections import deque
from typing import NamedTuple

_REMOVALS_KEPT = 2000


class Run(NamedTuple):
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def cut(self, start: int, end: int) -> "Run":
        """The part that lies between two places, which may be empty."""
        start = max(start, self.start)
        return Run(start, self.text[start - self.start : max(0, end - self.start)])


class Authorship:
    """It follows every edit, and opened or pasted text simply never joins it."""

    def __init__(self) -> None:
        self.runs: list[Run] = []  # in order, with gaps between them
        self._removed: deque[Run] = deque(maxlen=_REMOVALS_KEPT)  # for undo to bring back

    def edit(self, start: int, removed: int, added: str, *, own: bool) -> None:
        self._splice(start, removed, len(added))
        if own:
            self._claim([Run(start, added)])

    def restore(self, start: int, removed: int, added: str) -> None:
        """Text that comes back is the writer's own if it was so when it went."""
        self._splice(start, removed, len(added))
        whole = Run(start, added)
        # A field may report more than changed, and what follows the change has then moved.
        candidates = (
            Run(run.start + shift, run.text)
            for run in self._removed
            for shift in {0, len(added) - removed if removed else 0}
        )
        parts = ((run, run.cut(start, whole.end)) for run in candidates)
        self._claim([part for run, part in parts if part == whole.cut(run.start, run.end)])

    def _splice(self, start: int, removed: int, added: int) -> None:
        end, runs = start + removed, []
        for run in self.runs:
            if run.end <= start:
                runs.append(run)
                continue
            self._note_removal(run.cut(start, end))
            tail = run.cut(end, run.end)
            runs += [run.cut(0, start), Run(tail.start + added - removed, tail.text)]
        self.runs = runs
        self._claim([])

    def _note_removal(self, run: Run) -> None:
        if not run.text:
            return
        self._removed.append(run)
        # The Delete key removes a word from one place, a letter at a time.
        if len(run.text) == 1 and len(self._removed) > 1 and self._removed[-2].start == run.start:
            self._removed[-1] = Run(run.start, self._removed[-2].text + run.text)
            self._removed[-2] = run

    def _claim(self, new: list[Run]) -> None:
        merged: list[Run] = []
        for run in sorted(run for run in self.runs + new if run.text):
            if merged and run.start <= (last := merged[-1]).end:
                merged[-1] = Run(last.start, last.text + run.cut(last.end, run.end).text)
            else:
                merged.append(run)
        self.runs = merged
