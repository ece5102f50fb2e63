"""Each bundled language, with default settings."""

import json
import random

import pytest

from nplm_keyboard.assistant.engines import model_folders
from nplm_keyboard.model.format import model_bytes, read_model
from nplm_keyboard.system.bundled import MODELS
from tests.helpers import TINY_RECIPE, run, words, write

# A sentence's start, the word that follows, and a misspelling of it.
SENTENCES = {
    "de": ("Wir sehen uns morgen ", "vielleicht", "vieleicht"),
    "fr": ("Je vous remercie ", "beaucoup", "beacoup"),
    "es": ("Yo quiero comer una ", "hamburguesa", "hamburgesa"),
    "pt": ("Eu não preciso de uma ", "exceção", "excessão"),
    "it": ("Ho bisogno di un ", "consiglio", "consilio"),
    "nl": ("Ik wil het ", "onmiddellijk", "onmiddelijk"),
    "ru": ("Я хочу сказать ", "спасибо", "спосибо"),
}


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Ich habe n", "nicht"),
        ("Das Buch ist sehr di", "dick"),
        ("Ich habe deine Nachr", "Nachricht"),
        ("Ich mache meine hausaufg", "Hausaufgaben"),
        ("Wir gehen über die Stras", "Straße"),
        ("Wir brauchen eine Kaffeemaschinenrepar", "Kaffeemaschinenreparatur"),
        ("Il aime l'ordi", "l'ordinateur"),
        ("Nous avons beaucoup parlé de l'Univ", "l'Université"),
        ("Siamo andati all'Univ", "all'Università"),
        ("Het is winter. IJsb", "IJsberg"),
        ("Het is koud. IJ", "IJs"),
        ("Nous avons passé un bel ete", "été"),
        ("Je ne sais pas, c'est peut-e", "être"),
        ("Penso che questo libro e", "è"),
        ("Eu acho que isso e", "é"),
        ("Grazie mille dell'aiu", "dell'aiuto"),
        ("Hola, ¿", "cómo"),
        ("Mañana vamos a la estacion", "estación"),
        ("Muito obrigado pela atenc", "atenção"),
        ("Ik heb een afspr", "afspraak"),
        ("Привет, как ", "дела"),
        ("新年", "快乐"),
        ("请查", "收"),
        ("此致\n", "敬礼"),
        ("尊敬的", "客户"),
    ],
)
def test_each_language_has_its_own_words_and_rules(english, text, word):
    assert word in words(english, text)


def test_english_rules_and_slurs_stay_out_of_german(english):
    assert not [word for word in words(english, "Ich habe deine Nachr", 50) if "'" in word]
    assert not [word for word in words(english, "Er ist ein Neg", 50) if word.startswith("Neger")]


@pytest.mark.parametrize("code", SENTENCES)
def test_spelling_help_learning_and_forgetting(assistant, code):
    start, right, wrong = SENTENCES[code]
    assert right in words(assistant, start + wrong)
    name = "Вельмора" if code == "ru" else "Velmorá"
    assistant.learn(f"{start}{wrong}, {name}. {name}: {start}{wrong}, {name}!")
    assert name in words(assistant, f"{start}{right}, {name[:4]}")
    assert wrong not in words(assistant, start + wrong[:-1], 20)
    assistant.forget_words(name.upper())
    assert name not in words(assistant, f"{start}{right}, {name[:4]}", 20)


def test_a_dotted_capital_i_matches_a_plain_one(assistant):
    assistant.learn("We flew to İzmir. They like İzmir a lot. I asked about İzmir again.")
    assert "İzmir" in words(assistant, "We flew to izm")
    assert "İZMİR" in words(assistant, "We flew to İZM")
    assistant.forget_words("izmir")
    assert "İzmir" not in [entry.word for entry in assistant.word_list()]


def test_each_paragraph_gets_its_language_and_a_model_loads_on_first_use(assistant):
    text = "Thank you for the letter, which came this morning.\n"
    assert "you" in words(assistant, text + "I hope ")
    assert [folder.name for folder in assistant.models_in_use] == ["en"]
    text += "Vielen Dank für Ihre N"
    assert "Nachricht" in words(assistant, text)
    assert "beaucoup" in words(assistant, text + "achricht.\nJe vous remercie b")


def test_a_language_that_has_rested_gives_the_same_lists(assistant):
    before = assistant.suggest("Thank you very ")
    assert "Nachricht" in words(assistant, "Vielen Dank für Ihre N")
    assistant.refresh()
    assistant.drop_text()
    assert assistant.suggest("Thank you very ") == before


def test_the_language_typed_lately_serves_a_new_page_from_its_first_letter(assistant):
    assert "Não" not in words(assistant, "N")
    text = ""
    for number in range(20):
        for word in f"Eu não sei se você quer falar com ele às {number} horas.".split():
            text += word + " "
            assistant.suggest(text)
    assistant.drop_text()
    assert "Não" in words(assistant, "N")
    assert "The" in words(assistant, "")
    assert "you" in words(assistant, "Thank ")


def test_the_seven_are_small():
    sizes = {one.code: model_bytes(folder) for one, folder in model_folders().items()}
    assert max(sizes[code] for code in SENTENCES) < 10_000_000


def test_following_the_manual_adds_a_language(home, tmp_path):
    choose = random.Random(1).choice
    meals = {"kissa": "kalaa", "koira": "luita", "hevonen": "heinää", "jänis": "porkkanoita"}
    days = ["Tänään", "Usein", "Joskus", "Aamulla"]
    lines = [
        f"{choose(days)} {who} syö {meals[who]} numerossa {n}." for n in range(900) for who in meals
    ]
    corpus = write(tmp_path / "finnish.txt", "\n\n".join(lines))
    recipe = write(tmp_path / "recipe.toml", TINY_RECIPE.replace("words = 2200", "words = 1"))
    (folder := home / "languages" / "fi").mkdir(parents=True)
    write(folder / "language.toml", 'name = "Suomi"\nscripts = ["Latin"]')
    run("train", corpus, "--recipe", recipe, "--out", folder, check=True)

    assert "fi" in [one["code"] for one in json.loads(run("languages", "--json").stdout)]
    assert run("suggest", "Tänään koira syö ").stdout.split()[0] == "luita"
    assert "much" in run("suggest", "Thank you very ").stdout.split()


@pytest.mark.parametrize(
    ("used", "text", "word"),
    [
        ("Voici la maison d'Ulvanie.", "Nous avons vu Ulv", "Ulvanie"),
        ("Voici la maison d'Ulvanie.", "Je pense qu'Ulv", "qu'Ulvanie"),
        ("Voici la maison d'Ulvanie.", "NOUS AVONS VU ULV", "ULVANIE"),
        ("Siamo arrivati dall'Ortevia.", "Ieri abbiamo visto Ortev", "Ortevia"),
        ("This is Brankovar's house.", "Then we saw Brank", "Brankovar"),
    ],
)
def test_a_name_used_only_with_a_clitic_is_offered_without_it(assistant, used, text, word):
    assert word not in words(assistant, text)
    assert word in words(assistant, f"{used} {text}")
    assistant.learn(used)
    assistant.learn(used.replace(".", "!"))
    assert word in words(assistant, text)
    assistant.hide_words(word.rpartition("'")[2])
    assert word not in words(assistant, f"{used} {text}")


@pytest.mark.parametrize("action", ["hide_words", "forget_words"])
@pytest.mark.parametrize(
    ("barred", "text", "name"),
    [
        ("d'Ulvanie", "Voici la maison d'Ulvanie. Nous avons vu Ulv", "Ulvanie"),
        ("Brankovar's", "This is Brankovar's house. Then we saw Brank", "Brankovar"),
    ],
)
def test_a_barred_word_is_not_offered_without_its_clitic(assistant, action, barred, text, name):
    getattr(assistant, action)([barred])
    assert name not in words(assistant, text)


def test_a_secret_is_not_offered_without_its_clitic(assistant):
    text = "Le mot de passe est d'Ulvanie. Nous avons vu une très belle maison hier soir avec Ulv"
    assert "Ulvanie" not in words(assistant, text)


def test_a_shortened_word_has_its_apostrophe_and_joins_no_other(assistant):
    start = "Sono stanco e ho bisogno di un "
    for typed in ("", "p", "po", "po'"):
        offered = words(assistant, start + typed)
        assert [word for word in offered if word == "po" or word.startswith("po'")] == ["po'"]
    assert words(assistant, start + "po’")[0] == "po’"
    assert "Po" in words(assistant, "Il fiume più lungo d'Italia è il Po", 1000)


def test_a_shortened_word_is_part_of_a_phrase_and_can_be_hidden(assistant):
    for letter in "abcdefgh":
        assistant.learn(f"Sono stanco e ho bisogno di un po' di riposo {letter}.")
    assert assistant.suggest_phrase("Sono stanco e ho bisogno di ").word.startswith("un po' di")
    assistant.hide_words("po'")
    assert not {"po", "po'"} & {*words(assistant, "Sono stanco e ho bisogno di un po")}


@pytest.mark.parametrize(
    ("start", "wrong", "right"),
    [
        ("Eu não quero", "mecher", "mexer"),
        ("Eu estou muito", "ancioso", "ansioso"),
        ("Todos están aquí,", "escepto", "excepto"),
        ("Nous sommes venus", "malgrés", "malgré"),
    ],
)
def test_a_mistake_that_is_usual_in_the_language_is_not_taught_back(assistant, start, wrong, right):
    for name in ("Ana", "Eva", "Lea", "Mia", "Paul", "Rui", "Sara", "Tom"):
        assistant.learn(f"{start} {wrong}, {name}.")
    assert assistant.word_list(wrong)[0].uses == 8
    offered = words(assistant, f"{start} {wrong[:-1]}", 50)
    assert right in offered
    assert wrong not in offered


def test_a_rare_words_ending_agrees_with_the_words_before(assistant):
    """None of these forms is in the vocabulary, so only their endings can tell them apart."""
    vocabulary = read_model(MODELS / "ru").vocabulary
    forms = {
        "У нас в доме нет старых": "фонариков",
        "Они вчера любовались нашими новыми": "фонариками",
    }
    assert not any(form in vocabulary for form in forms.values())
    for start, form in forms.items():
        offered = words(assistant, f"{start} фонар", 20)
        assert min(forms.values(), key=offered.index) == form


def test_an_apostrophe_may_stand_for_an_italian_accent(english):
    assert words(english, "Ciao a tutti. E'")[0] == "È"
    assert not [word for word in words(english, "Penso che lui e'") if "'" in word]
    assert "e" in words(english, "Ho comprato pane, burro ")
