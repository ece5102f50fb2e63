"""Fine-tuning as its caller sees it: a process that reports progress and can be stopped."""

from collections.abc import Callable
from enum import StrEnum
from pathlib import Path

import msgspec
from msgspec import Struct

from nplm_keyboard.profile.checkpoints import Scores
from nplm_keyboard.system.children import start_module
from nplm_keyboard.system.translation import tr

MIN_WORDS = 1000


class Verdict(StrEnum):
    KEPT = "kept"
    TOO_LITTLE = "too little"
    NO_BETTER = "no better"
    OUTDATED = "outdated"
    UNSUITED = "unsuited"


class Outcome(Struct, frozen=True):
    """Of tuning one model. It is put into words by the caller, who knows the reader's language."""

    verdict: Verdict
    words: int = 0
    sentences: int = 0
    scores: Scores | None = None
    untaught: float = 0.0  # the keys saved on the same text with nothing learned, in per cent
    language: str = ""  # its name, if several were tuned

    @property
    def message(self) -> str:
        figures, has_fallen = "", False
        if self.scores:
            before, after = (round(savings or 0, 1) for savings in self.scores[2:])
            has_fallen = after < before
            figures = tr(
                "on your held-out text you save {0:.1f}% of keys with nothing learned, {1:.1f}% "
                "with what was learned before, and {2:.1f}% with this fine-tuning",
                *(self.untaught, before, after),
            )
        sentence = {
            Verdict.KEPT: tr("Kept: {0}.", figures),
            Verdict.TOO_LITTLE: tr(
                "There is too little text to fine-tune on: {0:,} words in {1:,} sentences, and it "
                "takes {2:,} words in about 100.",
                *(self.words, self.sentences, MIN_WORDS),
            ),
            Verdict.NO_BETTER: tr("Not kept, as it was no better: {0}.", figures),
            Verdict.OUTDATED: tr("Not kept, as text was removed from the profile meanwhile."),
            Verdict.UNSUITED: tr("Only a neural model of words can be fine-tuned."),
        }[self.verdict]
        if self.verdict is Verdict.KEPT and has_fallen:
            sentence += " " + tr("That fall is within chance, and it predicts your words better.")
        return f"[{self.language}] {sentence}" if self.language else sentence


class FineTuneReport(Struct, frozen=True, tag=True):
    outcomes: list[Outcome]
    notices: list[str]
    failed: bool


class FineTuneResult(Struct, frozen=True):
    """True if a new checkpoint was kept."""

    kept: bool
    message: str
    perplexity_before: float | None = None  # on held-out personal text
    perplexity_after: float | None = None
    savings_before: float | None = None  # of keys on that text, in per cent
    savings_after: float | None = None
    failed: bool = False

    def __bool__(self) -> bool:
        return self.kept

    @classmethod
    def of(cls, report: FineTuneReport) -> "FineTuneResult":
        message = " ".join([*report.notices, *(one.message for one in report.outcomes)])
        kept = [one for one in report.outcomes if one.verdict is Verdict.KEPT]
        figures = next((one.scores._asdict() for one in kept or report.outcomes if one.scores), {})
        return cls(bool(kept), message, failed=report.failed, **figures)


class FineTuneProgress(Struct, frozen=True, tag=True):
    done: float  # from 0 to 1


class FineTuneProcess:
    def __init__(self, models: dict[str, Path], profile: Path) -> None:
        self._cancelled = False
        arguments = [f"{code}={path}" for code, path in models.items()]
        self._process = start_module("nplm_keyboard.training.tuning.process", [profile, *arguments])

    def cancel(self) -> None:
        """Safe at any moment: a checkpoint is stored in one transaction."""
        self._cancelled = True
        self._process.kill()

    def wait(self, progress: Callable[[float], None]) -> FineTuneResult:
        decoder = msgspec.json.Decoder(FineTuneReport | FineTuneProgress)
        with self._process as process:
            try:
                for line in process.stdout or ():
                    message: FineTuneReport | FineTuneProgress = decoder.decode(line)
                    if isinstance(message, FineTuneReport):
                        return FineTuneResult.of(message)
                    progress(message.done)
            finally:
                process.kill()
        if self._cancelled:
            return FineTuneResult(False, tr("Fine-tuning was cancelled; nothing has changed."))
        message_text = tr("Fine-tuning was stopped before it finished; nothing has changed.")
        return FineTuneResult(False, message_text, failed=True)
