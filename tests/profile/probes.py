"""Ways to put things into a profile, and to see what it holds."""

import random

from nplm_keyboard.profile.checkpoint_data import TunedNetwork
from nplm_keyboard.profile.checkpoints import Scores, words_in
from nplm_keyboard.profile.training_text import TrainingText
from tests.helpers import write


def uses(upkeep, key):
    return upkeep.profile.snapshots.current().memory.word(key).uses


def texts(upkeep):
    query = "SELECT text FROM sentences ORDER BY document, id"
    return upkeep.profile.database.read(lambda c: [text for (text,) in c.execute(query)])


def learn_file(upkeep, path, text):
    path.parent.mkdir(exist_ok=True)
    return upkeep.learn_files(write(path, text))


def add_checkpoint(upkeep, base="base", network=b"weights"):
    """One that has seen all the text so far."""
    stored = upkeep.profile.database.read(TrainingText.load)
    tuned = TunedNetwork([], sorted(words_in(one.text for one in stored.sentences)), network)
    upkeep.profile.checkpoints.add(base, tuned, stored.last_sentence, Scores(9, 8))


def prose(words, seed):
    """No sentence of it is like another."""
    choose = random.Random(seed).choice
    parts = [
        "sun",
        "rain",
        "wind",
        "snow",
        "hill",
        "lake",
        "tree",
        "bird",
        "stone",
        "cloud",
        "river",
        "field",
        "road",
    ]
    sentences = (" ".join(choose(parts) for _ in range(10)) for _ in range(words // 10))
    return " ".join(f"{sentence.capitalize()}." for sentence in sentences)
