import pytest
from hypothesis import given
from hypothesis import strategies as st

from nplm_keyboard.text.caret import read_caret
from nplm_keyboard.text.tokeniser import chunks, count_words, tokenise

MIXED = st.text("我们图书馆ab1/@ \n，。“”《.", max_size=20)


@pytest.mark.parametrize(
    "text", ["见https://exa", "见https://exa.org/北京", "发给tom@", "It costs 4"]
)
def test_no_caret_inside_an_address(text):
    assert read_caret(text) is None


def test_chinese_tokens():
    keys = [token.key for token in tokenise("他说：“我们去图书馆，好吗？”（2024年）")]
    assert " ".join(keys) == "他 说 : “ 我们 去 图书馆 , 好 吗 ? ” ( <year> 年 )"


def test_each_han_character_counts_as_a_word():
    assert count_words("我们用 Python 写，好。") == 6


@given(MIXED)
def test_a_chunk_is_cut_no_further_and_nothing_is_lost(text):
    assert all(chunks(chunk) == [chunk] for chunk in chunks(text))
    assert "".join("".join(token.text for token in tokenise(text)).split()) == "".join(text.split())


@given(MIXED, MIXED)
def test_text_after_a_full_width_mark_never_changes_earlier_tokens(first, second):
    earlier = tokenise(first + "！")
    assert tokenise(f"{first}！{second}")[: len(earlier)] == earlier
