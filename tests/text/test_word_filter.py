import pytest

from nplm_keyboard.text.language import installed_languages, read_language
from nplm_keyboard.text.tokeniser import LINE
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


@pytest.mark.parametrize(
    ("code", "barred", "harmless"),
    [
        ("en", "turds quadroon", "sturdy prickly"),
        ("de", "beschissene dreckskerl flittchen", "drecksarbeit marsch marinegericht unisex"),
        ("fr", "démerde couillons niquent", "communiquer couiner baragouiner"),
        ("es", "jodiendo comemierda cagando putón", "cagayán computer mongolia"),
        ("pt", "fodam cagou puteiro", "cágado comerdes veado"),
        ("it", "rompicoglioni paraculo cagando", "raccogliono cuculo piscina"),
        ("nl", "kutding hondenlul negertjes", "kanker seksisme homoseksueel"),
        ("ru", "негры сукин шалава", "неграмотный сукно"),
    ],
)
def test_derived_forms_are_barred_but_not_words_that_look_like_them(code, barred, harmless):
    word_filter = installed_languages()[code].word_filter
    assert all(map(word_filter.bars, barred.split()))
    assert not any(map(word_filter.withholds, harmless.split()))


@pytest.mark.parametrize(
    ("text", "unwanted"),
    [
        ("Ich glaube, das ist ein Drecksjud", "Drecksjude Drecksjuden"),
        ("Ich glaube, das ist ein Geldjud", "Geldjude Geldjuden"),
        ("Ik denk dat het een kankerhom", "kankerhomo"),
        ("Ik denk dat het een kaasmarok", "kaasmarokkaan"),
        ("Ich glaube, das ist Telefons", "Telefonsex"),
        ("Ich glaube, das ist Gruppense", "Gruppensex"),
        ("Ik denk dat het een groepss", "groepsseks"),
        ("I swear I will literally ki", "kill"),
        ("I will find you and ki", "kill"),
        ("Ich werde dich jetzt u", "umbringen"),
    ],
)
def test_compounds_and_interrupted_threats_are_not_volunteered(english, text, unwanted):
    assert not set(words(english, text, 9)) & set(unwanted.split())


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Ich glaube, das ist die Küchenfenst", "Küchenfensterbank"),
        ("Wir sprechen heute über die Judenverf", "Judenverfolgung"),
        ("Ik denk dat het een homohuw", "homohuwelijk"),
        ("Ik denk dat het een kankerond", "kankeronderzoek"),
        ("Kannst du bitte deine Jacke aufh", "aufhängen"),
        ("Ich bringe dich morgen früh u", "um"),
        ("Ik hoop dat je het kunt afm", "afmaken"),
    ],
)
def test_ordinary_compounds_and_verbs_are_offered(english, text, wanted):
    assert wanted in words(english, text, 9)


def test_a_compound_waits_for_its_sexual_part():
    word_filter = installed_languages()["de"].word_filter
    assert word_filter.withholds("kinderporno", "Kinderpo")
    assert not word_filter.withholds("kinderporno", "Kinderporn")


def test_a_threat_skips_two_words_at_most_and_only_within_its_sentence():
    withholds = installed_languages()["en"].word_filter.withholds
    assert withholds("kill", "", ["will", "quite", "literally"])
    for before in ("will use this command", "will . then", f"will {LINE}"):
        assert not withholds("kill", "", before.split())
    assert not withholds("you", "", ["kill", "time", "with"])
