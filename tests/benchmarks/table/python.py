"""Through `Assistant`, once its model and tables are loaded."""

from nplm_keyboard import Assistant
from nplm_keyboard.evaluation.report import evaluate as evaluate_texts
from nplm_keyboard.evaluation.report import read_texts, words_from
from nplm_keyboard.evaluation.typist import type_texts
from tests.benchmarks.table.trial import EXPECTED, NAME, SLIP, TYPED, is_name_stored, row
from tests.helpers import words

HAN = "今天天气很好我们一起去公园散步然后回家吃饭"


def warm(text=f"Did you {SLIP}"):
    assistant = Assistant.open()
    assistant.suggest(text)
    return assistant


def keys_after(text, typed=TYPED):
    return [text + typed[:count] for count in range(1, len(typed) + 1)]


@row("suggest", "Python", 3000)
def suggest(trial):
    assistant, keys = warm(), keys_after(trial.text)
    with trial.timed():
        lists = [words(assistant, text) for text in keys]
    assert EXPECTED in lists[-1]


@row("suggest, after one endless word", "Python", 3000)
def endless_word(trial):
    assistant, keys = warm(), keys_after("".join(filter(str.isalpha, trial.text)))
    with trial.timed():
        lists = [words(assistant, text) for text in keys]
    assert EXPECTED in lists[-1]


@row("suggest, in one line of Han", "Python", 1000)
def han_line(trial):
    line = HAN * (2 * len(trial.text.split()) // len(HAN))
    assistant, keys = warm(HAN), keys_after(line, HAN)
    with trial.timed():
        lists = [words(assistant, text) for text in keys]
    assert any(lists)


@row("phrase", "Python", 3000)
def phrase(trial):
    assistant, keys = warm(), keys_after(trial.text)
    with trial.timed():
        phrases = [assistant.suggest_phrase(text) for text in keys]
    assert any(phrases)


@row("check", "Python", 500)
def check(trial):
    assistant = warm()
    assistant.check(f"Did you {SLIP} my letter?")
    with trial.timed():
        found = assistant.check(trial.text)
    assert trial.text.rindex(SLIP) in [one.start for one in found]


@row("learn", "Python", 3000)
def learn(trial):
    assistant = warm()
    with trial.timed():
        assistant.learn(trial.text)
    assert NAME in words(assistant, f"Ask {NAME[:4]}")


@row("forget", "Python", 3000)
def forget(trial):
    trial.fill_profile()
    assistant = warm()
    with trial.timed():
        assistant.forget(NAME)
    assert not is_name_stored()


@row("import", "Python", 3000)
def import_(trial):
    assistant, file = warm(), trial.file
    with trial.timed():
        assistant.learn_files(file)
    assert NAME in words(assistant, f"Ask {NAME[:4]}")


@row("fine-tune", "Python", 1200)
def fine_tune(trial):
    trial.fill_profile()
    assistant, steps = warm(), []
    with trial.timed():
        assert not assistant.fine_tune(steps.append).failed
    assert any(steps)


@row("evaluate", "Python", 100)
def evaluate(trial):
    """Its input is the lists that the typist reads, since one text takes more than another."""
    assistant, texts = warm(), read_texts(trial.file)
    trial.size = len(type_texts(texts, words_from(warm()), 5).seconds)
    with trial.timed():
        assert evaluate_texts(assistant, "bundled", "writing", texts, 5).keystroke_savings
