"""Names of several parts go alike from stored text and from new text, and take nothing else."""

import pytest

from nplm_keyboard.profile import forgotten
from nplm_keyboard.profile.profile import Profile
from nplm_keyboard.text.casing import key_of
from nplm_keyboard.text.tokeniser import tokenise
from tests.helpers import stored_bytes
from tests.profile.probes import add_checkpoint, texts, uses

LONG = "Last week we spoke about the lease with"


@pytest.fixture
def profile(upkeep) -> Profile:
    return upkeep.profile


def known_words(text):
    return {token.key for token in tokenise(text) if "velune" not in token.key}


@pytest.mark.parametrize("is_stored_first", [True, False])
@pytest.mark.parametrize(
    ("name", "text", "left"),
    [
        ("Ft. Smith", "We saw Ft. Smith today. It rained.", "We saw □ today.|It rained."),
        ("Ft. Smith", "Hi. Ft. Smith's mayor left Ft. Smith. Bye.", "Hi.|□ mayor left □.|Bye."),
        ("Ft Smith", "We saw Ft. Smith today.", "We saw □ today."),
        ("Mary Jane", f"{LONG} Mary\nJane today.\nBye.", f"{LONG} □ today.|Bye."),
        ("Mary Jane", f"{LONG} Mary.\nJane left.", f"{LONG} Mary.|Jane left."),
        ("Mary Jane", f"{LONG}\nMary\nJane", f"{LONG}|Mary|Jane"),
        ("Mrs Brown", "Ask Mrs. Brown today.", "Ask □ today."),
        ("пр. Мира", "Живу на пр. Мира давно. Мира нет.", "Живу на □ давно.|Мира нет."),
        ("Smith, John", "See Smith, John. Ask Smith. John left.", "See □.|Ask Smith.|John left."),
        ("Luther King Jr", "Luther King, Jr spoke.", "□ spoke."),
        ("well-known", "It went well, known (or well known).", "It went well, known (or □)."),
        ("acme inc", "Acme, Inc and Acme Inc came.", "□ and □ came."),
        ("Luther King Jr", "So luther king, jr spoke.", "So □ spoke."),
        ("Smith-Jones", "Ask Smith - Jones.", "Ask □."),
        ("Gen Patton", "We read of Gen. Patton today.", "We read of □ today."),
        ("Mary Jane,", "Thanks, Mary. Jane left.", "Thanks, Mary.|Jane left."),
        ("day-to-day", "What a day, to day.", "What a day, to day."),
        ("约翰·史密斯", "约翰、史密斯和约翰·史密斯来了。", "约翰、史密斯和□来了。"),
        ("Иван Ильич Белов", "С Иваном Ильичом Беловым и Иваном.", "С □ и Иваном."),
        ("Анне Ивановне Донской", "Анна Ивановна Донская тут.", "□ тут."),
        ("Пётр Ильич Белов", "Жду Петра Ильича Белова.", "Жду □."),
        ("Андрей Белый", "Стихи Андрея Белого.", "Стихи □."),
        ("Нижний Новгород", "Мы из Нижнего Новгорода.", "Мы из □."),
        ("Сергей Волков", "Стая серых волков у Сергея Волкова.", "Стая серых волков у □."),
        ("d'Orvelune", "Orvelune est loin d’Orvelune.", "□ est loin □."),
        ("Jeanne d'Orvelune", "Jeanne aime Orvelune.", "Jeanne aime □."),
        ("O'Velune", "Ask Velune.", "Ask □."),
        ("l'école", "Une école, l'école.", "Une école, □."),
        ("aujourd'hiu", "C'est aujourd'hui.", "C'est aujourd'hui."),
        ("Anna Orvelune", "Das ist Anna Orvelunes Haus.", "Das ist □ Haus."),
        ("John William", "John Williams met John William.", "John Williams met □."),
        ("12 Elm Street", "It is 12 Elm Street, by an elm.", "It is □, by an elm."),
        ("Lange Str. 5", "Sie wohnt in Lange Str. 5. Gut.", "Sie wohnt in □.|Gut."),
        ("Apollo 11", "Apollo 13 flew.", "Apollo 0 flew."),
    ],
)
def test_a_name_goes_and_nothing_else(upkeep, profile, name, text, left, is_stored_first):
    if is_stored_first:
        upkeep.learn(text)
    profile.forget(name, known_words(text))
    if not is_stored_first:
        upkeep.learn(text)
    assert texts(upkeep) == left.split("|")


def test_a_name_that_was_cut_in_two_leaves_no_trace(upkeep, home):
    text = "It is far.\nWe drove to Ft. Smith today. It rained."
    upkeep.learn(text)
    add_checkpoint(upkeep)
    gone = upkeep.forget("Ft. Smith")
    assert (gone.sentences, gone.checkpoints) == (1, 1)
    assert b"smith" not in stored_bytes(home)
    assert upkeep.learn(text).words == 0
    assert uses(upkeep, "today") == 1


def test_a_name_reaches_into_no_other_short_line_or_document(upkeep, profile):
    for text in ("Ask Mary\nJane left, said Mary", "Jane is back."):
        upkeep.learn(text)
    assert profile.forget("Mary Jane", {"mary", "jane"}).sentences == 0


def test_a_secret_teaches_nothing_after_it_joins_the_sentence_before(upkeep, profile):
    upkeep.learn("We saw Ft. Smith and Zorblat.")
    query = "UPDATE sentences SET is_secret = 1 WHERE text LIKE 'Smith%'"
    profile.database.write(lambda connection: connection.execute(query).rowcount)
    profile.forget("Ft. Smith", {"smith"})
    assert (texts(upkeep), profile.count_secrets()) == (["We saw □ and Zorblat."], 1)
    assert uses(upkeep, "zorblat") == 0


def test_a_full_stop_saves_an_abbreviation_but_no_file_name(upkeep, profile):
    upkeep.abbreviate("all", "Hi Mary. Jane and Tom")
    upkeep.abbreviate("mj", "Dear Mary Jane")
    profile.texts.replace_file("Mary. Jane.txt", ["Hello."])
    assert profile.forget("Mary Jane", {"mary", "jane"}).abbreviations == ["mj"]
    assert upkeep.sources()[0].name == "□.txt"


def test_allowing_one_name_leaves_the_cases_of_another_forgotten(upkeep, profile):
    text = "Нет Марии Ивановны Беловой и Марины Ивановны Беловой."
    names = ["Мария Ивановна Белова", "Марина Ивановна Белова"]
    profile.forget(names, known_words(" ".join(names)))
    upkeep.allow_words(names[0])
    upkeep.learn(text)
    assert texts(upkeep) == ["Нет Марии Ивановны Беловой и □."]


@pytest.mark.parametrize(
    ("kept_out", "allowed", "text", "left"),
    [
        ("Мария Иванова", "Марья Иванова", "Я с Марией Ивановой.", "Я с □."),
        ("Connor", "O'Connor", "Ask Connor.", "Ask □."),
    ],
)
def test_allowing_a_name_allows_no_other(upkeep, profile, kept_out, allowed, text, left):
    profile.forget([kept_out, allowed], known_words(f"{kept_out} {allowed}"))
    upkeep.allow_words(allowed)
    upkeep.learn(text)
    assert texts(upkeep) == [left]


def test_a_short_unknown_part_goes_with_its_name(upkeep, profile):
    profile.forget("Zyx's Bakery", {"bakery"})
    upkeep.learn("Ask Zyx.")
    assert texts(upkeep) == ["Ask □."]


def test_names_that_an_older_profile_forgot_stay_out_until_allowed(upkeep, profile):
    salt = bytes(16)
    entries = ["#2", "Acme Inc", "well known", "Иван Петров", "~Ивана Петрова"]
    rows = [(salt, forgotten._hash(key_of(entry), salt)) for entry in entries]
    profile.database.write(
        lambda connection: connection.executemany("INSERT INTO forgotten VALUES (?, ?)", rows)
    )
    upkeep.learn("Acme, Inc did well, known to Ивана Петрова.")
    upkeep.allow_words("Иван Петров")
    upkeep.learn("Нет Ивана Петрова.")
    assert texts(upkeep) == ["□ did □ to □.", "Нет Ивана Петрова."]
