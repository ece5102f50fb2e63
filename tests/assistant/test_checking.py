import threading
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nplm_keyboard import Assistant
from nplm_keyboard.assistant import FindingKind


def found(assistant, text):
    """Each marked stretch, with its first replacement."""
    return [(text[f.start : f.end], *f.replacements[:1]) for f in assistant.check(text)]


@pytest.mark.parametrize(
    ("text", "written", "meant", "kind"),
    [
        ("It is nesesery to go.", "nesesery", "necessary", FindingKind.SPELLING),
        ("The students say there books are lost.", "there", "their", FindingKind.WRONG_WORD),
        ("You should of come.", "of", "have", FindingKind.WRONG_WORD),
        ("He doesn't no yet.", "no", "know", FindingKind.WRONG_WORD),
        ("Thanks alot.", "alot", "a lot", FindingKind.MISSING_SPACE),
        ("I went to the the shop.", "the the", "the", FindingKind.DOUBLED_WORD),
        ("I saw it my self.", "my self", "myself", FindingKind.EXTRA_SPACE),
        ("She is all ways late for school.", "all ways", "always", FindingKind.EXTRA_SPACE),
        ("🎉 Becuase it rained, we stayed.", "Becuase", "Because", FindingKind.SPELLING),
        ("I WOULD LIKE TO RECIEVE IT.", "RECIEVE", "RECEIVE", FindingKind.SPELLING),
        ("She dosen’t like it.", "dosen’t", "doesn’t", FindingKind.SPELLING),
        ("See you on wensday then.", "wensday", "Wednesday", FindingKind.SPELLING),
        ("我们明天见。I did not recieve it.", "recieve", "receive", FindingKind.SPELLING),
    ],
)
def test_an_error_is_found_and_mended(english, text, written, meant, kind):
    (finding,) = english.check(text)
    assert (text[finding.start : finding.end], finding.replacements[0]) == (written, meant)
    assert finding.kind is kind
    assert finding.message


def test_one_foreign_looking_word_loads_no_other_model(monkeypatch):
    assistant = Assistant.open(use_profile=False)
    monkeypatch.delattr("nplm_keyboard.assistant.checking.read_model")
    text = "den.\nThe house is white, and I did not recieve the key to it."
    assert found(assistant, text) == [("recieve", "receive")]


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n12 ",
        "We met Siobhan Przybylski and Oluwaseun in Llanfairfechan.",
        "Velmora is here. Ask Tarnowick about Velmora's plan.",
        "Write to recieve@exmaple.org, or see https://exmaple.org/teh/wrold.",
        "Run `pip instal teh` with my_varr, getElemnt() and --dry-runn in /usr/locl/bin.",
        "Try this:\n```\nteh wrold\n```\nIt works.",
        "We deploy it with kubectl and a few scripts.",
        "My favourite colour is grey, and I realise that the theatre is in the centre.",
        "My favorite color is gray, and I realize that the theater is in the center.",
        "We had coffee in a small cafe.",
        'She said "je ne sais pas pourquoi il est parti" and left.',
        "Lorem ipsum dolor sit amet, consectetur adipiscing elit.",
        "It is sooo good, and very very cheap. Pls come in 10 mins.",
        "He said that that was all he had had.",
    ],
)
def test_right_text_is_left_alone(english, text):
    assert found(english, text) == []


@pytest.mark.parametrize(
    "text",
    [
        "It ends here.\n\n~~~\n\n{}",
        "Chapter one\n~~~~~~~~~~~\n{}",
        "Chapter one\n~~~~~~~~~~~\n{}\n\nChapter two\n~~~~~~~~~~~\nIt ends.",
        "It ends here.\n\n~~~ The End ~~~\n\n{}\n\n~~~ The End ~~~",
        "It ends here.\r\n\r\n~~~\r\n\r\n{}\r\n\r\n~~~\r\n\r\nIt goes on.",
        "It ends here.\n~~~\n“Go,” she said. {}\n~~~\nIt goes on.",
        "```teh wrold``` lists files.\n\n{}",
        "Try this:\n```\nteh wrold```\n{}",
        "~~~\n\nTry this:\n~~~\nteh wrold\n~~~\n{}",
        "I don`t know. {} I can`t go.",
        "It is the dogs` bowl. {} It isn`t the `teh wrold` or the `wrold`s.",
    ],
)
def test_marks_that_open_no_code_hide_nothing(english, text):
    assert found(english, text.format("It is nesesery to go.")) == [("nesesery", "necessary")]


@pytest.mark.parametrize(
    "code",
    [
        "~~~\n# Get teh wrold.\nteh wrold\n~~~\nIt works.",
        "~~~ sh\nteh wrold .\n~~~\nIt works.",
        "~~~python\n\nteh wrold",
        "```\n\nIt is teh wrold.",
        "````\n```\nteh wrold\n```\n````\nIt works.",
    ],
)
def test_fenced_code_is_left_alone(english, code):
    assert found(english, f"Try this:\n{code}") == []


@pytest.mark.parametrize("name", ["Joost", "Thuy", "Meike", "Carlie"])
def test_a_signature_is_taken_for_a_name(english, name):
    assert found(english, f"Thanks for the letter.\n\nBest wishes,\n{name}") == []


def test_a_misspelling_is_no_signature(english):
    assert found(english, "Thank you,\nSincerly") == [("Sincerly", "Sincerely")]


def test_the_writers_names_are_right_but_habits_with_a_capital_are_not(assistant):
    for day in range(8):
        assistant.learn(
            f"I saw Joost and Thuy on Wensday {'again ' * day}becuase I could.\n"
            f"Yours Sincerly, {'with love, ' * day}Meike"
        )
    text = "Thuy will come on Wensday becuase Joost's car is here. Ask Meike.\nYours Sincerly,"
    assert [one[0] for one in found(assistant, text)] == ["Wensday", "becuase", "Sincerly"]
    assert found(assistant, "It is joost a game.") == [("joost", "just")]
    assert found(assistant, "Then I I went home.") == [("I I", "I")]


@pytest.mark.parametrize("text", ["ICH WEISS DAS NICHT.", "DAS IST EIN GROSSES HAUS."])
def test_no_word_is_replaced_by_itself(english, text):
    assert found(english, text) == []


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("It’s late, and he didnt know.", "didn’t"),
        ("He didnt know that it’s late.", "didn’t"),
        ("It's late, and he didnt know that it’s dark.", "didn't"),
        ("He didnt know.", "didn't"),
    ],
)
def test_a_replacement_has_the_writers_apostrophe(english, text, meant):
    assert found(english, text) == [("didnt", meant)]


def test_an_added_word_is_offered_for_its_misspelling(assistant):
    assistant.add_words(["zorblat", "leters"])
    assert found(assistant, "The zorblta is here.") == [("zorblta", "zorblat")]
    assert found(assistant, "I read your leter.") == [("leter", "letter")]
    assistant.hide_words("zorblat")
    assert ("zorblta", "zorblat") not in found(assistant, "The zorblta is here.")


@pytest.mark.parametrize("mark", "\u00ad\u200b\u2060\u200e\u200f")
def test_an_invisible_mark_does_not_part_a_word(english, mark):
    assert found(english, f"It is neces{mark}sary to rem{mark}ember {mark}this{mark}.") == []
    assert found(english, f"I did not rec{mark}ieve it.") == [(f"rec{mark}ieve", "receive")]


def test_a_word_is_judged_beside_its_neighbours_errors(english):
    offers = [offer for _, offer in found(english, "i dont no wat hapend at skool")]
    assert offers == ["don't", "know", "what", "happened", "school"]


def test_added_words_are_right_but_habits_are_not(assistant):
    text = "We did it becuase the gardne was wet. " * 5
    assistant.learn(text)
    assert found(assistant, text) == [("becuase", "because"), ("gardne", "garden")] * 5
    assistant.add_words("gardne")
    assert found(assistant, text + "The gardne's gate.") == [("becuase", "because")] * 5


def test_hidden_words_and_obscenities_are_not_offered(assistant):
    assistant.hide_words("necessary")
    findings = assistant.check("It is nesesery to go. What the fukc is that?")
    assert findings
    assert {"necessary", "fuck"}.isdisjoint(word for one in findings for word in one.replacements)


@pytest.mark.parametrize(
    ("text", "written", "meant"),
    [
        ("Wir kommen vieleicht morgen mit dem Zug.", "vieleicht", "vielleicht"),
        ("Je vous remercie beacoup pour votre lettre.", "beacoup", "beaucoup"),
        ("Mañana vamos a enpezar el trabajo en la casa.", "enpezar", "empezar"),
        ("Eu não tenho serteza de que ele vai chegar.", "serteza", "certeza"),
        ("Domani non vado a squola perché sono malato.", "squola", "scuola"),
        ("Ik kom mischien morgen met de trein.", "mischien", "misschien"),
        ("Я очень харашо знаю этот город.", "харашо", "хорошо"),
    ],
)
def test_each_sentence_is_checked_in_its_own_language(english, text, written, meant):
    mixed = f"I did not recieve your last letter. {text}"
    assert found(english, mixed) == [("recieve", "receive"), (written, meant)]


@pytest.mark.parametrize(
    ("text", "written", "meant"),
    [
        ("Ich hoffe, das du morgen zu uns kommst.", "das", "dass"),
        ("Nous avons manger au restaurant hier soir.", "manger", "mangé"),
        ("Mi madre esta muy contenta con la casa nueva.", "esta", "está"),
        ("Eu queria ir com vocês, mais não tenho tempo.", "mais", "mas"),
        ("Ieri mio fratello a comprato una macchina nuova.", "a", "ha"),
        ("Het word morgen mooi weer aan de kust.", "word", "wordt"),
        ("Мне очень нравиться этот город.", "нравиться", "нравится"),
    ],
)
def test_a_wrong_word_is_found_in_each_language(english, text, written, meant):
    assert found(english, text) == [(written, meant)]


@pytest.mark.parametrize(
    "text",
    [
        "Die Gartenzwergsammlung steht neben dem Regenwassertank, und der Nachbarschaftsverein "
        "plant einen Fahrradreparaturabend für die Grundschulkinder.",
        "Nous nous promènerions volontiers jusqu'à l'écluse, s'il ne pleuvinait pas aujourd'hui.",
        "Si me lo hubieras dicho, estaríamos preparándoselo a los vecinitos desde ayer.",
        "Nós telefonaríamos aos vizinhos se eles estivessem em casa, mas ninguém atendeu.",
        "Glielo spiegheremmo volentieri, ma dall'aeroporto non riusciamo a telefonargli.",
        "De buurtvereniging zoekt een fietsenstallingbeheerder voor het zomervakantieprogramma.",
        "Мы любовались заснеженными верхушками сосен и разговаривали с проголодавшимися лыжниками.",
    ],
)
def test_compounds_and_rare_inflections_are_left_alone(english, text):
    assert found(english, text) == []


@pytest.mark.parametrize(
    "text",
    [
        "Ik vind het het leukste vak van de week.",
        "Dat is écht héél leuk, en dit is hét moment.",
        "Je vais faire faire un devis pour la cuisine.",
    ],
)
def test_right_doubles_and_accents_for_stress_are_left_alone(english, text):
    assert found(english, text) == []


def test_a_language_that_is_not_in_use_is_left_alone():
    assistant = Assistant.open(use_profile=False, languages=["zh"])
    assert assistant.check("It is nesesery to go.") == []


def test_a_long_text_is_checked_whole_with_progress(english):
    text, steps = "It is nesesery to go. " + "12345 " * 5000 + "Thanks alot.", []
    findings = english.check(text, lambda done, total: steps.append(done / total))
    assert [text[one.start : one.end] for one in findings] == ["nesesery", "alot"]
    assert len(steps) > 3
    assert steps == sorted(steps)
    assert steps[-1] == 1


def test_suggestions_go_on_during_a_check(english):
    offered = []

    def suggest_meanwhile(done, total):
        thread = threading.Thread(target=lambda: offered.extend(english.suggest("Thank you very ")))
        thread.start()
        thread.join(60)

    english.check("It is nesesery.", suggest_meanwhile)
    assert offered[0].word == "much"


PIECES = ["teh", "the", " ", "\n", "'", "’s", "-", '"', "`", "İ", "ß", "\xad", "é", "好", "a" * 50]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=14).map("".join))
def test_findings_in_any_text_are_in_order_and_apart(english, text):
    edges = [edge for one in english.check(text) for edge in (one.start, one.end)]
    assert all(a <= b for a, b in pairwise([0, *edges, len(text)]))


def test_markdowns_labels_are_left_alone_and_the_text_of_its_links_is_not(english):
    text = "A claim.[^src] See [the guide][gde] :thumbsup: and [the documantation](https://a.org)."
    assert [text[one.start : one.end] for one in english.check(text)] == ["documantation"]
