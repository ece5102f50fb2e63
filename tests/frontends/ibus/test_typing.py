"""Real keys, through a real daemon, into real programs."""

import random

import pytest

from tests.frontends.ibus.desktop import Program, until

KINDS = ["gtk3", "qt", "mute"]
WORDS = [
    "the",
    "We",
    "recie",
    "tomorrow",
    "isn't",
    "Zq",
    "42",
    "(a)",
    "e.g.",
    "x@y.z",
    ",",
    "?",
    "-",
]
F1, BACKSPACE, THREE = 0xFFBE, 0xFF08, ord("3")


def mixed_keys(count, seed, arrows):
    """Keys that pick nothing, and the text that they give."""
    choose, keys, before, after = random.Random(seed), [], "", ""
    while len(keys) < count:
        for character in choose.choice(WORDS) + choose.choice(" " * 9 + "\n"):
            keys.append(character)
            before += character
        extra = choose.random()
        for _ in range(choose.randint(1, 3)):
            if extra < 0.15:
                keys.append("{BackSpace}")
                before = before[:-1]
            elif extra < 0.25 and arrows:
                keys.append("{Left}")
                before, after = before[:-1], before[-1:] + after
            elif extra < 0.3:
                keys.append("{ctrl+F6}")
    return "".join(keys), before + after


@pytest.mark.parametrize("kind", KINDS)
def test_fast_keys_with_no_pick_arrive_as_they_were_typed(session, kind):
    keys, text = mixed_keys(2000, seed=1, arrows=kind != "mute")
    window = session.enter(kind)
    window.type(keys, delay_ms=2)
    assert window.text == text


@pytest.mark.parametrize("kind", KINDS)
def test_a_pick_corrects_a_word_whether_or_not_the_program_tells_its_text(session, kind):
    window = session.enter(kind)
    window.type("Did you recie{F1}")
    assert window.text == "Did you receive "
    window.type(".")
    assert window.text.rstrip() == "Did you receive."


@pytest.mark.parametrize("kind", KINDS)
def test_a_click_on_the_list_picks(session, kind):
    window = session.enter(kind)
    window.type("see you tomorro")
    assert "tomorrow" in session.look()
    session.panel.click("tomorrow")
    until(lambda: window.text == "see you tomorrow ")


@pytest.mark.parametrize("kind", ["gtk3", "qt"])
def test_the_programs_text_is_context_even_after_an_emoji(session, kind):
    window = session.enter(kind, text="🎉 Did you reci and so on", caret=14)
    window.type("e")
    session.pick(window, "receive")
    assert window.text.split() == ["🎉", "Did", "you", "receive", "and", "so", "on"]


@pytest.mark.parametrize("kind", KINDS)
def test_dead_keys_and_compose_work(session, kind):
    window = session.enter(kind)
    window.type("caf{dead_acute}e {Multi_key}ss {dead_grave}{Escape}a {dead_diaeresis} ", 20)
    assert window.text == 'café ß a "'


@pytest.mark.parametrize("kind", ["gtk3", "qt"])
def test_a_program_keeps_its_keys(session, kind):
    window = session.enter(kind, text="Thank you very ")
    window.type("{F1}")
    assert session.look() == []
    window.type("m")
    until(lambda: "much" in session.look())  # F1 may have moved the caret, so the text is told anew
    window.type("{ctrl+3}")
    assert {F1, THREE} <= set(window.state()["keys"])
    assert window.text.startswith("Thank you very m")
    assert "much" not in window.text


@pytest.mark.parametrize("kind", ["gtk3", "qt"])
def test_tab_leaves_a_one_line_field(session, kind):
    window = session.enter(kind, "line")
    window.type("john")
    assert session.look()
    window.type("{Tab}")
    assert (window.text, window.state()["focus"]) == ("john", "hidden")


@pytest.mark.parametrize("kind", ["gtk3", "qt"])
def test_tab_picks_where_the_writer_has_asked_for_it(session, kind):
    session.change(tab_programs=(f"{kind}-window",))
    window = session.enter(kind, "line")
    window.type("Did you recie{Tab}")
    assert window.text == "Did you receive "


@pytest.mark.parametrize("kind", KINDS)
def test_changing_window_in_mid_word_keeps_every_letter_in_its_place(session, kind):
    other = session.enter("gtk3" if kind == "qt" else "qt")
    window = session.enter(kind)
    window.type("see you tomo")
    assert "tomorrow" in session.look()
    if kind == "mute":
        window.type("{alt}")  # as Alt+Tab begins
    other.activate()
    other.type("x")
    assert (window.text, window.state()["preedit"], other.text) == ("see you tomo", "", "x")


def test_a_held_word_stays_in_the_field_that_the_focus_leaves(session):
    window = session.enter("mute")
    window.type("see you tomo")
    session.enter("gtk3", "line").type("x")
    assert (window.state()["fields"]["mute"][0], window.text) == ("see you tomo", "x")


@pytest.mark.parametrize("kind", ["gtk3", "qt"])
def test_nothing_is_edited_on_a_guess_after_a_click(session, kind):
    window = session.enter(kind)
    window.type("Did you recie")
    assert "receive" in session.look()
    window.click(12, 20)
    until(lambda: window.state()["fields"]["text"][1] < 3)
    until(lambda: not session.panel.words)
    window.type("{F1}")
    assert window.text == "Did you recie"


@pytest.mark.parametrize("kind", KINDS)
def test_a_pick_key_that_is_held_down_takes_one_word(session, kind):
    window = session.enter(kind)
    window.type("Thank you very ")
    assert "much" in session.look()
    session.desktop.typist.hold("F1", seconds=0.9)
    window.type("")
    assert window.text == "Thank you very much "


def test_libreoffices_last_space_is_taken_back_with_backspace(session):
    """It would misplace a request to delete."""
    window = Program(session.desktop, "gtk3", "soffice")
    window.enter()
    window.type("Did you recie{F1}")
    window.type("?")
    assert (window.text, BACKSPACE in window.state()["keys"]) == ("Did you receive?", True)
    session.desktop.end(window.process)


def test_a_pick_follows_a_click_in_libreoffice(session):
    window = Program(session.desktop, "gtk3", "soffice")
    window.enter()
    window.type("We met them today.")
    window.click(5, 15)
    until(lambda: window.seen.startswith("‸"))
    window.type("recie")
    session.pick(window, "Receive" if "Receive" in session.look() else "receive")
    assert window.text.lower().startswith("receive ")
    session.desktop.end(window.process)


def test_firefox_is_edited_with_keys_and_its_clicks_are_watched_for(session):
    window = Program(session.desktop, "gtk3", "firefox")
    window.enter()
    window.type("Did you recie{F1}?")
    window.type(" A small cafe")
    session.pick(window, "café")
    window.type("to recie")
    assert "receive" in session.look()
    window.click(12, 20)
    until(lambda: not session.panel.words)
    window.type("{F1}")
    assert window.text == "Did you receive? A small café to recie"
    session.desktop.end(window.process)


def test_a_pick_in_thunderbird_first_clears_a_completion_that_is_selected(session):
    window = Program(session.desktop, "gtk3", "thunderbird")
    window.enter()
    window.type("Did you recie")
    assert "receive" in session.look()
    window.complete_inline("nt")
    session.pick(window, "receive")
    until(lambda: window.text.endswith("ive "))
    assert window.text == "Did you receive "
    session.desktop.end(window.process)


@pytest.mark.parametrize("blocks", [True, False])
def test_gtk4_whether_or_not_it_blocks_for_each_answer(session, blocks):
    """One that does not will swap fast keys, whatever the input method."""
    window = Program(session.desktop, "gtk4", IBUS_ENABLE_SYNC_MODE="1" if blocks else "2")
    window.enter()
    for key in [*"Did you recie", "{F1}", "?"]:
        window.type(key)
        session.look()
    until(lambda: window.text.rstrip() == "Did you receive?")
    if blocks:
        keys, text = mixed_keys(400, seed=1, arrows=True)
        window.enter()
        window.type(keys)
        assert window.text == text
    session.desktop.end(window.process)


@pytest.mark.parametrize(
    ("toolkit", "field"), [("gtk3", "text"), ("gtk3", "mute"), ("gtk4", "text"), ("qt", "text")]
)
def test_a_program_that_blocks_keeps_its_line_breaks_in_place(session, toolkit, field):
    window = Program(session.desktop, toolkit, "blocking", IBUS_ENABLE_SYNC_MODE="1")
    window.enter(field)
    for key in [*"Did you recie", "{F1}", *"\nBye\nAl"]:
        window.type(key)
        session.look()
    assert [line.rstrip() for line in window.text.split("\n")] == ["Did you receive", "Bye", "Al"]
    session.desktop.end(window.process)


def test_the_writers_layout_is_kept(session):
    window = session.enter("gtk3")
    session.desktop.run("setxkbmap", "de")
    try:
        session.desktop.select("nplm-keyboard")
        window.type("{29}{47}{21}{26}")  # keys by place: the US layout's y ; = e
    finally:
        session.desktop.run("setxkbmap", "us")
        session.desktop.typist.add_keys()
    assert window.text == "zöé"
