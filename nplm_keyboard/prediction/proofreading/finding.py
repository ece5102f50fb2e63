"""What proofreading reports."""

from dataclasses import dataclass
from enum import StrEnum

from nplm_keyboard.system.translation import tr


class FindingKind(StrEnum):
    SPELLING = "spelling"
    WRONG_WORD = "wrong-word"
    MISSING_SPACE = "missing-space"
    EXTRA_SPACE = "extra-space"
    DOUBLED_WORD = "doubled-word"


@dataclass(frozen=True)
class Finding:
    """Each replacement stands for `text[start:end]`. They come best first, and may be none."""

    start: int
    end: int
    kind: FindingKind
    replacements: tuple[str, ...]

    @property
    def message(self) -> str:
        return {
            FindingKind.SPELLING: tr("Possible misspelling"),
            FindingKind.WRONG_WORD: tr("Possibly the wrong word"),
            FindingKind.MISSING_SPACE: tr("A space may be missing"),
            FindingKind.EXTRA_SPACE: tr("This may be one word"),
            FindingKind.DOUBLED_WORD: tr("Doubled word"),
        }[self.kind]
