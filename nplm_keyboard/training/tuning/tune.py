"""Fine-tuning on a profile's text, and keeping the result only if it is better."""

import math
from collections.abc import Callable

from nplm_keyboard.assistant.fine_tuning import Outcome, Verdict
from nplm_keyboard.model.architectures import Architecture
from nplm_keyboard.model.format import Model
from nplm_keyboard.model.memory import Sentence
from nplm_keyboard.model.units import Unit
from nplm_keyboard.model.weights import Weights, pack_network
from nplm_keyboard.prediction.predictor import Predictor
from nplm_keyboard.prediction.writer import Writer
from nplm_keyboard.profile.checkpoint_data import TunedNetwork
from nplm_keyboard.profile.checkpoints import Scores, live_checkpoints
from nplm_keyboard.profile.profile import Profile
from nplm_keyboard.profile.training_text import TrainingText
from nplm_keyboard.training.tuning.adapting import adapt
from nplm_keyboard.training.tuning.savings import keys_saved, noise
from nplm_keyboard.training.tuning.writings import words_in

_MIN_GAIN = 0.003  # nats a token on held-out text; less is noise
_TRAINING_SHARE = 0.6  # of the time


def fine_tune(
    model: Model,
    profile: Profile,
    progress: Callable[[float], None],
    stored: TrainingText | None = None,
    sentences: list[Sentence] | None = None,
) -> Outcome:
    """`sentences` are those of the text `stored` that are in the model's language."""
    if model.unit is Unit.CHAR or model.design.architecture is Architecture.NGRAM:
        return Outcome(Verdict.UNSUITED)
    stored = stored or profile.database.read(TrainingText.load)
    sentences = stored.sentences if sentences is None else sentences
    predictor, amount = Predictor(model), (words_in(sentences), len(sentences))
    previous, old = _checkpoint_in_use(model, profile)
    adapted = adapt(
        predictor,
        sentences,
        old or model.network,
        previous.new_words,
        lambda done: progress(_TRAINING_SHARE * done),
    )
    if not adapted:
        return Outcome(Verdict.TOO_LITTLE, *amount)
    best, new_words, memory, held_out, before, after = adapted

    untaught = keys_saved(predictor, held_out)
    predictor.use_writer(Writer(memory))
    savings: list[float] = []
    for candidate in ((old, previous.new_words), (best, new_words)):
        progress(_TRAINING_SHARE + (1 - _TRAINING_SHARE) * (1 + len(savings)) / 3)
        predictor.use_tuned(*candidate)
        savings.append(keys_saved(predictor, held_out))
    scores = Scores(math.exp(before), math.exp(min(after, 100)), *savings)
    if not after < before - _MIN_GAIN or savings[1] < savings[0] - noise(held_out):
        return Outcome(Verdict.NO_BETTER, *amount, scores, untaught)

    seen = sorted({*memory.uses(), *previous.trained_words})
    tuned = TunedNetwork(new_words, seen, pack_network(best))
    is_kept = profile.checkpoints.add(
        model.identity, tuned, stored.last_sentence, scores, stored.is_current
    )
    return Outcome(Verdict.KEPT if is_kept else Verdict.OUTDATED, *amount, scores, untaught)


def _checkpoint_in_use(model: Model, profile: Profile) -> tuple[TunedNetwork, Weights | None]:
    while tuned := profile.checkpoints.live_network(model.identity):
        try:
            return tuned, tuned.weights(model)
        except ValueError:
            profile.checkpoints.discard(profile.database.read(live_checkpoints)[model.identity])
    return TunedNetwork([], [], b""), None
