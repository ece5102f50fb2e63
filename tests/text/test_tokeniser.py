import pytest
from hypothesis import given
from hypothesis import strategies as st

from nplm_keyboard.text.caret import read_caret
from nplm_keyboard.text.casing import key_of
from nplm_keyboard.text.tokeniser import SYMBOLS, Kind, tokenise

TEXT = st.text(
    st.sampled_from("abcÉé'’.,@-/: \n\r\t1🎉\u0301我\u00a0") | st.characters(), max_size=40
)


def keys(text):
    return " ".join(token.key for token in tokenise(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It isn’t so, is it?", "it isn't so , is it ?"),
        ('She said "no"... twice -- (twice!)', "she said “ no ” … twice — ( twice ! )"),
        ("1 of 3,000 in 1999, the 4th mp3", "<one> of <number> in <year> , the <ordinal> <code>"),
        ("see https://a.b/c?d=1, tom@x.org.", "see <address> , <address> ."),
        ("one\r\n\r\n  two", "one <line> two"),
        ("cafe\u0301 well-known🎉", "café well - known <symbol>"),
        ("नमस्ते мир 我们用Python", "नमस्ते мир 我们 用 python"),
    ],
)
def test_tokens(text, expected):
    assert keys(text) == expected


@given(TEXT)
def test_no_visible_character_is_lost(text):
    joined = "".join(token.text for token in tokenise(text))
    assert "".join(joined.split()) == "".join(text.split())


@given(TEXT)
def test_a_key_is_a_symbol_or_the_words_own(text):
    for token in tokenise(text):
        assert token.key == key_of(token.text) if token.kind is Kind.WORD else token.key in SYMBOLS


@given(TEXT, TEXT)
def test_later_text_never_changes_earlier_tokens(first, second):
    first = first.rstrip()
    assert tokenise(f"{first} {second}")[: len(tokenise(first))] == tokenise(first)


@given(TEXT)
def test_the_caret_splits_the_text_in_two(text):
    caret = read_caret(text)
    assert caret is None or caret.settled + caret.typed == text
