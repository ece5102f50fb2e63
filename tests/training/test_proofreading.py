import msgspec
import numpy as np
import pytest

from nplm_keyboard.prediction.mistakes import Habits, read_habits, read_slips
from nplm_keyboard.prediction.proofreading.alphabet import Alphabet
from nplm_keyboard.prediction.proofreading.error_model import ErrorModel
from nplm_keyboard.prediction.proofreading.judge import read_judge
from nplm_keyboard.prediction.proofreading.proofreader import Proofreader
from nplm_keyboard.prediction.source import knowledge_of
from nplm_keyboard.system.bundled import MODELS
from nplm_keyboard.text.language import Language
from nplm_keyboard.training.proofreading.habits import LISTS_FILE, Lists, fit_habits, read_lists
from nplm_keyboard.training.proofreading.judging import copy_out, fit_judges
from nplm_keyboard.training.proofreading.texts import passages
from nplm_keyboard.training.proofreading.writers import Writers
from tests.helpers import ENGLISH_MODEL, story

ALPHABET = Alphabet(["abcdefghijklmnopqrstuvwxyzé"])


def costs(habits, *pairs):
    model = ErrorModel(habits, read_slips(), ALPHABET, Language(key_rows=("qwerty", "asdfgh")))
    return model.costs(*zip(*pairs, strict=True)).tolist()


def test_with_no_habits_each_slip_has_its_cost():
    slips = read_slips()
    expected = {
        ("cart", "cart"): 0,
        ("crat", "cart"): slips.swap,
        ("art", "cart"): slips.omission,
        ("cart", "art"): slips.addition,
        ("caart", "cart"): slips.doubling,
        ("leter", "letter"): slips.undoubling,
        ("cary", "cart"): slips.next_key,
        ("cark", "cart"): slips.substitution,
        ("cafe", "café"): slips.accent,
    }
    assert costs(Habits(), *expected) == pytest.approx(list(expected.values()), abs=1e-4)


def test_a_habit_carries_over_to_other_words():
    habits = fit_habits(Lists({"night": "nite", "light": "lite", "right": "rite"}))
    assert costs(habits, ("frite", "fright"))[0] < costs(Habits(), ("frite", "fright"))[0] / 3


@pytest.mark.parametrize(
    "path", sorted(MODELS.glob(f"*/{LISTS_FILE}")), ids=lambda p: p.parent.name
)
def test_each_bundled_error_model_is_fitted_to_its_list(path):
    fitted = fit_habits(read_lists(path.parent))
    assert msgspec.json.encode(fitted) == msgspec.json.encode(read_habits(path.parent))


def test_a_fitted_judge_tells_errors_from_right_words(english_model, tmp_path):
    language, habits = english_model.language, read_habits(ENGLISH_MODEL)
    proofreader = Proofreader(knowledge_of(english_model), language, habits)
    writers = Writers(proofreader.words, language, read_lists(ENGLISH_MODEL), habits)
    texts = passages([story(300, seed=1).split("\n\n")], 2500)
    _, judge = fit_judges([copy_out(proofreader, writers, text) for text in texts])
    judge.write(tmp_path / "judge")

    witness = proofreader.examine("Today the small rabit eats carrots in the barn.", ())
    reading, lattice = witness.first_reading(), witness.lattice
    evidence = witness.with_network(
        reading, witness.cheap_evidence(reading, lattice.passage.is_word)
    )
    chances = read_judge(tmp_path / "judge").probabilities(evidence)
    assert lattice.meant[evidence.edits[np.argmax(chances)]] == "rabbit"
