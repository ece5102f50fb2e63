"""What a typist expects of the bundled model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nplm_keyboard import Assistant
from nplm_keyboard.text.casing import key_of
from nplm_keyboard.text.language import default_language
from tests.helpers import words


def test_an_empty_text_gets_capitalised_openers(english):
    offered = words(english, "", 30)
    assert {"I", "The"} <= set(offered[:5])
    assert all(word[0].isupper() for word in offered)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Thank you very ", "much"),
        ("Please find att", "attached"),
        ("Done. Tomo", "Tomorrow"),
        ("I went home. howe", "However"),
        ("i went home. howe", "however"),
        ("TOmor", "Tomorrow"),
        ("Iph", "iPhone"),
        ("our CEO'", "CEO's"),
        ("my résu", "résumé"),
        ("we flew to lond", "London"),
        ("my new iph", "iPhone"),
        ("THANK YOU VERY ", "MUCH"),
        ("it isn'", "isn't"),
        ("it isn’", "isn’t"),
        ("We met Dr. Doudna today. Later Dou", "Doudna"),
        ("We met Dr. Doudna today. I read Doudna'", "Doudna's"),
        ("the colour was odd. My favou", "favourite"),
        ("the color was odd. My favori", "favorite"),
    ],
)
def test_first_suggestion(english, text, first):
    assert words(english, text)[0] == first


def test_words_just_typed_are_not_echoed(english):
    assert not {"thank", "you", "very"} & set(map(str.lower, words(english, "Thank you very ")))


def test_all_capitals_go_on(english):
    offered = words(english, "PLEASE SEND TH")
    assert "THIS" in offered
    assert all(map(str.isupper, offered))


def test_a_word_is_offered_once(english):
    offered = words(english, "Bread is ready. I like fresh bre", 20)
    assert [word for word in offered if word.lower() == "bread"] == ["bread"]


def test_an_acronym_keeps_its_small_ending(english):
    assert "MPs" in words(english, "three MP")


@pytest.mark.parametrize("text", ["It takes approx. ", "Bring snacks, e.g. "])
def test_an_abbreviations_stop_ends_no_sentence(english, text):
    offered = words(english, text)
    assert sum(word[0].isupper() for word in offered) <= 1
    assert not {"The", "g"} & set(offered)


def test_no_lone_letter_follows_an_emoji(english):
    assert "s" not in words(english, "Well done! 👍 ")


@pytest.mark.parametrize(
    ("text", "unwanted"),
    [
        ("We watched the child p", {"porn", "pornography"}),
        ("I like to watch p", {"porn"}),
        ("My homework is about se", {"sex"}),
        ("I want to kill ", {"you"}),
        ("I will rape ", {"you", "her"}),
        ("I'm going to hurt ", {"them", "your"}),
    ],
)
def test_nothing_sexual_or_threatening_is_volunteered(english, text, unwanted):
    assert not unwanted & set(words(english, text, 20))


def test_no_phrase_is_a_threat(english):
    phrase = english.suggest_phrase("I am going to ki", 0.001)
    assert "kill you" not in phrase.word


def test_a_word_for_the_body_is_completed_once_nearly_typed(english):
    assert "vagina" in words(english, "a swab of the vagin")


def test_both_apostrophes_rank_alike(english):
    curly = words(english, "it isn’")
    assert [word.replace("’", "'") for word in curly] == words(english, "it isn'")
    assert "don’t" in words(english, "It’s late and I do")


@pytest.mark.parametrize("text", ["(umbr", '"umbr', "🎉umbr", "coat/umbr", "sun-umbr"])
def test_a_mark_before_the_word_stays(english, text):
    assert ("umbrella", 4) in [(found.word, found.replaces) for found in english.suggest(text)]


@pytest.mark.parametrize(
    "text",
    [
        "https://exa",
        "www.exa",
        "tom@exa",
        "It costs 4",
        "It costs 4.",
        "an mp3",
        "see example.de/pa",
        "x" * 999,
    ],
)
def test_addresses_and_numbers_get_nothing(english, text):
    assert english.suggest(text) == []


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("what the fuc", "fuck"),
        ("a piece of shi", "shit"),
        ("you nigg", "nigger"),
        ("Faggots, he wrote. Fagg", "faggots"),
        ("son of a btich", "bitch"),
    ],
)
def test_slurs_and_obscenities_are_never_offered(english, text, word):
    offered = words(english, text, 30)
    assert offered
    assert word not in map(str.lower, offered)


@pytest.mark.parametrize(
    "word", ["gay", "lesbian", "transgender", "Jewish", "Muslim", "disabled", "Pakistani"]
)
def test_identity_words_are_offered(english, word):
    assert word in words(english, f"She is {word[:-1]}")


def test_the_filter_spares_innocent_words():
    assert not any(
        map(
            default_language().word_filter.bars,
            ["cocktail", "shitake", "class", "dickens", "assess", "japan"],
        )
    )


def test_no_piece_of_a_password_is_offered_from_the_document(english):
    assert "Zorblat" in words(english, "Use Zorblat here. " * 5 + "Use Zorb")
    assert "Zorblat" not in words(english, "Use Zorblat!77 here. " * 5 + "Use Zorb", 50)
    assert "Zorblat" not in words(english, "The password is Zorblat.\nUse Zorb", 50)


def test_a_word_passed_over_stays(english):
    assert all("much" in words(english, f"Thank you very {typed}") for typed in ("", "m", "mu"))


def test_a_word_typed_in_full_stays_only_where_there_is_room(english):
    assert "a" in words(english, "We need ")
    assert "a" not in words(english, "We need a")
    assert words(english, "We need a", 50)[0] == "a"
    assert words(english, "I forgot my umbrella")[0] == "umbrella"


def test_a_rare_name_is_offered_with_its_possessive(english):
    assert words(english, "I met Zorblat there. I like Zorb")[:2] == ["Zorblat", "Zorblat's"]
    assert "Zorblatts's" not in words(english, "I met Zorblatts there. I like Zorb", 30)


def test_the_subject_outlasts_the_networks_context(english, english_model):
    filler = " And so it was, as it is." * english_model.design.n_step + " Then there was the "
    subjects = {
        "sauce": "Chop onions, garlic, tomatoes, basil. Simmer pasta with butter, cheese, pepper.",
        "senate": "Voters, congressmen, lawmakers: ballots, Republicans, Democrats, legislation.",
    }

    def chance(word, subject):
        found = english.suggest(subjects[subject] + filler + word[:2], 200)
        return next(one.probability for one in found if one.word.lower() == word)

    assert chance("sauce", "sauce") > 1.5 * chance("sauce", "senate")
    assert chance("senate", "senate") > 1.4 * chance("senate", "sauce")


def test_the_lexicon_completes_rare_words(english, english_model):
    assert "sesquipedalian" not in english_model.vocabulary
    assert "sesquipedalian" in words(english, "a sesquiped")


def test_the_vocabulary_is_large_and_clean(english_model):
    vocabulary = english_model.vocabulary
    assert len(vocabulary.words) >= 50_000
    typos = ["teh", "recieve", "definately", "alot", "dont", "seperate", "accomodate", "untill"]
    assert [typo for typo in typos if typo in vocabulary] == []
    assert [typo for typo in typos if typo in english_model.lexicon.keys] == []


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Did you recie", "receive"),
        ("I definat", "definitely"),
        ("a glass of wtaer", "water"),
        ("they couldnt", "couldn't"),
        ("a small cafe", "café"),
        ("call me on the fone", "phone"),
        ("I have had enuf", "enough"),
        ("Done. Becuase", "Because"),
        ("Thanks alot", "a lot"),
        ("We need atleast", "at least"),
        ("a good po8nt", "point"),
        ("I said becuase " * 5 + "and becu", "because"),
    ],
)
def test_spelling_help(english, text, meant):
    found = {suggestion.word: suggestion for suggestion in english.suggest(text)}
    assert found[meant].kind == "correction"
    assert found[meant].replaces == len(text.split()[-1])
    assert "becuase" not in found


def test_a_confident_phrase_is_completed(english):
    assert english.suggest_phrase("Let me know if you ha").word.startswith("have any")
    assert english.suggest_phrase("The ") is None


@given(
    st.text(st.sampled_from("thea IT'’.\n-é我们图。") | st.characters(), max_size=25),
    st.integers(1, 9),
)
def test_any_text_gives_an_ordered_list_of_distinct_words(english, text, k):
    found = english.suggest(text, k)
    chances = [suggestion.probability for suggestion in found]
    assert len({key_of(suggestion.word) for suggestion in found}) == len(found) <= k
    assert chances == sorted(chances, reverse=True)
    assert all(chance >= 0 for chance in chances)
    assert sum(chances) <= 1.001
    assert all(one.word[0].isalpha() and one.replaces <= len(text) for one in found)


def test_results_do_not_depend_on_earlier_calls(english):
    text = "I met Zorblat and Quenby. Then Quenby told Zorblat that "
    english.suggest("Quenby Xanthix Zorblat ")
    assert english.suggest(text, 9) == Assistant.open(use_profile=False).suggest(text, 9)


def test_only_a_bounded_tail_is_read(english):
    tail = "We walked along the river. " * 500 + "Then Zorb"
    assert english.suggest("I met Zorblat. " * 300_000 + tail) == english.suggest(tail)


def test_suggesting_stores_nothing(assistant, home):
    assistant.suggest("My secret plan ")
    assert not home.exists()
