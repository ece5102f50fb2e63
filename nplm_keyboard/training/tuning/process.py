"""The process that `fine_tuning.FineTuneProcess` starts. It answers in lines of JSON."""

import os
import signal
import sys
from pathlib import Path

import msgspec

from nplm_keyboard.assistant.engines import model_folders
from nplm_keyboard.assistant.fine_tuning import MIN_WORDS, FineTuneProgress, FineTuneReport, Outcome
from nplm_keyboard.model.format import model_identity, read_model
from nplm_keyboard.profile.profile import Profile
from nplm_keyboard.profile.training_text import TrainingText
from nplm_keyboard.system.children import stop_with_parent
from nplm_keyboard.system.errors import UserError
from nplm_keyboard.training.tuning.writings import by_language, words_in


def _send(message: FineTuneProgress | FineTuneReport) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(message) + b"\n")
    sys.stdout.buffer.flush()


def main(folder: Path, models: dict[str, Path]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    if hasattr(os, "nice"):
        os.nice(15)
    import torch

    from nplm_keyboard.training.tuning.tune import fine_tune

    stop_with_parent()
    torch.set_num_threads(max(1, min(4, (os.cpu_count() or 1) // 2)))  # the rest are the writer's
    outcomes: list[Outcome] = []
    notices: list[str] = []
    failed = False
    try:
        profile = Profile(folder, notices.append)
        stored = profile.database.read(TrainingText.load)
        own = by_language(stored.sentences, models, profile.settings.load().opening_language)
        words = {code: words_in(sentences) for code, sentences in own.items()}
        # If none has enough text, the one that has most explains the refusal.
        codes = [c for c in own if words[c] >= MIN_WORDS] or [max(words, key=words.__getitem__)]
        for number, code in enumerate(codes):

            def progress(done: float, finished: int = number) -> None:
                _send(FineTuneProgress((finished + done) / len(codes)))

            model = read_model(models[code])
            outcome = fine_tune(model, profile, progress, stored, own[code])
            name = model.language.name if len(codes) > 1 else ""
            outcomes.append(msgspec.structs.replace(outcome, language=name))
        folders = {*models.values(), *model_folders().values()}
        profile.checkpoints.drop_all_but(map(model_identity, folders))
    except UserError as error:
        notices.append(str(error))
        failed = True
    _send(FineTuneReport(outcomes, notices, failed))


if __name__ == "__main__":
    pairs = (argument.split("=", 1) for argument in sys.argv[2:])
    main(Path(sys.argv[1]), {code: Path(path) for code, path in pairs})
