import pytest

from nplm_keyboard.text.language import installed_languages
from nplm_keyboard.text.openings import opens_sentence

DUE = {
    "en": [
        *("", "Done. ", "Hi Sam,\n", "Done! 👍 ", "• ", '"Go." ', "Why? ", "Why? “", "I am 12. "),
        *("“Why?”\n", "“Why?” he said. ", "Done. - "),
    ],
    "de": ["Danke.\n", "Einkauf:\n1. ", "Das war 2024. ", "Es kostet 300. "],
    "es": ["Sí. ¿", "Me tengo que ir. "],
    "it": ["Non so chi è. "],
    "nl": ["Beste Anna,\n", "De zaal is vol. ", "Ik woon in Gent. "],
    "ru": ["Это я. ", "Я сварил рис. "],
}
NOT_DUE = {
    "en": [
        *("Ask Dr. ", "fruit, e.g. ", "the U.S. ", "Well... ", "a.", "a (", "at 5 p.m. "),
        *("tea, milk etc. ", '"Are you coming?" ', "It is odd (why?) ", "“Stop!” "),
    ],
    "de": [
        "Hallo Anna,\n",
        "Liebe Eva,\n\n",
        "Gut, d. ",
        "Saft usw. ",
        "am 3. ",
        "am 14.03. ",
    ],
    "es": ["—¿Vienes? —", "en EE. UU. "],
    "fr": ["« Tu viens ? » ", "«\u00a0Viens\u202f!\u00a0» "],
    "it": ["Gentile Signora,\n", "«Perché?» ", "pane ecc. "],
    "nl": ["Ik kom z.s.m. ", "met ir. "],
    "ru": ["— Ты где? — ", "хлеб и т. ", "В 2024 г. "],
}


def cases(texts):
    return [(code, before) for code in texts for before in texts[code]]


@pytest.mark.parametrize(("code", "before"), cases(DUE))
def test_a_capital_is_due(code, before):
    assert opens_sentence(before, lambda: installed_languages()[code])


@pytest.mark.parametrize(("code", "before"), cases(NOT_DUE))
def test_no_capital_is_forced(code, before):
    assert not opens_sentence(before, lambda: installed_languages()[code])
