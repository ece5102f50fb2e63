"""How an import ended."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from nplm_keyboard.system.errors import UserError
from nplm_keyboard.system.translation import tr, tr_count


class SeveralSendersError(UserError):
    def __init__(self, senders: Counter[str]) -> None:
        self.senders = senders
        shown = ", ".join(f"{name} ({count})" for name, count in senders.most_common(5))
        super().__init__(f"The mail has several senders, so name yours with --from: {shown}.")


@dataclass
class ImportReport:
    learned: list[tuple[Path, int]] = field(default_factory=list)  # with its new words
    skipped: list[str] = field(default_factory=list)  # a sentence each
    cancelled: bool = False

    @property
    def summary(self) -> str:
        words = _new_words(sum(count for _, count in self.learned))
        files = tr_count(len(self.learned), "{0} file", "{0:,} files")
        done = tr("Learned {0} of text from {1}; skipped {2:,}.", words, files, len(self.skipped))
        return tr("Cancelled. {0}", done) if self.cancelled else done

    @property
    def learned_lines(self) -> list[str]:
        return [f"{path}: {_new_words(words)}" for path, words in self.learned]


def _new_words(count: int) -> str:
    return tr_count(count, "{0} new word", "{0:,} new words")
