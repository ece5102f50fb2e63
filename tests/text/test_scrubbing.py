import pytest

from nplm_keyboard.text.scrubbing import Scrubber
from nplm_keyboard.text.sentences import sentences


def scrub(text):
    return Scrubber(lambda key: key == "meadow").scrub(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("use Plum7!river9 now", "use x0 now"),
        ("use plum!river or xKqPzVb.", "use x0 or x0."),
        ("card 4111 1111-1111, pin 12", "card 0 0, pin 0"),
        ("mail (ann.lee@firm.example) or www.a.de/b", "mail @ or @"),
        ("see firm.example/private or /home/ann/notes", "see x0 or x0"),
        ("my password is swordfish ok", "my password is x0 ok"),
        ("the MEADOW-grass, not meadows", "the □-grass, not meadows"),
    ],
)
def test_secrets_and_forgotten_words_go(text, expected):
    assert scrub(text) == expected


def test_ordinary_prose_is_untouched():
    text = "“Well—it’s well-known, e.g. in the U.S. (and/or R&D)…” said McCoy’s iPhone 🎉!"
    assert scrub(text) == text


def test_sentences_keep_titles_and_line_starts():
    assert list(sentences("Ask Dr. Lee. She  knows!\r\n\r\nBye")) == [
        "\nAsk Dr. Lee.",
        " She knows!",
        "\nBye",
    ]
