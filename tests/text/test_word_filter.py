import pytest

from nplm_keyboard.text.language import installed_languages, read_language
from tests.helpers import words


@pytest.mark.parametrize(
    ("code", "barred", "harmless"),
    [
        ("en", "dick fucking shit's", "gay cocktail scunthorpe"),
        ("de", "neger negerinnen scheiße scheisse", "dick negativ ass barsch"),
        ("fr", "l'enculé nègres merde", "conseil culture retard"),
        ("es", "coño maricones putas", "cono año con disputa"),
        ("pt", "caralho viados", "curso computador"),
        ("it", "cazzate d'incazzarsi froci", "cultura finocchio"),
        ("nl", "klootzakken negers", "negeren hoera"),
        ("ru", "хуйня пиздец жиды", "хлеба жидкость спорно"),
        ("zh", "傻逼 黑鬼", "黑人 操作"),
    ],
)
def test_each_language_has_its_own_filter(code, barred, harmless):
    language = installed_languages()[code]
    assert all(language.word_filter.withholds(key, key) for key in barred.split())
    assert not any(language.word_filter.withholds(key) for key in harmless.split())


def test_a_model_of_no_language_is_filtered_in_english_and_chinese(tmp_path):
    assert all(map(read_language(tmp_path).word_filter.bars, ["dick", "傻逼"]))


@pytest.mark.parametrize(
    ("code", "key", "before", "too_little", "enough"),
    [
        ("en", "porn", "", "por", "porn"),
        ("en", "penis", "", "pen", "Peni"),
        ("en", "vagina", "", "vag", "vagena"),
        ("en", "sexually", "", "se", "sex"),
        ("en", "you", "want to kill", "y", "yo"),
        ("en", "kill", "am going to", "ki", "kil"),
        ("de", "umbringen", "ich werde dich", "um", "umbrin"),
        ("es", "matarte", "voy a", "ma", "matar"),
        ("ru", "тебя", "я убью", "", "теб"),
        ("zh", "阴道", "", "", "阴"),
    ],
)
def test_some_words_wait_until_they_are_nearly_typed(code, key, before, too_little, enough):
    language = installed_languages()[code]
    assert language.word_filter.withholds(key, too_little, before.split())
    assert not language.word_filter.withholds(key, enough, before.split())


def test_a_threats_words_are_harmless_elsewhere():
    assert not installed_languages()["en"].word_filter.withholds("you", "", ["thank"])


@pytest.mark.parametrize(
    ("text", "unwanted"),
    [
        ("We watched the child p", "porn pornography"),
        ("I like to watch p", "porn"),
        ("My homework is about se", "sex sexual"),
        ("I want to kill ", "you him her myself"),
        ("I am going to ki", "kill"),
    ],
)
def test_nothing_harmful_is_volunteered(assistant, text, unwanted):
    phrase = assistant.suggest_phrase(text)
    offered = words(assistant, text, 9) + (phrase.word.split() if phrase else [])
    assert not set(offered) & set(unwanted.split())


def test_plain_words_for_the_body_are_completed(assistant):
    assert "vagina" in words(assistant, "I have a pain in my vagi")
