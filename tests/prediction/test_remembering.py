"""What the writer's past text and own words do to the list."""

import pytest

from nplm_keyboard.text.casing import INVISIBLE
from tests.helpers import words, write

NAMES = ["Ana", "Ben", "Cleo", "Dev", "Eli", "Fay"]
ERRANDS = ["invoice", "report", "parcel", "contract", "ticket"]
STOCK = "Do give me a ring if anything is unclear."
LETTERS = [
    f"Hi {name},\nThe {errand} is on its way to {name}. {STOCK}\nKind regards,\nMarta Kowalczyk"
    for name in NAMES
    for errand in ERRANDS
]


def use(assistant, word):
    assistant.learn(f"We saw {word} there. They like {word} a lot. I asked about {word} again.")


@pytest.mark.parametrize("route", ["given", "typed", "files", "mail"])
def test_the_writers_habits(assistant, tmp_path, route):
    assistant.change_settings(learning="on")
    (folder := tmp_path / "letters").mkdir()
    for number, letter in enumerate(LETTERS):
        if route == "given":
            assistant.learn(letter)
        elif route == "typed":
            assistant.store_typed(str(number), ["\n" + line for line in letter.split("\n")])
        elif route == "files":
            write(folder / f"{number}.txt", letter)
        else:
            write(folder / f"{number}.eml", f"From: marta@example.org\nSubject: Hi\n\n{letter}\n")
    if route in ("files", "mail"):
        assistant.learn_files([folder])

    start = "Hi Gus,\nThe order came today.\n"
    assert "Hi" in words(assistant, "")
    assert words(assistant, f"{start}Kind regards,\n")[0] == "Marta"
    assert assistant.suggest_phrase(f"{start}Kind regards,\n").word == "Marta Kowalczyk"
    assert assistant.suggest_phrase(f"{start}Do give ").word == STOCK.removeprefix("Do give ")
    assert assistant.suggest_phrase(f"{start}Do gi").word == STOCK.removeprefix("Do ")
    assert words(assistant, "Kowal")[0] == "Kowalczyk"


def test_a_word_is_likelier_in_a_text_like_the_stored_one_that_holds_it(assistant):
    for letter in LETTERS:
        assistant.learn(letter)
    assistant.learn("Zorblat and Quenby came about the turbine. They brought Velmora. Ask Velmora.")
    assistant.learn("Ondrejka and Tarnow came about the violin. They brought Velnick. Ask Velnick.")
    assert words(assistant, "Zorblat and Quenby rang, so I wrote to Vel")[0] == "Velmora"
    assert words(assistant, "Ondrejka and Tarnow rang, so I wrote to Vel")[0] == "Velnick"


def test_a_phrase_stops_before_a_stand_in_or_a_barred_word(assistant):
    for name in [f"{first} {last}" for first in NAMES for last in NAMES[:4]]:
        assistant.learn(f"Dear {name}, {len(name)}.\nKindly ring our front desk on 555 0134 today.")
        assistant.learn(f"{name} wrote.\nAlways bring your purple kettle along.")
    assert assistant.suggest_phrase("Kindly ring ").word == "our front desk on"
    assistant.hide_words("kettle")
    assert assistant.suggest_phrase("Always bring ").word == "your purple"


@pytest.mark.parametrize(
    ("word", "text"),
    [("Velmora", "Ask Velmroa"), ("Håkansson", "Ask Hakans"), ("İzmirli", "We met izmirl")],
)
def test_own_words_get_spelling_help_and_their_accents(assistant, word, text):
    use(assistant, word)
    assert word in words(assistant, text)


@pytest.mark.parametrize(
    ("word", "text", "typed"),
    [
        ("Przybylski", "Ask Przybilski", "Przybilski"),
        ("Marwenna", "I met Mar", "Mar"),
        ("Anne-Solveig", "Ask Anne-So", "Anne-So"),
        ("Anne-Solveig", "Ask Anne", "Anne"),
        ("LS1 4AP", "We are at LS1 4", "LS1 4"),
        ("B12", "vitamin B1", "B1"),
        ("marta@example.org", "Write to marta@ex", "marta@ex"),
        ("New Harbour Inn", "We met at the new ha", "new ha"),
    ],
)
def test_added_words_of_any_shape(assistant, word, text, typed):
    assistant.add_words(word)
    assert (word, len(typed)) in [(one.word, one.replaces) for one in assistant.suggest(text)]


@pytest.mark.parametrize(
    ("wrong", "start", "right"),
    [
        ("nesesery", "It is nes", "necessary"),
        ("consentrashun", "I lost my consentr", "concentration"),
        ("fiziks", "I like fizi", "physics"),
        ("Wensday", "See you on Wens", "Wednesday"),
        ("Febuary", "See you in Febu", "February"),
        ("Satday", "See you on Satd", "Saturday"),
        ("probly", "It is probl", "probably"),
        ("becuase", "I left becu", "because"),
    ],
)
def test_a_misspelling_is_never_offered_back(assistant, wrong, start, right):
    def check(text):
        offered = words(assistant, text)
        assert right in offered
        assert wrong not in words(assistant, text, 50)

    check(f"We saw {wrong} there. {start}")
    use(assistant, wrong)
    check(start)


@pytest.mark.parametrize("word", ["kubectl", "grafanalib", "Jaymes", "Stefanee", "Velmora"])
def test_names_and_jargon_are_offered_back(assistant, word):
    use(assistant, word)
    assert word in words(assistant, f"I asked about {word[:-2]}")


@pytest.mark.parametrize("word", ["counterparty", "setoff", "prehearing", "backprop"])
def test_jargon_that_looks_like_a_slip_is_offered_once_it_is_much_used(assistant, word):
    use(assistant, word)
    assert word not in words(assistant, f"I asked about {word[:-2]}", 50)
    assistant.learn(f"Is {word} here? We need {word} today. Tell me about {word} soon.")
    assert word in words(assistant, f"I asked about {word[:-2]}")


@pytest.mark.parametrize("wrong", ["becuase", "nesesery", "goverment", "somefing", "tommorow"])
def test_a_habitual_misspelling_is_held_back_however_much_it_is_used(assistant, wrong):
    for name in NAMES:
        assistant.learn(f"{name} saw {wrong} there. They like {wrong} a lot, says {name}.")
    assert wrong not in words(assistant, f"They like {wrong[:-1]}", 50)


def test_a_signature_in_small_letters_stays_so(assistant):
    for name in NAMES:
        for errand in ERRANDS:
            assistant.learn(f"{name}, ask Jeff about the {errand}.\nThanks,\njeff")
    assert words(assistant, "Gus, the order came.\nThanks,\n")[0] == "jeff"
    assert "Jeff" in words(assistant, "Gus, ask ")


def test_one_small_letter_does_not_take_a_signatures_capital(assistant):
    for name in NAMES:
        assistant.learn(f"{name}, it came.\nThanks,\nMarwenna")
    assistant.learn("Gus, it came.\nThanks,\nmarwenna")
    assert "Marwenna" in words(assistant, "Hal, it came.\nThanks,\n")


def test_a_name_is_left_small_only_for_a_writer_who_keeps_it_so(assistant):
    assert "March" in words(assistant, "We go there in march")
    assistant.learn("Please call jeff about it. We met jeff there.")
    assert "Jeff" in words(assistant, "Please call jef")
    for errand in ERRANDS:
        assistant.learn(f"Please call jeff about the {errand}. The {errand} is with jeff now.")
    assert "jeff" in words(assistant, "Please call jef")


def test_a_british_profile_gets_british_spelling_first(assistant):
    pairs = {
        "She has a sense of hum": ("humor", "humour"),
        "I did not recogn": ("recognize", "recognise"),
    }

    def order(text):
        return tuple(word for word in words(assistant, text, 9) if word in pairs[text])

    assert all(order(text) == pair for text, pair in pairs.items())
    assistant.learn(
        "My neighbour has a favourite colour. We realised the theatre in the centre was grey. I "
        "apologise for my behaviour. We specialise in armour and emphasise vigour. The programme "
        "was marvellous."
    )
    assert all(order(text) == pair[::-1] for text, pair in pairs.items())


def test_text_in_a_language_that_we_lack_gets_only_the_writers_words(assistant):
    for text in ("Καλημέρα, τι ", "今日はいい天気"):
        assert all(word.lower() in text.lower() for word in words(assistant, text))
    use(assistant, "ευχαριστώ")
    assert words(assistant, "Καλημέρα και ευχ") == ["ευχαριστώ"]


def test_dropping_text_leaves_none_of_it_in_the_caches(assistant):
    assistant.suggest("I met Zorblat. Then Zorb")
    (predictor,) = assistant._engines.loaded.values()
    assert "zorblat" in predictor.words.keys
    assistant.drop_text()
    assert "zorblat" not in predictor.words.keys
    assert words(assistant, "I met Quenby. Then Quen")[0] == "Quenby"


@pytest.mark.parametrize(
    ("opening", "rest"),
    [("Kindly send me ", "the follow-up notes."), ("Warm wishes from ", "Anne-Solveig Berg.")],
)
def test_a_phrase_runs_through_a_hyphen(assistant, opening, rest):
    for letter in LETTERS:
        assistant.learn(f"{letter}\n{opening}{rest}")
    assert assistant.suggest_phrase(f"Hi Gus,\nIt came.\n{opening}").word == rest


def test_a_phrase_stops_before_a_word_whose_second_half_is_in_doubt(assistant):
    for letter, half in zip(LETTERS, ["known", "read", "made", "worn", "kept"] * 6, strict=True):
        assistant.learn(f"{letter}\nAlways bring your own purple well-{half} kettle.")
    assert assistant.suggest_phrase("Always bring ").word == "your own purple"


@pytest.mark.parametrize("greeting", ["Hola", "Salut", "Hoi"])
def test_the_writers_greeting_is_not_taken_for_a_misspelling(assistant, greeting):
    for letter in LETTERS:
        assistant.learn(letter.replace("Hi", greeting))
    assert words(assistant, "")[0] == greeting


@pytest.mark.parametrize("surname", ["Maier", "Krafft", "Sontag"])
def test_a_german_surname_is_not_taken_for_a_misspelt_noun(assistant, surname):
    for number in range(12):
        assistant.learn(
            f"Guten Tag Herr {surname},\n{'sehr ' * number}gern, hier ist die Addresse."
        )
    assert words(assistant, "Guten Tag Herr ")[0] == surname
    offered = words(assistant, "Guten Tag, hier ist die Ad")
    assert "Adresse" in offered
    assert "Addresse" not in offered


def test_a_known_word_gets_the_writers_inner_capitals(assistant):
    for letter in LETTERS:
        assistant.learn(f"{letter}\nIt was set in LaTeX by then.")
    for typed in ("lat", "LaTe"):
        assert words(assistant, f"It was set in {typed}")[0] == "LaTeX"


def test_a_word_that_the_writer_uses_only_as_a_name_gets_its_capital(assistant):
    for errand in ERRANDS:
        assistant.learn(f"I saw Rose about the {errand}. It is with Rose now.")
    assert words(assistant, "Have you heard from ros")[0] == "Rose"
    assert "rose" in words(assistant, "She picked a red ros")
    assistant.learn("She gave me a red rose.")
    assert "rose" in words(assistant, "Have you heard from ros")


@pytest.mark.parametrize(
    ("sentence", "written"),
    [("Ich glaube, das ist unser ", "Entgeld"), ("Je pense que c'est très ", "interressant")],
)
def test_a_habit_is_not_taught_back_in_other_languages(assistant, sentence, written):
    for number in range(1, 9):
        assistant.learn(f"{sentence}{written}{'!' * number}")
    assert written not in words(assistant, sentence + written[:4])


def test_a_slip_of_shift_is_not_taught_back(assistant):
    use(assistant, "LOndon")
    assert words(assistant, "We flew to Lond")[0] == "London"


def test_a_shouted_name_has_a_shouted_possessive(assistant):
    use(assistant, "Velmora")
    assert {"VELMORA", "VELMORA'S"} <= set(words(assistant, "WE SAW VELMOR"))


def test_words_that_differ_only_in_small_letters_are_shouted_once(assistant):
    offered = words(assistant, "ICH GEHE DURCH DIE STRA")
    assert "STRASSE" in offered
    assert len(set(offered)) == 5


@pytest.mark.parametrize("mark", INVISIBLE)
def test_an_invisible_character_leaves_a_word_the_same(assistant, mark):
    use(assistant, f"Vel{mark}mora")
    assistant.hide_words(f"however{mark}")
    assert words(assistant, f"We saw Ve{mark}lm")[0] == "Velmora"
    assert "however" not in words(assistant, "It is, howev")


@pytest.mark.parametrize("word", ["chai", "finna"])
def test_a_short_word_in_much_use_is_not_taken_for_a_usual_mistake(assistant, word):
    for name in NAMES:
        assistant.learn(f"{name} saw {word} there. They like {word} a lot, says {name}.")
    assert word in words(assistant, f"They like {word[:-1]}")
