import pytest


def bar_for(writer, text, wanted, replacement="", *, whole=False, case=False):
    writer.put("‸" + text)
    bar = writer.window.find_bar
    bar.wanted.setText(wanted)
    bar.replacement.setText(replacement)
    bar.whole_words.setChecked(whole)
    bar.match_case.setChecked(case)
    return bar


@pytest.mark.parametrize(
    ("text", "wanted", "replacement", "result"),
    [
        ("🎉 I don't, don’t, Don.", "don", "Ron", "🎉 I don't, don’t, Ron."),
        ("Don's, Don’ll, 'Don', Donald", "don", "Ron", "Ron's, Ron’ll, 'Ron', Donald"),
        ("O'Brien met Brien", "Brien", "Al", "O'Brien met Al"),
        ("l'ami, un ami", "ami", "ours", "l'ours, un ours"),
        ("don't or don’t", "don't", "do", "do or do"),
        ("don't or don’t", "don’t", "do", "do or do"),
        ("Teh end, teh END, TEH END", "teh", "the", "The end, the END, THE END"),
        ("Alot, Éh", "alot", "a lot", "A lot, Éh"),
        ("Élan élan", "élan", "zest", "Zest zest"),
        ("Phone me", "phone", "iPhone", "iPhone me"),
        ("Ann, ann", "Ann", "she", "she, she"),
        ("NASA, nasa", "nasa", "Nasa", "Nasa, Nasa"),
        ("a.b (c) axb a\u00a0b", "a.b (c)", r"\1", "\\1 axb a\u00a0b"),
        ("5\u00a0km", "5 km", "far", "far"),
        ("any text", "", "x", "any text"),
    ],
)
def test_replacing_whole_words(writer, text, wanted, replacement, result):
    bar_for(writer, text, wanted, replacement, whole=True).replace_all()
    assert writer.tab.exact_text() == result


def test_one_replacement_keeps_the_capital_and_goes_on(writer):
    bar = bar_for(writer, "Teh end, teh end", "teh", "the teh")
    bar.find_next()
    bar.replace()
    assert writer.text == "The teh end, teh‸ end"


def test_searching_backwards_passes_over_a_contraction(writer):
    bar = bar_for(writer, "Don, I don't", "don", whole=True)
    for _ in range(2):
        bar.find_previous()
        assert writer.text == "Don‸, I don't"


def test_match_case(writer):
    bar_for(writer, "Teh teh", "teh", "the", case=True).replace_all()
    assert writer.tab.exact_text() == "Teh the"
