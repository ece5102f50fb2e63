import pytest
from hypothesis import given
from hypothesis import strategies as st

from nplm_keyboard.text.caret import read_caret
from nplm_keyboard.text.casing import bare, caseless, key_of
from nplm_keyboard.text.context import context_tokens
from nplm_keyboard.text.language import default_language
from nplm_keyboard.text.openings import opens_sentence
from nplm_keyboard.text.sentences import sentences
from nplm_keyboard.text.tokeniser import chunks, tokenise
from tests.helpers import words


@pytest.mark.parametrize(
    "expected",
    [
        ["\n你好！", " 他说：“走吧。”", " 真的？！", " 好，再见"],
        ["\nAsk Dr. Lee or J. K. Smith.", " She knows!", "\nBye"],
        ["\nSo did I.", " He said “Go.”", " It took approx. 4 hours, e.g. Monday's."],
        ["\nNimm z. B. Äpfel bzw. Birnen.", " Danke!"],
        ["\nराम घर पर है।", " वह गाता है।"],
        ["\nIl a dit « Non. »", " Mme. Roux est partie ?", " Oui."],
    ],
)
def test_sentences(expected):
    assert list(sentences("".join(expected))) == expected


@given(st.text("aA.!。”) \n\r\t我", max_size=30))
def test_cutting_into_sentences_loses_only_spaces(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("text", "keys", "goes_on"),
    [
        ("takes approx.", "takes approx", True),
        ("snacks (e.g.", "snacks (", False),
        ("snacks, e.g.", "snacks ,", True),
        ("the U.S.", "the u . s .", True),
        ("ask Dr.", "ask dr .", True),
        ("so did I.", "so did i .", False),
        ("done! 👍🏽 ❤️ •", "done !", False),
        ("at 20 °", "at <number> <symbol>", False),
    ],
)
def test_what_a_predictor_reads(text, keys, goes_on):
    read = [pair for chunk in chunks(text) for pair in context_tokens(chunk)]
    assert (" ".join(token.key for token, _ in read), read[-1][1]) == (keys, goes_on)


@pytest.mark.parametrize("text", ["It takes approx. ", "Bring snacks, e.g. ", "Well done! 👍 "])
def test_stops_and_emoji_do_not_confuse_the_list(assistant, text):
    offered = [word for word in words(assistant, text) if word not in ("I", "a")]
    assert all(len(word) > 1 for word in offered)
    assert {word.islower() for word in offered} == {not opens_sentence(text, default_language)}


@pytest.mark.parametrize(
    "text",
    [
        "see example.de/pa",
        "in /home/ann/no",
        "~/Doc",
        r"C:\Users\an",
        "It costs 4",
        "at 10am",
        "5mins",
    ],
)
def test_addresses_and_numbers_get_no_word(text):
    assert read_caret(text) is None


@pytest.mark.parametrize(
    ("typed", "is_code"), [("po8nt", False), ("3very", False), ("B1", True), ("mp3", True)]
)
def test_a_word_with_a_digit_is_still_typed(typed, is_code):
    caret = read_caret(f"a good {typed}")
    assert (caret.typed, caret.is_code) == (typed, is_code)


def test_a_soft_hyphen_splits_no_word():
    assert [token.key for token in tokenise("Vel\u00admora")] == ["velmora"]


@pytest.mark.parametrize("spellings", [("İzmir", "izmir", "İZMİR"), ("Işık", "ışık", "IŞIK")])
def test_turkish_letters_match_in_either_case(spellings):
    keys = list(map(key_of, spellings))
    assert len(set(map(caseless, keys))) == len(set(map(bare, keys))) == 1
