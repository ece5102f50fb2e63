"""How an import ended."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from nplm_keyboard.errors import UserError
from nplm_keyboard.text.wording import counted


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
        words = counted(sum(count for _, count in self.learned), "new word")
        return (
            f"{'Cancelled. ' * self.cancelled}Learned {words} of text from "
            f"{counted(len(self.learned), 'file')}; skipped {len(self.skipped):,}."
        )

    @property
    def learned_lines(self) -> list[str]:
        return [f"{path}: {counted(words, 'new word')}" for path, words in self.learned]
