import pytest
from hypothesis import given
from hypothesis import strategies as st

from nplm_keyboard.text.caret import read_caret
from nplm_keyboard.text.detection import language_at, language_of
from nplm_keyboard.text.language import installed_languages, languages_in_use

ENGLISH = "Thank you for the parcel, which came this morning."
GERMAN = "Vielen Dank für das Paket, das heute früh ankam."


def code_at(text, codes=(), **options):
    candidates = languages_in_use(installed_languages().values(), codes)
    language = language_at(read_caret(text), candidates, **options)
    return language and language.code


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ich habe n", "de"),
        ("Il aime l'ordi", "fr"),
        ("Hola, ¿cómo ", "es"),
        ("Obrigado pela ", "pt"),
        ("Ciao, come ", "it"),
        ("Ik heb een ", "nl"),
        ("Привет, как ", "ru"),
        ("Я использую Pyt", "en"),
        ("Я использую Python ", "ru"),
        (f"{ENGLISH}\nIch habe ", "de"),
        (f"{ENGLISH} Ich habe keine ", "de"),
        (f"{GERMAN}\n", "de"),
        (f"{GERMAN}\nThank you ", "en"),
    ],
)
def test_a_few_words_tell_the_language(text, expected):
    assert code_at(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dear Hans van der Berg, ", "en"),
        ("They moved to Rio de Janeiro ", "en"),
        ("She shrugged and said c'est la vie ", "en"),
        ("I like my pasta al dente ", "en"),
        (f"{ENGLISH}\nGiuseppe Verdi\n", "en"),
        ("Das Meeting war cool und das Feedback ", "de"),
        ("diferent", "en"),
        ("i went to the shop and bort sum apels ", "en"),
    ],
)
def test_names_loan_words_and_misspellings_change_nothing(text, expected):
    assert code_at(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "今日はいい天気",
        "今日は天気",
        "שלום לכ",
        "Καλημέρα σας ",
        "Dzień dobry, nie mam dzisiaj czasu ",
    ],
)
def test_a_language_that_is_not_installed_is_none(text):
    assert code_at(text) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我们用", "zh"),
        ("我们用 ", "zh"),
        ("我们用 Pyt", "en"),
        ("我们用Pyt", "en"),
        ("我们用 Python ", "zh"),
        ("我们用 Python 写", "zh"),
        ("我今年28", "zh"),
        ("樱花（日语：さくら）是", "zh"),
        ("I met 王伟 4", "zh"),
        ("你好。\n", "zh"),
        ("你好。Hello ", "en"),
        ("他对我们大家说 thank you ", "en"),
        ("I met 王伟 ", "en"),
        ("Dear 欧阳伟, ", "en"),
        ("My friend 王伟, ", "en"),
        ("Yesterday I met 王", "zh"),
        ("你好" + "\n" * 300, "zh"),
    ],
)
@pytest.mark.parametrize("opening", ["en", "zh"])
def test_chinese_is_told_by_its_script(text, expected, opening):
    assert code_at(text, opening=opening) == expected


@pytest.mark.parametrize("text", ["", "(  \n"])
@pytest.mark.parametrize("opening", ["en", "fr", "zh"])
def test_a_page_with_no_words_is_in_the_opening_language(text, opening):
    assert code_at(text, opening=opening, habits={"de": 9000}) == opening


def test_the_writers_habits_decide_a_doubtful_word():
    assert code_at("Was ") == "en"
    assert code_at("Was ", habits={"nl": 9000}) == "nl"
    assert code_at("Thank you ", habits={"nl": 9000}) == "en"


def test_only_candidates_are_chosen():
    assert code_at("Vielen Dank für das ", ["de"]) == "de"
    assert code_at("", ["de", "fr"], opening="en") == "de"
    assert code_at("我们用", ["de"]) is None
    assert code_at("Привет, как ", ["en"]) is None


def test_a_page_that_changes_language_at_each_line_changes_sooner():
    assert code_at(f"{ENGLISH}\n" * 4 + "Nachr") == "en"
    assert code_at(f"{GERMAN}\n{ENGLISH}\n" * 2 + "Nachr") == "de"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ENGLISH, "en"),
        (GERMAN, "de"),
        ("我们用 Python 写程序。", "zh"),
        ("Velmora", "en"),
        ("4!", None),
    ],
)
def test_the_language_of_a_sentence(text, expected):
    language = language_of(text, installed_languages().values())
    assert (language and language.code) == expected


@given(st.text(st.sampled_from("abé'Я我はΩ1 .\n\r。") | st.characters(), max_size=30))
def test_any_text_gets_an_answer(text):
    for codes in ((), ["zh"], ["ru"]):
        if read_caret(text):
            assert code_at(text, codes) in {*(codes or installed_languages()), None}
