"""The process that `fine_tuning.FineTuneProcess` starts. It answers in lines of JSON."""

import os
import signal
import sys
from pathlib import Path

import msgspec

from nplm_keyboard.assistant.fine_tuning import FineTuneProgress, FineTuneReport, Outcome
from nplm_keyboard.model.format import read_model
from nplm_keyboard.profile.profile import Profile
from nplm_keyboard.system.children import stop_with_parent
from nplm_keyboard.system.errors import UserError
from nplm_keyboard.text.detection import LanguageCode


def _send(message: FineTuneProgress | FineTuneReport) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(message) + b"\n")
    sys.stdout.buffer.flush()


def main(folder: Path, models: dict[LanguageCode | None, Path]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    if hasattr(os, "nice"):
        os.nice(15)
    import torch

    from nplm_keyboard.training.tuning.tune import fine_tune, worth_tuning

    stop_with_parent()
    torch.set_num_threads(max(1, min(4, (os.cpu_count() or 1) // 2)))  # the rest are the writer's
    outcomes: list[Outcome] = []
    notices: list[str] = []
    failed = False
    try:
        profile = Profile(folder, notices.append)
        languages = worth_tuning(profile, list(models))
        for number, language in enumerate(languages):

            def progress(done: float, finished: int = number) -> None:
                _send(FineTuneProgress((finished + done) / len(languages)))

            outcome = fine_tune(read_model(models[language]), profile, progress, language)
            named = language if len(languages) > 1 else None
            outcomes.append(msgspec.structs.replace(outcome, language=named))
    except UserError as error:
        notices.append(str(error))
        failed = True
    _send(FineTuneReport(outcomes, notices, failed))


if __name__ == "__main__":
    pairs = (argument.split("=", 1) for argument in sys.argv[2:])
    main(
        Path(sys.argv[1]),
        {LanguageCode(name) if name else None: Path(path) for name, path in pairs},
    )
