"""How an import ended."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from nplm_keyboard.system.errors import UserError
from nplm_keyboard.system.translation import tr, tr_count


class SeveralSendersError(UserError):
    """The mail does not show which address is the writer's."""

    def __init__(self, senders: Counter[str]) -> None:
        self.senders = senders
        shown = ", ".join(f"{name} ({count})" for name, count in senders.most_common(5))
        super().__init__(
            f"The mail has several senders, so name yours with --from: {shown}."
            if len(senders) > 1
            else f"This mail was received from {shown}. If that is you, say so with --from."
        )


@dataclass
class ImportReport:
    learned: list[tuple[Path, int]] = field(default_factory=list)  # with its new words
    senders: dict[Path, list[str]] = field(default_factory=dict)  # whose mail was learned
    emptied: list[Path] = field(default_factory=list)  # learned before, and with no prose now
    skipped: list[str] = field(default_factory=list)  # a sentence each
    failure: str = ""  # why a write failed
    not_stored: list[Path] = field(default_factory=list)  # from that write on
    cancelled: bool = False

    @property
    def changed(self) -> bool:
        return bool(self.learned or self.emptied)

    @property
    def summary(self) -> str:
        words = _new_words(sum(count for _, count in self.learned))
        files = _files(len(self.learned))
        done = tr("Learned {0} of text from {1}; skipped {2:,}.", words, files, len(self.skipped))
        if senders := sorted({sender for some in self.senders.values() for sender in some}):
            done = tr("{0} Mail from {1} was taken as yours.", done, ", ".join(senders))
        if self.failure:
            done = tr("{0} Could not store {1}.", done, _files(len(self.not_stored)))
        return tr("Cancelled. {0}", done) if self.cancelled else done

    @property
    def learned_lines(self) -> list[str]:
        lines = []
        for path, words in self.learned:
            line, senders = f"{path}: {_new_words(words)}", self.senders.get(path)
            lines.append(tr("{0}, from {1}", line, ", ".join(senders)) if senders else line)
        gone = (tr("{0}: nothing is left in it, so its text was removed", p) for p in self.emptied)
        return [*lines, *gone]

    @property
    def failure_lines(self) -> list[str]:
        lines = [tr("Not stored: {0}", path) for path in self.not_stored]
        return [self.failure, *lines] if self.failure else []


def _files(count: int) -> str:
    return tr_count(count, "{0} file", "{0:,} files")


def _new_words(count: int) -> str:
    return tr_count(count, "{0} new word", "{0:,} new words")
