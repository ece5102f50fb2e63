import pytest

from nplm_keyboard.keyboard.replacing import cased_like
from nplm_keyboard.text.casing import Shape, key_of, reshape


@pytest.mark.parametrize(
    "forms",
    [
        ("izmirli", "İzmirli", "İZMİRLİ"),
        ("ışık", "Işık", "IŞIK"),
        ("yıldırım", "Yıldırım", "YILDIRIM"),
        ("ilkay'ın", "İlkay'ın", "İLKAY'IN"),
        ("sivaslı", "Sivaslı", "SİVASLI"),
        ("iñigo", "Iñigo", "IÑIGO"),
    ],
)
def test_a_word_with_a_turkish_i_changes_case_as_in_turkish(forms):
    assert tuple(reshape(forms[1], shape) for shape in Shape) == forms


@pytest.mark.parametrize(("given", "name"), [("İZMİR", "İzmir"), ("ilkyazı", "İlkyazı")])
def test_a_turkish_word_takes_its_capital(given, name):
    assert reshape(given, Shape.CAPITAL) == name


def test_keys_are_as_profiles_hold_them():
    assert [key_of("İzmir"), key_of("Işık")] == ["i\u0307zmir", "işık"]
    assert reshape(key_of("İzmir"), Shape.CAPITAL) == "İzmir"


def test_only_the_turkish_words_of_a_replacement_are_cased_so():
    assert cased_like("THERE", "there", "in İzmir") == "IN İZMİR"
