import pytest
from hypothesis import given
from hypothesis import strategies as st

from nplm_keyboard.keyboard.editing import accept, rest_of_word
from nplm_keyboard.text.caret import read_caret

TEXT = st.text('ab é🎉\n.,("’', max_size=12)


def accepted(text, word, **options):
    before, after = text.split("‸")
    edit, _ = accept(before, after, word, len(read_caret(before).typed), **options)
    before, after = edit.apply(before, after)
    return f"{before}‸{after}"


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("see you tom‸", "tomorrow", "see you tomorrow ‸"),
        ("a yel‸ow kite", "yellow", "a yellow ‸kite"),
        ("a ‸kite", "yellow", "a yellow ‸kite"),
        ("a ki‸, then", "kite", "a kite‸, then"),
        ("(a ki‸)", "kite", "(a kite‸)"),
        ("in the U.‸", "S", "in the U.S‸"),
        ("fruit, e.g.‸", "a", "fruit, e.g. a ‸"),
        ("в 1990 г.‸", "в", "в 1990 г. в ‸"),
        ("un p‸o' di", "po'", "un po' ‸di"),
        ("Hello,‸", "my", "Hello, my ‸"),
        ('say "‸', "no", 'say "no ‸'),
        ('say "no"‸', "to", 'say "no" to ‸'),
        ("»Ja«, sagte er: »‸", "Ich", "»Ja«, sagte er: »Ich ‸"),
        ("Il dit « oui »‸", "et", "Il dit « oui » et ‸"),
        ("it is‸n't so", "was", "it was ‸so"),
        ("我们‸", "喜欢", "我们喜欢‸"),
        ("好,‸Python", "我们", "好,我们‸Python"),
        ("我们用Pyt‸写", "Python", "我们用Python‸写"),
        ("我们用Pyt‸", "Python", "我们用Python‸"),
        ("我们用 Pyt‸写", "Python", "我们用 Python ‸写"),
        ("one tw‸\nthree", "two", "one two ‸\nthree"),
    ],
)
def test_accepting(text, word, expected):
    assert accepted(text, word) == expected


def test_a_word_typed_in_front_of_another_leaves_it_whole():
    assert accepted("a yel‸kite", "yellow", typed_in_front=True) == "a yellow ‸kite"
    assert accepted("a y‸ellow kite", "yellow", typed_in_front=True) == "a yellow ‸kite"


def test_without_the_automatic_space():
    assert accepted("a ki‸", "kite", automatic_space=False) == "a kite‸"


@given(TEXT, TEXT)
def test_the_inverse_takes_a_pick_back(before, after):
    edit, _ = accept(before, after, "WORD", len(read_caret(before).typed))
    assert edit.inverse(before, after).apply(*edit.apply(before, after)) == (before, after)


@given(TEXT, TEXT, st.booleans())
def test_only_the_word_at_the_caret_is_replaced(before, after, automatic_space):
    typed = read_caret(before).typed
    edit, _ = accept(before, after, "WORD", len(typed), automatic_space=automatic_space)
    new_before, new_after = edit.apply(before, after)
    head, tail = (new_before + new_after).split("WORD")
    kept_after = after.removeprefix(rest_of_word(after)) if typed else after
    assert head in (before.removesuffix(typed), before + " ")
    assert tail in (kept_after, " " + kept_after)
    assert not tail[:1].isalpha()
    assert new_before.rstrip(" ").endswith("WORD")
