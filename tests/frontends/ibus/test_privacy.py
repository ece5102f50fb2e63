"""What is typed in other programs stays there, unless the writer says otherwise."""

import psutil
import pytest

from tests.frontends.ibus.desktop import Program, until
from tests.helpers import stored_bytes, words

WINDOWS = ("gtk3-window", "qt-window")
SENTENCES = "I saw Velmora there today. We all like Velmora. They have left Velmora. "


def files_of(session):
    return stored_bytes(session.desktop.home)  # the profile, every cache and the log


@pytest.mark.parametrize("field", ["password", "pin", "terminal", "email", "url", "number"])
def test_a_declared_field_gets_no_list_and_every_key(session, field):
    session.change(learning="on", learning_programs=WINDOWS, tab_programs=WINDOWS)
    window = session.enter("gtk3", field)
    session.panel.offered.clear()
    window.type(SENTENCES + "caf")
    window.type("{dead_acute}e th{F1}")
    assert (session.look(), session.panel.offered) == ([], [])
    assert window.text == SENTENCES + "café th"
    session.wait_for_the_store()
    assert b"velmora" not in files_of(session)


@pytest.mark.parametrize("allowed", [False, True])
@pytest.mark.parametrize(
    ("kind", "field"),
    [("gtk3", "password"), ("gtk3", "hidden"), ("qt", "hidden"), ("gtk3", "line"), ("qt", "line")],
)
def test_a_password_is_in_no_file_and_no_later_list(session, kind, field, allowed):
    """To the engine, a plain one-line field is a password box that declares nothing."""
    if allowed:
        session.change(learning="on", learning_programs=WINDOWS)
    for password in ("Quorbelix", "Quorbelix7!x", "my Quorbelix ate staples."):
        window = session.enter(kind, field)
        window.type(password + "\n")
        assert window.text == password
    window = session.enter(kind)
    session.panel.offered.clear()
    for key in "Quorb":
        window.type(key)
        session.look()
    assert session.panel.offered
    assert [word for word in session.panel.offered if "quorbelix" in word.lower()] == []
    session.wait_for_the_store()
    assert b"quorbelix" not in files_of(session)


@pytest.mark.parametrize("kind", ["gtk3", "qt"])
def test_a_program_teaches_nothing_until_it_is_allowed_in_the_menu(session, open_assistant, kind):
    session.change(learning="on")
    window = session.enter(kind)
    window.type(SENTENCES.replace("Velmora", "Tarnowick"))
    assert session.panel.menu["learn"] == (f"Learn in {kind}-window", True, False)
    session.panel.choose("learn", True)
    until(lambda: f"{kind}-window" in session.settings.load().learning_programs)
    session.enter(kind, text="Quenby wrote all of this. ").type("Dear Zoltrane. " + SENTENCES)
    session.wait_for_the_store()
    with open_assistant() as assistant:
        assert words(assistant, "Velm")[0] == "Velmora"
    # From before it was allowed, from the program, and from a short sentence.
    assert [w for w in (b"tarnowick", b"quenby", b"zoltrane") if w in files_of(session)] == []


def test_a_program_that_has_only_its_toolkits_name_cannot_be_allowed(session):
    session.change(learning="on", learning_programs=("python3", "QIBusInputContext", ""))
    window = Program(session.desktop, "qt", "python3")
    window.enter()
    window.type(SENTENCES + "th")
    assert session.look()
    assert not session.panel.menu["learn"].usable
    session.desktop.end(window.process)
    session.wait_for_the_store()
    assert b"velmora" not in files_of(session)


def test_a_terminal_that_declares_nothing_is_known_by_its_name(session):
    window = Program(session.desktop, "qt", "konsole")
    window.enter()
    window.type("th")
    assert (session.look(), window.text) == ([], "th")
    session.desktop.end(window.process)


@pytest.mark.parametrize("switch", ["pause", "mute"])
@pytest.mark.parametrize("kind", ["gtk3", "mute"])
def test_the_menu_switches_suggestions_off_and_on(session, switch, kind):
    window = session.enter(kind)
    window.type("Thank y")
    for off in (True, False):
        session.panel.choose(switch, off)
        until(lambda off=off: session.panel.menu[switch].checked == off)
        window.type("ou y")
        assert bool(session.look()) != off
    assert window.text == "Thank you you y"


def test_words_learned_and_forgotten_elsewhere_reach_the_list(session, open_assistant):
    """The benchmark times this."""

    def is_offered():
        window = session.enter("gtk3")
        window.type("Velm")
        return "Velmora" in session.look()

    assert not is_offered()
    with open_assistant() as editor:
        editor.learn(SENTENCES)
        until(is_offered)
        editor.forget("Velmora")
        until(lambda: not is_offered())
        editor.erase()


def test_the_engine_opens_no_network_socket_and_loads_neither_qt_nor_torch(session):
    session.enter("qt").type("Did you recie")
    assert session.look()
    engine = psutil.Process(session.engine.pid)
    for process in (engine, *engine.children()):
        assert process.net_connections("inet") == []
        paths = [area.path for area in process.memory_maps()]
        assert [path for path in paths if "PySide6" in path or "/torch/" in path] == []


@pytest.mark.parametrize("kind", ["mute", "gtk3"])
def test_a_correction_costs_one_sentence(session, kind):
    session.change(learning="on", learning_programs=WINDOWS)
    window = session.enter(kind)
    keys = [*"We sailed to Velmora today. My boss is a Zorblatt. ", *["{Left}"] * 3]
    for key in [*keys, "\b", "{End}", *"Quenby is kind to me. "]:
        window.type(key)
    assert window.text.endswith("Zorblat. Quenby is kind to me. ")
    session.wait_for_the_store()
    stored = files_of(session)
    assert [name in stored for name in (b"velmora", b"zorblat", b"quenby")] == [1, 0, 1]


@pytest.mark.parametrize("kind", ["mute", "gtk3"])
def test_a_click_that_the_program_does_not_report_is_still_a_move(session, kind):
    session.change(learning="on", learning_programs=WINDOWS)
    window = session.enter(kind)
    for key in [*"Zorblatt is my boss. We sailed there today. ", "{Left}"]:
        window.type(key)
    window.click_in_first_word()
    window.type("\b")
    assert "Zorblatt" not in window.text
    session.wait_for_the_store()
    assert b"zorblatt" not in files_of(session)


def test_half_a_word_typed_after_a_click_is_not_learned(session):
    session.change(learning="on", learning_programs=WINDOWS)
    window = session.enter("mute")
    window.type("Tarnowick ")
    window.click_in_first_word()
    for key in "mora with all our friends. ":
        window.type(key)
    session.wait_for_the_store()
    stored = files_of(session)
    assert (b"with all our friends." in stored, b"mora" in stored) == (True, False)


def test_a_blink_of_the_focus_settles_nothing(session):
    """Chromium's blinks at each click."""
    session.change(learning="on", learning_programs=WINDOWS)
    window = session.enter("mute")
    window.type("Purple Zorbik eats green staples. ")
    window.enter("mute", window.text, len("Purple Zorbik"))
    window.type("\b" * 6)
    assert "Zorbik" not in window.text
    session.wait_for_the_store()
    assert b"zorbik" not in files_of(session)


def test_a_word_that_is_dragged_over_and_replaced_is_unlearned(session):
    session.change(learning="on", learning_programs=WINDOWS)
    window = session.enter("mute")
    window.type("Zorblatt is my boss. We sailed there today. ")
    window.drag_over_first_word()
    window.type("She ")
    assert "Zorblatt" not in window.text
    session.wait_for_the_store()
    assert b"zorblatt" not in files_of(session)


def test_scrolling_is_no_click(session):
    session.change(learning="on", learning_programs=WINDOWS)
    window = session.enter("mute")
    window.type("We sailed to ")
    window.click(200, 20, button=5)
    window.type("Velmora today. ")
    session.wait_for_the_store()
    assert b"we sailed to velmora today." in files_of(session)
